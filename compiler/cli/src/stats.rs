//! The report of `--stats`.

use std::time::{Duration, Instant};

/// How many of the largest functions and sections are listed.
const LISTED: usize = 25;

pub struct Clock {
    last: Instant,
    phases: Vec<(&'static str, Duration)>,
}

impl Clock {
    pub fn start() -> Self {
        Self { last: Instant::now(), phases: Vec::new() }
    }

    pub fn finish(&mut self, phase: &'static str) {
        let now = Instant::now();
        self.phases.push((phase, now - std::mem::replace(&mut self.last, now)));
    }
}

pub fn report(clock: &Clock, sizes: &[(String, usize)]) -> String {
    let total = ("total", clock.phases.iter().map(|phase| phase.1).sum());
    let time = |&(phase, time): &(&str, Duration)| format!("{:>9.1} ms  {phase}\n", time.as_secs_f64() * 1e3);
    let mut report: String = clock.phases.iter().chain([&total]).map(time).collect();

    let mut sizes = sizes.to_vec();
    sizes.sort_by_key(|part| std::cmp::Reverse(part.1));
    let others = sizes.split_off(LISTED.min(sizes.len()));
    if !others.is_empty() {
        sizes.push((format!("{} others", others.len()), others.iter().map(|part| part.1).sum()));
    }
    report.push('\n');
    report.extend(sizes.iter().map(|(name, bytes)| format!("{bytes:>9} B   {name}\n")));
    report
}
