//! What the loop passes ask of a function's graph.

use cranelift_entity::SecondaryMap;
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::loops::{LoopId, Loops};
use jz_ir::{Block, Edge, Function, Op, Prim, Terminator, Ty, Value, Values};

/// Stale once an edge changes.
pub struct Graph {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl Graph {
    pub fn new(function: &Function) -> Self {
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        Self { cfg, dominators, loops }
    }

    /// Gives every loop one preheader and one latch, each of which ends in a jump to the header.
    pub fn canonical(function: &mut Function) -> Self {
        // What is computed for such an edge cannot stand in the block, after the instruction that is checked.
        for block in function.blocks.keys() {
            if let Terminator::Check(edges) = &function.blocks[block].terminator
                && !edges[0].args.is_empty()
            {
                funnel(function, &[block], edges[0].block);
            }
        }
        let graph = Self::new(function);
        let mut changed = false;
        for (id, data) in &graph.loops.loops {
            let header = data.header;
            if function.blocks[header].insts.first().is_some_and(|&first| function.values[first].op == Op::Catch) {
                continue;
            }
            let (latches, entries): (Vec<_>, Vec<_>) =
                graph.cfg.predecessors(header).iter().partition(|&&from| graph.loops.contains(id, from));
            for group in [entries, latches] {
                if !matches!(group[..], [only] if matches!(function.blocks[only].terminator, Terminator::Jump(_))) {
                    funnel(function, &group, header);
                    changed = true;
                }
            }
        }
        if changed { Self::new(function) } else { graph }
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.loops.innermost(block).is_some_and(|id| self.loops.loops[id].header == block)
    }

    /// The only block outside the loop that leads to its header.
    pub fn preheader(&self, id: LoopId) -> Option<Block> {
        self.only_predecessor(id, false)
    }

    /// The only block of the loop that leads to its header.
    pub fn latch(&self, id: LoopId) -> Option<Block> {
        self.only_predecessor(id, true)
    }

    fn only_predecessor(&self, id: LoopId, inside: bool) -> Option<Block> {
        let all = self.cfg.predecessors(self.loops.loops[id].header).iter().copied();
        let mut found = all.filter(|&from| self.loops.contains(id, from) == inside);
        found.next().filter(|_| found.next().is_none())
    }

    /// The edges that leave the loop, each as its block and its index there.
    pub fn exits(&self, function: &Function, id: LoopId) -> Vec<(Block, usize)> {
        let edges = |block: Block| function.blocks[block].terminator.edges().iter().enumerate();
        let blocks = self.loops.loops[id].blocks.iter();
        let all = blocks.flat_map(|&block| edges(block).map(move |(index, edge)| (block, index, edge.block)));
        all.filter(|&(.., target)| !self.loops.contains(id, target)).map(|(block, index, _)| (block, index)).collect()
    }

    /// Those of them that do not just throw.
    pub fn normal_exits(&self, function: &Function, id: LoopId) -> Vec<(Block, usize)> {
        let throws =
            |exit| function.blocks[crate::edit::edge(function, exit).block].terminator == Terminator::Unreachable;
        self.exits(function, id).into_iter().filter(|&exit| !throws(exit)).collect()
    }

    /// The edges that lead to a block, each as its block and its index there.
    pub fn edges_to(&self, function: &Function, block: Block) -> Vec<(Block, usize)> {
        let mut sources = self.cfg.predecessors(block).to_vec();
        sources.dedup();
        let edges =
            |from: Block| function.blocks[from].terminator.edges().iter().enumerate().map(move |edge| (from, edge));
        sources
            .into_iter()
            .flat_map(edges)
            .filter(|(_, (_, edge))| edge.block == block)
            .map(|(from, (at, _))| (from, at))
            .collect()
    }

