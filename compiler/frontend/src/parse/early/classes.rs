//! https://tc39.es/ecma262/#sec-class-definitions-static-semantics-early-errors

use super::functions::Role;
use super::{Checker, Context, static_name};
use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

impl Checker<'_> {
    pub(super) fn class(&mut self, name: Option<&Ident>, class: &Class) {
        let was_strict = std::mem::replace(&mut self.context.is_strict, true);
        name.into_iter().for_each(|name| self.bound_identifier(name));
        class.super_class.visit_with(self);
        if let Some(second) = class.body.iter().filter_map(ClassMember::as_constructor).nth(1) {
            self.fail(second.key.span(), "a class has at most one constructor");
        }
        let names = self.declare_private_names(class);
        self.private_names.push(names);
        class.body.iter().for_each(|member| self.member(member, class.super_class.is_some()));
        self.private_names.pop();
        self.context.is_strict = was_strict;
    }

    fn declare_private_names(&mut self, class: &Class) -> FxHashSet<Atom> {
        // What may still be declared under each name: the other half of an accessor.
        let mut partners = FxHashMap::default();
        for member in &class.body {
            let (key, kind, is_static) = match member {
                ClassMember::PrivateMethod(method) => (&method.key, method.kind, method.is_static),
                ClassMember::PrivateProp(field) => (&field.key, MethodKind::Method, field.is_static),
                _ => continue,
            };
            let partner = match kind {
                _ if partners.contains_key(&key.name) => None,
                MethodKind::Getter => Some((MethodKind::Setter, is_static)),
                MethodKind::Setter => Some((MethodKind::Getter, is_static)),
                MethodKind::Method => None,
            };
            if partners.insert(key.name.clone(), partner).is_some_and(|allowed| allowed != Some((kind, is_static))) {
                self.fail(key.span, format!("`#{}` is already declared", key.name));
            }
            self.name_spelling(&key.name, key.span);
            self.forbid(key.name == "constructor", key.span, "a private member cannot be named `#constructor`");
        }
        partners.into_keys().collect()
    }

    fn member(&mut self, member: &ClassMember, is_derived: bool) {
        let method = Context { is_strict: true, allows_super_property: true, ..Context::function() };
        let initializer = Context { forbids_arguments: true, allows_return: false, ..method.clone() };
        match member {
            ClassMember::Constructor(Constructor { params, body, .. }) => {
                let params: Vec<_> = params.iter().filter_map(|param| Some(&param.as_param()?.pat)).collect();
                let body = body.as_ref().map_or(&[][..], |body| &body.stmts);
                let context = Context { allows_super_call: is_derived, ..method };
                self.within(context, |checker| checker.callable(&params, body, false, |_| {}));
            }
            ClassMember::Method(ClassMethod { key, function, kind, is_static, .. }) => {
                self.member_key(key, if *is_static { &["prototype"] } else { &["constructor"] });
                self.function(None, function, Role::Method(*kind));
            }
            ClassMember::PrivateMethod(method) => self.function(None, &method.function, Role::Method(method.kind)),
            ClassMember::ClassProp(ClassProp { key, value, is_static, .. }) => {
                self.member_key(key, if *is_static { &["constructor", "prototype"] } else { &["constructor"] });
                self.within(initializer, |checker| value.visit_with(checker));
            }
            ClassMember::PrivateProp(field) => self.within(initializer, |checker| field.value.visit_with(checker)),
            ClassMember::StaticBlock(block) => {
                self.within(Context { reserves_await: true, ..initializer }, |checker| {
                    checker.scoped(true, |checker| block.body.stmts.visit_with(checker));
                })
            }
            ClassMember::AutoAccessor(accessor) => self.fail(accessor.span, "`accessor` is not part of JavaScript yet"),
            ClassMember::TsIndexSignature(_) | ClassMember::Empty(_) => {}
        }
    }

    fn member_key(&mut self, key: &PropName, forbidden: &[&str]) {
        if let Some(name) = static_name(key).filter(|name| forbidden.contains(name)) {
            self.fail(key.span(), format!("this member cannot be named `{name}`"));
        }
        key.visit_with(self);
    }
}
