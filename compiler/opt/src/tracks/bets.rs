//! The branches that the hot track bets against, and so replaces by guards.
//!
//! Those are the ones that specialization does not expect, and in loops the ones that can only end in a throw. A guard
//! can leave its loop where a branch cannot, and the loads behind it follow: the row in `rows[i][k]`, for one.

use crate::loops::graph::Graph;
use cranelift_entity::SecondaryMap;
use jz_ir::loops::LoopId;
use jz_ir::{Block, Const, Datum, Function, Heat, Op, Prim, Terminator, Ty, Value};
use rustc_hash::FxHashSet;

pub fn place(function: &mut Function, graph: &Graph, bets_on_items: bool) {
    let is_unexpected = |function: &Function, block: Block| function.blocks[block].heat == Heat::Unexpected;
    // Each guard may add an exit, so a throw only becomes one in a loop that has guards anyway and calls nothing.
    let mut is_tight = SecondaryMap::<LoopId, bool>::new();
    for (id, data) in &graph.loops.loops {
        let blocks = || data.blocks.iter().map(|&block| &function.blocks[block]);
        let mut usual = blocks().filter(|data| data.heat == Heat::Normal).flat_map(|data| &data.insts);
        is_tight[id] =
            blocks().flat_map(|data| data.terminator.edges()).any(|edge| is_unexpected(function, edge.block))
                && !usual.any(|&value| matches!(function.values[value].op, Op::Call(_) | Op::CallIndirect));
    }
    tolerate_missing_items(function, graph, &is_tight, bets_on_items);
    let is_doomed = doomed(function, graph);
    for &block in &graph.cfg.order {
        let Terminator::Branch(condition, edges) = &function.blocks[block].terminator else { continue };
        let mut shunned = edges.each_ref().map(|edge| is_unexpected(function, edge.block));
        if shunned == [false; 2] && graph.loops.innermost(block).is_some_and(|id| is_tight[id]) {
            shunned = edges.each_ref().map(|edge| is_doomed[edge.block]);
        }
        if shunned[0] != shunned[1] {
            let (mut condition, edge) = (*condition, edges[usize::from(shunned[0])].clone());
            let pos = function.values[condition].pos;
            if shunned[0] {
                condition = function.append(block, Op::Prim(Prim::I32Eqz), &[condition], Ty::I32, pos);
            }
            function.append(block, Op::Guard, &[condition], Ty::Void, pos);
            function.blocks[block].terminator = Terminator::Jump(edge);
        }
    }
}

/// An item may be a hole anyway, so a bet on its index only gains where the check can leave a tight loop. Elsewhere,
/// and where bits are gathered into words that start as missing, an access past the end stays on the hot track.
fn tolerate_missing_items(
    function: &mut Function,
    graph: &Graph,
    is_tight: &SecondaryMap<LoopId, bool>,
    bets_on_items: bool,
) {
    let mut computed = None;
    for &block in &graph.cfg.order {
        let Terminator::Branch(test, edges) = &function.blocks[block].terminator else { continue };
        let (hit, miss) = (&function.blocks[edges[0].block], edges[1].block);
        let op = |value: &Value| function.values[*value].op;
        let is_item = hit.insts.iter().any(|value| matches!(op(value), Op::LoadItem | Op::StoreItem));
        let Terminator::Jump(onward) = &hit.terminator else { continue };
        let is_element = hit.insts.iter().any(|value| matches!(op(value), Op::LoadElement(_)));
        let is_check = matches!(op(test), Op::Prim(Prim::I32LtU | Prim::IndexInBounds));
        if !is_check
            || !(is_item || is_element)
            || function.blocks[miss].heat != Heat::Unexpected
            || graph.cfg.predecessors(miss).len() > 1
        {
            continue;
        }
        let is_innermost =
            |id| graph.loops.loops[id].blocks.iter().all(|&block| graph.loops.innermost(block) == Some(id));
        let gains = bets_on_items && graph.loops.innermost(block).is_none_or(|id| is_tight[id] || is_innermost(id));
        let mut is_only_truncated = || {
            let computed = computed.get_or_insert_with(|| used_beyond_bits(function, graph));
            is_position_in_bits(function, function.values[*test].args[0])
                && hit.insts.iter().all(|value| op(value).is_removable())
                && matches!(function.blocks[onward.block].params[..], [item] if !computed[item])
        };
        if is_item && !gains || is_only_truncated() {
            // Past the test for a sparse array, if there is one, a read gives undefined.
            let dense = function.blocks[miss].terminator.edges().first().map(|edge| edge.block);
            let dense = dense.filter(|&dense| graph.cfg.predecessors(dense).len() == 1);
            [miss].into_iter().chain(dense).for_each(|block| function.blocks[block].heat = Heat::Cold);
        }
    }
}

