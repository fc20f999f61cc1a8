//! Conflicts between declarations.

use rustc_hash::FxHashMap;
use swc_atoms::Atom;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    /// `var`, or a function at the top of a function or script.
    Var,
    Lexical,
    /// A plain function in a sloppy block, which another may replace.
    SloppyFunction,
    Parameter,
    /// A `catch` parameter that is a name, which `var` may repeat.
    Caught,
}

#[derive(Default)]
pub struct Scopes(Vec<Scope>);

struct Scope {
    /// `var` stops here.
    is_function: bool,
    names: FxHashMap<Atom, Binding>,
}

impl Scopes {
    pub fn enter(&mut self, is_function: bool) {
        self.0.push(Scope { is_function, names: FxHashMap::default() });
    }

    pub fn leave(&mut self) {
        self.0.pop();
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    pub fn is_at_function_level(&self) -> bool {
        self.0.last().is_some_and(|scope| scope.is_function)
    }

    pub fn is_declared_here(&self, name: &Atom) -> bool {
        self.0.last().is_some_and(|scope| scope.names.contains_key(name))
    }

    /// Whether the declaration is allowed.
    pub fn declare(&mut self, name: &Atom, binding: Binding) -> bool {
        for scope in self.0.iter_mut().rev() {
            let is_new = !scope.names.contains_key(name);
            let existing = *scope.names.entry(name.clone()).or_insert(binding);
            match (binding, existing) {
                (Binding::Var, Binding::Var) if !is_new => return true,
                (Binding::Var, Binding::Var | Binding::Parameter | Binding::Caught) if !scope.is_function => {}
                (Binding::Var, Binding::Var | Binding::Parameter) => return true,
                _ => return is_new || binding == Binding::SloppyFunction && existing == binding,
            }
        }
        true
    }
}
