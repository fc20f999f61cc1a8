//! A reducible graph to nested `block`, `loop` and `if`, after Ramsey, "Beyond Relooper".
//!
//! A block with one way in is emitted where that edge is taken. Any other *follows* its immediate dominator: the
//! dominator's code is wrapped in a `block`, whose end it comes after. The exit of a loop follows the whole loop.
//!
//! Edges without arguments here move nothing, whatever parameters their targets have.

use super::schedule::Steps;
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::loops::Loops;
use jz_ir::{Block, Edge, Function, Heat, Terminator};

/// Where a branch goes: to the end of the `block` before a block, or to the start of its `loop`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Label {
    Before(Block),
    Again(Block),
}

/// Whether a branch is likely to be taken, if that is known.
pub type Hint = Option<bool>;

pub enum Item {
    Code { block: Block, negate: bool },
    Moves(Edge),
    Open(Label),
    Close(Label),
    If(Hint),
    Else,
    EndIf,
    Br(Label),
    BrIf(Label, Hint),
    BrTable(Vec<Label>),
    Return,
    Trap,
}

/// The last field of a task is the block that control reaches by falling off its end, if any.
enum Task {
    Tree(Block, Option<Block>),
    Edge(Block, Edge, Option<Block>),
    /// The second arm of an `if`.
    Otherwise(Block, Edge, Option<Block>),
    Item(Item),
}

struct Structurer<'a> {
    function: &'a Function,
    cfg: Cfg,
    cold_edges: SecondaryMap<Block, [bool; 2]>,
    is_header: SecondaryMap<Block, bool>,
    is_follower: SecondaryMap<Block, bool>,
    /// In order, the blocks that follow a block's code, and those that follow its loop.
    followers: SecondaryMap<Block, [Vec<Block>; 2]>,
    tasks: Vec<Task>,
    items: Vec<Item>,
}

/// Which edges of each branch are seldom taken. The empty blocks that say so are gone before structuring.
pub fn cold_edges(function: &Function) -> SecondaryMap<Block, [bool; 2]> {
    let mut cold = SecondaryMap::new();
    for (block, data) in &function.blocks {
        if let Terminator::Branch(_, edges) = &data.terminator {
            cold[block] = edges.each_ref().map(|edge| function.blocks[edge.block].heat != Heat::Normal);
        }
    }
    cold
}

pub fn structure(function: &mut Function, steps: &Steps, cold_edges: SecondaryMap<Block, [bool; 2]>) -> Vec<Item> {
    split_switch_edges(function);
    split_loop_entries(function);
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let (mut is_header, mut is_follower) = (SecondaryMap::new(), SecondaryMap::new());
    let mut followers = SecondaryMap::<Block, [Vec<Block>; 2]>::new();
    loops.loops.values().for_each(|found| is_header[found.header] = true);
    for &block in &cfg.order[1..] {
        let parent = dominators.parent(block).expect("only the entry has no dominator");
        let ways_in = cfg.predecessors(block).iter().filter(|&&from| cfg.position(from) < cfg.position(block)).count();
        let left = loops.enclosing(parent).take_while(|&around| !loops.contains(around, block)).last();
        let is_short_end = function.blocks[block].terminator.edges().is_empty() && steps[block].len() <= 4;
        let from_table = matches!(function.blocks[parent].terminator, Terminator::Switch(..));
        is_follower[block] = ways_in > 1 || from_table || (left.is_some() && !is_short_end);
        match left {
            _ if !is_follower[block] => {}
            Some(left) => followers[loops.loops[left].header][1].push(block),
            None => followers[parent][0].push(block),
        }
    }
    let tasks = vec![Task::Tree(Function::ENTRY, None)];
    let mut structurer =
        Structurer { function, cfg, cold_edges, is_header, is_follower, followers, tasks, items: Vec::new() };
    while let Some(task) = structurer.tasks.pop() {
        structurer.perform(task);
    }
    structurer.items
}

/// `br_table` can move nothing.
fn split_switch_edges(function: &mut Function) {
    for block in function.blocks.keys() {
        if let Terminator::Switch(index, edges) = &function.blocks[block].terminator {
            let (index, mut edges) = (*index, edges.clone());
            let mut split = rustc_hash::FxHashMap::default();
            for edge in edges.iter_mut().filter(|edge| !edge.args.is_empty()) {
                *edge = Edge::from(*split.entry(edge.clone()).or_insert_with(|| {
                    let mover = function.add_block();
                    function.blocks[mover].terminator = Terminator::Jump(edge.clone());
                    mover
                }));
            }
            function.blocks[block].terminator = Terminator::Switch(index, edges);
        }
    }
}

