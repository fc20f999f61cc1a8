//! The linear-memory WebAssembly back end.

use jz_ir::{Diagnostic, Module, Settings};

pub struct Encoded {
    pub bytes: Vec<u8>,
    /// The bytes that each function and section takes.
    pub sizes: Vec<(String, usize)>,
}

pub fn encode(_module: Module, _settings: &Settings) -> Result<Encoded, Box<Diagnostic>> {
    unimplemented!()
}
