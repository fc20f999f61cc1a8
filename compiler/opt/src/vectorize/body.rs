//! Builds a vector loop beside the scalar one, which stays as it is until the vector loop is attached.
//!
//! ```text
//! setup ─▶ head ─▶ body: loads and checks ─▶ tail: stores ─▶ head
//!           └──────────┴─▶ leave ─▶ the scalar loop
//! ```
//!
//! - Nothing is stored until every check has passed, so a failed one just leaves the group to the scalar loop.
//! - A value is built when it is first asked for, as one lane or as a pack, in the copy of the block that defines it.

use super::attach::Built;
use super::dependence;
use super::items::is_item;
use super::plan::{Declined, Flattening, Plan, Role, Shape, UNIFORM};
use super::search::Stop;
use crate::loops::edit::Cursor;
use crate::loops::linear::Linear;
use crate::loops::reduction::Condition;
use jz_ir::vector::{Lane, Simd, Vector};
use jz_ir::{Block, Edge, Field, Function, Op, Prim, Terminator, Ty, Value, Values};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// The vectors that hold all lanes of a value, lowest first. The last may have lanes to spare.
pub type Pack = Values;

pub struct Body<'a, 'b> {
    pub at: Cursor<'a>,
    pub plan: &'a Plan<'b>,
    pub lanes: usize,
    pub setup: Block,
    pub tail: Block,
    /// The copy of each block of the loop. Those that are flattened together share one.
    pub copies: FxHashMap<Block, Block>,
    pub scalars: FxHashMap<(Value, usize), Value>,
    pub packs: FxHashMap<(Value, Lane), Pack>,
    pub masks: FxHashMap<(Condition, Lane), Pack>,
    pub words: FxHashMap<(Linear, Block), Pack>,
    /// Parameters of inner blocks whose copies have no arguments yet, with the lanes of their packs.
    pub unfilled: VecDeque<(Value, Option<Lane>)>,
    /// A check may fail near an edge of the data and pass again later.
    pub retries: bool,
    /// What must hold, after `setup`, for the vector loop to run at all.
    conditions: Vec<Value>,
    /// Views that must not share a buffer, of which the second is found inside the loop.
    late_views: Vec<(Value, Value)>,
    passing: Vec<dependence::Passing>,
    /// The addresses that have been checked against the size of their view.
    pub bounded: FxHashSet<(Linear, Block)>,
    pub stops: Vec<Stop>,
}

pub fn build(function: &mut Function, plan: &Plan, lanes: usize) -> Result<Built, Declined> {
    let checks = dependence::analyze(function, plan, lanes)?;
    let [setup, head, leave, tail, first] = [(); 5].map(|()| function.add_block());
    let mut copies = FxHashMap::from_iter([(plan.induction.header, first)]);
    let mut blocks = vec![(first, plan.induction.header)];
    for &block in &plan.blocks[1..] {
        let leader = plan.flattening(block).map(|(id, how)| {
            let keeps_header = how == Flattening::Body && id != plan.induction.id && !plan.graph.is_header(block);
            plan.graph.loops.loops[id].blocks[usize::from(keeps_header)]
        });
        let copy = leader.and_then(|leader| copies.get(&leader).copied()).unwrap_or_else(|| {
            blocks.push((function.add_block(), block));
            blocks[blocks.len() - 1].0
        });
        copies.insert(block, copy);
    }
    let (scalars, packs, masks, words, unfilled, conditions, late_views, bounded, stops) = Default::default();
    let (at, retries) = (Cursor::new(function, first), !plan.is_flat);
    let mut body = Body {
        at,
        plan,
        lanes,
        setup,
        tail,
        copies,
        scalars,
        packs,
        masks,
        words,
        unfilled,
        retries,
        conditions,
        late_views,
        passing: checks.passing.clone(),
        bounded,
        stops,
    };
    for &param in plan.roles.keys() {
        let copy = body.at.function.add_param(head, body.at.function.ty(param));
        body.scalars.insert((param, 0), copy);
    }
    body.check_overlaps(&checks);
    plan.blocks.iter().try_for_each(|&block| body.copy_control(block))?;
    body.store_all()?;
    let [mut next, mut results, mut identities, mut accumulated] = <[Values; 4]>::default();
    for (&param, (role, following)) in &plan.roles {
        let mut current = body.scalars[&(param, 0)];
        body.at.block = tail;
        next.push(match role {
            Role::Stepped(step) => step.scaled(lanes as i32).plus(&Linear::atom(current)).emit(&mut body.at),
            Role::Serial => (0..lanes).try_fold(current, |_, lane| body.lane(*following, lane))?,
            Role::Reduction(..) => current,
        });
        if let Role::Reduction(combine, terms) = role {
            let accumulator = body.at.function.add_param(head, Ty::V128);
            let lane = super::packs::lane_of(body.at.function.ty(param))?;
            identities.push(body.identity(*combine, lane));
            accumulated.push(body.accumulate(accumulator, *combine, terms, lane)?);
            body.at.block = leave;
            current = body.total(current, accumulator, *combine, lane);
        }
        results.push(current);
    }
    next.extend(accumulated);
    let ending = body.end_group(Edge { block: head, args: next })?;
    body.fill_params()?;
    blocks.push((tail, plan.induction.latch));
    let Body { conditions, retries, .. } = body;
    function.blocks[tail].terminator = ending;
    function.blocks[leave].terminator = Terminator::Jump(Edge { block: plan.induction.header, args: results });
    Ok(Built { lanes, setup, blocks, head, leave, identities, conditions, retries })
}

