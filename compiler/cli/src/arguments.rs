//! The command line.

use anyhow::bail;
use clap::{Parser, ValueEnum};
use jz::{Emit, Optimize, Options, Settings};
use serde_json::Value;
use std::path::PathBuf;

/// The most pages that a 32-bit memory can have.
const MAX_PAGES: i64 = 1 << 16;

/// Compiles JavaScript and TypeScript to WebAssembly.
#[derive(Parser)]
#[command(name = "jz", version, arg_required_else_help = true)]
pub struct Arguments {
    /// A .js, .mjs, .cjs or .ts file; what it imports is compiled with it
    pub input: String,
    /// Where to write; `-` is standard output [default: the input with the extension .wasm or .wat]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write WebAssembly's text format
    #[arg(long)]
    pub wat: bool,
    /// Also write a loader, OUTPUT.js, and its types, OUTPUT.d.ts
    #[arg(long, conflicts_with_all = ["wat", "emit_ir"])]
    pub esm: bool,
    /// 0, 1, 2, 3 (fastest), s (smallest), or JSON such as '{"level":3,"simd":false}'
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", overrides_with = "optimize")]
    optimize: Optimize,
    /// Bind a global constant; a VALUE that is not JSON is a string
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = parse_define)]
    define: Vec<(String, String)>,
    /// The initial size of the memory, in pages of 64 KiB
    #[arg(long, value_name = "PAGES", value_parser = clap::value_parser!(u32).range(1..=MAX_PAGES))]
    memory: Option<u32>,
    /// The size past which the memory does not grow
    #[arg(long, value_name = "PAGES", value_parser = clap::value_parser!(u32).range(1..=MAX_PAGES))]
    max_memory: Option<u32>,
    /// Import the memory as env.memory, so that several instances can live in one
    #[arg(long)]
    import_memory: bool,
    /// Import a memory that threads share, and make Atomics atomic
    #[arg(long)]
    shared_memory: bool,
    /// Use no vector instructions
    #[arg(long)]
    no_simd: bool,
    /// Use no tail-call instructions
    #[arg(long)]
    no_tail_call: bool,
    /// Keep the names of functions, for profilers and debuggers
    #[arg(long)]
    names: bool,
    /// Also write a source map, OUTPUT.map
    #[arg(long, conflicts_with_all = ["wat", "emit_ir"])]
    pub source_map: bool,
    /// Read the input as a classic, sloppy script
    #[arg(long)]
    script: bool,
    /// Report what the optimizer declined, where, and why
    #[arg(long)]
    why: bool,
    /// Report where the time and the bytes went
    #[arg(long)]
    pub stats: bool,

    #[arg(long, hide = true, value_name = "STAGE")]
    pub emit_ir: Option<Stage>,
    #[arg(long, hide = true)]
    verify: bool,
    #[arg(long, hide = true)]
    gc_stress: bool,
    #[arg(long, hide = true, value_name = "DIRECTORY")]
    pub runtime: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Stage {
    Generic,
    Inferred,
    Typed,
    Optimized,
}

impl Arguments {
    pub fn add_to(&self, mut options: Options) -> anyhow::Result<Options> {
        if self.memory.zip(self.max_memory).is_some_and(|(initial, most)| initial > most) {
            bail!("--memory is larger than --max-memory");
        }
        self.optimize.apply(&mut options);
        let settings = Settings {
            simd: options.settings.simd && !self.no_simd,
            tail_calls: options.settings.tail_calls && !self.no_tail_call,
            names: self.names || self.wat,
            initial_memory: self.memory,
            max_memory: self.max_memory,
            import_memory: self.import_memory,
            shared_memory: self.shared_memory,
            positions: self.source_map,
            why: self.why,
            verify: self.verify,
            gc_stress: self.gc_stress,
            ..options.settings.clone()
        };
        let emit = match self.emit_ir {
            Some(Stage::Generic) => Emit::GenericIr,
            Some(Stage::Inferred) => Emit::Inferred,
            Some(Stage::Typed) => Emit::TypedIr,
            Some(Stage::Optimized) => Emit::OptimizedIr,
            None if self.wat => Emit::Wat,
            None => Emit::Wasm,
        };
        options.defines.extend(self.define.iter().cloned());
        Ok(Options { settings, emit, script: self.script, ..options })
    }
}

fn parse_define(text: &str) -> anyhow::Result<(String, String)> {
    let (name, value) = text.split_once('=').unwrap_or((text, "true"));
    if !jz::is_identifier(name) {
        bail!("`{name}` is not an identifier");
    }
    let is_json = serde_json::from_str::<Value>(value).is_ok();
    Ok((name.into(), if is_json { value.into() } else { Value::from(value).to_string() }))
}
