//! The call graph, and the calling convention that it gives each function.
//!
//! The shadow stack's top and the recursion budget are hidden parameters, so no return, throw or trap has anything to
//! restore. All functions in the table share one convention.

use super::{Reach, helper, is_compact};
use crate::components::cycles;
use jz_ir::{FuncId, Function, Module, Op, OrderedSet, Raw, Settings, Terminator, Value};

#[derive(Clone, Copy)]
pub enum Callee {
    Direct(FuncId),
    Table,
}

#[derive(Clone, Copy, Default)]
pub struct Convention {
    /// It may run the collector, so it needs the top of the shadow stack.
    pub collects: bool,
    /// It passes the recursion budget on, or debits it.
    pub has_budget: bool,
    /// A `Check` may be waiting for it, so it throws by setting the flag and returning. Otherwise it traps.
    pub under_try: bool,
    /// That `Check` may be the program's own, and not only the one that reports an uncaught exception.
    pub is_caught: bool,
    pub may_throw: bool,
    pub recursive: bool,
    /// Outside any `try`, it is on a cycle of tail calls. It takes the number of those that may still follow.
    pub counts_calls: bool,
    pub calls_host: bool,
    /// Only the host calls it, so it makes its hidden parameters itself.
    pub is_root: bool,
}

impl Convention {
    pub fn sets_flag(self) -> bool {
        self.under_try && self.may_throw
    }

    /// Engines do not let code catch their own stack overflow.
    pub fn debits_budget(self) -> bool {
        self.is_caught && self.recursive
    }

    /// Endless recursion must end in an error, so a tail call needs something else to run out.
    pub fn may_tail_call(self) -> bool {
        self.debits_budget() || self.counts_calls
    }

    /// The host may call back, which is recursion too.
    pub fn may_check_stack(self) -> bool {
        self.collects && (self.recursive || self.calls_host)
    }
}

pub struct Calls {
    functions: OrderedSet<FuncId>,
    /// For each function, and last for the table.
    conventions: Vec<Convention>,
    /// The host may run the collector by calling an export.
    pub host_collects: bool,
}

