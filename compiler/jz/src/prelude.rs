//! The script that binds [`Options::defines`] before the program runs.

use crate::Options;

pub const NAME: &str = "<define>";

pub fn text(options: &Options) -> Option<String> {
    let define = |(name, value): &(String, String)| {
        format!("Object.defineProperty(globalThis, {}, {{ value: ({value}\n) }});\n", serde_json::json!(name))
    };
    (!options.defines.is_empty()).then(|| options.defines.iter().map(define).collect())
}
