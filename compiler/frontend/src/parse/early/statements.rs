//! https://tc39.es/ecma262/#sec-ecmascript-language-statements-and-declarations

use super::functions::Role;
use super::{Binding, Checker, names_of};
use crate::Format;
use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

impl Checker<'_> {
    pub(super) fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::If(IfStmt { test, cons, alt, .. }) => {
                test.visit_with(self);
                for branch in [Some(cons), alt.as_ref()].into_iter().flatten() {
                    match &**branch {
                        Stmt::Decl(function) if self.is_sloppy_function(function) => {
                            self.scoped(false, |checker| checker.declaration(function));
                        }
                        _ => self.substatement(branch),
                    }
                }
            }
            Stmt::While(WhileStmt { test, body, .. }) | Stmt::DoWhile(DoWhileStmt { test, body, .. }) => {
                test.visit_with(self);
                self.loop_body(body);
            }
            Stmt::For(whole @ ForStmt { init, test, update, body, .. }) => self.scoped(false, |checker| {
                checker.for_semicolons(whole);
                init.visit_with(checker);
                test.visit_with(checker);
                update.visit_with(checker);
                checker.loop_body(body);
            }),
            Stmt::ForIn(ForInStmt { left, right, body, .. }) => self.for_each(left, right, body, true),
            Stmt::ForOf(ForOfStmt { left, right, body, is_await, span }) => {
                self.forbid(*is_await && !self.context.allows_await, *span, "`for await` is not valid here");
                self.for_each(left, right, body, false);
            }
            Stmt::With(WithStmt { span, obj, body }) => {
                self.forbid(self.context.is_strict, *span, "`with` is not valid in strict mode");
                obj.visit_with(self);
                self.substatement(body);
            }
            Stmt::Expr(expression) => {
                self.statement_start(expression);
                expression.visit_with(self);
            }
            Stmt::Switch(switch) => self.switch(switch),
            Stmt::Labeled(labeled) => self.labeled(labeled),
            Stmt::Break(BreakStmt { span, label }) => {
                let has_target = label.as_ref().map(|label| self.context.labels.contains_key(&label.sym));
                self.forbid(!has_target.unwrap_or(self.context.allows_break), *span, "`break` has no target");
            }
            Stmt::Continue(ContinueStmt { span, label }) => {
                let has_target = label.as_ref().map(|label| self.context.labels.get(&label.sym) == Some(&true));
                self.forbid(!has_target.unwrap_or(self.context.allows_continue), *span, "`continue` has no loop");
            }
            Stmt::Return(ReturnStmt { span, arg }) => {
                self.forbid(!self.context.allows_return, *span, "`return` is only valid in a function");
                arg.visit_with(self);
            }
            Stmt::Try(attempt) => {
                attempt.block.visit_with(self);
                attempt.handler.iter().for_each(|handler| self.catch(handler));
                attempt.finalizer.visit_with(self);
            }
            _ => statement.visit_children_with(self),
        }
    }

    fn is_sloppy_function(&self, declaration: &Decl) -> bool {
        let is_plain = |declared: &FnDecl| !declared.function.is_async && !declared.function.is_generator;
        !self.context.is_strict && declaration.as_fn_decl().is_some_and(is_plain)
    }

    /// The body of another statement, which can declare nothing but a `var`.
    fn substatement(&mut self, statement: &Stmt) {
        let is_misplaced = without_labels(statement).as_decl().is_some_and(|declaration| !is_var(declaration));
        self.forbid(is_misplaced, statement.span(), "a declaration here needs a block around it");
        self.statement(statement);
    }

    fn loop_body(&mut self, body: &Stmt) {
        let outer = (self.context.allows_break, self.context.allows_continue);
        (self.context.allows_break, self.context.allows_continue) = (true, true);
        self.substatement(body);
        (self.context.allows_break, self.context.allows_continue) = outer;
    }

    fn for_each(&mut self, head: &ForHead, subject: &Expr, body: &Stmt, is_for_in: bool) {
        self.scoped(false, |checker| {
            let (declarators, may_initialize) = match head {
                ForHead::VarDecl(variables) => {
                    checker.variables(variables, false);
                    (
                        &variables.decls[..],
                        is_for_in && variables.kind == VarDeclKind::Var && !checker.context.is_strict,
                    )
                }
                ForHead::UsingDecl(resources) => {
                    checker.forbid(is_for_in, resources.span, "`using` is not valid in a for-in loop");
                    checker.resources(resources, false);
                    (&resources.decls[..], false)
                }
                ForHead::Pat(pattern) => {
                    match &**pattern {
                        Pat::Expr(target) => checker.assignment_target(target),
                        Pat::Assign(_) => checker.fail(pattern.span(), "this cannot be assigned to"),
                        _ => pattern.visit_with(checker),
                    }
                    (&[][..], false)
                }
            };
            for (index, one) in declarators.iter().enumerate() {
                let is_valid = index == 0 && (one.init.is_none() || may_initialize && one.name.is_ident());
                checker.forbid(!is_valid, one.span, "this loop declares one variable, without a value");
            }
            subject.visit_with(checker);
            checker.loop_body(body);
        });
    }

    fn switch(&mut self, switch: &SwitchStmt) {
        switch.discriminant.visit_with(self);
        if let Some(second) = switch.cases.iter().filter(|case| case.test.is_none()).nth(1) {
            self.fail(second.span, "a switch has at most one `default`");
        }
        for resources in switch.cases.iter().flat_map(|case| &case.cons).filter_map(|one| one.as_decl()?.as_using()) {
            self.fail(resources.span, "`using` in a case needs a block around it");
        }
        let outer = std::mem::replace(&mut self.context.allows_break, true);
        self.scoped(false, |checker| switch.cases.visit_with(checker));
        self.context.allows_break = outer;
    }

    fn labeled(&mut self, LabeledStmt { label, body, .. }: &LabeledStmt) {
        self.identifier(label);
        let is_loop = matches!(
            without_labels(body),
            Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) | Stmt::While(_) | Stmt::DoWhile(_)
        );
        if self.context.labels.insert(label.sym.clone(), is_loop).is_some() {
            self.fail(label.span, format!("the label `{}` is already in use", label.sym));
        }
        if let Stmt::Decl(declaration) = &**body {
            let is_valid = is_var(declaration) || self.is_sloppy_function(declaration);
            self.forbid(!is_valid, declaration.span(), "this declaration cannot have a label");
        }
        self.statement(body);
        self.context.labels.remove(&label.sym);
    }

    /// The parameter shares its scope with the block, whose declarations may not repeat it.
    fn catch(&mut self, handler: &CatchClause) {
        self.scoped(false, |checker| {
            let binding = if matches!(handler.param, Some(Pat::Ident(_))) { Binding::Caught } else { Binding::Lexical };
            names_of(&handler.param).into_iter().for_each(|name| checker.declare(name, binding));
            handler.param.visit_with(checker);
            handler.body.stmts.visit_with(checker);
        });
    }

    pub(super) fn declaration(&mut self, declaration: &Decl) {
        match declaration {
            Decl::Fn(FnDecl { ident, function, .. }) => {
                let is_top_of_module = self.format == Format::EsModule && self.scopes.depth() == 1;
                let binding = match self.scopes.is_at_function_level() && !is_top_of_module {
                    true => Binding::Var,
                    false if self.is_sloppy_function(declaration) => Binding::SloppyFunction,
                    false => Binding::Lexical,
                };
                self.declare(ident, binding);
                self.function(Some(ident), function, Role::Declaration);
            }
            Decl::Class(ClassDecl { ident, class, .. }) => {
                self.declare(ident, Binding::Lexical);
                self.class(Some(ident), class);
            }
            Decl::Using(resources) => {
                let is_global = self.format == Format::Script && self.scopes.depth() == 1;
                self.forbid(is_global, resources.span, "`using` at the top of a script needs a block around it");
                self.resources(resources, true);
            }
            _ => declaration.visit_children_with(self),
        }
    }

    /// A loop's head gives its variables their values, so there they need none.
    pub(super) fn variables(&mut self, declaration: &VarDecl, needs_values: bool) {
        let binding = if declaration.kind == VarDeclKind::Var { Binding::Var } else { Binding::Lexical };
        for one in &declaration.decls {
            self.declarator(
                one,
                binding,
                needs_values && (declaration.kind == VarDeclKind::Const || !one.name.is_ident()),
            );
        }
    }

    fn resources(&mut self, declaration: &UsingDecl, needs_values: bool) {
        self.forbid(declaration.is_await && !self.context.allows_await, declaration.span, "`await` is not valid here");
        for one in &declaration.decls {
            self.forbid(!one.name.is_ident(), one.span, "`using` takes no pattern");
            self.declarator(one, Binding::Lexical, needs_values);
        }
    }

    fn declarator(&mut self, declarator: &VarDeclarator, binding: Binding, needs_value: bool) {
        for name in names_of([&declarator.name]) {
            self.forbid(binding == Binding::Lexical && name.sym == "let", name.span, "`let` cannot name this variable");
            self.declare(name, binding);
        }
        self.forbid(needs_value && declarator.init.is_none(), declarator.span, "this declaration needs a value");
        declarator.visit_with(self);
    }
}

fn is_var(declaration: &Decl) -> bool {
    declaration.as_var().is_some_and(|variables| variables.kind == VarDeclKind::Var)
}

fn without_labels(mut statement: &Stmt) -> &Stmt {
    while let Stmt::Labeled(labeled) = statement {
        statement = &labeled.body;
    }
    statement
}
