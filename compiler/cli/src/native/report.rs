//! How `jz run` ends when the program did not return. An exception is not among these: the program reports it itself.

use jz_cli::Outcome;
use jz_run::{Frame, Sandbox, Stop};

/// As `timeout` has it.
const TIMED_OUT: u8 = 124;
const MAX_FRAMES: usize = 10;

/// `lines` is the artifact's table, or empty.
pub fn outcome(stop: Stop, file: &str, sandbox: &Sandbox, lines: &[u8]) -> Outcome {
    let (status, stderr) = match stop {
        Stop::Exit(status) => (status, String::new()),
        Stop::StackOverflow(frames) => {
            (1, format!("RangeError: Maximum call stack size exceeded\n{}", stack(&frames, lines)))
        }
        Stop::Trap(cause, frames) => (1, format!("{cause}\n{}", stack(&frames, lines))),
        Stop::TimedOut => {
            let seconds = sandbox.time_limit.unwrap_or_default().as_secs_f64();
            (TIMED_OUT, format!("error: {file} timed out: it passed the time limit of {seconds} s\n"))
        }
        Stop::Refused(error) => return error.context(format!("cannot run {file}")).into(),
    };
    Outcome { status, stderr, ..Outcome::default() }
}

fn stack(frames: &[Frame], lines: &[u8]) -> String {
    let describe = |Frame { function, offset }: &Frame| {
        let place = match jz::artifact::line_at(lines, *offset) {
            Some((file, line)) => format!("{file}:{line}"),
            None if lines.is_empty() => format!("code offset {offset:#x}"),
            None => return None,
        };
        Some(match function {
            Some(name) => format!("    at {name} ({place})\n"),
            None => format!("    at {place}\n"),
        })
    };
    frames.iter().filter_map(describe).take(MAX_FRAMES).collect()
}
