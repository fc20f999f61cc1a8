//! A short, seeded run of the generator, and the programs that once failed.

use jz::{Level, Options, Settings};
use jz_proptests::{Dialect, LEVELS, Verdict, compare, generate_seeded, minimize, variants};

fn check_seeds(dialect: Dialect, seeds: std::ops::Range<u64>, variants: &[Options]) {
    let mut skipped = 0;
    for seed in seeds.clone() {
        match compare(&generate_seeded(dialect, seed), variants) {
            Verdict::Agrees => {}
            Verdict::Skipped(_) => skipped += 1,
            Verdict::Differs(finding) => panic!("seed {seed} of {dialect:?} {finding}; `campaign` can shrink it"),
        }
    }
    assert!(skipped * 10 <= seeds.count(), "QuickJS rejected {skipped} programs");
}

#[test]
fn numeric_programs_agree_with_quickjs() {
    check_seeds(Dialect::Numeric, 0..60, &variants(&Options::default(), &LEVELS));
}

#[test]
fn dynamic_programs_agree_with_quickjs() {
    check_seeds(Dialect::Language, 0..20, &variants(&Options::default(), &LEVELS));
}

#[test]
fn dynamic_programs_survive_constant_collection() {
    let options = Options { settings: Settings { gc_stress: true, ..Settings::default() }, ..Options::default() };
    check_seeds(Dialect::Language, 20..40, &variants(&options, &[Level::O2]));
}

#[test]
fn a_planted_wrong_rule_is_found_and_shrunk() {
    let extra_rules = "(rule wrong (f64.sub ?x ?y) => ?x)".into();
    let options = Options { settings: Settings { extra_rules, ..Settings::default() }, ..Options::default() };
    let planted = variants(&options, &[Level::O1]);
    let differs = |source: String| match compare(&source, &planted) {
        Verdict::Differs(finding) => Some((source, *finding)),
        _ => None,
    };
    let (source, finding) = (0..100).map(|seed| generate_seeded(Dialect::Numeric, seed)).find_map(differs).unwrap();
    let (small, finding) = minimize(&source, finding);
    assert!(finding.cause.contains("QuickJS") && small.len() < source.len() / 2, "{small}\n{finding}");
    assert!(matches!(compare(&small, &variants(&Options::default(), &[Level::O1])), Verdict::Agrees));
}

#[test]
fn past_findings_agree_with_quickjs() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/findings")).unwrap() {
        let path = entry.unwrap().path();
        match compare(&std::fs::read_to_string(&path).unwrap(), &variants(&Options::default(), &LEVELS)) {
            Verdict::Agrees => {}
            Verdict::Skipped(reason) => panic!("QuickJS rejects {}: {reason}", path.display()),
            Verdict::Differs(finding) => panic!("{} {finding}", path.display()),
        }
    }
}
