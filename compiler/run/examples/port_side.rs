//! Runs a port from `bench/ports` on wasmtime, configured as for `jz run`: `port_side MODULE.wasm`.
//!
//! It is a side of `bench/run.js`: it answers each size on standard input with the checksum and the milliseconds.

use std::time::Instant;
use wasmtime::{Error, Instance, Module, Store};

fn main() -> wasmtime::Result<()> {
    let path = std::env::args_os().nth(1).ok_or_else(|| Error::msg("usage: port_side MODULE.wasm"))?;
    let jz_run::Engine::Wasmtime(engine) = jz_run::Engine::wasmtime().map_err(Error::msg)? else { unreachable!() };
    let module = Module::from_binary(&engine, &std::fs::read(path)?)?;
    let mut store = Store::new(&engine, ());
    let run = Instance::new(&mut store, &module, &[])?.get_typed_func::<u32, u32>(&mut store, "run")?;
    for line in std::io::stdin().lines() {
        let n = line?.parse()?;
        let start = Instant::now();
        let checksum = run.call(&mut store, n)?;
        println!("{checksum} {}", start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(())
}
