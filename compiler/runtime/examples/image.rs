//! Writes the runtime image to standard output, for the build of `jz.wasm`.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    io::stdout().write_all(jz_runtime::IMAGE)
}
