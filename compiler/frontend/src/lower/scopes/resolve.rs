//! Settles what the walk found: late declarations, the binding of each use, timing, and storage.

use super::collect::{Access, Found, Target, Use};
use super::*;
use cranelift_entity::SecondaryMap;
use jz_ir::{Global, Symbol, Ty};

/// A use, with its binding.
struct Resolved {
    binding: BindingId,
    node: Option<Node>,
    scope: ScopeId,
    tick: Tick,
    access: Access,
    /// If it is in a closure: the outermost one inside the binding's routine.
    closure: Option<RoutineId>,
}

impl Scopes {
    pub(super) fn resolve(&mut self, program: &mut Program, found: Found) {
        for (scope, name) in found.eval_vars {
            if self.collides(scope, &name) {
                self.declared.entry(scope).or_default().conflict = Some(name);
            } else {
                self.add_eval_var(scope, name);
            }
        }
        found.block_functions.into_iter().for_each(|(node, binding)| self.promote(node, binding));
        for binding in found.unique_symbols {
            let description = Datum::String(program.heap.strings.intern(&self.bindings[binding].name));
            let symbol = program.heap.symbols.push(Symbol { description, tag: PRIVATE_NAME });
            self.bindings[binding].constant = Some(Datum::Symbol(symbol));
        }
        let uses = self.resolve_uses(found.uses);
        self.time_declared_functions(&uses, &found.declared_functions);
        self.map_arguments();
        let captures: Vec<_> = uses.iter().filter_map(|resolved| self.classify(resolved)).collect();
        self.assign_storage(program);
        self.link_environments(captures);
    }

    /// The innermost scope that decides what becomes of a `var`: a sloppy `eval`, or where it ends up.
    pub fn declaring_scope(&self, from: ScopeId) -> ScopeId {
        use ScopeKind::*;
        let decides = |&scope: &ScopeId| !matches!(self.scopes[scope].kind, Block | Switch | With | Params);
        self.outward(from).find(decides).expect("the global scope holds variables")
    }

    /// Whether a `var` in the scope would pass a lexical declaration of its name.
    fn collides(&mut self, from: ScopeId, name: &Atom) -> bool {
        let target = self.var_scope(from);
        let mut scope = from;
        loop {
            if name == "arguments" {
                self.declare_arguments(scope);
            }
            match self.scopes[scope].names.get(name).map(|&binding| self.bindings[binding].kind) {
                Some(BindingKind::Let | BindingKind::Const) => return true,
                Some(BindingKind::Param) if scope != target => return true,
                _ if scope == target => return false,
                _ => scope = self.scopes[scope].parent.expect("the target is further out"),
            }
        }
    }

    fn add_eval_var(&mut self, eval: ScopeId, name: Atom) {
        let target = self.var_scope(eval);
        match self.scopes[target].names.get(&name) {
            Some(&binding) if self.bindings[binding].kind != BindingKind::OwnName => {
                return self.overwrite(binding);
            }
            _ if self.scopes[target].kind == ScopeKind::Global => {}
            _ => {
                let object = self.scopes[target].object.unwrap_or_else(|| self.add_hidden(target, "variables"));
                self.scopes[target].object = Some(object);
                self.scopes[target].added.insert(name.clone());
            }
        }
        self.declared.entry(eval).or_default().vars.insert(name);
    }

    /// Allows for an assignment of a function that no use stands for.
    fn overwrite(&mut self, binding: BindingId) {
        self.bindings[binding].writes += 2;
    }

    /// https://tc39.es/ecma262/#sec-block-level-function-declarations-web-legacy-compatibility-semantics
    fn promote(&mut self, node: Node, binding: BindingId) {
        let (name, block) = (self.bindings[binding].name.clone(), self.bindings[binding].scope);
        let outer = self.scopes[block].parent.expect("a block has a parent");
        if self.collides(outer, &name) {
            return;
        }
        let scope = self.declaring_scope(outer);
        match self.scopes[scope].kind {
            ScopeKind::Eval => self.add_eval_var(scope, name),
            ScopeKind::Global => _ = self.declared.entry(scope).or_default().vars.insert(name),
            _ => {
                let params = &self.scopes[self.routines[self.scopes[scope].routine].params].names;
                if params.get(&name).is_some_and(|&param| self.bindings[param].kind == BindingKind::Param) {
                    return;
                }
                let var = self.declare(scope, &name, BindingKind::Var);
                self.overwrite(var);
            }
        }
        self.promoted.insert(node);
    }

