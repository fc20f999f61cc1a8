//! Modules that run without a JavaScript host: WASI commands, and libraries for WASI runtimes and for wasm2c.
//!
//! Their services are `runtime-js/builtins/host/wasi`, which nothing reaches until [`link_runtime`] has run.
//! `docs/programs.md` describes the result.

mod command;
mod library;
mod lines;
mod node;
mod paths;

pub use node::NodeModules;

use crate::{Host, Options, Positions, artifact};
use jz_frontend::Graph;
use jz_ir::{Datum, Diagnostic, Flags, GlobalId, Module, ObjectId, Program, Property, WellKnown};
use paths::Paths;
use std::borrow::Cow;
use std::path::PathBuf;

/// What a command keeps of the paths of its sources, in `__filename`, `import.meta` and the report of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// The paths as they are, for a run on this machine.
    Local,
    /// The paths within the directory that holds all of the sources, as if that were the root.
    Portable,
    /// The names of the files alone, and no line tables or names of functions.
    Stripped,
}

/// The options, with what their host implies.
pub fn adjusted(options: &Options) -> Cow<'_, Options> {
    let mut options = Cow::Borrowed(options);
    if let Some(command) = options.command {
        let settings = &mut options.to_mut().settings;
        if settings.host == Host::Js {
            settings.host = Host::Wasi;
        }
        // A tail call would drop its frame from the report of an error.
        settings.tail_calls = false;
        settings.names = command != Command::Stripped;
        settings.positions |= command != Command::Stripped;
    }
    if options.settings.host == Host::Native {
        let settings = &mut options.to_mut().settings;
        (settings.simd, settings.tail_calls) = (false, false);
    }
    options
}

/// Gives the standard library its services and adds Node's globals, unless the host is JavaScript. Tells which.
pub fn link_runtime(program: &mut Program, options: &Options) -> bool {
    if options.settings.host == Host::Js {
        return false;
    }
    program.trace = options.command.map(|_| jz_ir::Trace::default());
    set_helper(program, "standalone", Datum::Object(helper_object(program, "wasiServices")));
    let globals = program.heap.objects[helper_object(program, "wasiGlobals")].properties.clone();
    let flags = Flags(Flags::WRITABLE | Flags::CONFIGURABLE);
    let hidden = globals.into_iter().map(|(key, property)| (key, Property { flags, ..property }));
    program.heap.objects[WellKnown::Global.id()].properties.extend(hidden);
    true
}

fn helper_object(program: &Program, name: &str) -> ObjectId {
    let Datum::Object(object) = program.globals[program.helper(name)].value else { panic!("`{name}` is an object") };
    object
}

fn set_helper(program: &mut Program, name: &str, value: Datum) {
    let global = program.helper(name);
    program.globals[global].value = value;
}

pub struct Standalone {
    /// None for a library.
    command: Option<Command>,
    paths: Paths,
    /// What the names in [`Positions`] are relative to.
    directory: PathBuf,
    /// The entries of a library's exports.
    entries: Vec<String>,
}

impl Standalone {
    /// Renames the graph's modules to what the program will know them by.
    pub fn new(graph: &mut Graph, options: &Options) -> Self {
        let paths = Paths::new(graph, options.command.unwrap_or(Command::Portable));
        graph.modules.values_mut().for_each(|module| module.name = paths.absolute(&module.name));
        let directory = options.directory.clone().unwrap_or_default();
        Self { command: options.command, paths, directory, entries: Vec::new() }
    }

    /// `bindings` are what the graph's entry module exports.
    pub fn add_entries(
        &mut self,
        program: &mut Program,
        graph: &mut Graph,
        bindings: &[(String, GlobalId)],
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let main = Datum::String(program.heap.strings.intern(&graph.modules[graph.entry].name));
        set_helper(program, "mainPath", main);
        match self.command {
            Some(_) => command::add_entries(program, graph.modules[graph.entry].format),
            None => self.entries = library::add_entries(program, graph, bindings, diagnostics),
        }
    }

    /// Gives a command what it needs to tell where an error came from. The user's functions follow the runtime's.
    pub fn describe_sources(&self, program: &mut Program, runtime_functions: usize) {
        let Some(command) = self.command else { return };
        let functions = Vec::from_iter(program.functions.keys().skip(runtime_functions));
        command::note_origins(program, &functions);
        if command != Command::Stripped {
            let table = lines::table(program, &functions, &self.paths);
            let table = Datum::String(program.heap.strings.add(&table));
            set_helper(program, "lineTable", table);
        }
    }

    /// Cuts the exports down to what inference shows is needed.
    pub fn settle(&self, module: &mut Module) {
        if self.command.is_none() {
            library::settle(module, &self.entries);
        }
    }

    /// Turns what is left of initialization into an export, once the module is optimized.
    pub fn export_start(&self, module: &mut Module, diagnostics: &mut [Diagnostic]) {
        match self.command {
            Some(_) => command::export_start(module, diagnostics),
            None => library::export_start(module),
        }
    }

    /// Makes a command an artifact.
    pub fn seal(&self, bytes: &mut Vec<u8>, positions: &mut Positions, sizes: &mut Vec<(String, usize)>) {
        let Some(command) = self.command else { return };
        let shown = |(name, _): &(String, String)| self.paths.shown(&self.directory.join(name).to_string_lossy());
        let file_names = (command != Command::Stripped).then(|| positions.files.iter().map(shown).collect());
        let before = bytes.len();
        artifact::seal(bytes, positions, file_names);
        sizes.push(("mark and lines".into(), bytes.len() - before));
    }
}
