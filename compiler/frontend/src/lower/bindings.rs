//! Where bindings live: entering scopes, environments, and raw loads and stores.

use super::functions::Name;
use super::scopes::{BindingId, BindingKind, Node, ScopeId, ScopeKind, Storage};
use super::syntax::declared_function;
use super::{Local, Lowerer};
use jz_ir::{Datum, Flags, Generic, Op, Value, WellKnown};
use swc_atoms::Atom;
use swc_ecma_ast::{FnDecl, Function, Stmt};

impl Lowerer<'_> {
    /// Starts a fresh instance of the scope. The caller restores `self.frame.scope`.
    pub fn enter_scope(&mut self, id: ScopeId) {
        let scope = &self.scopes.scopes[id];
        self.frame.scope = id;
        if scope.slots > 0 {
            let env = self.generic(Generic::NewEnv(scope.slots + u32::from(scope.link.is_some())), &[]);
            if let Some(link) = scope.link {
                let outer = self.env(link);
                self.generic(Generic::StoreVar(scope.slots), &[env, outer]);
            }
            self.frame.envs.insert(id, Local::Fixed(env));
        }
        for &binding in &scope.bindings {
            if !matches!(self.scopes.bindings[binding].storage, Storage::Global(_)) {
                self.reset(binding);
            }
        }
        self.create_eval_variables(id);
    }

    /// Gives a binding the value that an early use would find.
    pub fn reset(&mut self, id: BindingId) {
        let binding = &self.scopes.bindings[id];
        let is_var = binding.kind == BindingKind::Var;
        if binding.is_used_early && (is_var || !self.is_runtime()) {
            let value = if is_var { self.undefined() } else { self.constant(Datum::Hole) };
            self.store(id, value);
        }
    }

    pub fn create_eval_variables(&mut self, id: ScopeId) {
        let scope = &self.scopes.scopes[id];
        if let Some(object) = scope.object.filter(|_| scope.kind != ScopeKind::With) {
            let variables = self.helper("createVariables", &[]);
            self.store(object, variables);
        }
    }

    pub fn in_scope<T>(&mut self, node: Node, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.scope;
        self.enter_scope(self.scopes.scope_of[&node]);
        let result = lower(self);
        self.frame.scope = outer;
        result
    }

    /// The environment of a scope. One from outside the function is loaded once, on entry.
    pub fn env(&mut self, target: ScopeId) -> Value {
        if let Some(&local) = self.frame.envs.get(&target) {
            return self.read_local(local);
        }
        let mut at = self.scopes.routines[self.frame.host].env.expect("a closure has what it captures");
        let (mut op, mut env) = (Generic::ClosureEnv, self.frame.param(0));
        loop {
            let Self { frame, .. } = self;
            let load = || Local::Fixed(frame.builder.prelude(Op::Generic(op), &[env]));
            let local = *frame.envs.entry(at).or_insert_with(load);
            env = self.read_local(local);
            if at == target {
                return env;
            }
            let scope = &self.scopes.scopes[at];
            (op, at) = (Generic::LoadVar(scope.slots), scope.link.expect("environments are linked where needed"));
        }
    }

    /// Replaces the environment of the current scope by a copy, so that closures keep the values of their iteration.
    pub fn copy_env(&mut self) {
        let (id, scope) = (self.frame.scope, &self.scopes.scopes[self.frame.scope]);
        if scope.slots == 0 {
            return;
        }
        let size = scope.slots + u32::from(scope.link.is_some());
        let (old, new) = (self.env(id), self.generic(Generic::NewEnv(size), &[]));
        for slot in 0..size {
            let value = self.generic(Generic::LoadVar(slot), &[old]);
            self.generic(Generic::StoreVar(slot), &[new, value]);
        }
        let variable = match self.frame.envs[&id] {
            Local::Changing(variable) => variable,
            Local::Fixed(_) => self.frame.builder.variable(),
        };
        self.frame.envs.insert(id, Local::Changing(variable));
        self.frame.builder.write(variable, new);
    }

    fn read_local(&mut self, local: Local) -> Value {
        match local {
            Local::Fixed(value) => value,
            Local::Changing(variable) => self.frame.builder.read(variable),
        }
    }

    /// What the binding holds, which may be the hole.
    pub fn load(&mut self, id: BindingId) -> Value {
        let binding = &self.scopes.bindings[id];
        if let Some(constant) = binding.constant.filter(|_| !binding.is_used_early) {
            return self.constant(constant);
        }
        if let Some(local) = self.local(id) {
            return self.read_local(local);
        }
        match binding.storage {
            Storage::Local => self.undefined(),
            Storage::Global(global) => self.load_global(global),
            Storage::Slot(slot) => {
                let env = self.env(binding.scope);
                self.generic(Generic::LoadVar(slot), &[env])
            }
            Storage::Mapped(object, index) => {
                let args = [self.load(object), self.number(index)];
                self.helper("getParameter", &args)
            }
        }
    }

    pub fn store(&mut self, id: BindingId, value: Value) {
        let binding = &self.scopes.bindings[id];
        match binding.storage {
            Storage::Local => {}
            Storage::Global(global) => self.store_global(global, value),
            Storage::Slot(slot) => {
                let env = self.env(binding.scope);
                self.generic(Generic::StoreVar(slot), &[env, value]);
            }
            Storage::Mapped(object, index) => {
                let args = [self.load(object), self.number(index), value];
                self.helper("setParameter", &args);
                return;
            }
        }
        match self.local(id) {
            Some(Local::Changing(variable)) => self.frame.builder.write(variable, value),
            // Even if closures share it, the function that initializes it need not load it again.
            _ if !binding.changes() => _ = self.frame.locals.insert(id, Local::Fixed(value)),
            _ => {}
        }
    }

    fn local(&mut self, id: BindingId) -> Option<Local> {
        let (binding, frame) = (&self.scopes.bindings[id], &mut self.frame);
        if binding.storage == Storage::Local && binding.changes() {
            return Some(*frame.locals.entry(id).or_insert_with(|| Local::Changing(frame.builder.variable())));
        }
        frame.locals.get(&id).copied()
    }

    /// Initializes a binding of the current scope.
    pub fn initialize(&mut self, name: &Atom, value: Value) {
        self.store(self.scopes.scopes[self.frame.scope].names[name], value);
    }

    /// Creates the functions that the statements declare.
    pub fn hoist<'s>(&mut self, statements: impl IntoIterator<Item = &'s Stmt>) {
        for declaration in statements.into_iter().filter_map(declared_function) {
            self.hoist_function(&declaration.ident.sym, &declaration.function);
        }
    }

    pub fn hoist_function(&mut self, name: &Atom, function: &Function) {
        let closure = self.function(function, Name::Text(name));
        match self.scopes.scopes[self.frame.scope].kind {
            ScopeKind::Global | ScopeKind::Eval => self.assign_var(name, closure, true),
            _ => self.initialize(name, closure),
        }
    }

    /// Evaluates the declaration of a function in a block, which in sloppy code also assigns a `var`.
    pub fn promote(&mut self, declaration: &FnDecl) {
        if self.scopes.promoted.contains(&Node::of(declaration)) {
            let name = &declaration.ident.sym;
            let function = self.load(self.scopes.scopes[self.frame.scope].names[name]);
            self.assign_var(name, function, false);
        }
    }

    /// Stores a function in the `var` of its name, past any scopes in between.
    fn assign_var(&mut self, name: &Atom, function: Value, is_declaration: bool) {
        let id = self.scopes.var_scope(self.frame.scope);
        let scope = &self.scopes.scopes[id];
        if let Some(object) = scope.object.filter(|_| scope.added.contains(name)) {
            let variables = self.load(object);
            self.define(variables, name, function, Flags::PLAIN.0);
        } else if let Some(&binding) = scope.names.get(name) {
            self.store(binding, function);
        } else if is_declaration {
            let args = [self.name_key(name), function, self.boolean(self.frame.scope != id)];
            self.helper("declareGlobalFunction", &args);
        } else {
            let args = [self.well_known(WellKnown::Global), self.name_key(name), function];
            self.generic(Generic::Set { strict: false }, &args);
        }
    }

    /// Instantiates the declarations of a script or an `eval`, whose scope is the current one.
    pub fn declare_dynamically<'s>(&mut self, statements: impl Iterator<Item = &'s Stmt> + Clone) {
        let (id, target) = (self.frame.scope, self.scopes.var_scope(self.frame.scope));
        let Some(declared) = self.scopes.declared.get(&id) else { return self.hoist(statements) };
        if let Some(name) = &declared.conflict {
            return self.fail("throwSyntaxError", &format!("Identifier '{name}' has already been declared"));
        }
        if let Some(object) = self.scopes.scopes[target].object {
            for name in &declared.vars {
                let args = [self.load(object), self.name_key(name)];
                self.helper("declareVariable", &args);
            }
            return self.hoist(statements);
        }
        // Nothing is declared unless everything can be.
        for declaration in statements.clone().filter_map(declared_function) {
            let key = self.name_key(&declaration.ident.sym);
            self.helper("checkGlobalFunction", &[key]);
        }
        self.hoist(statements);
        for name in &declared.vars {
            let args = [self.name_key(name), self.boolean(id != target)];
            self.helper("declareGlobalVar", &args);
        }
    }
}
