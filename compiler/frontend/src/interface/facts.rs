//! What the source does with each variable, regardless of order.

use crate::ModuleId;
use jz_ir::OrderedMap;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use swc_atoms::Atom;
use swc_common::BytePos;
use swc_ecma_ast::Id;

/// How far a chain of copies is followed to learn what a variable holds.
const MAX_COPIES: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Variable(ModuleId, Id),
    Export(ModuleId, Atom),
    /// The properties with that name, of all objects.
    Field(Atom),
    /// What indexing the place gives.
    Element(Box<Place>),
}

/// What an expression evaluates to, as far as its syntax tells.
#[derive(Clone, Debug)]
pub enum Shape {
    Is(Sort),
    /// An index into [`Facts::callables`].
    Callable(usize),
    Copy(Place),
    Sum(Box<[Shape; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// The result of arithmetic.
    Number,
    /// A number plus something unknown.
    LikelyNumber,
    BigInt,
    String,
    /// An array or a typed array.
    List,
    Unknown,
}

#[derive(Clone, Debug)]
pub enum Use {
    /// An operand that is converted to a number, and the other operand.
    Arithmetic(Shape),
    Added(Shape),
    Ordered(Shape),
    Equated(Shape),
    /// The key with which that is indexed.
    Key(Shape),
    /// The argument of an array's constructor.
    Size,
    /// Converted to a string.
    Printed,
    /// Tested for truth, or discarded.
    Tested,
    /// Compared with undefined or null, or given a default.
    Defaulted(super::Kinds),
    Indexed {
        key: Shape,
        stored: Option<Shape>,
    },
    Property(Atom),
    /// Called, iterated, destructured or asked for its type.
    Inspected,
    Copied(Place),
    Passed {
        callee: Place,
        index: usize,
    },
    /// Goes where it is not followed.
    Escapes,
}

pub struct Parameter {
    /// None for a destructuring pattern.
    pub variable: Option<Id>,
    pub start: BytePos,
    pub is_rest: bool,
}

pub struct Callable {
    pub module: ModuleId,
    /// Where the statement that holds it starts, which a JSDoc comment may precede.
    pub statement: BytePos,
    pub parameters: Vec<Parameter>,
    /// It uses `this` or `new.target`.
    pub has_receiver: bool,
    /// It uses `arguments` or `eval`.
    pub sees_arguments: bool,
}

#[derive(Default)]
pub struct Facts {
    pub uses: FxHashMap<Place, Vec<Use>>,
    /// All that is assigned to a place.
    pub values: OrderedMap<Place, Vec<Shape>>,
    pub callables: Vec<Callable>,
    /// The targets of each module's `export *`.
    pub stars: FxHashMap<ModuleId, Vec<ModuleId>>,
    sorts: RefCell<FxHashMap<Place, Sort>>,
}

impl Facts {
    pub fn uses(&self, place: &Place) -> &[Use] {
        self.uses.get(place).map_or(&[], Vec::as_slice)
    }

    pub fn values(&self, place: &Place) -> &[Shape] {
        if let Some(values) = self.values.get(place) {
            return values;
        }
        let Place::Export(module, name) = place else { return &[] };
        let mut modules = jz_ir::OrderedSet::from_iter([*module]);
        let mut next = 0;
        while let Some(&module) = modules.get_index(next) {
            if let Some(values) = self.values.get(&Place::Export(module, name.clone())) {
                return values;
            }
            modules.extend(self.stars.get(&module).into_iter().flatten());
            next += 1;
        }
        &[]
    }

    /// The one function that a variable or an export ever holds.
    pub fn callable<'a>(&'a self, mut place: &'a Place) -> Option<&'a Callable> {
        for _ in 0..MAX_COPIES {
            match (place, self.values(place)) {
                (Place::Field(_) | Place::Element(_), _) => break,
                (_, [Shape::Callable(index)]) => return Some(&self.callables[*index]),
                (_, [Shape::Copy(source)]) => place = source,
                _ => break,
            }
        }
        None
    }

    /// The functions that share the place's name, as methods or as what it was copied from.
    pub fn namesakes(&self, place: &Place) -> Vec<&Callable> {
        let name = match place {
            Place::Variable(_, (name, _)) | Place::Export(_, name) | Place::Field(name) => name,
            Place::Element(_) => return Vec::new(),
        };
        let callable = |shape| match shape {
            &Shape::Callable(index) => Some(&self.callables[index]),
            Shape::Copy(source) => self.callable(source),
            _ => None,
        };
        self.values(&Place::Field(name.clone())).iter().filter_map(callable).collect()
    }

    pub fn sort(&self, shape: &Shape) -> Sort {
        self.sort_within(shape, None, 0)
    }

    /// A variable that is computed from itself, as in `i = i + 1`, is assumed to be a number in that computation.
    fn sort_within(&self, shape: &Shape, assigned: Option<&Place>, depth: usize) -> Sort {
        match shape {
            Shape::Is(sort) => *sort,
            Shape::Copy(place) if Some(place) == assigned => Sort::Number,
            Shape::Copy(place @ (Place::Variable(..) | Place::Export(..))) if depth < MAX_COPIES => {
                if let Some(&known) = self.sorts.borrow().get(place) {
                    return known;
                }
                self.sorts.borrow_mut().insert(place.clone(), Sort::Unknown);
                let sorts = self.values(place).iter().map(|value| self.sort_within(value, Some(place), depth + 1));
                let sort = sorts.reduce(either).unwrap_or(Sort::Unknown);
                self.sorts.borrow_mut().insert(place.clone(), sort);
                sort
            }
            Shape::Sum(operands) => match operands.each_ref().map(|side| self.sort_within(side, assigned, depth)) {
                [Sort::String, _] | [_, Sort::String] => Sort::String,
                [Sort::BigInt, _] | [_, Sort::BigInt] => Sort::BigInt,
                [Sort::Number, Sort::Number] => Sort::Number,
                [Sort::Number | Sort::LikelyNumber, _] | [_, Sort::Number | Sort::LikelyNumber] => Sort::LikelyNumber,
                _ => Sort::Unknown,
            },
            _ => Sort::Unknown,
        }
    }
}

fn either(one: Sort, other: Sort) -> Sort {
    match (one, other) {
        _ if one == other => one,
        (Sort::Number | Sort::LikelyNumber, Sort::Number | Sort::LikelyNumber) => Sort::LikelyNumber,
        _ => Sort::Unknown,
    }
}
