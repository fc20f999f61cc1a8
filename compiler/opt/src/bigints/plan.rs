//! Which values are held in parts, and how much of each is needed.

use super::{EQUALITY, Operation, operation};
use crate::calls::graph::callees;
use crate::edit::{Sources, heats, homes, operands_of, use_counts};
use cranelift_entity::{EntitySet, SecondaryMap};
use jz_ir::cfg::Cfg;
use jz_ir::loops::Loops;
use jz_ir::{Block, Function, Heat, Module, Op, OrderedMap, OrderedSet, Prim, Terminator, Ty, Value};

/// How many deferred operations may feed each other. Each slow path repeats them.
const MAX_DEFERRED_DEPTH: u32 = 6;

#[derive(Default)]
pub struct Plan {
    /// In reverse postorder.
    pub blocks: Vec<Block>,
    /// The calls to perform on words.
    pub calls: OrderedMap<Value, &'static Operation>,
    /// The block parameters that get all three parts.
    pub params: OrderedSet<Value>,
    /// More than its word is needed.
    pub exact: EntitySet<Value>,
    pub deferred: EntitySet<Value>,
    /// It gets its cell at once, because a user that needs one runs more often or handles an exception.
    pub eager: EntitySet<Value>,
    /// A `box.ref` that only the calls use.
    pub bypassed: EntitySet<Value>,
}

pub fn unboxed(function: &Function, value: Value) -> Value {
    operands_of(function, value, Prim::BoxRef).map_or(value, |operands| operands[0])
}

impl Plan {
    pub fn new(function: &Function, module: &Module, is_hot: bool) -> Option<Self> {
        let performed = |callee| operation(&module.program.functions[callee]);
        callees(function).filter_map(performed).find(|operation| operation.function != EQUALITY)?;
        let cfg = Cfg::new(function);
        let (heats, loops) = (heats(function, &cfg), Loops::of(&cfg));
        let mut plan = Self { blocks: cfg.order.clone(), ..Self::default() };
        let mut equalities = Vec::new();
        for &block in &cfg.order {
            if heats[block] != Heat::Normal || !is_hot && loops.depth(block) == 0 {
                continue;
            }
            let data = &function.blocks[block];
            let unwatched = data.insts.len() - usize::from(matches!(data.terminator, Terminator::Check(_)));
            for &inst in &data.insts[..unwatched] {
                let Op::Call(callee) = function.values[inst].op else { continue };
                match performed(callee) {
                    Some(operation) if operation.function == EQUALITY => equalities.push((inst, operation)),
                    found => plan.calls.extend(found.map(|operation| (inst, operation))),
                }
            }
        }
        if plan.calls.is_empty() {
            return None;
        }
        let sources = Sources::new(function, &cfg);
        plan.find_params(function, &sources);
        equalities.retain(|&(inst, _)| {
            let operands = || function.values[inst].args.iter().map(|&arg| unboxed(function, arg));
            operands().any(|operand| plan.is_split(operand))
                && operands().all(|operand| {
                    function.ty(operand) == Ty::Ref || super::rewrite::literal(function, operand).is_some()
                })
        });
        plan.calls.extend(equalities);
        plan.find_needs(function, &cfg, &loops, &sources);
        Some(plan)
    }

    /// Whether the value is held in parts.
    pub fn is_split(&self, value: Value) -> bool {
        self.params.contains(&value) || self.calls.get(&value).is_some_and(|operation| operation.high.is_some())
    }

    fn find_params(&mut self, function: &Function, sources: &Sources) {
        let mut receivers = SecondaryMap::<Value, Vec<Value>>::new();
        for data in self.blocks.iter().map(|&block| &function.blocks[block]) {
            if data.insts.first().is_none_or(|&first| function.values[first].op != Op::Catch) {
                data.params
                    .iter()
                    .for_each(|&param| sources.of(param).iter().for_each(|&arg| receivers[arg].push(param)));
            }
        }
        let mut pending: Vec<_> = self.calls.keys().copied().filter(|&call| self.is_split(call)).collect();
        while let Some(value) = pending.pop() {
            pending.extend(receivers[value].iter().filter(|&&param| self.params.insert(param)));
        }
    }

    fn find_needs(&mut self, function: &Function, cfg: &Cfg, loops: &Loops, sources: &Sources) {
        let (homes, counts) = (homes(function, cfg), use_counts(function, cfg));
        let mut other_uses = counts.clone();
        self.calls.keys().flat_map(|&call| &function.values[call].args).for_each(|&arg| other_uses[arg] -= 1);
        let operands = |call: Value| function.values[call].args.iter().map(|&arg| unboxed(function, arg));
        let mut pending = Vec::new();
        let mut depths = SecondaryMap::<Value, u32>::new();
        for &block in &cfg.order {
            let data = &function.blocks[block];
            let mut escapes: Vec<_> = data.terminator.operand().into_iter().collect();
            for &inst in &data.insts {
                if let Some(operation) = self.calls.get(&inst) {
                    pending.extend(operands(inst).filter(|_| operation.guard.is_some()));
                    for &arg in &function.values[inst].args {
                        let may_overflow = self.calls.get(&arg).is_some_and(|operation| operation.may_overflow);
                        if may_overflow && counts[arg] == 1 && homes[arg] == block && depths[arg] < MAX_DEFERRED_DEPTH {
                            self.deferred.insert(arg);
                            depths[inst] = depths[inst].max(depths[arg] + 1);
                        }
                    }
                } else if other_uses[inst] == 0 && self.is_split(unboxed(function, inst)) {
                    self.bypassed.insert(inst);
                } else {
                    escapes.extend(&function.values[inst].args);
                }
            }
            // A loop's exit runs as often as its target.
            let mut escapes: Vec<_> = escapes.into_iter().map(|value| (value, block)).collect();
            for edge in data.terminator.edges() {
                let passed = edge.args.iter().zip(&function.blocks[edge.block].params);
                let place = if loops.depth(edge.block) < loops.depth(block) { edge.block } else { block };
                escapes.extend(passed.filter(|(_, param)| !self.params.contains(*param)).map(|(&arg, _)| (arg, place)));
            }
            for (value, place) in escapes {
                pending.push(value);
                if loops.innermost(place).is_some_and(|id| !loops.contains(id, homes[value])) {
                    self.eager.insert(value);
                }
            }
            if let Terminator::Check(edges) = &data.terminator {
                edges[1].args.iter().for_each(|&value| _ = self.eager.insert(value));
            }
        }
        while let Some(value) = pending.pop() {
            if self.is_split(value) && self.exact.insert(value) {
                match self.calls.get(&value) {
                    Some(operation) => pending.extend(operands(value).filter(|_| operation.may_overflow)),
                    None => pending.extend(sources.of(value)),
                }
            }
        }
    }
}
