//! Partial escape analysis: where an allocation need not exist yet.
//!
//! An *object* is an allocation, or a block parameter that only receives objects of one shape. It is *virtual* from its
//! definition until it escapes on the path taken, and is then allocated with the fields that it has by then. That removes
//! an allocation that never escapes, sinks one that seldom does, and folds a constructor's stores into its `New`.
//!
//! - Where a virtual path meets an escaped one and the object is still live, it is allocated on the way in.
//! - A virtual parameter takes over the object that it is passed, which must be dead from there on. So there is never
//!   more than one name for a virtual object, and no path allocates it twice.
//! - An allocation that a `Check` watches is removed or left alone, but not moved, so that its handler still applies.
//!   One that a `Check` can follow might move into or past a `try`, so it passes nothing but stores to its own fields.
//! - An object held by another escapes into it. The next run, with the holder gone, takes it further.

use super::scalars::{self, Access, access};
use crate::Context;
use crate::edit::{Sources, edge, heats, is_thrown, value_table};
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::{Block, Function, Heat, Module, Op, Prim, Terminator, Value};

const MAX_FIELDS: usize = 48;
/// The most copies of one allocation on usual paths, and on all.
const MAX_USUAL_COPIES: usize = 3;
const MAX_COPIES: usize = 32;
/// How many blocks may be visited: so many, and some more for each block of the function.
const STEPS: usize = 60_000;
const STEPS_PER_BLOCK: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// A virtual object can answer it.
    Local,
    Escape,
    /// As an argument of the edge with this index, for the parameter.
    Passed(usize, Value),
}

pub(super) struct Object {
    pub value: Value,
    /// An allocation whose operation and operand types it shares.
    pub model: Value,
    home: Block,
    is_watched: bool,
    /// In order within each block.
    uses: Vec<(Block, Use)>,
    /// False once it is to be left as it is.
    pub is_virtual: bool,
    /// The blocks at whose start it has escaped.
    pub escaped_in: Vec<Block>,
    /// The edges on which it must be allocated.
    pub allocated_on: Vec<(Block, usize)>,
}

pub(super) struct Objects {
    pub list: Vec<Object>,
    /// Also maps an object's `box.ref`.
    pub index_of: SecondaryMap<Value, Option<u32>>,
}

impl Objects {
    pub fn find(&self, value: Value) -> Option<usize> {
        self.index_of[value].map(|index| index as usize).filter(|&index| self.list[index].is_virtual)
    }

    fn add(&mut self, value: Value, model: Value, is_watched: bool) {
        self.index_of[value] = Some(self.list.len() as u32);
        let (uses, escaped_in, allocated_on) = Default::default();
        let home = Function::ENTRY;
        self.list.push(Object { value, model, home, is_watched, uses, is_virtual: true, escaped_in, allocated_on });
    }
}

pub fn run(function: &mut Function, cx: &mut Context) -> bool {
    if !super::is_managed(function) || !function.insts().any(|(_, inst)| inst.op.allocates()) {
        return false;
    }
    let cfg = Cfg::new(function);
    jz_ir::ssa::clear_unreachable(function, &cfg);
    if super::dead_fields::run(function, cx.module) {
        crate::cleanup::dead::remove(function, &cx.effects, &cfg);
    }
    let sources = Sources::new(function, &cfg);
    let mut objects = find_objects(function, &cfg, &sources);
    record_uses(function, cx.module, &cfg, &mut objects);
    let (heats, steps) = (heats(function, &cfg), STEPS + STEPS_PER_BLOCK * cfg.order.len());
    let marks = vec![Marks::default(); function.blocks.len()];
    let precedes_check = precede_checks(function, &cfg);
    Planner { function, cfg: &cfg, sources: &sources, heats, precedes_check, objects: &mut objects, marks, steps }
        .run();
    let found = objects.list.iter().any(|object| object.is_virtual);
    if found {
        scalars::replace(function, cx.module, &cfg, &objects);
    }
    found
}

/// The blocks from which a `Check` can be reached.
fn precede_checks(function: &Function, cfg: &Cfg) -> SecondaryMap<Block, bool> {
    let is_check = |block: &Block| matches!(function.blocks[*block].terminator, Terminator::Check(_));
    let mut pending: Vec<_> = cfg.order.iter().copied().filter(is_check).collect();
    let mut precedes = SecondaryMap::new();
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut precedes[block], true) {
            pending.extend(cfg.predecessors(block));
        }
    }
    precedes
}

