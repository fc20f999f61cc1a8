//! Turns the variables of a finished graph into SSA values.
//!
//! Parameters go at iterated dominance frontiers (Cytron et al.), but only where a read leads. `jz_ir::ssa` walks back
//! block by block instead, which suits a few variables; generated code has thousands, across thousands of branches.
//!
//! No variable may be live on entry to the nearest block that dominates all its reads and writes. A path with no write
//! gives the hole.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::ssa::{Replacements, Variable};
use jz_ir::{Block, Const, Datum, Function, Op, OrderedMap, OrderedSet, Pos, Ty, Value};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Variables {
    usage: PrimaryMap<Variable, Usage>,
    /// The value last written or read in a block.
    latest: FxHashMap<(Block, Variable), Value>,
}

#[derive(Default)]
struct Usage {
    writes: OrderedSet<Block>,
    /// The reads of a value from an earlier block, each with its placeholder.
    reads: Vec<(Block, Value)>,
}

impl Variables {
    pub fn declare(&mut self) -> Variable {
        self.usage.push(Usage::default())
    }

    pub fn write(&mut self, variable: Variable, block: Block, value: Value) {
        self.usage[variable].writes.insert(block);
        self.latest.insert((block, variable), value);
    }

    pub fn read(&mut self, function: &mut Function, variable: Variable, block: Block) -> Value {
        *self.latest.entry((block, variable)).or_insert_with(|| {
            let placeholder = function.make(Op::Param, &[], Ty::Any, Pos::NONE);
            self.usage[variable].reads.push((block, placeholder));
            placeholder
        })
    }

    /// Replaces every placeholder in reachable code.
    pub fn resolve(self, function: &mut Function, cfg: &Cfg) {
        if self.usage.values().all(|usage| usage.reads.is_empty()) {
            return;
        }
        let tree = Tree::new(cfg);
        let hole = function.make(Op::Const(Const::Datum(Datum::Hole)), &[], Ty::Any, Pos::NONE);
        function.blocks[Function::ENTRY].insts.insert(0, hole);
        let mut replacements = Replacements::default();
        for (variable, Usage { mut writes, mut reads }) in self.usage {
            writes.retain(|&block| cfg.is_reachable(block));
            reads.retain(|&(block, _)| cfg.is_reachable(block));
            if reads.is_empty() {
                continue;
            }
            let joins = tree.joins(&writes, reads.iter().map(|&(block, _)| block));
            let sites = tree.nearest_of(writes.iter().chain(&joins).copied().collect());
            let mut params = OrderedMap::<Block, Value>::default();
            let value_in = |function: &mut Function, params: &mut OrderedMap<_, _>, block, at_end: bool| {
                let is_own = at_end || joins.contains(&block);
                let from = if is_own { Some(block) } else { tree.dominators.parent(block) };
                match from.and_then(|from| tree.find(&sites, from)) {
                    None => hole,
                    Some(site) if writes.contains(&site) && (at_end || site != block) => self.latest[&(site, variable)],
                    Some(join) => *params.entry(join).or_insert_with(|| function.add_param(join, Ty::Any)),
                }
            };
            for (block, placeholder) in reads {
                replacements.insert(placeholder, value_in(function, &mut params, block, false));
            }
            let mut filled = 0;
            while let Some((&join, _)) = params.get_index(filled) {
                filled += 1;
                for from in cfg.predecessors(join).chunk_by(Block::eq).map(|same| same[0]) {
                    let arg = value_in(function, &mut params, from, true);
                    let edges = function.blocks[from].terminator.edges_mut();
                    edges.iter_mut().filter(|edge| edge.block == join).for_each(|edge| edge.args.push(arg));
                }
            }
        }
        replacements.apply(function);
    }
}

/// The dominator tree, with what it takes to search it.
struct Tree {
    dominators: Dominators,
    /// The preorder numbers of each block's subtree: its own, and one past the last.
    span: SecondaryMap<Block, (u32, u32)>,
    frontiers: SecondaryMap<Block, Vec<Block>>,
}

/// From each preorder number on: the nearest block of a set that dominates the block with that number.
type Nearest = Vec<(u32, Option<Block>)>;

impl Tree {
    fn new(cfg: &Cfg) -> Self {
        let mut tree =
            Self { dominators: Dominators::new(cfg), span: SecondaryMap::new(), frontiers: SecondaryMap::new() };
        let (mut pending, mut number) = (vec![(Function::ENTRY, false)], 0);
        while let Some((block, is_finished)) = pending.pop() {
            if is_finished {
                tree.span[block].1 = number;
            } else {
                tree.span[block].0 = number;
                number += 1;
                pending.push((block, true));
                pending.extend(tree.dominators.children(block).iter().map(|&child| (child, false)));
            }
        }
        for &join in &cfg.order {
            for &from in cfg.predecessors(join) {
                let (mut at, top) = (Some(from), tree.dominators.parent(join));
                while let Some(block) = at.filter(|&block| at != top && tree.frontiers[block].last() != Some(&join)) {
                    tree.frontiers[block].push(join);
                    at = tree.dominators.parent(block);
                }
            }
        }
        tree
    }

    /// The blocks where different writes of a variable can meet.
    fn joins(&self, writes: &OrderedSet<Block>, reads: impl Iterator<Item = Block>) -> OrderedSet<Block> {
        let widen = |mut root, block| {
            while !self.dominators.dominates(root, block) {
                root = self.dominators.parent(root).expect("the entry dominates all");
            }
            root
        };
        let root = writes.iter().copied().chain(reads).reduce(widen).unwrap_or(Function::ENTRY);
        let (mut joins, mut pending) = (OrderedSet::default(), Vec::from_iter(writes.iter().copied()));
        while let Some(block) = pending.pop() {
            let inside =
                self.frontiers[block].iter().filter(|&&join| join != root && self.dominators.dominates(root, join));
            pending.extend(inside.filter(|&&join| joins.insert(join)));
        }
        joins
    }

    fn nearest_of(&self, mut blocks: Vec<Block>) -> Nearest {
        blocks.sort_unstable_by_key(|&block| self.span[block]);
        let (mut nearest, mut open) = (vec![(0, None)], Vec::<Block>::new());
        for next in blocks.into_iter().map(Some).chain([None]) {
            let start = next.map_or(u32::MAX, |block| self.span[block].0);
            while let Some(ended) = open.pop_if(|block| self.span[*block].1 <= start) {
                nearest.push((self.span[ended].1, open.last().copied()));
            }
            open.extend(next);
            nearest.push((start, next));
        }
        nearest
    }

    fn find(&self, nearest: &Nearest, block: Block) -> Option<Block> {
        nearest[nearest.partition_point(|&(start, _)| start <= self.span[block].0) - 1].1
    }
}
