//! Appends typed instructions and control flow to a function.

use super::Emitter;
use super::operand::{Operand, Repr};
use crate::types::*;
use jz_ir::{Block, Edge, Field, Function, Heat, Op, Pos, Prim, Terminator, Ty, Value, Values};

pub struct Builder<'a> {
    pub emitter: &'a mut Emitter,
    pub function: Function,
    pub block: Block,
    pub pos: Pos,
    /// Takes the exception, as an `any`, while the instruction being emitted is in a `try`.
    pub landing: Option<Landing>,
}

#[derive(Clone, Copy)]
pub struct Landing {
    pub block: Block,
    pub is_reached: bool,
}

/// Where the ways of performing one operation meet.
pub struct Join {
    pub ty: Type,
    /// The result is a number, and an arrival that is undefined is converted to one.
    pub takes_undefined: bool,
    heat: Heat,
    arrivals: Vec<(Block, Operand)>,
}

impl Join {
    /// The type of what a read finds in the heap, which can be undefined where the join takes NaN for that.
    pub fn found_type(&self) -> Type {
        self.ty.with(if self.takes_undefined { UNDEFINED } else { 0 })
    }
}

impl<'a> Builder<'a> {
    pub fn new(emitter: &'a mut Emitter, name: &str, params: &[Ty], result: Ty) -> Self {
        let function = Function::new(name, params, result);
        Self { emitter, function, block: Function::ENTRY, pos: Pos::NONE, landing: None }
    }

    pub fn emit(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        let value = self.function.append(self.block, op, args, ty, self.pos);
        if op.may_throw() && self.landing.is_some() {
            let (completed, thrown) = (self.new_block(Heat::Normal), self.new_block(Heat::Cold));
            self.terminate(Terminator::check(completed, thrown));
            self.block = thrown;
            let exception = self.emit(Op::Catch, &[], Ty::Any);
            self.throw(exception);
            self.block = completed;
        }
        value
    }

    pub fn throw(&mut self, exception: Value) {
        match &mut self.landing {
            Some(landing) => {
                landing.is_reached = true;
                let edge = Edge::new(landing.block, &[exception]);
                self.terminate(Terminator::Jump(edge));
            }
            None => _ = self.emit(Op::Throw, &[exception], Ty::Void),
        }
    }

    pub fn prim(&mut self, prim: Prim, args: &[Value]) -> Value {
        self.emit(Op::Prim(prim), args, prim.result())
    }

    /// A primitive whose second operand is a constant `i32`.
    pub fn prim_with(&mut self, prim: Prim, value: Value, constant: i32) -> Value {
        let constant = self.i32(constant);
        self.prim(prim, &[value, constant])
    }

    pub fn load(&mut self, field: Field, cell: Value) -> Value {
        self.emit(Op::Load(field), &[cell], field.ty())
    }

    pub fn store(&mut self, field: Field, cell: Value, value: Value) {
        self.emit(Op::Store(field), &[cell, value], Ty::Void);
    }

    pub fn heat(&self) -> Heat {
        self.function.blocks[self.block].heat
    }

    /// A block that runs no more often than the current one.
    pub fn new_block(&mut self, heat: Heat) -> Block {
        let block = self.function.add_block();
        self.function.blocks[block].heat = heat.max(self.heat());
        block
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        self.function.blocks[self.block].terminator = terminator;
    }

    /// Goes on where the condition holds, and returns the block where it does not.
    pub fn require(&mut self, condition: Value, otherwise: Heat) -> Block {
        let (holds, fails) = (self.new_block(Heat::Normal), self.new_block(otherwise));
        self.terminate(Terminator::branch(condition, holds, fails));
        self.block = holds;
        fails
    }

    /// Goes on where the condition does not hold, and returns the block where it does.
    pub fn exclude(&mut self, condition: Value, otherwise: Heat) -> Block {
        let (holds, fails) = (self.new_block(otherwise), self.new_block(Heat::Normal));
        self.terminate(Terminator::branch(condition, holds, fails));
        self.block = fails;
        holds
    }

