//! Sends each kind of syntax to its part of the walk.

use super::collect::{Access, Collector};
use super::*;
use crate::lower::syntax::{declared_function, forwarded_arguments, unparenthesized};
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

pub(super) fn assigned(collector: &mut Collector, ident: &Ident) {
    collector.use_name(ident, Access::Write);
}

impl Visit for Collector<'_> {
    fn visit_block_stmt(&mut self, block: &BlockStmt) {
        self.scoped(Node::of(block), ScopeKind::Block, |this, _| block.stmts.visit_with(this));
    }

    fn visit_if_stmt(&mut self, statement: &IfStmt) {
        statement.test.visit_with(self);
        for arm in std::iter::once(&statement.cons).chain(&statement.alt) {
            match declared_function(arm) {
                Some(function) => self.scoped(Node::of(function), ScopeKind::Block, |this, _| arm.visit_with(this)),
                None => arm.visit_with(self),
            }
        }
    }

    fn visit_switch_stmt(&mut self, statement: &SwitchStmt) {
        statement.discriminant.visit_with(self);
        self.scoped(Node::of(statement), ScopeKind::Switch, |this, _| statement.cases.visit_with(this));
    }

    fn visit_while_stmt(&mut self, statement: &WhileStmt) {
        self.repeated(|this| statement.visit_children_with(this));
    }

    fn visit_do_while_stmt(&mut self, statement: &DoWhileStmt) {
        self.repeated(|this| statement.visit_children_with(this));
    }

    fn visit_for_stmt(&mut self, statement: &ForStmt) {
        self.for_loop(statement, false);
    }

    fn visit_for_in_stmt(&mut self, statement: &ForInStmt) {
        self.for_each(&statement.left, &statement.right, &statement.body);
    }

    fn visit_for_of_stmt(&mut self, statement: &ForOfStmt) {
        if statement.is_await {
            self.note_await();
        }
        self.for_each(&statement.left, &statement.right, &statement.body);
    }

    fn visit_with_stmt(&mut self, statement: &WithStmt) {
        statement.obj.visit_with(self);
        self.scoped(Node::of(statement), ScopeKind::With, |this, scope| {
            this.out.scopes[scope].object = Some(this.out.add_hidden(scope, "with"));
            statement.body.visit_with(this);
        });
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause) {
        self.scoped(Node::of(clause), ScopeKind::Block, |this, _| {
            if let Some(param) = &clause.param {
                let kind = if param.is_ident() { BindingKind::CatchName } else { BindingKind::Let };
                this.pattern(param, &mut |this, ident| _ = this.initialize(&ident.sym, kind));
            }
            clause.body.visit_with(this);
        });
    }

    fn visit_return_stmt(&mut self, statement: &ReturnStmt) {
        statement.arg.visit_with(self);
        if let Some(module) = self.top_level() {
            module.is_indivisible = true;
        }
    }

    fn visit_var_decl(&mut self, declaration: &VarDecl) {
        self.variables(declaration, false);
    }

    fn visit_using_decl(&mut self, declaration: &UsingDecl) {
        declaration.decls.iter().for_each(|declarator| self.lexical(declarator, BindingKind::Const));
        if declaration.is_await {
            self.note_await();
        }
        let scope = self.place.scope;
        if let Some(module) = self.top_level() {
            module.is_indivisible |= module.scope == scope;
        }
    }

    fn visit_fn_decl(&mut self, declaration: &FnDecl) {
        self.block_function(declaration);
    }

    fn visit_class_decl(&mut self, declaration: &ClassDecl) {
        self.class(&declaration.class, Some(&declaration.ident));
        self.initialize(&declaration.ident.sym, BindingKind::Let);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Ident(ident) => self.use_name(ident, Access::Read),
            Expr::Member(MemberExpr { obj, prop, .. }) if obj.is_ident_ref_to("arguments") => {
                let access = match prop {
                    MemberProp::Ident(name) if name.sym == "length" => Access::Length,
                    MemberProp::Computed(_) => Access::Element,
                    _ => Access::Read,
                };
                self.reference(obj, access);
                prop.visit_with(self);
            }
            Expr::Update(update) => self.reference(&update.arg, Access::Write),
            Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg, .. }) => self.reference(arg, Access::Probe),
            Expr::Unary(UnaryExpr { op: UnaryOp::TypeOf, arg, .. }) if unparenthesized(arg).is_ident() => {
                self.reference(arg, Access::Probe);
            }
            Expr::Await(operand) => {
                self.note_await();
                operand.arg.visit_with(self);
            }
            Expr::TaggedTpl(template) => {
                self.reference(&template.tag, Access::Read);
                template.tpl.visit_with(self);
            }
            Expr::This(_) => self.use_this(),
            Expr::MetaProp(MetaPropExpr { kind: MetaPropKind::NewTarget, .. }) => self.use_new_target(),
            _ => expr.visit_children_with(self),
        }
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        match &assignment.left {
            AssignTarget::Simple(SimpleAssignTarget::Ident(name)) => {
                self.hints.assign(&name.sym, &assignment.right);
                assigned(self, &name.id);
            }
            AssignTarget::Simple(SimpleAssignTarget::Paren(target)) => self.reference(&target.expr, Access::Write),
            AssignTarget::Pat(AssignTargetPat::Array(array)) => {
                array.elems.iter().flatten().for_each(|element| self.pattern(element, &mut assigned));
            }
            AssignTarget::Pat(AssignTargetPat::Object(object)) => self.object_pattern(object, &mut assigned),
            other => other.visit_with(self),
        }
        assignment.right.visit_with(self);
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        match &call.callee {
            Callee::Expr(callee) => self.reference(callee, Access::Read),
            Callee::Super(_) => self.use_super_call(),
            Callee::Import(_) => {}
        }
        let forwarded = forwarded_arguments(call);
        for (index, arg) in call.args.iter().enumerate() {
            if forwarded == Some(index) {
                self.reference(&arg.expr, Access::Forward);
            } else {
                arg.visit_with(self);
            }
        }
        if let Callee::Expr(callee) = &call.callee {
            self.evaluate_ahead(callee, &call.args, true);
        }
    }

    fn visit_opt_call(&mut self, call: &OptCall) {
        self.reference(&call.callee, Access::Read);
        call.args.visit_with(self);
        self.evaluate_ahead(&call.callee, &call.args, false);
    }

    fn visit_new_expr(&mut self, new: &NewExpr) {
        new.visit_children_with(self);
        self.evaluate_ahead(&new.callee, new.args.as_deref().unwrap_or_default(), false);
    }

    fn visit_super_prop_expr(&mut self, property: &SuperPropExpr) {
        self.use_home();
        property.prop.visit_with(self);
    }

    fn visit_private_name(&mut self, name: &PrivateName) {
        self.use_private(name);
    }

    fn visit_fn_expr(&mut self, function: &FnExpr) {
        let routine = self.function(&function.function, RoutineKind::Function, None);
        if let Some(name) = &function.ident {
            let binding = self.out.add_binding(self.out.routines[routine].head, name.sym.clone(), BindingKind::OwnName);
            self.out.bindings[binding].ready = 0;
        }
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.arrow(arrow);
    }

    fn visit_class_expr(&mut self, class: &ClassExpr) {
        self.class(&class.class, class.ident.as_ref());
    }

    fn visit_object_lit(&mut self, object: &ObjectLit) {
        self.object_literal(object);
    }
}
