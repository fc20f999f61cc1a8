//! The JavaScript runtime, lowered and initialized when jz is built.

mod image;

pub use image::build_image;

use jz_ir::Program;

/// What [`build_image`] made of `runtime-js` when jz was built.
pub static IMAGE: &[u8] = include_bytes!(env!("JZ_IMAGE"));

/// A program that holds the runtime and nothing else yet.
pub fn program() -> Program {
    thread_local! {
        static DECODED: Program = {
            let mut program = Program::from_image(IMAGE);
            program.heap.strings.update_index();
            program
        };
    }
    // A copy is faster to make. Elsewhere each compile has a thread of its own.
    if cfg!(target_family = "wasm") { DECODED.with(Program::clone) } else { Program::from_image(IMAGE) }
}
