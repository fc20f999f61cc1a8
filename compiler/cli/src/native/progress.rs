//! A line on the terminal that shows a long compile going on.

use crate::say;
use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const QUIET_TIME: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

/// Dropping it takes the line away.
pub struct Progress(Option<(Sender<&'static str>, JoinHandle<()>)>);

impl Progress {
    pub fn start(input: &str) -> Self {
        if !stderr().is_terminal() || std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
            return Self(None);
        }
        // A line that wraps cannot be taken away, so the name is kept short and has no control characters.
        let name = input.rsplit(['/', '\\']).next().unwrap_or(input).escape_debug().take(30).collect::<String>();
        let (sender, phases) = mpsc::channel();
        let show = move || {
            let (start, mut last, mut is_shown) = (Instant::now(), "start", false);
            loop {
                match phases.recv_timeout(TICK) {
                    Ok(phase) => last = phase,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                if start.elapsed() > QUIET_TIME {
                    say(&format!(
                        "{CLEAR_LINE}compiling {name}: {:.1} s, past `{last}`",
                        start.elapsed().as_secs_f64()
                    ));
                    is_shown = true;
                }
            }
            if is_shown {
                say(CLEAR_LINE);
            }
        };
        Self(std::thread::Builder::new().spawn(show).ok().map(|thread| (sender, thread)))
    }

    pub fn finished(&self, phase: &'static str) {
        self.0.iter().for_each(|(sender, _)| _ = sender.send(phase));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}
