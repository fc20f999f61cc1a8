//! The `jz` command, apart from its effects, which the binary performs.

mod arguments;
mod rules;
mod source_map;
mod stats;

pub use arguments::{Arguments, Flags};

use anyhow::{Context, anyhow, ensure};
use arguments::{HostName, Library, Program};
use clap::Parser;
use jz::{Command, Host, Loader, Options};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct Environment<'a> {
    pub loader: &'a (dyn Loader + Sync),
    /// The command line's flags are added to these.
    pub options: Options,
    /// A clock, in milliseconds.
    pub now: &'a (dyn Fn() -> f64 + Sync),
}

/// What a command leaves to be done.
#[derive(Default)]
pub struct Outcome {
    pub status: u8,
    pub stdout: Vec<u8>,
    pub stderr: String,
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The real paths of what was read, which no file may overwrite.
    pub sources: Vec<String>,
}

impl From<anyhow::Error> for Outcome {
    fn from(error: anyhow::Error) -> Self {
        let stderr = match error.downcast::<jz::Failure>() {
            Ok(failure) => format!("{failure}\n"),
            Err(error) => format!("error: {error:#}\n"),
        };
        Self { status: 1, stderr, ..Self::default() }
    }
}

impl From<clap::Error> for Outcome {
    fn from(error: clap::Error) -> Self {
        match error.use_stderr() {
            true => Self { status: 2, stderr: error.to_string(), ..Self::default() },
            false => Self { stdout: error.to_string().into_bytes(), ..Self::default() },
        }
    }
}

/// Does any command but `jz run` and `--watch`. The first argument is the program's name.
pub fn run(args: impl IntoIterator<Item = OsString>, environment: Environment) -> Outcome {
    let args: Vec<_> = args.into_iter().collect();
    let needs_native = |what| anyhow!("{what} needs the native jz, which `cargo install` builds").into();
    match args.get(1).and_then(|word| word.to_str()) {
        Some("run") => needs_native("`jz run`"),
        Some("rules") => match rules::Workbench::try_parse_from(&args[1..]) {
            Ok(workbench) => rules::run(workbench, environment).unwrap_or_else(Outcome::from),
            Err(usage) => usage.into(),
        },
        _ => match Build::parse(&args) {
            Ok(build) if build.arguments.watch => needs_native("--watch"),
            Ok(build) => build.run(environment, &|_| {}),
            Err(usage) => usage.into(),
        },
    }
}

/// `jz FILE` or `jz compile FILE`.
pub struct Build {
    pub arguments: Arguments,
    host: Host,
    command: Option<Command>,
    esm: bool,
}

impl Build {
    pub fn parse(args: &[OsString]) -> Result<Self, clap::Error> {
        if args.get(1).is_some_and(|word| word == "compile") {
            let Program { arguments, strip, host } = Program::try_parse_from(&args[1..])?;
            let command = Some(if strip { Command::Stripped } else { Command::Portable });
            let host = if host == "native" { Host::Native } else { Host::Wasi };
            return Ok(Self { arguments, host, command, esm: false });
        }
        let Library { arguments, esm, host } = Library::try_parse_from(args)?;
        let host = match host {
            HostName::Js => Host::Js,
            HostName::Wasi => Host::Wasi,
            HostName::Native => Host::Native,
        };
        Ok(Self { arguments, host, command: None, esm })
    }

    /// Calls `finished` with the name of each phase as it ends.
    pub fn run(&self, environment: Environment, finished: &(dyn Fn(&'static str) + Sync)) -> Outcome {
        self.compile(environment, finished).unwrap_or_else(Outcome::from)
    }

    fn compile(&self, environment: Environment, finished: &(dyn Fn(&'static str) + Sync)) -> anyhow::Result<Outcome> {
        let (arguments, Environment { loader, mut options, now }) = (&self.arguments, environment);
        let destination = destination(arguments);
        ensure!(!self.esm || destination.is_some(), "--esm writes three files, so it cannot take `-o -`");
        ensure!(!self.esm || self.host == Host::Js, "--esm writes a loader for JavaScript, so it needs `--host js`");
        ensure!(!arguments.watch || destination.is_some(), "--watch needs a file to write to");
        (options.settings.host, options.command) = (self.host, self.command);
        let mut options = arguments.add_to(options, loader)?;
        let map =
            arguments.source_map.then(|| source_map::prepare(destination.as_deref(), &mut options)).transpose()?;

        let mut times = vec![("start", now())];
        let compiled = jz::compile_in_phases(&arguments.input, loader, &options, &mut |phase| {
            times.push((phase, now()));
            finished(phase);
        })?;
        let mut stderr: String = compiled.messages.iter().map(|message| format!("{message}\n\n")).collect();
        if arguments.stats {
            stderr += &stats::report(&times, &compiled.sizes);
        }

        let (mut files, mut stdout) = (Vec::new(), Vec::new());
        files.extend(map.map(|path| source_map::file(path, compiled.positions.clone(), &options)));
        if let Some(path) = destination.as_ref().filter(|_| self.esm) {
            let name =
                path.file_name().and_then(|name| name.to_str()).context("--esm needs an output named in UTF-8")?;
            files.push((path.with_added_extension("js"), compiled.loader(name).into_bytes()));
            files.push((path.with_added_extension("d.ts"), compiled.declarations.into_bytes()));
        }
        match destination {
            Some(path) => files.push((path, compiled.bytes)),
            None => stdout = compiled.bytes,
        }
        Ok(Outcome { status: 0, stdout, stderr, files, sources: compiled.sources })
    }
}

/// None for standard output.
fn destination(arguments: &Arguments) -> Option<PathBuf> {
    match &arguments.output {
        Some(path) if path == Path::new("-") => None,
        Some(path) => Some(path.clone()),
        None if arguments.emit_ir.is_some() => None,
        None => Some(Path::new(&arguments.input).with_extension(if arguments.wat { "wat" } else { "wasm" })),
    }
}
