//! The walk that declares bindings and records uses: its state, declarations and modules.

use super::evaluated::Hints;
use super::visit::assigned;
use super::*;
use crate::lower::syntax::{declared_function, unparenthesized};
use crate::{Format, pos};
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    /// Under `typeof` or `delete`.
    Probe,
    /// `arguments.length`
    Length,
    /// A read of `arguments[key]`.
    Element,
    /// See [`forwarded_arguments`](crate::lower::syntax::forwarded_arguments).
    Forward,
}

pub(super) enum Target {
    Name(Atom, Node, Pos),
    Binding(BindingId),
}

pub(super) struct Use {
    pub target: Target,
    pub scope: ScopeId,
    pub tick: Tick,
    pub access: Access,
}

/// What can be settled only when every declaration is known.
#[derive(Default)]
pub(super) struct Found {
    pub uses: Vec<Use>,
    pub declared_functions: Vec<(BindingId, RoutineId)>,
    /// The private names of the classes that are evaluated at most once.
    pub unique_symbols: Vec<BindingId>,
    /// Functions in sloppy blocks, each with its binding.
    pub block_functions: Vec<(Node, BindingId)>,
    /// The `var`s of each sloppy `eval`, by its scope.
    pub eval_vars: Vec<(ScopeId, Atom)>,
}

/// Where the walk is.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub scope: ScopeId,
    pub routine: RoutineId,
    pub runs_once: bool,
}

pub(super) struct Collector<'a> {
    pub graph: &'a Graph,
    pub out: Scopes,
    pub found: Found,
    pub place: Place,
    pub global: Place,
    pub tick: Tick,
    /// The private names of the enclosing classes.
    pub private_names: Vec<jz_ir::OrderedMap<Atom, Private>>,
    pub hints: Hints,
}

pub(super) fn collect(graph: &Graph, has_cycles: bool) -> (Scopes, Found) {
    let global = Place { scope: ScopeId::from_u32(0), routine: RoutineId::from_u32(0), runs_once: true };
    let mut collector = Collector {
        graph,
        out: Scopes::default(),
        found: Found::default(),
        place: global,
        global,
        tick: 1,
        private_names: Vec::new(),
        hints: Hints::default(),
    };
    collector.add_routine(RoutineKind::GlobalCode, ScopeKind::Global, false);
    graph.modules.values().for_each(|module| collector.module(module));
    // The host can call an export while a module waits.
    let tick = if has_cycles || collector.out.modules.values().any(|module| module.awaits) { 0 } else { FINALLY };
    for (module, &ModuleInfo { scope, .. }) in graph.modules.values().zip(collector.out.modules.values()) {
        let names = &collector.out.scopes[scope].names;
        let exports = crate::lower::modules::exported_locals(&module.body).filter_map(|name| names.get(&name).copied());
        let uses = exports.map(|binding| Use { target: Target::Binding(binding), scope, tick, access: Access::Read });
        collector.found.uses.extend(uses);
    }
    (collector.out, collector.found)
}

pub(super) fn has_use_strict<'a>(body: impl IntoIterator<Item = &'a Stmt>) -> bool {
    crate::lower::syntax::directives(body).any(|text| text == "use strict")
}

