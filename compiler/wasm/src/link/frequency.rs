//! Which functions may run many times for one call of an export. The others can be made small at no cost.

use super::Reach;
use jz_ir::cfg::Cfg;
use jz_ir::{FuncId, Heat, Module, Op, OrderedSet, Origin};

/// An export with no loop under it counts too, as the host's loop is then the only one.
pub fn repeated(module: &Module, reach: &Reach, is_recursive: impl Fn(FuncId) -> bool) -> OrderedSet<FuncId> {
    let index = |id: FuncId| reach.functions.get_index_of(&id).expect("callees are reached");
    let mut callees = vec![Vec::new(); reach.functions.len()];
    let (mut callers, mut looping) = (callees.clone(), OrderedSet::default());
    let mut repeated: OrderedSet<_> = reach.entries.iter().copied().map(index).collect();
    for (caller, &id) in reach.functions.iter().enumerate() {
        let function = &module.program.functions[id];
        // The back end adds calls of core.
        repeated.extend((is_recursive(id) || function.traits.origin == Origin::Core).then_some(caller));
        // A block that lies between the ends of a back edge counts as in the loop.
        let (cfg, mut loop_end) = (Cfg::new(function), None);
        for (&block, position) in cfg.order.iter().zip(0..) {
            loop_end = loop_end.max(cfg.predecessors(block).last().map(|&from| cfg.position(from)));
            let (data, is_in_loop) = (&function.blocks[block], loop_end >= Some(position));
            looping.extend((is_in_loop && function.traits.origin == Origin::User).then_some(caller));
            for &inst in data.insts.iter().filter(|_| data.heat == Heat::Normal) {
                if let Op::Call(callee) = function.values[inst].op {
                    callees[caller].push(index(callee));
                    callers[index(callee)].push(caller);
                    repeated.extend(is_in_loop.then(|| index(callee)));
                }
            }
        }
    }
    close(&mut looping, &callers);
    repeated.extend((0..callees.len()).filter(|at| reach.causes[*at].is_none() && !looping.contains(at)));
    close(&mut repeated, &callees);
    repeated.into_iter().map(|at| reach.functions[at]).collect()
}

/// Adds all that the edges lead to.
pub fn close(nodes: &mut OrderedSet<usize>, edges: &[Vec<usize>]) {
    let mut next = 0;
    while let Some(&node) = nodes.get_index(next) {
        nodes.extend(&edges[node]);
        next += 1;
    }
}

/// Whether a call that is added at this depth of loops may stay a call in V8. It inlines only what had been called
/// when it chose to optimize the function, which in one that runs once is during its first long loop.
pub fn call_may_stay(is_repeated: bool, depth: u32) -> bool {
    !is_repeated && depth > 1
}
