//! The fixpoint: a queue of instances, each with the instructions that need evaluating.

use super::calls::Arguments;
use super::objects::{Allocation, ENV, Object, Source};
use super::{Analysis, Instance, InstanceId, Roots, Site};
use crate::prepare::{Body, Position, Step};
use crate::types::*;
use jz_ir::{Block, Const, FuncId, Generic, IMPLICIT_PARAMS, Kind, Op, Origin, Range, Terminator, Test, Value};
use smallvec::SmallVec;

pub type Types = SmallVec<[Type; 6]>;

impl Analysis {
    pub fn solve(&mut self) -> Roots {
        self.note_resized_statics();
        let init = self.program.init.clone().into_iter().map(|step| self.solve_root(step)).collect();
        let entries: Vec<_> = self.program.entries.iter().map(|entry| entry.function).collect();
        let entries = entries.into_iter().map(|entry| self.solve_root(entry)).collect();
        self.end_hope();
        self.settle();
        self.is_solved = true;
        Roots { entries, init }
    }

    fn solve_root(&mut self, function: FuncId) -> InstanceId {
        let make = || Object { code: Some(function), ..Object::new(Kind::FUNCTION, Source::Runtime) };
        let callee = self.allocate(Allocation::Root(function), make);
        self.store_value(callee, super::objects::Place::Inner, Type::of(UNDEFINED));
        let count = self.program.functions[function].params().len() - IMPLICIT_PARAMS;
        let instance = self.shared_instance(callee);
        self.enter(instance, &Arguments::plain(&vec![Type::numbers(Range::any()); count]));
        self.settle();
        instance
    }

    fn settle(&mut self) {
        loop {
            while let Some(next) = self.queue.pop_front() {
                self.run(next);
            }
            self.connect_pooled();
            if !self.call_pooled_functions() && self.queue.is_empty() {
                return;
            }
        }
    }

    fn run(&mut self, instance: InstanceId) {
        let body = self.instances[instance].body.clone();
        while self.instances[instance].users > 0
            && let Some(position) = self.instances[instance].dirty.pop_first()
        {
            self.site = Some(Site { instance, position });

            self.dependencies = self.instances[instance].dependencies.remove(&position).unwrap_or_default();
            match body.steps[position as usize] {
                Step::Inst(value) => {
                    let result = self.evaluate(instance, &body, value);
                    self.assign(instance, value, result, Self::join);
                    if !result.is_empty() || is_checked(&body, position) {
                        self.reach(instance, position + 1);
                    }
                }
                Step::Terminator(block) => self.follow(instance, &body, block),
            }
            if !self.dependencies.is_empty() {
                self.instances[instance].dependencies.insert(position, std::mem::take(&mut self.dependencies));
            }
            if !self.lookups.is_empty() {
                self.lookups = Default::default();
            }
            self.connect_pooled();
            self.steps += 1;
        }
        self.site = None;
        self.instances[instance].is_queued = false;
    }

    pub fn assign(&mut self, instance: InstanceId, value: Value, ty: Type, join: fn(&mut Self, Type, Type) -> Type) {
        let old = self.instances[instance].types[value];
        let new = join(self, old, ty);
        if new != old {
            self.record(crate::explain::Holder::Value(instance, value), new);
            let Instance { types, body, live, dirty, .. } = &mut self.instances[instance];
            types[value] = new;
            dirty.extend(body.users[value].iter().filter(|&&user| live[user as usize]));
        }
    }

    pub fn reach(&mut self, instance: InstanceId, position: Position) {
        let instance = &mut self.instances[instance];
        if !std::mem::replace(&mut instance.live[position as usize], true) {
            instance.dirty.insert(position);
            // A new path to a return may lack an assignment.
            let body = &instance.body;
            let ends = body
                .completions
                .returns
                .keys()
                .map(|&block| body.starts[block] + body.function.blocks[block].insts.len() as Position);
            instance.dirty.extend(ends.filter(|&end| instance.live[end as usize]));
        }
    }

    pub fn wake(&mut self, site: Site) {
        self.instances[site.instance].dirty.insert(site.position);
        self.schedule(site.instance, false);
    }

    /// Callees go first, so that a caller is resumed with a result that is likely final.
    pub fn schedule(&mut self, id: InstanceId, urgent: bool) {
        let instance = &mut self.instances[id];
        if !instance.dirty.is_empty() && !std::mem::replace(&mut instance.is_queued, true) {
            if urgent { self.queue.push_front(id) } else { self.queue.push_back(id) }
        }
    }

