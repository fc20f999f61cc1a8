//! Sets how `jz.wasm` is linked.

/// The stack in linear memory. It comes first, so overflowing it traps, and only what is touched takes memory.
const STACK_BYTES: usize = 64 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=-zstack-size={STACK_BYTES}");
        // Otherwise each index and address is padded to five bytes.
        println!("cargo::rustc-link-arg=--compress-relocations");
        println!("cargo::rustc-link-arg=--strip-debug");
    }
}
