//! The `jz` command.

mod arguments;
mod esm;
mod files;
mod stats;

use anyhow::{Context, bail};
use arguments::Arguments;
use clap::Parser;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

fn main() -> ExitCode {
    let Err(error) = run(&Arguments::parse()) else { return ExitCode::SUCCESS };
    match error.downcast_ref::<jz::Failure>() {
        Some(failure) => eprintln!("{failure}"),
        None => eprintln!("error: {error:#}"),
    }
    ExitCode::FAILURE
}

fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let destination = destination(arguments)?;
    let loader = jz::DiskLoader::default();
    let mut options = arguments.options()?;
    options.directory = std::env::current_dir().ok();
    if let Some(directory) = &arguments.runtime {
        options.runtime = Some(jz::build_runtime(directory, &loader)?.leak());
    }

    let mut clock = stats::Clock::start();
    let compiled = jz::compile_in_phases(&arguments.input, &loader, &options, &mut |phase| clock.finish(phase))?;
    compiled.messages.iter().for_each(|message| eprintln!("{message}\n"));
    if arguments.stats {
        eprint!("{}", stats::report(&clock, &compiled.sizes));
    }

    let Some(path) = destination else {
        return match std::io::stdout().write_all(&compiled.bytes).and_then(|()| std::io::stdout().flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write to standard output"),
        };
    };
    let mut outputs = if arguments.esm { esm::files(&path, &compiled)? } else { Vec::new() };
    outputs.push((path, compiled.bytes));
    files::write_all(&outputs, &compiled.sources)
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
