//! Carries out a plan: calls of core on the parts, with the original calls on slow paths.

use super::Operation;
use super::plan::{Plan, unboxed};
use crate::loops::edit::Cursor;
use jz_ir::{BigIntId, Block, Const, Datum, Edge, Function, Heat, Module, Op, Prim, Terminator, Ty, Value, Values};
use rustc_hash::FxHashMap;

/// The high part of a wide literal.
const WIDE: i32 = 1;

#[derive(Clone, Copy)]
struct Parts {
    word: Value,
    high: Value,
    /// Undefined if there is none, or no such value if it is known that there is none.
    cell: Option<Value>,
}

struct Rewriter<'a> {
    at: Cursor<'a>,
    module: &'a Module,
    plan: &'a Plan,
    parts: FxHashMap<Value, Parts>,
    /// The cells and the parts that the current block of the original function has asked for, on its fast path.
    cells: FxHashMap<Value, Value>,
    loaded: FxHashMap<Value, Parts>,
}

pub fn literal(function: &Function, value: Value) -> Option<BigIntId> {
    if let Const::Datum(Datum::BigInt(id)) = function.constant(value)? { Some(id) } else { None }
}

pub fn apply(function: &mut Function, module: &Module, plan: &Plan) {
    let mut parts = FxHashMap::default();
    for &block in &plan.blocks {
        for param in function.blocks[block].params.clone().into_iter().filter(|param| plan.params.contains(param)) {
            let [word, high] = [Ty::I64, Ty::I32].map(|ty| function.add_param(block, ty));
            parts.insert(param, Parts { word, high, cell: Some(param) });
        }
    }
    let (at, (cells, loaded)) = (Cursor::new(function, Function::ENTRY), Default::default());
    let mut rewriter = Rewriter { at, module, plan, parts, cells, loaded };
    plan.blocks.iter().for_each(|&block| rewriter.block(block));
}

