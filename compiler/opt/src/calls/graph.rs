//! Who calls whom, among the functions that the module's exports and start function reach.

use crate::edit::{heats, use_counts};
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::loops::Loops;
use jz_ir::{FuncId, Function, Heat, Module, Op, Origin, Reachable};

/// Functions that call each other, or one that no callee calls back.
pub struct Component {
    pub members: Vec<FuncId>,
    pub is_recursive: bool,
}

/// How a function is used.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// Direct calls. It may be too high.
    pub calls: u32,
    /// It is called in some other way too, so it stays in the module with its signature.
    pub is_root: bool,
    /// It may run many times for one call of an export.
    pub is_hot: bool,
    pub is_result_used: bool,
}

pub fn callees(function: &Function) -> impl Iterator<Item = FuncId> + '_ {
    function.insts().filter_map(|(_, inst)| if let Op::Call(callee) = inst.op { Some(callee) } else { None })
}

pub fn reachable(module: &Module) -> Reachable {
    let mut reachable = Reachable::default();
    reachable.extend(module, module.exports.iter().map(|export| export.function).chain(module.start));
    reachable
}

/// Callees before their callers, by Tarjan's algorithm.
pub fn components(module: &Module, reachable: &Reachable) -> Vec<Component> {
    const DONE: u32 = u32::MAX;
    let mut components = Vec::new();
    // The lowest stack depth, from 1, that each function is known to reach.
    let mut lowest = SecondaryMap::<FuncId, u32>::new();
    let (mut open, mut path) = (Vec::new(), Vec::new());
    for &root in &reachable.functions {
        let mut next = Some(root).filter(|&root| lowest[root] == 0);
        loop {
            if let Some(id) = next.take() {
                open.push(id);
                lowest[id] = open.len() as u32;
                path.push((id, lowest[id], callees(&module.program.functions[id]).peekable()));
            }
            let Some((id, depth, pending)) = path.last_mut() else { break };
            match pending.peek() {
                Some(&callee) if lowest[callee] == 0 => next = Some(callee),
                Some(&callee) => {
                    lowest[*id] = lowest[*id].min(lowest[callee]);
                    pending.next();
                }
                None => {
                    if lowest[*id] == *depth {
                        let members = open.split_off(*depth as usize - 1);
                        members.iter().for_each(|&member| lowest[member] = DONE);
                        let is_recursive =
                            members.len() > 1 || callees(&module.program.functions[*id]).any(|it| it == *id);
                        components.push(Component { members: members.into_iter().rev().collect(), is_recursive });
                    }
                    path.pop();
                }
            }
        }
    }
    components
}

pub fn usage(module: &Module, reachable: &Reachable, components: &[Component]) -> SecondaryMap<FuncId, Usage> {
    let mut usage = SecondaryMap::<FuncId, Usage>::new();
    let root = |is_hot| Usage { calls: 0, is_root: true, is_hot, is_result_used: true };
    module.exports.iter().map(|export| export.function).chain(module.start).for_each(|id| usage[id] = root(false));
    reachable.layouts.iter().filter_map(|&layout| module.layouts[layout].entry).for_each(|id| usage[id] = root(true));
    for component in components.iter().rev() {
        for &id in &component.members {
            let function = &module.program.functions[id];
            usage[id].is_hot |= component.is_recursive;
            // The back end adds calls of core.
            if function.traits.origin == Origin::Core {
                (usage[id].is_root, usage[id].is_result_used) = (true, true);
            }
            if callees(function).next().is_none() {
                continue;
            }
            let cfg = Cfg::new(function);
            let loops = Loops::of(&cfg);
            let (heats, counts) = (heats(function, &cfg), use_counts(function, &cfg));
            for &block in &cfg.order {
                let is_hot = (usage[id].is_hot || loops.depth(block) > 0)
                    && heats[block] == Heat::Normal
                    && !function.traits.cold;
                for &inst in &function.blocks[block].insts {
                    if let Op::Call(callee) = function.values[inst].op {
                        usage[callee].calls += 1;
                        usage[callee].is_hot |= is_hot;
                        usage[callee].is_result_used |= counts[inst] > 0;
                    }
                }
            }
        }
    }
    usage
}
