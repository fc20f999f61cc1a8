//! `jz run`.

use crate::invoke::{self, Invoker};
use crate::progress::Progress;
use crate::reads::{Reads, Recorder};
use crate::{default_options, report, say};
use anyhow::{Context, anyhow, bail, ensure};
use clap::{Parser, ValueEnum};
use jz::{Command, Options, artifact};
use jz_cli::{Flags, Outcome};
use jz_run::{Cache, Engine, Grant, Instance, Module, Sandbox, Stop};
use std::ffi::{CStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::Duration;

/// Compiles a program and runs it, or runs a file from `jz compile`.
#[derive(Parser)]
#[command(name = "jz run", bin_name = "jz run", arg_required_else_help = true)]
pub struct Run {
    /// A .js, .mjs, .cjs, .ts or .wasm file, and then the program's own arguments
    #[arg(value_names = ["FILE", "ARGUMENTS"], required = true, num_args = 1.., trailing_var_arg = true)]
    line: Vec<OsString>,
    /// Keep the compiled code, so that later launches compile nothing until a source changes
    #[arg(long, conflicts_with = "runtime")]
    compile_cache: bool,
    /// wasmtime compiles to machine code; wasmi interprets, and starts sooner
    #[arg(long, default_value = "wasmtime")]
    engine: EngineName,
    /// Call an export with the arguments, which are JSON, and print the result
    #[arg(long, value_name = "EXPORT", conflicts_with = "script")]
    invoke: Option<String>,
    /// Let the program read and write in a directory, under its own name or as ALIAS
    #[arg(long = "dir", value_name = "DIRECTORY[::ALIAS]", value_parser = parse_grant)]
    directories: Vec<Grant>,
    /// Give the program a variable; without a VALUE, it has the one that jz has
    #[arg(long = "env", value_name = "NAME[=VALUE]")]
    variables: Vec<String>,
    /// End the program with status 124 once it has run for this long, as in 10, 0.5 or 200ms
    #[arg(long, value_name = "SECONDS", value_parser = parse_duration)]
    timeout: Option<Duration>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    Wasmtime,
    Wasmi,
}

impl Run {
    pub fn start(self) -> anyhow::Result<Outcome> {
        let file = self.line[0].to_str().context("the program's path is not UTF-8")?;
        let mut arguments =
            Vec::from_iter(self.line[1..].iter().map(|argument| argument.to_string_lossy().into_owned()));
        let engine = match self.engine {
            EngineName::Wasmtime => Engine::wasmtime()?,
            EngineName::Wasmi => Engine::wasmi(),
        };
        // The arguments of an export are not the program's.
        let invoked = self.invoke.clone().map(|export| (export, std::mem::take(&mut arguments)));
        let (module, lines, call) = if is_compiled(Path::new(file)) {
            let (module, lines) = self.load(&engine, file).with_context(|| format!("cannot run {file}"))?;
            let call = invoked.map(|(export, texts)| anyhow::Ok((export, parse_numbers(&texts)?)));
            (module, lines, call.transpose()?)
        } else {
            let caller = invoked.map(|(export, texts)| invoke::caller(&export, &texts)).transpose()?;
            let (module, lines) = self.compile(&engine, file, caller.as_deref())?;
            (module, lines, None)
        };
        let sandbox = self.sandbox(arguments);
        let result = module.run(&sandbox, |instance| match call {
            Some((export, numbers)) => call_export(instance, &export, &numbers),
            None => instance.call("_start", &[]),
        });
        Ok(match result {
            Ok(None) => Outcome::default(),
            Ok(Some(number)) => {
                let stdout = format!("{}\n", dragonbox_ecma::Buffer::new().format(number)).into_bytes();
                Outcome { stdout, ..Outcome::default() }
            }
            Err(stop) => report::outcome(stop, file, &sandbox, &lines),
        })
    }

    fn sandbox(&self, arguments: Vec<String>) -> Sandbox {
        let variable = |text: &String| match text.split_once('=') {
            Some((name, value)) => Some((name.to_owned(), value.to_owned())),
            None => Some((text.clone(), std::env::var_os(text)?.to_string_lossy().into_owned())),
        };
        // Of two grants of a variable, the last counts.
        let variables = std::collections::BTreeMap::from_iter(self.variables.iter().filter_map(variable));
        Sandbox {
            arguments: ["jz".to_owned()].into_iter().chain(arguments).collect(),
            variables: variables.into_iter().collect(),
            directories: self.directories.clone(),
            memory_limit: self.flags.max_memory.map(|pages| (pages as usize).saturating_mul(1 << 16)),
            time_limit: self.timeout,
        }
    }

    fn cache<'a>(&self, engine: &'a Engine, subject: impl FnOnce() -> String) -> Option<Cache<'a>> {
        self.compile_cache.then(|| Cache::open(engine, [env!("JZ_BUILD"), &subject()].concat().as_bytes()))?
    }

    /// An artifact, or with `--invoke` a library, and its line table.
    fn load(&self, engine: &Engine, file: &str) -> anyhow::Result<(Module, Vec<u8>)> {
        let bytes = fs::read(file).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => anyhow!("no such file"),
            _ => error.into(),
        })?;
        match (artifact::check(&bytes), &self.invoke) {
            (Ok(()), None) => {}
            (Ok(()), Some(_)) => bail!("a program has no exports; invoke its source, or a library from `--host wasi`"),
            (Err(artifact::Fault::Foreign), Some(_)) => {
                ensure!(!artifact::needs_interop(&bytes), "it needs a JavaScript host; compile it with `--host wasi`")
            }
            (Err(fault), _) => return Err(fault.into()),
        }
        let lines = artifact::lines(&bytes).to_vec();
        let cache = self.cache(engine, || blake3::hash(&bytes).to_string());
        if let Some((module, _)) = cache.as_ref().and_then(|cache| cache.load(|_| true)) {
            return Ok((module, lines));
        }
        let _progress = Progress::start(file);
        let module = engine.compile(bytes).context("it is corrupt: not valid WebAssembly")?;
        cache.iter().for_each(|cache| cache.store(&module, &[]));
        Ok((module, lines))
    }

    /// The module of a source, and its line table. `caller` is the text of an entry that stands before the source.
    fn compile(&self, engine: &Engine, file: &str, caller: Option<&str>) -> anyhow::Result<(Module, Vec<u8>)> {
        let recorder = Recorder::default();
        let mut options =
            self.flags.add_to(Options { command: Some(Command::Local), ..Options::default() }, &recorder)?;
        // The real path leaves the working directory out of the key.
        let real = fs::canonicalize(file).ok().and_then(|path| path.into_os_string().into_string().ok());
        let entry = real.as_deref().unwrap_or(file);
        // An entry's notes are its reads as JSON, a zero, and its line table.
        let cache = self.cache(engine, || format!("{entry:?} {caller:?} {options:?}"));
        let json_length = |notes: &[u8]| notes.iter().take_while(|&&byte| byte != 0).count();
        let is_current = |notes: &[u8]| {
            serde_json::from_slice(&notes[..json_length(notes)]).is_ok_and(|reads: Reads| reads.are_current())
        };
        if let Some((module, mut notes)) = cache.as_ref().and_then(|cache| cache.load(is_current)) {
            return Ok((module, notes.split_off(json_length(&notes) + 1)));
        }

        options.directory = default_options().directory;
        let progress = Progress::start(file);
        let finished = &mut |phase| progress.finished(phase);
        let output = match caller {
            Some(text) => jz::compile_in_phases(
                invoke::ENTRY,
                &Invoker { others: &recorder, file: entry, text },
                &options,
                finished,
            )?,
            None => jz::compile_in_phases(entry, &recorder, &options, finished)?,
        };
        let lines = artifact::lines(&output.bytes).to_vec();
        let module = engine.compile(output.bytes).context("this is a fault in jz: the engine refuses the module")?;
        drop(progress);
        // Standard error is the program's, unless the user asks.
        if options.settings.why {
            output.messages.iter().for_each(|message| say(&format!("{message}\n\n")));
        }
        if let Some(cache) = cache {
            cache.store(&module, &[serde_json::to_vec(&recorder.into_reads())?, vec![0], lines.clone()].concat());
        }
        Ok((module, lines))
    }
}

