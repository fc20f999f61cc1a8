//! Finds the properties that a new object is sure to get before anything else can see it.
//!
//! The heap is flow-insensitive, so without this every property of a literal or an instance could be absent. An
//! object is followed forwards from its allocation, and whatever is not a store to it by a constant key, or a read of
//! what was so stored, counts as letting it be seen.

use jz_ir::cfg::Cfg;
use jz_ir::{Block, Const, Datum, Flags, Function, Generic, Inst, Intrinsic, Key, Op, OrderedMap, Value};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// How many instructions an object is followed for.
const STEP_BUDGET: usize = 4000;

#[derive(Clone, Default)]
pub struct InitialKeys {
    pub keys: Vec<Key>,
    /// How many of them, from the first, are added in this order on every path, before any other.
    pub ordered: usize,
    /// The attributes of each, if one definition adds it. An assignment might not.
    pub flags: Vec<Option<Flags>>,
}

impl InitialKeys {
    pub fn is_ordered(&self) -> bool {
        self.ordered == self.keys.len()
    }

    /// Whether it is one of the keys, and another may be added before it.
    pub fn may_come_late(&self, key: Key) -> bool {
        self.keys[self.ordered..].contains(&key)
    }
}

/// The initial keys of each allocation, and the allocation of each store that adds one.
pub fn find(function: &Function, cfg: &Cfg) -> (FxHashMap<Value, InitialKeys>, FxHashMap<Value, Value>) {
    let (mut keys, mut initializers) = (FxHashMap::default(), FxHashMap::default());
    for &block in &cfg.order {
        for (index, &inst) in function.blocks[block].insts.iter().enumerate() {
            use Intrinsic::{AdoptBuffer, Create, CreateBuffer, CreateView};
            if let Op::Intrinsic(Create | CreateBuffer | AdoptBuffer | CreateView)
            | Op::Generic(Generic::NewClosure(_)) = function.values[inst].op
            {
                let mut walk =
                    Walk { function, cfg, names: vec![inst], seen_with: None, ordered: usize::MAX, steps: 0 };
                walk.follow(block, index + 1);
                let stores = walk.seen_with.unwrap_or_default();
                initializers.extend(stores.values().flatten().map(|&store| (store, inst)));
                let flags = stores.values().map(|stores| defined_flags(function, stores)).collect();
                let ordered = walk.ordered.min(stores.len());
                keys.insert(inst, InitialKeys { keys: stores.into_keys().collect(), ordered, flags });
            }
        }
    }
    (keys, initializers)
}

fn defined_flags(function: &Function, stores: &[Value]) -> Option<Flags> {
    let &[store] = stores else { return None };
    let inst = &function.values[store];
    match inst.op {
        Op::Generic(Generic::Define(flags)) => Some(flags),
        Op::Generic(Generic::SetSlot { .. }) | Op::Intrinsic(Intrinsic::Put) => Some(Flags::PLAIN),
        Op::Intrinsic(Intrinsic::Define) => match function.constant(inst.args[3])? {
            Const::Datum(Datum::Number(bits)) => Some(Flags(bits.get() as u8)),
            _ => None,
        },
        _ => None,
    }
}

/// For each key, the stores that may be the first to it.
type Stores = OrderedMap<Key, Vec<Value>>;

/// Keeps what both paths store, and lowers `ordered` to where their keys part, if they do.
fn intersect(kept: &mut Option<Stores>, other: &Stores, ordered: &mut usize) {
    let Some(kept) = kept else { return *kept = Some(other.clone()) };
    let shared = kept.keys().zip(other.keys()).take_while(|(a, b)| a == b).count();
    if shared < kept.len().max(other.len()) {
        *ordered = shared.min(*ordered);
    }
    kept.retain(|key, stores| {
        let Some(more) = other.get(key) else { return false };
        stores.extend(more);
        stores.sort_unstable();
        stores.dedup();
        true
    });
}

struct Walk<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    /// The allocation, and the block parameters that are the same object on every path from it.
    names: Vec<Value>,
    /// What is stored at every point where the object is first seen.
    seen_with: Option<Stores>,
    /// How many keys all paths add in the same order, before they part.
    ordered: usize,
    steps: usize,
}

