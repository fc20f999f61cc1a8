//! Builds the image that the library embeds.

#[path = "src/image.rs"]
mod image;

use std::path::Path;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../runtime-js");

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={ROOT}/builtins");
    println!("cargo::rerun-if-changed={ROOT}/core");
    println!("cargo::rerun-if-changed={ROOT}/interop/format.js");
    let image = image::build_image(&jz_frontend::DiskLoader::default(), ROOT).unwrap_or_else(|errors| {
        eprintln!("{errors}");
        std::process::exit(1)
    });
    let directory = std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let path = Path::new(&directory).join("runtime.image");
    println!("cargo::rustc-env=JZ_IMAGE={}", path.display());
    std::fs::write(path, image)
}
