//! Compiles JavaScript to WebAssembly.
