//! What the optimized code does at each of the user's positions, and how often.
//!
//! Unlikely blocks do not count, and so neither does a cold track. What a built-in does counts at its caller's position.

use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::loops::Loops;
use jz_ir::{
    Block, Field, FuncId, Heat, Module, Op, OrderedMap, Origin, Pos, Prim, Program, Reachable, Terminator, Ty, Value,
};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Frequency {
    #[default]
    Seldom,
    AtStartUp,
    PerCall,
    InLoop,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Work {
    /// Any at all.
    Runs,
    /// Tests what a value is, or calls something that may.
    Decides,
    Allocates,
    /// Finds a property by its key.
    LooksUp,
    CallsIndirectly,
}

/// A function's control flow.
pub struct Shape {
    pub cfg: Cfg,
    pub loops: Loops,
    pub heats: SecondaryMap<Block, Heat>,
}

/// An instruction that calls or allocates.
pub struct Act {
    pub value: Value,
    pub pos: Pos,
    pub op: Op,
    pub is_likely: bool,
    /// No return can follow.
    pub is_doomed: bool,
    pub is_in_loop: bool,
    /// It calls a function of the runtime that gives nothing, so all that this allocates is room for a container to grow.
    pub only_grows: bool,
}

pub struct Surveyed {
    pub shape: Shape,
    pub acts: Vec<Act>,
    pub frequency: Frequency,
}

pub struct Survey {
    pub functions: OrderedMap<FuncId, Surveyed>,
    /// What an indirect call can reach.
    entries: Vec<FuncId>,
    allocators: Vec<FuncId>,
    work: OrderedMap<(Pos, Work), Frequency>,
}

const LOOKUPS: [&str; 7] = ["__dyn_get", "__dyn_set", "__dyn_has", "ownValue", "ownFlags", "put", "remove"];

impl Survey {
    pub fn new(module: &Module) -> Self {
        let mut reachable = Reachable::default();
        reachable.extend(module, module.exports.iter().map(|export| export.function).chain(module.start));
        let program = &module.program;
        let core =
            |names: &[&str]| names.iter().filter_map(|&name| program.core_functions.get(name).copied()).collect();
        let mut survey = Self {
            functions: reachable.functions.iter().map(|&id| (id, survey(program, id))).collect(),
            entries: reachable.layouts.iter().filter_map(|&layout| module.layouts[layout].entry).collect(),
            allocators: core(&["allocate", "refill"]),
            work: OrderedMap::default(),
        };
        survey.spread_frequencies(module);
        survey.attribute(module, &core(&LOOKUPS));
        survey
    }

    pub fn frequency(&self, pos: Pos, work: Work) -> Frequency {
        self.work.get(&(pos, work)).copied().unwrap_or_default()
    }

    pub fn places(&self, wanted: Work) -> impl Iterator<Item = (Pos, Frequency)> {
        self.work.iter().filter(move |((_, work), _)| *work == wanted).map(|(&(pos, _), &frequency)| (pos, frequency))
    }

    pub fn callees<'a>(&'a self, op: &'a Op) -> &'a [FuncId] {
        match op {
            Op::Call(callee) => std::slice::from_ref(callee),
            Op::CallIndirect => &self.entries,
            _ => &[],
        }
    }

    pub fn allocates(&self, op: Op) -> bool {
        op.allocates() || matches!(op, Op::Call(callee) if self.allocators.contains(&callee))
    }

    fn spread_frequencies(&mut self, module: &Module) {
        let exports = module.exports.iter().filter(|export| !export.only_if_throwing);
        let mut pending: Vec<_> = module.start.iter().map(|&start| (start, Frequency::AtStartUp)).collect();
        pending.extend(exports.map(|export| (export.function, Frequency::PerCall)));
        let mut indirect = Frequency::Seldom;
        while let Some((id, frequency)) = pending.pop() {
            if self.functions[&id].frequency >= frequency {
                continue;
            }
            self.functions[&id].frequency = frequency;
            for act in self.functions[&id].acts.iter().filter(|act| act.is_likely) {
                // Recursion is as good as a loop.
                let frequency = if act.is_in_loop || act.op == Op::Call(id) { Frequency::InLoop } else { frequency };
                if act.op != Op::CallIndirect || frequency > indirect {
                    indirect = if act.op == Op::CallIndirect { frequency } else { indirect };
                    pending.extend(self.callees(&act.op).iter().map(|&callee| (callee, frequency)));
                }
            }
        }
    }

    /// The work of each function that has no position of its own.
    fn runtime_work(&self, module: &Module, own: &impl Fn(Op) -> Option<Work>) -> SecondaryMap<FuncId, Vec<Work>> {
        let (mut callers, mut pending) = (SecondaryMap::<FuncId, Vec<FuncId>>::new(), Vec::new());
        for (&id, surveyed) in &self.functions {
            for act in surveyed.acts.iter().filter(|act| act.is_likely && act.pos == Pos::NONE) {
                pending.extend(own(act.op).map(|work| (id, work)));
                if let Op::Call(callee) = act.op {
                    callers[callee].push(id);
                }
            }
        }
        let mut works = SecondaryMap::<FuncId, Vec<Work>>::new();
        while let Some((id, work)) = pending.pop() {
            let is_growth = work == Work::Allocates && only_grows(&module.program, Op::Call(id));
            if !is_growth && !works[id].contains(&work) {
                works[id].push(work);
                pending.extend(callers[id].iter().map(|&caller| (caller, work)));
            }
        }
        works
    }

    fn attribute(&mut self, module: &Module, lookups: &[FuncId]) {
        let own = |op: Op| match op {
            Op::LoadKeyed(_) | Op::StoreKeyed(_) | Op::CallHost(_) => Some(Work::LooksUp),
            Op::Call(callee) if lookups.contains(&callee) => Some(Work::LooksUp),
            Op::CallIndirect => Some(Work::CallsIndirectly),
            _ => self.allocates(op).then_some(Work::Allocates),
        };
        let runtime = self.runtime_work(module, &own);
        let mut found = OrderedMap::<_, Frequency>::default();
        for (&id, Surveyed { shape, frequency, .. }) in &self.functions {
            let function = &module.program.functions[id];
            if *frequency == Frequency::Seldom || function.traits.origin == Origin::Core {
                continue;
            }
            for &block in shape.cfg.order.iter().filter(|&&block| shape.heats[block] == Heat::Normal) {
                let frequency = if shape.loops.depth(block) > 0 { Frequency::InLoop } else { *frequency };
                let insts = function.blocks[block].insts.iter().map(|&value| &function.values[value]);
                for inst in insts.filter(|inst| inst.pos != Pos::NONE) {
                    let called = if let Op::Call(callee) = inst.op { &runtime[callee][..] } else { &[] };
                    let decides = matches!(inst.op, Op::Prim(Prim::IsNumber) | Op::Load(Field::Kind) | Op::Call(_));
                    for work in [Work::Runs]
                        .into_iter()
                        .chain(decides.then_some(Work::Decides))
                        .chain(own(inst.op))
                        .chain(called.iter().copied())
                    {
                        let known = found.entry((inst.pos, work)).or_default();
                        *known = frequency.max(*known);
                    }
                }
            }
        }
        self.work = found;
    }
}

fn only_grows(program: &Program, op: Op) -> bool {
    matches!(op, Op::Call(callee) if program.functions[callee].pos == Pos::NONE && program.functions[callee].result == Ty::Void)
}

fn survey(program: &Program, id: FuncId) -> Surveyed {
    let function = &program.functions[id];
    let cfg = Cfg::new(function);
    let (loops, heats) = (Loops::of(&cfg), jz_opt::heats(function, &cfg));
    let mut returns = SecondaryMap::<Block, bool>::new();
    let ends = cfg.order.iter().filter(|&&block| matches!(function.blocks[block].terminator, Terminator::Return(_)));
    let mut pending: Vec<_> = ends.copied().collect();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut returns[block], true) {
            pending.extend(cfg.predecessors(block));
        }
    }
    let mut acts = Vec::new();
    for &block in &cfg.order {
        let (is_likely, is_in_loop) = (heats[block] == Heat::Normal, loops.depth(block) > 0);
        for &value in &function.blocks[block].insts {
            let (op, pos) = (function.values[value].op, function.values[value].pos);
            if op.may_throw() || matches!(op, Op::LoadKeyed(_) | Op::StoreKeyed(_)) {
                let (is_doomed, only_grows) = (!returns[block] && !is_likely, only_grows(program, op));
                acts.push(Act { value, pos, op, is_likely, is_doomed, is_in_loop, only_grows });
            }
        }
    }
    Surveyed { shape: Shape { cfg, loops, heats }, acts, frequency: Frequency::Seldom }
}
