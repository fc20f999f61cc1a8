//! Walks the reached blocks of an instance.

use super::Emitter;
use super::builder::{Builder, Landing};
use super::hints::Hint;
use super::operand::{Held, Operand, Repr};
use crate::analysis::operators::{BinaryPlan, plan_binary};
use crate::analysis::{InstanceId, Site};
use crate::prepare::{Body, Step};
use crate::types::*;
use cranelift_entity::SecondaryMap;
use jz_ir::{Block, Const, Edge, Function, Generic, Heat, Intrinsic, Op, Terminator, Traits, Ty, Unary, Value, Values};
use smallvec::SmallVec;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The generic instruction being emitted.
pub struct Operation<'a> {
    pub inst: Value,
    pub args: &'a [Operand],
    pub result: Type,
    /// The result is a number that stands for undefined with NaN.
    pub takes_undefined: bool,
    pub hint: Hint,
}

struct Walk<'a> {
    builder: Builder<'a>,
    instance: InstanceId,
    body: Rc<Body>,
    operands: SecondaryMap<Value, Option<Operand>>,
    blocks: SecondaryMap<Block, Option<Block>>,
    /// The exception that each handler block was entered with.
    caught: SecondaryMap<Block, Option<Value>>,
    argument_count: Option<Operand>,
    /// By position in reverse postorder, so that a value is emitted before its uses.
    pending: BTreeSet<u32>,
}

pub fn instance(emitter: &mut Emitter, instance: InstanceId) -> Function {
    let body = emitter.analysis.instances[instance].body.clone();
    let result = emitter.repr(emitter.result_type(instance)).map_or(Ty::Void, Repr::ty);
    let passed = emitter.passed_values(instance);
    let mut builder = Builder::new(emitter, &body.function.name, &[], result);
    builder.function.pos = body.function.pos;
    builder.function.traits = Traits { is_constructor: false, has_rest: false, ..body.function.traits };
    builder.function.traits.cold |=
        builder.emitter.analysis.is_dormant(builder.emitter.analysis.instances[instance].function);
    let (operands, blocks, caught, pending) = Default::default();
    let mut walk =
        Walk { builder, instance, body: body.clone(), operands, blocks, caught, argument_count: None, pending };
    for (param, ty) in passed {
        let operand = walk.receive(Function::ENTRY, ty).map(|operand| walk.builder.assume(operand));
        *param.map_or(&mut walk.argument_count, |index| &mut walk.operands[body.function.params()[index]]) = operand;
    }
    walk.blocks[Function::ENTRY] = Some(Function::ENTRY);
    walk.pending.insert(0);
    while let Some(position) = walk.pending.pop_first() {
        walk.block(body.cfg.order[position as usize]);
    }
    walk.builder.function
}