impl Collector<'_> {
    /// Enters a new scope. The caller restores `self.place`.
    pub fn open(&mut self, kind: ScopeKind, is_strict: bool) -> ScopeId {
        let parent = self.out.scopes.get(self.place.scope);
        let scope = Scope {
            kind,
            parent: parent.map(|_| self.place.scope),
            routine: self.place.routine,
            is_strict: is_strict || parent.is_some_and(|parent| parent.is_strict),
            bindings: Vec::new(),
            names: FxHashMap::default(),
            object: None,
            added: FxHashSet::default(),
            slots: 0,
            link: None,
            next_needed: None,
            depth: parent.map_or(0, |parent| parent.depth + 1),
            runs_once: self.place.runs_once,
        };
        self.place.scope = self.out.scopes.push(scope);
        self.place.scope
    }

    pub fn scoped(&mut self, node: Node, kind: ScopeKind, walk: impl FnOnce(&mut Self, ScopeId)) {
        let outer = self.place;
        let scope = self.open(kind, false);
        self.out.scope_of.insert(node, scope);
        walk(self, scope);
        self.place = outer;
    }

    pub fn repeated(&mut self, walk: impl FnOnce(&mut Self)) {
        let runs_once = std::mem::replace(&mut self.place.runs_once, false);
        walk(self);
        self.place.runs_once = runs_once;
    }

    pub fn is_strict(&self) -> bool {
        self.out.scopes[self.place.scope].is_strict
    }

    pub fn next_tick(&mut self) -> Tick {
        self.tick += 1;
        self.tick
    }

    pub fn use_name(&mut self, ident: &Ident, access: Access) {
        let target = Target::Name(ident.sym.clone(), Node::of(ident), pos(ident.span.lo));
        self.found.uses.push(Use { target, scope: self.place.scope, tick: self.tick, access });
    }

    pub fn use_binding(&mut self, binding: BindingId) {
        let target = Target::Binding(binding);
        self.found.uses.push(Use { target, scope: self.place.scope, tick: self.tick, access: Access::Read });
    }

    /// Declares a name in the current scope, and initializes it now.
    pub fn initialize(&mut self, name: &Atom, kind: BindingKind) -> BindingId {
        let (binding, tick) = (self.out.declare(self.place.scope, name, kind), self.next_tick());
        self.out.bindings[binding].writes += 1;
        // A `case` can jump over a declaration.
        if self.out.scopes[self.place.scope].kind != ScopeKind::Switch {
            self.out.bindings[binding].ready = self.out.bindings[binding].ready.min(tick);
        }
        binding
    }

    /// Declares a `var`, which has no binding in global code or a sloppy `eval`.
    pub fn declare_var(&mut self, name: &Atom) -> Option<BindingId> {
        let scope = self.out.declaring_scope(self.place.scope);
        match self.out.scopes[scope].kind {
            ScopeKind::Eval => self.found.eval_vars.push((scope, name.clone())),
            ScopeKind::Global => _ = self.out.declared.entry(scope).or_default().vars.insert(name.clone()),
            _ => {
                if name == "arguments" {
                    self.out.declare_arguments(self.out.routines[self.place.routine].params);
                }
                return Some(self.out.declare(scope, name, BindingKind::Var));
            }
        }
        None
    }

    /// Walks a pattern in evaluation order, and calls `leaf` on each name that it binds or assigns.
    pub fn pattern(&mut self, pattern: &Pat, leaf: &mut dyn FnMut(&mut Self, &Ident)) {
        match pattern {
            Pat::Ident(name) => leaf(self, &name.id),
            Pat::Array(array) => array.elems.iter().flatten().for_each(|element| self.pattern(element, leaf)),
            Pat::Object(object) => self.object_pattern(object, leaf),
            Pat::Rest(rest) => self.pattern(&rest.arg, leaf),
            Pat::Assign(assign) => {
                assign.right.visit_with(self);
                self.pattern(&assign.left, leaf);
            }
            Pat::Expr(target) => self.reference(target, Access::Write),
            Pat::Invalid(_) => {}
        }
    }

    pub fn object_pattern(&mut self, pattern: &ObjectPat, leaf: &mut dyn FnMut(&mut Self, &Ident)) {
        for property in &pattern.props {
            match property {
                ObjectPatProp::KeyValue(property) => {
                    property.key.visit_with(self);
                    self.pattern(&property.value, leaf);
                }
                ObjectPatProp::Assign(property) => {
                    property.value.visit_with(self);
                    leaf(self, &property.key.id);
                }
                ObjectPatProp::Rest(rest) => self.pattern(&rest.arg, leaf),
            }
        }
    }

    /// An expression that is more than read: assigned, deleted or called.
    pub fn reference(&mut self, expr: &Expr, access: Access) {
        match unparenthesized(expr) {
            Expr::Ident(ident) => self.use_name(ident, access),
            Expr::Member(member) => member.visit_with(self),
            other => other.visit_with(self),
        }
    }

    /// `always_runs` says that no later code of the function can run unless this has.
    pub fn variables(&mut self, declaration: &VarDecl, always_runs: bool) {
        for declarator in &declaration.decls {
            match declaration.kind {
                VarDeclKind::Var => self.var(declarator, declarator.init.is_some(), always_runs),
                VarDeclKind::Let => self.lexical(declarator, BindingKind::Let),
                VarDeclKind::Const => self.lexical(declarator, BindingKind::Const),
            }
        }
    }

    fn var(&mut self, declarator: &VarDeclarator, assigns: bool, always_runs: bool) {
        self.declarator(declarator, &mut |this, ident| {
            let (binding, tick) = (this.declare_var(&ident.sym), this.next_tick());
            if let Some(binding) = binding.filter(|_| assigns && always_runs) {
                this.out.bindings[binding].ready = this.out.bindings[binding].ready.min(tick);
            }
            if assigns {
                this.use_name(ident, Access::Write);
            }
        });
    }

    pub fn lexical(&mut self, declarator: &VarDeclarator, kind: BindingKind) {
        let literal = match (&declarator.name, declarator.init.as_deref()) {
            (Pat::Ident(_), Some(Expr::Lit(Lit::Num(number)))) if kind == BindingKind::Const => {
                Some(Datum::number(number.value))
            }
            _ => None,
        };
        self.declarator(declarator, &mut |this, ident| {
            let binding = this.initialize(&ident.sym, kind);
            this.out.bindings[binding].constant = literal;
        });
    }

    fn declarator(&mut self, declarator: &VarDeclarator, leaf: &mut dyn FnMut(&mut Self, &Ident)) {
        if let (Pat::Ident(name), Some(init)) = (&declarator.name, &declarator.init) {
            self.hints.assign(&name.sym, init);
            // Nothing can call the function before it is in the binding.
            if matches!(**init, Expr::Fn(_) | Expr::Arrow(_)) {
                leaf(self, &name.id);
                return init.visit_with(self);
            }
        }
        declarator.init.visit_with(self);
        self.pattern(&declarator.name, leaf);
    }

    /// A statement directly in a function, script, module or `eval`.
    pub fn outermost(&mut self, statement: &Stmt) {
        match (statement, declared_function(statement)) {
            (_, Some(declaration)) => self.outermost_function(&declaration.ident.sym, &declaration.function),
            (Stmt::Decl(Decl::Var(declaration)), _) => self.variables(declaration, true),
            (Stmt::For(statement), _) => self.for_loop(statement, true),
            _ => statement.visit_with(self),
        }
    }

    pub fn for_loop(&mut self, statement: &ForStmt, always_runs: bool) {
        self.repeated(|this| {
            this.scoped(Node::of(statement), ScopeKind::Block, |this, _| {
                match &statement.init {
                    Some(VarDeclOrExpr::VarDecl(declaration)) => this.variables(declaration, always_runs),
                    other => other.visit_with(this),
                }
                statement.test.visit_with(this);
                statement.body.visit_with(this);
                statement.update.visit_with(this);
            })
        });
    }

    pub fn for_each(&mut self, head: &ForHead, subject: &Expr, body: &Stmt) {
        self.repeated(|this| {
            this.scoped(Node::of(head), ScopeKind::Block, |this, _| {
                subject.visit_with(this);
                match head {
                    ForHead::VarDecl(declaration) if declaration.kind == VarDeclKind::Var => {
                        this.var(&declaration.decls[0], true, false);
                    }
                    ForHead::Pat(pattern) => this.pattern(pattern, &mut assigned),
                    other => other.visit_with(this),
                }
                body.visit_with(this);
            })
        });
    }

    fn module(&mut self, module: &crate::Module) {
        self.place = self.global;
        let is_strict = has_use_strict(module.body.iter().map_while(ModuleItem::as_stmt));
        match module.format {
            Format::Script => self.out.scopes[self.global.scope].is_strict = is_strict,
            Format::CommonJs => _ = self.add_routine(RoutineKind::CommonJs, ScopeKind::Module, is_strict),
            Format::EsModule | Format::Json => _ = self.add_routine(RoutineKind::Module, ScopeKind::Module, true),
        }
        if module.format == Format::CommonJs {
            // A strict script does not make the modules that it imports strict.
            self.out.scopes[self.place.scope].is_strict = is_strict;
            COMMONJS_PARAMS.into_iter().for_each(|name| _ = self.initialize(&name.into(), BindingKind::Param));
        }
        let Place { scope, routine, .. } = self.place;
        self.out.modules.push(ModuleInfo { routine, scope, awaits: false, is_indivisible: false });
        for item in &module.body {
            match item {
                ModuleItem::Stmt(statement) => self.outermost(statement),
                ModuleItem::ModuleDecl(declaration) => self.module_declaration(declaration),
            }
        }
    }

    fn module_declaration(&mut self, declaration: &ModuleDecl) {
        let name_of = |ident: &Option<Ident>| ident.as_ref().map_or("default".into(), |ident| ident.sym.clone());
        match declaration {
            ModuleDecl::Import(import) => {
                for specifier in &import.specifiers {
                    let binding = self.out.declare(self.place.scope, &specifier.local().sym, BindingKind::Import);
                    self.out.bindings[binding].ready = 0;
                }
            }
            ModuleDecl::ExportDecl(export) => match &export.decl {
                Decl::Fn(declaration) => self.outermost_function(&declaration.ident.sym, &declaration.function),
                Decl::Var(declaration) => self.variables(declaration, true),
                other => other.visit_with(self),
            },
            ModuleDecl::ExportDefaultDecl(export) => match &export.decl {
                DefaultDecl::Fn(function) => self.outermost_function(&name_of(&function.ident), &function.function),
                DefaultDecl::Class(class) => {
                    class.visit_with(self);
                    self.initialize(&name_of(&class.ident), BindingKind::Let);
                }
                DefaultDecl::TsInterfaceDecl(_) => {}
            },
            ModuleDecl::ExportDefaultExpr(export) => {
                export.expr.visit_with(self);
                self.initialize(&"default".into(), BindingKind::Const);
            }
            _ => {}
        }
    }

    /// The module being walked, if the walk is in none of its functions.
    pub fn top_level(&mut self) -> Option<&mut ModuleInfo> {
        self.out.modules.values_mut().next_back().filter(|module| module.routine == self.place.routine)
    }

    pub fn note_await(&mut self) {
        if let Some(module) = self.top_level() {
            module.awaits = true;
        }
    }
}
