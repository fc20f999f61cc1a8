//! Expressions: the dispatch, assignments and optional chains.

use super::Lowerer;
use super::functions::Name;
use super::patterns::Binder;
use super::references::Reference;
use super::syntax::unparenthesized;
use crate::focus;
use jz_ir::{Block, Generic, Test, Unary, Value};
use swc_ecma_ast::*;

impl Lowerer<'_> {
    pub fn expr(&mut self, expr: &Expr) -> Value {
        self.named(expr, Name::Unnamed("anonymous"))
    }

    /// An expression whose value nothing uses.
    pub fn effect(&mut self, expr: &Expr) {
        match expr {
            Expr::Update(update) => _ = self.at(focus::of(expr, self.source()), |this| this.update(update, false)),
            Expr::Seq(sequence) => sequence.exprs.iter().for_each(|expr| self.effect(expr)),
            Expr::Bin(BinExpr { op: BinaryOp::LogicalAnd | BinaryOp::LogicalOr, .. }) => self.logical_effect(expr),
            _ => _ = self.expr(expr),
        }
    }

    /// An expression that takes the name if it is an anonymous function or class.
    pub fn named(&mut self, expr: &Expr, name: Name) -> Value {
        self.at(focus::of(expr, self.source()), |this| this.dispatch(expr, name))
    }

    fn dispatch(&mut self, expr: &Expr, name: Name) -> Value {
        let own = |ident: &'_ Option<Ident>| ident.as_ref().map(|ident| ident.sym.clone());
        match expr {
            Expr::Paren(inner) => self.named(&inner.expr, name),
            Expr::Fn(function) => self.function(&function.function, name.or(own(&function.ident).as_deref())),
            Expr::Class(class) => self.class(&class.class, name.or(own(&class.ident).as_deref())),
            Expr::Arrow(arrow) => self.arrow(arrow, name),
            Expr::This(_) => self.this(),
            Expr::Lit(literal) => self.literal(literal),
            Expr::Array(array) => self.array_literal(array),
            Expr::Object(object) => self.object_literal(object),
            Expr::Tpl(template) => self.template(template),
            Expr::TaggedTpl(template) => self.tagged_template(template),
            Expr::Ident(_) | Expr::SuperProp(_) => {
                let reference = self.reference(expr);
                self.get_value(reference)
            }
            Expr::Member(member) => self.read_member(member),
            Expr::OptChain(chain) => self.optional_chain(chain, false).0,
            Expr::Unary(unary) => self.unary_expr(unary),
            Expr::Update(update) => self.update(update, true),
            Expr::Bin(binary) => self.binary_expr(binary),
            Expr::Assign(assignment) => self.assignment(assignment),
            Expr::Cond(conditional) => self.conditional(conditional),
            Expr::Call(call) => self.call_expr(call),
            Expr::New(new) => self.new_expr(new),
            Expr::Seq(sequence) => {
                let (last, others) = sequence.exprs.split_last().expect("a sequence is not empty");
                others.iter().for_each(|expr| self.effect(expr));
                self.expr(last)
            }
            Expr::Yield(operand) => self.yield_expr(operand),
            Expr::Await(operand) => {
                let value = self.expr(&operand.arg);
                self.await_value(value)
            }
            Expr::MetaProp(MetaPropExpr { kind: MetaPropKind::ImportMeta, .. }) => self.import_meta(),
            Expr::MetaProp(_) => self.new_target(),
            _ => self.unsupported("this expression"),
        }
    }

    pub fn new_target(&mut self) -> Value {
        let binding = self.scopes.routines[self.scopes.this_routine(self.frame.routine)].new_target;
        binding.map_or(self.undefined(), |binding| self.load(binding))
    }

    fn conditional(&mut self, conditional: &CondExpr) -> Value {
        let (then, otherwise, (after, result)) = (self.block(), self.block(), self.join_block());
        self.condition(&conditional.test, then, otherwise);
        self.switch_to(then);
        let value = self.expr(&conditional.cons);
        self.jump(after, &[value], otherwise);
        let value = self.expr(&conditional.alt);
        self.enter(after, &[value]);
        result
    }

    fn update(&mut self, update: &UpdateExpr, is_used: bool) -> Value {
        let mut reference = self.reference(&update.arg);
        self.settle_key(&mut reference);
        let mut old = self.get_value(reference);
        if is_used && !update.prefix {
            old = self.unary(Unary::ToNumeric, old);
        }
        let new = self.unary(if update.op == UpdateOp::PlusPlus { Unary::Increment } else { Unary::Decrement }, old);
        self.put_value(reference, new);
        if update.prefix { new } else { old }
    }

    fn assignment(&mut self, assignment: &AssignExpr) -> Value {
        let right = &assignment.right;
        let target = match &assignment.left {
            AssignTarget::Simple(target) => target,
            AssignTarget::Pat(pattern) => {
                let value = self.expr(right);
                match pattern {
                    AssignTargetPat::Array(array) => self.array_pattern(array, value, Binder::Assign),
                    AssignTargetPat::Object(object) => self.object_pattern(object, value, Binder::Assign),
                    AssignTargetPat::Invalid(_) => self.refuse("this assignment"),
                }
                return value;
            }
        };
        let (mut reference, name) = match target {
            SimpleAssignTarget::Ident(name) => (self.name_reference(&name.id), Name::Text(&name.sym)),
            SimpleAssignTarget::Member(member) => {
                let label = member.prop.as_ident().map_or("anonymous", |name| &name.sym);
                (self.member_reference(member), Name::Unnamed(label))
            }
            SimpleAssignTarget::SuperProp(property) => (self.super_reference(property), Name::Unnamed("anonymous")),
            SimpleAssignTarget::Paren(inner) => (self.reference(&inner.expr), Name::Unnamed("anonymous")),
            _ => return self.unsupported("this assignment"),
        };
        let assign = |this: &mut Self, reference: Reference| {
            let value = this.named(right, name);
            this.put_value(reference, value);
            value
        };
        let Some(operator) = assignment.op.to_update() else { return assign(self, reference) };
        self.settle_key(&mut reference);
        let old = self.get_value(reference);
        if operator.may_short_circuit() {
            return self.short_circuit(operator, old, |this| assign(this, reference));
        }
        let operand = self.expr(right);
        let value =
            self.at(focus::of_compound(assignment, self.source()), |this| this.arithmetic(operator, old, operand));
        self.put_value(reference, value);
        value
    }

    /// The value of a whole chain, and the `this` for a call of it if that is asked for.
    pub fn optional_chain(&mut self, chain: &OptChainExpr, with_receiver: bool) -> (Value, Value) {
        // A slot read is undefined on undefined and null by itself.
        if let OptChainBase::Member(MemberExpr { obj, prop: MemberProp::Ident(name), .. }) = &*chain.base
            && let Some(name) = self.slot_name(name).filter(|_| chain.optional)
        {
            let object = self.expr(obj);
            return (self.generic(Generic::GetSlot { name, optional: true }, &[object]), object);
        }
        let (cut, (after, result)) = (self.block(), self.join_block());
        let receiver = with_receiver.then(|| self.frame.builder.function.add_param(after, jz_ir::Ty::Any));
        let (value, this) = self.chain_link(chain, cut);
        let count = 1 + usize::from(with_receiver);
        self.jump(after, &[value, this][..count], cut);
        self.enter(after, &[self.undefined(); 2][..count]);
        (result, receiver.unwrap_or(self.undefined()))
    }

    /// Lowers a chain up to this link. `cut` is where it goes on undefined or null.
    fn chain_link(&mut self, link: &OptChainExpr, cut: Block) -> (Value, Value) {
        match &*link.base {
            OptChainBase::Member(member) => match self.chain_member(member, link.optional, cut) {
                Reference::Slot { object, name } => {
                    (self.generic(Generic::GetSlot { name, optional: link.optional }, &[object]), object)
                }
                reference => (self.get_value(reference), self.receiver(reference)),
            },
            OptChainBase::Call(call) => {
                let (callee, this) = match &*call.callee {
                    Expr::OptChain(inner) => self.chain_link(inner, cut),
                    other => self.callee(other),
                };
                self.cut_chain(callee, link.optional, cut);
                (self.invoke(&call.callee, [callee, this, self.undefined()], &call.args), self.undefined())
            }
        }
    }

    fn chain_member(&mut self, member: &MemberExpr, is_optional: bool, cut: Block) -> Reference<'static> {
        let object = match &*member.obj {
            Expr::OptChain(inner) => self.chain_link(inner, cut).0,
            other => self.expr(other),
        };
        self.cut_chain(object, is_optional, cut);
        self.property_reference(object, &member.prop)
    }

    fn cut_chain(&mut self, value: Value, is_optional: bool, cut: Block) {
        if is_optional {
            let is_nullish = self.test(Test::Nullish, value);
            self.leave_if(is_nullish, true, cut);
        }
    }

    pub fn delete_expr(&mut self, operand: &Expr) -> Value {
        match unparenthesized(operand) {
            Expr::Ident(_) | Expr::Member(_) | Expr::SuperProp(_) => {
                let reference = self.reference(operand);
                self.delete(reference)
            }
            Expr::OptChain(chain) if let OptChainBase::Member(member) = &*chain.base => {
                let (cut, (after, result)) = (self.block(), self.join_block());
                let reference = self.chain_member(member, chain.optional, cut);
                let is_deleted = self.delete(reference);
                self.jump(after, &[is_deleted], cut);
                let nothing_to_delete = self.boolean(true);
                self.enter(after, &[nothing_to_delete]);
                result
            }
            other => {
                self.effect(other);
                self.boolean(true)
            }
        }
    }
}
