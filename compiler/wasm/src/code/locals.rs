//! Gives values locals. A block parameter shares one with its arguments where their lives allow, hot back edges first,
//! and then locals are reused by whatever fits.

use super::schedule::{Step, Steps};
use super::value_type;
use crate::lives::{Packer, Span, SpanSet, Spans, Timeline};
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::ssa::Replacements;
use jz_ir::tables::value_table;
use jz_ir::{Edge, Function, Heat, Terminator, Value};
use rustc_hash::FxHashMap;
use wasm_encoder::ValType;

/// The last is `i32`, so that more can be added.
const TYPES: [ValType; 5] = [ValType::V128, ValType::F32, ValType::F64, ValType::I64, ValType::I32];

pub struct Locals {
    index: SecondaryMap<Value, u32>,
    webs: SecondaryMap<Value, Option<Value>>,
    /// How many of each of [`TYPES`] follow the parameters.
    counts: [u32; 5],
    params: u32,
}

impl Locals {
    pub fn assign(function: &Function, cfg: &Cfg, steps: &Steps) -> Self {
        let spans = spans(function, cfg, steps);
        let (mut leaders, groups) = coalesce(function, cfg, &spans);
        let spans_of = |leader: Value| -> Vec<Span> {
            groups.get(&leader).map_or_else(|| spans[leader].to_vec(), |group| group.iter().collect())
        };
        let type_of = |value: Value| type_index(function, value);
        let values: Vec<_> = spans.iter().filter(|(_, spans)| !spans.is_empty()).map(|(value, _)| value).collect();
        let mut packers: [Packer; 5] = Default::default();
        let mut places = SecondaryMap::<Value, Option<u32>>::new();
        // The parameters all start at once, so each takes the next place of its type.
        let mut param_indices: [Vec<u32>; 5] = Default::default();
        function.params().iter().zip(0..).for_each(|(&param, index)| param_indices[type_of(param)].push(index));
        let mut by_start = values.clone();
        by_start.sort_by_key(|&value| spans[value][0].0);
        for &value in function.params().iter().chain(&by_start) {
            let leader = leaders.resolve(value);
            if places[leader].is_none() {
                places[leader] = Some(packers[type_of(leader)].place(&spans_of(leader)));
            }
        }
        let counts = std::array::from_fn(|ty| packers[ty].places() - param_indices[ty].len() as u32);
        let params = function.params().len() as u32;
        let mut index = value_table(function);
        for &value in &values {
            let (ty, place) = (type_of(value), places[leaders.resolve(value)].expect("just placed"));
            let declared = || params + counts[..ty].iter().sum::<u32>() + place - param_indices[ty].len() as u32;
            index[value] = param_indices[ty].get(place as usize).copied().unwrap_or_else(declared);
        }
        for edge in cfg.order.iter().flat_map(|&block| function.blocks[block].terminator.edges()) {
            for (&param, &arg) in function.blocks[edge.block].params.iter().zip(&edge.args) {
                let (a, b) = (leaders.resolve(param), leaders.resolve(arg));
                if a != b && !spans[arg].is_empty() && index[param] == index[arg] {
                    leaders.insert(a, b);
                }
            }
        }
        let mut webs = value_table(function);
        values.into_iter().for_each(|value| webs[value] = Some(leaders.resolve(value)));
        Self { index, webs, counts, params }
    }

    /// The same for all values that pass to each other without a move.
    pub fn web(&self, value: Value) -> Value {
        self.webs[value].unwrap_or(value)
    }

    pub fn of(&self, value: Value) -> u32 {
        self.index[value]
    }

    pub fn total(&self) -> u32 {
        self.params + self.counts.iter().sum::<u32>()
    }

    /// Gives an `i32` a local of its own.
    pub fn add(&mut self, value: Value) {
        self.index[value] = self.total();
        self.counts[TYPES.len() - 1] += 1;
    }

    pub fn share(&mut self, value: Value, with: Value) {
        self.index[value] = self.index[with];
    }

