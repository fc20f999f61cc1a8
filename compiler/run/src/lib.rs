//! Runs WASI modules on wasmtime or wasmi, in one sandbox, and keeps their compiled code between launches.
//!
//! This crate knows nothing of JavaScript or of the compiler.

mod cache;
mod interpreter;
mod native;
mod sandbox;
mod wasi;
mod zone;

pub use cache::Cache;
pub use sandbox::{Grant, Sandbox};

use anyhow::Context;
use std::sync::mpsc;
use std::time::Duration;

/// The stack that a module gets. jz's own checks of recursion need 1 MiB, and programs that run on Node need no more.
const WASM_STACK_BYTES: usize = 4 << 20;

pub enum Engine {
    Wasmtime(wasmtime::Engine),
    Wasmi(wasmi::Engine),
}

/// Valid WebAssembly, ready for its engine.
pub struct Module(Code);

enum Code {
    Native(wasmtime::Module),
    /// wasmi has no compiled form to store, so the cache keeps the bytes.
    Interpreted(wasmi::Module, Vec<u8>),
}

/// Why a call did not return.
#[derive(Debug)]
pub enum Stop {
    Exit(u8),
    StackOverflow(Vec<Frame>),
    Trap(String, Vec<Frame>),
    TimedOut,
    /// The module could not start, or has no such function.
    Refused(anyhow::Error),
}

/// From the innermost out. Only wasmtime has them.
#[derive(Debug)]
pub struct Frame {
    pub function: Option<String>,
    /// In the module.
    pub offset: u32,
}

pub trait Instance {
    fn has_export(&mut self, name: &str) -> bool;

    /// Calls an export that takes doubles and gives at most one. Arguments that are missing are NaN.
    fn call(&mut self, name: &str, args: &[f64]) -> Result<Option<f64>, Stop>;

    fn memory(&mut self) -> &[u8];
}

impl Engine {
    pub fn wasmtime() -> anyhow::Result<Self> {
        native::engine().map(Self::Wasmtime)
    }

    pub fn wasmi() -> Self {
        Self::Wasmi(interpreter::engine())
    }

    /// Validates the bytes, which are never taken for precompiled code.
    pub fn compile(&self, wasm: Vec<u8>) -> anyhow::Result<Module> {
        Ok(Module(match self {
            Self::Wasmtime(engine) => {
                Code::Native(wasmtime::Module::from_binary(engine, &wasm).map_err(native::describe)?)
            }
            Self::Wasmi(engine) => Code::Interpreted(wasmi::Module::new(engine, &wasm)?, wasm),
        }))
    }
}

impl Module {
    /// Instantiates the module in the sandbox and gives it to `work`, on a thread with enough stack.
    ///
    /// After [`Stop::TimedOut`] that thread runs on, perhaps blocked in a read, and the process must exit to end it.
    pub fn run<T: Send + 'static>(
        self,
        sandbox: &Sandbox,
        work: impl FnOnce(&mut dyn Instance) -> Result<T, Stop> + Send + 'static,
    ) -> Result<T, Stop> {
        let (context, memory_limit) = (sandbox.context().map_err(Stop::Refused)?, sandbox.memory_limit);
        let (sender, receiver) = mpsc::channel();
        let run = move || match &self.0 {
            Code::Native(module) => work(&mut native::instantiate(module, context, memory_limit)?),
            Code::Interpreted(module, _) => work(&mut interpreter::instantiate(module, context, memory_limit)?),
        };
        let thread = std::thread::Builder::new().stack_size(2 * WASM_STACK_BYTES).spawn(move || _ = sender.send(run()));
        thread.context("cannot start a thread").map_err(Stop::Refused)?;
        match receiver.recv_timeout(sandbox.time_limit.unwrap_or(Duration::MAX)) {
            Ok(result) => result,
            Err(mpsc::RecvTimeoutError::Timeout) => Err(Stop::TimedOut),
            Err(error) => Err(Stop::Refused(anyhow::Error::new(error).context("the engine failed"))),
        }
    }
}

fn no_such_function(name: &str) -> Stop {
    Stop::Refused(anyhow::anyhow!("it exports no function `{name}` of numbers"))
}

/// `count` doubles.
fn padded(args: &[f64], count: usize) -> impl Iterator<Item = f64> {
    args.iter().copied().chain(std::iter::repeat(f64::NAN)).take(count)
}

/// Engines report only that a limit was hit.
fn check_initial_memory(pages: u64, limit: Option<usize>) -> Result<(), Stop> {
    match limit {
        Some(limit) if pages << 16 > limit as u64 => Err(Stop::Refused(anyhow::anyhow!(
            "it starts with {pages} pages of memory, above the limit of {}",
            limit >> 16
        ))),
        _ => Ok(()),
    }
}
