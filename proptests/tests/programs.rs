//! A short, seeded run of the generator, and the programs that once failed.

use jz::{Level, Options, Settings};
use jz_proptests::{Case, Dialect, Variant, Verdict, compare, minimize};

fn check_seeds(dialect: Dialect, count: u64, variants_of: fn(Variant) -> Vec<Variant>) {
    let mut skipped = 0;
    for seed in 0..count {
        let case = Case::from_seed(seed, Some(dialect));
        match compare(&case.source, &Options::default(), &variants_of(case.variants[0].with("--verify"))) {
            Verdict::Agrees | Verdict::AgreesWithNode => {}
            Verdict::Skipped(_) => skipped += 1,
            Verdict::Differs(finding) => panic!("{finding}; see `campaign --dialect {} --seed {seed}`", dialect.name()),
        }
    }
    assert!(skipped * 10 <= count, "QuickJS rejected {skipped} programs");
}

#[test]
fn numeric_programs_agree() {
    check_seeds(Dialect::Numeric, 40, Variant::at_every_level);
}

#[test]
fn programs_with_objects_agree_under_constant_collection() {
    check_seeds(Dialect::Objects, 20, |variant| variant.with("--gc-stress").at_every_level());
}

#[test]
fn dynamic_programs_agree() {
    check_seeds(Dialect::Language, 12, Variant::at_every_level);
}

#[test]
fn programs_of_the_other_dialects_agree() {
    for (dialect, count) in [(Dialect::Library, 30), (Dialect::Host, 4), (Dialect::Collapsed, 1)] {
        check_seeds(dialect, count, |variant| vec![variant]);
    }
}

#[test]
fn node_decides_where_quickjs_is_wrong() {
    let source = "export function run(p) {
      const bytes = Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 8);
      new Uint16Array(bytes.buffer).set(bytes.subarray(0, 4));
      return bytes[6] + +p;
    }";
    assert!(matches!(compare(source, &Options::default(), &[Variant::default()]), Verdict::AgreesWithNode));
}

#[test]
fn a_program_that_exhausts_the_memory_of_quickjs_is_skipped() {
    let source = "export function run(p, q, r, s) { return new Uint8Array(s > 0 ? 2 ** 30 : 0).length; }";
    assert!(matches!(compare(source, &Options::default(), &[Variant::default()]), Verdict::Skipped(_)));
}

#[test]
fn a_planted_wrong_rule_is_found_and_shrunk() {
    let extra_rules = "(rule wrong (f64.abs ?x) => ?x)".into();
    let planted = Options { settings: Settings { extra_rules, ..Settings::default() }, ..Options::default() };
    let mut variant = Variant::default();
    variant.level = Level::O1;
    let differs = |source: String| match compare(&source, &planted, &[variant]) {
        // A wrong rule can also make a loop endless, which is slow to shrink.
        Verdict::Differs(finding) if finding.cause.contains("in Node") => Some((source, finding)),
        _ => None,
    };
    let sources = (0..100).map(|seed| Case::from_seed(seed, Some(Dialect::Numeric)).source);
    let (source, finding) = sources.filter(|source| source.len() < 2000).find_map(differs).unwrap();
    let (small, finding) = minimize(&source, &planted, finding);
    assert!(finding.cause.contains("in Node") && small.len() < source.len() / 2, "{small}\n{finding}");
    assert!(matches!(compare(&small, &Options::default(), &[variant]), Verdict::Agrees));
}

#[test]
fn past_findings_agree() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/findings")).unwrap() {
        let path = entry.unwrap().path();
        let source = std::fs::read_to_string(&path).unwrap();
        let variants = Variant::default().with(&source).with("--verify").at_every_level();
        match compare(&source, &Options::default(), &variants) {
            Verdict::Agrees | Verdict::AgreesWithNode => {}
            Verdict::Skipped(reason) => panic!("QuickJS rejects {}: {reason}", path.display()),
            Verdict::Differs(finding) => panic!("{} {finding}", path.display()),
        }
    }
}
