//! Destructuring, in declarations, parameters and assignments.

use super::Lowerer;
use super::functions::Name;
use super::references::Reference;
use jz_ir::{Generic, Test, Value, WellKnown};
use swc_common::Spanned;
use swc_ecma_ast::*;

/// What a pattern does to its names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binder {
    /// Initializes the current scope's bindings.
    Initialize,
    Assign,
}

impl Binder {
    pub fn of(kind: VarDeclKind) -> Self {
        if kind == VarDeclKind::Var { Self::Assign } else { Self::Initialize }
    }
}

/// Where a value goes. It is evaluated before the value is.
#[derive(Clone, Copy)]
enum Target<'e> {
    Binding(&'e Ident),
    Reference(Reference<'e>),
    Array(&'e ArrayPat),
    Object(&'e ObjectPat),
}

impl Lowerer<'_> {
    /// Evaluates the pattern's target, then gives it what `source` lowers, or its default in place of undefined.
    pub fn bind(&mut self, pattern: &Pat, binder: Binder, source: impl FnOnce(&mut Self) -> Value) {
        let (pattern, default) = match pattern {
            Pat::Assign(assign) => (&*assign.left, Some(&*assign.right)),
            Pat::Rest(rest) => (&*rest.arg, None),
            other => (other, None),
        };
        let (target, name) = match pattern {
            Pat::Ident(name) => (self.name_target(&name.id, binder), Some(&name.id)),
            Pat::Expr(expr) => (Target::Reference(self.reference(expr)), expr.as_ident()),
            Pat::Array(array) => (Target::Array(array), None),
            Pat::Object(object) => (Target::Object(object), None),
            _ => return self.refuse("this pattern"),
        };
        let value = source(self);
        let value = self.or_default(value, default, name);
        self.at(pattern.span(), |this| this.put_target(target, value, binder));
    }

    fn name_target<'e>(&mut self, name: &'e Ident, binder: Binder) -> Target<'e> {
        match binder {
            Binder::Initialize => Target::Binding(name),
            Binder::Assign => Target::Reference(self.name_reference(name)),
        }
    }

    fn or_default(&mut self, value: Value, default: Option<&Expr>, name: Option<&Ident>) -> Value {
        let Some(default) = default else { return value };
        let name = name.map_or(Name::Unnamed("anonymous"), |name| Name::Text(&name.sym));
        let is_missing = self.test(Test::Undefined, value);
        self.choose(is_missing, |this| this.named(default, name), |_| value)
    }

    fn put_target(&mut self, target: Target, value: Value, binder: Binder) {
        match target {
            Target::Binding(name) => self.initialize(&name.sym, value),
            Target::Reference(reference) => self.put_value(reference, value),
            Target::Array(array) => self.array_pattern(array, value, binder),
            Target::Object(object) => self.object_pattern(object, value, binder),
        }
    }

    pub fn object_pattern(&mut self, pattern: &ObjectPat, source: Value, binder: Binder) {
        // Reading a property throws the same error, if nothing observable comes first.
        let reads_at_once = pattern.props.first().is_some_and(|property| match property {
            ObjectPatProp::KeyValue(property) => !property.key.is_computed() && property.value.is_ident(),
            other => other.is_assign(),
        });
        if !reads_at_once {
            let is_nullish = self.test(Test::Nullish, source);
            self.fail_if(is_nullish, "throwTypeError", "Cannot destructure undefined or null");
        }
        let mut keys = Vec::new();
        for property in &pattern.props {
            match property {
                ObjectPatProp::KeyValue(property) => {
                    let key = self.property_key(&property.key);
                    keys.push(key);
                    self.bind(&property.value, binder, |this| this.generic(Generic::Get, &[source, key]));
                }
                ObjectPatProp::Assign(AssignPatProp { key: name, value: default, .. }) => {
                    let (key, target) = (self.name_key(&name.sym), self.name_target(&name.id, binder));
                    keys.push(key);
                    let value = self.generic(Generic::Get, &[source, key]);
                    let value = self.or_default(value, default.as_deref(), Some(&name.id));
                    self.put_target(target, value, binder);
                }
                ObjectPatProp::Rest(rest) => self.bind(&rest.arg, binder, |this| {
                    let prototype = this.well_known(WellKnown::ObjectPrototype);
                    let (object, excluded) = (this.create_object(prototype), this.generic(Generic::NewArray, &keys));
                    this.helper("copyDataProperties", &[object, source, excluded]);
                    object
                }),
            }
        }
    }
}