impl Walk<'_> {
    fn ty(&self, value: Value) -> Type {
        self.builder.emitter.analysis.instances[self.instance].types[value]
    }

    fn operand(&self, value: Value) -> Operand {
        self.operands[value].expect("a reached use has a reached definition")
    }

    /// Adds a parameter to a typed block, unless the type needs none.
    fn receive(&mut self, block: Block, ty: Type) -> Option<Operand> {
        let param = |repr: Repr| Operand::new(self.builder.function.add_param(block, repr.ty()), repr, ty);
        self.builder.emitter.repr(ty).map(param).or(self.builder.folded(ty))
    }

    fn block(&mut self, block: Block) {
        let body = self.body.clone();
        let data = &body.function.blocks[block];
        self.builder.block = self.blocks[block].expect("a pending block has been entered");
        let is_checked = matches!(data.terminator, Terminator::Check(_));
        for (&inst, position) in data.insts.iter().zip(body.starts[block]..) {
            self.builder.emitter.analysis.site = Some(Site { instance: self.instance, position });
            if is_checked && data.insts.last() == Some(&inst) {
                let landing = self.builder.new_block(Heat::Cold);
                self.builder.landing = Some(Landing { block: landing, is_reached: false });
            }
            self.operands[inst] = self.inst(block, inst);
            if let Some(Landing { block: landing, is_reached: true }) = self.builder.landing.take() {
                let resume = std::mem::replace(&mut self.builder.block, landing);
                let exception = self.builder.function.add_param(landing, Ty::Any);
                self.leave(block, 1, Some(exception));
                self.builder.block = resume;
            }
            if self.operands[inst].is_none() {
                return;
            }
        }
        self.terminator(block);
    }

    fn inst(&mut self, block: Block, value: Value) -> Option<Operand> {
        let body = self.body.clone();
        let inst = &body.function.values[value];
        let args: SmallVec<[Operand; 6]> = inst.args.iter().map(|&arg| self.operand(arg)).collect();
        let result = self.result_type(value);
        let takes_undefined = result != self.ty(value);
        let operation =
            Operation { inst: value, args: &args, result, takes_undefined, hint: Hint::of(&body, block, value) };
        let builder = &mut self.builder;
        builder.pos = inst.pos;
        let operand = match inst.op {
            Op::Const(Const::Datum(datum)) => return Some(Operand { held: Held::Constant(datum), ty: result }),
            Op::LoadGlobal(global) => builder.load_global(global),
            Op::StoreGlobal(global) => builder.store_global(global, args[0]),
            Op::Throw => {
                let exception = builder.get(args[0], Repr::Any);
                builder.throw(exception);
                None
            }
            Op::Catch => self.caught[block].map(|exception| Operand::new(exception, Repr::Any, result)),
            Op::Generic(Generic::ArgumentCount) => self.argument_count,
            Op::Generic(op) => builder.generic(op, &operation),
            Op::Intrinsic(intrinsic) => builder.intrinsic(intrinsic, &operation),
            op => unreachable!("{op:?} in a generic function"),
        };
        let operand = builder.settle(operand.filter(|_| !result.is_empty())?, result);
        let comes_from_outside = match inst.op {
            Op::Generic(op) => {
                matches!(op, Generic::Get | Generic::GetSlot { .. } | Generic::LoadVar(_) | Generic::Call)
            }
            Op::Intrinsic(intrinsic) => !intrinsic.is_arithmetic() && intrinsic != Intrinsic::Kind,
            _ => true,
        };
        Some(if comes_from_outside { builder.assume(operand) } else { operand })
    }

    fn using_ops(&self, value: Value) -> impl Iterator<Item = Option<Value>> + '_ {
        self.body.users[value].iter().map(|&user| match self.body.steps[user as usize] {
            Step::Inst(user) => Some(user),
            Step::Terminator(_) => None,
        })
    }

    /// A read that gives a number or undefined, and is only computed with, gives NaN in place of undefined.
    fn result_type(&self, value: Value) -> Type {
        let ty = self.ty(value);
        let is_read = self.body.function.values[value].op == Op::Generic(Generic::Get);
        if !is_read || !ty.has_number() || ty.without_numbers() != Type::of(UNDEFINED) {
            return ty;
        }
        let is_arithmetic = |user: Value| {
            let inst = &self.body.function.values[user];
            match inst.op {
                Op::Generic(Generic::Binary(op)) => {
                    plan_binary(op, self.ty(inst.args[0]), self.ty(inst.args[1])) == BinaryPlan::Numeric
                }
                Op::Generic(Generic::Unary(op)) => !matches!(op, Unary::ToString | Unary::ToKey | Unary::TypeOf),
                _ => false,
            }
        };
        if self.using_ops(value).all(|user| user.is_some_and(is_arithmetic)) {
            Type::numbers(ty.to_numbers())
        } else {
            ty
        }
    }

    fn terminator(&mut self, block: Block) {
        let body = self.body.clone();
        let terminator = &body.function.blocks[block].terminator;
        let analysis = &mut self.builder.emitter.analysis;
        let is_taken = |&index: &usize| analysis.edge_types(self.instance, block, index).is_some();
        let taken: SmallVec<[usize; 2]> = (0..terminator.edges().len()).filter(is_taken).collect();
        match (terminator, &taken[..]) {
            (&Terminator::Return(value), _) => {
                let operand = value.map_or(Operand::undefined(), |value| self.operand(value));
                let repr = self.builder.emitter.repr(self.builder.emitter.result_type(self.instance));
                let value = repr.map(|repr| self.builder.get(operand, repr));
                self.builder.terminate(Terminator::Return(value));
            }
            (_, []) => {}
            (Terminator::Check(_), _) => self.leave(block, 0, None),
            (_, &[only]) => self.leave(block, only, None),
            (&Terminator::Branch(value, _) | &Terminator::Switch(value, _), _) => {
                let heat = |edge: &Edge| body.function.blocks[edge.block].heat;
                let edges: Vec<Edge> =
                    terminator.edges().iter().map(|edge| self.builder.new_block(heat(edge)).into()).collect();
                let (operand, starts): (_, Vec<_>) =
                    (self.operand(value), edges.iter().map(|edge| edge.block).collect());
                let typed = match terminator {
                    Terminator::Branch(..) => Terminator::branch(self.builder.truthy(operand), starts[0], starts[1]),
                    _ => Terminator::Switch(self.builder.int32_of(operand), edges),
                };
                self.builder.terminate(typed);
                for index in taken {
                    self.builder.block = starts[index];
                    self.leave(block, index, None);
                }
            }
            _ => unreachable!("only branches have several edges"),
        }
    }

    /// Takes an edge of a generic block from the current typed one.
    fn leave(&mut self, from: Block, index: usize, exception: Option<Value>) {
        let body = self.body.clone();
        let edge = &body.function.blocks[from].terminator.edges()[index];
        let target = &body.function.blocks[edge.block];
        let Some(types) = self.builder.emitter.analysis.edge_types(self.instance, from, index) else { return };
        let narrowed = |(&arg, ty)| self.operand(arg).known(ty);
        let args: SmallVec<[Operand; 4]> = edge.args.iter().zip(types).map(narrowed).collect();
        if body.cfg.predecessors(edge.block).len() == 1 {
            if target.heat > self.builder.heat() {
                let colder = self.builder.new_block(target.heat);
                self.builder.terminate(Terminator::Jump(colder.into()));
                self.builder.block = colder;
            }
            for (&param, arg) in target.params.iter().zip(args) {
                self.operands[param] = Some(self.builder.settle(arg, self.ty(param)));
            }
            self.caught[edge.block] = exception;
            self.blocks[edge.block] = Some(self.builder.block);
            self.pending.insert(body.cfg.position(edge.block));
            return;
        }
        let block = self.blocks[edge.block].unwrap_or_else(|| self.open_join(edge.block, exception.is_some()));
        let heat = self.builder.heat().max(target.heat);
        let typed = &mut self.builder.function.blocks[block];
        typed.heat = typed.heat.min(heat);
        let reprs: SmallVec<[_; 4]> =
            target.params.iter().map(|&param| self.builder.emitter.repr(self.ty(param))).collect();
        let values = args.into_iter().zip(reprs).filter_map(|(arg, repr)| Some(self.builder.get(arg, repr?)));
        let args: Values = values.chain(exception).collect();
        self.builder.terminate(Terminator::Jump(Edge { block, args }));
    }

    fn open_join(&mut self, generic: Block, catches: bool) -> Block {
        let block = self.builder.new_block(Heat::Unexpected);
        for &param in &self.body.clone().function.blocks[generic].params {
            self.operands[param] = self.receive(block, self.ty(param));
        }
        self.caught[generic] = catches.then(|| self.builder.function.add_param(block, Ty::Any));
        self.blocks[generic] = Some(block);
        self.pending.insert(self.body.cfg.position(generic));
        block
    }
}
