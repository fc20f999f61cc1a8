//! Gives a pure function of doubles, such as `Math.exp`, a *vector form* that computes two results at once.
//!
//! - It does the same operations in each lane, so it gives the same bits. Branches become masks.
//! - Every value has 64 bits of a vector to itself. An `i32` is in the low half, and the high half means nothing.
//! - If a lane takes a cold path, or one that has no vector instructions, both go to the function itself.

use super::packs::{ROUNDING_BIAS, lanewise};
use crate::edit::{heats, incoming_edges};
use crate::loops::edit::Cursor;
use crate::loops::graph::Graph;
use crate::{CLEANUP, Context};
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::vector::{Lane, Simd, Vector};
use jz_ir::{Block, Const, FuncId, Function, Heat, Inst, Op, Origin, Prim, Terminator, Traits, Ty, Value};
use rustc_hash::{FxHashMap, FxHashSet};

const MOST_VALUES: usize = 500;
/// All paths together may be this much longer than the longest.
const MOST_WASTE: f32 = 1.6;

#[derive(Clone, Copy)]
pub struct VectorForm {
    pub function: FuncId,
    /// It cannot trap whatever its operands are, so it may run for lanes that would not have called it.
    pub is_total: bool,
}

/// For each function that has been tried.
pub type VectorForms = FxHashMap<FuncId, Option<VectorForm>>;

pub fn takes_only_doubles(function: &Function) -> bool {
    function.result == Ty::F64 && function.params().iter().all(|&param| function.ty(param) == Ty::F64)
}

/// Tries the functions that the loops call. A form that nothing comes to call is not shipped.
pub fn prepare(function: &Function, graph: &Graph, cx: &mut Context) {
    let blocks = graph.cfg.order.iter().filter(|&&block| graph.loops.depth(block) > 0);
    for &value in blocks.flat_map(|&block| &function.blocks[block].insts) {
        let Op::Call(id) = function.values[value].op else { continue };
        let callee = &cx.module.program.functions[id];
        if cx.vector_forms.contains_key(&id) || !takes_only_doubles(callee) || !cx.effects.of_function(id).is_pure() {
            continue;
        }
        let is_total = callee.traits.origin == Origin::Builtin;
        let form = build(callee, id).map(|form| {
            let function = cx.module.program.functions.push(form);
            cx.with_function(function, |form, cx| cx.run(CLEANUP, form));
            cx.summarize(function);
            VectorForm { function, is_total }
        });
        cx.vector_forms.insert(id, form);
    }
}

#[derive(Clone, Copy)]
enum Lanes {
    Numbers(Value),
    /// All 64 bits are set where it is true.
    Mask(Value),
}

struct Builder<'a> {
    at: Cursor<'a>,
    source: &'a Function,
    lanes: SecondaryMap<Value, Option<Lanes>>,
}

