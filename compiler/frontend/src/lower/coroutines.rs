//! Generators and async functions, as state machines.
//!
//! The body is lowered like any other, with a marker at each suspension. It is then split in two:
//!
//! - The function itself runs up to the first marker. It makes the *frame*, an environment, and hands a closure over
//!   it to the runtime (`runtime-js/builtins/language/coroutines.js`).
//! - That closure is `resume(mode, value)`, with the runtime's coroutine object as `this`. It switches on variable 0
//!   of the frame. To suspend it sets `this.$status` and returns; if it returns without doing so, it has finished.
//!
//! A value that is live across a suspension has a variable in the frame. It is stored where it is defined, and loaded
//! by the resumptions that reach a use of it without suspending again.

use super::Lowerer;
use super::builder::Builder;
use super::control::Exit;
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::ssa::Variable;
use jz_ir::{Block, BlockData, Const, Datum, Function, Generic, Op, OrderedMap, Pos, Terminator, Ty, Value};
use swc_ecma_ast::YieldExpr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavor {
    Generator,
    Async,
    AsyncGenerator,
}

impl Flavor {
    pub fn of(is_async: bool, is_generator: bool) -> Option<Self> {
        match (is_async, is_generator) {
            (false, false) => None,
            (false, true) => Some(Self::Generator),
            (true, false) => Some(Self::Async),
            (true, true) => Some(Self::AsyncGenerator),
        }
    }

    /// The helper that such functions inherit from.
    pub fn function_prototype(self) -> &'static str {
        match self {
            Self::Generator => "GeneratorFunctionPrototype",
            Self::Async => "AsyncFunctionPrototype",
            Self::AsyncGenerator => "AsyncGeneratorFunctionPrototype",
        }
    }

    /// The helper that their `prototype` inherits from.
    pub fn instance_prototype(self) -> Option<&'static str> {
        match self {
            Self::Generator => Some("GeneratorPrototype"),
            Self::Async => None,
            Self::AsyncGenerator => Some("AsyncGeneratorPrototype"),
        }
    }

    /// The helper that takes `resume` and the callee, and gives the result of the call.
    fn starter(self) -> &'static str {
        match self {
            Self::Generator => "createGenerator",
            Self::Async => "startAsyncFunction",
            Self::AsyncGenerator => "createAsyncGenerator",
        }
    }
}

/// The values of `$status` that the compiled code sets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Start,
    Yielded,
    Awaiting,
    /// The runtime runs a `yield*` over the iterator record in `$delegate`.
    Delegating,
}

/// Until the split, this is the last instruction of a suspending block, with the value as its operand, and the first
/// two of the block that resumes: the mode and the value that it was given.
const MARKER: Op = Op::Checkpoint(0);

struct Suspension {
    status: Status,
    from: Block,
    to: Block,
}

pub struct Coroutine {
    flavor: Flavor,
    /// The first is the start.
    suspensions: Vec<Suspension>,
}

