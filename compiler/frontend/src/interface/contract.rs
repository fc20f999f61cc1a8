//! Decides a contract from the uses of each parameter. The nearest evidence wins.

use super::facts::{Facts, Place, Sort, Use};
use super::{Contract, Interface, Kinds, Parameter, annotation};
use jz_ir::OrderedSet;

const NUMBER_METHODS: &[&str] = &["toFixed", "toPrecision", "toExponential"];
const COMMON_METHODS: &[&str] = &["toString", "valueOf"];
const SEQUENCE_METHODS: &[&str] = &["fill", "slice", "subarray", "set", "copyWithin", "byteLength"];
#[rustfmt::skip]
const STRING_METHODS: &[&str] = &[
    "charAt", "charCodeAt", "codePointAt", "endsWith", "localeCompare", "match", "matchAll", "padEnd", "padStart",
    "replaceAll", "split", "startsWith", "substr", "substring", "toLowerCase", "toUpperCase", "trim", "trimEnd",
    "trimStart",
];

impl Interface<'_> {
    /// The contract of the callable with that index: parameters, or one list of them.
    pub(super) fn parameters(&self, root: usize) -> Contract {
        let callable = &self.facts.callables[root];
        let variadic = |kinds| Contract::Variadic(Parameter { read_only: true, ..Parameter::new("args", kinds) });
        if callable.sees_arguments {
            return variadic(Kinds::ARRAY);
        }
        let mut parameters = Vec::new();
        for (index, parameter) in callable.parameters.iter().enumerate() {
            let name = parameter.variable.as_ref().map_or(format!("arg{index}"), |(name, _)| name.to_string());
            let place = parameter.variable.clone().map(|id| Place::Variable(callable.module, id));
            let evidence = Evidence::of(&self.facts, place.clone());
            let annotated = annotation::of(&self.graph.modules[callable.module], callable.statement, parameter, &name);
            let is_unused = place.as_ref().is_some_and(|place| self.facts.uses(place).is_empty());
            let kinds = annotated.or_else(|| place.map(|_| evidence.kinds())).unwrap_or(Kinds::ANY);
            if parameter.is_rest {
                let all_numbers = parameters.iter().all(|before: &Parameter| before.kinds == Kinds::NUMBER)
                    && (kinds == Kinds::NUMBER_ARRAY || kinds == Kinds::NUMBER_SEQUENCE);
                return variadic(if all_numbers { Kinds::NUMBER_ARRAY } else { Kinds::ARRAY });
            }
            let kinds = if annotated.is_some() { kinds | evidence.own_default } else { kinds };
            let passing = self.passing(kinds, &parameter.usage, Some(root));
            parameters.push(Parameter { is_unused, passing, ..evidence.parameter(&name, kinds) });
        }
        Contract::Parameters(parameters)
    }

    /// What the host may store in the properties with that name.
    pub(super) fn field(&self, name: &swc_atoms::Atom) -> Parameter {
        let place = Place::Field(name.clone());
        let evidence = Evidence::of(&self.facts, [place.clone()]);
        let kinds = if self.facts.uses(&place).is_empty() { Kinds::ANY } else { evidence.kinds() | Kinds::NULLISH };
        let passing = self.passing(kinds, &Use::Copied(place), None);
        // The host can read the property back, so it is not converted.
        Parameter {
            passing: if passing.conversion.is_some() { self.shallow() } else { passing },
            ..Parameter::new(name, kinds)
        }
    }
}

/// What the uses of a value suggest.
struct Evidence<'a> {
    facts: &'a Facts,
    /// The places that the value reaches, nearest first.
    reached: OrderedSet<Place>,
    /// The parameters of unknown callees whose namesakes are among those already.
    followed: OrderedSet<(Place, usize)>,
    /// Whether the nearest uses that tell are numeric, and of which kind, or treat it as something else.
    verdict: Option<Verdict>,
    /// Added to or compared with something unknown.
    is_paired: bool,
    is_printed: bool,
    /// The absent values that it is tested for, up to the verdict.
    defaults: Kinds,
    /// The same, in the parameter's own uses.
    own_default: Kinds,
    only_converted: bool,
    only_read: bool,
    structure: Structure,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Number,
    BigInt,
    Other,
}

