//! Splits a function in two tracks, and keeps account of the checkpoints that tie them together.
//!
//! - A guard resumes the cold track at the latest checkpoint. No effect lies between the two, so the cold track may
//!   repeat what the hot one did there, whole loops included.
//! - Where paths with different latest checkpoints meet there is a new one, so the latest one dominates the guard.

use super::liveness::{self, Liveness};
use crate::Effects;
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::{Block, Const, Function, Op, Pos, Terminator, Ty, Value, Values};

/// Checkpoints may hold this many operands for each value of the function.
const OPERANDS_PER_VALUE: usize = 48;
/// Engines limit the parameters of a function, and the cold track takes the live values so.
const MOST_LIVE: usize = 160;

pub struct Live {
    pub value: Value,
    /// The cold track does the same whether it is 0 or `-0`.
    pub ignores_zero_sign: bool,
}

/// A place in the cold track: before instruction `index` of the block.
pub struct Resumption {
    pub block: Block,
    pub index: usize,
    pub live: Vec<Live>,
}

pub struct ColdTrack {
    pub function: Function,
    /// Indexed by [`Op::Checkpoint`].
    pub resumptions: Vec<Resumption>,
}

/// Whether doing it twice could differ from doing it once.
pub fn is_effect(op: Op, effects: &Effects) -> bool {
    match op {
        Op::Call(callee) => effects.of_function(callee).acts || !effects.of_function(callee).writes.is_empty(),
        Op::Guard | Op::Checkpoint(_) => false,
        _ => !op.is_removable(),
    }
}

/// Makes the function a hot track, and returns the cold one. A function with too much live in it stays as it is.
pub fn split(function: &mut Function, effects: &Effects, bets_on_items: bool) -> Option<ColdTrack> {
    // A call that ends an iteration needs its checkpoint before the guards on the way back, not in the header.
    let graph = crate::loops::graph::Graph::canonical(function);
    let cold = function.clone();
    super::bets::place(function, &graph, bets_on_items);
    let resumptions = place(function, &cold, effects);
    let Some(resumptions) = resumptions else {
        *function = cold;
        return None;
    };
    Some(ColdTrack { function: cold, resumptions })
}

/// The blocks that need a checkpoint at their start.
fn fresh_starts(function: &Function, cfg: &Cfg, effects: &Effects) -> SecondaryMap<Block, bool> {
    let op = |value: &Value| function.values[*value].op;
    let mut is_fresh = SecondaryMap::<Block, bool>::new();
    // The block that holds the latest checkpoint at the end of each block.
    let mut latest = SecondaryMap::<Block, Option<Block>>::new();
    let mut has_effect = SecondaryMap::<Block, bool>::new();
    for &block in &cfg.order {
        let data = &function.blocks[block];
        has_effect[block] = data.insts.iter().any(|value| is_effect(op(value), effects));
        if let Terminator::Check(edges) = &data.terminator {
            is_fresh[edges[0].block] = true;
        }
    }
    is_fresh[Function::ENTRY] = true;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &cfg.order {
            let mut incoming = cfg.predecessors(block).iter().filter_map(|&from| latest[from]);
            let first = incoming.next();
            let is_catch = function.blocks[block].insts.first().map(op) == Some(Op::Catch);
            is_fresh[block] |= !is_catch && incoming.any(|other| Some(other) != first);
            let now = if is_fresh[block] || has_effect[block] { Some(block) } else { first };
            changed |= std::mem::replace(&mut latest[block], now) != now;
        }
    }
    is_fresh
}