impl Lowerer<'_> {
    pub fn start_coroutine(&mut self, flavor: Flavor) {
        self.frame.coroutine = Some(Coroutine { flavor, suspensions: Vec::new() });
        self.suspend(Status::Start, self.undefined());
    }

    fn flavor(&self) -> Option<Flavor> {
        self.frame.coroutine.as_ref().map(|coroutine| coroutine.flavor)
    }

    /// Suspends, and goes on with the value of `next`. The modes are those of `next`, `throw` and `return`, in order.
    fn suspend(&mut self, status: Status, value: Value) -> Value {
        let (from, to) = (self.frame.builder.current, self.block());
        let Some(coroutine) = &mut self.frame.coroutine else { return self.unsupported("`yield` or `await` here") };
        coroutine.suspensions.push(Suspension { status, from, to });
        self.emit(MARKER, &[value]);
        self.enter(to, &[]);
        let (mode, sent) = (self.emit(MARKER, &[]), self.emit(MARKER, &[]));
        if status == Status::Start {
            return sent;
        }
        let [next, thrown, returned] = [(); 3].map(|()| self.block());
        let targets = &[next, thrown, returned][..if status == Status::Awaiting { 2 } else { 3 }];
        let edges = targets.iter().map(|&target| target.into()).collect();
        self.frame.builder.terminate(Terminator::Switch(mode, edges), thrown);
        self.throw(sent);
        if status != Status::Awaiting {
            self.switch_to(returned);
            self.leave(Exit::Return, sent);
        }
        self.switch_to(next);
        sent
    }

    pub fn await_value(&mut self, value: Value) -> Value {
        self.suspend(Status::Awaiting, value)
    }

    pub fn await_in_async_generator(&mut self, value: Value) -> Value {
        if self.flavor() == Some(Flavor::AsyncGenerator) { self.await_value(value) } else { value }
    }

    pub fn yield_expr(&mut self, operand: &YieldExpr) -> Value {
        let value = operand.arg.as_ref().map_or(self.undefined(), |arg| self.expr(arg));
        if operand.delegate {
            let is_async = self.flavor() == Some(Flavor::AsyncGenerator);
            let record = self.helper(if is_async { "getAsyncIterator" } else { "getIterator" }, &[value]);
            return self.suspend(Status::Delegating, record);
        }
        let value = self.await_in_async_generator(value);
        self.suspend(Status::Yielded, value)
    }

    /// Adds the `resume` function to the program, and returns the one that starts it.
    pub fn split_coroutine(&mut self, mut function: Function, coroutine: &Coroutine) -> Function {
        let cfg = Cfg::new(&function);
        let suspensions: Vec<_> = coroutine.suspensions.iter().filter(|point| cfg.is_reachable(point.from)).collect();
        let (Some(start), Some(starter)) = (suspensions.first(), self.helper_global(coroutine.flavor.starter())) else {
            return function;
        };
        let saved = Saved::find(&function, &cfg, &suspensions);
        let resume = self.resume_function(function.clone(), &suspensions, &saved);
        let resume = self.add_function(resume);

        let (callee, pos) = (function.params()[0], function.pos);
        function.blocks[start.from].insts.pop();
        let mut append = |op, args: &[Value]| function.append(start.from, op, args, Ty::Any, pos);
        let frame = append(Op::Generic(Generic::NewEnv(saved.slots.len() as u32 + 1)), &[]);
        let zero = append(number(0), &[]);
        append(Op::Generic(Generic::StoreVar(0)), &[frame, zero]);
        for &value in saved.slots.iter().take(saved.from_start) {
            append(Op::Generic(Generic::StoreVar(saved.slot(value))), &[frame, value]);
        }
        let resume = append(Op::Generic(Generic::NewClosure(resume)), &[frame]);
        let (starter, undefined) = (append(Op::LoadGlobal(starter), &[]), append(UNDEFINED, &[]));
        let result = append(Op::Generic(Generic::Call), &[starter, undefined, undefined, resume, callee]);
        function.blocks[start.from].terminator = Terminator::Return(Some(result));
        function
    }

    fn resume_function(&mut self, mut function: Function, suspensions: &[&Suspension], saved: &Saved) -> Function {
        let [status_slot, delegate_slot] = ["status", "delegate"].map(|name| self.program.heap.strings.intern(name));
        function.name.push_str(".resume");
        function.traits.has_rest = false;
        function.blocks[Function::ENTRY] = BlockData::default();
        let [callee, this, _, mode, sent] = [(); 5].map(|()| function.add_param(Function::ENTRY, Ty::Any));
        let mut builder = Builder::new(function);
        let frame = builder.prelude(Op::Generic(Generic::ClosureEnv), &[callee]);
        let state = builder.prelude(Op::Generic(Generic::LoadVar(0)), &[frame]);
        let edges = suspensions.iter().map(|point| point.to.into()).collect();
        builder.terminate(Terminator::Switch(state, edges), Function::ENTRY);

        let mut given = SecondaryMap::<Value, Option<Value>>::new();
        for (state, point) in (0..).zip(suspensions) {
            let mut markers = builder.function.blocks[point.to].insts.clone().into_iter();
            for param in [mode, sent] {
                given[markers.next().expect("a block that resumes starts with markers")] = Some(param);
            }
            builder.current = point.from;
            let marker = builder.function.blocks[point.from].insts.pop().expect("a suspension ends in a marker");
            let mut result = builder.function.values[marker].args[0];
            let mut append = |op, args: &[Value]| builder.append(op, args, Pos::NONE);
            let (state, status) = (append(number(state), &[]), append(number(point.status as u32), &[]));
            append(Op::Generic(Generic::StoreVar(0)), &[frame, state]);
            append(Op::Generic(Generic::SetSlot { name: status_slot }), &[this, status]);
            if point.status == Status::Delegating {
                append(Op::Generic(Generic::SetSlot { name: delegate_slot }), &[this, result]);
                result = append(UNDEFINED, &[]);
            }
            builder.terminate(Terminator::Return(Some(result)), Function::ENTRY);
        }
        saved.reload(&mut builder, frame, &given);
        builder.resolve()
    }
}

const UNDEFINED: Op = Op::Const(Const::Datum(Datum::Undefined));

fn number(value: u32) -> Op {
    Op::Const(Const::Datum(Datum::number(value.into())))
}