#[derive(Default)]
struct Structure {
    is_inspected: bool,
    is_iterated: bool,
    has_string_method: bool,
    has_other_property: bool,
    has_length: bool,
    has_numeric_index: bool,
    stores_numbers: bool,
}

impl Structure {
    fn is_sequence(&self) -> bool {
        self.has_numeric_index && self.has_length && !self.is_inspected && !self.has_other_property
    }
}

impl<'a> Evidence<'a> {
    fn of(facts: &'a Facts, places: impl IntoIterator<Item = Place>) -> Self {
        let mut evidence = Self {
            facts,
            reached: places.into_iter().collect(),
            followed: OrderedSet::default(),
            verdict: None,
            is_paired: false,
            is_printed: false,
            defaults: Kinds::default(),
            own_default: Kinds::default(),
            only_converted: true,
            only_read: true,
            structure: Structure::default(),
        };
        evidence.only_read = !evidence.reached.is_empty();
        evidence.only_converted = evidence.only_read;
        let mut next = 0;
        while next < evidence.reached.len() {
            // One round takes a function with its copies; calls and fields lead to the next.
            let (mut farther, mut guessed, mut verdict) = (Vec::new(), Vec::new(), None);
            while let Some(place) = evidence.reached.get_index(next).cloned() {
                for usage in facts.uses(&place) {
                    verdict = verdict.max(evidence.weigh(usage));
                    evidence.follow(usage, &mut farther, &mut guessed);
                }
                if next == 0 && evidence.defaults.contains(Kinds::UNDEFINED) {
                    evidence.own_default = Kinds::UNDEFINED;
                }
                next += 1;
            }
            evidence.verdict = evidence.verdict.or(verdict);
            evidence.reached.extend(farther);
            if evidence.verdict.is_none() {
                evidence.reached.extend(guessed);
            }
        }
        evidence
    }

    /// Finds where a use takes the value: certainly, or by a name that other things may share.
    fn follow(&mut self, usage: &Use, farther: &mut Vec<Place>, guessed: &mut Vec<Place>) {
        match usage {
            Use::Copied(place @ Place::Variable(..)) => return self.reached.extend([place.clone()]),
            Use::Copied(place) => guessed.push(place.clone()),
            Use::Passed { callee, index } => match self.facts.callable(callee) {
                Some(callable) if let Some(place) = callable.variable(*index) => return farther.push(place),
                Some(_) => {}
                None if !self.followed.insert((callee.clone(), *index)) => {}
                None => guessed.extend(self.facts.namesakes(callee).into_iter().filter_map(|one| one.variable(*index))),
            },
            Use::Escapes | Use::Returned(_) | Use::Exported(..) => {}
            _ => return,
        }
        (self.only_converted, self.only_read) = (false, false);
    }

