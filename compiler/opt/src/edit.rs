//! Small tables and edits that several passes share.

use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::{Block, BlockData, Const, Edge, Function, Heat, Op, Pos, Prim, Terminator, Ty, Value};
use smallvec::SmallVec;

pub use jz_ir::ssa::compact;
pub use jz_ir::tables::{Sources, block_table, filled, value_table};

/// The block that defines each value.
pub fn homes(function: &Function, cfg: &Cfg) -> SecondaryMap<Value, Block> {
    let mut homes = filled(function.values.len(), Function::ENTRY);
    for &block in &cfg.order {
        let data = &function.blocks[block];
        data.params.iter().chain(&data.insts).for_each(|&value| homes[value] = block);
    }
    homes
}

/// Every value that a block's instructions and terminator use.
pub fn uses_in(function: &Function, block: Block) -> impl Iterator<Item = Value> + '_ {
    let data = &function.blocks[block];
    data.insts.iter().flat_map(|&inst| function.values[inst].args.iter().copied()).chain(data.terminator.uses())
}

pub fn use_counts(function: &Function, cfg: &Cfg) -> SecondaryMap<Value, u32> {
    let mut counts = value_table(function);
    for data in cfg.order.iter().map(|&block| &function.blocks[block]) {
        let mut count = |values: &[Value]| values.iter().for_each(|&value| counts[value] += 1);
        data.insts.iter().for_each(|&inst| count(&function.values[inst].args));
        count(data.terminator.operand().as_slice());
        data.terminator.edges().iter().for_each(|edge| count(&edge.args));
    }
    counts
}

/// The edges that lead to each block, as a predecessor and an index among its edges.
pub fn incoming_edges(function: &Function, cfg: &Cfg) -> SecondaryMap<Block, SmallVec<[(Block, usize); 2]>> {
    let mut incoming = block_table::<SmallVec<_>>(function);
    for &block in &cfg.order {
        for (index, edge) in function.blocks[block].terminator.edges().iter().enumerate() {
            incoming[edge.block].push((block, index));
        }
    }
    incoming
}

pub fn edge(function: &Function, (block, index): (Block, usize)) -> &Edge {
    &function.blocks[block].terminator.edges()[index]
}

pub fn edge_mut(function: &mut Function, (block, index): (Block, usize)) -> &mut Edge {
    &mut function.blocks[block].terminator.edges_mut()[index]
}

/// Whether the edge is the second of a `Check`, which cannot be split.
pub fn is_thrown(function: &Function, (block, index): (Block, usize)) -> bool {
    index == 1 && matches!(function.blocks[block].terminator, Terminator::Check(_))
}

/// Puts an empty block on an edge.
pub fn split_edge(function: &mut Function, at: (Block, usize)) -> Block {
    let middle = function.add_block();
    let edge = std::mem::replace(edge_mut(function, at), middle.into());
    function.blocks[middle].heat = function.blocks[edge.block].heat;
    function.blocks[middle].terminator = Terminator::Jump(edge);
    middle
}

/// Adds an instruction as late in a block as it can go: before the one that a `Check` watches.
pub fn append_before_check(function: &mut Function, block: Block, inst: Value) {
    let data = &mut function.blocks[block];
    data.insts.insert(data.insts.len() - usize::from(matches!(data.terminator, Terminator::Check(_))), inst);
}

/// Adds an instruction as early in a block as it can go: after any `Catch`.
pub fn prepend(function: &mut Function, block: Block, inst: Value) {
    let catches = function.blocks[block].insts.first().is_some_and(|&first| function.values[first].op == Op::Catch);
    function.blocks[block].insts.insert(catches.into(), inst);
}

/// Removes the instructions that `keep` rejects, and the `Check` of one. Returns whether there were any.
pub fn retain_insts(data: &mut BlockData, keep: impl FnMut(&Value) -> bool) -> bool {
    let (length, last) = (data.insts.len(), data.insts.last().copied());
    data.insts.retain(keep);
    if data.insts.last().copied() != last {
        drop_check(data);
    }
    data.insts.len() < length
}

/// Turns a `Check` into a jump to its `completed` target.
pub fn drop_check(data: &mut BlockData) {
    if let Terminator::Check(edges) = &data.terminator {
        data.terminator = Terminator::Jump(edges[0].clone());
    }
}

/// A new constant, in the entry block.
pub fn constant(function: &mut Function, constant: Const, ty: Ty) -> Value {
    let value = function.make(Op::Const(constant), &[], ty, Pos::NONE);
    function.blocks[Function::ENTRY].insts.insert(0, value);
    value
}

/// The operands of a value that is the result of `prim`.
pub fn operands_of(function: &Function, value: Value, prim: Prim) -> Option<&[Value]> {
    let inst = &function.values[value];
    (inst.op == Op::Prim(prim)).then_some(&inst.args)
}

/// Whether an operation may run where, and as often as, the program would not have run it.
pub fn is_speculatable(op: Op) -> bool {
    match op {
        // Rules turn it into an integer remainder, which traps, on the strength of facts that may not hold elsewhere.
        Op::Prim(Prim::F64Rem) => false,
        Op::Prim(prim) => prim.is_speculatable() && !prim.exposes_address(),
        // Its range holds wherever its result is put to use, and says nothing of its operand elsewhere.
        Op::Assume(_) => true,
        _ => op.is_pure(),
    }
}

/// Each block's own heat, raised where only colder blocks lead to it and where it cannot but fail.
pub fn heats(function: &Function, cfg: &Cfg) -> SecondaryMap<Block, Heat> {
    let mut heats = block_table::<Heat>(function);
    for &block in &cfg.order[1..] {
        let data = &function.blocks[block];
        let earlier = cfg.predecessors(block).iter().filter(|&&from| cfg.position(from) < cfg.position(block));
        let catches = data.insts.first().is_some_and(|&first| function.values[first].op == Op::Catch);
        let own = if catches || data.terminator == Terminator::Unreachable { Heat::Cold } else { Heat::Normal };
        heats[block] = earlier.map(|&from| heats[from]).min().unwrap_or_default().max(own).max(data.heat);
    }
    heats
}
