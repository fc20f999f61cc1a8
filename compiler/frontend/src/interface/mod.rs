//! What a program offers its host: the contract of each exported function.
//!
//! Contracts come from the syntax alone, so they are the same at every level. The host's arguments are checked against
//! them, so a poor guess costs a `TypeError` or speed, never a wrong result. [`Parameter::kinds`] is the only guess
//! that binds the host. `docs/boundary.md` states the rules.

mod annotation;
mod collect;
mod contract;
mod demand;
mod facts;
mod handles;
mod kinds;
mod throws;

pub use demand::{Conversion, Passing, Yields};
pub use handles::{Receiver, Signature};
pub use kinds::Kinds;

use crate::{Format, Graph, ModuleId};
use facts::{Facts, NAMESPACE, Place, Sort, Use};
use jz_ir::{OrderedMap, OrderedSet, Pos};
use std::cell::RefCell;
use swc_atoms::Atom;
use swc_common::{GLOBALS, Globals, Mark, SyntaxContext};
use swc_ecma_ast::{Module, ModuleItem, Program, Script};
use swc_ecma_transforms_base::resolver;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub name: String,
    pub kinds: Kinds,
    /// Every use converts it to a number, so the host may do so once, whatever it is.
    pub converts: bool,
    /// Nothing can write to its elements.
    pub read_only: bool,
    pub is_unused: bool,
    /// It is likely to be an array or a typed array.
    pub is_sequence: bool,
    pub passing: Passing,
}

impl Parameter {
    pub fn new(name: &str, kinds: Kinds) -> Self {
        let (name, passing) = (name.to_owned(), Passing::whole(kinds));
        Self { name, kinds, converts: false, read_only: false, is_unused: false, is_sequence: false, passing }
    }
}

/// What the analysis knows beside the program.
pub struct Surroundings<'a> {
    /// The host's modules, each with the names of its functions that take and return numbers.
    pub hosts: OrderedMap<ModuleId, Vec<&'a str>>,
    /// Whether a kind that passes by value inherits a property of that name.
    pub is_member: &'a dyn Fn(&str) -> bool,
    /// Whether any built-in object has one.
    pub is_builtin: &'a dyn Fn(&str) -> bool,
}

impl Default for Surroundings<'_> {
    fn default() -> Self {
        Self { hosts: OrderedMap::default(), is_member: &|_| true, is_builtin: &|_| true }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Contract {
    Parameters(Vec<Parameter>),
    /// It can see any number of arguments. The parameter stands for the array of them.
    Variadic(Parameter),
    /// A class, or a function that uses `this`: the host gets a handle.
    Class,
    /// A binding that is reassigned, or anything not declared as a function: the host reads its value.
    Value,
}

pub struct Interface<'a> {
    graph: &'a Graph,
    facts: Facts,
    hosts: Vec<ModuleId>,
    is_member: &'a dyn Fn(&str) -> bool,
    is_builtin: &'a dyn Fn(&str) -> bool,
    /// The names that may be read of the host's objects, as far as that has been asked.
    keys: RefCell<OrderedSet<Atom>>,
}

impl<'a> Interface<'a> {
    pub fn new(graph: &'a mut Graph) -> Self {
        Self::within(graph, Surroundings::default())
    }

    pub fn within(graph: &'a mut Graph, Surroundings { hosts, is_member, is_builtin }: Surroundings<'a>) -> Self {
        let mut facts = Facts::default();
        GLOBALS.set(&Globals::new(), || {
            let unresolved = Mark::new();
            for (id, module) in graph.modules.iter_mut().filter(|(_, module)| module.format != Format::Json) {
                module.body = resolve(std::mem::take(&mut module.body), module.format, unresolved);
                collect::module(&mut facts, id, module, &hosts, SyntaxContext::empty().apply_mark(unresolved));
            }
        });
        let is_number = |key| matches!(facts.sort(key), Sort::Number | Sort::LikelyNumber);
        let has_names = !facts.keys.iter().all(is_number);
        facts.reflects |= has_names;
        Self { graph, facts, hosts: hosts.into_keys().collect(), is_member, is_builtin, keys: RefCell::default() }
    }

