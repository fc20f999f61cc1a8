//! Does without the collector in a module whose calls keep nothing. Allocation then only bumps a pointer, which goes
//! back at the start of each call, and of each iteration of a loop that allocates.
//!
//! - Nothing that outlives a call can point into the heap: no global, no static cell, and no host, as there is no import.
//! - A loop that allocates stores no reference, and carries none of its own round.
//! - Between two rewinds there are few allocations, so the memory in use is within a small factor of the largest.

use super::frequency::close;
use super::{Callee, Calls, Reach, wrap};
use crate::components::cycles;
use crate::propagate::postorder;
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::ssa::Variables;
use jz_ir::{
    Block, Datum, Edge, Field, FuncId, Function, Inst, Kind, Level, Link, Module, Op, OrderedSet, Pos, Prim, Raw,
    Settings, Terminator, Ty, Value, Width,
};

const MAX_ALLOCATIONS: u32 = 64;
/// How deep loops that allocate may nest in a function.
const MAX_DEPTH: usize = 8;

/// What a call may do, if it returns.
#[derive(Clone, Copy, Default)]
struct Summary {
    allocations: u32,
    /// It may put a reference in a cell or a global that existed before.
    keeps: bool,
}

/// A cycle, and the block of it at which nothing that it has allocated is live.
struct Rewind {
    cycle: OrderedSet<Block>,
    at: Block,
}

struct Survey<'a> {
    module: &'a Module,
    reach: &'a Reach,
    /// For each function. None until it is known, and so for a call that closes a cycle.
    summaries: Vec<Option<Summary>>,
    has_handlers: bool,
}

/// Returns whether it changed the module so. `exports` are those that ship.
pub fn replace_collector(module: &mut Module, settings: &Settings, reach: &Reach, calls: &Calls) -> bool {
    // With a limit on memory, the garbage before a rewind could be what does not fit.
    let is_allowed = settings.level != Level::O0 && settings.max_memory.is_none() && !settings.gc_stress;
    let is_closed = reach.imports.is_empty() && module.start.is_none() && !settings.is_relocatable();
    if !(is_allowed && is_closed && reach.links.contains(&Link::StackStart)) {
        return false;
    }
    let has_handlers =
        reach.functions.iter().any(|&id| module.program.functions[id].insts().any(|it| it.1.op == Op::Catch));
    let mut survey = Survey { module, reach, summaries: vec![None; reach.functions.len()], has_handlers };
    let Some(rewinds) = survey.run(calls) else { return false };
    let allocates = |id: &FuncId| reach.functions.contains(id) && calls.of(Callee::Direct(*id)).collects;

    let [bump, limit] = ["bump", "limit"].map(|name| module.program.core_globals[name]);
    for (id, rewinds) in rewinds {
        rewinds.iter().for_each(|rewind| rewind.insert(&mut module.program.functions[id], bump));
    }
    for export in module.exports.iter_mut().filter(|export| allocates(&export.function)) {
        if reach.called.contains(&export.function) {
            export.function = wrap(&mut module.program, export.function);
        }
        let function = &mut module.program.functions[export.function];
        let start = function.make(Op::Raw(Raw::Link(Link::HeapStart)), &[], Ty::I32, Pos::NONE);
        let stores = [bump, limit].map(|global| function.make(Op::StoreGlobal(global), &[start], Ty::Void, Pos::NONE));
        function.blocks[Function::ENTRY].insts.splice(0..0, [start].into_iter().chain(stores));
    }
    super::substitute(module, "refill", "extend");
    if settings.level == Level::Os {
        super::substitute(module, "allocate", "extend");
    }
    true
}

