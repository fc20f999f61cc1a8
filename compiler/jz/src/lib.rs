//! Compiles JavaScript to WebAssembly.
//!
//! ```
//! let output = jz::compile_source("export const square = x => x * x", &jz::Options::default())?;
//! assert!(output.bytes.starts_with(b"\0asm"));
//! # Ok::<(), jz::Failure>(())
//! ```
//!
//! A compile is a pure function of its [`Options`] and of what its [`Loader`] serves. [`DiskLoader`] finds files and
//! packages as Node does, and [`MemoryLoader`] serves texts.
//!
//! ```
//! let loader = jz::MemoryLoader::from_iter([
//!     ("main.ts", "import { square } from './square.js'; export const f = (x: number) => square(x) * N"),
//!     ("square.js", "export const square = x => x * x"),
//! ]);
//! let mut options = jz::Options { defines: vec![("N".into(), "4".into())], emit: jz::Emit::Wat, ..Default::default() };
//! options.settings.level = jz::Level::Os;
//! let output = jz::compile("main.ts", &loader, &options)?;
//! assert!(String::from_utf8_lossy(&output.bytes).contains("f64.mul"));
//!
//! let failure = jz::compile_source("let a;\nlet a;", &options).unwrap_err();
//! let error = &failure.messages[0];
//! assert_eq!((error.code, error.location.as_ref().map(|at| at.line)), ("syntax", Some(2)));
//! # Ok::<(), jz::Failure>(())
//! ```
//!
//! | In JavaScript | Here |
//! |---|---|
//! | `modules` | A [`MemoryLoader`] |
//! | `imports`, `define`, `randomSeed`, `script` | [`Options::imports`], [`Options::defines`], [`Options::random_seed`], [`Options::script`] |
//! | `optimize` | [`Optimize`], or the [`Settings`] that it sets |
//! | `host`, `names`, `why` | [`Settings::host`], [`Settings::names`], [`Settings::why`] |
//! | `memory` | [`Settings::initial_memory`], [`Settings::max_memory`], [`Settings::import_memory`], [`Settings::shared_memory`] |
//! | `sourceMap` | [`Settings::positions`], then [`Output::embed_source_map`] |
//! | `wat` | [`Emit::Wat`] |
//! | `warnings` | [`Settings::warnings`], then [`Output::messages`] |

pub mod artifact;
mod boundary;
mod explain;
mod loader;
mod message;
mod optimize;
mod pipeline;
mod positions;
mod prelude;
mod sizes;
mod standalone;
mod validate;
mod workbench;

pub use boundary::{HostMember, HostModule};
pub use jz_eval::Budget;
pub use jz_frontend::{DiskLoader, Format, Loader, MemoryLoader, NodeLoader, Request, Source};
pub use jz_ir::{Host, Level, Settings, Severity};
/// Lists and checks rewrite rules.
pub use jz_opt::workbench as rules;
pub use message::{Failure, Location, Message};
pub use optimize::Optimize;
pub use positions::{Place, Positions, path_as_url};
pub use sizes::{Part, Size};
pub use standalone::Command;
pub use validate::{InvalidOption, is_identifier};

use pipeline::Compilation;

/// How to compile. The default is a library module for a JavaScript host, at `-O2`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub settings: Settings,
    pub emit: Emit,
    /// Make a WASI command, which runs the entry to its end, and not a library of its exports.
    pub command: Option<Command>,
    /// The entry is a classic, sloppy script.
    pub script: bool,
    /// Global constants: each name, and its value as a JavaScript expression.
    pub defines: Vec<(String, String)>,
    /// The modules that the host provides when it instantiates the output.
    pub imports: Vec<HostModule>,
    /// Leave out the exports behind `memory.Float64Array` and its siblings, which then make ordinary arrays.
    pub omit_allocator: bool,
    /// Messages name files relative to this directory.
    pub directory: Option<std::path::PathBuf>,
    /// Tell where the bytes go. It needs [`Settings::positions`].
    pub sizes: bool,
    /// The URL at which the module says that its source map is. It needs [`Settings::positions`].
    pub source_map_url: Option<String>,
    /// Warnings and remarks cover the code in `node_modules` one by one too.
    pub why_packages: bool,
    /// Makes `Math.random` give the same numbers on every run. Without it, the seed comes from the host.
    pub random_seed: Option<f64>,
    /// How much of initialization may run at compile time, in place of what suits the level.
    pub budget: Option<Budget>,
    /// A runtime image to use instead of the built-in one.
    pub runtime: Option<&'static [u8]>,
    /// For tests: it gets the module before the optimizer does.
    #[doc(hidden)]
    pub instrument: Option<fn(&mut jz_ir::Module)>,
}

