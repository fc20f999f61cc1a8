//! The fields of classes.
//!
//! A base constructor adds its fields itself, and holds them in variables for as long as nothing else can see the
//! object. So `x; constructor(x) { this.x = x; }` never stores undefined, which would spoil the type of `x` for
//! the whole program. Static fields and those of a derived class are added by a function of their own.

use super::Lowerer;
use super::functions::Name;
use super::references::Reference;
use super::scopes::{Node, Private, RoutineId};
use super::syntax::unparenthesized;
use jz_ir::ssa::Variable;
use jz_ir::{Flags, Generic, OrderedMap, Value};
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

/// A field's name, and whether it is private.
type FieldName = (Atom, bool);

/// An object under construction, and the fields that it does not have yet: each key with the variable of its value.
pub struct Unseen {
    object: Value,
    fields: OrderedMap<FieldName, (Value, Variable)>,
}

impl Lowerer<'_> {
    /// Runs the initializer of a base class as part of its constructor.
    pub fn inline_fields(&mut self, class: &Class, initializer: RoutineId, object: Value) {
        let (outer, routine) = ((self.frame.routine, self.frame.scope), &self.scopes.routines[initializer]);
        self.frame.routine = initializer;
        self.enter_scope(routine.params);
        routine.this.into_iter().for_each(|this| self.store(this, object));
        self.frame.unseen = Some(Unseen { object, fields: OrderedMap::default() });
        self.fields(class, false, object);
        (self.frame.routine, self.frame.scope) = outer;
    }

    pub fn fields(&mut self, class: &Class, is_static: bool, object: Value) {
        if let Some(brand) = self.scopes.classes[&Node::of(class)].sides[usize::from(is_static)].brand {
            let brand = self.load(brand);
            self.add_field(object, Some((Atom::default(), true)), brand, self.undefined());
        }
        for member in &class.body {
            self.at(member.span(), |this| match member {
                ClassMember::ClassProp(field) if field.is_static == is_static => {
                    let key = match this.scopes.field_keys.get(&Node::of(field)) {
                        Some(&binding) => this.load(binding),
                        None => this.property_key(&field.key),
                    };
                    let value = this.field_value(field.value.as_deref(), Name::Key(key, ""));
                    this.add_field(object, field.key.as_ident().map(|name| (name.sym.clone(), false)), key, value);
                }
                ClassMember::PrivateProp(field) if field.is_static == is_static => {
                    let Private::Field { symbol } = this.private(&field.key) else { return };
                    let name = Name::Text(&this.scopes.bindings[symbol].name);
                    let (value, symbol) = (this.field_value(field.value.as_deref(), name), this.load(symbol));
                    this.add_field(object, Some((field.key.name.clone(), true)), symbol, value);
                }
                ClassMember::StaticBlock(block) if is_static => {
                    this.scoped_statements(Node::of(block), &block.body.stmts);
                }
                _ => {}
            });
        }
    }

    fn field_value(&mut self, value: Option<&Expr>, name: Name) -> Value {
        let Some(value) = value else { return self.undefined() };
        self.reveal_before(value);
        self.named(value, name)
    }

    fn add_field(&mut self, object: Value, name: Option<FieldName>, key: Value, value: Value) {
        let frame = &mut self.frame;
        match (&mut frame.unseen, name) {
            (Some(unseen), Some(name)) => {
                let (_, variable) = *unseen.fields.entry(name).or_insert_with(|| (key, frame.builder.variable()));
                frame.builder.write(variable, value);
            }
            (_, name) => {
                self.reveal();
                let is_private = name.is_some_and(|(_, is_private)| is_private);
                self.helper(if is_private { "addPrivate" } else { "addField" }, &[object, key, value]);
            }
        }
    }

    /// Gives the object under construction its fields.
    pub fn reveal(&mut self) {
        let Some(Unseen { object, fields }) = self.frame.unseen.take() else { return };
        for (key, variable) in fields.into_values() {
            let value = self.frame.builder.read(variable);
            self.generic(Generic::Define(Flags::PLAIN), &[object, key, value]);
        }
    }

    /// Reveals the object if the code could tell that it lacks its fields. The code must not be nested in any other.
    pub fn reveal_before<T: for<'u> VisitWith<Exposure<'u>>>(&mut self, code: &T) {
        let Some(unseen) = &self.frame.unseen else { return };
        let mut exposure = Exposure { unseen, is_in_closure: false, is_found: false };
        code.visit_with(&mut exposure);
        if exposure.is_found {
            self.reveal();
        }
    }

    /// `this.name`, while that field is a variable.
    pub fn unseen_field(&self, member: &MemberExpr) -> Option<Reference<'static>> {
        self.frame.unseen.as_ref()?.variable(member).map(Reference::Variable)
    }
}

impl Unseen {
    fn variable(&self, member: &MemberExpr) -> Option<Variable> {
        let name = match &member.prop {
            _ if !member.obj.is_this() => return None,
            MemberProp::Ident(name) => (name.sym.clone(), false),
            MemberProp::PrivateName(name) => (name.name.clone(), true),
            MemberProp::Computed(_) => return None,
        };
        self.fields.get(&name).map(|&(_, variable)| variable)
    }
}

/// Looks for a way out of a constructor, or any use of its object but reading and writing the fields.
pub struct Exposure<'u> {
    unseen: &'u Unseen,
    is_in_closure: bool,
    is_found: bool,
}

impl Visit for Exposure<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let is_on_this = |operand: &Expr| unparenthesized(operand).as_member().is_some_and(|it| it.obj.is_this());
        self.is_found |= match expr {
            Expr::This(_) | Expr::Class(_) | Expr::OptChain(_) => true,
            Expr::Ident(name) => name.sym == "eval",
            Expr::Call(CallExpr { callee: Callee::Expr(callee), .. }) => is_on_this(callee),
            Expr::TaggedTpl(template) => is_on_this(&template.tag),
            Expr::Unary(unary) => unary.op == UnaryOp::Delete,
            _ => false,
        };
        if !self.is_found {
            expr.visit_children_with(self);
        }
    }

    fn visit_member_expr(&mut self, member: &MemberExpr) {
        if self.is_in_closure || self.unseen.variable(member).is_none() {
            member.visit_children_with(self);
        }
    }

    fn visit_super_prop_expr(&mut self, _: &SuperPropExpr) {
        self.is_found = true;
    }

    fn visit_class_decl(&mut self, _: &ClassDecl) {
        self.is_found = true;
    }

    fn visit_return_stmt(&mut self, statement: &ReturnStmt) {
        self.is_found |= !self.is_in_closure;
        statement.visit_children_with(self);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        let outer = std::mem::replace(&mut self.is_in_closure, true);
        arrow.visit_children_with(self);
        self.is_in_closure = outer;
    }

    fn visit_function(&mut self, _: &Function) {}
}
