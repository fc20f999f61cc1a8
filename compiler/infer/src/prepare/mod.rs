//! What inference needs to know of a generic function's shape, worked out once for all its clones.

mod completion;
mod initialization;
mod narrowing;
mod own_reads;

pub use initialization::{InitialKeys, constant_key};
pub use narrowing::{Narrowing, Predicate};
pub use own_reads::Witness;

use cranelift_entity::SecondaryMap;
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::{Block, FuncId, Function, Generic, Intrinsic, Op, Program, Value, ssa, tables};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::rc::Rc;

/// An instruction or a terminator, numbered in reverse postorder.
pub type Position = u32;

#[derive(Clone, Copy)]
pub enum Step {
    Inst(Value),
    Terminator(Block),
}

pub struct Body {
    /// The function, with a parameter for each value that a branch narrows.
    pub function: Function,
    pub cfg: Cfg,
    pub steps: Vec<Step>,
    pub starts: SecondaryMap<Block, Position>,
    pub users: SecondaryMap<Value, SmallVec<[Position; 4]>>,
    /// What a branch tells of the parameters of its successors, by the branching block.
    pub narrowings: FxHashMap<Block, SmallVec<[Narrowing; 2]>>,
    /// The properties that an allocation's object has before anything else can see it.
    pub initial_keys: FxHashMap<Value, InitialKeys>,
    /// The stores that give it those properties, each with the allocation.
    pub initializers: FxHashMap<Value, Value>,
    /// For each store of the form `target[key] = source[key]`, its read.
    pub copies: FxHashMap<Value, Value>,
    pub own_reads: FxHashMap<Value, own_reads::OwnRead>,
    pub completions: completion::Completions,
    pub counts_arguments: bool,
}

impl Body {
    /// Those of the runtime's functions are kept for the thread's later compiles.
    pub fn of(id: FuncId, program: &Program) -> Rc<Self> {
        thread_local! {
            static BY_ADDRESS: RefCell<FxHashMap<usize, Rc<Body>>> = RefCell::default();
        }
        let prepare = || Rc::new(Self::new(program.functions[id].clone(), program));
        let Some(address) = program.functions.address(id) else { return prepare() };
        BY_ADDRESS.with_borrow_mut(|bodies| bodies.entry(address).or_insert_with(prepare).clone())
    }

    fn new(mut function: Function, program: &Program) -> Self {
        let cfg = Cfg::new(&function);
        ssa::clear_unreachable(&mut function, &cfg);
        let copies = find_copies(&function);
        let own_reads = own_reads::find(&function, &cfg);
        let narrowings = narrowing::add_params(&mut function, program.helper("isOwnEnumerable"));
        let cfg = Cfg::new(&function);
        if !narrowings.is_empty() {
            narrowing::rename_uses(&mut function, &Dominators::new(&cfg), &narrowings);
        }
        let (initial_keys, initializers) = initialization::find(&function, &cfg);
        let completions = completion::find(&function, &cfg, &narrowings);
        let counts_arguments = function.insts().any(|(_, inst)| inst.op == Op::Generic(Generic::ArgumentCount));
        let (starts, users) = (tables::block_table(&function), tables::value_table(&function));
        let steps = Vec::with_capacity(function.values.len() + cfg.order.len());
        let mut body = Self {
            function,
            cfg,
            steps,
            starts,
            users,
            narrowings,
            initial_keys,
            initializers,
            copies,
            own_reads,
            completions,
            counts_arguments,
        };
        body.number_steps();
        body
    }

    fn number_steps(&mut self) {
        for &block in &self.cfg.order {
            let data = &self.function.blocks[block];
            self.starts[block] = self.steps.len() as Position;
            for &inst in &data.insts {
                let position = self.steps.len() as Position;
                self.function.values[inst].args.iter().for_each(|&arg| self.users[arg].push(position));
                let own_read = self.own_reads.get(self.copies.get(&inst).unwrap_or(&inst));
                let watched = own_read.into_iter().flat_map(|read| read.watched(&self.function).chain([read.object]));
                watched.for_each(|value| self.users[value].push(position));
                self.steps.push(Step::Inst(inst));
            }
            let position = self.steps.len() as Position;
            let compared = self.narrowings.get(&block).into_iter().flatten().filter_map(Narrowing::other);
            data.terminator.uses().chain(compared).for_each(|used| self.users[used].push(position));
            self.steps.push(Step::Terminator(block));
        }
    }

    pub fn is_used(&self, value: Value) -> bool {
        !self.users[value].is_empty()
    }
}

fn find_copies(function: &Function) -> FxHashMap<Value, Value> {
    let copied = |(store, inst): (Value, &jz_ir::Inst)| {
        let (Op::Generic(Generic::Set { .. } | Generic::Define(_)) | Op::Intrinsic(Intrinsic::Put | Intrinsic::Define)) =
            inst.op
        else {
            return None;
        };
        let read = &function.values[inst.args[2]];
        (read.op == Op::Generic(Generic::Get) && read.args[1] == inst.args[1]).then_some((store, inst.args[2]))
    };
    function.insts().filter_map(copied).collect()
}
