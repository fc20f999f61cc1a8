//! Pass rates, and the list of expected failures.

use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each test that ran, with the cause if it failed.
pub type Results = BTreeMap<String, Option<String>>;

/// Prints the rate of each folder, down to that many levels, and of all together.
pub fn print_rates(results: &Results, depth: usize) {
    let mut folders = BTreeMap::<String, (usize, usize)>::new();
    for (name, failure) in results {
        let segments: Vec<_> = name.split('/').collect();
        let counts = folders.entry(segments[..depth.min(segments.len() - 1)].join("/")).or_default();
        *counts = (counts.0 + usize::from(failure.is_none()), counts.1 + 1);
    }
    let total = (results.values().filter(|failure| failure.is_none()).count(), results.len());
    for (folder, (passed, count)) in folders.into_iter().chain([("total".into(), total)]) {
        println!("{:6.1}% {passed:6}/{count:<6} {folder}", 100.0 * passed as f64 / count.max(1) as f64);
    }
}

/// Prints the most frequent causes, each with one of its tests.
pub fn print_causes(results: &Results, limit: usize) {
    let mut causes = BTreeMap::<String, Vec<&str>>::new();
    for (name, cause) in results.iter().filter_map(|(name, cause)| Some((name, cause.as_ref()?))) {
        causes.entry(cause.lines().next().unwrap_or_default().chars().take(120).collect()).or_default().push(name);
    }
    let mut causes: Vec<_> = causes.into_iter().collect();
    causes.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
    for (cause, names) in causes.iter().take(limit) {
        println!("{:6} {cause}\n       {}", names.len(), names[0]);
    }
}

/// Compares the results with the list in the file, and returns whether they agree.
///
/// `update` strikes out the tests that pass now. Nothing adds to a list that exists.
pub fn check_expected(results: &Results, file: &Path, update: bool) -> Result<bool> {
    let failed = || results.iter().filter(|(_, failure)| failure.is_some()).map(|(name, _)| name.clone());
    let mut expected: BTreeSet<String> = if update && !file.exists() {
        failed().collect()
    } else {
        std::fs::read_to_string(file)?.lines().map(String::from).collect()
    };
    let new_failures: Vec<_> = failed().filter(|name| !expected.contains(name)).collect();
    let fixed: Vec<_> = expected.extract_if(.., |name| results.get(name) == Some(&None)).collect();
    for name in &new_failures {
        println!("fails but is not listed: {name}");
    }
    if update {
        std::fs::write(file, expected.iter().flat_map(|name| [name, "\n"]).collect::<String>())?;
    } else {
        fixed.iter().for_each(|name| println!("passes but is listed: {name}"));
    }
    Ok(new_failures.is_empty() && (update || fixed.is_empty()))
}