    fn resolve_uses(&mut self, uses: Vec<Use>) -> Vec<Resolved> {
        let mut resolved = Vec::with_capacity(uses.len());
        let mut assigned: FxHashSet<Atom> = self.declared.values().flat_map(|found| found.vars.clone()).collect();
        let mut free = Vec::new();
        for Use { target, scope, tick, access } in uses {
            let (binding, node, dynamic) = match target {
                Target::Binding(binding) => (Some(binding), None, Vec::new()),
                Target::Name(name, node, pos) => {
                    if name == "arguments" && self.lookup_stops_at_function(scope, &name) {
                        self.declare_arguments(self.routines[self.this_routine(self.scopes[scope].routine)].params);
                    }
                    let (binding, dynamic) = self.lookup(scope, &name);
                    match access {
                        _ if binding.is_some() || !dynamic.is_empty() => {}
                        Access::Write => _ = assigned.insert(name),
                        Access::Probe => self.free_probes.push((name.to_string(), pos)),
                        _ => free.push((name, pos)),
                    }
                    (binding, Some(node), dynamic)
                }
            };
            let access = if dynamic.is_empty() || access == Access::Write { access } else { Access::Read };
            for object in dynamic.into_iter().filter_map(|scope| self.scopes[scope].object) {
                let closure = self.closure_between(scope, object);
                resolved.push(Resolved { binding: object, node: None, scope, tick, access: Access::Read, closure });
            }
            let Some(binding) = binding else { continue };
            let closure = self.closure_between(scope, binding);
            self.bindings[binding].is_used = true;
            self.bindings[binding].writes += u32::from(access == Access::Write);
            let owner = &mut self.routines[self.scopes[self.bindings[binding].scope].routine];
            if owner.arguments == Some(binding) {
                owner.arguments_need = owner.arguments_need.max(match access {
                    Access::Length if closure.is_none() => Arguments::Count,
                    Access::Element if closure.is_none() => Arguments::Elements,
                    Access::Forward if closure.is_none() => Arguments::Forwarded,
                    _ => Arguments::Object,
                });
            }
            resolved.push(Resolved { binding, node, scope, tick, access, closure });
        }
        free.retain(|(name, _)| !assigned.contains(name) && !matches!(&**name, "undefined" | "NaN" | "Infinity"));
        self.free_reads = free.into_iter().map(|(name, pos)| (name.to_string(), pos)).collect();
        resolved
    }

    /// Whether no scope inside the parameters of the nearest function with a `this` declares the name.
    fn lookup_stops_at_function(&self, from: ScopeId, name: &Atom) -> bool {
        let params = self.routines[self.this_routine(self.scopes[from].routine)].params;
        self.outward(from)
            .take_while(|&scope| scope != params)
            .all(|scope| !self.scopes[scope].names.contains_key(name))
    }

    fn closure_between(&self, from: ScopeId, binding: BindingId) -> Option<RoutineId> {
        let owner = self.scopes[self.bindings[binding].scope].routine;
        let outward = std::iter::successors(Some(self.scopes[from].routine), |&routine| self.routines[routine].parent);
        outward.take_while(|&routine| routine != owner).last()
    }

    fn time_of(&self, resolved: &Resolved) -> Tick {
        resolved.closure.map_or(resolved.tick, |closure| self.routines[closure].callable)
    }

    /// A declared function exists from the start of its scope, but nothing can call it before its name is used.
    fn time_declared_functions(&mut self, uses: &[Resolved], declared: &[(BindingId, RoutineId)]) {
        let mut functions = SecondaryMap::<BindingId, Vec<RoutineId>>::new();
        for &(binding, routine) in declared {
            functions[binding].push(routine);
            self.routines[routine].callable = FINALLY;
        }
        let mut named_in = SecondaryMap::<RoutineId, Vec<BindingId>>::new();
        let mut pending = Vec::new();
        for resolved in uses.iter().filter(|resolved| !functions[resolved.binding].is_empty()) {
            pending.push((self.time_of(resolved), resolved.binding));
            resolved.closure.into_iter().for_each(|closure| named_in[closure].push(resolved.binding));
        }
        // The earliest is taken first, so each function is timed once.
        pending.sort_unstable_by(|a, b| b.cmp(a));
        while let Some((tick, binding)) = pending.pop() {
            for routine in std::mem::take(&mut functions[binding]) {
                self.routines[routine].callable = tick;
                pending.extend(named_in[routine].iter().map(|&named| (tick, named)));
            }
        }
    }

