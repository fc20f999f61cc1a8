//! What each value of a loop looks like across consecutive iterations, which become the lanes of one.
//!
//! A loop without inner loops is *flattened*: its branches become masks. One with inner loops keeps its control flow,
//! so that each lane's arithmetic stays in source order. All lanes then take the same way, except inside those
//! innermost loops that are flattened in turn.

use super::functions::{VectorForm, VectorForms};
use super::items::is_item;
use crate::loops::graph::Graph;
use crate::loops::induction::{Counter, Induction};
use crate::loops::linear::Linear;
use crate::loops::reduction::{Combine, SumGuard, Term, Total, extreme};
use crate::memory::alias::reference_items;
use crate::tracks::ranges::Ranges;
use jz_ir::loops::LoopId;
use jz_ir::{Block, Const, FuncId, Function, Op, OrderedMap, Prim, Settings, Terminator, Ty, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Why a loop stays scalar: the end of a sentence that starts "this loop stays scalar because".
pub type Declined = &'static str;

const MOST_VALUES: usize = 600;
const MOST_BLOCKS: usize = 64;
const LONGEST_STRIDE: u32 = 1 << 16;
const RECURRENT: Declined = "each iteration needs a result of the one before";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Each lane is this much more than the one before. Only an `i32` has a stride other than 0.
    Strided(i32),
    Varying,
}

pub const UNIFORM: Shape = Shape::Strided(0);

/// What the loop does with a parameter of its header.
pub enum Role {
    Stepped(Linear),
    Reduction(Combine, Vec<Term>),
    /// Each lane needs the one before, so the lanes are computed one by one.
    Serial,
}

/// How an innermost loop's branches become masks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flattening {
    /// All lanes go round equally often.
    Body,
    /// It goes round until no lane would. It has no effects, so a lane that is done keeps its parameters, repeats its
    /// last iteration and leaves the same way each time.
    Whole,
}

pub struct Plan<'a> {
    pub graph: &'a Graph,
    pub ranges: &'a Ranges,
    pub settings: &'a Settings,
    vector_forms: &'a VectorForms,
    /// A reduction is of floats, which only fast math allows.
    sums_floats: bool,
    pub induction: Induction,
    pub counter: Counter,
    pub blocks: &'a [Block],
    pub is_flat: bool,
    flattened: FxHashMap<LoopId, Flattening>,
    pub homes: FxHashMap<Value, Block>,
    /// Each parameter of the header, with its role and its next value.
    pub roles: OrderedMap<Value, (Role, Value)>,
    pub shapes: FxHashMap<Value, Shape>,
    /// Minima and maxima that are expected to take that operand in all lanes, as an index does away from an edge.
    pub expected_arms: FxHashMap<Value, usize>,
    /// Made from counters alone, so that computing one lane of it costs no vector.
    pub index_like: FxHashSet<Value>,
    /// Part of a serial recurrence.
    pub cyclic: FxHashSet<Value>,
    /// Guards on reductions, which are checked for the whole loop instead.
    pub sum_guards: OrderedMap<Value, SumGuard>,
    /// The loads and stores of elements, in order.
    pub accesses: Vec<Value>,
    pub has_side_exits: bool,
    /// It can end early, other than by throwing. See [`super::search`].
    pub is_search: bool,
}

impl<'a> Plan<'a> {
    pub fn new(
        function: &Function,
        graph: &'a Graph,
        ranges: &'a Ranges,
        settings: &'a Settings,
        vector_forms: &'a VectorForms,
        id: LoopId,
    ) -> Result<Self, Declined> {
        let blocks = &graph.loops.loops[id].blocks[..];
        let size: usize = blocks.iter().map(|&block| function.blocks[block].insts.len()).sum();
        if size > MOST_VALUES || blocks.len() > MOST_BLOCKS {
            return Err("it is too large");
        }
        let uncounted = "the number of its iterations is not known when it starts";
        let induction = Induction::new(function, graph, id).ok_or(uncounted)?;
        let counter = induction.counter(function, graph).ok_or(uncounted)?;
        let values = |&block: &Block| {
            let data = &function.blocks[block];
            data.params.iter().chain(&data.insts).map(move |&value| (value, block))
        };
        let (roles, shapes, expected_arms, index_like, cyclic, sum_guards, accesses) = Default::default();
        let is_flat = blocks.iter().all(|&block| graph.loops.innermost(block) == Some(id));
        let mut plan = Self {
            graph,
            ranges,
            settings,
            vector_forms,
            sums_floats: false,
            induction,
            counter,
            blocks,
            is_flat,
            flattened: is_flat.then_some((id, Flattening::Body)).into_iter().collect(),
            homes: blocks.iter().flat_map(values).collect(),
            roles,
            shapes,
            expected_arms,
            index_like,
            cyclic,
            sum_guards,
            accesses,
            has_side_exits: graph.exits(function, id).len() > 1,
            is_search: graph.normal_exits(function, id).iter().any(|exit| exit.0 != blocks[0]),
        };
        plan.check_operations(function)?;
        plan.assign_roles(function)?;
        if plan.is_search && !plan.only_looks(function) {
            return Err("it can end early, and does more than search");
        }
        plan.find_shapes(function);
        while plan.flatten_inner_loop(function)? {
            plan.shapes.clear();
            plan.index_like.clear();
            plan.find_shapes(function);
        }
        plan.check_speculation(function)?;
        Ok(plan)
    }

