//! The loader and the declarations of `--esm`.

use anyhow::Context;
use std::path::{Path, PathBuf};

pub fn files(wasm: &Path, compiled: &jz::Output) -> anyhow::Result<Vec<(PathBuf, Vec<u8>)>> {
    let name = wasm.file_name().and_then(|name| name.to_str()).context("--esm needs an output whose name is UTF-8")?;
    Ok(vec![
        (wasm.with_added_extension("js"), compiled.loader(name).into_bytes()),
        (wasm.with_added_extension("d.ts"), compiled.declarations.clone().into_bytes()),
    ])
}
