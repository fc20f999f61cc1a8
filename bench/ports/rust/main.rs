//! The root of every Rust port. `KERNEL` names the file with the port's `run`.
//!
//! The ports are safe Rust, so indexing is checked. They store `f32` and compute in `f64`, as the checksums require.

#[allow(dead_code, reason = "each port uses a part")]
mod support;

mod kernel {
    include!(env!("KERNEL"));
}

#[cfg(target_family = "wasm")]
#[unsafe(no_mangle)]
pub extern "C" fn run(n: usize) -> u32 {
    kernel::run(n)
}

/// Answers each size on standard input with the checksum and the milliseconds that it took.
#[cfg(not(target_family = "wasm"))]
fn main() {
    use std::hint::black_box;
    for line in std::io::stdin().lines() {
        let n = line.unwrap().parse().unwrap();
        let start = std::time::Instant::now();
        let checksum = black_box(kernel::run(black_box(n)));
        println!("{checksum} {}", start.elapsed().as_secs_f64() * 1e3);
    }
}
