//! The contracts of the functions and properties that the host may reach through a handle.

use super::facts::{Callable, Place, Role, Shape, Sort, Use};
use super::{Contract, Interface, Kinds, Parameter, Yields};
use crate::lower::Closure;
use jz_ir::FuncId;
use rustc_hash::FxHashMap;

/// Once so many uses have been weighed, the remaining functions take anything.
const MAX_STEPS: usize = 200_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Receiver {
    Unused,
    Instance,
    /// The same, unless it is called with `new`.
    Constructed,
    Class,
    Any(Parameter),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub receiver: Receiver,
    pub contract: Contract,
}

impl Interface<'_> {
    /// The signature of each closure that is more than called, and whether it is meant for `new`.
    pub fn signatures(&self, closures: &[Closure]) -> Vec<(FuncId, Signature, bool)> {
        let mark = |(index, callable): (usize, &Callable)| ((callable.mark, callable.role == Role::Arrow), index);
        let by_mark: FxHashMap<_, _> = self.facts.callables.iter().enumerate().map(mark).collect();
        let limit = self.facts.steps.get() + MAX_STEPS;
        let signature = |closure: &Closure| {
            let mark = if closure.is_arrow { closure.span.lo } else { closure.span.hi };
            let index = *by_mark.get(&(mark, closure.is_arrow)).filter(|_| !closure.span.is_dummy())?;
            let callable = &self.facts.callables[index];
            if self.facts.steps.get() > limit || self.is_only_called(callable) {
                return None;
            }
            let receiver = match callable.role {
                _ if !callable.has_receiver => Receiver::Unused,
                Role::Arrow | Role::Class => Receiver::Unused,
                Role::Function => Receiver::Constructed,
                Role::Method => Receiver::Instance,
                Role::StaticMethod => Receiver::Class,
                Role::Property => {
                    let passing = self.passing(Kinds::ANY, &Use::Copied(Place::This(index)), Some(index));
                    Receiver::Any(Parameter { passing, ..Parameter::new("this", Kinds::ANY) })
                }
            };
            let is_constructor = callable.role == Role::Class || receiver == Receiver::Constructed;
            Some((closure.code, Signature { receiver, contract: self.parameters(index) }, is_constructor))
        };
        closures.iter().filter_map(signature).collect()
    }

    fn is_only_called(&self, callable: &Callable) -> bool {
        let is_called = |holder: &Place| {
            matches!(holder, Place::Variable(..))
                && self.facts.uses(holder).iter().all(|usage| matches!(usage, Use::Called(_)))
        };
        !callable.has_receiver && !callable.holders.is_empty() && callable.holders.iter().all(is_called)
    }

    /// The properties that are there for the host to set: the program gives them no value, or calls what it was given.
    pub fn open_fields(&self) -> Vec<Parameter> {
        let facts = &self.facts;
        let is_nullish = |shape: &Shape| matches!(shape, Shape::Is(Sort::Nullish));
        let is_given = |shape: &Shape| {
            is_nullish(shape)
                || matches!(shape, Shape::Copy(place @ Place::Variable(..)) if facts.callable(place).is_none())
        };
        let declared = facts.values.iter().filter_map(|(place, values)| match place {
            Place::Field(name) if values.iter().all(is_nullish) => Some(name),
            _ => None,
        });
        let called = facts
            .own_calls
            .iter()
            .filter(|&name| facts.values(&Place::Field(name.clone())).iter().all(is_given) && !(self.is_member)(name));
        let names: jz_ir::OrderedSet<_> = declared.chain(called).collect();
        names.into_iter().take_while(|_| facts.steps.get() < 2 * MAX_STEPS).map(|name| self.field(name)).collect()
    }

    /// What the host passes to the `next`, `return` and `throw` of a generator.
    pub fn resumption(&self) -> Parameter {
        let uses = [Place::Resumed, Place::Caught].map(Use::Copied);
        let is_shallow = self.yields(uses.iter().collect()) != Yields::Everything;
        let any = Parameter::new("value", Kinds::ANY);
        if is_shallow { Parameter { passing: self.shallow(), ..any } } else { any }
    }
}