    /// Goes on in a block that each of these leads to.
    pub fn merge(&mut self, blocks: &[Block]) {
        self.block = self.function.add_block();
        let heat = blocks.iter().map(|&block| self.function.blocks[block].heat).min();
        self.function.blocks[self.block].heat = heat.unwrap_or_default();
        blocks.iter().for_each(|&block| self.function.blocks[block].terminator = Terminator::Jump(self.block.into()));
    }

    /// Emits into another block, and comes back.
    pub fn aside(&mut self, block: Block, emit: impl FnOnce(&mut Self)) {
        let current = std::mem::replace(&mut self.block, block);
        emit(self);
        self.block = current;
    }

    pub fn join(&self, ty: Type) -> Join {
        Join { ty, takes_undefined: false, heat: self.heat(), arrivals: Vec::new() }
    }

    /// Ends the current block, at the join if there is a result.
    pub fn arrive(&mut self, join: &mut Join, result: Option<Operand>) {
        join.arrivals.extend(result.map(|result| (self.block, result)));
    }

    pub fn finish(&mut self, join: Join) -> Option<Operand> {
        if join.ty.is_empty() || join.arrivals.is_empty() {
            return None;
        }
        if let [(block, only)] = join.arrivals[..]
            && !join.takes_undefined
        {
            self.block = block;
            return Some(self.settle(only, join.ty));
        }
        let target = self.function.add_block();
        self.function.blocks[target].heat = join.heat;
        let repr = self.emitter.repr(join.ty);
        for (block, result) in join.arrivals {
            self.block = block;
            let convert = |repr| if join.takes_undefined { self.number_of(result) } else { self.get(result, repr) };
            let args: Values = repr.map(convert).into_iter().collect();
            self.terminate(Terminator::Jump(Edge { block: target, args }));
        }
        self.block = target;
        let param = repr.map(|repr| Operand::new(self.function.add_param(target, repr.ty()), repr, join.ty));
        param.or(self.folded(join.ty))
    }

    /// A condition that takes its second part only where the first is `when`, and is `when`'s opposite otherwise.
    pub fn short_circuit(&mut self, first: Value, when: bool, second: impl FnOnce(&mut Self) -> Value) -> Value {
        let mut join = self.join(Type::of(BOOLEAN));
        let decided = if when { self.require(first, Heat::Normal) } else { self.exclude(first, Heat::Normal) };
        let rest = second(self);
        self.arrive(&mut join, Some(Operand::bool(rest)));
        self.block = decided;
        let answer = self.operand(jz_ir::Datum::Bool(!when));
        self.arrive(&mut join, Some(answer));
        let result = self.finish(join).expect("both ways arrive");
        self.get(result, Repr::Bool)
    }

    /// Calls a function of core, converting to and from the types that it declares.
    pub fn call_core(&mut self, name: &str, operands: &[Operand], result: Type) -> Operand {
        let id = self.emitter.analysis.program.core_function(name);
        let core = &self.emitter.analysis.program.functions[id];
        let (params, returned): (Vec<_>, _) =
            (core.params().iter().map(|&param| core.ty(param)).collect(), core.result);
        assert_eq!(params.len(), operands.len(), "the parameters of core's `{name}`");
        let convert = |(ty, &operand): (Ty, &Operand)| match ty {
            Ty::I32 => self.int32_of(operand),
            Ty::F64 => self.number_of(operand),
            Ty::Ref => self.get(operand, Repr::Ref),
            _ => self.get(operand, Repr::Any),
        };
        let args: Values = params.into_iter().zip(operands).map(convert).collect();
        let value = self.emit(Op::Call(id), &args, returned);
        match returned {
            Ty::Void => Operand::undefined(),
            Ty::I32 if result.is_only(BOOLEAN) => Operand::bool(value),
            Ty::I32 => self.word(value, result),
            Ty::F64 => Operand::new(value, Repr::Float, result),
            Ty::Ref => Operand::new(value, Repr::Ref, result),
            _ => Operand::new(value, Repr::Any, result),
        }
    }

    pub fn core_test(&mut self, name: &str, operands: &[Operand]) -> Value {
        let answer = self.call_core(name, operands, Type::of(BOOLEAN));
        self.get(answer, Repr::Bool)
    }
}
