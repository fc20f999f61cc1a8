//! What the options bind before the program runs: [`Options::defines`], by a script, and the random seed.

use crate::Options;
use jz_ir::{Datum, Program};

pub const NAME: &str = "<define>";

pub fn text(options: &Options) -> Option<String> {
    let define = |(name, value): (&String, &String)| {
        format!("Object.defineProperty(globalThis, {}, {{ value: ({value}\n) }});\n", serde_json::json!(name))
    };
    // Of two definitions of a name, the last counts.
    let defines: jz_ir::OrderedMap<_, _> = options.defines.iter().map(|(name, value)| (name, value)).collect();
    (!defines.is_empty()).then(|| defines.into_iter().map(define).collect())
}

pub fn fix_random_seed(program: &mut Program, options: &Options) {
    if let Some(seed) = options.random_seed {
        let global = program.helper("fixedRandomSeed");
        program.globals[global].value = Datum::number(seed);
    }
}