    pub fn shape(&self, value: Value) -> Shape {
        self.shapes.get(&value).copied().unwrap_or(UNIFORM)
    }

    pub fn vector_form(&self, callee: FuncId) -> Option<VectorForm> {
        *self.vector_forms.get(&callee)?
    }

    pub fn sums_floats(&self) -> bool {
        self.sums_floats
    }

    pub fn is_inside(&self, block: Block) -> bool {
        self.graph.loops.contains(self.induction.id, block)
    }

    /// Whether only some lanes may run the block.
    pub fn is_masked(&self, block: Block) -> bool {
        match self.flattening(block) {
            Some((id, Flattening::Body)) => {
                self.graph.latch(id).is_none_or(|latch| !self.graph.dominators.dominates(block, latch))
            }
            Some((_, Flattening::Whole)) => !self.graph.is_header(block),
            None => false,
        }
    }

    /// The flattened loop that holds the block.
    pub fn flattening(&self, block: Block) -> Option<(LoopId, Flattening)> {
        let id = self.graph.loops.innermost(block)?;
        Some((id, *self.flattened.get(&id)?))
    }

    /// Whether masks, and not edges, choose the arguments of the block's parameters.
    pub fn is_merge(&self, block: Block) -> bool {
        let leaves = |&from: &Block| matches!(self.flattening(from), Some((_, Flattening::Whole)));
        !self.graph.is_header(block)
            && (self.flattening(block).is_some() || self.graph.cfg.predecessors(block).iter().any(leaves))
    }

    /// Flattens the first inner loop in which lanes are expected to part. Returns whether there was one.
    fn flatten_inner_loop(&mut self, function: &Function) -> Result<bool, Declined> {
        const PARTING: Declined = "its iterations take different ways through its inner loop";
        let graph = self.graph;
        let leaves = |block: Block, id| {
            function.blocks[block].terminator.edges().iter().any(|edge| !graph.loops.contains(id, edge.block))
        };
        // A counter passes an edge once, but the counter of an inner loop meets that of some lane every time.
        let parts = |&block: &Block| {
            let (id, test) = (graph.loops.innermost(block)?, function.blocks[block].terminator.operand()?);
            let is_edge = self.index_like.contains(&test)
                && !matches!(function.values[test].op, Op::Prim(Prim::I32Eq | Prim::I32Ne));
            let is_new = self.flattened.get(&id).is_none_or(|&how| how == Flattening::Body && leaves(block, id));
            let is_own = id == self.induction.id && (leaves(block, id) || self.index_like.contains(&test));
            (is_new && !is_own && self.shape(test) != UNIFORM && (!is_edge || leaves(block, id))).then_some(id)
        };
        let Some(id) = self.blocks.iter().find_map(parts) else { return Ok(false) };
        let (data, exits) = (&graph.loops.loops[id], graph.exits(function, id));
        if data.blocks.iter().any(|&block| graph.loops.innermost(block) != Some(id)) || graph.latch(id).is_none() {
            return Err(PARTING);
        }
        let is_uniform =
            |block: Block| function.blocks[block].terminator.operand().is_some_and(|test| self.shape(test) == UNIFORM);
        if matches!(exits[..], [(block, _)] if block == data.header && is_uniform(block)) {
            self.flattened.insert(id, Flattening::Body);
            return Ok(true);
        }
        let after = crate::edit::edge(function, *exits.first().ok_or(PARTING)?).block;
        let is_closed = self.is_inside(after)
            && !graph.is_header(after)
            && graph.edges_to(function, after).len() == exits.len()
            && exits.iter().all(|&exit| crate::edit::edge(function, exit).block == after);
        // A lane that is done would repeat an access that may be past the end.
        if !is_closed || self.accesses.iter().any(|access| graph.loops.contains(id, self.homes[access])) {
            return Err(PARTING);
        }
        self.flattened.insert(id, Flattening::Whole);
        Ok(true)
    }