impl Survey<'_> {
    fn index(&self, id: FuncId) -> usize {
        self.reach.functions.get_index_of(&id).expect("callees are reached")
    }

    fn function(&self, index: usize) -> &Function {
        &self.module.program.functions[self.reach.functions[index]]
    }

    fn callees(&self, inst: &Inst) -> impl Iterator<Item = usize> {
        let direct = if let Op::Call(callee) = inst.op { Some(callee) } else { None };
        let indirect =
            self.reach.entries.iter().copied().take(if inst.op == Op::CallIndirect { usize::MAX } else { 0 });
        direct.into_iter().chain(indirect).map(|id| self.index(id))
    }

    fn run(&mut self, calls: &Calls) -> Option<Vec<(FuncId, Vec<Rewind>)>> {
        let (reach, program) = (self.reach, &self.module.program);
        let convention = |id: FuncId| calls.of(Callee::Direct(id));
        let is_endless = |&id: &FuncId| convention(id).collects && convention(id).recursive;
        if reach.entries.len() > MAX_ALLOCATIONS as usize || reach.functions.iter().any(is_endless) {
            return None;
        }
        for name in
            ["allocate", "refill"].into_iter().filter(|name| reach.functions.contains(&program.core_function(name)))
        {
            let index = self.index(program.core_function(name));
            self.summaries[index] = Some(Summary { allocations: 1, keeps: false });
        }
        // The allocator and the collector are about to go.
        let callees = |index: usize| {
            let insts = self.function(index).insts().filter(|_| self.summaries[index].is_none());
            insts.flat_map(|(_, inst)| self.callees(inst)).collect()
        };
        let callees: Vec<Vec<_>> = (0..reach.functions.len()).map(callees).collect();
        let reached_from = |is_for_exception: bool| {
            let exports = self.module.exports.iter().filter(|export| export.only_if_throwing == is_for_exception);
            let mut found: OrderedSet<_> =
                exports.filter_map(|it| reach.functions.get_index_of(&it.function)).collect();
            close(&mut found, &callees);
            found
        };
        let (ordinary, describing) = (reached_from(false), reached_from(true));
        // The exception is read before the next call, unless describing it allocates.
        let exception = program.core_globals["exception"];
        let is_variable =
            |global| global != exception && reach.stored.contains(&global) && is_traced(program.globals[global].ty);
        let is_held =
            |inst: &Inst| matches!(inst.op, Op::LoadGlobal(global) | Op::StoreGlobal(global) if is_variable(global));
        if ordinary.iter().any(|&index| self.function(index).insts().any(|(_, inst)| is_held(inst)))
            || describing.iter().any(|&index| convention(reach.functions[index]).collects)
        {
            return None;
        }
        let has_holders = reach.cells.iter().any(|&cell| self.can_hold(cell));
        let mut rewinds = Vec::new();
        for index in postorder(&callees).into_iter().filter(|index| ordinary.contains(index)) {
            if self.summaries[index].is_none() {
                let (summary, found) =
                    self.summarize(self.function(index), convention(reach.functions[index]).collects)?;
                if summary.allocations > MAX_ALLOCATIONS || summary.keeps && has_holders {
                    return None;
                }
                self.summaries[index] = Some(summary);
                rewinds.push((reach.functions[index], found));
            }
        }
        Some(rewinds)
    }

    /// Whether code could store a reference in the static cell.
    fn can_hold(&self, cell: Datum) -> bool {
        let Datum::Object(id) = cell else { return matches!(cell, Datum::Env(_)) };
        let layout = &self.module.layouts[self.module.layout_of[id].expect("every reachable object has a layout")];
        let is_thrown = |name| self.module.program.globals[self.module.program.core_globals[name]].value == cell;
        let is_error = ["outOfMemoryError", "stackOverflowError", "stringTooLongError"].into_iter().any(is_thrown);
        let has_room = layout.kind == Kind::ARRAY
            || !layout.slots.is_empty()
            || self.reach.found.reads_keys
            || self.reach.found.reads_protos;
        has_room && (self.has_handlers || !is_error)
    }

    fn summarize(&self, function: &Function, collects: bool) -> Option<(Summary, Vec<Rewind>)> {
        let cfg = Cfg::new(function);
        let (mut total, mut blocks) = (Summary::default(), SecondaryMap::<Block, Summary>::new());
        // The most allocations on a path to the end of each block that goes round no loop.
        let mut on_path = SecondaryMap::<Block, u32>::new();
        for &block in &cfg.order {
            let data = &function.blocks[block];
            let mut own = Summary::default();
            for inst in data.insts.iter().map(|&inst| &function.values[inst]) {
                // Recursion does not allocate, but what it stores is not known yet.
                let called = || {
                    self.callees(inst).map(|it| self.summaries[it].unwrap_or(Summary { allocations: 0, keeps: true }))
                };
                own.allocations +=
                    u32::from(inst.op.allocates()) + called().map(|it| it.allocations).max().unwrap_or(0);
                own.keeps |= called().any(|it| it.keeps) || keeps(function, inst);
            }
            // What an error that ends the call needs is allocated once.
            if data.terminator == Terminator::Unreachable && !self.has_handlers {
                own.allocations = 0;
            }
            let before = cfg.predecessors(block).iter().map(|&from| on_path[from]).max().unwrap_or(0);
            (blocks[block], on_path[block]) = (own, own.allocations.saturating_add(before));
            total = Summary { allocations: total.allocations.max(on_path[block]), keeps: total.keeps || own.keeps };
        }
        total.keeps &= !function.traits.quiet;
        let mut rewinds = Vec::new();
        let dominators = Dominators::new(&cfg);
        let mut regions = Vec::from_iter(collects.then(|| (OrderedSet::from_iter(cfg.order.iter().copied()), 0)));
        while let Some((region, depth)) = regions.pop() {
            let edges = |block: &Block| function.blocks[*block].terminator.edges().iter();
            let within = |block| edges(block).filter_map(|edge| region.get_index_of(&edge.block)).collect();
            for cycle in cycles(&region.iter().map(within).collect::<Vec<_>>()) {
                let mut cycle: OrderedSet<_> = cycle.into_iter().map(|node| region[node]).collect();
                if cycle.iter().all(|&block| blocks[block].allocations == 0) {
                    continue;
                }
                if depth == MAX_DEPTH
                    || total.allocations > MAX_ALLOCATIONS
                    || cycle.iter().any(|&block| blocks[block].keeps)
                {
                    return None;
                }
                cycle.sort_by_key(|&block| cfg.position(block));
                let at = clean_block(function, &dominators, &cycle)?;
                regions.push((cycle.iter().copied().filter(|&block| block != at).collect(), depth + 1));
                rewinds.push(Rewind { cycle, at });
            }
        }
        Some((total, rewinds))
    }
}

