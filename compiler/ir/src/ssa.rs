//! Turns variables into SSA values once a function's graph is complete.
//!
//! The method is that of Braun et al., "Simple and Efficient Construction of Static Single Assignment Form", with a
//! worklist in place of recursion. It adds a parameter at every join that a lookup crosses;
//! [`remove_redundant_params`] then drops those that merge nothing.

use crate::cfg::Cfg;
use crate::tables::{Sources, filled, value_table};
use crate::{Block, Const, Datum, Float, Function, Inst, Op, Pos, Ty, Value, entity, map_values};
use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

entity!(Variable, "var");

#[derive(Default)]
pub struct Variables {
    types: PrimaryMap<Variable, Ty>,
    at_end: FxHashMap<(Block, Variable), Value>,
    at_start: FxHashMap<(Block, Variable), Value>,
}

impl Variables {
    pub fn declare(&mut self, ty: Ty) -> Variable {
        self.types.push(ty)
    }

    /// Records an assignment. The last one recorded for a block holds at its end.
    pub fn define(&mut self, variable: Variable, block: Block, value: Value) {
        self.at_end.insert((block, variable), value);
    }

    /// The latest assignment recorded in the block itself.
    pub fn local(&self, variable: Variable, block: Block) -> Option<Value> {
        self.at_end.get(&(block, variable)).copied()
    }

    /// The variable's value on entry to a reachable block. Call this only after every [`Self::define`].
    ///
    /// On a path with no assignment it is zero, undefined for a `ref`, or the hole for an `any`.
    pub fn at_start(&mut self, function: &mut Function, cfg: &Cfg, variable: Variable, block: Block) -> Value {
        let mut joins = Vec::new();
        let value = self.lookup(function, cfg, variable, block, &mut joins);
        while let Some(join) = joins.pop() {
            let mut previous = None;
            for &from in cfg.predecessors(join) {
                if previous.replace(from) == Some(from) {
                    continue;
                }
                let arg = self.local(variable, from);
                let arg = arg.unwrap_or_else(|| self.lookup(function, cfg, variable, from, &mut joins));
                let edges = function.blocks[from].terminator.edges_mut();
                edges.iter_mut().filter(|edge| edge.block == join).for_each(|edge| edge.args.push(arg));
            }
        }
        value
    }

    /// Walks back to an assignment or a join. A join gets a parameter, whose arguments the caller adds.
    fn lookup(
        &mut self,
        function: &mut Function,
        cfg: &Cfg,
        variable: Variable,
        mut block: Block,
        joins: &mut Vec<Block>,
    ) -> Value {
        let ty = self.types[variable];
        let mut path = SmallVec::<[Block; 8]>::new();
        let value = loop {
            if let Some(&value) = self.at_start.get(&(block, variable)) {
                break value;
            }
            path.push(block);
            match *cfg.predecessors(block) {
                [] => {
                    let value = function.make(Op::Const(unassigned(ty)), &[], ty, Pos::NONE);
                    function.blocks[block].insts.insert(0, value);
                    break value;
                }
                [only] => match self.local(variable, only) {
                    Some(value) => break value,
                    None => block = only,
                },
                _ => {
                    joins.push(block);
                    break function.add_param(block, ty);
                }
            }
        };
        self.at_start.extend(path.into_iter().map(|block| ((block, variable), value)));
        value
    }
}

/// A constant of the type, for where any value will do.
pub fn unassigned(ty: Ty) -> Const {
    match ty {
        Ty::Any => Const::Datum(Datum::Hole),
        Ty::Ref => Const::Datum(Datum::Undefined),
        Ty::I32 => Const::I32(0),
        Ty::I64 => Const::I64(0),
        Ty::F32 => Const::F32(0),
        Ty::F64 => Const::F64(Float::new(0.0)),
        Ty::V128 | Ty::Void => unreachable!("{ty:?} has no constants"),
    }
}

/// Pending replacements of one value by another. A replacement may itself be replaced.
#[derive(Default)]
pub struct Replacements(SecondaryMap<Value, Option<Value>>);

impl Replacements {
    pub fn insert(&mut self, old: Value, new: Value) {
        self.0[old] = Some(new);
    }

    pub fn resolve(&mut self, mut value: Value) -> Value {
        while let Some(next) = self.0[value] {
            if let Some(after) = self.0[next] {
                self.0[value] = Some(after);
            }
            value = next;
        }
        value
    }

    pub fn apply(&mut self, function: &mut Function) {
        if !self.0.is_empty() {
            function.map_uses(|value| if self.0[value].is_some() { self.resolve(value) } else { value });
        }
    }
}

/// Empties the blocks that the entry does not reach, so that a walk over all blocks sees live code only.
pub fn clear_unreachable(function: &mut Function, cfg: &Cfg) {
    if cfg.order.len() == function.blocks.len() {
        return;
    }
    for (block, data) in &mut function.blocks {
        if !cfg.is_reachable(block) {
            *data = Default::default();
        }
    }
}