/// Allocations, and optimistically each parameter whose first argument is an object.
fn find_objects(function: &Function, cfg: &Cfg, sources: &Sources) -> Objects {
    let mut objects = Objects { list: Vec::new(), index_of: value_table(function) };
    for &block in &cfg.order {
        let (data, before) = (&function.blocks[block], objects.list.len());
        for &param in data.params.iter().filter(|&&param| function.ty(param) == jz_ir::Ty::Ref) {
            if let Some(first) = sources.of(param).first().and_then(|&arg| objects.find(arg)) {
                let is_watched =
                    sources.of(param).iter().filter_map(|&arg| objects.find(arg)).any(|at| objects.list[at].is_watched);
                objects.add(param, objects.list[first].model, is_watched);
            }
        }
        for &value in &data.insts {
            let inst = &function.values[value];
            if inst.op.allocates() && inst.args.len() <= MAX_FIELDS {
                objects.add(
                    value,
                    value,
                    matches!(data.terminator, Terminator::Check(_)) && data.insts.last() == Some(&value),
                );
            } else if inst.op == Op::Prim(Prim::BoxRef) {
                objects.index_of[value] = objects.index_of[inst.args[0]];
            }
        }
        objects.list[before..].iter_mut().for_each(|object| object.home = block);
    }
    objects
}

fn record_uses(function: &Function, module: &Module, cfg: &Cfg, objects: &mut Objects) {
    for &block in &cfg.order {
        let data = &function.blocks[block];
        for inst in
            data.insts.iter().map(|&inst| &function.values[inst]).filter(|inst| inst.op != Op::Prim(Prim::BoxRef))
        {
            // Backwards, so that a store of an object in itself is first an escape.
            for (index, &arg) in inst.args.iter().enumerate().rev() {
                if let Some(object) = objects.find(arg).map(|at| &mut objects.list[at]) {
                    let is_local = access(function, module, object.model, inst, index) != Access::Escape;
                    object.uses.push((block, if is_local { Use::Local } else { Use::Escape }));
                }
            }
        }
        let edges = data.terminator.edges().iter().enumerate();
        let passed = edges.flat_map(|(index, edge)| {
            edge.args
                .iter()
                .zip(&function.blocks[edge.block].params)
                .map(move |(&arg, &param)| (arg, Use::Passed(index, param)))
        });
        for (value, kind) in passed.chain(data.terminator.operand().map(|value| (value, Use::Escape))) {
            if let Some(at) = objects.find(value) {
                objects.list[at].uses.push((block, kind));
            }
        }
    }
}

/// About one object in one block.
#[derive(Clone, Copy, Default)]
struct Marks {
    live_in: bool,
    escaped_in: bool,
    escaped_out: bool,
}

struct Planner<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    sources: &'a Sources,
    heats: SecondaryMap<Block, Heat>,
    precedes_check: SecondaryMap<Block, bool>,
    objects: &'a mut Objects,
    /// All clear between objects.
    marks: Vec<Marks>,
    steps: usize,
}

