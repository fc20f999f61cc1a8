//! Runs the tests of a test262 checkout, with its own harness.

mod case;
mod report;
mod workers;

pub use case::{Case, Checkout};
pub use report::{Results, check_expected, print_causes, print_rates};
pub use workers::{run_all, serve};

use crate::{evaluator, wasm};
use jz::{DiskLoader, Format, Loader, Options, Request, Severity, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Engine {
    /// Compile, and run the module in wasmi.
    Wasm,
    /// Lower, and run in the compile-time evaluator.
    Eval,
}

pub struct Runner {
    pub checkout: Checkout,
    pub engine: Engine,
    pub options: Options,
    /// How many instructions a test may run.
    pub fuel: u64,
    /// Run each test in the first of its modes only.
    pub one_mode: bool,
    /// An asynchronous test that passes calls no host, so it can finish at compile time as the others do.
    pub quiet: bool,
}

/// Serves the test with its harness in place of its file, and other modules from the disk.
struct TestLoader<'a> {
    entry: &'a str,
    text: &'a str,
    disk: DiskLoader,
}

impl Loader for TestLoader<'_> {
    fn resolve(&self, specifier: &str, importer: Option<&str>, request: Request) -> Result<String, String> {
        if importer.is_none() { Ok(specifier.into()) } else { self.disk.resolve(specifier, importer, request) }
    }

    fn load(&self, name: &str) -> Result<Source, String> {
        let text = if name == self.entry { self.text.into() } else { self.disk.load(name)?.text };
        Ok(Source { text, format: Some(if name.ends_with(".json") { Format::Json } else { Format::EsModule }) })
    }
}

enum Ending {
    Refused { code: &'static str, message: String },
    Ran { output: String, outcome: Result<(), String> },
}

impl Runner {
    /// Passes only if the test does in each of its modes.
    pub fn run(&self, case: &Case) -> Result<(), String> {
        let programs = self.checkout.programs(case, self.quiet).map_err(|error| error.to_string())?;
        programs.iter().take(if self.one_mode { 1 } else { 2 }).enumerate().try_for_each(|(mode, text)| {
            let run = std::panic::AssertUnwindSafe(|| self.execute(case, text));
            let ending = std::panic::catch_unwind(run).map_err(|panic| {
                let cause =
                    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                format!("panic: {}", cause.unwrap_or_default())
            })?;
            judge(case, ending, self.quiet)
                .map_err(|cause| if mode == 0 { cause } else { format!("in strict mode, {cause}") })
        })
    }

    fn execute(&self, case: &Case, text: &str) -> Ending {
        let entry = case.path.to_string_lossy();
        let (loader, script) =
            (TestLoader { entry: &entry, text, disk: DiskLoader::default() }, !case.has_flag("module"));
        if self.engine == Engine::Eval {
            return match evaluator::lower(&entry, &loader, script, self.options.runtime.unwrap_or(jz_runtime::IMAGE)) {
                Ok(program) => {
                    let (output, outcome) = evaluator::run(program, self.fuel);
                    Ending::Ran { output, outcome }
                }
                Err(error) => Ending::Refused { code: error.code, message: error.message },
            };
        }
        let compiled = match jz::compile(&entry, &loader, &Options { script, ..self.options.clone() }) {
            Ok(compiled) => compiled,
            Err(failure) => {
                let error = failure.messages.into_iter().find(|message| message.severity == Severity::Error);
                let error = error.expect("a failure has an error");
                return Ending::Refused { code: error.code, message: error.text };
            }
        };
        match wasm::Instance::new(&compiled.bytes, self.fuel) {
            Ok(mut instance) => Ending::Ran { outcome: instance.initialize(), output: instance.output() },
            Err(cause) => Ending::Ran { output: String::new(), outcome: Err(cause) },
        }
    }
}

fn judge(case: &Case, ending: Ending, quiet: bool) -> Result<(), String> {
    match (ending, case.negative()) {
        (Ending::Refused { code: "syntax", .. }, Some(negative)) if !negative.at_run_time => Ok(()),
        (Ending::Refused { code, message }, _) => Err(format!("refused ({code}): {message}")),
        (Ending::Ran { .. }, Some(negative)) if !negative.at_run_time => Err("accepted despite an early error".into()),
        (Ending::Ran { outcome: Err(cause), .. }, Some(negative))
            if cause.starts_with(&format!("uncaught {}", negative.class)) =>
        {
            Ok(())
        }
        (Ending::Ran { outcome: Err(cause), .. }, _) => Err(cause),
        (Ending::Ran { .. }, Some(negative)) => Err(format!("no {} was thrown", negative.class)),
        (Ending::Ran { output, .. }, None) if case.has_flag("async") => {
            let failure = output.lines().find(|line| line.starts_with("Test262:AsyncTestFailure"));
            match (failure, quiet || output.contains("Test262:AsyncTestComplete")) {
                (None, true) => Ok(()),
                _ => Err(failure.unwrap_or("$DONE was never called").into()),
            }
        }
        (Ending::Ran { .. }, None) => Ok(()),
    }
}
