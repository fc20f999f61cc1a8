//! How much of a host's value the program can look at, which decides how little of it has to cross.
//!
//! These are proofs: every use of the value is followed, and every use of what is read from it or returned by calling
//! it. At a use that is not understood, all passes by value, and so does all that comes from it.

use super::facts::{Facts, NAMESPACE, Place, Shape, Sort, Use};
use super::{Interface, Kinds};
use rustc_hash::FxHashSet;
use swc_atoms::Atom;

/// Properties that built-ins read, or call, on any object.
#[rustfmt::skip]
const PROTOCOLS: &[&str] = &[
    "cause", "done", "flags", "get", "has", "keys", "length", "message", "next", "return", "set", "size", "source",
    "then", "throw", "toJSON", "toLocaleString", "toString", "value", "valueOf",
];
#[rustfmt::skip]
const LIST_METHODS: &[&str] = &[
    "at", "concat", "every", "fill", "filter", "find", "findIndex", "findLast", "flat", "flatMap", "includes", "indexOf",
    "join", "map", "pop", "push", "reduce", "reduceRight", "reverse", "shift", "some", "sort", "splice", "toReversed",
    "toSorted", "unshift",
];
/// Reading these of an original gives what reading them of a fresh copy would.
const MEASURES: &[&str] = &["length", "size", "byteLength"];

/// What the program needs of the properties and results of a host's object. `interop/format.js` has the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Yields {
    #[default]
    Everything = 0,
    /// Primitives. Any object may pass by reference, and yields the same.
    Shallow = 1,
    Numbers = 2,
    Nothing = 3,
}

/// How every use makes a string of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    Template,
    Concatenation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Passing {
    /// What the module receives.
    pub kinds: Kinds,
    /// Any other kind is converted so, or else passes by reference.
    pub conversion: Option<Conversion>,
    pub yields: Yields,
    /// Nothing refers to it once the call has ended.
    pub is_transient: bool,
}

