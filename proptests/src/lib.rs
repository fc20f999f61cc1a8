//! Generated programs, compared at every level with QuickJS. The tests, the campaign and the fuzzers all use this.

mod compare;
mod facts;
mod generate;
mod grammar;
mod shrink;

pub use compare::{CALLS, Finding, LEVELS, Verdict, compare, variants};
pub use facts::{VERDICT, assert_inferred_facts};
pub use generate::{Dialect, generate, generate_seeded};

/// A small program that fails as `source` does, and how it fails.
pub fn minimize(source: &str, mut finding: Finding) -> (String, Finding) {
    let signature = finding.signature();
    let text = shrink::shrink(source, |text| match compare(text, std::slice::from_ref(&finding.variant)) {
        Verdict::Differs(other) if other.signature() == signature => {
            finding = *other;
            true
        }
        _ => false,
    });
    (text, finding)
}

/// Panics, showing the program, unless the one that these bytes choose agrees with QuickJS at every level.
pub fn assert_agrees(dialect: Dialect, bytes: &[u8]) {
    let source = generate(dialect, bytes);
    if let Verdict::Differs(finding) = compare(&source, &variants(&jz::Options::default(), &LEVELS)) {
        panic!("{source}\n{finding}");
    }
}
