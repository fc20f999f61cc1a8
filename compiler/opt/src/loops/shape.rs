//! Changes to the shape of loops: a test before entry, rotation, and full unrolling.

use super::edit::{Cursor, Redefinitions};
use super::graph::{Graph, funnel};
use super::induction::Induction;
use super::linear::Linear;
use crate::Effects;
use crate::tracks::checkpoints::Latest;
use jz_ir::loops::{Loop, LoopId};
use jz_ir::{Block, Edge, Function, Heat, Op, Prim, Terminator, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most instructions in a header that is copied.
const LARGEST_HEADER: usize = 24;

type Renaming = FxHashMap<Value, Value>;

fn renamed(renaming: &Renaming, value: Value) -> Value {
    renaming.get(&value).copied().unwrap_or(value)
}

fn copy_params(function: &mut Function, source: Block, block: Block) -> Vec<Value> {
    let params = function.blocks[source].params.clone();
    params.into_iter().map(|param| function.add_param(block, function.ty(param))).collect()
}

/// Appends the instructions of `source`, with `args` for its parameters, and returns the terminator that would follow.
fn replay(at: &mut Cursor, source: Block, args: &[Value], renaming: &mut Renaming) -> Terminator {
    renaming.extend(at.function.blocks[source].params.iter().copied().zip(args.iter().copied()));
    for value in at.function.blocks[source].insts.clone() {
        let copy = at.copy(value, |arg| renamed(renaming, arg));
        renaming.insert(value, copy);
    }
    let mut terminator = at.function.blocks[source].terminator.clone();
    terminator.map_uses(|value| renamed(renaming, value));
    terminator
}

/// Notes that `block` now defines all that `source` does.
fn redefine(function: &Function, source: Block, block: Block, renaming: &Renaming, redefinitions: &mut Redefinitions) {
    for &value in function.blocks[source].params.iter().chain(&function.blocks[source].insts) {
        redefinitions.add(function, value, block, renaming[&value]);
    }
}

/// If a small header tests whether to go on: its preheader, and the index of the edge that leaves.
fn top_test(function: &Function, graph: &Graph, id: LoopId) -> Option<(Block, usize)> {
    let data = &function.blocks[graph.loops.loops[id].header];
    let Terminator::Branch(_, edges) = &data.terminator else { return None };
    let preheader =
        graph.preheader(id).filter(|&block| matches!(function.blocks[block].terminator, Terminator::Jump(_)))?;
    let exit = edges.iter().position(|edge| !graph.loops.contains(id, edge.block))?;
    let is_usable = data.insts.len() <= LARGEST_HEADER && function.blocks[edges[exit].block].heat != Heat::Unexpected;
    is_usable.then_some((preheader, exit))
}

/// Repeats the test of each loop that has guards or loads before its preheader, which then runs only if the body does.
/// Returns the headers of the loops for which that holds.
pub fn test_before_entry(function: &mut Function, graph: &Graph, effects: &Effects) -> FxHashSet<Block> {
    let (mut entered, mut tests) = (FxHashSet::default(), Vec::new());
    for (id, data) in &graph.loops.loops {
        let ops = |block: Block| function.blocks[block].insts.iter().map(|&value| function.values[value].op);
        let may_leave = |op: Op| op == Op::Guard || crate::Location::read_by(op).is_some();
        let is_repeatable =
            |op: Op| op.is_removable() && !op.allocates() || matches!(op, Op::Guard | Op::Checkpoint(_));
        if !data.blocks.iter().flat_map(|&block| ops(block)).any(may_leave) || !ops(data.header).all(is_repeatable) {
            continue;
        }
        let Some((preheader, exit)) = top_test(function, graph, id) else { continue };
        let counter = Induction::new(function, graph, id).and_then(|induction| induction.counter(function, graph));
        if counter.and_then(|counter| counter.trips()).is_none_or(|trips| trips == 0) {
            tests.push((id, preheader, exit));
        }
        entered.insert(data.header);
    }
    let mut redefinitions = Redefinitions::default();
    let latest = Latest::new(function, &graph.cfg, effects);
    for &(id, preheader, exit) in &tests {
        let header = graph.loops.loops[id].header;
        restate_checkpoint(function, graph, &latest, id);
        let [test, after] = [(); 2].map(|()| function.add_block());
        let first = function.blocks[preheader].terminator.edges()[0].args.clone();
        let params = function.blocks[header].params.clone();
        // Both ways out run the header once more, so that no value of it has to be kept, and its checkpoint holds.
        let args = copy_params(function, header, after);
        let mut renaming = Renaming::default();
        let terminator = replay(&mut Cursor::new(function, after), header, &args, &mut renaming);
        let values = &function.values;
        function.blocks[after].insts.retain(|&value| values[value].op != Op::Guard);
        function.blocks[after].terminator = Terminator::Jump(terminator.edges()[exit].clone());
        redefine(function, header, after, &renaming, &mut redefinitions);
        function.blocks[header].terminator.edges_mut()[exit] = Edge::new(after, &params);

        let mut terminator = replay(&mut Cursor::new(function, test), header, &first, &mut renaming);
        terminator.edges_mut()[1 - exit] = Edge::new(header, &first);
        function.blocks[test].terminator = terminator;
        function.blocks[preheader].terminator = Terminator::Jump(test.into());
        funnel(function, &[test], header);
    }
    if !tests.is_empty() {
        redefinitions.repair(function);
    }
    entered
}

/// Where the ways out of a loop meet, the checkpoint of its header is about to be one of two, so it is repeated there.
fn restate_checkpoint(function: &mut Function, graph: &Graph, latest: &Latest, id: LoopId) {
    let data = &graph.loops.loops[id];
    let Some(checkpoint) =
        latest.at_end[data.header].filter(|found| function.blocks[data.header].insts.contains(found))
    else {
        return;
    };
    for &block in data.blocks.iter().flat_map(|&block| graph.dominators.children(block)) {
        let is_meeting = !graph.loops.contains(id, block) && graph.cfg.predecessors(block).len() > 1;
        if is_meeting && latest.at_start[block] == Some(checkpoint) {
            let copy = function.values.push(function.values[checkpoint].clone());
            crate::edit::prepend(function, block, copy);
        }
    }
}

/// Moves the test of each loop to its end, so that an iteration takes one jump. No checkpoint may be left.
pub fn rotate(function: &mut Function) -> bool {
    let graph = Graph::canonical(function);
    let mut redefinitions = Redefinitions::default();
    let mut changed = false;
    for (id, data) in &graph.loops.loops {
        let is_innermost = data.blocks.iter().all(|&block| graph.loops.innermost(block) == Some(id));
        let Some((preheader, exit)) = top_test(function, &graph, id).filter(|_| is_innermost) else { continue };
        let body = function.blocks[data.header].terminator.edges()[1 - exit].block;
        if function.blocks[body].insts.is_empty() && data.blocks.len() == 2 {
            continue;
        }
        let (test, mut renaming) = (function.add_block(), Renaming::default());
        let args = copy_params(function, data.header, test);
        function.blocks[test].terminator = replay(&mut Cursor::new(function, test), data.header, &args, &mut renaming);
        function.blocks[preheader].terminator.edges_mut()[0].block = test;
        redefine(function, data.header, test, &renaming, &mut redefinitions);
        changed = true;
    }
    if changed {
        redefinitions.repair(function);
    }
    changed
}

/// Replaces each innermost loop that runs a few times, and is small, by copies of its body.
pub fn unroll(
    function: &mut Function,
    graph: &Graph,
    is_wanted: impl Fn(&Function, &Loop) -> bool,
    most_insts: usize,
) -> bool {
    const MOST_TRIPS: u32 = 16;
    /// A longer loop that stores is better left to the vectorizer.
    const MOST_STORING_TRIPS: u32 = 4;
    let (mut changed, mut redefinitions) = (false, None::<Redefinitions>);
    for (id, data) in &graph.loops.loops {
        if !is_wanted(function, data) || data.blocks.iter().any(|&block| graph.loops.innermost(block) != Some(id)) {
            continue;
        }
        let Some(induction) = Induction::new(function, graph, id) else { continue };
        let Some(trips) = induction.counter(function, graph).and_then(|counter| counter.trips()) else { continue };
        let exits = graph.exits(function, id);
        let (_, exit) = exits[0];
        let ops = || {
            data.blocks.iter().flat_map(|&block| &function.blocks[block].insts).map(|&value| function.values[value].op)
        };
        let most_trips = if ops().all(|op| op.is_removable() || matches!(op, Op::Guard | Op::Checkpoint(_))) {
            MOST_TRIPS
        } else {
            MOST_STORING_TRIPS
        };
        // The copies of a checkpoint would meet where the copies of another exit do.
        let is_tangled = exits.len() > 1 && ops().any(|op| matches!(op, Op::Checkpoint(_)));
        let is_watched =
            data.blocks.iter().any(|&block| matches!(function.blocks[block].terminator, Terminator::Check(_)));
        if trips > most_trips || is_tangled || is_watched && exits.len() > 1 {
            continue;
        }
        let (size, saves_division) = unrolled_size(function, &data.blocks, &induction);
        if trips as usize * size <= most_insts << u32::from(saves_division) {
            let mut before = induction.preheader;
            for _ in 0..trips {
                let (copies, renaming) = peel(function, &data.blocks, before, exit);
                before = copies[&induction.latch];
                for &block in data.blocks.iter().filter(|_| exits.len() > 1) {
                    redefine(function, block, copies[&block], &renaming, redefinitions.get_or_insert_default());
                }
            }
            let edge = function.blocks[data.header].terminator.edges()[exit].clone();
            function.blocks[data.header].terminator = Terminator::Jump(edge);
            changed = true;
        }
    }
    if let Some(redefinitions) = redefinitions {
        redefinitions.repair(function);
    }
    changed
}

/// The size of one iteration, less what folds once its counters are constants, and whether a division does.
fn unrolled_size(function: &Function, blocks: &[Block], induction: &Induction) -> (usize, bool) {
    let is_counter = |&(param, first, _): &(Value, Value, Value)| {
        function.constant(first).is_some()
            && induction.step(&Linear::atom(param)).is_some_and(|step| step.as_constant().is_some())
    };
    let mut folded: FxHashSet<_> = induction.carried(function).filter(is_counter).map(|(param, ..)| param).collect();
    let (mut size, mut saves_division) = (2 * blocks.len(), false);
    for &value in blocks.iter().flat_map(|&block| &function.blocks[block].insts) {
        let inst = &function.values[value];
        let is_known = |arg: &Value| folded.contains(arg) || function.constant(*arg).is_some();
        if (inst.op.is_pure() || matches!(inst.op, Op::Guard | Op::Assume(_))) && inst.args.iter().all(is_known) {
            saves_division |= matches!(inst.op, Op::Prim(Prim::I32DivU | Prim::I32RemU | Prim::F64Div));
            folded.insert(value);
        } else if !matches!(inst.op, Op::Checkpoint(_) | Op::Prim(Prim::I32Eqz | Prim::UnboxRef | Prim::NumberOrNan)) {
            size += 1;
        }
    }
    (size, saves_division)
}

/// Puts a copy of an iteration whose test is sure to pass after `before`. Returns the copies of blocks and of values.
fn peel(function: &mut Function, blocks: &[Block], before: Block, exit: usize) -> (FxHashMap<Block, Block>, Renaming) {
    let copies: FxHashMap<_, _> = blocks.iter().map(|&block| (block, function.add_block())).collect();
    let mut renaming = Renaming::default();
    for &block in blocks {
        let copy = copies[&block];
        let args = copy_params(function, block, copy);
        let mut terminator = replay(&mut Cursor::new(function, copy), block, &args, &mut renaming);
        if block == blocks[0] {
            terminator = Terminator::Jump(terminator.edges()[1 - exit].clone());
        }
        terminator
            .edges_mut()
            .iter_mut()
            .filter(|edge| edge.block != blocks[0])
            .for_each(|edge| edge.block = copies.get(&edge.block).copied().unwrap_or(edge.block));
        function.blocks[copy].terminator = terminator;
        function.blocks[copy].heat = function.blocks[block].heat;
    }
    function.blocks[before].terminator.edges_mut()[0].block = copies[&blocks[0]];
    (copies, renaming)
}
