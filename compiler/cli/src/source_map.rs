//! Where `--source-map` writes, and how the map names the sources from there.

use anyhow::Context;
use jz::{Options, Positions};
use std::path::{Component, Path, PathBuf};

/// The path of the map, which the module will name.
pub fn prepare(destination: Option<&Path>, options: &mut Options) -> anyhow::Result<PathBuf> {
    let module = destination.context("--source-map writes a second file, so it cannot take `-o -`")?;
    let path = module.with_added_extension("map");
    let name =
        path.file_name().and_then(|name| name.to_str()).context("--source-map needs an output named in UTF-8")?;
    options.source_map_url = Some(jz::path_as_url(name));
    Ok(path)
}

/// A debugger looks for a source relative to the map.
pub fn file(path: PathBuf, mut positions: Positions, options: &Options) -> (PathBuf, Vec<u8>) {
    let base = options.directory.clone().unwrap_or_default();
    let map = base.join(&path);
    for (name, _) in &mut positions.files {
        *name = relative(&base.join(&*name), map.parent().unwrap_or(&base));
    }
    (path, positions.source_map().into_bytes())
}

fn relative(path: &Path, directory: &Path) -> String {
    let (path, directory) = (segments(path), segments(directory));
    let shared = path.iter().zip(&directory).take_while(|(a, b)| a == b).count();
    let up = directory[shared..].iter().map(|_| Component::ParentDir);
    let segments = up.chain(path[shared..].iter().copied()).map(|segment| segment.as_os_str().to_string_lossy());
    segments.collect::<Vec<_>>().join("/")
}

fn segments(path: &Path) -> Vec<Component<'_>> {
    let mut segments = Vec::new();
    for segment in path.components() {
        match segment {
            Component::CurDir => {}
            Component::ParentDir => _ = segments.pop(),
            _ => segments.push(segment),
        }
    }
    segments
}