fn build(source: &Function, id: FuncId) -> Option<Function> {
    if source.traits.cold || source.insts().count() > MOST_VALUES || crate::memory::hoist::has_cycle(source) {
        return None;
    }
    let cfg = Cfg::new(source);
    let (heats, incoming) = (heats(source, &cfg), incoming_edges(source, &cfg));
    let mut form = Function::new(format!("{}.x2", source.name), &vec![Ty::V128; source.params().len()], Ty::V128);
    (form.pos, form.traits) = (jz_ir::Pos::NONE, Traits { origin: source.traits.origin, ..Traits::default() });
    let params = form.params().to_vec();
    let mut builder = Builder { at: Cursor::new(&mut form, Function::ENTRY), source, lanes: SecondaryMap::new() };
    source.params().iter().zip(&params).for_each(|(&old, &new)| builder.lanes[old] = Some(Lanes::Numbers(new)));
    let (none, all) = (builder.splat(Const::I64(0))?, builder.splat(Const::I64(-1))?);
    let (mut failed, mut result) = (none, None);
    let mut masks = FxHashMap::<(Block, usize), Value>::default();
    let (mut lengths, mut total) = (SecondaryMap::<Block, usize>::new(), 0);
    let (dominators, mut reaching) = (Dominators::new(&cfg), SecondaryMap::<Block, Option<Value>>::new());
    for &block in &cfg.order {
        let arrivals: Vec<_> = incoming[block].iter().filter_map(|at| Some((*at, *masks.get(at)?))).collect();
        let reached = match dominators.parent(block) {
            None => Some(all),
            Some(_) if arrivals.is_empty() => None,
            // What a lane that has failed goes on to compute does not matter.
            Some(parent) if heats[block] == Heat::Normal && !can_avoid(source, &heats, parent, block) => {
                reaching[parent]
            }
            Some(_) => arrivals.iter().map(|&(_, mask)| mask).reduce(|a, b| builder.simd(Simd::V128Or, &[a, b])),
        };
        reaching[block] = reached;
        let Some(reached) = reached else { continue };
        let within = |builder: &mut Builder, mask| {
            if reached == all { mask } else { builder.simd(Simd::V128And, &[reached, mask]) }
        };
        let data = &source.blocks[block];
        let is_plain = matches!(data.terminator, Terminator::Jump(_) | Terminator::Branch(..) | Terminator::Return(_));
        if heats[block] != Heat::Normal || !is_plain || builder.block(block, &arrivals).is_none() {
            failed = if failed == none { reached } else { builder.simd(Simd::V128Or, &[failed, reached]) };
            continue;
        }
        let length = data.insts.iter().filter(|&&value| source.constant(value).is_none()).count();
        lengths[block] = length + arrivals.iter().map(|(at, _)| lengths[at.0]).max().unwrap_or(0);
        total += length;
        match data.terminator {
            Terminator::Branch(test, _) => {
                let holds = builder.mask(test)?;
                let fails = builder.simd(Simd::V128Not, &[holds]);
                masks.extend([(0, holds), (1, fails)].map(|(edge, mask)| ((block, edge), within(&mut builder, mask))));
            }
            Terminator::Return(value) => {
                let value = builder.numbers(value?)?;
                result =
                    Some(result.map_or(value, |other| builder.simd(Simd::V128Bitselect, &[value, other, reached])));
            }
            _ => drop(masks.insert((block, 0), reached)),
        }
    }
    let is_usual = |&block: &Block| heats[block] == Heat::Normal && !source.blocks[block].insts.is_empty();
    let whole: usize = cfg.order.iter().copied().filter(is_usual).map(|block| source.blocks[block].insts.len()).sum();
    let constants = source.insts().filter(|(_, inst)| matches!(inst.op, Op::Const(_))).count();
    // Most of the function must have been converted, or the form would mostly fall back.
    if total as f32 > MOST_WASTE * *lengths.values().max()? as f32 || 10 * (total + constants) < 9 * whole {
        return None;
    }
    builder.finish(result?, (failed != none).then_some(failed), id, &params);
    Some(form)
}

/// Whether a usual path from `start` returns without passing `block`.
fn can_avoid(source: &Function, heats: &SecondaryMap<Block, Heat>, start: Block, block: Block) -> bool {
    let (mut pending, mut seen) = (vec![start], FxHashSet::from_iter([block]));
    while let Some(next) = pending.pop() {
        let terminator = &source.blocks[next].terminator;
        if matches!(terminator, Terminator::Return(_)) {
            return true;
        }
        let successors = terminator.edges().iter().map(|edge| edge.block);
        pending.extend(successors.filter(|&successor| heats[successor] == Heat::Normal && seen.insert(successor)));
    }
    false
}

