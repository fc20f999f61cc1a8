//! Where values are live, as spans of positions along the blocks, and how to pack such spans into few places.

use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::{Block, Function, Value};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// From a definition up to, but without, the last use.
pub type Span = (u32, u32);
/// In order, and apart from each other.
pub type Spans = SmallVec<[Span; 2]>;

/// Records definitions and uses in the order in which each block performs them. Blocks come in reverse postorder.
#[derive(Default)]
pub struct Timeline {
    now: u32,
    blocks: SecondaryMap<Block, Span>,
    definitions: SecondaryMap<Value, Option<(Block, u32)>>,
    uses: Vec<(Value, Block, u32)>,
}

impl Timeline {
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

    /// Walks back from each use to the definition. The work is the sum over the values of the blocks they live in.
    pub fn spans(mut self, function: &Function, cfg: &Cfg) -> SecondaryMap<Value, Spans> {
        let mut all = SecondaryMap::<Value, Spans>::with_capacity(function.values.len());
        for (value, definition) in self.definitions.iter() {
            all[value].extend(definition.map(|(_, at)| (at, at + 1)));
        }
        self.uses.sort_unstable();
        let mut live_out = SecondaryMap::<Block, Option<Value>>::with_capacity(function.blocks.len());
        let (mut spans, mut pending) = (Vec::new(), Vec::new());
        for uses in self.uses.chunk_by(|a, b| a.0 == b.0) {
            let value = uses[0].0;
            let (home, defined) = self.definitions[value].expect("only uses of defined values are recorded");
            pending.extend(uses.chunk_by(|a, b| a.1 == b.1).map(|local| (local[0].1, local[local.len() - 1].2)));
            while let Some((block, end)) = pending.pop() {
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
        all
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
    /// Where the last span in each place ends.
    ends: Vec<u32>,
    /// What the lowest places hold. The others are not searched for gaps, which bounds the work.
    contents: Vec<SpanSet>,
}

const SEARCHED_PLACES: usize = 32;

impl Packer {
    pub fn place(&mut self, spans: &[Span]) -> u32 {
        let (start, end) = (spans[0].0, spans[spans.len() - 1].1);
        let has_gap = |place: usize| self.contents.get(place).is_some_and(|set| !set.overlaps(spans.iter().copied()));
        let place = (0..self.ends.len()).find(|&place| self.ends[place] <= start || has_gap(place));
        let place = place.unwrap_or_else(|| {
            self.ends.push(0);
            self.contents.resize_with(self.ends.len().min(SEARCHED_PLACES), SpanSet::default);
            self.ends.len() - 1
        });
        self.ends[place] = self.ends[place].max(end);
        if let Some(set) = self.contents.get_mut(place) {
            set.extend(spans.iter().copied());
        }
        place as u32
    }

    pub fn places(&self) -> u32 {
        self.ends.len() as u32
    }
}
