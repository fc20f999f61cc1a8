//! The report of `--stats`.

use jz::{Part, Size};

/// `times` has the start, and then the end of each phase.
pub fn report(times: &[(&str, f64)], sizes: &[Size]) -> String {
    let phases: Vec<_> = times.windows(2).map(|pair| (pair[1].0, pair[1].1 - pair[0].1)).collect();
    let total = ("total", phases.iter().map(|phase| phase.1).sum());
    let mut report: String =
        phases.iter().chain([&total]).map(|(name, ms)| format!("{ms:>9.1} ms  {name}\n")).collect();

    let sum = |sizes: &[Size]| sizes.iter().map(|size| size.bytes).sum::<usize>();
    for group in sizes.chunk_by(|a, b| a.part == b.part) {
        let title = match group[0].part {
            Part::Source => "The program's functions",
            Part::Runtime => "Built-ins",
            Part::Other => "The rest",
        };
        report += &format!("\n{:>9} B   {title}\n", sum(group));
        for Size { name, bytes, reason, .. } in group {
            report += format!("{bytes:>9} B     {name:<24}  {reason}").trim_end();
            report.push('\n');
        }
    }
    report + &format!("\n{:>9} B   total\n", sum(sizes))
}
