//! Finds the places where a constructor hands back its object, and the assignments to the object that lead there.
//!
//! A constructor that lets its object be seen early, as by calling a method or `super`, has few initial keys. Yet all
//! that it assigned is there for whoever gets the result, and inference tracks that as a *completed* object.

use super::narrowing::Narrowings;
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::{Block, Function, Generic, Key, Op, OrderedMap, Terminator, Value};
use rustc_hash::FxHashSet;

/// Past this size, checking the paths to each return is not worth its time.
const MAX_BLOCKS: usize = 400;

#[derive(Default)]
pub struct Completions {
    /// By the block that returns the value, or passes it to the block that does.
    pub returns: OrderedMap<Block, Completion>,
    pub stores: FxHashSet<Value>,
}

pub struct Completion {
    pub value: Value,
    /// The blocks that assign each key.
    pub assigned: OrderedMap<Key, Vec<Block>>,
}

pub fn find(function: &Function, cfg: &Cfg, narrowings: &Narrowings) -> Completions {
    let mut completions = Completions::default();
    if !function.traits.is_constructor || cfg.order.len() > MAX_BLOCKS {
        return completions;
    }
    let mut originals = SecondaryMap::<Value, Option<Value>>::new();
    let mut stores = OrderedMap::<Value, Vec<(Key, Block, Value)>>::default();
    for &block in &cfg.order {
        let data = &function.blocks[block];
        let checked = data.insts.last().filter(|_| matches!(data.terminator, Terminator::Check(_)));
        for &store in data.insts.iter().filter(|&inst| Some(inst) != checked) {
            let inst = &function.values[store];
            if let Op::Generic(Generic::Set { .. } | Generic::Define(_)) = inst.op
                && let Some(key) = super::initialization::constant_key(function, inst)
            {
                stores.entry(originals[inst.args[0]].unwrap_or(inst.args[0])).or_default().push((key, block, store));
            }
        }
        for edge in data.terminator.edges().iter().filter(|_| narrowings.contains_key(&block)) {
            for (&param, &arg) in function.blocks[edge.block].params.iter().zip(&edge.args) {
                originals[param] = Some(originals[arg].unwrap_or(arg));
            }
        }
    }
    for &block in &cfg.order {
        let Some(value) = returned_value(function, block) else { continue };
        let original = originals[value].unwrap_or(value);
        // In a loop, a store can be to the value of an earlier round.
        let is_loop_free = |&from: &Block| {
            function.blocks[from].terminator.edges().iter().all(|edge| {
                cfg.position(edge.block) > cfg.position(from) || !defines_after(function, cfg, edge.block, original)
            })
        };
        let Some(stores) = stores.get(&original).filter(|_| cfg.order.iter().all(is_loop_free)) else { continue };
        let mut assigned = OrderedMap::<Key, Vec<Block>>::default();
        stores.iter().for_each(|&(key, block, _)| assigned.entry(key).or_default().push(block));
        completions.stores.extend(stores.iter().map(|&(.., store)| store));
        completions.returns.insert(block, Completion { value, assigned });
    }
    completions
}

/// Whether the value is defined in `first` or in a block after it in reverse postorder.
fn defines_after(function: &Function, cfg: &Cfg, first: Block, value: Value) -> bool {
    let defines = |&block: &Block| {
        let data = &function.blocks[block];
        data.params.contains(&value) || data.insts.contains(&value)
    };
    !cfg.order[..cfg.position(first) as usize].iter().any(defines)
}

fn returned_value(function: &Function, block: Block) -> Option<Value> {
    match &function.blocks[block].terminator {
        &Terminator::Return(value) => value,
        Terminator::Jump(edge) => {
            let target = &function.blocks[edge.block];
            let index = target.params.iter().position(|&param| target.terminator == Terminator::Return(Some(param)))?;
            Some(edge.args[index])
        }
        _ => None,
    }
}