/// Whether an index is a position divided into bytes or words, as in `words[at >>> 2]` or `bytes[(bit / 8 | 0) + 1]`.
fn is_position_in_bits(function: &Function, mut index: Value) -> bool {
    use Prim::*;
    loop {
        let inst = &function.values[index];
        let is_small = |amount: &Value| matches!(function.constant(*amount), Some(Const::I32(2..=5)));
        index = match (inst.op, &inst.args[..]) {
            (Op::Prim(I32ShrS | I32ShrU), [_, amount]) => return is_small(amount),
            (Op::Prim(F64Mul), &[_, factor]) => return function.constant(factor) == Some(Const::from(0.125)),
            (Op::Prim(I32Add | F64Add), &[term, offset]) if function.constant(offset).is_some() => term,
            (Op::Assume(_) | Op::Prim(F64ConvertI32S | F64ConvertI32U | ToInt32 | F64Floor), &[inner]) => inner,
            _ => return false,
        };
    }
}

/// The values that have some use other than as the operand of a bit operation.
fn used_beyond_bits(function: &Function, graph: &Graph) -> SecondaryMap<Value, bool> {
    let mut is_used = SecondaryMap::new();
    for data in graph.cfg.order.iter().rev().map(|&block| &function.blocks[block]) {
        data.terminator.uses().for_each(|value| is_used[value] = true);
        for &value in data.insts.iter().rev() {
            let inst = &function.values[value];
            let passes_on = matches!(inst.op, Op::Prim(Prim::NumberOrNan) | Op::Assume(_));
            if inst.op != Op::Prim(Prim::ToInt32) && (!passes_on || is_used[value]) {
                inst.args.iter().for_each(|&arg| is_used[arg] = true);
            }
        }
    }
    is_used
}

/// The blocks from which every way leads straight to a throw or to something unexpected.
fn doomed(function: &Function, graph: &Graph) -> SecondaryMap<Block, bool> {
    let mut is_doomed = SecondaryMap::<Block, bool>::new();
    // Values that every iteration goes on to read a property of.
    let mut required = FxHashSet::default();
    for &block in graph.cfg.order.iter().rev() {
        let data = &function.blocks[block];
        let passes_undefined = |edge: &jz_ir::Edge| {
            let mut passed = function.blocks[edge.block].params.iter().zip(&edge.args);
            passed.any(|(param, &arg)| {
                required.contains(&(*param, graph.loops.innermost(block)))
                    && function.constant(arg) == Some(Const::Datum(Datum::Undefined))
            })
        };
        is_doomed[block] = match &data.terminator {
            _ if data.heat == Heat::Unexpected => true,
            Terminator::Unreachable => true,
            Terminator::Return(_) | Terminator::Check(_) => false,
            other => {
                data.heat == Heat::Cold
                    && other.edges().iter().all(|edge| is_doomed[edge.block] || passes_undefined(edge))
            }
        };
        let id = graph.loops.innermost(block);
        if let Terminator::Branch(test, edges) = &data.terminator
            && is_doomed[edges[0].block]
            && id.and_then(|id| graph.latch(id)).is_some_and(|latch| graph.dominators.dominates(block, latch))
        {
            required.extend(tested_for_null(function, *test).map(|value| (value, id)));
        }
    }
    is_doomed
}

/// The reference that a test compares with undefined or null.
pub fn tested_for_null(function: &Function, test: Value) -> Option<Value> {
    let inst = &function.values[test];
    let is_nullish = |value| matches!(function.constant(value), Some(Const::Datum(Datum::Undefined | Datum::Null)));
    match inst.op {
        Op::Prim(Prim::RefIsNullish) => Some(inst.args[0]),
        Op::Prim(Prim::RefEq) if is_nullish(inst.args[1]) => Some(inst.args[0]),
        _ => None,
    }
}
