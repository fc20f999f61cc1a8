//! Whether a vector loop is worth running. Costs are in quarters of a cycle of a current x86-64 or AArch64 core.

use super::attach::Built;
use super::plan::{Flattening, Plan};
use jz_ir::loops::LoopId;
use jz_ir::vector::{Simd, Vector};
use jz_ir::{Block, Function, Op, OrderedMap, Prim, Terminator, Ty, Value};

/// How often an inner loop is taken to run.
const INNER_TRIPS: f32 = 8.0;
/// The time of one addition of doubles, which a chain of them cannot beat.
const CHAIN: f32 = 12.0;
const LOOP_OVERHEAD: f32 = 2.0;
/// A branch on data is sometimes mispredicted.
const DATA_BRANCH: f32 = 4.0;
/// Vectors carried round a loop beyond these do not stay in registers.
const REGISTERS: usize = 10;

fn of_op(op: Op) -> f32 {
    use Prim::*;
    use Simd::*;
    match op {
        Op::Const(_) | Op::Assume(_) | Op::Checkpoint(_) | Op::Param => 0.0,
        // Most of these end up in addresses.
        Op::Prim(I32Add | I32Sub | I32Shl | I32Mul) => 0.5,
        Op::Prim(F64Div | F32Div | I32DivS | I32DivU | I32RemS | I32RemU)
        | Op::Vector(Vector::Simd(F64x2Div | F32x4Div)) => 12.0,
        Op::Prim(F64Sqrt | F32Sqrt) | Op::Vector(Vector::Simd(F64x2Sqrt | F32x4Sqrt)) => 24.0,
        Op::Prim(F64Rem) => 30.0,
        Op::Call(_) => 50.0,
        Op::Prim(ClampU8 | F64Round | F64Min | F64Max | ToInt32 | IndexInBounds) => 6.0,
        Op::Vector(Vector::Simd(F64x2Min | F64x2Max | F32x4Min | F32x4Max)) => 8.0,
        Op::Vector(Vector::Simd(V128Bitselect | F64x2ConvertLowI32x4U)) | Op::Prim(WrapInteger) => 3.0,
        Op::Prim(F64ConvertI32S | F64ConvertI32U | F64PromoteF32 | F32DemoteF64) | Op::Select => 2.0,
        Op::Vector(Vector::Simd(I8x16Splat | I16x8Splat | I32x4Splat | V128AnyTrue | V128Not)) => 2.0,
        Op::Vector(Vector::Extract(..) | Vector::LoadLane(..)) => 2.0,
        Op::Vector(Vector::Replace(..)) => 4.0,
        Op::StoreElement(_) | Op::Vector(Vector::Store(..) | Vector::StoreLane(..)) => 2.0,
        _ => 1.0,
    }
}

/// The cost of one iteration, given that of each block.
fn of_iteration(function: &Function, plan: &Plan, blocks: impl Iterator<Item = (Block, f32)>) -> f32 {
    let loops = &plan.graph.loops;
    let mut costs = OrderedMap::default();
    for (block, cost) in blocks {
        *costs.entry(loops.innermost(block).expect("it is in a loop")).or_insert(LOOP_OVERHEAD) += cost;
    }
    let weigh = |(id, cost): (LoopId, f32)| {
        let depth = loops.loops[id].depth - loops.loops[plan.induction.id].depth;
        let has_chain = depth > 0
            && function.blocks[loops.loops[id].header].params.iter().any(|&param| function.ty(param) == Ty::F64);
        (0..depth).fold(cost.max(if has_chain { CHAIN } else { 0.0 }), |cost, _| cost * INNER_TRIPS)
    };
    costs.into_iter().map(weigh).sum()
}

/// How many times faster the vector loop is expected to be.
pub fn gain(function: &Function, plan: &Plan, built: &Built) -> f32 {
    let op = |value: &Value| function.values[*value].op;
    let is_root = |value: &Value| !op(value).is_removable() && !matches!(op(value), Op::Checkpoint(_) | Op::Call(_));
    let tests = plan.blocks.iter().filter_map(|&block| function.blocks[block].terminator.operand());
    let roots = plan.insts(function).filter(is_root).chain(tests).chain(plan.roles.values().map(|&(_, next)| next));
    let needed = plan.ancestors(function, roots.collect(), |_| true);
    let is_repeated = |block: Block| matches!(plan.flattening(block), Some((_, Flattening::Whole)));
    let scalar_block = |&block: &Block| {
        let data = &function.blocks[block];
        let work: f32 = data.insts.iter().filter(|value| needed.contains(value)).map(op).map(of_op).sum();
        // The way out of a search is taken only once.
        let branches = plan.flattening(block).is_some()
            && !plan.is_search
            && !plan.graph.is_header(block)
            && matches!(data.terminator, Terminator::Branch(..));
        (
            block,
            (work + if branches { DATA_BRANCH } else { 0.0 })
                * if plan.is_masked(block) && !is_repeated(block) { 0.7 } else { 1.0 },
        )
    };
    let vector_block = |&(copy, block): &(Block, Block)| {
        let data = &function.blocks[copy];
        let spills =
            data.params.iter().filter(|&&param| function.ty(param) == Ty::V128).count().saturating_sub(REGISTERS);
        (block, data.insts.iter().map(op).map(of_op).sum::<f32>() + 4.0 * spills as f32)
    };
    let chain = recurrence(function, plan);
    let scalar = of_iteration(function, plan, plan.blocks.iter().map(scalar_block));
    let vector = of_iteration(function, plan, built.blocks.iter().map(vector_block)) / built.lanes as f32;
    scalar.max(chain).max(if plan.sums_floats() { CHAIN } else { 0.0 }) / vector.max(chain)
}

/// The time from one value of a serial recurrence to the next, which vectors do nothing to shorten.
fn recurrence(function: &Function, plan: &Plan) -> f32 {
    let mut times = rustc_hash::FxHashMap::<Value, f32>::default();
    for value in plan.insts(function).filter(|value| plan.cyclic.contains(value)) {
        let inst = &function.values[value];
        let own = match inst.op {
            Op::Prim(Prim::I32Mul | Prim::I64Mul) => CHAIN,
            op if matches!(inst.ty, Ty::F32 | Ty::F64) => CHAIN.max(4.0 * of_op(op)),
            op => 4.0 * of_op(op).ceil(),
        };
        times.insert(
            value,
            inst.args.iter().filter_map(|arg| times.get(arg)).fold(own, |time, before| time.max(before + own)),
        );
    }
    plan.roles.values().filter_map(|(_, next)| times.get(next).copied()).fold(0.0, f32::max)
}