    fn evaluate(&mut self, instance: InstanceId, body: &Body, value: Value) -> Type {
        let inst = &body.function.values[value];
        let args: Types = inst.args.iter().map(|&arg| self.instances[instance].types[arg]).collect();
        let done = Type::of(UNDEFINED);
        let result = match inst.op {
            Op::Const(Const::Datum(datum)) => self.datum_type(datum),
            Op::LoadGlobal(global) => {
                let cell = self.global_cell(global);
                self.read(cell).value
            }
            Op::StoreGlobal(global) => {
                let cell = self.global_cell(global);
                self.write(cell, args[0]);
                done
            }
            Op::Throw => {
                self.write(self.thrown, args[0]);
                Type::default()
            }
            Op::Catch => self.thrown_type(),
            Op::Generic(Generic::ArgumentCount) => self.read(self.instances[instance].argument_count).value,
            Op::Generic(op) => self.generic(op, value, &args),
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, value, &args),
            op => unreachable!("{op:?} in a generic function"),
        };
        let result = if matches!(inst.op, Op::Generic(Generic::LoadVar(_))) {
            self.as_used(body, value, result)
        } else {
            result
        };
        let result = if result.has(HOLE) && is_initialized(body, value) { result.without(HOLE) } else { result };
        if !result.is_empty() && is_checked(body, self.current().position) {
            // The terminator was reached for the exception's sake, and has its other edge to take now.
            let position = self.current().position + 1;
            self.instances[instance].dirty.insert(position);
        }
        result
    }

    /// A pool of environments mixes the variables of different scopes, and so values with links to other scopes.
    fn as_used(&mut self, body: &Body, loaded: Value, ty: Type) -> Type {
        let envs = self.objects_where(ty, |kind| kind == ENV);
        if envs.is_empty() || Type::objects(envs) == ty {
            return ty;
        }
        // Only what is stored or passed along a jump can be either.
        let values = &body.function.values;
        let is_used_as = |is_env: bool| {
            body.users[loaded].iter().all(|&user| match body.steps[user as usize] {
                Step::Inst(user) => match values[user].op {
                    Op::Generic(Generic::StoreVar(_)) => is_env && values[user].args[1] != loaded,
                    op => is_env == matches!(op, Op::Generic(Generic::LoadVar(_) | Generic::NewClosure(_))),
                },
                Step::Terminator(_) => false,
            })
        };
        match (is_used_as(true), is_used_as(false)) {
            (true, _) => Type::objects(envs).with(ty.bits & UNDEFINED),
            (_, true) => Type { objects: self.objects_where(ty, |kind| kind != ENV), ..ty },
            _ => ty,
        }
    }

    pub fn thrown_type(&mut self) -> Type {
        self.read(self.thrown).value
    }

    pub fn current(&self) -> Site {
        self.site.expect("an instruction is being evaluated")
    }

    fn follow(&mut self, instance: InstanceId, body: &Body, block: Block) {
        let terminator = &body.function.blocks[block].terminator;
        if let Terminator::Return(value) = *terminator {
            let result = value.map_or(Type::of(UNDEFINED), |value| self.completed_type(instance, body, block, value));
            return self.write(self.instances[instance].result, result);
        }
        for (index, edge) in terminator.edges().iter().enumerate() {
            let Some(types) = self.edge_types(instance, block, index) else { continue };
            let goes_back = body.cfg.position(edge.block) <= body.cfg.position(block);
            for (&param, ty) in body.function.blocks[edge.block].params.iter().zip(types) {
                self.assign(instance, param, ty, if goes_back { Self::widen } else { Self::join });
            }
            self.reach(instance, body.starts[edge.block]);
        }
    }

    /// What an edge of a reached terminator passes, if it can be taken.
    pub fn edge_types(&mut self, instance: InstanceId, block: Block, index: usize) -> Option<Types> {
        let body = self.instances[instance].body.clone();
        let type_of = |this: &Self, value| this.instances[instance].types[value];
        let data = &body.function.blocks[block];
        let edges = data.terminator.edges();
        let is_taken = match data.terminator {
            Terminator::Branch(condition, _) if index == 0 => !self.truthy(type_of(self, condition)).is_empty(),
            Terminator::Branch(condition, _) => !self.falsy(type_of(self, condition)).is_empty(),
            Terminator::Switch(selector, _) => {
                let cases = type_of(self, selector).numbers;
                let is_default = index + 1 == edges.len();
                if is_default { !cases.is_integer_in(0.0, index as f64 - 1.0) } else { cases.contains(index as f64) }
            }
            Terminator::Check(_) => index == 1 || data.insts.last().is_none_or(|&last| !type_of(self, last).is_empty()),
            _ => true,
        };
        let mut types: Types =
            edges[index].args.iter().map(|&arg| self.completed_type(instance, &body, block, arg)).collect();
        for (ty, narrowing) in types.iter_mut().zip(body.narrowings.get(&block).into_iter().flatten()) {
            let other = narrowing.other().map_or(Type::default(), |other| type_of(self, other));
            *ty = self.narrow(*ty, narrowing.predicate, other, (index == 0) != narrowing.negated);
        }
        (is_taken && !types.iter().any(|ty| ty.is_empty())).then_some(types)
    }
}

/// Whether the instruction's exception goes to a handler in its function.
fn is_checked(body: &Body, position: Position) -> bool {
    matches!(body.steps[position as usize + 1], Step::Terminator(block)
        if matches!(body.function.blocks[block].terminator, Terminator::Check(_)))
}

/// Whether it loads a variable that lowering knew to be initialized by then, and so left untested.
fn is_initialized(body: &Body, value: Value) -> bool {
    let values = &body.function.values;
    let tests_for_hole = |&user: &Position| matches!(body.steps[user as usize], Step::Inst(user) if values[user].op == Op::Generic(Generic::Test(Test::Hole)));
    match values[value].op {
        Op::LoadGlobal(_) => !body.users[value].iter().any(tests_for_hole),
        // A user's generator can save and restore the hole.
        Op::Generic(Generic::LoadVar(_)) => body.function.traits.origin != Origin::User,
        _ => false,
    }
}
