//! What the source does with each variable, regardless of order.

use crate::ModuleId;
use jz_ir::{OrderedMap, OrderedSet};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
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
    /// `this`, in the callable with that index.
    This(usize),
    /// What any `catch` receives.
    Caught,
    /// What any `yield` evaluates to.
    Resumed,
}

/// The name under which a module's namespace is an export.
pub const NAMESPACE: &str = "*";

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
    /// The literal null or undefined.
    Nullish,
    Unknown,
}

/// The use of what another use gives.
pub type Then = Rc<Use>;

#[derive(Clone, Debug)]
pub enum Use {
    /// An operand that is converted to a number, and the other operand.
    Arithmetic(Shape),
    Added(Shape),
    Ordered(Shape),
    Equated(Shape),
    /// It has a default value of that shape.
    Resembles(Shape),
    /// The key with which that is indexed.
    Key(Shape),
    /// The argument of an array's constructor.
    Size,
    /// Converted to a string.
    Printed,
    /// Tested for truth.
    Tested,
    Discarded,
    /// Tested, and then perhaps used so.
    Checked(Then),
    /// Compared with undefined or null, or given a default.
    Defaulted(super::Kinds),
    Indexed {
        key: Shape,
        stored: Option<Shape>,
        then: Option<Then>,
    },
    Property(Atom, Then),
    /// A property of it is set, and perhaps read first.
    Written(Atom, Option<Then>),
    /// The reads of an object pattern, or the comparisons of a `switch`.
    AllOf(Rc<[Use]>),
    /// Matched against an object pattern.
    Opened,
    Called(Then),
    Iterated(Then),
    /// Asked for its type, or whether it is an error.
    Typed,
    /// Looked into in some other way.
    Inspected,
    Copied(Place),
    Passed {
        callee: Place,
        index: usize,
    },
    /// By the callable with that index.
    Returned(usize),
    Exported(ModuleId, Atom),
    /// Goes where it is not followed.
    Escapes,
}

pub struct Parameter {
    /// None for a destructuring pattern.
    pub variable: Option<Id>,
    pub usage: Use,
    pub start: BytePos,
    pub is_rest: bool,
}

/// What a function's `this` is expected to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// An object that it, or a constructor beside it, made.
    #[default]
    Function,
    Arrow,
    Class,
    Method,
    StaticMethod,
    /// A plain object, which the host gets a copy of.
    Property,
}

impl Use {
    pub fn then(self) -> Then {
        Rc::new(self)
    }
}

impl Callable {
    /// The variable that an argument at that index is bound to.
    pub fn variable(&self, index: usize) -> Option<Place> {
        Some(Place::Variable(self.module, self.parameter(index)?.variable.clone()?))
    }

    /// The one parameter that sees an argument at that index.
    pub fn parameter(&self, index: usize) -> Option<&Parameter> {
        self.parameters.get(index).filter(|one| !one.is_rest && !self.sees_arguments)
    }
}

pub struct Callable {
    pub module: ModuleId,
    /// Where the statement that holds it starts, which a JSDoc comment may precede.
    pub statement: BytePos,
    /// Where an arrow function starts, and any other ends. No two of either share that.
    pub mark: BytePos,
    pub role: Role,
    /// It is async or a generator, so its variables outlive a call.
    pub suspends: bool,
    /// The places that it is assigned to.
    pub holders: Vec<Place>,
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
    /// The variables that occur in more than one function.
    pub captured: FxHashSet<Place>,
    /// The names that are called as methods of `this`.
    pub own_calls: OrderedSet<Atom>,
    /// The keys of computed accesses.
    pub keys: Vec<Shape>,
    /// Code may read properties without naming them.
    pub reflects: bool,
    /// Code may read variables or exports without naming them.
    pub evaluates: bool,
    /// It refers to the `prototype` of a global.
    pub extends_builtins: bool,
    /// Some code may have to run while an exception unwinds.
    pub catches: bool,
    /// How many uses have been weighed.
    pub steps: Cell<usize>,
    sorts: RefCell<FxHashMap<Place, Sort>>,
}

impl Facts {
    pub fn uses(&self, place: &Place) -> &[Use] {
        let uses = self.uses.get(place).map_or(&[][..], Vec::as_slice);
        self.steps.set(self.steps.get() + uses.len() + 1);
        uses
    }

    /// What other modules do with an export, if all of it can be seen. The object that `namespaces` name has it too.
    pub fn export_uses(&self, module: ModuleId, name: &Atom, namespaces: &[&str]) -> Option<Vec<&Use>> {
        let mut uses = Vec::from_iter(self.uses(&Place::Export(module, name.clone())));
        for import in namespaces.iter().flat_map(|&namespace| self.uses(&Place::Export(module, namespace.into()))) {
            let Use::Copied(variable) = import else { return None };
            for usage in self.uses(variable) {
                let Use::Property(read, then) = usage else { return None };
                uses.extend((read == name).then_some(&**then));
            }
        }
        (!self.evaluates).then_some(uses)
    }

    /// The place that a variable or an export is only ever a copy of, or else itself.
    pub fn origin<'a>(&'a self, mut place: &'a Place) -> &'a Place {
        for _ in 0..MAX_COPIES {
            match (place, self.values(place)) {
                (Place::Variable(..) | Place::Export(..), [Shape::Copy(source)]) => place = source,
                _ => break,
            }
        }
        place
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
    pub fn callable(&self, place: &Place) -> Option<&Callable> {
        self.callable_index(place).map(|index| &self.callables[index])
    }

    pub fn callable_index(&self, place: &Place) -> Option<usize> {
        let origin = self.origin(place);
        match (origin, self.values(origin)) {
            (Place::Variable(..) | Place::Export(..), &[Shape::Callable(index)]) => Some(index),
            _ => None,
        }
    }

    /// The functions that share the place's name, as methods or as what it was copied from.
    pub fn namesakes(&self, place: &Place) -> Vec<&Callable> {
        let name = match place {
            Place::Variable(_, (name, _)) | Place::Export(_, name) | Place::Field(name) => name,
            _ => return Vec::new(),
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
