//! Skips empty blocks and merges straight lines of blocks.

use super::{Outcome, refresh};
use crate::edit::use_counts;
use jz_ir::cfg::Cfg;
use jz_ir::ssa::Replacements;
use jz_ir::{Block, Const, Edge, Function, Op, Prim, Terminator, Value};

/// It keeps `cfg` current.
pub fn simplify(function: &mut Function, cfg: &mut Cfg) -> Outcome {
    if cfg.order.len() == 1 {
        return Outcome::default();
    }
    let stripped = cfg.order.iter().fold(false, |any, &block| any | strip_zero_test(function, block));
    let skipped = skip_empty_blocks(function, cfg);
    if skipped.changed || stripped {
        refresh(function, cfg);
    }
    let merged = merge_blocks(function, cfg);
    if merged {
        *cfg = Cfg::new(function);
    }
    Outcome { changed: stripped || skipped.changed || merged, reveals: stripped || skipped.reveals }
}

/// A branch tests for zero by itself.
fn strip_zero_test(function: &mut Function, block: Block) -> bool {
    let Terminator::Branch(condition, edges) = &mut function.blocks[block].terminator else { return false };
    let test = &function.values[*condition];
    match test.op {
        Op::Prim(Prim::I32Eqz) => edges.swap(0, 1),
        Op::Prim(Prim::I32Ne) if function.values[test.args[1]].op == Op::Const(Const::I32(0)) => {}
        _ => return false,
    }
    *condition = test.args[0];
    true
}

fn skip_empty_blocks(function: &mut Function, cfg: &Cfg) -> Outcome {
    let mut skippable = vec![false; function.blocks.len()];
    let mut counts = None;
    for &block in &cfg.order[1..] {
        let data = &function.blocks[block];
        let (Terminator::Jump(edge), []) = (&data.terminator, &data.insts[..]) else { continue };
        // A loop keeps one latch and one way in, if that is what it has.
        let gathers = cfg.is_header(edge.block) && cfg.predecessors(block).len() > 1;
        let only_passes = data.params.iter().all(|&param| {
            let count = counts.get_or_insert_with(|| use_counts(function, cfg))[param];
            count as usize == edge.args.iter().filter(|&&arg| arg == param).count()
        });
        skippable[block.as_u32() as usize] = only_passes && !gathers && edge.block != block;
    }
    let (mut changed, mut reveals) = (false, false);
    // Backwards, so that a chain of empty blocks collapses in one go.
    for &block in cfg.order.iter().rev() {
        let beyond = |edge: &Edge| skippable[edge.block.as_u32() as usize].then(|| edge_beyond(function, edge));
        let data = &function.blocks[block];
        let edges = data.terminator.edges();
        if edges.iter().all(|edge| !skippable[edge.block.as_u32() as usize])
            && (edges.len() < 2 || edges[0].block != edges[1].block)
        {
            continue;
        }
        let mut targets = data.terminator.edges().iter().map(|edge| beyond(edge).unwrap_or_else(|| edge.clone()));
        if matches!(data.terminator, Terminator::Branch(..) | Terminator::Switch(..))
            && let Some(first) = targets.next()
            && targets.all(|other| other == first)
        {
            (function.blocks[block].terminator, reveals) = (Terminator::Jump(first), true);
            continue;
        }
        for index in 0..data.terminator.edges().len() {
            let edge = &function.blocks[block].terminator.edges()[index];
            let heat = |block: Block| function.blocks[block].heat;
            // An empty block that is colder than its neighbours is there to say so.
            if skippable[edge.block.as_u32() as usize]
                && let next = edge_beyond(function, edge)
                && heat(edge.block) <= heat(next.block).max(heat(block))
            {
                (function.blocks[block].terminator.edges_mut()[index], changed) = (next, true);
            }
        }
    }
    Outcome { changed: changed || reveals, reveals }
}

/// Where an edge to an empty block ends up.
fn edge_beyond(function: &Function, edge: &Edge) -> Edge {
    let empty = &function.blocks[edge.block];
    let next = &empty.terminator.edges()[0];
    let passed = |arg| empty.params.iter().position(|&param| param == arg).map_or(arg, |index| edge.args[index]);
    Edge { block: next.block, args: jz_ir::map_values(&next.args, passed) }
}

/// Moves the instructions with which both arms of a branch begin to before the branch.
pub fn hoist_common(function: &mut Function, cfg: &Cfg) -> bool {
    let (mut replacements, mut changed) = (Replacements::default(), false);
    for &block in cfg.order.iter().rev() {
        let Terminator::Branch(_, edges) = &function.blocks[block].terminator else { continue };
        let arms = [edges[0].block, edges[1].block];
        if arms.iter().any(|&arm| cfg.predecessors(arm).len() > 1) {
            continue;
        }
        let [first, second] = arms.map(|arm| {
            let data = &function.blocks[arm];
            &data.insts[..data.insts.len() - usize::from(matches!(data.terminator, Terminator::Check(_)))]
        });
        let mut count = 0;
        for (&a, &b) in first.iter().zip(second) {
            let (one, other) = (&function.values[a], &function.values[b]);
            let is_same = |(&x, &y): (&Value, &Value)| replacements.resolve(x) == replacements.resolve(y);
            let can_move = !matches!(one.op, Op::Throw | Op::Checkpoint(_));
            if !can_move
                || (one.op, one.ty, one.args.len()) != (other.op, other.ty, other.args.len())
                || !one.args.iter().zip(&other.args).all(is_same)
            {
                break;
            }
            replacements.insert(b, a);
            count += 1;
        }
        if count > 0 {
            let common: Vec<_> = function.blocks[arms[0]].insts.drain(..count).collect();
            function.blocks[arms[1]].insts.drain(..count);
            function.blocks[block].insts.extend(common);
            changed = true;
        }
    }
    if changed {
        replacements.apply(function);
    }
    changed
}

fn merge_blocks(function: &mut Function, cfg: &Cfg) -> bool {
    let mut replacements = Replacements::default();
    let (mut merged, mut replaced) = (false, false);
    for &block in &cfg.order {
        while let Terminator::Jump(edge) = &function.blocks[block].terminator
            && cfg.predecessors(edge.block).len() == 1
        {
            let edge = edge.clone();
            let next = std::mem::take(&mut function.blocks[edge.block]);
            next.params.iter().zip(&edge.args).for_each(|(&param, &arg)| replacements.insert(param, arg));
            let data = &mut function.blocks[block];
            data.insts.extend(next.insts);
            data.terminator = next.terminator;
            if block != Function::ENTRY {
                data.heat = data.heat.max(next.heat);
            }
            merged = true;
            replaced |= !edge.args.is_empty();
        }
    }
    if replaced {
        replacements.apply(function);
    }
    merged
}