    fn only_looks(&self, function: &Function) -> bool {
        self.is_flat
            && self.roles.values().all(|(role, _)| matches!(role, Role::Stepped(_)))
            && self.accesses.iter().all(|&access| function.values[access].op.is_removable())
    }

    fn check_speculation(&self, function: &Function) -> Result<(), Declined> {
        let is_safe = |value: Value| {
            let inst = &function.values[value];
            match inst.op {
                Op::LoadElement(_)
                | Op::StoreElement(_)
                | Op::Guard
                | Op::Checkpoint(_)
                | Op::Assume(_)
                | Op::LoadGlobal(_) => true,
                Op::Call(callee) => self.vector_form(callee).is_some_and(|form| form.is_total),
                Op::Prim(Prim::I32DivS | Prim::I32DivU | Prim::I32RemS | Prim::I32RemU) => {
                    matches!(function.constant(inst.args[1]), Some(Const::I32(1..)))
                }
                op => crate::edit::is_speculatable(op),
            }
        };
        match self.insts(function).all(|value| !self.is_speculated(value) || is_safe(value)) {
            true => Ok(()),
            false => Err("it reads an object or divides integers under a condition"),
        }
    }

    /// Whether the value is also computed for lanes that would not have computed it.
    pub fn is_speculated(&self, value: Value) -> bool {
        self.homes.get(&value).is_some_and(|&home| self.has_side_exits || self.is_masked(home))
    }

    pub fn has_serial(&self) -> bool {
        self.roles.values().any(|(role, _)| matches!(role, Role::Serial))
    }

    pub fn insts<'b>(&'b self, function: &'b Function) -> impl Iterator<Item = Value> + 'b {
        self.blocks.iter().flat_map(|&block| function.blocks[block].insts.iter().copied())
    }

    /// What a parameter of an inner block receives, with each edge.
    pub fn incoming(&self, function: &Function, param: Value) -> Vec<(Block, usize, Value)> {
        self.graph.incoming(function, self.homes[&param], param)
    }

    /// The operands of an instruction, or the arguments of a parameter other than the header's.
    fn sources(&self, function: &Function, value: Value) -> jz_ir::Values {
        match function.values[value].op {
            Op::Param if !self.roles.contains_key(&value) => {
                self.incoming(function, value).into_iter().map(|(.., arg)| arg).collect()
            }
            _ => function.values[value].args.clone(),
        }
    }

    /// The values of the loop that the roots are made from, themselves included, as far as `passes` allows.
    pub fn ancestors(
        &self,
        function: &Function,
        mut pending: Vec<Value>,
        passes: impl Fn(Op) -> bool,
    ) -> FxHashSet<Value> {
        let mut found = FxHashSet::default();
        while let Some(value) = pending.pop() {
            if self.homes.contains_key(&value) && passes(function.values[value].op) && found.insert(value) {
                pending.extend(self.sources(function, value));
            }
        }
        found
    }

    /// All that is checked or branched on, but for the loop's own test.
    fn tests(&self, function: &Function) -> Vec<Value> {
        let is_guard = |value: &Value| function.values[*value].op == Op::Guard && !self.sum_guards.contains_key(value);
        let branches = self.blocks[1..].iter().filter_map(|&block| function.blocks[block].terminator.operand());
        self.insts(function).filter(is_guard).map(|guard| function.values[guard].args[0]).chain(branches).collect()
    }

