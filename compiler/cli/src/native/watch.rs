//! `--watch`.

use crate::reads::Recorder;
use crate::{compile, perform, say};
use jz_cli::{Build, Outcome};
use std::time::{Duration, Instant};

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
/// The pause is this many times as long as looking took, so that a large project does not keep a core busy.
const IDLE_RATIO: u32 = 20;

/// Returns only if no change of a source could help.
pub fn watch(build: &Build) -> Outcome {
    loop {
        let (recorder, start) = (Recorder::default(), Instant::now());
        let outcome = compile(build, &recorder);
        let reads = recorder.into_reads();
        if reads.is_empty() {
            return outcome;
        }
        let result = match (perform(&outcome), outcome.files.last()) {
            (0, Some((path, _))) => format!("wrote {} in {} ms", path.display(), start.elapsed().as_millis()),
            _ => "failed".into(),
        };
        say(&format!("{result}; watching for changes\n"));
        loop {
            let start = Instant::now();
            if !reads.are_current() {
                break;
            }
            std::thread::sleep(SHORTEST_PAUSE.max(start.elapsed() * IDLE_RATIO));
        }
    }
}
