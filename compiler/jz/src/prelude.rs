//! The script that binds [`Options::defines`] before the program runs.

use crate::Options;

pub const NAME: &str = "<define>";

pub fn text(options: &Options) -> Option<String> {
    let define = |(name, value): (&String, &String)| {
        format!("Object.defineProperty(globalThis, {}, {{ value: ({value}\n) }});\n", serde_json::json!(name))
    };
    // Of two definitions of a name, the last counts.
    let defines: jz_ir::OrderedMap<_, _> = options.defines.iter().map(|(name, value)| (name, value)).collect();
    (!defines.is_empty()).then(|| defines.into_iter().map(define).collect())
}