/// The values that live across suspensions. Constants do not count: they are made again.
#[derive(Default)]
struct Saved {
    /// In the order of their variables in the frame.
    slots: jz_ir::OrderedSet<Value>,
    /// How many of those are defined before the start.
    from_start: usize,
    /// What each block that resumes has to load.
    loads: SecondaryMap<Block, Vec<Value>>,
}

impl Saved {
    /// Walks back from the uses of each value to its definition.
    fn find(function: &Function, cfg: &Cfg, suspensions: &[&Suspension]) -> Self {
        let mut resumes = SecondaryMap::<Block, bool>::new();
        suspensions.iter().for_each(|point| resumes[point.to] = true);
        let mut users = SecondaryMap::<Value, Vec<Block>>::new();
        for &block in &cfg.order {
            let data = &function.blocks[block];
            let operands = data.insts.iter().flat_map(|&inst| function.values[inst].args.iter().copied());
            operands.chain(data.terminator.uses()).for_each(|value| users[value].push(block));
        }
        let (mut saved, dominators) = (Self::default(), Dominators::new(cfg));
        let (before, after): (Vec<Block>, _) =
            cfg.order.iter().partition(|&&block| !dominators.dominates(suspensions[0].to, block));
        let mut visited_for = SecondaryMap::<Block, Option<Value>>::new();
        for (index, home) in before.iter().chain(&after).copied().enumerate() {
            let data = &function.blocks[home];
            for &value in data.params.iter().chain(&data.insts).filter(|&&value| function.constant(value).is_none()) {
                let mut pending = std::mem::take(&mut users[value]);
                while let Some(block) = pending.pop() {
                    if block == home || visited_for[block].replace(value) == Some(value) {
                        continue;
                    } else if resumes[block] {
                        saved.slots.insert(value);
                        saved.loads[block].push(value);
                    } else {
                        pending.extend(cfg.predecessors(block));
                    }
                }
            }
            if index < before.len() {
                saved.from_start = saved.slots.len();
            }
        }
        saved
    }

    fn slot(&self, value: Value) -> u32 {
        self.slots.get_index_of(&value).expect("a saved value") as u32 + 1
    }

    /// Makes each saved value a variable, which its definition and every resumption assign.
    ///
    /// `given` has the parameter that each marker at the start of a block stands for.
    fn reload(&self, builder: &mut Builder, frame: Value, given: &SecondaryMap<Value, Option<Value>>) {
        let variables: Vec<Variable> = self.slots.iter().map(|_| builder.variable()).collect();
        let variable_of = |value: Value| self.slots.get_index_of(&value).map(|index| variables[index]);
        let mut constants = OrderedMap::<Op, Value>::default();
        let mut current =
            |builder: &mut Builder, value: Value| match (variable_of(value), &builder.function.values[value]) {
                (Some(variable), _) => builder.read(variable),
                (_, &jz_ir::Inst { op: op @ Op::Const(_), .. }) => {
                    *constants.entry(op).or_insert_with(|| builder.prelude(op, &[]))
                }
                _ => given[value].unwrap_or(value),
            };
        let store = |builder: &mut Builder, slot, value| {
            builder.append(Op::Generic(Generic::StoreVar(slot)), &[frame, value], Pos::NONE);
        };
        // An instruction before a `Check` is stored by the block that it completes into.
        let mut checked = SecondaryMap::<Block, Option<Value>>::new();
        for &block in &Cfg::new(&builder.function).order[1..] {
            builder.current = block;
            let data = &mut builder.function.blocks[block];
            let (params, insts) = (data.params.clone(), std::mem::take(&mut data.insts));
            for &value in &self.loads[block] {
                let loaded = builder.append(Op::Generic(Generic::LoadVar(self.slot(value))), &[frame], Pos::NONE);
                builder.write(variables[self.slot(value) as usize - 1], loaded);
            }
            checked[block].into_iter().for_each(|value| store(builder, self.slot(value), value));
            let last = insts.last().copied();
            for value in params.into_iter().chain(insts) {
                let mut args = std::mem::take(&mut builder.function.values[value].args);
                args.iter_mut().for_each(|arg| *arg = current(builder, *arg));
                builder.function.values[value].args = args;
                if !matches!(builder.function.values[value].op, Op::Param | Op::Checkpoint(_)) {
                    builder.function.blocks[block].insts.push(value);
                }
                if let Some(variable) = variable_of(value) {
                    builder.write(variable, given[value].unwrap_or(value));
                    match &builder.function.blocks[block].terminator {
                        Terminator::Check(edges) if last == Some(value) => checked[edges[0].block] = Some(value),
                        _ => store(builder, self.slot(value), given[value].unwrap_or(value)),
                    }
                }
            }
            let mut terminator = std::mem::take(&mut builder.function.blocks[block].terminator);
            terminator.map_uses(|value| current(builder, value));
            builder.terminate(terminator, block);
        }
    }
}
