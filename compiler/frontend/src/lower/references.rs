//! References: what can be read, assigned or deleted. Names, properties, `super` properties and private names.

use super::Lowerer;
use super::scopes::{BindingId, BindingKind, Node, Private, RoutineKind, ScopeKind};
use super::syntax::unparenthesized;
use jz_ir::ssa::Variable;
use jz_ir::{Datum, Edge, Generic, Intrinsic, StrId, Test, Value, WellKnown};
use swc_ecma_ast::*;

#[derive(Clone, Copy)]
pub enum Reference<'e> {
    /// `holder` is the object of a `with` or an `eval` that has the name, or undefined if none does.
    Name {
        ident: &'e Ident,
        binding: Option<BindingId>,
        holder: Option<Value>,
    },
    Property {
        object: Value,
        key: Value,
    },
    Super {
        this: Value,
        start: Value,
        key: Value,
    },
    Private {
        object: Value,
        private: Private,
    },
    /// A field of an object under construction.
    Variable(Variable),
    /// An internal slot, in the runtime.
    Slot {
        object: Value,
        name: StrId,
    },
}

impl Lowerer<'_> {
    pub fn reference<'e>(&mut self, expr: &'e Expr) -> Reference<'e> {
        match unparenthesized(expr) {
            Expr::Ident(ident) => self.name_reference(ident),
            Expr::Member(member) => self.member_reference(member),
            Expr::SuperProp(property) => self.super_reference(property),
            // Sloppy code may have a call here.
            other => {
                self.expr(other);
                self.fail("throwReferenceError", "Invalid left-hand side in assignment");
                Reference::Property { object: self.undefined(), key: self.undefined() }
            }
        }
    }

    pub fn name_reference<'e>(&mut self, ident: &'e Ident) -> Reference<'e> {
        let (binding, dynamic) = self.scopes.lookup(self.frame.scope, &ident.sym);
        if dynamic.is_empty() {
            return Reference::Name { ident, binding, holder: None };
        }
        let ((found, holder), key) = (self.join_block(), self.name_key(&ident.sym));
        for scope in dynamic.into_iter().map(|scope| &self.scopes.scopes[scope]) {
            let object = self.load(scope.object.expect("a dynamic scope has an object"));
            let has = match scope.kind {
                ScopeKind::With => self.helper("hasWithBinding", &[object, key]),
                _ => self.generic(Generic::Has, &[object, key]),
            };
            self.leave_if(has, true, Edge::new(found, &[object]));
        }
        self.enter(found, &[self.undefined()]);
        Reference::Name { ident, binding, holder: Some(holder) }
    }

    pub fn member_reference(&mut self, member: &MemberExpr) -> Reference<'static> {
        if let Some(field) = self.unseen_field(member) {
            return field;
        }
        let object = self.expr(&member.obj);
        self.property_reference(object, &member.prop)
    }

    pub fn property_reference(&mut self, object: Value, property: &MemberProp) -> Reference<'static> {
        match property {
            MemberProp::Ident(name) => match self.slot_name(name) {
                Some(name) => Reference::Slot { object, name },
                None => Reference::Property { object, key: self.name_key(&name.sym) },
            },
            MemberProp::Computed(key) => Reference::Property { object, key: self.key_operand(&key.expr) },
            MemberProp::PrivateName(name) => Reference::Private { object, private: self.private(name) },
        }
    }

    pub fn super_reference(&mut self, property: &SuperPropExpr) -> Reference<'static> {
        let this = self.this();
        let key = match &property.prop {
            SuperProp::Ident(name) => self.name_key(&name.sym),
            SuperProp::Computed(key) => self.key_operand(&key.expr),
        };
        let home = self.scopes.routines[self.scopes.this_routine(self.frame.routine)].home;
        let home = match home {
            Some(home) => self.load(home),
            None => self.unsupported("`super` outside a method"),
        };
        Reference::Super { this, start: self.intrinsic(Intrinsic::GetProto, &[home]), key }
    }

    pub fn private(&mut self, name: &PrivateName) -> Private {
        self.scopes.privates.get(&Node::of(name)).copied().expect("an undeclared private name is an early error")
    }

    /// Prepares a reference for a read and then a write, which convert an object to a key only once.
    pub fn settle_key(&mut self, reference: &mut Reference) {
        if let Reference::Property { object, key } | Reference::Super { start: object, key, .. } = reference
            && self.constant_of(*key).is_none()
            && !self.is_runtime()
        {
            let (object, given) = (*object, *key);
            let is_object = self.test(Test::Object, given);
            *key = self.choose(is_object, |this| this.helper("keyFor", &[object, given]), |_| given);
        }
    }

    /// The `this` of a call of the reference.
    pub fn receiver(&mut self, reference: Reference) -> Value {
        match reference {
            Reference::Name { holder: None, .. } | Reference::Variable(_) => self.undefined(),
            Reference::Name { holder: Some(holder), .. } => self.helper("withReceiver", &[holder]),
            Reference::Super { this, .. } => this,
            Reference::Property { object, .. } | Reference::Private { object, .. } | Reference::Slot { object, .. } => {
                object
            }
        }
    }

    pub fn get_value(&mut self, reference: Reference) -> Value {
        match reference {
            Reference::Name { .. } => self.get_name(reference, false),
            Reference::Variable(variable) => self.frame.builder.read(variable),
            Reference::Property { object, key } => self.generic(Generic::Get, &[object, key]),
            Reference::Super { this, start, key } => self.helper("getSuper", &[start, key, this]),
            Reference::Slot { object, name } => self.generic(Generic::GetSlot { name, optional: false }, &[object]),
            Reference::Private { object, private } => match private {
                Private::Field { symbol } => {
                    let symbol = self.load(symbol);
                    self.helper("getPrivate", &[object, symbol])
                }
                Private::Method { brand, method } => {
                    self.check_brand(object, brand);
                    self.load(method)
                }
                Private::Accessor { brand, getter, .. } => {
                    self.check_brand(object, brand);
                    self.call_accessor(getter, object, &[], "Private accessor was defined without a getter")
                }
            },
        }
    }

    pub fn put_value(&mut self, reference: Reference, value: Value) {
        let strict = self.is_strict();
        match reference {
            Reference::Variable(variable) => self.frame.builder.write(variable, value),
            Reference::Name { ident, binding, holder: None } => self.assign_name(ident, binding, value),
            Reference::Name { ident, binding, holder: Some(holder) } => {
                let dynamic = |this: &mut Self| {
                    let args = [holder, this.name_key(&ident.sym), value, this.boolean(strict)];
                    this.helper("setWithBinding", &args)
                };
                self.choose(holder, dynamic, |this| {
                    this.assign_name(ident, binding, value);
                    this.undefined()
                });
            }
            Reference::Property { object, key } => _ = self.generic(Generic::Set { strict }, &[object, key, value]),
            Reference::Super { this, start, key } => {
                let strict = self.boolean(strict);
                self.helper("setSuper", &[start, key, value, this, strict]);
            }
            Reference::Slot { object, name } => _ = self.generic(Generic::SetSlot { name }, &[object, value]),
            Reference::Private { object, private } => match private {
                Private::Field { symbol } => {
                    let symbol = self.load(symbol);
                    self.helper("setPrivate", &[object, symbol, value]);
                }
                Private::Method { .. } => self.fail("throwTypeError", "Private method is not writable"),
                Private::Accessor { brand, setter, .. } => {
                    self.check_brand(object, brand);
                    self.call_accessor(setter, object, &[value], "Private accessor was defined without a setter");
                }
            },
        }
    }

    pub fn delete(&mut self, reference: Reference) -> Value {
        let strict = self.boolean(self.is_strict());
        match reference {
            Reference::Property { object, key } => self.helper("deleteValue", &[object, key, strict]),
            Reference::Name { ident, binding, holder } => {
                let key = self.name_key(&ident.sym);
                let dynamic = |this: &mut Self| this.helper("deleteValue", &[holder.unwrap_or(key), key, strict]);
                self.choose(holder.unwrap_or(self.undefined()), dynamic, |this| match binding {
                    Some(_) => this.boolean(false),
                    None => {
                        let global = this.well_known(WellKnown::Global);
                        this.helper("deleteValue", &[global, key, strict])
                    }
                })
            }
            Reference::Super { .. } => {
                self.fail("throwReferenceError", "Unsupported reference to 'super'");
                self.undefined()
            }
            Reference::Private { .. } | Reference::Slot { .. } | Reference::Variable(_) => {
                self.unsupported("deleting this")
            }
        }
    }

    fn check_brand(&mut self, object: Value, brand: BindingId) {
        let brand = self.load(brand);
        self.helper("requirePrivate", &[object, brand]);
    }

    fn call_accessor(&mut self, accessor: Option<BindingId>, object: Value, args: &[Value], missing: &str) -> Value {
        let Some(accessor) = accessor else {
            self.fail("throwTypeError", missing);
            return self.undefined();
        };
        let accessor = self.load(accessor);
        self.call(accessor, object, args)
    }

    /// Reads a [`Reference::Name`]. With `may_be_missing`, as under `typeof`, an unknown global is undefined.
    pub fn get_name(&mut self, reference: Reference, may_be_missing: bool) -> Value {
        let Reference::Name { ident, binding, holder } = reference else { return self.get_value(reference) };
        let read = |this: &mut Self| match binding {
            Some(binding) => this.read_binding(ident, binding),
            None => this.read_free(ident, may_be_missing),
        };
        let Some(holder) = holder else { return read(self) };
        let dynamic = |this: &mut Self| {
            let args = [holder, this.name_key(&ident.sym), this.boolean(this.is_strict())];
            this.helper("getWithBinding", &args)
        };
        self.choose(holder, dynamic, read)
    }

    fn read_binding(&mut self, ident: &Ident, id: BindingId) -> Value {
        let binding = &self.scopes.bindings[id];
        if binding.kind == BindingKind::Import {
            return self.read_import(id);
        }
        let is_early = self.scopes.early.contains(&Node::of(ident));
        if let Some(constant) = binding.constant.filter(|_| !is_early || self.is_runtime()) {
            return self.constant(constant);
        }
        let value = self.load(id);
        if is_early && binding.kind != BindingKind::Var {
            self.check_initialized(value, &ident.sym);
        }
        value
    }

    pub fn check_initialized(&mut self, value: Value, name: &str) {
        if !self.is_runtime() {
            let is_hole = self.test(Test::Hole, value);
            self.fail_if(is_hole, "throwReferenceError", &format!("Cannot access '{name}' before initialization"));
        }
    }

    fn read_free(&mut self, ident: &Ident, may_be_missing: bool) -> Value {
        match &*ident.sym {
            "undefined" => self.undefined(),
            "NaN" => self.number(f64::NAN),
            "Infinity" => self.number(f64::INFINITY),
            name if self.is_runtime() => self.runtime_global(name),
            _ => {
                let operands = self.global_property(ident, !may_be_missing);
                self.generic(Generic::Get, &operands)
            }
        }
    }

    /// The global object and the key of a free name.
    fn global_property(&mut self, ident: &Ident, must_exist: bool) -> [Value; 2] {
        let operands = [self.well_known(WellKnown::Global), self.name_key(&ident.sym)];
        if must_exist {
            let exists = self.generic(Generic::Has, &operands);
            self.fail_unless(exists, "throwReferenceError", &format!("{} is not defined", ident.sym));
        }
        operands
    }

    fn assign_name(&mut self, ident: &Ident, binding: Option<BindingId>, value: Value) {
        let strict = self.is_strict();
        let Some(id) = binding else {
            if self.is_runtime() {
                self.runtime_global(&ident.sym);
                return;
            }
            let [global, key] = self.global_property(ident, strict);
            self.generic(Generic::Set { strict }, &[global, key, value]);
            return;
        };
        let kind = self.scopes.bindings[id].kind;
        if kind != BindingKind::Var && self.scopes.early.contains(&Node::of(ident)) && !self.is_runtime() {
            self.read_binding(ident, id);
        }
        match kind {
            BindingKind::OwnName if !strict => {}
            BindingKind::OwnName | BindingKind::Const | BindingKind::Import => {
                self.fail("throwTypeError", "Assignment to constant variable.");
            }
            _ => self.store(id, value),
        }
    }

    pub fn this(&mut self) -> Value {
        let routine = &self.scopes.routines[self.scopes.this_routine(self.frame.routine)];
        let Some(binding) = routine.this else {
            let is_global = routine.kind == RoutineKind::GlobalCode;
            return if is_global { self.well_known(WellKnown::Global) } else { self.undefined() };
        };
        let this = self.load(binding);
        if routine.kind == RoutineKind::DerivedConstructor {
            let is_hole = self.test(Test::Hole, this);
            self.fail_if(is_hole, "throwReferenceError", "Must call super constructor before accessing 'this'");
        }
        this
    }

    /// The binding of an expression that is a name, if no `with` or `eval` can hide it.
    pub fn static_binding(&self, expr: &Expr) -> Option<BindingId> {
        let (binding, dynamic) = self.scopes.lookup(self.frame.scope, &expr.as_ident()?.sym);
        binding.filter(|_| dynamic.is_empty())
    }

    /// Reads a property, without making the `arguments` object or the namespace that it is on if that can be avoided.
    pub fn read_member(&mut self, member: &MemberExpr) -> Value {
        let exported = |this: &mut Self| this.read_namespace_member(this.static_binding(&member.obj)?, &member.prop);
        if let Some(value) = self.read_argument(member).or_else(|| exported(self)) {
            return value;
        }
        let reference = self.member_reference(member);
        self.get_value(reference)
    }

    /// The operand of a keyed access: canonical if it is a constant, and otherwise as it is.
    pub fn key_operand(&mut self, key: &Expr) -> Value {
        let value = self.expr(key);
        self.canonical_constant(value).unwrap_or(value)
    }

    pub fn canonical_constant(&mut self, key: Value) -> Option<Value> {
        match self.constant_of(key)? {
            Datum::String(string) => Some(self.string_key(string)),
            Datum::Number(number) => Some(self.number(number.get() + 0.0)),
            _ => None,
        }
    }
}
