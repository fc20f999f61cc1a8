//! The report of `--stats`.

/// How many of the largest functions and sections are listed.
const LISTED: usize = 25;

/// `times` has the start, and then the end of each phase.
pub fn report(times: &[(&str, f64)], sizes: &[(String, usize)]) -> String {
    let phases: Vec<_> = times.windows(2).map(|pair| (pair[1].0, pair[1].1 - pair[0].1)).collect();
    let total = ("total", phases.iter().map(|phase| phase.1).sum());
    let mut report: String =
        phases.iter().chain([&total]).map(|(name, ms)| format!("{ms:>9.1} ms  {name}\n")).collect();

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
