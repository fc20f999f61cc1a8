//! The `jz` command, apart from its effects, which the binary performs.

mod arguments;
mod source_map;
mod stats;

use anyhow::{Context, bail};
use arguments::Arguments;
use clap::Parser;
use jz::{Loader, Options};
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

/// The first argument is the program's name.
pub fn run(args: impl IntoIterator<Item = OsString>, environment: Environment) -> Outcome {
    let arguments = match Arguments::try_parse_from(args) {
        Ok(arguments) => arguments,
        Err(usage) if usage.use_stderr() => {
            return Outcome { status: 2, stderr: usage.to_string(), ..Outcome::default() };
        }
        Err(help) => return Outcome { stdout: help.to_string().into_bytes(), ..Outcome::default() },
    };
    compile(&arguments, environment).unwrap_or_else(|error| {
        let stderr = match error.downcast::<jz::Failure>() {
            Ok(failure) => format!("{failure}\n"),
            Err(error) => format!("error: {error:#}\n"),
        };
        Outcome { status: 1, stderr, ..Outcome::default() }
    })
}

fn compile(arguments: &Arguments, Environment { loader, options, now }: Environment) -> anyhow::Result<Outcome> {
    let destination = destination(arguments)?;
    let mut options = arguments.add_to(options)?;
    if let Some(directory) = &arguments.runtime {
        options.runtime = Some(jz::build_runtime(directory, loader)?.leak());
    }
    let map = arguments.source_map.then(|| source_map::prepare(destination.as_deref(), &mut options)).transpose()?;

    let mut times = vec![("start", now())];
    let compiled = jz::compile_in_phases(&arguments.input, loader, &options, &mut |phase| times.push((phase, now())))?;
    let mut stderr: String = compiled.messages.iter().map(|message| format!("{message}\n\n")).collect();
    if arguments.stats {
        stderr += &stats::report(&times, &compiled.sizes);
    }

    let (mut files, mut stdout) = (Vec::new(), Vec::new());
    files.extend(map.map(|path| source_map::file(path, compiled.positions.clone(), &options)));
    if let Some(path) = destination.as_ref().filter(|_| arguments.esm) {
        let name = path.file_name().and_then(|name| name.to_str()).context("--esm needs an output named in UTF-8")?;
        files.push((path.with_added_extension("js"), compiled.loader(name).into_bytes()));
        files.push((path.with_added_extension("d.ts"), compiled.declarations.into_bytes()));
    }
    match destination {
        Some(path) => files.push((path, compiled.bytes)),
        None => stdout = compiled.bytes,
    }
    Ok(Outcome { status: 0, stdout, stderr, files, sources: compiled.sources })
}

/// None for standard output.
fn destination(arguments: &Arguments) -> anyhow::Result<Option<PathBuf>> {
    Ok(match &arguments.output {
        Some(path) if path == Path::new("-") && arguments.esm => {
            bail!("--esm writes three files, so it cannot take `-o -`")
        }
        Some(path) if path == Path::new("-") => None,
        Some(path) => Some(path.clone()),
        None if arguments.emit_ir.is_some() => None,
        None => Some(Path::new(&arguments.input).with_extension(if arguments.wat { "wat" } else { "wasm" })),
    })
}
