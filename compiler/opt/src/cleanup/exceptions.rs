//! Removes handlers that only throw again, and turns a `throw` that is caught on the spot into a jump.

use crate::Effects;
use crate::edit::drop_check;
use crate::memory::alias::root;
use jz_ir::cfg::Cfg;
use jz_ir::{Block, BlockData, Edge, Function, Heat, Op, OrderedMap, Pos, Terminator, Ty, Value};

/// How many jumps a handler may take on its way to the `throw`.
const MAX_JUMPS: usize = 4;

pub fn count_checks(function: &Function) -> usize {
    function.blocks.values().filter(|data| matches!(data.terminator, Terminator::Check(_))).count()
}

pub fn simplify(function: &mut Function, effects: &Effects, cfg: &Cfg) -> bool {
    let (mut changed, mut caught) = (false, Vec::new());
    // Backwards, so that an outer handler is gone before an inner one that leads to it is looked at.
    for &block in cfg.order.iter().rev() {
        let data = &function.blocks[block];
        let (Terminator::Check(edges), Some(&last)) = (&data.terminator, data.insts.last()) else { continue };
        match (only_rethrows(function, effects, edges[1].block), function.values[last].op == Op::Throw) {
            (true, true) => function.blocks[block].terminator = Terminator::Unreachable,
            (true, false) => drop_check(&mut function.blocks[block]),
            (false, true) => caught.push(block),
            (false, false) => continue,
        }
        changed = true;
    }
    jump_to_handlers(function, &caught);
    changed
}

fn only_rethrows(function: &Function, effects: &Effects, handler: Block) -> bool {
    let mut data = &function.blocks[handler];
    let mut exception = data.insts[0];
    for _ in 0..=MAX_JUMPS {
        let matters = |&&inst: &&Value| inst != exception && !effects.is_removable(function.values[inst].op);
        match (data.insts.iter().find(matters).map(|&inst| &function.values[inst]), &data.terminator) {
            (Some(inst), Terminator::Unreachable) => {
                return inst.op == Op::Throw && root(function, inst.args[0]) == exception;
            }
            (None, Terminator::Jump(edge)) => {
                data = &function.blocks[edge.block];
                exception = edge
                    .args
                    .iter()
                    .position(|&arg| root(function, arg) == exception)
                    .map_or(exception, |at| data.params[at]);
            }
            _ => return false,
        }
    }
    false
}

fn jump_to_handlers(function: &mut Function, throwers: &[Block]) {
    let mut targets = OrderedMap::default();
    for &block in throwers {
        let Edge { block: handler, mut args } = function.blocks[block].terminator.edges()[1].clone();
        let throw = function.blocks[block].insts.pop().expect("the block ends in a throw");
        args.push(function.values[throw].args[0]);
        let target = *targets.entry(handler).or_insert_with(|| function.add_block());
        function.blocks[block].terminator = Terminator::Jump(Edge { block: target, args });
    }
    // Last, because a handler may itself be one of the throwers.
    targets.into_iter().for_each(|(handler, target)| move_after_catch(function, handler, target));
}

/// Moves all of a handler but its `Catch` to `target`, which takes the handler's parameters and then the exception.
fn move_after_catch(function: &mut Function, handler: Block, target: Block) {
    let mut rest =
        std::mem::replace(&mut function.blocks[handler], BlockData { heat: Heat::Cold, ..Default::default() });
    let exception = rest.insts.remove(0);
    let mut args: Vec<_> = rest.params.iter().map(|&param| function.add_param(handler, function.ty(param))).collect();
    args.push(function.append(handler, Op::Catch, &[], Ty::Any, Pos::NONE));
    function.values[exception].op = Op::Param;
    rest.params.push(exception);
    function.blocks[target] = rest;
    function.blocks[handler].terminator = Terminator::Jump(Edge::new(target, &args));
}