impl Calls {
    pub fn new(module: &Module, settings: &Settings, reach: &Reach) -> Self {
        let table = reach.functions.len();
        let reporter = module.program.trace.as_ref().and_then(|trace| trace.hooks).map(|hooks| hooks.root);
        // WASI never calls back.
        let may_call_back = settings.host == jz_ir::Host::Js;
        let node = |id: FuncId| reach.functions.get_index_of(&id).expect("callees are reached");
        let entries: Vec<_> = reach.entries.iter().map(|&entry| node(entry)).collect();
        let mut nodes = vec![Convention::default(); table + 1];
        let mut callees = vec![Vec::new(); table + 1];
        let (mut callers, mut unchecked_callers) = (callees.clone(), callees.clone());
        let mut tail_callees = callees.clone();
        for (caller, &id) in reach.functions.iter().enumerate() {
            let function = &module.program.functions[id];
            nodes[caller].is_root = !reach.called.contains(&id);
            for block in function.blocks.values() {
                let compact = is_compact(settings, function, block.heat);
                let checked = block.insts.last().filter(|_| matches!(block.terminator, Terminator::Check(_)));
                for value in &block.insts {
                    let (inst, is_checked) = (&function.values[*value], checked == Some(value));
                    nodes[caller].may_throw |= inst.op == Op::Throw && !is_checked;
                    nodes[caller].collects |= inst.op == Op::Raw(Raw::GatherRoots);
                    nodes[caller].calls_host |= may_call_back && matches!(inst.op, Op::CallHost(_));
                    if let Op::Call(callee) = inst.op
                        && block.insts.last() == Some(value)
                        && returns(function, &block.terminator, *value)
                        && !reach.entries.contains(&callee)
                    {
                        tail_callees[caller].push(node(callee));
                    }
                    let callee = match inst.op {
                        Op::Call(callee) => Some(node(callee)),
                        Op::CallIndirect => Some(table),
                        op => helper(&module.program, op, inst.args.len(), compact).map(node),
                    };
                    if let Some(callee) = callee {
                        callees[caller].push(callee);
                        callers[callee].push(caller);
                        nodes[callee].under_try |= is_checked;
                        nodes[callee].is_caught |= is_checked && Some(id) != reporter;
                        unchecked_callers[callee].extend((!is_checked).then_some(caller));
                    }
                }
            }
        }
        for &entry in &entries {
            callees[table].push(entry);
            callers[entry].push(table);
            unchecked_callers[entry].push(table);
        }
        cycles(&callees).into_iter().flatten().for_each(|member| nodes[member].recursive = true);
        spread(&mut nodes, &callees, |node| Some(&mut node.under_try));
        spread(&mut nodes, &callees, |node| Some(&mut node.is_caught));
        for member in cycles(&tail_callees).into_iter().flatten().filter(|_| settings.tail_calls) {
            nodes[member].counts_calls = !nodes[member].is_caught;
        }

        let host_collects = may_call_back && !reach.imports.is_empty() && nodes.iter().any(|node| node.collects);
        for node in &mut nodes {
            node.collects |= node.calls_host && host_collects;
            node.has_budget = node.debits_budget() || node.counts_calls;
        }
        spread(&mut nodes, &callers, |node| node.is_caught.then_some(&mut node.has_budget));
        nodes[table].has_budget |= entries.iter().any(|&entry| nodes[entry].has_budget);
        spread(&mut nodes, &callers, |node| Some(&mut node.collects));
        nodes.iter_mut().for_each(|node| node.may_throw |= node.debits_budget() || node.may_check_stack());
        spread(&mut nodes, &unchecked_callers, |node| Some(&mut node.may_throw));
        nodes[table].under_try |= entries.iter().any(|&entry| nodes[entry].sets_flag());
        Self { functions: reach.functions.clone(), conventions: nodes, host_collects }
    }

    pub fn of(&self, callee: Callee) -> Convention {
        match callee {
            Callee::Direct(id) => self.conventions[self.functions.get_index_of(&id).expect("callees are reached")],
            Callee::Table => self.conventions[self.functions.len()],
        }
    }

    /// Whether a call passes the budget, and whether it passes the top of the shadow stack, after its arguments.
    pub fn hidden_params(&self, reach: &Reach, callee: Callee) -> (bool, bool) {
        let convention = match callee {
            Callee::Direct(id) if reach.entries.contains(&id) => self.of(Callee::Table),
            _ => self.of(callee),
        };
        (convention.has_budget && !convention.is_root, convention.collects && !convention.is_root)
    }

    pub fn can_overflow(&self) -> bool {
        self.conventions.iter().any(|node| node.debits_budget() || node.may_check_stack())
    }
}

/// Whether all that is left to do is to return the value.
pub fn returns(function: &Function, terminator: &Terminator, value: Value) -> bool {
    let Terminator::Jump(edge) = terminator else { return *terminator == Terminator::Return(Some(value)) };
    let next = &function.blocks[edge.block];
    let param = edge.args.iter().position(|&arg| arg == value).map_or(value, |index| next.params[index]);
    next.insts.is_empty() && next.terminator == Terminator::Return(Some(param))
}

/// Sets a flag on every node that the edges lead to from one that has it, through nodes that can have it.
fn spread(nodes: &mut [Convention], edges: &[Vec<usize>], flag: fn(&mut Convention) -> Option<&mut bool>) {
    let mut pending: Vec<_> = (0..nodes.len()).filter(|&node| flag(&mut nodes[node]).is_some_and(|set| *set)).collect();
    while let Some(node) = pending.pop() {
        for &next in &edges[node] {
            if flag(&mut nodes[next]).is_some_and(|set| !std::mem::replace(set, true)) {
                pending.push(next);
            }
        }
    }
}
