//! What a program offers its host: the contract of each exported function.
//!
//! Contracts come from the syntax alone, so they are the same at every level. The host's arguments are checked against
//! them, so a poor guess costs a `TypeError` or speed, never a wrong result. Only [`Parameter::converts`] and
//! [`Parameter::read_only`] are proofs. `docs/boundary.md` states the rules.

mod annotation;
mod collect;
mod contract;
mod facts;
mod kinds;
mod throws;

pub use kinds::Kinds;

use crate::{Format, Graph};
use facts::{Facts, Place};
use swc_common::{GLOBALS, Globals, Mark, SyntaxContext};
use swc_ecma_ast::{Module, ModuleItem, Program, Script};
use swc_ecma_transforms_base::resolver;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub kinds: Kinds,
    /// Every use converts it to a number, so the host may do so once, whatever it is.
    pub converts: bool,
    /// Nothing can write to its elements.
    pub read_only: bool,
}

#[derive(Clone, Debug)]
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
}

impl<'a> Interface<'a> {
    pub fn new(graph: &'a mut Graph) -> Self {
        let mut facts = Facts::default();
        GLOBALS.set(&Globals::new(), || {
            let unresolved = Mark::new();
            for (id, module) in graph.modules.iter_mut().filter(|(_, module)| module.format != Format::Json) {
                module.body = resolve(std::mem::take(&mut module.body), module.format, unresolved);
                collect::module(&mut facts, id, module, SyntaxContext::empty().apply_mark(unresolved));
            }
        });
        Self { graph, facts }
    }

    /// The names that a CommonJS entry assigns to on its `exports`. `default` stands for `module.exports` itself.
    pub fn commonjs_exports(&self) -> impl Iterator<Item = &str> {
        self.facts.values.keys().filter_map(|place| match place {
            Place::Export(module, name) if *module == self.graph.entry => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn contract(&self, export: &str) -> Contract {
        match self.facts.callable(&Place::Export(self.graph.entry, export.into())) {
            Some(callable) => contract::of(&self.facts, callable, &self.graph.modules[callable.module]),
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
