//! The text of `-O`, which is also the JavaScript option `optimize`.

use crate::{InvalidOption, Level, Options};
use serde_json::Value;
use std::str::FromStr;

/// How to optimize, parsed from a level or from JSON.
///
/// The levels are `0` to `3`, `s`, `size`, `speed`, `true` and `false`. An object has any of `level`, `simd`,
/// `tailCall`, `exceptions`, `alloc` and `fastMath`.
///
/// ```
/// let mut options = jz::Options::default();
/// r#"{ "level": "size", "simd": false }"#.parse::<jz::Optimize>()?.apply(&mut options);
/// assert_eq!((options.settings.level, options.settings.simd), (jz::Level::Os, false));
/// # Ok::<(), jz::InvalidOption>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Optimize {
    level: Level,
    simd: bool,
    tail_calls: bool,
    alloc: bool,
    fast_math: bool,
}

impl Optimize {
    pub fn apply(self, options: &mut Options) {
        let settings = &mut options.settings;
        (settings.level, settings.fast_math) = (self.level, self.fast_math);
        (settings.simd, settings.tail_calls) = (self.simd, self.tail_calls);
        options.omit_allocator = !self.alloc;
    }
}

impl FromStr for Optimize {
    type Err = InvalidOption;

    fn from_str(text: &str) -> Result<Self, InvalidOption> {
        let mut optimize =
            Self { level: Level::default(), simd: true, tail_calls: true, alloc: true, fast_math: false };
        if !text.trim_start().starts_with('{') {
            return Ok(Self { level: parse_level(text)?, ..optimize });
        }
        let members: serde_json::Map<String, Value> =
            serde_json::from_str(text).map_err(|error| InvalidOption(error.to_string()))?;
        for (key, value) in members {
            let switch = || value.as_bool().ok_or_else(|| InvalidOption(format!("`{key}` is true or false")));
            match key.as_str() {
                "level" => optimize.level = parse_level(value.as_str().unwrap_or(&value.to_string()))?,
                "simd" => optimize.simd = switch()?,
                "tailCall" => optimize.tail_calls = switch()?,
                "alloc" => optimize.alloc = switch()?,
                "fastMath" => optimize.fast_math = switch()?,
                // No output uses that proposal, so either value is met.
                "exceptions" => _ = switch()?,
                _ => {
                    let known = "level, simd, tailCall, exceptions, alloc and fastMath";
                    return Err(InvalidOption(format!("`{key}` is not one of {known}")));
                }
            }
        }
        Ok(optimize)
    }
}

fn parse_level(text: &str) -> Result<Level, InvalidOption> {
    Ok(match text {
        "0" | "false" => Level::O0,
        "1" => Level::O1,
        "2" | "true" => Level::O2,
        "3" | "speed" => Level::O3,
        "s" | "size" => Level::Os,
        _ => return Err(InvalidOption("the levels are 0, 1, 2, 3 (or speed) and s (or size)".into())),
    })
}
