//! Hashes all that decides what the compiler writes, so that no other build of jz takes this one's cached code.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for part in ["Cargo.lock", "compiler", "runtime-js/builtins", "runtime-js/core", "runtime-js/interop/format.js"] {
        println!("cargo::rerun-if-changed={ROOT}/{part}");
        hash(&Path::new(ROOT).join(part), &mut hasher)?;
    }
    println!("cargo::rustc-env=JZ_BUILD={:016x}", hasher.finish());
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let mut paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        return paths.iter().try_for_each(|path| hash(path, hasher));
    }
    fs::read(path).map(|bytes| bytes.hash(hasher))
}