/// What the followed paths bring to a block.
#[derive(Default)]
struct Arrival {
    stores: Option<Stores>,
    /// For each parameter, how many of `edges` pass the object.
    passed: Vec<usize>,
    edges: usize,
}

impl Walk<'_> {
    fn follow(&mut self, start: Block, first: usize) {
        let mut pending = BTreeMap::new();
        self.visit(start, first, Stores::default(), &mut pending);
        while let Some((position, arrival)) = pending.pop_first() {
            let block = self.cfg.order[position as usize];
            let stores = arrival.stores.unwrap_or_default();
            if arrival.passed.iter().any(|&count| count != 0 && count != arrival.edges) {
                self.see(&stores);
                continue;
            }
            let params = self.function.blocks[block].params.iter().zip(&arrival.passed);
            self.names.extend(params.filter(|&(_, &count)| count != 0).map(|(&param, _)| param));
            self.visit(block, 0, stores, &mut pending);
        }
    }

    fn visit(&mut self, block: Block, first: usize, mut stores: Stores, pending: &mut BTreeMap<u32, Arrival>) {
        let data = &self.function.blocks[block];
        let checked = matches!(data.terminator, jz_ir::Terminator::Check(_)).then(|| data.insts.last().copied());
        for &value in &data.insts[first..] {
            self.steps += 1;
            // A store that throws into a handler has not happened there.
            let may_store = checked != Some(Some(value));
            if self.steps > STEP_BUDGET || !self.keeps_hidden(value, may_store, &mut stores) {
                return self.see(&stores);
            }
        }
        let edges = data.terminator.edges();
        let goes_back = edges.iter().any(|edge| self.cfg.position(edge.block) <= self.cfg.position(block));
        let is_returned = matches!(data.terminator, jz_ir::Terminator::Return(Some(value)) if self.is_object(value));
        if goes_back || is_returned {
            return self.see(&stores);
        }
        for edge in edges {
            let arrival = pending.entry(self.cfg.position(edge.block)).or_default();
            intersect(&mut arrival.stores, &stores, &mut self.ordered);
            arrival.edges += 1;
            arrival.passed.resize(edge.args.len(), 0);
            edge.args.iter().zip(&mut arrival.passed).for_each(|(&arg, count)| *count += self.is_object(arg) as usize);
        }
    }

    fn see(&mut self, stores: &Stores) {
        intersect(&mut self.seen_with, stores, &mut self.ordered);
    }

    fn is_object(&self, value: Value) -> bool {
        self.names.contains(&value)
    }

    /// Records a store, and says whether the object is still unseen after the instruction.
    fn keeps_hidden(&self, value: Value, may_store: bool, stores: &mut Stores) -> bool {
        let inst = &self.function.values[value];
        let Some((&target, rest)) = inst.args.split_first() else { return true };
        if rest.iter().any(|&arg| self.is_object(arg)) {
            return false;
        }
        if !self.is_object(target) {
            return true;
        }
        match (inst.op, constant_key(self.function, inst)) {
            (Op::Generic(Generic::Test(_)) | Op::Intrinsic(Intrinsic::Kind), _) => true,
            (Op::Generic(Generic::Get | Generic::GetSlot { .. }), Some(key)) => stores.contains_key(&key),
            (
                Op::Generic(Generic::Set { .. } | Generic::Define(_) | Generic::SetSlot { .. })
                | Op::Intrinsic(Intrinsic::Define | Intrinsic::Put),
                Some(key),
            ) if may_store => {
                stores.entry(key).or_insert_with(|| vec![value]);
                true
            }
            _ => false,
        }
    }
}

pub fn constant_key(function: &Function, inst: &Inst) -> Option<Key> {
    if let Op::Generic(Generic::GetSlot { name, .. } | Generic::SetSlot { name }) = inst.op {
        return Some(Key::Internal(name));
    }
    match function.values[*inst.args.get(1)?].op {
        Op::Const(Const::Datum(Datum::String(name))) => Some(Key::String(name)),
        Op::Const(Const::Datum(Datum::Symbol(name))) => Some(Key::Symbol(name)),
        _ => None,
    }
}