impl Rewriter<'_> {
    fn block(&mut self, block: Block) {
        let data = &mut self.at.function.blocks[block];
        let (params, insts) = (data.params.clone(), std::mem::take(&mut data.insts));
        let mut terminator = std::mem::take(&mut data.terminator);
        self.at.block = block;
        self.cells.clear();
        self.loaded.clear();
        params.into_iter().for_each(|param| self.make_eager_cell(param));
        for inst in insts.into_iter().filter(|&inst| !self.plan.bypassed.contains(inst)) {
            self.at.pos = self.at.function.values[inst].pos;
            if let Some(operation) = self.plan.calls.get(&inst) {
                self.perform(inst, operation);
                self.make_eager_cell(inst);
            } else {
                let args = self.at.function.values[inst].args.clone();
                self.at.function.values[inst].args = args.into_iter().map(|arg| self.whole(arg)).collect();
                self.at.function.blocks[self.at.block].insts.push(inst);
            }
        }
        if let Terminator::Return(Some(result)) = &mut terminator {
            *result = self.whole(*result);
        }
        let (end, is_check) = (self.at.block, matches!(terminator, Terminator::Check(_)));
        for (index, edge) in terminator.edges_mut().iter_mut().enumerate() {
            if is_check && index == 1 {
                edge.args = edge.args.iter().map(|&arg| self.whole(arg)).collect();
            } else {
                self.pass_parts(edge);
            }
        }
        self.at.function.blocks[end].terminator = terminator;
    }

    /// Leads the edge through a block of its own, in which its arguments are split or made whole.
    fn pass_parts(&mut self, edge: &mut Edge) {
        let params = self.at.function.blocks[edge.block].params.clone();
        if !params.iter().chain(&edge.args).any(|&value| self.plan.is_split(value)) {
            return;
        }
        let (end, known) = (self.at.block, (self.cells.clone(), self.loaded.clone()));
        let middle = self.new_block(self.at.function.blocks[edge.block].heat);
        self.at.block = middle;
        let (mut args, mut added) = (Values::new(), Values::new());
        for (&arg, param) in edge.args.iter().zip(params) {
            if self.plan.params.contains(&param) {
                let parts = self.parts_of(arg);
                let made = self.cells.get(&arg).copied().or(parts.cell);
                args.push(made.unwrap_or_else(|| self.undefined()));
                added.extend([parts.word, parts.high]);
            } else {
                args.push(self.whole(arg));
            }
        }
        args.extend(added);
        self.at.function.blocks[middle].terminator = Terminator::Jump(Edge { block: edge.block, args });
        (*edge, self.at.block, (self.cells, self.loaded)) = (middle.into(), end, known);
    }

    fn perform(&mut self, call: Value, operation: &Operation) {
        let mut operands = Vec::new();
        for arg in self.at.function.values[call].args.clone() {
            if matches!(self.at.function.ty(arg), Ty::Ref | Ty::Any) {
                let parts = self.parts_of(unboxed(self.at.function, arg));
                operands.extend([parts.word, parts.high]);
            } else {
                operands.push(arg);
            }
        }
        let is_tested = operation.may_overflow && self.plan.exact.contains(call) && !self.plan.deferred.contains(call);
        let slow = (is_tested || operation.guard.is_some()).then(|| self.new_block(Heat::Cold));
        if let (Some(guard), Some(slow)) = (operation.guard, slow) {
            self.require(guard, &operands, slow);
        }
        let word = self.core(operation.word, &operands);
        let Some(high) = operation.high else { return self.answer(call, word, slow) };
        let high = self.core(high, &[&[word], &operands[..]].concat());
        let Some(slow) = slow else {
            self.parts.insert(call, Parts { word, high, cell: None });
            return;
        };
        if is_tested {
            self.require("isNarrow", &[word, high], slow);
        }
        let (join, no_cell) = (self.new_block(Heat::Normal), self.undefined());
        self.jump(join, &[word, high, no_cell], slow);
        let cell = self.call_again(call);
        let [word, high] = ["bigWord", "bigHigh"].map(|name| self.core(name, &[cell]));
        self.jump(join, &[word, high, cell], join);
        let [word, high, cell] = [Ty::I64, Ty::I32, Ty::Ref].map(|ty| self.at.function.add_param(join, ty));
        self.parts.insert(call, Parts { word, high, cell: Some(cell) });
    }

    /// Turns a call whose result is not a BigInt into the parameter of a join.
    fn answer(&mut self, call: Value, fast: Value, slow: Option<Block>) {
        let join = self.new_block(Heat::Normal);
        self.jump(join, &[fast], slow.unwrap_or(join));
        if slow.is_some() {
            let result = self.call_again(call);
            self.jump(join, &[result], join);
        }
        let inst = &mut self.at.function.values[call];
        (inst.op, inst.args) = (Op::Param, Values::new());
        self.at.function.blocks[join].params.push(call);
    }

    /// The original call, and the deferred ones that feed it, on a slow path.
    fn call_again(&mut self, call: Value) -> Value {
        let mut inst = self.at.function.values[call].clone();
        for arg in &mut inst.args {
            let value = unboxed(self.at.function, *arg);
            if self.plan.deferred.contains(value) {
                *arg = self.call_again(value);
            } else if self.plan.is_split(value) {
                let cell = self.make_cell(value);
                *arg = if value == *arg { cell } else { self.at.prim(Prim::BoxRef, &[cell]) };
            }
        }
        self.at.function.append(self.at.block, inst.op, &inst.args, inst.ty, inst.pos)
    }

    fn parts_of(&mut self, value: Value) -> Parts {
        if let Some(&parts) = self.parts.get(&value).or(self.loaded.get(&value)) {
            return parts;
        }
        let [word, high] = match literal(self.at.function, value).map(|id| &self.module.program.heap.bigints[id]) {
            Some(bigint) => {
                let high = if bigint.digits.len() > 2 { WIDE } else { -i32::from(bigint.negative) };
                [self.at.i64(bigint.low_word() as i64), self.at.i32(high)]
            }
            None => ["bigWord", "bigHigh"].map(|name| self.core(name, &[value])),
        };
        *self.loaded.entry(value).or_insert(Parts { word, high, cell: Some(value) })
    }

    /// The value as the rest of the program takes it.
    fn whole(&mut self, value: Value) -> Value {
        if !self.plan.is_split(value) {
            return value;
        }
        let cell = self.make_cell(value);
        *self.cells.entry(value).or_insert(cell)
    }

    fn make_cell(&mut self, value: Value) -> Value {
        let Parts { word, high, cell } = self.parts[&value];
        if let Some(made) = self.cells.get(&value).copied().or(cell.filter(|_| self.plan.eager.contains(value))) {
            return made;
        }
        let cell = cell.unwrap_or_else(|| self.undefined());
        self.core("toCell", &[word, high, cell])
    }

    fn make_eager_cell(&mut self, value: Value) {
        if let Some(&parts) = self.parts.get(&value).filter(|_| self.plan.eager.contains(value)) {
            let cell = parts.cell.unwrap_or_else(|| self.undefined());
            let cell = Some(self.core("toCell", &[parts.word, parts.high, cell]));
            self.parts.insert(value, Parts { cell, ..parts });
        }
    }

    fn core(&mut self, name: &str, args: &[Value]) -> Value {
        let id = self.module.program.core_function(name);
        self.at.op(Op::Call(id), args, self.module.program.functions[id].result)
    }

    fn undefined(&mut self) -> Value {
        self.at.op(Op::Const(Const::Datum(Datum::Undefined)), &[], Ty::Ref)
    }

    /// A block that runs no more often than the current one.
    fn new_block(&mut self, heat: Heat) -> Block {
        let block = self.at.function.add_block();
        self.at.function.blocks[block].heat = heat.max(self.at.function.blocks[self.at.block].heat);
        block
    }

    fn require(&mut self, test: &str, args: &[Value], otherwise: Block) {
        let (holds, next) = (self.core(test, args), self.new_block(Heat::Normal));
        self.at.function.blocks[self.at.block].terminator = Terminator::branch(holds, next, otherwise);
        self.at.block = next;
    }

    /// Ends the current block, and goes on in `next`.
    fn jump(&mut self, target: Block, args: &[Value], next: Block) {
        self.at.function.blocks[self.at.block].terminator = Terminator::Jump(Edge::new(target, args));
        self.at.block = next;
    }
}
