//! The compiler's part of the boundary: an entry for each export, and the section that describes them to the host.
//!
//! Entries are written for any result, and services for any program. Both are marked with *probes*, host calls that
//! no host serves. Those that inference leaves alive show what is needed, and [`Boundary::settle`] removes them.
//! `docs/boundary.md` describes the result.

pub mod builder;
mod describe;
mod entries;
mod handles;
mod imports;
mod runtime;
mod settle;

pub use imports::{HostMember, HostModule, WithImports};
pub use settle::{return_nothing, take_probes};

use crate::Options;
use handles::Handles;
use imports::{Hosts, Import};
use jz_frontend::Graph;
use jz_frontend::interface::{Contract, Interface, Parameter, Surroundings, Yields};
use jz_frontend::lower::Lowered;
use jz_ir::{Datum, OrderedSet, Program, Settings};
use runtime::BuiltinNames;
use serde_json::json;

/// What the names of jz's own exports start with.
const RESERVED: &str = "jz:";
/// What the name of a probe starts with. The name of an entry follows.
pub const PROBE: &str = "probe ";

/// The functions of `builtins/boundary` that the host may call: the name, the helper and its parameter count.
const SERVICES: &[(&str, &str, usize)] = &[
    ("settle", "settleLoans", 2),
    ("allocate", "allocatePinned", 2),
    ("pin", "pinCandidate", 2),
    ("unpin", "unpin", 1),
    ("operate", "operateOnHandle", 1),
    ("release", "releaseHandle", 1),
    ("holds", "holdsReference", 1),
    ("jobs", "runPendingJobs", 0),
    ("timers", "runDueTimers", 0),
];

/// How the host reads what an export returns. `interop/format.js` has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Number = 0,
    Undefined = 1,
    Boolean = 2,
    /// The address of a message.
    Message = 3,
    /// `jz:form` tells which of the others it was.
    Mixed = 4,
}

struct Export {
    name: String,
    contract: Contract,
    form: Form,
    /// The host's own code may run during a call.
    calls_host: bool,
}

impl Export {
    /// Its name in the module, where `memory` and names like jz's own are taken.
    fn entry_name(&self) -> String {
        let is_taken = self.name == "memory" || self.name.starts_with(RESERVED);
        if is_taken { format!("{RESERVED}:{}", self.name) } else { self.name.clone() }
    }
}

#[derive(Default)]
pub struct Boundary {
    exports: Vec<Export>,
    imports: Vec<Import>,
    handles: Handles,
    /// The names that the module asks the host's objects for by number.
    keys: Vec<String>,
    /// What the module needs of the host's exceptions, if they must not simply pass through it.
    exceptions: Option<Yields>,
    /// What is left of the module's imports and of jz's own exports.
    alive: OrderedSet<String>,
    /// The size of the memory that the host is to make, if the module imports one.
    memory: Option<serde_json::Value>,
}

fn parameters(contract: &Contract) -> &[Parameter] {
    match contract {
        Contract::Parameters(parameters) => parameters,
        Contract::Variadic(list) => std::slice::from_ref(list),
        Contract::Class | Contract::Value => &[],
    }
}

impl Boundary {
    /// Adds the entries for what the graph's entry module exports.
    pub fn add(program: &mut Program, graph: &mut Graph, lowered: &Lowered, options: &Options) -> Self {
        let (bindings, settings) = (&lowered.exports, &options.settings);
        let (hosts, names) = (Hosts::find(&options.imports, graph), BuiltinNames::new(program));
        let (is_member, is_builtin) = (|name: &str| names.is_member(name), |name: &str| names.is_builtin(name));
        let surroundings =
            Surroundings { hosts: hosts.number_functions(), is_member: &is_member, is_builtin: &is_builtin };
        let interface = Interface::within(graph, surroundings);
        let mut exports = Vec::new();
        for (name, global, is_property) in interface.exports(bindings) {
            let export =
                Export { name: name.into(), contract: interface.contract(name), form: Form::Mixed, calls_host: false };
            entries::add_export(program, &export, global, is_property, settings.level);
            exports.push(export);
        }
        let (imports, exceptions) = (hosts.reachable(&interface), interface.exceptions());
        hosts.define(program, &imports);
        let handles = Handles::add(program, &interface, &lowered.closures, settings.level);
        entries::add_services(program, interface.throws_plain_errors(), !options.omit_allocator);

        let keys = interface.keys();
        runtime::number_keys(program, &keys);
        runtime::set(
            program,
            "exceptionYields",
            exceptions.map_or(Datum::Undefined, |one| Datum::number((one as u8).into())),
        );
        runtime::set(program, "readsConstructors", Datum::Bool(interface.reads("constructor")));
        runtime::set(program, "registersSymbols", Datum::Bool(interface.registers_symbols()));
        runtime::set(program, "hasThreads", Datum::Bool(settings.shared_memory));
        runtime::set(program, "hasNeighbours", Datum::Bool(settings.is_relocatable()));
        let memory = settings.is_relocatable().then(|| {
            json!({ "initial": settings.initial_memory, "maximum": settings.max_memory, "shared": settings.shared_memory })
        });
        Self { exports, imports, handles, keys, exceptions, alive: OrderedSet::default(), memory }
    }

    /// Engines keep views alive through growth only if the memory has a maximum.
    pub fn encoding(&self, settings: &Settings) -> Settings {
        let most = self.alive.contains("jz:unpin").then_some(1 << 16);
        Settings { max_memory: settings.max_memory.or(most), ..settings.clone() }
    }

    pub fn export_names(&self) -> Vec<String> {
        self.exports.iter().map(|export| export.name.clone()).collect()
    }
}
