//! The walk of functions, and the hidden bindings that their arrows share.

use super::collect::{Access, Collector, has_use_strict};
use super::*;
use crate::lower::syntax::{Body, method_of};
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

impl Collector<'_> {
    /// Enters a new routine, in a scope of its own. The caller restores `self.place`.
    pub fn add_routine(&mut self, kind: RoutineKind, scope_kind: ScopeKind, is_strict: bool) -> RoutineId {
        let parent = (scope_kind != ScopeKind::Global).then_some(self.place.routine);
        self.place.routine = self.out.routines.next_key();
        self.place.runs_once = matches!(scope_kind, ScopeKind::Global | ScopeKind::Module);
        let scope = self.open(scope_kind, is_strict);
        self.out.routines.push(Routine {
            kind,
            head: scope,
            params: scope,
            body: scope,
            env: None,
            this: None,
            new_target: None,
            callee: None,
            arguments: None,
            arguments_need: Arguments::default(),
            mapped: None,
            home: None,
            initializer: None,
            simple_params: None,
            parent,
            callable: self.tick,
        })
    }

    /// Walks a function that [`Self::add_routine`] has entered.
    pub fn routine(&mut self, params: &[&Pat], body: Body) {
        let id = self.place.routine;
        let is_simple = params.iter().all(|param| param.is_ident());
        let has_expressions = params.iter().any(|param| contains_expression(param));
        let scope = self.open(if has_expressions { ScopeKind::Params } else { ScopeKind::Body }, false);
        (self.out.routines[id].params, self.out.routines[id].body) = (scope, scope);
        let mut bindings = Vec::new();
        for param in params {
            self.pattern(param, &mut |this, ident| bindings.push(this.initialize(&ident.sym, BindingKind::Param)));
        }
        self.out.routines[id].simple_params = is_simple.then_some(bindings);
        if has_expressions {
            self.out.routines[id].body = self.open(ScopeKind::Body, false);
        }
        match body {
            Body::Statements(statements) => statements.iter().for_each(|statement| self.outermost(statement)),
            Body::Expression(expr) => expr.visit_with(self),
            Body::Fields(..) | Body::Implicit => {}
        }
        if has_expressions {
            // A `var` starts with the value of the parameter that it hides.
            for binding in self.out.scopes[self.place.scope].bindings.clone() {
                let Binding { name, kind, .. } = &self.out.bindings[binding];
                if let (BindingKind::Var, Some(&param)) = (kind, self.out.scopes[scope].names.get(name)) {
                    self.use_binding(param);
                    self.out.bindings[binding].ready = 0;
                    self.out.bindings[binding].writes += 1;
                }
            }
        }
    }

    pub fn function(&mut self, function: &Function, kind: RoutineKind, home: Option<BindingId>) -> RoutineId {
        let outer = self.place;
        let statements = function.body.as_ref().map_or(&[][..], |body| &body.stmts);
        let id = self.add_routine(kind, ScopeKind::Head, has_use_strict(statements));
        self.out.routine_of.insert(Node::of(function), id);
        self.out.routines[id].home = home;
        self.routine(&function.params.iter().map(|param| &param.pat).collect::<Vec<_>>(), Body::Statements(statements));
        self.place = outer;
        id
    }

    pub fn arrow(&mut self, arrow: &ArrowExpr) {
        let (outer, body) = (self.place, Body::of_arrow(arrow));
        let is_strict = matches!(body, Body::Statements(statements) if has_use_strict(statements));
        let id = self.add_routine(RoutineKind::Arrow, ScopeKind::Head, is_strict);
        self.out.routine_of.insert(Node::of(arrow), id);
        self.routine(&arrow.params.iter().collect::<Vec<_>>(), body);
        self.place = outer;
    }

    fn hoisted_function(&mut self, binding: Option<BindingId>, function: &Function) {
        let routine = self.function(function, RoutineKind::Function, None);
        self.out.routines[routine].callable = 0;
        if let Some(binding) = binding {
            self.out.bindings[binding].ready = 0;
            self.out.bindings[binding].writes += 1;
            // `arguments` is a second way to a parameter.
            if self.out.bindings[binding].kind != BindingKind::Param {
                self.found.declared_functions.push((binding, routine));
            }
        }
    }

    pub fn outermost_function(&mut self, name: &Atom, function: &Function) {
        let binding = self.declare_var(name);
        self.hoisted_function(binding, function);
    }

    pub fn block_function(&mut self, declaration: &FnDecl) {
        let binding = self.out.declare(self.place.scope, &declaration.ident.sym, BindingKind::Let);
        self.hoisted_function(Some(binding), &declaration.function);
        if !self.is_strict() && !declaration.function.is_async && !declaration.function.is_generator {
            self.use_binding(binding);
            self.found.block_functions.push((Node::of(declaration), binding));
        }
    }

    pub fn object_literal(&mut self, object: &ObjectLit) {
        let walk = |this: &mut Self, home: Option<BindingId>| {
            for property in &object.props {
                match (property, property.as_prop().and_then(|property| method_of(property))) {
                    (_, Some((key, function, _))) => {
                        key.visit_with(this);
                        this.function(function, RoutineKind::Method, home);
                    }
                    (PropOrSpread::Prop(property), _) if let Prop::Shorthand(name) = &**property => {
                        this.use_name(name, Access::Read);
                    }
                    _ => property.visit_with(this),
                }
            }
        };
        if object.props.iter().filter_map(PropOrSpread::as_prop).any(|property| method_of(property).is_some()) {
            self.scoped(Node::of(object), ScopeKind::Block, |this, scope| {
                let home = this.out.add_hidden(scope, "home");
                walk(this, Some(home));
            });
        } else {
            walk(self, None);
        }
    }

    fn use_hidden(&mut self, name: &str, field: fn(&mut Routine) -> &mut Option<BindingId>) {
        let id = self.out.this_routine(self.place.routine);
        let existing = *field(&mut self.out.routines[id]);
        let binding = existing.unwrap_or_else(|| self.out.add_hidden(self.out.routines[id].params, name));
        *field(&mut self.out.routines[id]) = Some(binding);
        self.use_binding(binding);
    }

    pub fn this_routine(&self) -> &Routine {
        &self.out.routines[self.out.this_routine(self.place.routine)]
    }

    pub fn use_this(&mut self) {
        if !matches!(self.this_routine().kind, RoutineKind::GlobalCode | RoutineKind::Module) {
            self.use_hidden("this", |routine| &mut routine.this);
        }
    }

    pub fn use_new_target(&mut self) {
        use RoutineKind::*;
        if matches!(self.this_routine().kind, Function | BaseConstructor | DerivedConstructor) {
            self.use_hidden("new.target", |routine| &mut routine.new_target);
        }
    }

    pub fn use_home(&mut self) {
        self.use_this();
        if let Some(home) = self.this_routine().home {
            self.use_binding(home);
        }
    }

    pub fn use_super_call(&mut self) {
        self.use_this();
        self.use_new_target();
        self.use_hidden("constructor", |routine| &mut routine.callee);
        if let Some(initializer) = self.this_routine().initializer {
            self.use_binding(initializer);
        }
    }
}

fn contains_expression(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(_) | Pat::Invalid(_) => false,
        Pat::Assign(_) | Pat::Expr(_) => true,
        Pat::Rest(rest) => contains_expression(&rest.arg),
        Pat::Array(array) => array.elems.iter().flatten().any(contains_expression),
        Pat::Object(object) => object.props.iter().any(|property| match property {
            ObjectPatProp::KeyValue(property) => property.key.is_computed() || contains_expression(&property.value),
            ObjectPatProp::Assign(property) => property.value.is_some(),
            ObjectPatProp::Rest(rest) => contains_expression(&rest.arg),
        }),
    }
}