    /// The assignments that taking the edge makes, as pairs of a parameter and an argument.
    pub fn moves<'a>(&'a self, function: &'a Function, edge: &'a Edge) -> impl Iterator<Item = (Value, Value)> + 'a {
        let pairs = function.blocks[edge.block].params.iter().copied().zip(edge.args.iter().copied());
        pairs.filter(|&(param, arg)| function.constant(arg).is_some() || self.of(param) != self.of(arg))
    }

    /// Clears the arguments of edges that move nothing, and leads those edges past blocks that only jump.
    pub fn drop_idle_moves(&self, function: &mut Function, steps: &Steps) {
        /// An empty loop would be followed for ever.
        const MAX_HOPS: usize = 8;
        for block in function.blocks.keys() {
            let mut terminator = function.blocks[block].terminator.clone();
            for edge in terminator.edges_mut() {
                for _ in 0..MAX_HOPS {
                    if self.moves(function, edge).next().is_some() {
                        break;
                    }
                    edge.args.clear();
                    let target = &function.blocks[edge.block];
                    match &target.terminator {
                        Terminator::Jump(onward) if steps[edge.block].is_empty() => *edge = onward.clone(),
                        _ => break,
                    }
                }
            }
            function.blocks[block].terminator = terminator;
        }
    }
}

fn type_index(function: &Function, value: Value) -> usize {
    TYPES.iter().position(|&ty| ty == value_type(function.ty(value))).expect("every type is listed")
}

fn spans(function: &Function, cfg: &Cfg, steps: &Steps) -> SecondaryMap<Value, Spans> {
    let mut timeline = Timeline::new(function);
    for &block in &cfg.order {
        let data = &function.blocks[block];
        timeline.enter(block, data.params.iter().copied());
        for &step in &steps[block] {
            match step {
                Step::Get(value) => timeline.read(block, value),
                Step::Set(value) | Step::Tee(value) => timeline.define(block, value),
                Step::Run(_) | Step::Drop(_) => {}
            }
        }
        data.terminator.edges().iter().flat_map(|edge| &edge.args).for_each(|&arg| timeline.read(block, arg));
        timeline.leave(block);
    }
    timeline.spans(function, cfg).spans
}

/// Returns each value's group, named by its leader, and the spans of the groups that have several members.
fn coalesce(
    function: &Function,
    cfg: &Cfg,
    spans: &SecondaryMap<Value, Spans>,
) -> (Replacements, FxHashMap<Value, SpanSet>) {
    let mut pairs = Vec::new();
    for &block in &cfg.order {
        for edge in function.blocks[block].terminator.edges() {
            let target = &function.blocks[edge.block];
            let is_cold = function.blocks[block].heat.max(target.heat) != Heat::Normal;
            let rank = (is_cold, cfg.position(edge.block) > cfg.position(block));
            let moved = target.params.iter().zip(&edge.args).filter(|(_, arg)| !spans[**arg].is_empty());
            pairs.extend(moved.map(|(&param, &arg)| (rank, param, arg)));
        }
    }
    pairs.sort_by_key(|pair| pair.0);
    let (mut leaders, mut groups) = (Replacements::default(), FxHashMap::<Value, SpanSet>::default());
    for (_, param, arg) in pairs {
        let mut pair = [param, arg].map(|value| leaders.resolve(value));
        if pair[0] == pair[1] {
            continue;
        }
        pair.sort_by_key(|leader| groups.get(leader).map_or(spans[*leader].len(), SpanSet::count));
        let [small, large] = pair;
        let joining: Vec<_> = groups.get(&small).map_or_else(|| spans[small].to_vec(), |group| group.iter().collect());
        let group = groups.entry(large).or_insert_with(|| {
            let mut group = SpanSet::default();
            group.extend(spans[large].iter().copied());
            group
        });
        if !group.overlaps(joining.iter().copied()) {
            group.extend(joining.into_iter());
            groups.remove(&small);
            leaders.insert(small, large);
        }
    }
    (leaders, groups)
}