    fn check_operations(&mut self, function: &Function) -> Result<(), Declined> {
        let is_plain =
            |&block: &Block| matches!(function.blocks[block].terminator, Terminator::Jump(_) | Terminator::Branch(..));
        if !self.blocks.iter().all(is_plain) {
            return Err("it holds a `switch` or a `try`");
        }
        let goes_back = |&block: &Block| {
            let is_cycle = |target: Block| {
                self.graph.cfg.position(target) <= self.graph.cfg.position(block)
                    && !self.graph.dominators.dominates(target, block)
            };
            function.blocks[block].terminator.edges().iter().any(|edge| is_cycle(edge.block))
        };
        if self.blocks.iter().any(goes_back) {
            return Err("it holds a loop with several entries");
        }
        let mut accesses = Vec::new();
        for value in self.insts(function) {
            let (inst, home) = (&function.values[value], self.homes[&value]);
            let is_own = self.graph.loops.innermost(home) == Some(self.induction.id);
            let is_sure = is_own && self.graph.dominators.dominates(home, self.induction.latch);

            match inst.op {
                Op::StoreElement(_) if !self.is_flat && !is_sure => {
                    return Err("it stores in an inner loop or under a condition");
                }
                Op::LoadElement(_) | Op::StoreElement(_) => accesses.push(value),
                Op::Vector(_) => return Err("its inner loop uses vectors already"),
                Op::Call(callee) if self.vector_form(callee).is_some() => {}
                Op::Call(_) | Op::CallIndirect | Op::CallHost(_) | Op::Throw | Op::Raw(_) => {
                    return Err("it calls a function, or has a dynamic operation");
                }
                op if op.allocates() => return Err("it allocates"),
                Op::Guard | Op::Checkpoint(_) => {}
                op if !op.is_removable() => return Err("it writes something other than numbers to an array"),
                _ => {}
            }
        }
        let stores_item = |&access: &Value| !function.values[access].op.is_removable() && is_item(function, access);
        let mut other_items =
            self.insts(function).filter(|&value| function.values[value].op == Op::LoadItem).peekable();
        if accesses.iter().any(stores_item) && other_items.peek().is_some() {
            let references = reference_items(function);
            if !other_items.all(|load| references.contains(&load)) {
                return Err("it reads items of an array that may not be numbers");
            }
        }
        drop(other_items);
        self.accesses = accesses;
        if self.accesses.is_empty() { Err("it uses no array of numbers") } else { Ok(()) }
    }

    fn assign_roles(&mut self, function: &Function) -> Result<(), Declined> {
        for (param, _, next) in self.induction.carried(function) {
            let step = (function.ty(param) == Ty::I32).then(|| self.induction.step(&Linear::atom(param))).flatten();
            self.roles.insert(param, (step.map_or(Role::Serial, Role::Stepped), next));
        }
        for index in 0..self.roles.len() {
            if let Some(role) = self.as_reduction(function, index) {
                self.roles[index].0 = role;
            }
        }
        if !self.is_flat && self.has_serial() {
            return Err(RECURRENT);
        }
        let serial = || self.roles.iter().filter(|(_, (role, _))| matches!(role, Role::Serial));
        let needed = self.ancestors(function, serial().map(|(_, &(_, next))| next).collect(), |_| true);
        let dependents = |(&param, _)| Total::new(function, self.graph, self.blocks, param).dependents;
        let dependents: FxHashSet<_> = serial().flat_map(dependents).collect();
        self.cyclic = dependents.intersection(&needed).copied().collect();
        let is_merge = |value: &Value| function.values[*value].op == Op::Param && !self.roles.contains_key(value);
        let indices = self.accesses.iter().flat_map(|&access| &function.values[access].args[..3]).copied();
        if self.cyclic.iter().any(is_merge)
            || indices.chain(self.tests(function)).any(|test| dependents.contains(&test))
        {
            return Err(RECURRENT);
        }
        Ok(())
    }

    /// A reduction's partial results may be seen by nothing but guards against its overflow.
    fn as_reduction(&mut self, function: &Function, index: usize) -> Option<Role> {
        let (&param, &(Role::Serial, next)) = self.roles.get_index(index).filter(|_| self.is_flat)? else {
            return None;
        };
        let total = Total::new(function, self.graph, self.blocks, param);
        let is_float = matches!(function.ty(param), Ty::F32 | Ty::F64);
        let (combine, terms) = total.terms(next).filter(|_| !is_float || self.settings.fast_math)?;
        let mut guards = Vec::new();
        for value in self.insts(function).filter(|value| total.dependents.contains(value)) {
            let inst = &function.values[value];
            match inst.op {
                Op::Guard => guards
                    .push((value, SumGuard::new(function, self.graph, &self.induction, self.ranges, inst.args[0])?)),
                Op::StoreElement(_) | Op::LoadElement(_) => return None,
                _ => {}
            }
        }
        let others = self.roles.iter().filter(|(other, _)| **other != param).map(|(_, &(_, next))| next);
        let branches = self.blocks.iter().filter_map(|&block| function.blocks[block].terminator.operand());
        if others.chain(branches).any(|value| total.dependents.contains(&value)) {
            return None;
        }
        self.sum_guards.extend(guards);
        self.sums_floats |= is_float;
        Some(Role::Reduction(combine, terms))
    }