/// Replaces each block parameter that only ever receives one value by that value. Returns whether there were any.
pub fn remove_redundant_params(function: &mut Function, cfg: &Cfg) -> bool {
    // In the graph of what flows into what, from a root that all other values hang from, a parameter is a copy of any
    // value that dominates it. That sees through parameters that only feed each other, as those of nested loops do.
    let params = || cfg.order[1..].iter().map(|&block| &function.blocks[block].params);
    let count: usize = params().map(Vec::len).sum();
    if count == 0 || all_merge(function, cfg) {
        return false;
    }
    let (mut values, mut flows) = (Vec::with_capacity(3 * count + 1), Vec::with_capacity(4 * count));
    values.push(Value::from_u32(0));
    let mut node_of = value_table::<u32>(function);
    for &param in params().flatten() {
        node_of[param] = values.len() as u32;
        values.push(param);
    }
    for edge in cfg.order.iter().flat_map(|&block| function.blocks[block].terminator.edges()) {
        for (&param, &arg) in function.blocks[edge.block].params.iter().zip(&edge.args) {
            if node_of[arg] == 0 {
                node_of[arg] = values.len() as u32;
                values.push(arg);
                flows.push((0, node_of[arg]));
            }
            flows.push((node_of[arg], node_of[param]));
        }
    }
    let highest = crate::dominance::highest_dominators(values.len(), &flows);
    let source =
        |value: Value| if node_of[value] == 0 { value } else { values[highest[node_of[value] as usize] as usize] };
    let found = retain_params(function, cfg, |param| source(param) == param);
    if found {
        function.map_uses(source);
    }
    found
}

/// A quick test that no parameter is redundant: each receives two values that are instructions, or merge two in turn.
fn all_merge(function: &Function, cfg: &Cfg) -> bool {
    let sources = Sources::new(function, cfg);
    let mut is_open = value_table::<bool>(function);
    let params = || cfg.order[1..].iter().flat_map(|&block| &function.blocks[block].params);
    params().for_each(|&param| is_open[param] = true);
    // What comes round a loop is only settled after its header.
    (0..2).any(|_| {
        params().fold(true, |all, &param| {
            let mut settled = sources.of(param).iter().filter(|&&source| !is_open[source]);
            let merges = settled.next().is_some_and(|first| settled.any(|other| other != first));
            is_open[param] &= !merges;
            all && !is_open[param]
        })
    })
}

/// Drops the parameters of all blocks but the entry that `keep` rejects, with their arguments. Returns whether there
/// were any.
pub fn retain_params(function: &mut Function, cfg: &Cfg, keep: impl Fn(Value) -> bool) -> bool {
    let mut found = false;
    for &block in &cfg.order[1..] {
        if function.blocks[block].params.iter().all(|&param| keep(param)) {
            continue;
        }
        found = true;
        let params = std::mem::take(&mut function.blocks[block].params);
        let mut previous = None;
        for &from in cfg.predecessors(block).iter().filter(|&&from| previous.replace(from) != Some(from)) {
            for edge in function.blocks[from].terminator.edges_mut().iter_mut().filter(|edge| edge.block == block) {
                let mut kept = params.iter().map(|&param| keep(param));
                edge.args.retain(|_| kept.next() == Some(true));
            }
        }
        function.blocks[block].params = params.into_iter().filter(|&param| keep(param)).collect();
    }
    found
}

/// Renumbers blocks and values in reverse postorder and forgets the dead ones, so that tables over them stay small.
pub fn compact(function: &mut Function) {
    let cfg = Cfg::new(function);
    let (mut count, mut is_in_order) = (0, cfg.order.len() == function.blocks.len());
    for (&block, position) in cfg.order.iter().zip(0..) {
        let data = &function.blocks[block];
        is_in_order = is_in_order
            && block.as_u32() == position
            && data.params.iter().chain(&data.insts).zip(count as u32..).all(|(value, next)| value.as_u32() == next);
        count += data.params.len() + data.insts.len();
    }
    if is_in_order && count == function.values.len() {
        return;
    }
    let mut renamed = filled(function.values.len(), Value::from_u32(0));
    let (mut blocks, mut values) = (PrimaryMap::with_capacity(cfg.order.len()), PrimaryMap::with_capacity(count));
    for &block in &cfg.order {
        let mut data = std::mem::take(&mut function.blocks[block]);
        for value in data.params.iter_mut().chain(&mut data.insts) {
            let old = &mut function.values[*value];
            let args = map_values(&old.args, |arg| renamed[arg]);
            renamed[*value] = values.push(Inst { args, ..*old });
            *value = renamed[*value];
        }
        data.terminator.map_uses(|value| renamed[value]);
        data.terminator.edges_mut().iter_mut().for_each(|edge| edge.block = Block::from_u32(cfg.position(edge.block)));
        blocks.push(data);
    }
    (function.blocks, function.values) = (blocks, values);
}