fn place(hot: &mut Function, cold: &Function, effects: &Effects) -> Option<Vec<Resumption>> {
    let (cold_cfg, cfg) = (Cfg::new(cold), Cfg::new(hot));
    let mut budget = OPERANDS_PER_VALUE * (cold.values.len() + 100);
    let liveness = Liveness::new(cold, &cold_cfg, 4 * budget)?;
    let signed = liveness::zero_sign_matters(cold, &cold_cfg);
    let is_fresh = fresh_starts(hot, &cfg, effects);
    let mut resumptions = Vec::new();
    for &block in &cfg.order {
        let data = &cold.blocks[block];
        let ends_abruptly = matches!(data.terminator, Terminator::Check(_) | Terminator::Unreachable);
        let follows_effect = |index: usize| {
            is_effect(cold.values[data.insts[index - 1]].op, effects) && !(ends_abruptly && index == data.insts.len())
        };
        let is_wanted = |index: usize| if index == 0 { is_fresh[block] } else { follows_effect(index) };
        let mut insts = std::mem::take(&mut hot.blocks[block].insts);
        let mut reversed = insts.split_off(data.insts.len());
        reversed.reverse();
        let mut live = (0..=insts.len()).any(is_wanted).then(|| liveness.at_end(cold, block));
        for index in (0..=insts.len()).rev() {
            if let Some(live) = live.as_ref().filter(|_| is_wanted(index)) {
                budget = budget.checked_sub(live.len()).filter(|_| live.len() <= MOST_LIVE)?;
                let args: Values = live.iter().copied().collect();
                reversed.push(hot.make(Op::Checkpoint(resumptions.len() as u32), &args, Ty::Void, Pos::NONE));
                let live = args.iter().map(|&value| Live { value, ignores_zero_sign: !signed[value] }).collect();
                resumptions.push(Resumption { block, index, live });
            }
            if let Some(value) = insts.pop() {
                live.iter_mut().for_each(|live| liveness::step_back(cold, live, value));
                reversed.push(value);
            }
        }
        reversed.reverse();
        hot.blocks[block].insts = reversed;
    }
    jz_ir::ssa::clear_unreachable(hot, &cfg);
    Some(resumptions)
}

/// The latest checkpoint at the start and at the end of each block, where there is exactly one.
pub struct Latest {
    pub at_start: SecondaryMap<Block, Option<Value>>,
    pub at_end: SecondaryMap<Block, Option<Value>>,
}

impl Latest {
    pub fn new(function: &Function, cfg: &Cfg, effects: &Effects) -> Self {
        let mut latest = Self { at_start: SecondaryMap::new(), at_end: SecondaryMap::new() };
        let mut is_visited = SecondaryMap::<Block, bool>::new();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &cfg.order {
                let visited = cfg.predecessors(block).iter().filter(|&&from| is_visited[from]);
                let start = visited.map(|&from| latest.at_end[from]).reduce(|a, b| a.filter(|_| a == b)).flatten();
                if !std::mem::replace(&mut is_visited[block], true) || start != latest.at_start[block] {
                    latest.at_start[block] = start;
                    let insts = function.blocks[block].insts.iter();
                    latest.at_end[block] =
                        insts.fold(start, |latest, &value| Self::after(function, effects, latest, value));
                    changed = true;
                }
            }
        }
        latest
    }

    pub fn after(function: &Function, effects: &Effects, latest: Option<Value>, value: Value) -> Option<Value> {
        match function.values[value].op {
            Op::Checkpoint(_) => Some(value),
            op => latest.filter(|_| !is_effect(op, effects)),
        }
    }
}

/// Removes the checkpoints that no guard resumes at, but for the latest at the end of each block in `kept`.
pub fn prune(function: &mut Function, cfg: &Cfg, effects: &Effects, kept: impl IntoIterator<Item = Block>) {
    let latest = Latest::new(function, cfg, effects);
    let mut is_used = SecondaryMap::<Value, bool>::new();
    kept.into_iter().filter_map(|block| latest.at_end[block]).for_each(|checkpoint| is_used[checkpoint] = true);
    for &block in &cfg.order {
        let mut current = latest.at_start[block];
        for &value in &function.blocks[block].insts {
            current = Latest::after(function, effects, current, value);
            if let (Some(checkpoint), true) = (current, can_fail(function, value)) {
                is_used[checkpoint] = true;
            }
        }
    }
    for &block in &cfg.order {
        let values = &function.values;
        function.blocks[block].insts.retain(|&value| is_used[value] || !matches!(values[value].op, Op::Checkpoint(_)));
    }
}

/// Whether the instruction is a guard whose condition is not the constant true.
pub fn can_fail(function: &Function, value: Value) -> bool {
    let inst = &function.values[value];
    inst.op == Op::Guard && !matches!(function.constant(inst.args[0]), Some(Const::I32(truth)) if truth != 0)
}
