//! Runs tests in child processes, so that one which hangs or crashes the compiler is only a failure.
//!
//! A worker reads a test's name from each line of its input, and answers with a line of JSON: `false` if the test is
//! not counted, `true` if it passes, and otherwise the cause.

use super::{Results, Runner};
use anyhow::Result;
use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// The worker's side.
pub fn serve(runner: &Runner) -> Result<()> {
    for name in std::io::stdin().lines() {
        let case = runner.checkout.case(&name?)?;
        let answer = match runner.checkout.is_counted(&case).then(|| runner.run(&case)) {
            Some(Err(cause)) => Value::from(cause),
            outcome => Value::from(outcome.is_some()),
        };
        println!("{answer}");
    }
    Ok(())
}

struct Worker {
    process: Child,
    answers: Receiver<String>,
}

impl Worker {
    fn start(mut command: Command) -> Result<Self> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(process.stdout.take().expect("it is piped"));
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Ok(Self { process, answers })
    }

    /// After an error, which is the test's cause of failure, the worker is of no more use.
    fn ask(&mut self, name: &str, timeout: Duration) -> Result<String, &'static str> {
        const CRASHED: &str = "the process crashed";
        writeln!(self.process.stdin.as_mut().expect("it is piped"), "{name}").map_err(|_| CRASHED)?;
        let cause = |error| if error == RecvTimeoutError::Timeout { "timed out" } else { CRASHED };
        self.answers.recv_timeout(timeout).map_err(cause)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Spreads the tests over `jobs` workers that `command` starts, and shows each failure to `failed` as it comes.
pub fn run_all(
    names: &[String],
    jobs: usize,
    timeout: Duration,
    command: impl Fn() -> Command + Sync,
    failed: impl Fn(&str, &str) + Sync,
) -> Result<Results> {
    let next = AtomicUsize::new(0);
    let work = || -> Result<Results> {
        let (mut results, mut worker) = (Results::new(), Worker::start(command())?);
        while let Some(name) = names.get(next.fetch_add(1, Ordering::Relaxed)) {
            let answer = match worker.ask(name, timeout) {
                Ok(line) => serde_json::from_str(&line)?,
                Err(cause) => {
                    worker = Worker::start(command())?;
                    Value::from(cause)
                }
            };
            if let Some(cause) = answer.as_str() {
                failed(name, cause);
            }
            if answer != Value::Bool(false) {
                results.insert(name.clone(), answer.as_str().map(String::from));
            }
        }
        Ok(results)
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs.max(1)).map(|_| scope.spawn(work)).collect();
        let mut results = Results::new();
        for thread in threads {
            results.extend(thread.join().expect("tests run in other processes")?);
        }
        Ok(results)
    })
}