impl Builder<'_> {
    fn vector(&mut self, vector: Vector, args: &[Value]) -> Value {
        self.at.op(Op::Vector(vector), args, vector.result())
    }

    fn simd(&mut self, simd: Simd, args: &[Value]) -> Value {
        self.vector(Vector::Simd(simd), args)
    }

    fn splat(&mut self, constant: Const) -> Option<Value> {
        let (splat, ty) = match constant {
            Const::I32(_) => (Simd::I32x4Splat, Ty::I32),
            Const::I64(_) => (Simd::I64x2Splat, Ty::I64),
            Const::F64(_) => (Simd::F64x2Splat, Ty::F64),
            _ => return None,
        };
        let scalar = self.at.op(Op::Const(constant), &[], ty);
        Some(self.simd(splat, &[scalar]))
    }

    fn numbers(&mut self, value: Value) -> Option<Value> {
        match (self.source.constant(value), self.lanes[value]) {
            (Some(constant), _) => self.splat(constant),
            (_, Some(Lanes::Mask(mask))) => {
                let one = self.splat(Const::I32(1))?;
                Some(self.simd(Simd::V128And, &[mask, one]))
            }
            (_, Some(Lanes::Numbers(vector))) => Some(vector),
            (_, None) => None,
        }
    }

    fn mask(&mut self, value: Value) -> Option<Value> {
        if let Some(Lanes::Mask(mask)) = self.lanes[value] {
            return Some(mask);
        }
        let operands = [self.numbers(value)?, self.splat(Const::I32(0))?];
        Some(self.compare(Simd::I32x4Eq, operands, true))
    }

    fn compare(&mut self, simd: Simd, operands: [Value; 2], is_negated: bool) -> Value {
        let words = self.simd(simd, &operands);
        let mask = self.vector(Vector::Shuffle([0, 0, 2, 2]), &[words, words]);
        if is_negated { self.simd(Simd::V128Not, &[mask]) } else { mask }
    }

    /// `arrivals` are the edges that lead here, with their masks.
    fn block(&mut self, block: Block, arrivals: &[((Block, usize), Value)]) -> Option<()> {
        let source = self.source;
        for (index, &param) in source.blocks[block].params.iter().enumerate().filter(|_| block != Function::ENTRY) {
            let mut merged = None;
            for &(at, mask) in arrivals {
                let passed = self.numbers(crate::edit::edge(source, at).args[index])?;
                merged = Some(merged.map_or(passed, |other| self.simd(Simd::V128Bitselect, &[passed, other, mask])));
            }
            self.lanes[param] = merged.map(Lanes::Numbers);
        }
        for &value in source.blocks[block].insts.iter().filter(|&&value| source.constant(value).is_none()) {
            self.lanes[value] = Some(self.inst(&source.values[value])?);
        }
        Some(())
    }

    fn inst(&mut self, inst: &Inst) -> Option<Lanes> {
        use Prim::*;
        let is_mask = |arg: &Value| matches!(self.lanes[*arg], Some(Lanes::Mask(_)));
        let prim = match inst.op {
            Op::Assume(_) => return self.lanes[inst.args[0]],
            Op::Select => {
                let operands = [self.numbers(inst.args[1])?, self.numbers(inst.args[2])?, self.mask(inst.args[0])?];
                return Some(Lanes::Numbers(self.simd(Simd::V128Bitselect, &operands)));
            }
            Op::Prim(I32Eqz) => {
                let mask = self.mask(inst.args[0])?;
                return Some(Lanes::Mask(self.simd(Simd::V128Not, &[mask])));
            }
            Op::Prim(prim @ (I32And | I32Or)) if inst.args.iter().all(is_mask) => {
                let masks = [self.mask(inst.args[0])?, self.mask(inst.args[1])?];
                return Some(Lanes::Mask(self.simd(if prim == I32And { Simd::V128And } else { Simd::V128Or }, &masks)));
            }
            Op::Prim(prim) if inst.ty != Ty::F32 && prim.operands()[0] != Ty::F32 => prim,
            _ => return None,
        };
        let operands: Vec<_> = inst.args.iter().map(|&arg| self.numbers(arg)).collect::<Option<_>>()?;
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        Some(match prim {
            I32Eq | I32Ne => Lanes::Mask(self.compare(Simd::I32x4Eq, [a, b], prim == I32Ne)),
            I32LtS => Lanes::Mask(self.compare(Simd::I32x4LtS, [a, b], false)),
            I32LtU => Lanes::Mask(self.compare(Simd::I32x4LtU, [a, b], false)),
            I32LeS => Lanes::Mask(self.compare(Simd::I32x4LtS, [b, a], true)),
            I32LeU => Lanes::Mask(self.compare(Simd::I32x4LtU, [b, a], true)),
            F64Eq | F64Ne | F64Lt | F64Le => Lanes::Mask(self.simd(lanewise(prim)?, &operands)),
            _ => Lanes::Numbers(self.arithmetic(prim, &operands, self.source.constant(*inst.args.last()?))?),
        })
    }

    /// `last` is the last operand, if that is a constant.
    fn arithmetic(&mut self, prim: Prim, operands: &[Value], last: Option<Const>) -> Option<Value> {
        use Prim::*;
        let a = operands[0];
        let (simd, second) = match (prim, last) {
            (I32WrapI64 | I64ReinterpretF64 | F64ReinterpretI64, _) => return Some(a),
            (I64Shl | I64ShrU, Some(Const::I64(32))) => {
                let words = if prim == I64Shl { [4, 0, 4, 2] } else { [1, 4, 3, 4] };
                let zero = self.splat(Const::I64(0))?;
                return Some(self.vector(Vector::Shuffle(words), &[a, zero]));
            }
            (F64ConvertI32S, _) => {
                let words = self.vector(Vector::Shuffle([0, 2, 0, 2]), &[a, a]);
                return Some(self.simd(Simd::F64x2ConvertLowI32x4S, &[words]));
            }
            (F64Copysign, _) => {
                let sign = self.splat(Const::I64(i64::MIN))?;
                return Some(self.simd(Simd::V128Bitselect, &[operands[1], a, sign]));
            }
            (I32Shl, Some(Const::I32(count))) => (Simd::I32x4Shl, self.at.i32(count)),
            (I32ShrS, Some(Const::I32(count))) => (Simd::I32x4ShrS, self.at.i32(count)),
            (I32ShrU, Some(Const::I32(count))) => (Simd::I32x4ShrU, self.at.i32(count)),
            (I64ExtendI32U, _) => (Simd::V128And, self.splat(Const::I64(u32::MAX.into()))?),
            (WrapInteger, _) => (Simd::F64x2Add, self.splat(ROUNDING_BIAS.into())?),
            (I32Add, _) => (Simd::I32x4Add, operands[1]),
            (I32Sub, _) => (Simd::I32x4Sub, operands[1]),
            (I32Mul, _) => (Simd::I32x4Mul, operands[1]),
            (I32And | I64And, _) => (Simd::V128And, operands[1]),
            (I32Or | I64Or, _) => (Simd::V128Or, operands[1]),
            (I32Xor | I64Xor, _) => (Simd::V128Xor, operands[1]),
            _ => return lanewise(prim).map(|simd| self.simd(simd, operands)),
        };
        Some(self.simd(simd, &[a, second]))
    }

    fn finish(&mut self, result: Value, failed: Option<Value>, scalar: FuncId, params: &[Value]) {
        let Some(failed) = failed else {
            return self.at.function.blocks[Function::ENTRY].terminator = Terminator::Return(Some(result));
        };
        let any = self.simd(Simd::V128AnyTrue, &[failed]);
        let [slow, done] = [(); 2].map(|()| self.at.function.add_block());
        self.at.block = slow;
        let both = [0, 1].map(|lane| {
            let args: Vec<_> =
                params.iter().map(|&param| self.vector(Vector::Extract(Lane::F64, lane), &[param])).collect();
            self.at.op(Op::Call(scalar), &args, Ty::F64)
        });
        let first = self.simd(Simd::F64x2Splat, &both[..1]);
        let both = self.vector(Vector::Replace(Lane::F64, 1), &[first, both[1]]);
        let blocks = &mut self.at.function.blocks;
        blocks[Function::ENTRY].terminator = Terminator::branch(any, slow, done);
        (blocks[slow].terminator, blocks[slow].heat) = (Terminator::Return(Some(both)), Heat::Cold);
        blocks[done].terminator = Terminator::Return(Some(result));
    }
}