fn is_traced(ty: Ty) -> bool {
    matches!(ty, Ty::Ref | Ty::Any)
}

/// Whether the value may refer to a cell in the heap.
fn may_refer(function: &Function, value: Value) -> bool {
    let inst = &function.values[value];
    is_traced(inst.ty) && !matches!(inst.op, Op::Const(_) | Op::Prim(Prim::BoxF64 | Prim::BoxQuiet | Prim::RefFromBool))
}

fn keeps(function: &Function, inst: &Inst) -> bool {
    let is_data = |value: Value| function.values[value].op == Op::Load(Field::Data);
    let is_in_data = |value: Value| is_data(value) || function.values[value].args.iter().any(|&term| is_data(term));
    match inst.op {
        Op::Store(_) | Op::StoreKeyed(_) | Op::StoreItem | Op::StoreGlobal(_) => {
            may_refer(function, inst.args[inst.args.len() - 1])
        }
        Op::Raw(Raw::Store(Width::U32 | Width::U64, _)) => function.constant(inst.args[1]).is_none(),
        Op::Raw(Raw::MemoryCopy) => !is_in_data(inst.args[0]),
        _ => false,
    }
}

/// A block of the cycle at which no reference that the cycle made is live.
fn clean_block(function: &Function, dominators: &Dominators, cycle: &OrderedSet<Block>) -> Option<Block> {
    let mut receivers = SecondaryMap::<Value, Vec<Value>>::new();
    let mut pending = Vec::new();
    for data in cycle.iter().map(|&block| &function.blocks[block]) {
        for &value in data.insts.iter().filter(|&&value| may_refer(function, value)) {
            let inst = &function.values[value];
            match inst.op {
                // Nothing in the cycle stores a reference, so what is loaded is no newer than where it is loaded from.
                Op::Prim(Prim::BoxRef | Prim::UnboxRef | Prim::FillHole)
                | Op::Select
                | Op::Load(_)
                | Op::LoadItem
                | Op::LoadKeyed(_) => {
                    inst.args.iter().for_each(|&arg| receivers[arg].push(value));
                }
                _ => pending.push(value),
            }
        }
        for edge in data.terminator.edges() {
            edge.args
                .iter()
                .zip(&function.blocks[edge.block].params)
                .for_each(|(&arg, &param)| receivers[arg].push(param));
        }
    }
    let mut is_new = SecondaryMap::<Value, bool>::new();
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_new[value], true) {
            pending.extend(&receivers[value]);
        }
    }
    // Where no other block of the cycle dominates, its values can only arrive as parameters.
    cycle.iter().copied().find(|&block| {
        let data = &function.blocks[block];
        dominators.parent(block).is_some_and(|parent| !cycle.contains(&parent))
            && !data.params.iter().any(|&param| is_new[param])
            && data.insts.first().is_none_or(|&first| function.values[first].op != Op::Catch)
    })
}

impl Rewind {
    /// Notes the pointer on each way into the cycle. Blocks that earlier calls have added count as outside it.
    fn insert(&self, function: &mut Function, bump: jz_ir::GlobalId) {
        let mut variables = Variables::default();
        let mark = variables.declare(Ty::I32);
        for from in function.blocks.keys().filter(|block| !self.cycle.contains(block)) {
            for index in 0..function.blocks[from].terminator.edges().len() {
                let edge: Edge = function.blocks[from].terminator.edges()[index].clone();
                if self.cycle.contains(&edge.block) {
                    let way_in = function.add_block();
                    variables.define(
                        mark,
                        way_in,
                        function.append(way_in, Op::LoadGlobal(bump), &[], Ty::I32, Pos::NONE),
                    );
                    function.blocks[way_in].heat = function.blocks[from].heat;
                    function.blocks[way_in].terminator = Terminator::Jump(edge);
                    function.blocks[from].terminator.edges_mut()[index] = way_in.into();
                }
            }
        }
        let cfg = Cfg::new(function);
        let mark = variables.at_start(function, &cfg, mark, self.at);
        let store = function.make(Op::StoreGlobal(bump), &[mark], Ty::Void, Pos::NONE);
        function.blocks[self.at].insts.insert(0, store);
        jz_ir::ssa::remove_redundant_params(function, &cfg);
    }
}
