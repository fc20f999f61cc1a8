//! Lists the instructions of a scheduled and structured function.

use super::body::{Aim, Body, Code, Instr, Variable, negate};
use super::locals::Locals;
use super::machine_type;
use super::schedule::{Step, Steps};
use super::structure::{Hint, Item, Label};
use crate::link::{Plan, call_may_stay};
use cranelift_entity::SecondaryMap;
use jz_ir::tables::value_table;
use jz_ir::{Const, Edge, FuncId, Function, Heat, Level, Op, Origin, Pos, Prim, Raw, Ty, Value, ssa};
use rustc_hash::FxHashMap;

struct Emitter<'a> {
    plan: &'a Plan<'a>,
    function: &'a Function,
    locals: &'a Locals,
    body: Body,
    /// By [`Locals::web`].
    variables: SecondaryMap<Value, Option<u32>>,
    is_cold: bool,
    is_repeated: bool,
    /// How many loops are open.
    loops: u32,
}

pub fn emit(
    plan: &Plan,
    id: FuncId,
    function: &Function,
    steps: &Steps,
    locals: &Locals,
    items: &[Item],
    tail_calls: bool,
) -> Body {
    let body = Body {
        name: function.name.clone(),
        origin: function.traits.origin,
        result: (function.result != Ty::Void).then(|| machine_type(function.result)),
        slots: locals.total(),
        instrs: Vec::with_capacity(2 * function.values.len()),
        is_cold: function.traits.cold,
        pos: function.pos,
        ..Body::default()
    };
    let variables = value_table(function);
    let mut out = Emitter {
        plan,
        function,
        locals,
        body,
        variables,
        is_cold: function.traits.cold,
        is_repeated: plan.repeated.contains(&id),
        loops: 0,
    };
    out.body.params = function.params().iter().map(|&param| out.variable(param)).collect();
    // The depth at which each label that some branch takes is open.
    let mut depths = FxHashMap::<Label, u32>::default();
    for item in items {
        match item {
            Item::Br(label) | Item::BrIf(label, _) => _ = depths.insert(*label, 0),
            Item::BrTable(labels) => depths.extend(labels.iter().map(|&label| (label, 0))),
            _ => {}
        }
    }
    let is_idle = |item: &Item| matches!(item, Item::Open(label) | Item::Close(label) if !depths.contains_key(label));
    let mut items = items.iter().filter(|item| !is_idle(item)).collect::<Vec<_>>().into_iter().peekable();
    let mut depth = 0;
    while let Some(item) = items.next() {
        match *item {
            Item::Code { block, negate: is_negated } => {
                out.is_cold = function.traits.cold || function.blocks[block].heat != Heat::Normal;
                steps[block].iter().for_each(|&step| out.step(step));
                if is_negated {
                    let place = out.instr(Code::Trap);
                    negate(&mut out.body.instrs, place);
                } else if tail_calls
                    && let Some(Step::Run(_)) = steps[block].last()
                    && let Some(Instr { code, .. }) = out.body.instrs.last_mut()
                    && let Code::Run(op @ (Op::Call(_) | Op::Raw(Raw::CallTable)), operands, ty) = *code
                    && ty != Ty::Void
                    && items.next_if(|item| matches!(item, Item::Return)).is_some()
                {
                    *code = Code::TailCall(op, operands);
                }
            }
            Item::Moves(ref edge) => out.moves(edge),
            Item::Open(label) => {
                depth += 1;
                depths.insert(label, depth);
                out.loops += u32::from(matches!(label, Label::Again(_)));
                out.put(if let Label::Before(_) = label { Code::Block(Ty::Void) } else { Code::Loop(Ty::Void) });
            }
            Item::If(hint) => {
                depth += 1;
                out.branch(Code::If(Ty::Void), hint);
            }
            Item::Else => out.put(Code::Else),
            Item::Close(_) | Item::EndIf => {
                depth -= 1;
                out.put(Code::End(Ty::Void));
                out.loops -= u32::from(matches!(item, Item::Close(Label::Again(_))));
                if items.peek().is_none() && function.result != Ty::Void {
                    out.put(Code::Trap);
                }
            }
            Item::Br(label) => out.put(Code::Br(depth - depths[&label])),
            Item::BrIf(label, hint) => out.branch(Code::BrIf(depth - depths[&label]), hint),
            Item::BrTable(ref labels) => {
                out.put(Code::BrTable(out.body.tables.len() as u32));
                out.body.tables.push(labels.iter().map(|label| depth - depths[label]).collect());
            }
            Item::Return if items.peek().is_none() => {}
            Item::Return => out.put(Code::Return),
            Item::Trap => out.put(Code::Trap),
        }
    }
    out.body
}