impl Body<'_, '_> {
    pub fn inst(&self, value: Value) -> jz_ir::Inst {
        self.at.function.values[value].clone()
    }

    pub fn vector(&mut self, vector: Vector, args: &[Value]) -> Value {
        self.at.op(Op::Vector(vector), args, vector.result())
    }

    pub fn simd(&mut self, simd: Simd, args: &[Value]) -> Value {
        self.vector(Vector::Simd(simd), args)
    }

    pub fn within<T>(&mut self, block: Block, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.at.block, block);
        let result = build(self);
        self.at.block = outer;
        result
    }

    /// Where the copies of a value go.
    pub fn home(&self, value: Value) -> Block {
        self.plan.homes.get(&value).map_or(self.setup, |home| self.copies[home])
    }

    fn check_overlaps(&mut self, checks: &dependence::Checks) {
        for (distance, &(least, most)) in &checks.distances {
            let mut at = Cursor::new(self.at.function, self.setup);
            let start = self.plan.induction.start(at.function, distance);
            let (width, offset) =
                (at.i32(most.wrapping_sub(least)), start.minus(&Linear::constant(least)).emit(&mut at));
            self.conditions.push(at.prim(Prim::I32LtU, &[width, offset]));
        }
        for &(written, read) in &checks.views {
            if self.plan.induction.varies(read) {
                self.late_views.push((written, read));
            } else {
                let differ = self.within(self.setup, |body| body.buffers_differ(written, read));
                self.conditions.push(differ);
            }
        }
    }

    /// Checks that an access stays clear, for this group, of the stores to its view that move at another pace.
    fn check_passing(&mut self, access: Value) -> Result<(), Declined> {
        for (_, store, (least, most)) in self.passing.clone().into_iter().filter(|&(used, ..)| used == access) {
            let indices = [self.lane(self.inst(access).args[2], 0)?, self.lane(self.inst(store).args[2], 0)?];
            let distance = self.at.prim(Prim::I32Sub, &indices);
            let bounds = [self.at.i32(most - least), self.at.with(Prim::I32Sub, distance, least.into())];
            let is_clear = self.at.prim(Prim::I32LtU, &bounds);
            self.at.guard(is_clear);
            self.retries = true;
        }
        Ok(())
    }

    /// `a` is the owner of one of the loop's stores.
    fn buffers_differ(&mut self, a: Value, b: Value) -> Value {
        let function = &*self.at.function;
        if self.plan.accesses.iter().any(|&access| function.values[access].args[0] == a && is_item(function, access)) {
            let same = self.at.prim(Prim::RefEq, &[a, b]);
            return self.at.prim(Prim::I32Eqz, &[same]);
        }
        let buffers = [a, b].map(|view| self.at.op(Op::Load(Field::Buffer), &[view], Ty::Ref));
        let same = self.at.prim(Prim::RefEq, &buffers);
        let differ = self.at.prim(Prim::I32Eqz, &[same]);
        if !self.plan.settings.is_relocatable() {
            return differ;
        }
        // Two buffers may have adopted the same bytes of another instance. A BigInt's digits have no buffer to read.
        let [(a, a_end), (b, b_end)] = [(a, buffers[0]), (b, buffers[1])].map(|(owner, buffer)| {
            let kind = self.at.op(Op::Load(Field::Kind), &[owner], Ty::I32);
            let is_bigint = self.at.with(Prim::I32Eq, kind, jz_ir::Kind::BIGINT.0.into());
            let buffer = self.at.select(is_bigint, owner, buffer);
            let span = [Field::Data, Field::Size].map(|field| self.at.op(Op::Load(field), &[buffer], Ty::I32));
            (span[0], self.at.prim(Prim::I32Add, &span))
        });
        let orders = [[a_end, b], [b_end, a]].map(|ends| self.at.prim(Prim::I32LeU, &ends));
        let are_apart = self.at.prim(Prim::I32Or, &orders);
        self.at.prim(Prim::I32And, &[differ, are_apart])
    }

    /// Copies a block's checks, and its terminator unless that becomes a mask.
    fn copy_control(&mut self, block: Block) -> Result<(), Declined> {
        let plan = self.plan;
        self.at.block = self.copies[&block];
        for value in self.at.function.blocks[block].insts.clone() {
            let inst = self.inst(value);
            if inst.op == Op::Guard && !plan.sum_guards.contains_key(&value) {
                self.retries |= plan.is_masked(block) && self.is_edge_test(block);
                self.expect(inst.args[0], true)?;
            } else if let Some(&arm) = plan.expected_arms.get(&value) {
                self.retries = true;
                self.expect(inst.args[0], arm == 1)?;
            } else if plan.accesses.contains(&value) {
                self.check_if_speculated(value)?;
                self.check_passing(value)?;
                for (written, read) in self.late_views.clone().into_iter().filter(|&(_, read)| read == inst.args[0]) {
                    let read = self.lane(read, 0)?;
                    let differ = self.buffers_differ(written, read);
                    self.at.guard(differ);
                }
            }
        }
        let terminator = self.at.function.blocks[block].terminator.clone();
        let target =
            |edge: &Edge| if edge.block == plan.induction.header { self.tail } else { self.copies[&edge.block] };
        let inside: Vec<_> = terminator.edges().iter().filter(|edge| plan.is_inside(edge.block)).map(target).collect();
        let how = plan.flattening(block).map(|(_, how)| how);
        let ends_copy = plan.flattening(block).is_none_or(|(id, how)| {
            plan.graph.latch(id) == Some(block)
                || how == Flattening::Body && id != plan.induction.id && plan.graph.is_header(block)
        });
        let copy = match (&terminator, &inside[..]) {
            (Terminator::Branch(test, edges), &[only]) if block != plan.induction.header => {
                let stop = Stop { block, test: *test, truth: !plan.is_inside(edges[0].block) };
                if self.is_sought(stop) {
                    self.stops.push(stop);
                } else if plan.is_masked(block) {
                    return Err("it can throw under a condition");
                } else {
                    self.expect(stop.test, !stop.truth)?;
                }
                Terminator::Jump(only.into())
            }
            _ if !ends_copy => return Ok(()),
            _ if how == Some(Flattening::Whole) => {
                let (id, _) = plan.flattening(block).expect("it is flattened");
                let after = crate::edit::edge(self.at.function, plan.graph.exits(self.at.function, id)[0]).block;
                let unfinished = self.mask(Condition::Edge(block, 0), Lane::I64)?;
                Terminator::branch(self.any(&unfinished), inside[0], self.copies[&after])
            }
            (&Terminator::Branch(test, _), &[if_true, if_false]) => {
                self.agree(test)?;
                Terminator::branch(self.lane(test, 0)?, if_true, if_false)
            }
            _ => Terminator::Jump(inside[0].into()),
        };
        self.at.function.blocks[self.copies[&block]].terminator = copy;
        Ok(())
    }

    /// Whether a test of counters leads to the block, as one for the edge of an array does.
    pub fn is_edge_test(&self, block: Block) -> bool {
        let test = self
            .plan
            .graph
            .dominators
            .parent(block)
            .and_then(|from| self.at.function.blocks[from].terminator.operand());
        test.is_some_and(|test| self.plan.index_like.contains(&test))
    }

    fn fill_params(&mut self) -> Result<(), Declined> {
        while let Some((param, lane)) = self.unfilled.pop_front() {
            for (from, edge, arg) in self.plan.incoming(self.at.function, param) {
                let args = match lane {
                    Some(lane) if matches!(self.plan.flattening(from), Some((_, Flattening::Whole))) => {
                        let goes_on =
                            self.mask(Condition::Edge(from, edge), super::packs::integer_lane(lane.bytes()))?;
                        let (next, kept) = (self.pack(arg, lane)?, self.pack(param, lane)?);
                        self.within(self.copies[&from], |body| body.blend(&goes_on, &next, &kept))
                    }
                    Some(lane) => self.pack(arg, lane)?,
                    None => Values::from_elem(self.lane(arg, 0)?, 1),
                };
                let edges = self.at.function.blocks[self.copies[&from]].terminator.edges_mut();
                edges[edge.min(edges.len() - 1)].args.extend(args);
            }
        }
        Ok(())
    }

    /// One lane of a value, as a scalar.
    pub fn lane(&mut self, value: Value, lane: usize) -> Result<Value, Declined> {
        let lane = if self.plan.shape(value) == UNIFORM { 0 } else { lane };
        if !self.plan.homes.contains_key(&value) {
            return Ok(value);
        }
        if let Some(&known) = self.scalars.get(&(value, lane)) {
            return Ok(known);
        }
        let built = self.within(self.home(value), |body| body.build_lane(value, lane))?;
        self.scalars.insert((value, lane), built);
        Ok(built)
    }

    fn build_lane(&mut self, value: Value, lane: usize) -> Result<Value, Declined> {
        let (plan, inst) = (self.plan, self.inst(value));
        match (plan.shape(value), plan.roles.get(&value)) {
            (Shape::Strided(stride), _) if lane > 0 => {
                let first = self.lane(value, 0)?;
                return Ok(self.at.with(Prim::I32Add, first, i64::from(stride) * lane as i64));
            }
            (_, Some((Role::Stepped(step), _))) => {
                let first = self.lane(value, 0)?;
                return Ok(step.scaled(lane as i32).plus(&Linear::atom(first)).emit(&mut self.at));
            }
            (_, Some(&(_, next))) => return self.lane(next, lane - 1),
            (Shape::Strided(_), _) if inst.op == Op::Param => {
                self.unfilled.push_back((value, None));
                return Ok(self.at.function.add_param(self.at.block, inst.ty));
            }
            _ => {}
        }
        if let Some(arm) = plan.expected_arms.get(&value).copied().or(matches!(inst.op, Op::Assume(_)).then_some(0)) {
            return self.lane(inst.args[arm], lane);
        }
        let is_scalar =
            plan.shape(value) != Shape::Varying || plan.index_like.contains(&value) || plan.cyclic.contains(&value);
        if inst.op == Op::Param || !is_scalar && self.has_vector_form(value) {
            let kind = super::packs::lane_of(inst.ty)?;
            let vector = self.pack(value, kind)?[lane / kind.count()];
            return Ok(self.vector(Vector::Extract(kind, (lane % kind.count()) as u8), &[vector]));
        }
        let args: Values = inst.args.iter().map(|&arg| self.lane(arg, lane)).collect::<Result<_, _>>()?;
        Ok(self.at.op(inst.op, &args, inst.ty))
    }
}
