//! The `jz` command: the library's effects, and the commands that need an operating system.

mod files;
mod invoke;
mod progress;
mod reads;
mod report;
mod run;
mod watch;

use anyhow::Context;
use clap::Parser;
use jz::{DiskLoader, Loader, Options};
use jz_cli::{Build, Environment, Outcome};
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::time::Instant;

/// A compile makes and frees many small tables.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    let outcome = if args.get(1).is_some_and(|word| word == "run") {
        run::Run::try_parse_from(&args[1..]).map_or_else(Outcome::from, |run| run.start().unwrap_or_else(Outcome::from))
    } else {
        match Build::parse(&args).ok().filter(|_| args[1] != "rules") {
            Some(build) if build.arguments.watch => watch::watch(&build),
            Some(build) => compile(&build, &DiskLoader::default()),
            None => with_environment(&DiskLoader::default(), |environment| jz_cli::run(args, environment)),
        }
    };
    ExitCode::from(perform(&outcome))
}

fn default_options() -> Options {
    Options { directory: std::env::current_dir().ok(), ..Options::default() }
}

fn with_environment(loader: &(dyn Loader + Sync), work: impl FnOnce(Environment) -> Outcome) -> Outcome {
    let start = Instant::now();
    work(Environment { loader, options: default_options(), now: &|| start.elapsed().as_secs_f64() * 1e3 })
}

fn compile(build: &Build, loader: &(dyn Loader + Sync)) -> Outcome {
    let progress = progress::Progress::start(&build.arguments.input);
    with_environment(loader, |environment| build.run(environment, &|phase| progress.finished(phase)))
}

/// Returns the exit status.
fn perform(outcome: &Outcome) -> u8 {
    say(&outcome.stderr);
    match write(outcome) {
        Ok(()) => outcome.status,
        Err(error) => {
            say(&format!("error: {error:#}\n"));
            1
        }
    }
}

/// With standard error closed there is nowhere to complain.
fn say(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

fn write(outcome: &Outcome) -> anyhow::Result<()> {
    files::write_all(&outcome.files, &outcome.sources)?;
    // A program that ran out of time may be blocked in a write, and then holds the lock.
    if outcome.stdout.is_empty() {
        return Ok(());
    }
    match io::stdout().write_all(&outcome.stdout).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
