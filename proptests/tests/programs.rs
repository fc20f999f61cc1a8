//! A short, seeded run of the generator, and the programs that once failed.

use jz::Level;
use jz_proptests::{Dialect, Variant, Verdict, compare, generate_seeded};

fn check_seeds(dialect: Dialect, seeds: std::ops::Range<u64>, variants: &[Variant]) {
    let mut skipped = 0;
    for seed in seeds.clone() {
        match compare(&generate_seeded(dialect, seed), variants, None) {
            Verdict::Agrees => {}
            Verdict::Skipped(_) => skipped += 1,
            Verdict::Differs(finding) => panic!("seed {seed} of {dialect:?} {finding}; `campaign` can shrink it"),
        }
    }
    assert!(skipped * 10 <= seeds.count(), "QuickJS rejected {skipped} programs");
}

#[test]
fn numeric_programs_agree_with_quickjs() {
    check_seeds(Dialect::Numeric, 0..100, &Variant::every_level(false));
}

#[test]
fn dynamic_programs_agree_with_quickjs() {
    check_seeds(Dialect::Language, 0..20, &Variant::every_level(false));
}

#[test]
fn dynamic_programs_survive_constant_collection() {
    check_seeds(Dialect::Language, 20..40, &[Variant { level: Level::O2, gc_stress: true }]);
}

#[test]
fn past_findings_agree_with_quickjs() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/findings")).unwrap() {
        let path = entry.unwrap().path();
        match compare(&std::fs::read_to_string(&path).unwrap(), &Variant::every_level(false), None) {
            Verdict::Agrees => {}
            Verdict::Skipped(reason) => panic!("QuickJS rejects {}: {reason}", path.display()),
            Verdict::Differs(finding) => panic!("{} {finding}", path.display()),
        }
    }
}
