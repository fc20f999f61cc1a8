//! Runs what jz makes of a program, and the same program in a reference engine.

pub mod console;
pub mod evaluator;
pub mod node;
pub mod quickjs;
pub mod test262;
pub mod wasm;
pub mod web;

use anyhow::{Context, Result, anyhow};
use jz::{DiskLoader, Level};

/// A level as `jz -O` takes it.
pub fn parse_level(name: &str) -> Result<Level> {
    let levels = [("0", Level::O0), ("1", Level::O1), ("2", Level::O2), ("3", Level::O3), ("s", Level::Os)];
    levels.into_iter().find(|level| level.0 == name).map(|level| level.1).context("a level is 0, 1, 2, 3 or s")
}

/// The image of the runtime in a directory like `runtime-js`, for trying changes without rebuilding jz.
pub fn runtime_from(directory: &str) -> Result<&'static [u8]> {
    let root = std::path::absolute(directory)?;
    let image =
        jz_runtime::build_image(&DiskLoader::default(), &root.to_string_lossy()).map_err(|errors| anyhow!(errors))?;
    Ok(image.leak())
}

/// That many 8-byte words of input for `arbitrary`.
pub fn seeded_bytes(seed: u64, words: u64) -> Vec<u8> {
    (1..=words).flat_map(|index| scramble((seed << 16) + index).to_le_bytes()).collect()
}

/// The word of SplitMix64 at that index.
pub fn scramble(index: u64) -> u64 {
    let mixed = index.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}