    /// Keeps the parameters of a sloppy function in its `arguments` object, where it can tell that they are linked.
    fn map_arguments(&mut self) {
        for id in self.routines.keys() {
            let routine = &self.routines[id];
            let Some(arguments) = routine.arguments else { continue };
            let is_sloppy = !self.scopes[routine.params].is_strict;
            let params = routine.simple_params.clone().filter(|_| is_sloppy).unwrap_or_default();
            let is_assigned = |&binding: &BindingId| self.bindings[binding].writes > 1;
            let link_shows = match routine.arguments_need {
                Arguments::Elements => params.iter().any(is_assigned),
                Arguments::Forwarded => params.iter().any(|param| is_assigned(param) || self.bindings[*param].is_used),
                _ => false,
            };
            if link_shows || is_assigned(&arguments) || routine.kind == RoutineKind::CommonJs {
                self.routines[id].arguments_need = Arguments::Object;
            }
            if self.routines[id].arguments_need == Arguments::Object && !params.is_empty() {
                let object = self.add_hidden(self.routines[id].params, "parameters");
                self.routines[id].mapped = Some(object);
                for (index, param) in (0..).zip(params) {
                    self.bindings[param].storage = Storage::Mapped(object, index);
                }
            }
        }
    }

    /// Marks a use as early or capturing. Returns what it captures, and from where.
    fn classify(&mut self, resolved: &Resolved) -> Option<(ScopeId, BindingId)> {
        let is_early = self.time_of(resolved) < self.bindings[resolved.binding].ready;
        let binding = &mut self.bindings[resolved.binding];
        binding.is_used_early |= is_early;
        self.early.extend(resolved.node.filter(|_| is_early));
        let is_inlined = binding.constant.is_some() && !is_early && resolved.access != Access::Write;
        if resolved.closure.is_none() || is_inlined {
            return None;
        }
        let captured = if let Storage::Mapped(object, _) = binding.storage { object } else { resolved.binding };
        self.bindings[captured].is_captured = true;
        Some((resolved.scope, captured))
    }

    fn assign_storage(&mut self, program: &mut Program) {
        for binding in self.bindings.values_mut() {
            let scope = &mut self.scopes[binding.scope];
            let is_top_level = matches!(scope.kind, ScopeKind::Global | ScopeKind::Module);
            if binding.kind == BindingKind::Import {
                continue;
            } else if is_top_level || (scope.runs_once && binding.is_captured) {
                let is_hoisted = binding.kind == BindingKind::Var && binding.is_used_early;
                let value = if is_hoisted { Datum::Undefined } else { Datum::Hole };
                let global = Global { name: binding.name.to_string(), ty: Ty::Any, value };
                binding.storage = Storage::Global(program.globals.push(global));
            } else if binding.is_captured {
                binding.storage = Storage::Slot(scope.slots);
                scope.slots += 1;
            }
        }
    }

    /// Gives each closure the innermost environment that it needs, and links only the environments that one crosses.
    fn link_environments(&mut self, captures: Vec<(ScopeId, BindingId)>) {
        let mut pending = Vec::new();
        for (from, binding) in captures {
            let Binding { storage: Storage::Slot(_), scope: target, .. } = self.bindings[binding] else { continue };
            let (user, depth) = (self.scopes[from].routine, self.scopes[target].depth);
            pending.push((user, target));
            let mut id = self.routines[user].head;
            while id != target {
                let is_further = |other: Option<ScopeId>| other.is_none_or(|other| self.scopes[other].depth < depth);
                let Scope { routine, parent, next_needed, .. } = self.scopes[id];
                let (is_next, is_env) = (is_further(next_needed), is_further(self.routines[routine].env));
                if is_next && routine != user {
                    self.scopes[id].next_needed = Some(target);
                }
                if is_env && self.routines[routine].head == id {
                    self.routines[routine].env = Some(target);
                }
                id = parent.expect("the target is further out");
            }
        }
        pending.extend(self.routines.values().filter_map(|routine| Some((routine.parent?, routine.env?))));
        while let Some((user, target)) = pending.pop() {
            let mut at = self.routines[user].env.filter(|_| self.scopes[target].routine != user);
            while let Some(id) = at.filter(|&id| id != target) {
                let scope = &mut self.scopes[id];
                at = scope.next_needed;
                if scope.link.is_none() {
                    scope.link = at;
                    pending.extend(at.map(|next| (scope.routine, next)));
                }
            }
        }
    }
}