impl Planner<'_> {
    fn marks(&mut self, block: Block) -> &mut Marks {
        &mut self.marks[block.as_u32() as usize]
    }

    fn run(&mut self) {
        let mut pending = jz_ir::OrderedSet::from_iter(0..self.objects.list.len());
        while let Some(at) = pending.pop() {
            if !self.objects.list[at].is_virtual {
                continue;
            }
            let mut rejected = Vec::new();
            if !(self.receives_its_shape(at) && self.plan(at, &mut rejected)) {
                rejected.push(at);
            }
            for at in rejected {
                let object = &mut self.objects.list[at];
                object.is_virtual = false;
                let object = &self.objects.list[at];
                let receivers = object
                    .uses
                    .iter()
                    .filter_map(|it| if let Use::Passed(_, param) = it.1 { Some(param) } else { None });
                let neighbours = receivers.chain(self.sources.of(object.value).iter().copied());
                pending.extend(neighbours.filter_map(|value| self.objects.find(value)));
            }
        }
    }

    fn receives_its_shape(&self, at: usize) -> bool {
        let shape = |at: usize| {
            let model = &self.function.values[self.objects.list[at].model];
            (model.op, model.args.len())
        };
        self.sources
            .of(self.objects.list[at].value)
            .iter()
            .all(|&arg| self.objects.find(arg).map(shape) == Some(shape(at)))
    }

    /// Decides where the object is allocated, and returns whether that pays. It adds to `rejected` the parameters that
    /// cannot take it over.
    fn plan(&mut self, at: usize, rejected: &mut Vec<usize>) -> bool {
        if self.steps == 0 {
            return false;
        }
        let uses = std::mem::take(&mut self.objects.list[at].uses);
        let region = self.mark_live(self.objects.list[at].home, &uses);
        self.steps = self.steps.saturating_sub(region.len());
        let (mut gains, mut allocations) = self.mark_escaped(&uses);
        let mut edges = jz_ir::OrderedSet::default();
        for (position, &(block, kind)) in uses.iter().enumerate() {
            let Use::Passed(index, param) = kind else { continue };
            let is_escaped = self.marks(block).escaped_out;
            let Some(receiver) = self.objects.find(param) else {
                edges.extend((!is_escaped).then_some((block, index)));
                continue;
            };
            let is_same_edge = |other: Option<&(Block, Use)>| matches!(other, Some(&(from, Use::Passed(on, _))) if (from, on) == (block, index));
            let is_repeated = is_same_edge(uses.get(position + 1)) || is_same_edge(uses[..position].last());
            if is_escaped || is_repeated || self.marks(edge(self.function, (block, index)).block).live_in {
                rejected.push(receiver);
            }
            gains = true;
        }
        for &block in &region {
            let terminator = &self.function.blocks[block].terminator;
            if self.marks(block).escaped_out {
                continue;
            }
            gains |= matches!(terminator, Terminator::Return(_));
            for (index, edge) in terminator.edges().iter().enumerate() {
                let target = *self.marks(edge.block);
                edges.extend(target.escaped_in.then_some((block, index)));
                gains |=
                    !target.live_in && !edges.contains(&(block, index)) && self.heats[edge.block] <= self.heats[block];
            }
        }
        let escaped_in = region.iter().copied().filter(|&block| self.marks(block).escaped_in).collect();
        region.into_iter().for_each(|block| *self.marks(block) = Marks::default());

        let heat = |at: &(Block, usize)| self.heats[at.0].max(self.heats[edge(self.function, *at).block]);
        allocations.extend(edges.iter().map(heat));
        let stays_outside_try =
            !self.precedes_check[self.objects.list[at].home] || edges.is_empty() && self.escapes_at_once(at);
        let object = &mut self.objects.list[at];
        let usual = allocations.iter().filter(|&&heat| heat == Heat::Normal).count();
        let can_move = stays_outside_try && !object.is_watched && !edges.iter().any(|&at| is_thrown(self.function, at));
        (object.uses, object.escaped_in, object.allocated_on) = (uses, escaped_in, edges.into_iter().collect());
        allocations.is_empty() || gains && can_move && usual <= MAX_USUAL_COPIES && allocations.len() <= MAX_COPIES
    }

    /// Whether the object escapes in its own block, before anything else happens there.
    fn escapes_at_once(&self, at: usize) -> bool {
        let (object, values) = (&self.objects.list[at], &self.function.values);
        let is_object = |arg: &Value| self.objects.find(*arg) == Some(at);
        let later = self.function.blocks[object.home].insts.iter().skip_while(|&&inst| inst != object.value).skip(1);
        let is_own_store = |inst: &jz_ir::Inst| matches!(inst.op, Op::Store(_)) && is_object(&inst.args[0]);
        let mut later = later.map(|&inst| &values[inst]);
        later
            .find(|inst| !inst.op.is_removable() && !is_own_store(inst))
            .is_some_and(|inst| inst.args.iter().any(is_object) && inst.op != Op::StoreItem)
    }

    /// Returns the home, and then the blocks at whose start the object is live.
    fn mark_live(&mut self, home: Block, uses: &[(Block, Use)]) -> Vec<Block> {
        let mut region = vec![home];
        let mut pending: Vec<_> = uses.iter().map(|found| found.0).collect();
        while let Some(block) = pending.pop() {
            if block != home && !std::mem::replace(&mut self.marks(block).live_in, true) {
                region.push(block);
                pending.extend(self.cfg.predecessors(block));
            }
        }
        region
    }

    /// Returns whether a virtual object answers any use, and the heat of each block in which it escapes.
    fn mark_escaped(&mut self, uses: &[(Block, Use)]) -> (bool, Vec<Heat>) {
        let successors = |block: Block| self.function.blocks[block].terminator.edges().iter().map(|edge| edge.block);
        let mut pending = Vec::new();
        for &(block, kind) in uses {
            match kind {
                Use::Escape if !std::mem::replace(&mut self.marks[block.as_u32() as usize].escaped_out, true) => {
                    pending.extend(successors(block));
                }
                Use::Passed(index, param) if self.objects.find(param).is_none() => {
                    pending.push(edge(self.function, (block, index)).block);
                }
                _ => {}
            }
        }
        while let Some(block) = pending.pop() {
            let marks = &mut self.marks[block.as_u32() as usize];
            if marks.live_in && !marks.escaped_in {
                (marks.escaped_in, marks.escaped_out) = (true, true);
                pending.extend(successors(block));
            }
        }
        let (mut answers, mut escapes) = (false, Vec::new());
        for in_block in uses.chunk_by(|a, b| a.0 == b.0) {
            let block = in_block[0].0;
            if !self.marks(block).escaped_in {
                answers |= in_block[0].1 == Use::Local;
                escapes.extend(in_block.iter().any(|found| found.1 == Use::Escape).then_some(self.heats[block]));
            }
        }
        (answers, escapes)
    }
}