/// The moves that start a loop get a block, which can follow the loop before it.
fn split_loop_entries(function: &mut Function) {
    let cfg = Cfg::new(function);
    for &header in &cfg.order {
        let [from, latch, ..] = *cfg.predecessors(header) else { continue };
        let Terminator::Branch(_, edges) = &function.blocks[from].terminator else { continue };
        let side = usize::from(edges[1].block == header);
        if cfg.position(latch) >= cfg.position(header) && !edges[side].args.is_empty() {
            let mover = function.add_block();
            let edge = std::mem::replace(&mut function.blocks[from].terminator.edges_mut()[side], mover.into());
            function.blocks[mover].terminator = Terminator::Jump(edge);
            function.blocks[mover].heat = function.blocks[header].heat;
        }
    }
}

impl Structurer<'_> {
    fn perform(&mut self, task: Task) {
        match task {
            Task::Tree(block, next) => {
                let mut next = self.wrap(block, 1, next);
                if self.is_header[block] {
                    self.items.push(Item::Open(Label::Again(block)));
                    self.tasks.push(Task::Item(Item::Close(Label::Again(block))));
                }
                next = self.wrap(block, 0, next);
                self.node(block, next);
            }
            Task::Edge(from, edge, next) => {
                let (label, target) = (self.label(from, edge.block), edge.block);
                self.items.extend((!edge.args.is_empty()).then_some(Item::Moves(edge)));
                match label {
                    None => self.tasks.push(Task::Tree(target, next)),
                    Some(label) if Some(label) == next.map(Label::Before) => {}
                    Some(label) => self.items.push(Item::Br(label)),
                }
            }
            Task::Otherwise(from, edge, next) => {
                let has_left =
                    matches!(self.items.last(), Some(Item::Br(_) | Item::BrTable(_) | Item::Return | Item::Trap));
                if has_left || next.is_none() {
                    self.items.push(Item::EndIf);
                } else {
                    self.items.push(Item::Else);
                    self.tasks.push(Task::Item(Item::EndIf));
                }
                self.tasks.push(Task::Edge(from, edge, next));
            }
            Task::Item(item) => self.items.push(item),
        }
    }

    /// Opens a `block` for each follower. Returns what the code inside them all falls into.
    fn wrap(&mut self, block: Block, which: usize, mut next: Option<Block>) -> Option<Block> {
        for &follower in self.followers[block][which].iter().rev() {
            self.items.push(Item::Open(Label::Before(follower)));
            self.tasks.push(Task::Tree(follower, next));
            self.tasks.push(Task::Item(Item::Close(Label::Before(follower))));
            next = Some(follower);
        }
        next
    }

    /// None if the target is emitted in place.
    fn label(&self, from: Block, to: Block) -> Option<Label> {
        if self.cfg.position(to) <= self.cfg.position(from) {
            return Some(Label::Again(to));
        }
        self.is_follower[to].then_some(Label::Before(to))
    }

    fn node(&mut self, block: Block, next: Option<Block>) {
        let terminator = &self.function.blocks[block].terminator;
        if let Terminator::Branch(_, edges) = terminator {
            return self.branch(block, edges, next);
        }
        self.items.push(Item::Code { block, negate: false });
        match terminator {
            Terminator::Jump(edge) => self.tasks.push(Task::Edge(block, edge.clone(), next)),
            Terminator::Switch(_, edges) => {
                let labels = edges.iter().map(|edge| self.label(block, edge.block).expect("a case is a follower"));
                self.items.push(Item::BrTable(labels.collect()));
            }
            Terminator::Return(_) => self.items.push(Item::Return),
            _ => self.items.push(Item::Trap),
        }
    }

    fn branch(&mut self, block: Block, edges: &[Edge; 2], next: Option<Block>) {
        let bare = |edge: &Edge| self.label(block, edge.block).filter(|_| edge.args.is_empty());
        let falls = |edge: &Edge| next.is_some() && bare(edge) == next.map(Label::Before);
        let cold = self.cold_edges[block];
        let ends = |edge: &Edge| self.function.blocks[edge.block].terminator.edges().is_empty();
        // The edge that is tested for: one that `br_if` can take, or else the one that makes the shorter `if`.
        let rank = |side: usize| {
            let edge = &edges[side];
            let is_labelled = self.label(block, edge.block).is_some();
            (!falls(edge), bare(edge).is_some(), cold[side], is_labelled || ends(edge))
        };
        let negate = rank(1) > rank(0);
        let (taken, other) = (&edges[usize::from(negate)], &edges[usize::from(!negate)]);
        let hint = (cold[0] != cold[1]).then_some(cold[usize::from(!negate)]);
        let (label, other_falls) = (bare(taken), falls(other));
        self.items.push(Item::Code { block, negate });
        if let Some(label) = label {
            self.items.push(Item::BrIf(label, hint));
            self.tasks.push(Task::Edge(block, other.clone(), next));
        } else {
            self.items.push(Item::If(hint));
            let rest = Task::Otherwise(block, other.clone(), next);
            self.tasks.push(if other_falls { Task::Item(Item::EndIf) } else { rest });
            self.tasks.push(Task::Edge(block, taken.clone(), next));
        }
    }
}