impl Passing {
    pub fn whole(kinds: Kinds) -> Self {
        let kinds = if kinds.contains(Kinds::REFERENCE) { kinds | Kinds::HANDLE } else { kinds };
        Self { kinds, conversion: None, yields: Yields::Everything, is_transient: false }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Value {
    /// It was read from the root value, or returned by it.
    is_derived: bool,
    is_kept: bool,
}

const DERIVED: Value = Value { is_derived: true, is_kept: false };

#[derive(Default)]
struct Demand {
    is_kept: bool,
    is_sequence: bool,
    /// A use would tell a primitive from a reference to it.
    is_operand: bool,
    is_accessed: bool,
    is_printed: bool,
    is_concatenated: bool,
    /// What becomes of the derived values.
    discards: bool,
    converts: bool,
    inspects: bool,
    keys: Vec<Atom>,
}

struct Walk<'a> {
    interface: &'a Interface<'a>,
    facts: &'a Facts,
    /// The callable that the host calls with the value.
    root: Option<usize>,
    seen: FxHashSet<(Place, Value)>,
    returned: FxHashSet<(usize, Value)>,
    pending: Vec<(&'a Use, Value)>,
    demand: Demand,
}

impl Interface<'_> {
    pub(super) fn shallow(&self) -> Passing {
        Passing { yields: Yields::Shallow, ..Passing::whole(Kinds::PRIMITIVE | Kinds::REFERENCE) }
    }

    /// How a value within `kinds` passes to that use.
    pub(super) fn passing(&self, kinds: Kinds, usage: &Use, root: Option<usize>) -> Passing {
        let is_simple = (Kinds::PRIMITIVE | Kinds::NUMBER_SEQUENCE).contains(kinds);
        let demand = if is_simple { None } else { self.demand(vec![usage], root) };
        let sequences = self.shallow().kinds | Kinds::NUMBER_SEQUENCE | Kinds::ARRAY;
        let Some(demand) = demand else {
            return Passing::whole(if kinds == Kinds::ANY && self.is_list(usage) { sequences } else { kinds });
        };
        let (is_transient, yields) = (!demand.is_kept, demand.yields());
        let is_text = !demand.is_operand && !demand.is_accessed && demand.is_printed != demand.is_concatenated;
        let kinds = match kinds {
            Kinds::ANY if is_text && is_transient => {
                let conversion = if demand.is_printed { Conversion::Template } else { Conversion::Concatenation };
                return Passing { conversion: Some(conversion), ..Passing::whole(Kinds::STRING | Kinds::NULLISH) };
            }
            Kinds::ANY if demand.is_sequence => sequences,
            Kinds::ANY if demand.is_operand || demand.is_printed || demand.is_concatenated || demand.is_kept => {
                self.shallow().kinds
            }
            Kinds::ANY => Kinds::NULLISH | Kinds::REFERENCE,
            _ => kinds,
        };
        Passing { yields, is_transient, ..Passing::whole(kinds) }
    }

    /// Whether the value is only ever a receiver, and of a method that lists alone have. No other kind needs a copy.
    fn is_list(&self, usage: &Use) -> bool {
        let Use::Copied(place @ Place::Variable(..)) = usage else { return false };
        let uses = self.facts.uses(place);
        let is_receiver = |usage: &Use| {
            use Use::*;
            matches!(
                usage,
                Property(..) | Indexed { .. } | Iterated(_) | Tested | Defaulted(_) | Resembles(_) | Returned(_)
            )
        };
        let is_method = |usage: &Use| matches!(usage, Use::Property(name, _) if LIST_METHODS.contains(&&**name));
        let is_seen = !self.facts.evaluates && !self.facts.extends_builtins;
        is_seen && uses.iter().all(is_receiver) && uses.iter().any(is_method)
    }

    /// What those uses need of a host's object.
    pub(super) fn yields(&self, uses: Vec<&Use>) -> Yields {
        self.demand(uses, None)
            .filter(|demand| !demand.is_sequence)
            .map_or(Yields::Everything, |demand| demand.yields())
    }

    fn demand(&self, uses: Vec<&Use>, root: Option<usize>) -> Option<Demand> {
        let (seen, returned, demand) = Default::default();
        let pending = uses.into_iter().map(|usage| (usage, Value::default())).collect();
        let mut walk = Walk { interface: self, facts: &self.facts, root, seen, returned, pending, demand };
        while let Some((usage, value)) = walk.pending.pop() {
            walk.visit(usage, value)?;
        }
        self.keys.borrow_mut().extend(walk.demand.keys.drain(..));
        Some(walk.demand)
    }
}

/// Unlike its sort, this does not overlook a variable that has no value yet.
fn is_string(shape: &Shape) -> bool {
    match shape {
        Shape::Sum(operands) => operands.iter().any(is_string),
        _ => matches!(shape, Shape::Is(Sort::String)),
    }
}

impl Demand {
    fn yields(&self) -> Yields {
        match (self.inspects || self.is_printed || self.is_concatenated, self.converts, self.discards) {
            (false, false, _) => Yields::Nothing,
            (false, true, false) => Yields::Numbers,
            _ => Yields::Shallow,
        }
    }
}

impl<'a> Walk<'a> {
    /// None if the use needs everything.
    fn visit(&mut self, usage: &'a Use, value: Value) -> Option<()> {
        let (facts, demand) = (self.facts, &mut self.demand);
        match usage {
            Use::Copied(place) => return self.copy(place, value),
            Use::Passed { callee, index } => return self.pass(callee, *index, value),
            Use::Returned(callable) => return self.give(*callable, value),
            Use::Exported(module, name) if *module != self.interface.graph.entry => {
                self.follow(facts.export_uses(*module, name, &[NAMESPACE])?, value);
            }
            Use::Resembles(_) => {}
            Use::Discarded => demand.discards |= value.is_derived,
            Use::Defaulted(_) => demand.inspects |= value.is_derived,
            Use::Arithmetic(other) | Use::Ordered(other) if value.is_derived && facts.sort(other) == Sort::Number => {
                demand.converts = true;
            }
            Use::Printed if !value.is_derived => demand.is_printed = true,
            Use::Added(other) if !value.is_derived && is_string(other) => {
                demand.is_concatenated = true;
            }
            // A reference does not keep its identity.
            Use::Equated(other) if matches!(facts.sort(other), Sort::Unknown | Sort::List) => return None,
            Use::Arithmetic(_) | Use::Added(_) | Use::Ordered(_) | Use::Equated(_) | Use::Key(_) | Use::Printed => {
                self.operate(value);
                self.demand.inspects = true;
            }
            Use::Tested | Use::Typed => self.operate(value),
            Use::Checked(then) => {
                self.operate(value);
                self.pending.push((then, value));
            }
            Use::AllOf(uses) => self.follow(uses.iter(), value),
            Use::Property(name, then) => self.name(name, Some(then), value)?,
            Use::Written(name, _) if MEASURES.contains(&&**name) => return None,
            Use::Written(name, then) => self.name(name, then.as_deref(), value)?,
            Use::Opened => self.access(None, value),
            Use::Called(then) => self.access(Some(then), value),
            Use::Indexed { key, then, .. } if self.is_name(key) && !facts.extends_builtins => {
                self.access(then.as_deref(), value);
            }
            Use::Indexed { then, .. } => self.step_through(then.as_deref(), value)?,
            Use::Iterated(then) => self.step_through(Some(then), value)?,
            Use::Size | Use::Inspected | Use::Escapes | Use::Exported(..) => return None,
        }
        Some(())
    }

    fn follow(&mut self, uses: impl IntoIterator<Item = &'a Use>, value: Value) {
        self.pending.extend(uses.into_iter().map(|usage| (usage, value)));
    }

    fn operate(&mut self, value: Value) {
        *if value.is_derived { &mut self.demand.inspects } else { &mut self.demand.is_operand } = true;
    }

