//! The compiler's part of the boundary: an entry for each export, and the section that describes them to the host.
//!
//! Entries are written for any result, and services for any program. Both are marked with *probes*, host calls that
//! no host serves. Those that inference leaves alive show what is needed, and [`Boundary::settle`] removes them.
//! `docs/boundary.md` describes the result.

pub mod builder;
mod describe;
mod entries;
mod imports;
mod settle;

pub use imports::{HostMember, HostModule};
pub use settle::{return_nothing, take_probes};

use crate::Options;
use jz_frontend::interface::{Contract, Interface};
use jz_frontend::{Format, Graph};
use jz_ir::{Datum, GlobalId, Program};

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
}

impl Boundary {
    /// Adds the entries for the `bindings` that the graph's entry module exports.
    pub fn add(program: &mut Program, graph: &mut Graph, bindings: &[(String, GlobalId)], options: &Options) -> Self {
        let (level, has_threads) = (options.settings.level, program.helper("hasThreads"));
        program.globals[has_threads].value = Datum::Bool(options.settings.shared_memory);
        let is_commonjs = graph.modules[graph.entry].format == Format::CommonJs;
        let interface = Interface::new(graph);
        let sources: Vec<_> = match bindings.iter().find(|(name, _)| is_commonjs && name == "default") {
            Some(&(_, object)) => interface.commonjs_exports().map(|name| (name, object, name != "default")).collect(),
            None => bindings.iter().map(|(name, global)| (name.as_str(), *global, false)).collect(),
        };
        let mut exports = Vec::new();
        for (name, global, is_property) in sources {
            let export = Export { name: name.into(), contract: interface.contract(name), form: Form::Mixed };
            entries::add_export(program, &export, global, is_property, level);
            exports.push(export);
        }
        entries::add_services(program, interface.throws_plain_errors());
        Self { exports }
    }

    pub fn export_names(&self) -> Vec<String> {
        self.exports.iter().map(|export| export.name.clone()).collect()
    }
}
