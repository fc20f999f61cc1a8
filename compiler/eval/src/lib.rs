//! An interpreter of generic SSA, which runs module initialization on the compile-time heap.
//!
//! - A step of [`Program::init`] either completes or leaves no trace, so a program cannot tell where evaluation ended.
//! - Every limit is counted in work done or bytes, never in time.
//! - It performs the direct case of each generic operation and the intrinsics, whose conditions it checks. The rest of
//!   the language is the runtime's JavaScript.

mod access;
mod buffers;
mod bulk;
mod code;
mod compact;
mod digits;
mod intrinsics;
mod machine;
mod objects;
mod operators;
mod pending;
mod postpone;
mod store;
mod text;

use jz_ir::{
    Body, Const, Datum, FuncId, Function, IMPLICIT_PARAMS, Kind, Object, Op, Origin, Pos, Program, Terminator, Ty,
    WellKnown,
};
use machine::Machine;

/// How much [`evaluate`] may do.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// About one for each instruction. Each step's own instructions are free the first time.
    pub steps: u64,
    /// How much the data segment may grow beyond what the source spells out. Zeroed buffers do not count.
    pub data_bytes: u64,
    /// The total size of buffers, zeroed or not.
    pub buffer_bytes: u64,
    /// How many operations on [pending values](pending) may be left to start-up.
    pub pending: usize,
}

impl Budget {
    pub const UNLIMITED: Self = Self { steps: 1 << 60, data_bytes: 1 << 60, buffer_bytes: 1 << 60, pending: 0 };
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: 3_000_000, data_bytes: 1 << 20, buffer_bytes: 1 << 28, pending: 64 }
    }
}

/// Why initialization did not run to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It ran out of steps, space or stack.
    Budget,
    /// It needs the host.
    Host,
    /// An exception that nothing caught: its name and message, then the functions that it left, one to a line.
    Uncaught(String),
    /// The runtime broke a condition of an intrinsic, which is a fault in jz. Reported like `Uncaught`.
    Fault(String),
}

impl std::fmt::Display for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Budget => f.write_str("the budget ran out"),
            Self::Host => f.write_str("the host was called"),
            Self::Uncaught(report) => write!(f, "uncaught {report}"),
            Self::Fault(report) => write!(f, "fault in the runtime: {report}"),
        }
    }
}

impl std::error::Error for Stop {}

/// Serves `$host` calls for [`run`].
pub trait Host {
    /// `None` ends the run with [`Stop::Host`].
    fn call(&mut self, name: &str, args: &[f64], memory: &mut dyn Memory) -> Option<f64>;
}

/// The bytes at the addresses that `$address` gives.
pub trait Memory {
    fn bytes(&mut self, address: usize, length: usize) -> Option<&mut [u8]>;
}

/// Runs as many steps of `program.init` as it can, removes them from it, and drops the garbage that they made.
///
/// The program is right whatever this returns.
pub fn evaluate(program: &mut Program, budget: Budget) -> Result<(), Stop> {
    let steps = std::mem::take(&mut program.init);
    let mut machine = Machine::new(program, budget, None);
    let mut done = 0;
    let outcome = steps.iter().try_for_each(|&step| {
        let outcome = match attempt(&mut machine, step) {
            Err(Stop::Host) if machine.begin_postponing() => attempt(&mut machine, step),
            outcome => outcome,
        };
        done += usize::from(outcome.is_ok());
        outcome
    });
    let settling = machine.store.settle_pending();
    machine.store.compact(settling);
    program.unfinished_objects = settling.map(|step| pending::targets(&program.functions[step])).unwrap_or_default();
    program.init = settling.into_iter().chain(steps[done..].iter().copied()).collect();
    outcome
}

fn attempt(machine: &mut Machine, step: FuncId) -> Result<(), Stop> {
    machine.store.begin_step(step);
    machine.run(step).and_then(|()| machine.store.check_size()).inspect_err(|_| machine.store.roll_back())
}

/// Runs all of `program.init` as an engine would: `host` is called, and exhausted stack or memory is a `RangeError`.
pub fn run(mut program: Program, steps: u64, host: &mut dyn Host) -> Result<(), Stop> {
    let init = std::mem::take(&mut program.init);
    let mut machine = Machine::new(&mut program, Budget { steps, ..Budget::UNLIMITED }, Some(host));
    init.into_iter().try_for_each(|step| machine.run(step))
}

/// A program with nothing but the [`WellKnown`] objects, which are empty.
pub fn bare_program() -> Program {
    let mut program = Program::default();
    let mut nothing = Function::new("Function.prototype", &[Ty::Any; IMPLICIT_PARAMS], Ty::Any);
    nothing.traits.origin = Origin::Builtin;
    let undefined = nothing.append(Function::ENTRY, Op::Const(Const::Datum(Datum::Undefined)), &[], Ty::Any, Pos::NONE);
    nothing.blocks[Function::ENTRY].terminator = Terminator::Return(Some(undefined));
    let code = program.functions.push(nothing);

    for &known in WellKnown::ALL {
        let (kind, body) = match known {
            WellKnown::FunctionPrototype => (Kind::FUNCTION, Body::Function { code, env: Datum::Undefined }),
            WellKnown::ArrayPrototype => (Kind::ARRAY, Body::Array { items: Vec::new(), length: 0 }),
            WellKnown::BooleanPrototype => (Kind::BOOLEAN_OBJECT, Body::Ordinary),
            WellKnown::NumberPrototype => (Kind::NUMBER_OBJECT, Body::Ordinary),
            WellKnown::StringPrototype => (Kind::STRING_OBJECT, Body::Ordinary),
            _ => (Kind::OBJECT, Body::Ordinary),
        };
        let proto = (known != WellKnown::ObjectPrototype).then(|| WellKnown::ObjectPrototype.id());
        let properties = Default::default();
        program.heap.objects.push(Object { kind, proto, intercepts: 0, properties, body, site: None });
    }
    program
}
