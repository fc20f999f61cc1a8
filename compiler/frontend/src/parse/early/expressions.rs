//! https://tc39.es/ecma262/#sec-ecmascript-language-expressions

use super::functions::Role;
use super::{Checker, static_name};
use crate::Format;
use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

impl Checker<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) {
        match expr {
            Expr::Ident(name) => {
                self.identifier(name);
                return self.reference(name);
            }
            Expr::Fn(function) => return self.function_expression(function),
            Expr::Arrow(arrow) => return self.arrow(arrow),
            Expr::Class(class) => return self.class(class.ident.as_ref(), &class.class),
            Expr::Update(update) => return self.assignment_target(&update.arg),
            Expr::Assign(assignment) => return self.assignment(assignment),
            Expr::TaggedTpl(tagged) => {
                self.forbid(tagged.tag.is_opt_chain(), tagged.span, "an optional chain cannot tag a template");
                tagged.tag.visit_with(self);
                return tagged.tpl.exprs.visit_with(self);
            }
            Expr::Tpl(template) => {
                for part in &template.quasis {
                    self.forbid(part.cooked.is_none(), part.span, "invalid escape in a template");
                    self.escapes(part.span, false);
                }
            }
            Expr::Lit(Lit::Regex(regex)) => self.regex(regex),
            Expr::Object(object) => {
                let properties = object.props.iter().filter_map(|property| property.as_prop()?.as_key_value());
                if let Some(second) = properties.filter(|one| static_name(&one.key) == Some("__proto__")).nth(1) {
                    self.fail(second.key.span(), "`__proto__` is set twice");
                }
            }
            Expr::Unary(UnaryExpr { op: op!("delete"), arg, span }) => {
                let operand = arg.unwrap_parens();
                let member = operand.as_member().or(operand.as_opt_chain().and_then(|chain| chain.base.as_member()));
                let is_private = member.is_some_and(|member| member.prop.is_private_name());
                self.forbid(is_private, *span, "a private member cannot be deleted");
                self.forbid(
                    operand.is_ident() && self.context.is_strict,
                    *span,
                    "a variable cannot be deleted in strict mode",
                );
            }
            Expr::Bin(BinExpr { op: op!("in"), left, right, .. }) if left.is_private_name() => {
                left.visit_children_with(self);
                return right.visit_with(self);
            }
            Expr::PrivateName(name) => self.fail(name.span, "a private name stands alone only before `in`"),
            Expr::Await(AwaitExpr { span, .. }) => {
                self.forbid(!self.context.allows_await, *span, "`await` is not valid here")
            }
            Expr::Yield(YieldExpr { span, .. }) => {
                self.forbid(!self.context.allows_yield, *span, "`yield` is not valid here")
            }
            Expr::MetaProp(MetaPropExpr { span, kind }) => {
                let (is_allowed, message) = match kind {
                    MetaPropKind::NewTarget => {
                        (self.context.allows_new_target, "`new.target` is only valid in a function")
                    }
                    MetaPropKind::ImportMeta => {
                        (self.format == Format::EsModule, "`import.meta` is only valid in a module")
                    }
                };
                self.forbid(!is_allowed, *span, message);
                self.forbid(self.text(*span).contains('\\'), *span, "a keyword cannot contain escapes");
            }
            Expr::Call(CallExpr { callee: Callee::Super(Super { span }), .. }) => {
                let message = "`super()` is only valid in the constructor of a derived class";
                self.forbid(!self.context.allows_super_call, *span, message);
            }
            Expr::Call(CallExpr { callee: Callee::Import(import), args, span, .. }) => {
                let is_valid = matches!(args.len(), 1 | 2) && args.iter().all(|arg| arg.spread.is_none());
                self.forbid(!is_valid, *span, "`import()` takes a specifier and, optionally, options");
                self.import_phase(import.phase, import.span);
            }
            Expr::New(new) => {
                let mut callee = &*new.callee;
                while let Expr::Member(member) = callee {
                    callee = &member.obj;
                }
                self.forbid(callee.is_call() || callee.is_opt_chain(), new.span, "this cannot follow `new`");
            }
            Expr::Invalid(invalid) => self.fail(invalid.span, "invalid expression"),
            _ => {}
        }
        expr.visit_children_with(self);
    }

    pub(super) fn reference(&mut self, name: &Ident) {
        let is_forbidden = self.context.forbids_arguments && name.sym == "arguments";
        self.forbid(is_forbidden, name.span, "`arguments` is not valid in a field initializer or a static block");
    }

    fn assignment(&mut self, assignment: &AssignExpr) {
        match &assignment.left {
            AssignTarget::Simple(SimpleAssignTarget::Paren(inner)) => self.assignment_target(&inner.expr),
            AssignTarget::Simple(SimpleAssignTarget::OptChain(_) | SimpleAssignTarget::Invalid(_)) => {
                self.fail(assignment.left.span(), "this cannot be assigned to");
            }
            target => {
                self.forbid(target.is_pat() && assignment.op != op!("="), target.span(), "this cannot be assigned to");
                target.visit_with(self);
            }
        }
        assignment.right.visit_with(self);
    }

    pub(super) fn assignment_target(&mut self, target: &Expr) {
        match target.unwrap_parens() {
            Expr::Ident(name) => self.bound_identifier(name),
            Expr::Member(_) | Expr::SuperProp(_) => {}
            _ => self.fail(target.span(), "this cannot be assigned to"),
        }
        target.visit_with(self);
    }

    pub(super) fn property(&mut self, property: &Prop) {
        let (key, function, kind) = match property {
            Prop::Shorthand(name) => {
                self.identifier(name);
                return self.reference(name);
            }
            Prop::KeyValue(pair) => return pair.visit_with(self),
            Prop::Assign(AssignProp { span, .. }) => {
                return self.fail(*span, "a default value is only valid in a pattern");
            }
            Prop::Getter(GetterProp { key, function, .. }) => (key, function, MethodKind::Getter),
            Prop::Setter(SetterProp { key, function, .. }) => (key, function, MethodKind::Setter),
            Prop::Method(MethodProp { key, function }) => (key, function, MethodKind::Method),
        };
        self.modifiers(property.span_lo().min(function.span.lo), key.span());
        key.visit_with(self);
        self.function(None, function, Role::Method(kind));
    }

    fn regex(&mut self, Regex { span, exp, flags }: &Regex) {
        let has = |flag| flags.contains(flag);
        let is_valid = |flag| "dgimsuvy".contains(flag) && flags.matches(flag).count() == 1;
        if !flags.chars().all(is_valid) || has('u') && has('v') {
            return self.fail(*span, "invalid flags of a regular expression");
        }
        let unicode = has('u') || has('v');
        let flags = regress::Flags { unicode, unicode_sets: has('v'), ..regress::Flags::default() };
        self.regex_spelling(exp, *span);
        // A group's name is made of code points under any flags.
        let verdict = if unicode || exp.contains("(?<") {
            regress::backends::try_parse(exp.chars().map(u32::from), flags)
        } else {
            regress::backends::try_parse(exp.encode_utf16().map(u32::from), flags)
        };
        if let Err(error) = verdict {
            self.fail(*span, format!("invalid regular expression: {}", error.text.to_lowercase()));
        }
    }
}
