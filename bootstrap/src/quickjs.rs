//! The reference engine.

use rquickjs::function::Rest;
use rquickjs::loader::{BuiltinLoader, BuiltinResolver};
use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, Function, Module, Runtime};
use std::cell::Cell;

/// What a call returned, or the `name` of what it threw and then more about that.
pub type Outcome = Result<f64, String>;

const OUT_OF_MEMORY: &str = "InternalError: out of memory";

/// Runs the first of the modules, and calls its export `run` with each list of arguments. Jobs run between calls.
///
/// A module is a relative path and a text. `patience` is how many times QuickJS may
/// poll for an interrupt, which it does every 10,000 jumps or calls.
pub fn call_run(modules: &[(&str, &str)], calls: &[Vec<f64>], patience: u32) -> Result<Vec<Outcome>, String> {
    let runtime = Runtime::new().map_err(|error| error.to_string())?;
    runtime.set_memory_limit(1 << 28);
    runtime.set_loader(
        modules.iter().fold(BuiltinResolver::default(), |resolver, &(name, _)| resolver.with_module(name)),
        modules.iter().fold(BuiltinLoader::default(), |loader, &(name, text)| loader.with_module(name, text)),
    );
    let (polls, gave_up) = (Cell::new(0), std::rc::Rc::new(Cell::new(false)));
    let flag = gave_up.clone();
    runtime.set_interrupt_handler(Some(Box::new(move || {
        polls.set(polls.get() + 1);
        flag.set(polls.get() > patience);
        flag.get()
    })));
    let run = |context: &Ctx| {
        let (module, evaluated) = Module::declare(context.clone(), modules[0].0, modules[0].1)?.eval()?;
        evaluated.finish::<()>()?;
        let function: Function = module.get("run")?;
        let call = |args: &Vec<f64>| {
            while context.drain_jobs().is_err() {}
            function.call((Rest(args.clone()),)).catch(context).map_err(describe)
        };
        rquickjs::Result::Ok(calls.iter().take_while(|_| !gave_up.get()).map(call).collect())
    };
    let context = Context::full(&runtime).map_err(|error| error.to_string())?;
    let results = context.with(|context| run(&context).catch(&context).map_err(|error| error.to_string()));
    if gave_up.get() {
        return Err("interrupted".into());
    }
    // The limit is ours, so reaching it is no result of the program.
    let outcomes: Vec<Outcome> = results?;
    if outcomes.contains(&Err(OUT_OF_MEMORY.into())) { Err(OUT_OF_MEMORY.into()) } else { Ok(outcomes) }
}

fn describe(thrown: CaughtError) -> String {
    let CaughtError::Exception(error) = &thrown else { return "a value".into() };
    format!("{}: {}", error.get::<_, String>("name").unwrap_or_default(), error.message().unwrap_or_default())
}
