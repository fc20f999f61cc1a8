//! The command line.

use anyhow::bail;
use clap::{Args, Parser, ValueEnum};
use jz::{Emit, Loader, Optimize, Options, Settings};
use serde_json::Value;
use std::path::PathBuf;

/// The most pages that a 32-bit memory can have.
const MAX_PAGES: u64 = 1 << 16;

const COMMANDS: &str = "\
Other commands, each with its own --help:
  jz run FILE [ARGUMENTS]  Compile a program and run it
  jz compile FILE          Write a program as one file, for `jz run` or any WASI runtime
  jz rules                 Inspect and try the optimizer's rewrite rules";

/// Compiles JavaScript and TypeScript to WebAssembly.
#[derive(Parser)]
#[command(name = "jz", version, arg_required_else_help = true, after_help = COMMANDS)]
pub struct Library {
    #[command(flatten)]
    pub arguments: Arguments,
    /// Also write a loader, OUTPUT.js, and its types, OUTPUT.d.ts
    #[arg(long, conflicts_with_all = ["wat", "emit_ir"])]
    pub esm: bool,
    /// What will run the module: a JavaScript engine, a standalone runtime, or C from wasm2c
    #[arg(long, default_value = "js")]
    pub host: HostName,
}

/// Writes a program and all that it imports as one file, for `jz run` or any WASI runtime.
#[derive(Parser)]
#[command(name = "jz compile", bin_name = "jz compile", arg_required_else_help = true)]
pub struct Program {
    #[command(flatten)]
    pub arguments: Arguments,
    /// Leave out line tables, the names of functions, and every directory
    #[arg(long, conflicts_with_all = ["names", "source_map"])]
    pub strip: bool,
    /// `native` uses no instruction that wasm2c needs help with
    #[arg(long, default_value = "wasi", value_parser = ["wasi", "native"])]
    pub host: String,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum HostName {
    Js,
    Wasi,
    Native,
}

// What to read and write.
#[derive(Args)]
pub struct Arguments {
    /// A .js, .mjs, .cjs or .ts file; what it imports is compiled with it
    pub input: String,
    /// Where to write; `-` is standard output [default: the input with the extension .wasm or .wat]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write WebAssembly's text format
    #[arg(long)]
    pub wat: bool,
    /// Also write a source map, OUTPUT.map
    #[arg(long, conflicts_with_all = ["wat", "emit_ir"])]
    pub source_map: bool,
    /// Compile again whenever a source changes
    #[arg(long)]
    pub watch: bool,
    /// Report where the time and the bytes went
    #[arg(long)]
    pub stats: bool,
    #[arg(long, hide = true, value_name = "STAGE")]
    pub emit_ir: Option<Stage>,
    #[command(flatten)]
    pub flags: Flags,
}

// How to compile, which `jz run` takes too.
#[derive(Args)]
pub struct Flags {
    /// 0, 1, 2, 3 (fastest), s (smallest), or JSON such as '{"level":3,"simd":false}'
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", overrides_with = "optimize")]
    optimize: Optimize,
    /// Bind a global constant; a VALUE that is not JSON is a string
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = parse_define)]
    define: Vec<(String, String)>,
    /// The initial size of the memory, in pages of 64 KiB or with a unit, as in 64MiB
    #[arg(long, value_name = "PAGES", value_parser = parse_pages)]
    memory: Option<u32>,
    /// The size past which the memory does not grow
    #[arg(long, value_name = "PAGES", value_parser = parse_pages)]
    pub max_memory: Option<u32>,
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
    /// Let float sums be reordered and Float32Array arithmetic stay in f32, which changes rounding
    #[arg(long)]
    fast_math: bool,
    /// Keep the names of functions, for profilers and debuggers
    #[arg(long)]
    names: bool,
    /// Read the input as a classic, sloppy script
    #[arg(long)]
    script: bool,
    /// Report what the optimizer declined, where, and why
    #[arg(long)]
    why: bool,
    /// The same, with the code in node_modules in full and not as a summary
    #[arg(long)]
    why_packages: bool,
    #[command(flatten)]
    rule_flags: crate::rules::RuleFlags,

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
    pub fn add_to(&self, options: Options, loader: &(dyn Loader + Sync)) -> anyhow::Result<Options> {
        let mut options = self.flags.add_to(options, loader)?;
        options.settings.names |= self.wat;
        (options.settings.positions, options.sizes) = (self.source_map || self.stats, self.stats);
        let emit = match self.emit_ir {
            Some(Stage::Generic) => Emit::GenericIr,
            Some(Stage::Inferred) => Emit::Inferred,
            Some(Stage::Typed) => Emit::TypedIr,
            Some(Stage::Optimized) => Emit::OptimizedIr,
            None if self.wat => Emit::Wat,
            None => Emit::Wasm,
        };
        Ok(Options { emit, ..options })
    }
}

impl Flags {
    pub fn add_to(&self, mut options: Options, loader: &(dyn Loader + Sync)) -> anyhow::Result<Options> {
        if self.memory.zip(self.max_memory).is_some_and(|(initial, most)| initial > most) {
            bail!("--memory is larger than --max-memory");
        }
        self.optimize.apply(&mut options);
        let mut settings = Settings {
            simd: options.settings.simd && !self.no_simd,
            tail_calls: options.settings.tail_calls && !self.no_tail_call,
            fast_math: options.settings.fast_math || self.fast_math,
            names: self.names,
            initial_memory: self.memory,
            max_memory: self.max_memory,
            import_memory: self.import_memory,
            shared_memory: self.shared_memory,
            why: self.why || self.why_packages,
            verify: self.verify,
            gc_stress: self.gc_stress,
            ..options.settings.clone()
        };
        self.rule_flags.add_to(&mut settings, loader)?;
        // `jz.wasm` does without what builds the runtime.
        if let Some(directory) = &self.runtime {
            anyhow::ensure!(cfg!(feature = "engines"), "--runtime needs the native jz");
            options.runtime = Some(jz::build_runtime(directory, loader)?.leak());
        }
        options.defines.extend(self.define.iter().cloned());
        Ok(Options { settings, script: self.script, why_packages: self.why_packages, ..options })
    }
}

fn parse_pages(text: &str) -> anyhow::Result<u32> {
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let shift = match unit.to_ascii_uppercase().as_str() {
        "" => 16,
        "K" | "KB" | "KIB" => 10,
        "M" | "MB" | "MIB" => 20,
        "G" | "GB" | "GIB" => 30,
        _ => bail!("a size is a number of pages, or a whole number of KiB, MiB or GiB"),
    };
    match digits.parse::<u64>()?.saturating_mul(1 << shift) >> 16 {
        pages @ 1..=MAX_PAGES => Ok(pages as u32),
        _ => bail!("a memory has from 1 to {MAX_PAGES} pages, which is 64 KiB to 4 GiB"),
    }
}

fn parse_define(text: &str) -> anyhow::Result<(String, String)> {
    let (name, value) = text.split_once('=').unwrap_or((text, "true"));
    if !jz::is_identifier(name) {
        bail!("`{name}` is not an identifier");
    }
    let expression = match serde_json::from_str::<Value>(value) {
        // In a literal, that key would set the prototype.
        Ok(json) if json.to_string().contains(r#""__proto__":"#) => format!("JSON.parse({})", Value::from(value)),
        Ok(_) => value.into(),
        Err(_) => Value::from(value).to_string(),
    };
    Ok((name.into(), expression))
}