    fn weigh(&mut self, usage: &Use) -> Option<Verdict> {
        let sort = |shape| self.facts.sort(shape);
        self.only_converted &= match usage {
            Use::Ordered(other) => sort(other) == Sort::Number,
            _ => matches!(usage, Use::Arithmetic(_) | Use::Copied(_) | Use::Passed { .. }),
        };
        match usage {
            Use::Arithmetic(other) if sort(other) == Sort::BigInt => return Some(Verdict::BigInt),
            Use::Arithmetic(_) => return Some(Verdict::Number),
            Use::Added(other) | Use::Ordered(other) | Use::Equated(other) | Use::Resembles(other) => {
                match (sort(other), usage) {
                    (Sort::Number | Sort::LikelyNumber, _) => return Some(Verdict::Number),
                    (Sort::BigInt, _) => return Some(Verdict::BigInt),
                    (Sort::String, Use::Added(_)) => self.is_printed = true,
                    (Sort::String, _) => return Some(Verdict::Other),
                    (_, Use::Equated(_) | Use::Resembles(_)) => {}
                    _ => self.is_paired = true,
                }
            }
            Use::Key(indexed) if sort(indexed) == Sort::List => return Some(Verdict::Number),
            Use::Copied(Place::Field(name)) if name == "length" => return Some(Verdict::Number),
            Use::Size => {
                self.is_paired = true;
                self.only_read = false;
            }
            Use::Printed => self.is_printed = true,
            Use::Defaulted(absent) if self.verdict.is_none() => self.defaults = self.defaults | *absent,
            Use::Property(name, _) if NUMBER_METHODS.contains(&&**name) => return Some(Verdict::Number),
            Use::Property(name, _) if COMMON_METHODS.contains(&&**name) => {}
            Use::Indexed { .. }
            | Use::Property(..)
            | Use::Written(..)
            | Use::Opened
            | Use::Called(_)
            | Use::Iterated(_)
            | Use::Typed
            | Use::Inspected => {
                self.weigh_structure(usage);
                return Some(Verdict::Other);
            }
            _ => {}
        }
        None
    }

    fn weigh_structure(&mut self, usage: &Use) {
        let is_numeric = |shape| matches!(self.facts.sort(shape), Sort::Number | Sort::LikelyNumber);
        let structure = &mut self.structure;
        match usage {
            Use::Indexed { key, stored, .. } => {
                structure.has_numeric_index |= is_numeric(key);
                structure.stores_numbers |= stored.as_ref().is_some_and(is_numeric);
                self.only_read &= stored.is_none() && is_numeric(key);
                return;
            }
            Use::Property(name, _) if name == "length" => return structure.has_length = true,
            Use::Property(name, _) if STRING_METHODS.contains(&&**name) => structure.has_string_method = true,
            Use::Property(name, _) => structure.has_other_property |= !SEQUENCE_METHODS.contains(&&**name),
            Use::Iterated(_) => {
                (structure.is_iterated, structure.is_inspected) = (true, true);
                return;
            }
            _ => structure.is_inspected = true,
        }
        self.only_read = false;
    }

    fn parameter(&self, name: &str, kinds: Kinds) -> Parameter {
        let Structure { has_numeric_index, is_iterated, has_string_method, .. } = self.structure;
        let is_indexed = kinds == Kinds::ANY && (has_numeric_index || is_iterated) && !has_string_method;
        Parameter {
            converts: kinds == Kinds::NUMBER && self.only_converted,
            read_only: self.only_read,
            is_sequence: is_indexed || kinds == Kinds::NUMBER_SEQUENCE || kinds == Kinds::SEQUENCE,
            ..Parameter::new(name, kinds)
        }
    }

    fn is_number(&self) -> bool {
        self.verdict.map_or(self.is_paired && !self.is_printed, |verdict| verdict == Verdict::Number)
    }

    fn kinds(&self) -> Kinds {
        let Structure { is_inspected, has_string_method, .. } = self.structure;
        let present = match self.verdict {
            // The second case is a parameter that nothing uses.
            _ if self.is_number() || self.only_converted && self.verdict.is_none() => Kinds::NUMBER,
            Some(Verdict::BigInt) => Kinds::BIGINT,
            Some(Verdict::Other) if !is_inspected && has_string_method => Kinds::STRING,
            Some(Verdict::Other) if self.is_number_sequence() => Kinds::NUMBER_SEQUENCE,
            Some(Verdict::Other) if self.structure.is_sequence() => Kinds::SEQUENCE,
            _ => Kinds::ANY,
        };
        present | self.defaults
    }

    fn is_number_sequence(&self) -> bool {
        let structure = &self.structure;
        let elements = Self::of(self.facts, self.reached.iter().map(|place| Place::Element(place.clone().into())));
        !structure.is_inspected
            && !structure.has_other_property
            && (structure.has_numeric_index || structure.has_length)
            && (elements.is_number() || elements.verdict.is_none() && structure.stores_numbers)
    }
}