/// By its extension or its first bytes. Looking into a pipe would use them up.
fn is_compiled(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.extension().is_some_and(|extension| extension == "wasm" || extension == "cwasm")
        || path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
            && &magic == b"\0asm"
}

fn parse_numbers(texts: &[String]) -> anyhow::Result<Vec<f64>> {
    let parse = |text: &String| text.parse().with_context(|| format!("a library takes only numbers, and not `{text}`"));
    texts.iter().map(parse).collect()
}

/// An exception that leaves an export is a trap, after which the library can tell what it was.
fn call_export(instance: &mut dyn Instance, export: &str, numbers: &[f64]) -> Result<Option<f64>, Stop> {
    match instance.call(export, numbers) {
        Err(Stop::Trap(_, frames)) if instance.has_export("jz:error") => {
            let address = instance.call("jz:error", &[])?.unwrap_or_default() as usize;
            let text = instance.memory().get(address..).and_then(|bytes| CStr::from_bytes_until_nul(bytes).ok());
            Err(Stop::Trap(text.unwrap_or_default().to_string_lossy().into_owned(), frames))
        }
        result => result,
    }
}

fn parse_grant(text: &str) -> anyhow::Result<Grant> {
    let (path, alias) = text.split_once("::").map_or((text, None), |(path, alias)| (path, Some(alias.to_owned())));
    ensure!(!path.is_empty() && alias.as_deref() != Some(""), "a name is empty");
    Ok(Grant { path: path.into(), alias })
}

fn parse_duration(text: &str) -> anyhow::Result<Duration> {
    let (number, unit) = text.strip_suffix("ms").map_or((text.trim_end_matches('s'), 1.0), |number| (number, 1e-3));
    let duration = number.parse::<f64>().ok().and_then(|number| Duration::try_from_secs_f64(number * unit).ok());
    duration.filter(|duration| !duration.is_zero()).context("a time is a positive number of seconds, or of `ms`")
}
