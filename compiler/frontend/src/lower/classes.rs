//! Classes. Methods are defined inline; the fields of each side are one function that runs with the object as `this`.

use super::Lowerer;
use super::functions::{Name, Source};
use super::literals::{Members, accessor_prefix};
use super::scopes::{ClassInfo, Node, PRIVATE_NAME, Private};
use super::syntax::{Body, constructor_of, constructor_parts};
use jz_ir::{Flags, Intrinsic, Test, Value, WellKnown};
use swc_common::{BytePos, Span, Spanned};
use swc_ecma_ast::*;

const HIDDEN: Flags = Flags(Flags::WRITABLE | Flags::CONFIGURABLE);

impl Lowerer<'_> {
    /// https://tc39.es/ecma262/#sec-runtime-semantics-classdefinitionevaluation
    pub fn class(&mut self, class: &Class, name: Name) -> Value {
        let (info, outer) = (&self.scopes.classes[&Node::of(class)], self.frame.scope);
        self.enter_scope(info.scope);
        for &binding in &info.symbols {
            if self.scopes.bindings[binding].constant.is_some() {
                continue;
            }
            let (description, tag) = (self.string(&self.scopes.bindings[binding].name), self.number(PRIVATE_NAME));
            let symbol = self.intrinsic(Intrinsic::CreateSymbol, &[description, tag]);
            self.store(binding, symbol);
        }
        let objects = self.class_objects(class, info, name);
        let mut sides = objects.map(|object| Members::new(object, HIDDEN));
        for member in &class.body {
            self.at(member.span(), |this| this.class_member(member, &mut sides));
        }
        let constructor = objects[1];
        if let Some(binding) = info.name {
            self.store(binding, constructor);
        }
        for is_static in [false, true] {
            let initializer = info.sides[usize::from(is_static)].initializer;
            let Some(routine) = initializer.filter(|_| is_static || class.super_class.is_some()) else { continue };
            let body = Body::Fields(class, is_static);
            let source = Source { routine, params: Vec::new(), body, flavor: None, span: class.span, class: None };
            let label = format!("{}.{}", self.label(name), if is_static { "static" } else { "fields" });
            let initializer = self.closure(&source, Name::Unnamed(&label));
            match self.scopes.routines[info.constructor].initializer {
                Some(binding) if !is_static => self.store(binding, initializer),
                _ => _ = self.call(initializer, constructor, &[]),
            }
        }
        self.frame.scope = outer;
        constructor
    }

    /// The prototype and the constructor, linked to each other and to the parent class.
    fn class_objects(&mut self, class: &Class, info: &ClassInfo, name: Name) -> [Value; 2] {
        let parent = class.super_class.as_ref().map(|parent| self.expr(parent));
        let inherited = match parent {
            Some(parent) => self.helper("prototypeToExtend", &[parent]),
            None => self.well_known(WellKnown::ObjectPrototype),
        };
        let prototype = self.create_prototype(inherited);
        let (params, body) = constructor_parts(constructor_of(class));
        let source =
            Source { routine: info.constructor, params, body, flavor: None, span: class.span, class: Some(class) };
        let constructor = self.closure(&source, name);
        if let Some(parent) = parent {
            let is_null = self.test(Test::Null, parent);
            self.unless(is_null, |this| _ = this.intrinsic(Intrinsic::SetProto, &[constructor, parent]));
        }
        self.define(constructor, "prototype", prototype, 0);
        self.define(prototype, "constructor", constructor, HIDDEN.0);
        let objects = [prototype, constructor];
        info.sides.iter().zip(objects).for_each(|(side, object)| self.store(side.home, object));
        objects
    }

    fn class_member(&mut self, member: &ClassMember, sides: &mut [Members; 2]) {
        match member {
            ClassMember::Method(method) => {
                let key = self.property_key(&method.key);
                if method.is_static && method.key.is_computed() {
                    let reserved = self.string("prototype");
                    let is_reserved = self.strict_equal(key, reserved);
                    self.fail_if(is_reserved, "throwTypeError", "Classes may not have a static 'prototype'");
                }
                let (members, span) =
                    (&mut sides[usize::from(method.is_static)], self.method_span(method.span, method.is_static));
                self.define_method(members, key, &method.function, method.kind, span);
            }
            ClassMember::PrivateMethod(method) => {
                let name = format!("{}#{}", accessor_prefix(method.kind), method.key.name);
                let function =
                    self.method(&method.function, Name::Text(&name), self.method_span(method.span, method.is_static));
                let binding = match (self.private(&method.key), method.kind) {
                    (Private::Accessor { getter, .. }, MethodKind::Getter) => getter,
                    (Private::Accessor { setter, .. }, _) => setter,
                    (Private::Method { method, .. }, _) => Some(method),
                    (Private::Field { .. }, _) => None,
                };
                binding.into_iter().for_each(|binding| self.store(binding, function));
            }
            ClassMember::ClassProp(field) if let Some(&binding) = self.scopes.field_keys.get(&Node::of(field)) => {
                let key = self.property_key(&field.key);
                self.store(binding, key);
            }
            ClassMember::AutoAccessor(_) => self.refuse("`accessor`"),
            _ => {}
        }
    }

    /// The source text of a method leaves out `static`, and the comments after it.
    fn method_span(&self, span: Span, is_static: bool) -> Span {
        let text = if is_static { self.graph.text(span) } else { return span };
        let mut rest = text.strip_prefix("static").unwrap_or(&text).trim_start();
        let after_block = |text| Some(str::strip_prefix(text, "/*")?.split_once("*/")?.1);
        let after_line = |text| Some(str::strip_prefix(text, "//")?.split_once(['\n', '\r'])?.1);
        while let Some(after) = after_block(rest).or(after_line(rest)) {
            rest = after.trim_start();
        }
        span.with_lo(span.lo + BytePos((text.len() - rest.len()) as u32))
    }
}
