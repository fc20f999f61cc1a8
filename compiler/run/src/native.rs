//! wasmtime, which compiles a module to machine code.

use crate::wasi::{self, Function};
use crate::{Frame, Instance, Stop, WASM_STACK_BYTES, check_initial_memory, no_such_function, padded};
use wasmi_wasi::WasiCtx;
use wasmtime::{Caller, Config, Engine, Error, Extern, Func, Memory, Module, Store, StoreLimits, StoreLimitsBuilder};
use wasmtime::{Trap, Val, WasmBacktrace};

struct Host {
    context: WasiCtx,
    limits: StoreLimits,
    memory: Option<Memory>,
    status: Option<u8>,
}

pub struct Running {
    store: Store<Host>,
    instance: wasmtime::Instance,
}

pub fn engine() -> anyhow::Result<Engine> {
    let mut config = Config::new();
    config.max_wasm_stack(WASM_STACK_BYTES).async_stack_size(WASM_STACK_BYTES).wasm_branch_hinting(true);
    // It serves native profilers only, and registering it is much of a cached launch.
    config.native_unwind_info(cfg!(windows));
    Engine::new(&config).map_err(describe)
}

pub fn describe(error: Error) -> anyhow::Error {
    anyhow::anyhow!("{}", error.root_cause())
}

pub fn instantiate(module: &Module, context: WasiCtx, memory_limit: Option<usize>) -> Result<Running, Stop> {
    let pages = module.get_export("memory").and_then(|export| Some(export.memory()?.minimum()));
    check_initial_memory(pages.unwrap_or(0), memory_limit)?;
    let limits = StoreLimitsBuilder::new().memory_size(memory_limit.unwrap_or(usize::MAX)).build();
    let mut store = Store::new(module.engine(), Host { context, limits, memory: None, status: None });
    store.limiter(|host| &mut host.limits);
    let mut imports = Vec::new();
    for import in module.imports() {
        let function = wasi::find(import.module(), import.name()).map_err(Stop::Refused)?;
        let call =
            move |caller: Caller<Host>, args: &[Val], results: &mut [Val]| call_wasi(function, caller, args, results);
        imports.extend(import.ty().func().map(|ty| Extern::Func(Func::new(&mut store, ty.clone(), call))));
    }
    let instance =
        wasmtime::Instance::new(&mut store, module, &imports).map_err(|error| Stop::Refused(describe(error)))?;
    store.data_mut().memory = instance.get_memory(&mut store, "memory");
    Ok(Running { store, instance })
}

fn call_wasi(function: Function, mut caller: Caller<Host>, args: &[Val], results: &mut [Val]) -> Result<(), Error> {
    let args = wasi::arguments(args.iter().map(|arg| arg.i32().map(i64::from).or(arg.i64())));
    let Function::Call(call) = function else {
        caller.data_mut().status = Some(args[0] as u8);
        return Err(Error::msg("exit"));
    };
    let memory = caller.data().memory.ok_or_else(|| Error::msg("the module exports no memory"))?;
    let (memory, host) = memory.data_and_store_mut(&mut caller);
    results.fill(Val::I32(call(&mut host.context, memory, args).map_err(|error| Error::msg(error.to_string()))?));
    Ok(())
}

impl Running {
    fn stop(&self, error: Error) -> Stop {
        if let Some(status) = self.store.data().status {
            return Stop::Exit(status);
        }
        let frames = error.downcast_ref::<WasmBacktrace>().map(WasmBacktrace::frames).unwrap_or_default().iter();
        let frames = frames.filter_map(|frame| {
            Some(Frame { function: frame.func_name().map(str::to_owned), offset: frame.module_offset()? as u32 })
        });
        match error.downcast_ref::<Trap>() {
            Some(Trap::StackOverflow) => Stop::StackOverflow(frames.collect()),
            _ => Stop::Trap(error.root_cause().to_string(), frames.collect()),
        }
    }
}

impl Instance for Running {
    fn has_export(&mut self, name: &str) -> bool {
        self.instance.get_func(&mut self.store, name).is_some()
    }

    fn call(&mut self, name: &str, args: &[f64]) -> Result<Option<f64>, Stop> {
        let function = self.instance.get_func(&mut self.store, name).ok_or_else(|| no_such_function(name))?;
        let ty = function.ty(&self.store);
        if !ty.params().chain(ty.results()).all(|ty| ty.is_f64()) {
            return Err(no_such_function(name));
        }
        let args = Vec::from_iter(padded(args, ty.params().len()).map(Val::from));
        let mut results = vec![Val::from(0.0); ty.results().len()];
        function.call(&mut self.store, &args, &mut results).map_err(|error| self.stop(error))?;
        Ok(results.first().and_then(Val::f64))
    }

    fn memory(&mut self) -> &[u8] {
        self.store.data().memory.map(|memory| memory.data(&self.store)).unwrap_or_default()
    }
}
