//! Runs a compiled module in wasmi.

use crate::console::Console;
use jz_eval::Host;
use wasmi::{Caller, Config, Engine, Error, ExternType, Linker, Memory, Module, Store, TrapCode, Val};

/// More frames than the module's own budget for recursion allows.
const MAX_FRAMES: usize = 200_000;

const MAX_MESSAGE: u32 = 300;

/// As in `runtime-js/interop/format.js`.
pub const ERROR_CLASSES: [&str; 8] =
    ["Error", "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError", "AggregateError"];

pub struct Instance {
    store: Store<Console>,
    instance: wasmi::Instance,
    memory: Option<Memory>,
}

struct Bytes<'a>(&'a mut [u8]);

impl jz_eval::Memory for Bytes<'_> {
    fn bytes(&mut self, address: usize, length: usize) -> Option<&mut [u8]> {
        self.0.get_mut(address..address + length)
    }
}

fn serve(name: &str, mut caller: Caller<Console>, args: &[Val]) -> Result<f64, Error> {
    let args: Vec<_> = args.iter().filter_map(Val::f64).map(f64::from).collect();
    let (bytes, console) = match caller.get_export("memory").and_then(|export| export.into_memory()) {
        Some(memory) => memory.data_and_store_mut(&mut caller),
        None => (&mut [][..], caller.data_mut()),
    };
    console.call(name, &args, &mut Bytes(bytes)).ok_or_else(|| Error::new(format!("the host has no `{name}`")))
}

impl Instance {
    /// Validates and instantiates a module, which may then run about `fuel` instructions.
    pub fn new(bytes: &[u8], fuel: u64) -> Result<Self, String> {
        let mut config = Config::default();
        config.consume_fuel(true).set_max_recursion_depth(MAX_FRAMES).set_max_stack_height(1 << 28);
        let engine = Engine::new(&config);
        let module = Module::new(&engine, bytes).map_err(|error| format!("invalid module: {error}"))?;
        let mut linker = Linker::new(&engine);
        let mut store = Store::new(&engine, Console::default());
        let mut memory = None;
        for import in module.imports() {
            if let ExternType::Memory(ty) = import.ty() {
                let imported = *memory.insert(Memory::new(&mut store, *ty).map_err(|error| error.to_string())?);
                linker.define(import.module(), import.name(), imported).expect("there is one memory");
            }
            let ExternType::Func(ty) = import.ty() else { continue };
            let name = import.name().to_owned();
            let function = move |caller: Caller<Console>, args: &[Val], results: &mut [Val]| {
                results.fill(serve(&name, caller, args)?.into());
                Ok(())
            };
            linker
                .allow_shadowing(true)
                .func_new(import.module(), import.name(), ty.clone(), function)
                .expect("names may repeat");
        }
        store.set_fuel(fuel).expect("fuel is on");
        let instance = linker
            .instantiate_and_start(&mut store, &module)
            .map_err(|error| format!("cannot instantiate: {error}"))?;
        Ok(Self { memory: memory.or(instance.get_memory(&store, "memory")), store, instance })
    }

    /// Runs what the compiler left of module initialization.
    pub fn initialize(&mut self) -> Result<(), String> {
        self.call_if_exported("jz:initialize")
    }

    pub fn run_jobs(&mut self) -> Result<(), String> {
        self.call_if_exported("jz:jobs")
    }

    fn call_if_exported(&mut self, name: &str) -> Result<(), String> {
        if self.instance.get_func(&self.store, name).is_some() { self.call(name, &[]).map(drop) } else { Ok(()) }
    }

    /// Calls an export that takes numbers, padded with zeros. One that returns nothing gives NaN.
    pub fn call(&mut self, name: &str, args: &[f64]) -> Result<f64, String> {
        self.call_raw(name, args).map_err(|error| match error.as_trap_code() {
            Some(TrapCode::UnreachableCodeReached) => {
                self.exception().map_or("trap".into(), |text| format!("uncaught {text}"))
            }
            _ => error.to_string(),
        })
    }

    pub fn output(&self) -> String {
        String::from_utf8_lossy(&self.store.data().output).into()
    }

    fn call_raw(&mut self, name: &str, args: &[f64]) -> Result<f64, Error> {
        let function =
            self.instance.get_func(&self.store, name).ok_or_else(|| Error::new(format!("no export `{name}`")))?;
        let ty = function.ty(&self.store);
        let args: Vec<Val> =
            (0..ty.params().len()).map(|index| args.get(index).copied().unwrap_or(0.0).into()).collect();
        let mut results = vec![Val::from(0.0); ty.results().len()];
        function.call(&mut self.store, &args, &mut results)?;
        Ok(results.first().and_then(Val::f64).map_or(f64::NAN, f64::from))
    }

    /// The exception that has just left the module, in words. `docs/boundary.md` describes how it is read.
    fn exception(&mut self) -> Option<String> {
        let described = self.call_raw("jz:exception", &[-1.0]).ok()?;
        if described < 0.0 {
            let mut unit = |index| self.call_raw("jz:exception", &[f64::from(index)]).ok().filter(|&unit| unit >= 0.0);
            let message: Vec<_> = (0..MAX_MESSAGE).map_while(|index| Some(unit(index)? as u16)).collect();
            return Some(format!(
                "{}: {}",
                ERROR_CLASSES.get(!(described as isize) as usize)?,
                String::from_utf16_lossy(&message)
            ));
        }
        let bytes = self.memory?.data(&self.store).get(described as usize..)?;
        Some(first_strings(bytes.as_chunks().0).join(": "))
    }
}

/// The first strings in a message, which for an error are its name and message. Only good enough for a report.
fn first_strings(words: &[[u8; 8]]) -> Vec<String> {
    const STRING: f64 = 4.0;
    let string_at = |index: usize| {
        let [tag, length] = words.get(index..)?.first_chunk()?.map(f64::from_le_bytes);
        let units =
            words[index + 2..].as_flattened().as_chunks().0.iter().take((length as usize).min(MAX_MESSAGE as usize));
        let text = String::from_utf16_lossy(&units.map(|&unit| u16::from_le_bytes(unit)).collect::<Vec<_>>());
        (tag == STRING && length >= 1.0 && text != "message").then_some(text)
    };
    (0..24).filter_map(string_at).take(2).collect()
}