    /// Those edges, each with its argument for a parameter of the block.
    pub fn incoming(&self, function: &Function, block: Block, param: Value) -> Vec<(Block, usize, Value)> {
        let position = function.blocks[block].params.iter().position(|&each| each == param).expect("it is the block's");
        let with_arg = |(from, edge)| (from, edge, crate::edit::edge(function, (from, edge)).args[position]);
        self.edges_to(function, block).into_iter().map(with_arg).collect()
    }

    /// The block that defines each value.
    pub fn homes(&self, function: &Function) -> SecondaryMap<Value, Option<Block>> {
        let mut homes = crate::edit::value_table(function);
        for &block in &self.cfg.order {
            let data = &function.blocks[block];
            data.params.iter().chain(&data.insts).for_each(|&value| homes[value] = Some(block));
        }
        homes
    }
}

/// Sends the edges from `sources` to `target` through one new block, and returns it.
pub fn funnel(function: &mut Function, sources: &[Block], target: Block) -> Block {
    let block = function.add_block();
    let params = function.blocks[target].params.clone();
    let mut args = Values::new();
    if sources.len() > 1 {
        args.extend(params.iter().map(|&param| function.add_param(block, function.ty(param))));
    }
    for &source in sources {
        for edge in function.blocks[source].terminator.edges_mut().iter_mut().filter(|edge| edge.block == target) {
            edge.block = block;
            if sources.len() == 1 {
                args = std::mem::take(&mut edge.args);
            }
        }
    }
    function.blocks[block].heat = function.blocks[target].heat;
    function.blocks[block].terminator = Terminator::Jump(Edge { block: target, args });
    block
}

/// For each double, the doubles that it is made from by an operation that takes integers to integers.
pub struct Sources {
    arguments: SecondaryMap<Value, Values>,
}

impl Sources {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut arguments = SecondaryMap::<Value, Values>::new();
        for edge in cfg.order.iter().flat_map(|&block| function.blocks[block].terminator.edges()) {
            for (&param, &arg) in function.blocks[edge.block].params.iter().zip(&edge.args) {
                if function.ty(param) == Ty::F64 {
                    arguments[param].push(arg);
                }
            }
        }
        Self { arguments }
    }

    pub fn of<'a>(&'a self, function: &'a Function, value: Value) -> &'a [Value] {
        use Prim::*;
        let inst = &function.values[value];
        match inst.op {
            _ if inst.ty != Ty::F64 => &[],
            Op::Param => &self.arguments[value],
            Op::Select => &inst.args[1..],
            Op::Assume(_) | Op::Prim(F64Add | F64Sub | F64Mul | F64Rem | F64Min | F64Max | F64Neg | F64Abs) => {
                &inst.args
            }
            _ => &[],
        }
    }

    /// The seeds, and all that is made from them.
    pub fn spread(&self, function: &Function, cfg: &Cfg, is_seed: impl Fn(Value) -> bool) -> SecondaryMap<Value, bool> {
        self.spread_until(function, cfg, is_seed, |_| false)
    }

    /// The same, but not to or through the values at which it `stops`.
    pub fn spread_until(
        &self,
        function: &Function,
        cfg: &Cfg,
        is_seed: impl Fn(Value) -> bool,
        stops: impl Fn(Value) -> bool,
    ) -> SecondaryMap<Value, bool> {
        let mut users = SecondaryMap::<Value, Values>::new();
        let mut pending = Vec::new();
        for data in cfg.order.iter().map(|&block| &function.blocks[block]) {
            for &value in data.params.iter().chain(&data.insts).filter(|&&value| function.ty(value) == Ty::F64) {
                self.of(function, value).iter().for_each(|&source| users[source].push(value));
                pending.extend(is_seed(value).then_some(value));
            }
        }
        let mut marked = SecondaryMap::new();
        while let Some(value) = pending.pop() {
            if !stops(value) && !std::mem::replace(&mut marked[value], true) {
                pending.extend(&users[value]);
            }
        }
        marked
    }
}
