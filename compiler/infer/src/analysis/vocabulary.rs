//! The names that ordinary objects inherit from the library, and how strings relate to them.
//!
//! A key that can be `constructor` or `__proto__` leads from any object to the whole library. Most computed strings
//! cannot be such a name: a character, a number, or anything joined with text that no name contains.

use super::Analysis;
use crate::types::*;
use jz_ir::{Datum, Key, Program, StrId, WellKnown};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Vocabulary {
    names: FxHashSet<StrId>,
    /// The bits that cover each string that has been asked about.
    classes: FxHashMap<StrId, u16>,
    texts: Vec<Vec<u16>>,
}

impl Vocabulary {
    pub fn new(program: &Program) -> Self {
        use WellKnown::*;
        let heap = &program.heap;
        let prototypes = [ObjectPrototype, FunctionPrototype, ArrayPrototype, StringPrototype, NumberPrototype];
        let keys = prototypes.into_iter().flat_map(|object| heap.objects[object.id()].properties.keys());
        let strings = keys.filter_map(|&key| if let Key::String(name) = key { Some(name) } else { None });
        // What the program added can be anything, but the vocabulary has no character or text of a number.
        let is_word = |text: &[u16]| text.len() > 1 && !jz_ir::starts_like_number(text);
        let is_clean = |text: &[u16]| {
            let text = String::from_utf16_lossy(text);
            !text.contains(|unit: char| unit.is_ascii_digit()) && !text.contains("NaN") && !text.contains("Infinity")
        };
        let words: Vec<_> =
            strings.filter(|&name| is_word(heap.strings.get(name)) && is_clean(heap.strings.get(name))).collect();
        let texts = words.iter().map(|&name| heap.strings.get(name).to_vec()).collect();
        Self { names: words.into_iter().collect(), classes: FxHashMap::default(), texts }
    }

    pub fn has(&self, name: StrId) -> bool {
        self.names.contains(&name)
    }
}

impl Analysis {
    /// The bits of the least unknown string that covers this one.
    fn class_of_string(&mut self, string: StrId) -> u16 {
        let Vocabulary { names, classes, texts } = &mut self.vocabulary;
        *classes.entry(string).or_insert_with(|| {
            let units = self.program.heap.strings.get(string);
            let is_part = units.is_empty() || texts.iter().any(|text| text.windows(units.len()).any(|at| at == units));
            let numeral = if jz_ir::starts_like_number(units) { NUMERAL } else { 0 };
            ANY_NAME
                | numeral
                | if is_part { FRAGMENT } else { 0 }
                | if names.contains(&string) { INHERITED } else { 0 }
        })
    }

    /// The type with its constant strings merged into an unknown one. Names of the vocabulary stay, if they can.
    pub fn blur_strings(&mut self, ty: Type) -> Type {
        let classes = self.sets.members(ty.strings).map(|string| self.class_of_string(StrId::from_u32(string)));
        let bits = classes.fold(ty.bits, |bits, class| bits | class & !INHERITED);
        let stays = |string| !ty.has(INHERITED) && self.vocabulary.has(StrId::from_u32(string));
        Type { bits, strings: self.sets.filter(ty.strings, stays), ..ty }
    }

    pub fn concatenation(&mut self, left: Type, right: Type) -> Type {
        const MAX_FOLDED_LENGTH: usize = 64;
        let constants = [left, right].map(|ty| self.constant(ty));
        let strings = &mut self.program.heap.strings;
        match constants {
            // Core gives the other operand's own cell.
            [Some(Datum::String(empty)), _] if empty == self.empty_string => return right.only_strings(),
            [_, Some(Datum::String(empty))] if empty == self.empty_string => return left.only_strings(),
            [Some(Datum::String(left)), Some(Datum::String(right))]
                if strings.get(left).len() + strings.get(right).len() <= MAX_FOLDED_LENGTH =>
            {
                let sum = strings.intern_units(&[strings.get(left), strings.get(right)].concat());
                return self.datum_type(Datum::String(sum));
            }
            _ => {}
        }
        // A part of the result that is no part of a name makes the whole none.
        let can_be_name = [left, right].into_iter().all(|ty| self.blur_strings(ty).has(FRAGMENT));
        Type::of(if can_be_name { ANY_STRING } else { ANY_NAME | NUMERAL })
    }
}
