//! Where values are live, as spans of positions along the blocks, and how to pack such spans into few places.

use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::tables::{block_table, value_table};
use jz_ir::{Block, Function, Value};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// From a definition up to, but without, the last use.
pub type Span = (u32, u32);
/// In order, and apart from each other.
pub type Spans = SmallVec<[Span; 2]>;

/// How many blocks the search for lives may visit for each use and block of the function.
const STEPS_PER_ITEM: usize = 32;

pub struct Lives {
    pub spans: SecondaryMap<Value, Spans>,
    /// Its span also covers places where it is dead, or not even defined.
    pub is_rough: SecondaryMap<Value, bool>,
}

/// Records definitions and uses in the order in which each block performs them. Blocks come in reverse postorder.
pub struct Timeline {
    now: u32,
    blocks: SecondaryMap<Block, Span>,
    definitions: SecondaryMap<Value, Option<(Block, u32)>>,
    uses: Vec<(Value, Block, u32)>,
}

impl Timeline {
    pub fn new(function: &Function) -> Self {
        let uses = Vec::with_capacity(function.values.len());
        Self { now: 0, blocks: block_table(function), definitions: value_table(function), uses }
    }

    /// Starts a block, and defines its parameters all at once.
    pub fn enter(&mut self, block: Block, params: impl Iterator<Item = Value>) {
        self.blocks[block].0 = self.now;
        params.for_each(|param| self.definitions[param] = Some((block, self.now)));
        self.tick();
    }

    pub fn leave(&mut self, block: Block) {
        self.blocks[block].1 = self.tick();
    }

    pub fn tick(&mut self) -> u32 {
        self.now += 1;
        self.now
    }

    pub fn define(&mut self, block: Block, value: Value) {
        self.definitions[value] = Some((block, self.tick()));
    }

    /// Does nothing for a value that was not defined here.
    pub fn read(&mut self, block: Block, value: Value) {
        if self.definitions[value].is_some() {
            let now = self.tick();
            self.uses.push((value, block, now));
        }
    }

    /// For each block, the end of the last one from which control can come back to it.
    fn horizons(&self, cfg: &Cfg) -> SecondaryMap<Block, u32> {
        let mut horizons = SecondaryMap::new();
        let (mut first, mut last) = (0, 0);
        for (at, &block) in cfg.order.iter().enumerate() {
            last =
                cfg.predecessors(block).iter().fold(last.max(at), |last, &from| last.max(cfg.position(from) as usize));
            if at == last {
                cfg.order[first..=at].iter().for_each(|&covered| horizons[covered] = self.blocks[block].1);
                first = at + 1;
            }
        }
        horizons
    }

    /// Walks back from each use to the definition. That takes the sum over the values of the blocks they live in, so
    /// once it has taken long, values with long lives get one span that covers them.
    pub fn spans(mut self, function: &Function, cfg: &Cfg) -> Lives {
        let mut budget = STEPS_PER_ITEM * (self.uses.len() + cfg.order.len());
        let (mut horizons, mut is_rough) = (None, SecondaryMap::new());
        let mut all = value_table::<Spans>(function);
        for (value, definition) in self.definitions.iter() {
            if let Some((_, at)) = *definition {
                all[value].push((at, at + 1));
            }
        }
        self.uses.sort_unstable();
        let mut live_out = block_table::<Option<Value>>(function);
        let (mut spans, mut pending) = (Vec::new(), Vec::new());
        for uses in self.uses.chunk_by(|a, b| a.0 == b.0) {
            let value = uses[0].0;
            let (home, defined) = self.definitions[value].expect("only uses of defined values are recorded");
            pending.extend(uses.chunk_by(|a, b| a.1 == b.1).map(|local| (local[0].1, local[local.len() - 1].2)));
            let mut steps = 0;
            while let Some((block, end)) = pending.pop() {
                (steps, budget) = (steps + 1, budget.saturating_sub(1));
                if budget == 0 && steps > STEPS_PER_ITEM + uses.len() {
                    let horizons = horizons.get_or_insert_with(|| self.horizons(cfg));
                    spans = vec![(defined, horizons[uses[uses.len() - 1].1])];
                    is_rough[value] = true;
                    pending.clear();
                    break;
                }
                let start = if block == home { defined } else { self.blocks[block].0 };
                // The walk mostly goes from a block to the one before it, which leaves little to sort.
                match spans.last_mut() {
                    Some((later, _)) if *later == end => *later = start,
                    _ => spans.push((start, end)),
                }
                for &from in if block == home { &[] } else { cfg.predecessors(block) } {
                    if live_out[from].replace(value) != Some(value) {
                        pending.push((from, self.blocks[from].1));
                    }
                }
            }
            spans.sort_unstable();
            for (start, end) in spans.drain(..) {
                match all[value].last_mut() {
                    Some(last) if start <= last.1 => last.1 = last.1.max(end),
                    _ => all[value].push((start, end)),
                }
            }
        }
        Lives { spans: all, is_rough }
    }
}

/// Spans that do not overlap.
#[derive(Clone, Default)]
pub struct SpanSet(BTreeMap<u32, u32>);

impl SpanSet {
    pub fn overlaps(&self, mut spans: impl Iterator<Item = Span>) -> bool {
        spans.any(|(start, end)| self.0.range(..end).next_back().is_some_and(|(_, &other)| other > start))
    }

    pub fn extend(&mut self, spans: impl Iterator<Item = Span>) {
        self.0.extend(spans);
    }

    pub fn iter(&self) -> impl Iterator<Item = Span> + '_ {
        self.0.iter().map(|(&start, &end)| (start, end))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// Gives values the lowest place that is free for all their spans.
#[derive(Default)]
pub struct Packer {
    /// What the lowest places hold. The others are not searched for gaps, which bounds the work.
    contents: Vec<SpanSet>,
    /// The other places, by where their last span ends.
    ends: BinaryHeap<Reverse<(u32, u32)>>,
}

const SEARCHED_PLACES: usize = 32;

impl Packer {
    pub fn place(&mut self, spans: &[Span]) -> u32 {
        let mut place = self.contents.iter().position(|set| !set.overlaps(spans.iter().copied()));
        if place.is_none() && self.contents.len() < SEARCHED_PLACES {
            place = Some(self.contents.len());
            self.contents.push(SpanSet::default());
        }
        if let Some(place) = place {
            self.contents[place].extend(spans.iter().copied());
            return place as u32;
        }
        let is_over = self.ends.peek().is_some_and(|&Reverse((end, _))| end <= spans[0].0);
        let place = if is_over { self.ends.pop().map(|Reverse((_, place))| place) } else { None };
        let place = place.unwrap_or_else(|| self.places());
        self.ends.push(Reverse((spans[spans.len() - 1].1, place)));
        place
    }

    pub fn places(&self) -> u32 {
        (self.contents.len() + self.ends.len()) as u32
    }
}