/// What [`Output::bytes`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Emit {
    #[default]
    Wasm,
    /// WebAssembly's text format.
    Wat,
    /// The text of the program's own functions, as lowered.
    GenericIr,
    /// What inference found for each instance of each function.
    Inferred,
    /// The text of all that is reachable, after specialization.
    TypedIr,
    OptimizedIr,
    /// The rewrite rules that fired, and the e-graph's proofs. It needs [`Settings::trace_rules`].
    RuleTrace,
    /// The e-graphs, in Graphviz's language. It needs the same.
    RuleGraphs,
}

/// What a compile made.
#[derive(Clone, Debug, Default)]
pub struct Output {
    pub bytes: Vec<u8>,
    /// TypeScript declarations of the exports, which show their contracts.
    pub declarations: String,
    pub export_names: Vec<String>,
    /// Those of them that a function assigns to.
    pub variables: Vec<String>,
    /// The loader's names of all that was read.
    pub sources: Vec<String>,
    /// Empty without [`Options::sizes`]. They add up to the module's size.
    pub sizes: Vec<Size>,
    /// Empty without [`Settings::positions`].
    pub positions: Positions,
    /// Warnings and remarks, in source order.
    pub messages: Vec<Message>,
}

/// Compiles the module that `loader` calls `entry`, with all that it imports.
pub fn compile(entry: &str, loader: &(dyn Loader + Sync), options: &Options) -> Result<Output, Failure> {
    compile_in_phases(entry, loader, options, &mut |_| {})
}

/// Compiles one text that imports nothing.
pub fn compile_source(text: &str, options: &Options) -> Result<Output, Failure> {
    compile("input.js", &MemoryLoader::from_iter([("input.js", text)]), options)
}

/// [`compile`], which calls `finished` with the name of each phase as it ends.
pub fn compile_in_phases(
    entry: &str,
    loader: &(dyn Loader + Sync),
    options: &Options,
    finished: &mut (dyn FnMut(&'static str) + Send),
) -> Result<Output, Failure> {
    options.validate()?;
    let options = &standalone::adjusted(options);
    on_large_stack(|| {
        let (output, messages) = Compilation::run(options, finished, |compilation| compilation.compile(entry, loader))?;
        Ok(Output { messages, ..output })
    })
}

/// Builds an image for [`Options::runtime`] from a copy of `runtime-js`.
#[doc(hidden)]
pub fn build_runtime(directory: &str, loader: &(dyn Loader + Sync)) -> Result<Vec<u8>, Failure> {
    on_large_stack(|| jz_runtime::build_image(loader, directory).map_err(|errors| Failure::new("runtime", errors)))
}

/// The stages recurse as deep as the source nests. Only the part of the stack that they touch takes memory.
fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T, Failure> + Send) -> Result<T, Failure> {
    const STACK_BYTES: usize = 1 << 30;
    if cfg!(target_family = "wasm") {
        // There are no threads, and the host reports a trap.
        return work();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("jz".into()).stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| Failure::new("no-memory", format!("cannot reserve a stack: {error}")))?;
        thread.join().unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let cause = cause.and_then(|cause| cause.lines().next()).unwrap_or("a panic");
            Err(Failure::new("internal", format!("this is a fault in jz: {cause}")))
        })
    })
}
