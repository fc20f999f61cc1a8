//! Generated programs, compared with QuickJS and Node. The tests, the campaign and the fuzzers all use this.

mod compare;
mod dialect;
mod facts;
pub mod generate;
pub mod grammar;
pub mod shrink;
mod variant;

pub use compare::{CALLS, Finding, Verdict, compare};
pub use dialect::Dialect;
pub use facts::{VERDICT, assert_inferred_facts};
pub use variant::Variant;

use arbitrary::Unstructured;

/// One program in so many is compiled at every level, and the others at one.
const EVERY_LEVEL_RARITY: u8 = 64;

/// A program, and how to compile it.
pub struct Case {
    pub dialect: Dialect,
    pub source: String,
    pub variants: Vec<Variant>,
}

impl Case {
    /// The bytes choose the dialect too, unless one is given.
    pub fn from_bytes(bytes: &[u8], dialect: Option<Dialect>) -> Self {
        let mut choices = Unstructured::new(bytes);
        let (chosen, variant) = (Dialect::choose(&mut choices), Variant::choose(&mut choices));
        let is_thorough = choices.arbitrary::<u8>().unwrap_or(0) % EVERY_LEVEL_RARITY == 1;
        let variants = if is_thorough { variant.at_every_level() } else { vec![variant] };
        let dialect = dialect.unwrap_or(chosen);
        Self { dialect, source: dialect.generate(choices.take_rest()), variants }
    }

    pub fn from_seed(seed: u64, dialect: Option<Dialect>) -> Self {
        Self::from_bytes(&jz_bootstrap::seeded_bytes(seed, 2047), dialect)
    }
}

fn weighted<T>(choices: &mut Unstructured, mut weights: impl Iterator<Item = (T, u32)> + Clone) -> T {
    let mut ticket = choices.arbitrary::<u32>().unwrap_or(0) % weights.clone().map(|item| item.1).sum::<u32>();
    let drawn = weights.find(|item| ticket.checked_sub(item.1).map(|rest| ticket = rest).is_none());
    drawn.expect("the ticket is below the sum").0
}

/// A small program that fails as `source` does with the fewest switches, and how it fails.
pub fn minimize(source: &str, base: &jz::Options, mut finding: Finding) -> (String, Finding) {
    let signature = shrink::signature(&finding.cause);
    let fails_alike = |text: &str, variant| match compare(text, base, &[variant]) {
        Verdict::Differs(other) if shrink::signature(&other.cause) == signature => Some(other),
        _ => None,
    };
    while let Some(simpler) = finding.variant.simpler().find_map(|variant| fails_alike(source, variant)) {
        finding = simpler;
    }
    let text =
        shrink::program(source, |text| fails_alike(text, finding.variant).map(|other| finding = other).is_some());
    (text, finding)
}