impl Emitter<'_> {
    fn instr(&self, code: Code) -> Instr {
        Instr { code, pos: Pos::NONE, hint: None, is_cold: self.is_cold, aim: self.aim() }
    }

    fn aim(&self) -> Aim {
        /// Core has such functions for hot code to call.
        const SMALL_BLOCKS: usize = 6;
        let (function, is_in_loop) = (self.function, self.loops > 0);
        let is_for_size = self.plan.settings.level == Level::Os;
        match () {
            // A cold track does run, if a guess is wrong.
            _ if function.traits.cold => {
                if is_in_loop {
                    Aim::Balance
                } else {
                    Aim::Size
                }
            }
            // Even a call that is never made costs a loop registers.
            _ if self.is_cold && (is_for_size || !is_in_loop) || !is_in_loop && !self.is_repeated => Aim::Size,
            _ if function.traits.origin == Origin::Core && function.blocks.len() <= SMALL_BLOCKS => Aim::Speed,
            _ if is_for_size && !call_may_stay(self.is_repeated, self.loops) => Aim::Balance,
            _ => Aim::Speed,
        }
    }

    fn put(&mut self, code: Code) {
        self.body.instrs.push(self.instr(code));
    }

    fn branch(&mut self, code: Code, hint: Hint) {
        let hint = hint.filter(|_| matches!(self.plan.settings.level, Level::O2 | Level::O3) && !self.is_cold);
        self.body.instrs.push(Instr { hint, ..self.instr(code) });
    }

    fn variable(&mut self, value: Value) -> u32 {
        *self.variables[self.locals.web(value)].get_or_insert_with(|| {
            let ty = machine_type(self.function.ty(value));
            self.body.variables.push(Variable { ty, slot: self.locals.of(value) });
            self.body.variables.len() as u32 - 1
        })
    }

    fn step(&mut self, step: Step) {
        let code = match step {
            Step::Get(value) => return self.get(value),
            Step::Run(value) => {
                let inst = &self.function.values[value];
                let code = Code::Run(inst.op, inst.args.len() as u16, machine_type(inst.ty));
                return self.body.instrs.push(Instr { pos: inst.pos, ..self.instr(code) });
            }
            Step::Set(value) => Code::Set(self.variable(value)),
            Step::Tee(value) => Code::Tee(self.variable(value)),
            Step::Drop(value) => Code::Drop(machine_type(self.function.ty(value))),
        };
        self.put(code);
    }

    fn get(&mut self, value: Value) {
        let ty = machine_type(self.function.ty(value));
        let code = match self.function.constant(value) {
            None => Code::Get(self.variable(value)),
            Some(Const::I64(bits)) if let Some(address) = self.address_in(bits as u64) => {
                self.put(Code::Const(Const::I64(self.plan.cells.boxed(0) as i64)));
                self.put(Code::Const(Const::I64(address.into())));
                Code::Run(Op::Prim(Prim::I64Or), 2, Ty::I64)
            }
            Some(constant) if constant.ty() == ty => Code::Const(constant),
            // Zero of any type may be given as an `i32`.
            Some(zero) if ty == Ty::V128 => Code::Run(Op::Const(zero), 0, ty),
            Some(_) => Code::Const(ssa::unassigned(ty)),
        };
        self.put(code);
    }

    /// Where size matters, a boxed cell is its tag, which is pooled, and its address.
    fn address_in(&self, bits: u64) -> Option<u32> {
        let is_for_size = self.is_cold || self.plan.settings.level == Level::Os;
        Some(bits as u32).filter(|&address| {
            is_for_size && address != 0 && (bits as i64) < 0 && bits == self.plan.cells.boxed(address)
        })
    }

    /// All variables go on the stack before any parameter is set, so the moves happen at once.
    fn moves(&mut self, edge: &Edge) {
        let (constants, moves): (Vec<_>, Vec<_>) =
            self.locals.moves(self.function, edge).partition(|&(_, arg)| self.function.constant(arg).is_some());
        moves.iter().for_each(|&(_, arg)| self.get(arg));
        moves.iter().rev().for_each(|&(param, _)| self.step(Step::Set(param)));
        for (param, arg) in constants {
            self.get(arg);
            self.step(Step::Set(param));
        }
    }
}
