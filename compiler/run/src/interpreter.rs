//! wasmi, which starts at once and needs no executable memory.

use crate::wasi::{self, Function};
use crate::{Instance, Stop, WASM_STACK_BYTES, check_initial_memory, no_such_function, padded};
use wasmi::{Caller, Config, Engine, Error, Extern, Func, Memory, Module, Store, StoreLimits, StoreLimitsBuilder};
use wasmi::{TrapCode, Val, ValType};
use wasmi_wasi::WasiCtx;

/// About as many of the smallest frames as fit in wasmtime's stack.
const MAX_FRAMES: usize = WASM_STACK_BYTES / 32;

struct Host {
    context: WasiCtx,
    limits: StoreLimits,
    memory: Option<Memory>,
}

pub struct Running {
    store: Store<Host>,
    instance: wasmi::Instance,
}

pub fn engine() -> Engine {
    let mut config = Config::default();
    // Its frames have a slot for every value, where machine code has registers.
    config.set_max_recursion_depth(MAX_FRAMES).set_max_stack_height(8 * WASM_STACK_BYTES);
    Engine::new(&config)
}

pub fn instantiate(module: &Module, context: WasiCtx, memory_limit: Option<usize>) -> Result<Running, Stop> {
    let pages = module.get_export("memory").and_then(|export| Some(export.memory()?.minimum()));
    check_initial_memory(pages.unwrap_or(0), memory_limit)?;
    let limits = StoreLimitsBuilder::new().memory_size(memory_limit.unwrap_or(usize::MAX)).build();
    let mut store = Store::new(module.engine(), Host { context, limits, memory: None });
    store.limiter(|host| &mut host.limits);
    let mut imports = Vec::new();
    for import in module.imports() {
        let function = wasi::find(import.module(), import.name()).map_err(Stop::Refused)?;
        let call =
            move |caller: Caller<Host>, args: &[Val], results: &mut [Val]| call_wasi(function, caller, args, results);
        imports.extend(import.ty().func().map(|ty| Extern::Func(Func::new(&mut store, ty.clone(), call))));
    }
    let instance = wasmi::Instance::new(&mut store, module, &imports).map_err(|error| Stop::Refused(error.into()))?;
    store.data_mut().memory = instance.get_memory(&store, "memory");
    Ok(Running { store, instance })
}

fn call_wasi(function: Function, mut caller: Caller<Host>, args: &[Val], results: &mut [Val]) -> Result<(), Error> {
    let args = wasi::arguments(args.iter().map(|arg| arg.i32().map(i64::from).or(arg.i64())));
    let Function::Call(call) = function else { return Err(Error::i32_exit(args[0] as i32)) };
    let memory = caller.data().memory.ok_or_else(|| Error::new("the module exports no memory"))?;
    let (memory, host) = memory.data_and_store_mut(&mut caller);
    results.fill(Val::I32(call(&mut host.context, memory, args).map_err(|error| Error::new(error.to_string()))?));
    Ok(())
}

fn stop(error: Error) -> Stop {
    match (error.i32_exit_status(), error.as_trap_code()) {
        (Some(status), _) => Stop::Exit(status as u8),
        (_, Some(TrapCode::StackOverflow)) => Stop::StackOverflow(Vec::new()),
        _ => Stop::Trap(error.to_string(), Vec::new()),
    }
}

impl Instance for Running {
    fn has_export(&mut self, name: &str) -> bool {
        self.instance.get_func(&self.store, name).is_some()
    }

    fn call(&mut self, name: &str, args: &[f64]) -> Result<Option<f64>, Stop> {
        let function = self.instance.get_func(&self.store, name).ok_or_else(|| no_such_function(name))?;
        let ty = function.ty(&self.store);
        if !ty.params().iter().chain(ty.results()).all(|&ty| ty == ValType::F64) {
            return Err(no_such_function(name));
        }
        let args = Vec::from_iter(padded(args, ty.params().len()).map(|arg| Val::F64(arg.into())));
        let mut results = vec![Val::F64(0.0.into()); ty.results().len()];
        function.call(&mut self.store, &args, &mut results).map_err(stop)?;
        Ok(results.first().and_then(Val::f64).map(f64::from))
    }

    fn memory(&mut self) -> &[u8] {
        self.store.data().memory.map(|memory| memory.data(&self.store)).unwrap_or_default()
    }
}