    fn access(&mut self, then: Option<&'a Use>, value: Value) {
        *if value.is_derived { &mut self.demand.inspects } else { &mut self.demand.is_accessed } = true;
        // A method may be the module's own, and keep its receiver.
        self.demand.is_kept |= matches!(then, Some(Use::Called(_)));
        self.follow(then, DERIVED);
    }

    fn name(&mut self, name: &Atom, then: Option<&'a Use>, value: Value) -> Option<()> {
        let is_measure = MEASURES.contains(&&**name) && !value.is_kept;
        if self.facts.extends_builtins || !is_measure && (self.interface.is_member)(name) {
            return None;
        }
        self.demand.keys.push(name.clone());
        self.access(then, value);
        Some(())
    }

    /// Whether a key is more likely to look up one name than to run through elements.
    fn is_name(&self, key: &Shape) -> bool {
        matches!(key, Shape::Copy(place) if self.is_root_parameter(place)) || self.facts.sort(key) == Sort::String
    }

    fn is_root_parameter(&self, place: &Place) -> bool {
        let is_of = |root: usize| {
            let root = &self.facts.callables[root];
            (0..root.parameters.len()).any(|index| root.variable(index).as_ref() == Some(place))
        };
        self.root.is_some_and(is_of) && self.facts.values(place).len() == 1
    }

    fn step_through(&mut self, then: Option<&'a Use>, value: Value) -> Option<()> {
        (self.demand.is_sequence, self.demand.inspects) = (true, true);
        self.access(then, value);
        (value == Value::default()).then_some(())
    }

    /// Whether all that reads the place names it.
    fn is_followed(&self, place: &Place) -> bool {
        match place {
            Place::Variable(..) | Place::This(_) | Place::Caught | Place::Resumed => !self.facts.evaluates,
            Place::Field(name) => !self.facts.reflects && !PROTOCOLS.contains(&&**name),
            Place::Export(..) | Place::Element(_) => false,
        }
    }

    fn copy(&mut self, place: &'a Place, mut value: Value) -> Option<()> {
        let is_field = matches!(place, Place::Field(_));
        value.is_kept |= is_field || self.facts.captured.contains(place);
        self.demand.is_kept |= !value.is_derived && (value.is_kept || *place == Place::Caught);
        if self.seen.insert((place.clone(), value)) {
            let uses = self.facts.uses(place);
            self.demand.discards |= value.is_derived && uses.is_empty();
            // The host may read a property back, or catch what is thrown.
            if is_field || *place == Place::Caught {
                self.operate(value);
            }
            self.follow(uses, value);
        }
        self.is_followed(place).then_some(())
    }

    fn pass(&mut self, callee: &'a Place, index: usize, value: Value) -> Option<()> {
        let facts = self.facts;
        let is_import = matches!(facts.origin(callee), Place::Export(module, _) if self.interface.is_host(*module));
        if is_import || self.is_root_parameter(callee) {
            // What the host passes for a callback may be one of the module's functions.
            self.demand.is_kept |= !is_import;
            self.demand.inspects |= !is_import;
            self.operate(value);
            return Some(());
        }
        let method = |shape: &Shape| if let &Shape::Callable(index) = shape { Some(index) } else { None };
        let targets: Vec<_> = match callee {
            Place::Field(name) if self.is_followed(callee) && !(self.interface.is_builtin)(name) => {
                // The receiver may be the host's.
                self.operate(value);
                facts.values(callee).iter().map(method).collect::<Option<_>>()?
            }
            _ => vec![facts.callable_index(callee)?],
        };
        for &target in &targets {
            self.pending.push((&facts.callables[target].parameter(index)?.usage, value));
        }
        (!targets.is_empty()).then_some(())
    }

    /// Follows a result to the calls that the program makes itself.
    fn give(&mut self, index: usize, value: Value) -> Option<()> {
        let (callable, is_root) = (&self.facts.callables[index], self.root == Some(index));
        // What the module keeps must come back as a snapshot.
        if value.is_kept || callable.suspends || callable.holders.is_empty() && !is_root {
            return None;
        }
        self.demand.inspects |= value.is_derived;
        if !self.returned.insert((index, value)) {
            return Some(());
        }
        for holder in &callable.holders {
            let uses = match holder {
                Place::Export(module, name) => self.facts.export_uses(*module, name, &[NAMESPACE])?,
                _ if self.is_followed(holder) || is_root => self.facts.uses(holder).iter().collect(),
                _ => return None,
            };
            for usage in uses {
                match usage {
                    Use::Called(then) => self.pending.push((then, value)),
                    Use::Exported(module, name) => {
                        self.facts.export_uses(*module, name, &[NAMESPACE])?.is_empty().then_some(())?
                    }
                    // A call that is not seen gets no value of this walk as an argument.
                    _ if is_root => {}
                    _ => return None,
                }
            }
        }
        Some(())
    }
}
