//! The walk of classes: private names, home objects, and the routines that initialize fields.

use super::collect::{Collector, Place};
use super::*;
use crate::lower::syntax::{Body, constructor_of, constructor_parts};
use jz_ir::OrderedMap;
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

impl Collector<'_> {
    pub fn class(&mut self, class: &Class, name: Option<&Ident>) {
        let outer = self.place;
        let scope = self.open(ScopeKind::Block, true);
        class.super_class.visit_with(self);
        let mut side = |name| ClassSide { home: self.out.add_hidden(scope, name), brand: None, initializer: None };
        let (mut sides, mut symbols) = ([side("prototype"), side("constructor")], Vec::new());
        let names = self.declare_private_names(class, &mut sides, &mut symbols);
        self.private_names.push(names);
        if outer.runs_once {
            self.found.unique_symbols.extend(&symbols);
        }

        // The keys come first: nothing else in the body can run before the class has its name.
        for member in &class.body {
            match member {
                ClassMember::Method(method) => method.key.visit_with(self),
                ClassMember::ClassProp(field) => field.key.visit_with(self),
                ClassMember::PrivateMethod(PrivateMethod { key, .. }) => self.use_private(key),
                _ => {}
            }
        }
        let name = name.map(|name| self.initialize(&name.sym, BindingKind::Const));
        let (inside, is_derived) = (self.place, class.super_class.is_some());
        let kind = if is_derived { RoutineKind::DerivedConstructor } else { RoutineKind::BaseConstructor };
        let constructor = self.add_routine(kind, ScopeKind::Head, true);
        let head = std::mem::replace(&mut self.place, inside);
        for (is_static, side) in [false, true].into_iter().zip(&mut sides) {
            if side.brand.is_some() || class.body.iter().any(|member| initializes(member) == Some(is_static)) {
                // A base constructor runs the code of its fields itself, so it has to capture what they do.
                self.place = if is_static || is_derived { inside } else { head };
                side.initializer = Some(self.initializer(side));
            }
        }
        self.place = inside;
        class.body.iter().for_each(|member| self.class_member(member, &sides));
        let fields = sides[0].initializer.filter(|_| is_derived).map(|_| self.out.add_hidden(scope, "fields"));
        self.place = head;
        self.constructor(class, sides[0].home, fields);

        self.private_names.pop();
        self.out.classes.insert(Node::of(class), ClassInfo { scope, name, constructor, sides, symbols });
        self.place = outer;
    }

    fn declare_private_names(
        &mut self,
        class: &Class,
        sides: &mut [ClassSide; 2],
        symbols: &mut Vec<BindingId>,
    ) -> OrderedMap<Atom, Private> {
        let mut names = OrderedMap::default();
        let mut add = |name: &Atom| self.out.add_hidden(self.place.scope, &format!("#{name}"));
        for member in &class.body {
            match member {
                ClassMember::PrivateProp(field) => {
                    let symbol = add(&field.key.name);
                    symbols.push(symbol);
                    names.insert(field.key.name.clone(), Private::Field { symbol });
                }
                ClassMember::PrivateMethod(PrivateMethod {
                    key: PrivateName { name, .. }, kind, is_static, ..
                }) => {
                    let brand = *sides[usize::from(*is_static)].brand.get_or_insert_with(|| {
                        symbols.push(add(name));
                        symbols[symbols.len() - 1]
                    });
                    let accessor = Private::Accessor { brand, getter: None, setter: None };
                    match (kind, names.entry(name.clone()).or_insert(accessor)) {
                        (MethodKind::Getter, Private::Accessor { getter, .. }) => *getter = Some(add(name)),
                        (MethodKind::Setter, Private::Accessor { setter, .. }) => *setter = Some(add(name)),
                        (_, private) => *private = Private::Method { brand, method: add(name) },
                    }
                }
                _ => {}
            }
        }
        names
    }

    fn class_member(&mut self, member: &ClassMember, sides: &[ClassSide; 2]) {
        match member {
            ClassMember::Method(ClassMethod { function, is_static, .. })
            | ClassMember::PrivateMethod(PrivateMethod { function, is_static, .. }) => {
                self.function(function, RoutineKind::Method, Some(sides[usize::from(*is_static)].home));
            }
            ClassMember::ClassProp(field) => {
                let key = field.key.is_computed().then(|| self.out.add_hidden(self.place.scope, "key"));
                self.in_initializer(&sides[usize::from(field.is_static)], |this| {
                    if let Some(key) = key {
                        this.out.field_keys.insert(Node::of(field), key);
                        this.use_binding(key);
                    }
                    field.value.visit_with(this);
                });
            }
            ClassMember::PrivateProp(field) => self.in_initializer(&sides[usize::from(field.is_static)], |this| {
                this.use_private(&field.key);
                field.value.visit_with(this);
            }),
            ClassMember::StaticBlock(block) => self.in_initializer(&sides[1], |this| {
                this.scoped(Node::of(block), ScopeKind::Body, |this, _| {
                    block.body.stmts.iter().for_each(|statement| this.outermost(statement));
                });
            }),
            _ => {}
        }
    }

    fn initializer(&mut self, side: &ClassSide) -> RoutineId {
        let routine = self.add_routine(RoutineKind::Initializer, ScopeKind::Head, true);
        self.routine(&[], Body::Implicit);
        self.out.routines[routine].home = Some(side.home);
        side.brand.into_iter().for_each(|brand| self.use_binding(brand));
        routine
    }

    fn in_initializer(&mut self, side: &ClassSide, walk: impl FnOnce(&mut Self)) {
        let (outer, routine) = (self.place, side.initializer.expect("a side with fields has an initializer"));
        self.place = Place { scope: self.out.routines[routine].body, routine, runs_once: false };
        walk(self);
        self.place = outer;
    }

    fn constructor(&mut self, class: &Class, home: BindingId, initializer: Option<BindingId>) {
        let routine = self.place.routine;
        self.out.routines[routine].home = Some(home);
        self.out.routines[routine].initializer = initializer;
        let (params, body) = constructor_parts(constructor_of(class));
        self.routine(&params, body);
        initializer.into_iter().for_each(|initializer| self.use_binding(initializer));
        if class.super_class.is_some() {
            if matches!(body, Body::Implicit) {
                self.use_super_call();
            }
            self.use_this();
            let this = self.out.routines[routine].this.expect("just used");
            self.out.bindings[this].is_used_early = true;
        }
    }

    pub fn use_private(&mut self, name: &PrivateName) {
        let Some(&private) = self.private_names.iter().rev().find_map(|names| names.get(&name.name)) else { return };
        self.out.privates.insert(Node::of(name), private);
        let bindings = match private {
            Private::Field { symbol } => [Some(symbol), None, None],
            Private::Method { brand, method } => [Some(brand), Some(method), None],
            Private::Accessor { brand, getter, setter } => [Some(brand), getter, setter],
        };
        bindings.into_iter().flatten().for_each(|binding| self.use_binding(binding));
    }
}

/// If the member has code that initializes an object: whether that object is the class.
fn initializes(member: &ClassMember) -> Option<bool> {
    match member {
        ClassMember::ClassProp(field) => Some(field.is_static),
        ClassMember::PrivateProp(field) => Some(field.is_static),
        ClassMember::StaticBlock(_) => Some(true),
        _ => None,
    }
}