    fn find_shapes(&mut self, function: &Function) {
        let inner = self.blocks[1..].iter().filter(|&&block| self.graph.is_header(block));
        let bounds = inner.filter_map(|&block| function.blocks[block].terminator.operand()).collect();
        let bounds = self.ancestors(function, bounds, is_computed);
        let indices = self.accesses.iter().map(|&access| function.values[access].args[2]).collect();
        let indices = self.ancestors(function, indices, is_computed);
        for (&param, (role, _)) in &self.roles {
            let Role::Stepped(step) = role else {
                self.shapes.insert(param, Shape::Varying);
                continue;
            };
            self.shapes.insert(param, step.as_constant().map_or(Shape::Varying, strided));
            self.index_like.insert(param);
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            self.expected_arms.clear();
            for &block in self.blocks {
                let (data, is_header) = (&function.blocks[block], block == self.induction.header);
                for &value in data.params.iter().filter(|_| !is_header).chain(&data.insts) {
                    let wants_stride =
                        (bounds.contains(&value) || indices.contains(&value)).then(|| !bounds.contains(&value));
                    let shape = self.shape_of(function, value, wants_stride);
                    // A parameter only ever loses its stride, so this ends.
                    let is_lost =
                        data.params.contains(&value) && self.shapes.get(&value).is_some_and(|&old| old != shape);
                    let shape = if is_lost { Shape::Varying } else { shape };
                    changed |= self.shapes.insert(value, shape) != Some(shape) && !self.is_flat;
                }
            }
        }
        for value in self.insts(function).collect::<Vec<_>>() {
            let inst = &function.values[value];
            let is_index = |arg: &Value| self.shape(*arg) != Shape::Varying || self.index_like.contains(arg);
            if is_computed(inst.op) && matches!(inst.ty, Ty::I32 | Ty::I64) && inst.args.iter().all(is_index) {
                self.index_like.insert(value);
            }
        }
    }

    fn shape_of(&mut self, function: &Function, value: Value, wants_stride: Option<bool>) -> Shape {
        use Shape::{Strided, Varying};
        let inst = &function.values[value];
        if inst.op == Op::Param {
            let known = |(.., arg): (Block, usize, Value)| {
                if self.homes.contains_key(&arg) { self.shapes.get(&arg).copied() } else { Some(UNIFORM) }
            };
            let home = self.homes[&value];
            let parts = self.is_merge(home) || matches!(self.flattening(home), Some((_, Flattening::Whole)));
            let shapes = self.incoming(function, value).into_iter().filter_map(known);
            return shapes.reduce(|a, b| if a == b { a } else { Varying }).filter(|_| !parts).unwrap_or(Varying);
        }
        let shapes: Vec<_> = inst.args.iter().map(|&arg| self.shape(arg)).collect();
        let factor = match inst.args.last().and_then(|&arg| function.constant(arg)) {
            Some(Const::I32(number)) => Some(number),
            _ => None,
        };
        match (inst.op, &shapes[..], factor) {
            _ if shapes.iter().all(|&shape| shape == UNIFORM) => UNIFORM,
            (Op::Assume(_), &[shape], _) => shape,
            (Op::Prim(Prim::I32Add), &[Strided(a), Strided(b)], _) => strided(a + b),
            (Op::Prim(Prim::I32Sub), &[Strided(a), Strided(b)], _) => strided(a - b),
            (Op::Prim(Prim::I32Mul), &[Strided(a), _], Some(factor)) => strided(a.wrapping_mul(factor)),
            (Op::Prim(Prim::I32Shl), &[Strided(a), _], Some(count)) => strided(a.wrapping_shl(count as u32)),
            (Op::Select, &[UNIFORM, a, b], _) if a == b => a,
            (Op::Select, &[_, Strided(a), Strided(b)], _)
                if (a == 0) != (b == 0) && extreme(function, value).is_some() =>
            {
                let Some(wants_stride) = wants_stride.filter(|_| !self.is_masked(self.homes[&value])) else {
                    return Varying;
                };
                let arm = if (a != 0) == wants_stride { 1 } else { 2 };
                self.expected_arms.insert(value, arm);
                shapes[arm]
            }
            _ => Varying,
        }
    }
}

fn is_computed(op: Op) -> bool {
    op.is_pure() || matches!(op, Op::Assume(_))
}

fn strided(stride: i32) -> Shape {
    if stride.unsigned_abs() <= LONGEST_STRIDE { Shape::Strided(stride) } else { Shape::Varying }
}
