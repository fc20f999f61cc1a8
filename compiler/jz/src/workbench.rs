//! What the rewrite rules did in one compile, as text.

use crate::message::Files;
use jz_ir::{OrderedMap, Pos, Settings};
use jz_opt::workbench::{Region, Trace, list};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// How many of the lines at which a rule fired are listed.
const LISTED: usize = 4;

fn place(files: &Files, pos: Pos) -> String {
    files.locate(pos).map_or("the runtime".into(), |at| format!("{}:{}:{}", at.file, at.line, at.column))
}

/// Each rule that fired in the user's code, and then the proof of each expression that the e-graph made cheaper.
pub fn explain(trace: &Trace, settings: &Settings, files: &Files) -> String {
    let mut fired = OrderedMap::<&str, Vec<Pos>>::default();
    let (own, runtime): (Vec<_>, Vec<_>) = trace.firings.iter().partition(|(_, pos)| *pos != Pos::NONE);
    own.iter().for_each(|(rule, pos)| fired.entry(rule).or_default().push(*pos));
    fired.sort_by_key(|_, places| Reverse(places.len()));
    let rules = list(settings);
    let mut text = format!("Rules fired {} times in the program, and {} in the runtime.\n", own.len(), runtime.len());
    for (name, positions) in fired {
        let places: BTreeSet<_> = positions.iter().collect();
        let mut shown: Vec<_> = places.iter().take(LISTED).map(|&&pos| place(files, pos)).collect();
        shown.extend((places.len() > LISTED).then(|| format!("{} more", places.len() - LISTED)));
        let rule = rules.iter().find(|rule| rule.name == name).map_or(name, |rule| &rule.text);
        text += &format!("\n{:>5}  {rule}\n       at {}\n", positions.len(), shown.join(", "));
    }
    let regions = own_regions(trace);
    let improved: Vec<_> = regions.iter().filter(|region| !region.proof.is_empty()).collect();
    text += &format!("\nThe e-graph improved {} of {} integer expressions.\n", improved.len(), regions.len());
    for region in improved {
        text += &format!("\n{}: cost {} -> {}", place(files, region.pos), region.before, region.after);
        if !region.invariants.is_empty() {
            text += &format!("; invariant: {}", region.invariants.join(", "));
        }
        for (rule, term) in &region.proof {
            text += &if rule.is_empty() { format!("\n    {term}") } else { format!("\n  = {term}   by {rule}") };
        }
        text.push('\n');
    }
    text
}

/// The saturated e-graph of each expression, in Graphviz's language.
pub fn draw(trace: &Trace, files: &Files) -> String {
    let draw = |region: &Region| {
        let label = format!("{}: cost {} -> {}", place(files, region.pos), region.before, region.after);
        region.dot.replacen('\n', &format!("\n  label={}\n", serde_json::json!(label)), 1) + "\n"
    };
    own_regions(trace).into_iter().map(draw).collect()
}

/// In source order, and once for all the clones of a function in which it costs the same.
fn own_regions(trace: &Trace) -> Vec<&Region> {
    let mut regions: Vec<_> = trace.regions.iter().filter(|region| region.pos != Pos::NONE).collect();
    regions.sort_by_key(|region| (region.pos, region.before, region.after));
    regions.dedup_by_key(|region| (region.pos, region.before, region.after));
    regions
}
