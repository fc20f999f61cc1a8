//! Runs the compiler itself, `dist/jz.wasm`, in wasmi. `compiler/web` describes its imports and exports.

use anyhow::{Context, Result, ensure};
use serde_json::json;
use wasmi::{Caller, Config, Engine, Error, Extern, Linker, Module, Store};

const MAX_FRAMES: usize = 100_000;

struct Host {
    request: String,
    parts: Vec<Vec<u8>>,
}

/// What `compiler` makes of the module `entry`, among `modules`: their names and their texts.
pub fn compile(compiler: &[u8], entry: &str, modules: &[(String, String)]) -> Result<Vec<u8>> {
    let mut config = Config::default();
    let engine = Engine::new(config.set_max_recursion_depth(MAX_FRAMES).set_max_stack_height(1 << 28));
    let mut linker = Linker::<Host>::new(&engine);
    linker
        .func_wrap("host", "ask", |caller: Caller<Host>, _: u32, _: u32, _: u32| caller.data().request.len() as u32)?;
    linker.func_wrap("host", "answer", |mut caller: Caller<Host>, address: u32| {
        let (bytes, host) = memory_from(&mut caller, address);
        bytes[..host.request.len()].copy_from_slice(host.request.as_bytes());
    })?;
    linker.func_wrap("host", "emit", |mut caller: Caller<Host>, address: u32, length: u32| {
        let (bytes, host) = memory_from(&mut caller, address);
        host.parts.push(bytes[..length as usize].to_vec());
    })?;
    linker.func_wrap("host", "panic", |mut caller: Caller<Host>, address: u32, length: u32| {
        Err::<(), _>(Error::new(String::from_utf8_lossy(&memory_from(&mut caller, address).0[..length as usize])))
    })?;
    linker.func_wrap("host", "clock", || 0.0_f64)?;

    let request = json!({ "entry": entry, "modules": modules }).to_string();
    let mut store = Store::new(&engine, Host { request, parts: Vec::new() });
    let instance = linker.instantiate_and_start(&mut store, &Module::new(&engine, compiler)?)?;
    instance.get_typed_func::<(), ()>(&store, "jz_compile")?.call(&mut store, ())?;

    let mut parts = store.into_data().parts;
    let messages = parts.pop().context("the compiler gave nothing")?;
    ensure!(!parts.is_empty(), "the compile failed: {}", String::from_utf8_lossy(&messages));
    Ok(parts.remove(0))
}

fn memory_from<'a>(caller: &'a mut Caller<Host>, address: u32) -> (&'a mut [u8], &'a mut Host) {
    let memory = caller.get_export("memory").and_then(Extern::into_memory).expect("the compiler exports its memory");
    let (bytes, host) = memory.data_and_store_mut(caller);
    (&mut bytes[address as usize..], host)
}
