//! Runs a program in QuickJS and, compiled, in wasmi.

use jz::{Level, Options, Settings};
use jz_bootstrap::{quickjs, wasm};

/// The arguments of `run`. Each parameter meets small integers, the edges of 32 bits, fractions and the odd values.
pub const CALLS: [[f64; 4]; 8] = [
    [19.0, 3.0, 37.0, 8.0],
    [0.0, 17.0, -1.0, 2147483647.0],
    [-2147483648.0, 0.5, 16.0, -0.0],
    [2.5, 2147483647.0, f64::NAN, 31.0],
    [f64::NAN, -7.0, 4294967295.0, 1e21],
    [2147483647.0, -0.0, -0.75, f64::NEG_INFINITY],
    [9007199254740991.0, f64::INFINITY, 0.0, -2147483649.0],
    [-0.0, 1234567891.0, -2147483648.0, 0.1],
];

/// What QuickJS may spend on a program; one that needs more is skipped.
const PATIENCE: u32 = 100;
/// Far more than any program needs that QuickJS finishes.
const FUEL: u64 = 4_000_000_000;

pub const LEVELS: [Level; 5] = [Level::O0, Level::O1, Level::O2, Level::O3, Level::Os];

/// The options at each of the levels, with the verifier on.
pub fn variants(options: &Options, levels: &[Level]) -> Vec<Options> {
    let at =
        |&level| Options { settings: Settings { level, verify: true, ..options.settings.clone() }, ..options.clone() };
    levels.iter().map(at).collect()
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub variant: Options,
    pub cause: String,
}

impl Finding {
    /// The cause without its particulars, which shrinking has to preserve.
    pub fn signature(&self) -> String {
        self.cause
            .lines()
            .next()
            .unwrap_or_default()
            .split(" gives ")
            .next()
            .unwrap_or_default()
            .chars()
            .filter(|c| c.is_alphabetic())
            .take(60)
            .collect()
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let stress = if self.variant.settings.gc_stress { " under gc stress" } else { "" };
        write!(f, "at -{:?}{stress}: {}", self.variant.settings.level, self.cause)
    }
}

pub enum Verdict {
    Agrees,
    /// QuickJS gave no result to compare with, for this reason.
    Skipped(String),
    Differs(Box<Finding>),
}

/// Compares each variant of a module that exports `run` with QuickJS, up to the first that differs.
pub fn compare(source: &str, variants: &[Options]) -> Verdict {
    let expected = match quickjs::call_run(&[("input.js", source)], &CALLS.map(Vec::from), PATIENCE) {
        Ok(expected) => expected,
        Err(reason) => return Verdict::Skipped(reason),
    };
    let finding = |variant: &Options| {
        check(source, variant, &expected).err().map(|cause| Finding { variant: variant.clone(), cause })
    };
    variants.iter().find_map(finding).map(Box::new).map_or(Verdict::Agrees, Verdict::Differs)
}

fn check(source: &str, variant: &Options, expected: &[f64]) -> Result<(), String> {
    let output = jz::compile_source(source, variant);
    let output = output
        .map_err(|failure| failure.messages.iter().map(|message| &*message.text).collect::<Vec<_>>().join("\n"))?;
    let mut instance = wasm::Instance::new(&output.bytes, FUEL)?;
    for (args, &expected) in CALLS.iter().zip(expected) {
        let found = instance.call("run", args).map_err(|cause| format!("{cause}\nin run{args:?}"))?;
        if found.to_bits() != expected.to_bits() && !(found.is_nan() && expected.is_nan()) {
            return Err(format!("the module gives {found:?} and QuickJS {expected:?} for run{args:?}"));
        }
    }
    Ok(())
}
