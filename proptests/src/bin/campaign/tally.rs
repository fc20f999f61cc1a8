//! What a campaign has done so far.

use jz_proptests::Verdict;
use std::collections::BTreeMap;
use std::time::Duration;

const COLUMNS: [&str; 6] = ["agree", "with Node", "skipped", "differ", "compiles", "ms each"];

#[derive(Default)]
struct Row {
    /// As the first columns.
    verdicts: [usize; 4],
    compiles: usize,
    time: Duration,
}

/// By dialect.
#[derive(Default)]
pub struct Tally(BTreeMap<&'static str, Row>);

impl Tally {
    pub fn add(&mut self, group: &'static str, variants: usize, verdict: &Verdict, time: Duration) {
        let (column, compiles) = match verdict {
            Verdict::Agrees => (0, variants),
            Verdict::AgreesWithNode => (1, variants),
            Verdict::Skipped(_) => (2, 0),
            Verdict::Differs(_) => (3, 1),
        };
        let row = self.0.entry(group).or_default();
        row.verdicts[column] += 1;
        row.compiles += compiles;
        row.time += time;
    }

    fn totals(&self) -> [usize; 4] {
        std::array::from_fn(|column| self.0.values().map(|row| row.verdicts[column]).sum())
    }

    pub fn has_findings(&self) -> bool {
        self.totals()[3] > 0
    }

    pub fn progress(&self, elapsed: Duration) -> String {
        let ([agree, with_node, skipped, differ], seconds) = (self.totals(), elapsed.as_secs());
        format!("{seconds} s: {agree} agree, {with_node} with Node alone, {skipped} skipped, {differ} differ")
    }

    pub fn table(&self) -> String {
        let line = |name: &str, cells: Vec<String>| {
            cells.iter().fold(format!("{name:10}"), |line, cell| format!("{line}{cell:>11}")) + "\n"
        };
        let rows = self.0.iter().map(|(name, row)| {
            let each = row.time.as_secs_f64() * 1e3 / row.verdicts.iter().sum::<usize>() as f64;
            let counts = row.verdicts.iter().chain([&row.compiles]).map(usize::to_string);
            line(name, counts.chain([format!("{each:.1}")]).collect())
        });
        [line("", COLUMNS.map(String::from).into())].into_iter().chain(rows).collect()
    }
}
