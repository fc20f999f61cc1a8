//! https://tc39.es/ecma262/#sec-ecmascript-language-functions-and-classes, apart from classes.

use super::{Binding, Checker, Context, has_use_strict, names_of};
use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Declaration,
    Expression,
    Method(MethodKind),
}

impl Checker<'_> {
    pub(super) fn function_expression(&mut self, FnExpr { ident, function }: &FnExpr) {
        self.function(ident.as_ref(), function, Role::Expression);
    }

    pub(super) fn function(&mut self, name: Option<&Ident>, function: &Function, role: Role) {
        let params: Vec<_> = function.params.iter().map(|param| &param.pat).collect();
        let is_arity_valid = match role {
            Role::Method(MethodKind::Getter) => params.is_empty(),
            Role::Method(MethodKind::Setter) => matches!(params[..], [param] if !param.is_rest()),
            _ => true,
        };
        self.forbid(!is_arity_valid, function.span, "a getter has no parameter, and a setter has one");

        let body = function.body.as_ref().map_or(&[][..], |body| &body.stmts);
        let is_strict = self.context.is_strict || has_use_strict(body);
        let (reserves_await, reserves_yield) = (function.is_async, function.is_generator);
        if let Some(name) = name {
            // A declaration's name is a word of the code around it, yet as strict as the function.
            let is_own = role == Role::Expression;
            let (reserves_await, reserves_yield) = (reserves_await && is_own, reserves_yield && is_own);
            let context = Context { is_strict, reserves_await, reserves_yield, ..Context::default() };
            self.within(context, |checker| checker.bound_identifier(name));
        }
        let is_method = matches!(role, Role::Method(_));
        let context = Context {
            is_strict,
            reserves_await,
            reserves_yield,
            allows_super_property: is_method,
            ..Context::function()
        };
        self.within(context, |checker| checker.callable(&params, body, !is_method, |_| {}));
    }

    pub(super) fn arrow(&mut self, arrow: &ArrowExpr) {
        let (body, result) = match &*arrow.body {
            ArrowFunctionBody::FunctionBody(body) => (&body.stmts[..], None),
            ArrowFunctionBody::Expr(result) => (&[][..], Some(result)),
        };
        let outer = &self.context;
        let context = Context {
            is_strict: outer.is_strict || has_use_strict(body),
            reserves_await: arrow.is_async,
            allows_new_target: outer.allows_new_target,
            allows_super_property: outer.allows_super_property,
            allows_super_call: outer.allows_super_call,
            forbids_arguments: outer.forbids_arguments,
            ..Context::function()
        };
        // The parameters are first read as an expression of the code around them.
        let params: Vec<_> = arrow.params.iter().collect();
        if outer.reserves_await || outer.reserves_yield {
            params.iter().for_each(|param| param.visit_with(&mut OuterWords(self)));
        }
        self.within(context, |checker| {
            checker.callable(&params, body, false, |checker| {
                result.into_iter().for_each(|result| result.visit_with(checker))
            })
        });
    }

    /// Checks parameters and a body, in the context of their function.
    pub(super) fn callable(
        &mut self,
        params: &[&Pat],
        body: &[Stmt],
        may_repeat: bool,
        finish: impl FnOnce(&mut Self),
    ) {
        let pattern = params.iter().find(|param| !param.is_ident());
        if let Some(pattern) = pattern.filter(|_| has_use_strict(body)) {
            self.fail(pattern.span(), "a function with 'use strict' can have only plain parameters");
        }
        let may_repeat = may_repeat && pattern.is_none() && !self.context.is_strict;
        self.scoped(true, |checker| {
            for name in names_of(params.iter().copied()) {
                if !(may_repeat && checker.scopes.is_declared_here(&name.sym)) {
                    checker.declare(name, Binding::Parameter);
                }
            }
            params.iter().for_each(|param| param.visit_with(checker));
            checker.context.allows_await = checker.context.reserves_await;
            checker.context.allows_yield = checker.context.reserves_yield;
            body.visit_with(checker);
            finish(checker);
        });
    }
}

impl Context {
    pub(super) fn function() -> Self {
        Self { allows_return: true, allows_new_target: true, ..Self::default() }
    }
}

/// Checks `await` and `yield` as names, up to the bodies of functions.
struct OuterWords<'a, 'b>(&'a mut Checker<'b>);

impl Visit for OuterWords<'_, '_> {
    fn visit_ident(&mut self, name: &Ident) {
        self.0.identifier(name);
    }

    fn visit_fn_expr(&mut self, _: &FnExpr) {}

    fn visit_function(&mut self, _: &Function) {}

    fn visit_constructor(&mut self, _: &Constructor) {}

    fn visit_arrow_function_body(&mut self, _: &ArrowFunctionBody) {}
}
