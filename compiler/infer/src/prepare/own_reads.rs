//! Finds the reads `object[key]` whose key may be known to be the object's own: one that a call listed, as in
//! `for…in` or with `Object.keys`, or that a call has just checked. Inference decides what those calls are.

use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::{Block, Function, Generic, Intrinsic, Op, Terminator, Unary, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A list with more uses than this is not followed.
const MAX_LIST_USES: usize = 16;

#[derive(Clone)]
pub enum Witness {
    /// The key is an item of the list that this call returned, unless one of `others` gave it.
    Listed { call: Value, uses: Vec<Value>, others: SmallVec<[Value; 1]> },
    /// This call took the key last, and gave something truthy.
    Checked { call: Value },
}

pub struct OwnRead {
    /// The receiver, under the name that it had before any branch narrowed it.
    pub object: Value,
    /// With each, the operands of its call under such names.
    pub witnesses: SmallVec<[(Witness, jz_ir::Values); 1]>,
}

impl OwnRead {
    /// The values whose types decide whether the read is own.
    pub fn watched<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = Value> + 'a {
        self.witnesses.iter().flat_map(|(witness, operands)| {
            let (uses, others) = match witness {
                Witness::Listed { uses, others, .. } => (&uses[..], &others[..]),
                Witness::Checked { .. } => (&[][..], &[][..]),
            };
            operands.iter().chain(others).chain(uses.iter().flat_map(|&user| &function.values[user].args)).copied()
        })
    }
}

pub fn find(function: &Function, cfg: &Cfg) -> FxHashMap<Value, OwnRead> {
    let is_call = |value: Value| function.values[value].op == Op::Generic(Generic::Call);
    let mut checks = FxHashMap::<Value, SmallVec<[(Value, Block); 1]>>::default();
    let mut sources = FxHashMap::<Value, jz_ir::Values>::default();
    // None for a result that is passed along a jump.
    let mut uses = FxHashMap::<Value, Option<Vec<Value>>>::default();
    for data in cfg.order.iter().map(|&block| &function.blocks[block]) {
        for &inst in &data.insts {
            for &arg in function.values[inst].args.iter().filter(|&&arg| is_call(arg)) {
                uses.entry(arg).or_insert(Some(Vec::new())).iter_mut().for_each(|uses| uses.push(inst));
            }
        }
        uses.extend(data.terminator.uses().filter(|&used| is_call(used)).map(|used| (used, None)));
        for edge in data.terminator.edges() {
            let passed = function.blocks[edge.block].params.iter().zip(&edge.args);
            passed.for_each(|(&param, &arg)| sources.entry(param).or_default().push(arg));
        }
        let Terminator::Branch(mut condition, ref edges) = data.terminator else { continue };
        let mut side = 0;
        while function.values[condition].op == Op::Generic(Generic::Unary(Unary::Not)) {
            (condition, side) = (function.values[condition].args[0], 1 - side);
        }
        if is_call(condition) && cfg.predecessors(edges[side].block).len() == 1 {
            let key = *function.values[condition].args.last().expect("a call has a callee");
            checks.entry(key).or_default().push((condition, edges[side].block));
        }
    }
    let list_of = |mut key: Value| {
        if function.values[key].op == Op::Generic(Generic::Unary(Unary::ToString)) {
            key = function.values[key].args[0];
        }
        let item = &function.values[key];
        let is_item = matches!(item.op, Op::Generic(Generic::Get) | Op::Intrinsic(Intrinsic::Item));
        let is_element = is_item && super::constant_key(function, item).is_none();
        is_element.then(|| item.args[0]).filter(|&list| is_call(list) && function.values[list].args.len() == 4)
    };
    let listed = |key: Value| {
        let mut others: SmallVec<[Value; 1]> = sources.get(&key).map_or([key].into(), |sources| sources[..].into());
        let (index, call) = others.iter().enumerate().find_map(|(index, &source)| Some((index, list_of(source)?)))?;
        others.remove(index);
        let uses = uses[&call].as_ref().filter(|uses| uses.len() <= MAX_LIST_USES)?.clone();
        Some(Witness::Listed { call, uses, others })
    };
    let mut dominators = None;
    let mut reads = FxHashMap::default();
    for &block in &cfg.order {
        for &read in &function.blocks[block].insts {
            let inst = &function.values[read];
            if inst.op != Op::Generic(Generic::Get) || function.constant(inst.args[1]).is_some() {
                continue;
            }
            let mut holds = |&&(_, from): &&(Value, Block)| {
                dominators.get_or_insert_with(|| Dominators::new(cfg)).dominates(from, block)
            };
            let checked = checks.get(&inst.args[1]).into_iter().flatten().filter(&mut holds);
            let witnesses = checked.map(|&(call, _)| Witness::Checked { call }).chain(listed(inst.args[1]));
            let with_operands = |witness: Witness| {
                let (Witness::Listed { call, .. } | Witness::Checked { call }) = witness;
                (witness, function.values[call].args.clone())
            };
            let witnesses: SmallVec<_> = witnesses.map(with_operands).collect();
            if !witnesses.is_empty() {
                reads.insert(read, OwnRead { object: inst.args[0], witnesses });
            }
        }
    }
    reads
}
