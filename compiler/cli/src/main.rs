//! The `jz` command.

mod files;

use anyhow::Context;
use jz_cli::{Environment, Outcome};
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::time::Instant;

fn main() -> ExitCode {
    let start = Instant::now();
    let environment = Environment {
        loader: &jz::DiskLoader::default(),
        options: jz::Options { directory: std::env::current_dir().ok(), ..jz::Options::default() },
        now: &|| start.elapsed().as_secs_f64() * 1e3,
    };
    let outcome = jz_cli::run(std::env::args_os(), environment);
    // With standard error closed there is nowhere to complain.
    _ = io::stderr().write_all(outcome.stderr.as_bytes());
    match write(&outcome) {
        Ok(()) => ExitCode::from(outcome.status),
        Err(error) => {
            _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn write(outcome: &Outcome) -> anyhow::Result<()> {
    files::write_all(&outcome.files, &outcome.sources)?;
    match io::stdout().write_all(&outcome.stdout).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