    fn is_host(&self, module: ModuleId) -> bool {
        self.hosts.contains(&module)
    }

    /// What the program needs of a member of a host's module, if it can reach that at all.
    pub fn import(&self, module: ModuleId, name: &str, has_default: bool) -> Option<Yields> {
        let namespaces = if has_default { &[NAMESPACE][..] } else { &[NAMESPACE, "default"] };
        match self.facts.export_uses(module, &name.into(), namespaces) {
            Some(uses) if uses.is_empty() => None,
            Some(uses) => Some(self.yields(uses)),
            None => Some(Yields::Everything),
        }
    }

    /// What the program needs of the host's exceptions, unless nothing would notice one pass through.
    pub fn exceptions(&self) -> Option<Yields> {
        self.facts.catches.then(|| self.yields(vec![&Use::Copied(Place::Caught)]).min(Yields::Shallow))
    }

    /// Whether the program reads a property by that name.
    pub fn reads(&self, name: &str) -> bool {
        !self.facts.uses(&Place::Field(name.into())).is_empty()
    }

    /// Whether the program may reach `Symbol.for`.
    pub fn registers_symbols(&self) -> bool {
        self.reads("for") || self.facts.reflects
    }

    pub fn keys(&self) -> Vec<String> {
        self.keys.borrow().iter().map(Atom::to_string).collect()
    }

    /// The name of each export, the binding that holds it, and whether it is a property of that binding's value.
    /// A CommonJS entry exports the names that it assigns to on its `exports`, with `default` for `module.exports` itself.
    pub fn exports<'b, T: Copy>(&'b self, bindings: &'b [(String, T)]) -> Vec<(&'b str, T, bool)> {
        let is_commonjs = self.graph.modules[self.graph.entry].format == Format::CommonJs;
        let Some(&(_, object)) = bindings.iter().find(|(name, _)| is_commonjs && name == "default") else {
            return bindings.iter().map(|(name, binding)| (name.as_str(), *binding, false)).collect();
        };
        let assigned = self.facts.values.keys().filter_map(|place| match place {
            Place::Export(module, name) if *module == self.graph.entry => Some(name.as_str()),
            _ => None,
        });
        assigned.map(|name| (name, object, name != "default")).collect()
    }

    fn callable(&self, export: &str) -> Option<usize> {
        self.facts.callable_index(&Place::Export(self.graph.entry, export.into()))
    }

    /// Where the statement that defines an exported function starts.
    pub fn position(&self, export: &str) -> Pos {
        self.callable(export).map_or(Pos::NONE, |index| Pos(self.facts.callables[index].statement.0))
    }

    pub fn contract(&self, export: &str) -> Contract {
        match self.callable(export) {
            Some(index) if self.facts.callables[index].has_receiver => Contract::Class,
            Some(index) => self.parameters(index),
            None => Contract::Value,
        }
    }

    /// Whether all that the program can throw are standard errors with nothing but a message.
    pub fn throws_plain_errors(&self) -> bool {
        self.graph.modules.values().all(|module| throws::are_plain(&module.body))
    }
}

/// Gives each binding a context of its own. Only a whole program has its declarations hoisted.
fn resolve(body: Vec<ModuleItem>, format: Format, unresolved: Mark) -> Vec<ModuleItem> {
    let program = match format {
        Format::EsModule => Program::Module(Module { body, ..Module::default() }),
        _ => Program::Script(Script {
            body: body.into_iter().filter_map(ModuleItem::stmt).collect(),
            ..Script::default()
        }),
    };
    match program.apply(resolver(unresolved, Mark::new(), false)) {
        Program::Module(module) => module.body,
        Program::Script(script) => script.body.into_iter().map(ModuleItem::Stmt).collect(),
    }
}
