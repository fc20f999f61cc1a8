//! The test262 runner. `docs/testing.md` describes it.

use anyhow::Result;
use clap::Parser;
use jz::{Level, Options, Settings};
use jz_bootstrap::test262::{Checkout, Engine, Runner, check_expected, print_causes, print_rates, run_all, serve};
use jz_bootstrap::{parse_level, runtime_from};
use jz_eval::Budget;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::Duration;

#[derive(Parser)]
#[command(about = "Runs test262 and prints pass rates by folder")]
struct Arguments {
    /// A checkout of https://github.com/tc39/test262
    checkout: PathBuf,
    /// Folders or files under its `test` directory
    #[arg(default_values = ["language", "built-ins", "annexB"])]
    paths: Vec<String>,
    #[arg(long, value_enum, default_value = "wasm")]
    engine: Engine,
    #[arg(short = 'O', value_parser = parse_level, default_value = "2")]
    level: Level,
    /// Evaluate nothing at compile time, so that all of a test goes through the optimizer
    #[arg(long)]
    no_evaluate: bool,
    /// Collect at every allocation
    #[arg(long)]
    gc_stress: bool,
    /// Verify the IR after every pass
    #[arg(long)]
    verify: bool,
    /// Build the runtime from this directory instead of using the built-in one
    #[arg(long, value_name = "DIR")]
    runtime: Option<String>,
    /// Only tests whose name contains this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// No tests whose name contains this
    #[arg(long, value_name = "TEXT")]
    skip: Vec<String>,
    /// Only every Nth test
    #[arg(long, value_name = "N", default_value_t = 1)]
    sample: usize,
    /// Do not run a test again in strict mode
    #[arg(long)]
    one_mode: bool,
    /// Let asynchronous tests finish at compile time too, which is much faster
    #[arg(long)]
    quiet_async: bool,
    /// Millions of instructions after which a test has timed out
    #[arg(long, default_value_t = 2000)]
    fuel: u64,
    /// Seconds after which a test has timed out, compiling included
    #[arg(long, default_value_t = 20)]
    timeout: u64,
    /// How many tests run at once; one for each core by default
    #[arg(long, short)]
    jobs: Option<usize>,
    /// How many levels of folders get a rate
    #[arg(long, default_value_t = 2)]
    depth: usize,
    /// List each failure; twice for backtraces too
    #[arg(long, short, action = clap::ArgAction::Count)]
    verbose: u8,
    /// List the most frequent causes of failure
    #[arg(long, value_name = "N", default_value_t = 0)]
    causes: usize,
    /// Print each test with its harness instead of running it
    #[arg(long)]
    print: bool,
    /// Succeed only if exactly the tests listed in this file fail
    #[arg(long, value_name = "FILE")]
    expected: Option<PathBuf>,
    /// Strike the tests that now pass from that file, or create it
    #[arg(long, requires = "expected")]
    update: bool,
    #[arg(long, hide = true)]
    worker: bool,
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let checkout = Checkout::open(&arguments.checkout)?;
    if arguments.worker {
        return work(checkout, &arguments).map(|()| ExitCode::SUCCESS);
    }
    let mut names = arguments.paths.iter().map(|path| checkout.names(path)).collect::<Result<Vec<_>>>()?.concat();
    names.retain(|name| name.contains(arguments.filter.as_deref().unwrap_or_default()));
    names.retain(|name| !arguments.skip.iter().any(|text| name.contains(text)));
    let names: Vec<_> = names.into_iter().step_by(arguments.sample.max(1)).collect();
    if arguments.print {
        for name in &names {
            print!("{}", checkout.programs(&checkout.case(name)?, false)?[0]);
        }
        return Ok(ExitCode::SUCCESS);
    }
    // A runtime that does not build is reported once, not as a crash of every worker.
    arguments.runtime.as_deref().map(runtime_from).transpose()?;

    let program = std::env::current_exe()?;
    let command = || {
        let mut command = Command::new(&program);
        command.arg("--worker").args(std::env::args_os().skip(1));
        command
    };
    let failed = |name: &str, cause: &str| match arguments.verbose {
        0 => {}
        1 => println!("{name}: {}", cause.lines().next().unwrap_or_default()),
        _ => println!("{name}: {cause}"),
    };
    let jobs = arguments.jobs.unwrap_or(std::thread::available_parallelism()?.get());
    let results = run_all(&names, jobs, Duration::from_secs(arguments.timeout), command, failed)?;

    print_causes(&results, arguments.causes);
    print_rates(&results, arguments.depth);
    let is_success = match &arguments.expected {
        Some(file) => check_expected(&results, file, arguments.update)?,
        None => results.values().all(Option::is_none),
    };
    Ok(if is_success { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn work(checkout: Checkout, arguments: &Arguments) -> Result<()> {
    let Arguments { level, gc_stress, verify, engine, one_mode, .. } = *arguments;
    let options = Options {
        settings: Settings { level, gc_stress, verify, ..Settings::default() },
        runtime: arguments.runtime.as_deref().map(runtime_from).transpose()?,
        budget: arguments.no_evaluate.then_some(Budget { steps: 0, ..Budget::default() }),
        ..Options::default()
    };
    if arguments.verbose < 2 {
        // A panic is reported as its test's failure.
        std::panic::set_hook(Box::new(|_| {}));
    }
    let runner =
        Runner { checkout, engine, options, fuel: arguments.fuel * 1_000_000, one_mode, quiet: arguments.quiet_async };
    let server = std::thread::Builder::new().stack_size(1 << 28).spawn(move || serve(&runner))?;
    server.join().expect("panics are caught")
}
