//! The stages of a compile, in order.

use crate::boundary::{Boundary, WithImports};
use crate::message::Files;
use crate::positions::{self, Positions};
use crate::standalone::{self, NodeModules, Standalone};
use crate::{Emit, Failure, Level, Loader, MemoryLoader, Message, Options, Output, Settings, message, prelude};
use crate::{explain, workbench};
use jz_eval::{Budget, Stop};
use jz_frontend::lower::Lowered;
use jz_frontend::outline::Outline;
use jz_frontend::{Graph, LoadOptions};
use jz_ir::{Diagnostic, FuncId, Module, Origin, Program, Reachable, Severity, SourceFile};
use jz_ir::{text, verify};

/// The strings of one code unit take 32 pages. In a smaller memory than this, the wide ones are allocated instead.
const MIN_PAGES_FOR_ALL_CHAR_STRINGS: u32 = 64;

/// A step that returns nothing has reported an error.
pub struct Compilation<'a> {
    options: &'a Options,
    finished: &'a mut dyn FnMut(&'static str),
    sources: Vec<SourceFile>,
    diagnostics: Vec<Diagnostic>,
}

struct Front {
    program: Program,
    /// Empty unless the host is JavaScript.
    boundary: Boundary,
    standalone: Option<Standalone>,
    lowered: Lowered,
    /// How many of the program's functions are the runtime's.
    runtime_functions: usize,
    /// Only if there are warnings or remarks to give.
    outline: Option<Outline>,
}

impl<'a> Compilation<'a> {
    /// Runs the steps in `work`, and renders what they report.
    pub fn run<T>(
        options: &'a Options,
        finished: &'a mut dyn FnMut(&'static str),
        work: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Result<(T, Vec<Message>), Failure> {
        let mut compilation = Self { options, finished, sources: Vec::new(), diagnostics: Vec::new() };
        let result = work(&mut compilation);
        let messages = message::render(compilation.diagnostics, &compilation.sources, options.directory.as_deref());
        match result {
            Some(result) if messages.iter().all(|message| message.severity != Severity::Error) => {
                Ok((result, messages))
            }
            _ => Err(Failure { messages }),
        }
    }

    /// From sources to a generic program with its entries.
    fn front(&mut self, entry: &str, loader: &dyn Loader) -> Option<Front> {
        let Options { script, runtime, .. } = self.options;
        let prelude = match prelude::text(self.options) {
            Some(text) => Some(self.load(prelude::NAME, &MemoryLoader::from_iter([(prelude::NAME, text)]), true)?),
            None => None,
        };
        let mut program = runtime.map_or_else(jz_runtime::program, Program::from_image);
        let runtime_functions = program.functions.keys().len();
        if self.options.settings.max_memory.is_some_and(|pages| pages < MIN_PAGES_FOR_ALL_CHAR_STRINGS) {
            let [usual, compact] = ["charString", "compactCharString"].map(|name| program.core_function(name));
            program.functions[usual] = program.functions[compact].clone();
        }
        prelude::fix_random_seed(&mut program, self.options);
        let is_standalone = standalone::link_runtime(&mut program, self.options);
        (self.finished)("load runtime");

        program.main_source = self.sources.len();
        let with_node = is_standalone.then(|| NodeModules::new(loader, &program));
        let mut graph = self.load(entry, with_node.as_ref().map_or(loader, |with_node| with_node), *script)?;
        let mut standalone = is_standalone.then(|| Standalone::new(&mut graph, self.options));
        (self.finished)("parse");

        if let Some(prelude) = &prelude {
            self.lower(&mut program, prelude)?;
        }
        let lowered = self.lower(&mut program, &graph);
        let boundary = lowered.as_ref().map(|lowered| match &mut standalone {
            Some(standalone) => {
                standalone.add_entries(&mut program, &mut graph, &lowered.exports, &mut self.diagnostics);
                Boundary::default()
            }
            None => Boundary::add(&mut program, &mut graph, lowered, self.options),
        });
        let outline = explain::is_wanted(&self.options.settings).then(|| Outline::new(&graph));
        self.sources.extend(graph.into_evaluated());
        program.sources = self.sources.clone();
        standalone.iter().for_each(|standalone| standalone.describe_sources(&mut program, runtime_functions));
        Some(Front { program, boundary: boundary?, standalone, lowered: lowered?, runtime_functions, outline })
    }

    pub fn compile(&mut self, entry: &str, loader: &dyn Loader) -> Option<Output> {
        let front = self.front(entry, &WithImports(&self.options.imports, loader))?;
        let variables = crate::loader::variables(&front.program, front.runtime_functions, &front.lowered.exports);
        let output = Output { variables, ..self.back(front)? };
        Some(Output { sources: self.sources.iter().map(|source| source.name.clone()).collect(), ..output })
    }

    fn back(&mut self, front: Front) -> Option<Output> {
        let Front { mut program, mut boundary, standalone, lowered, runtime_functions, outline } = front;
        let Options { settings, emit, .. } = self.options;
        let own_functions = program.functions.keys().skip(runtime_functions);
        if *emit == Emit::GenericIr {
            let is_user = |&id: &FuncId| program.functions[id].traits.origin == Origin::User;
            return Some(as_text(own_functions.filter(is_user).map(|id| text::print_function(&program, id)).collect()));
        }
        if settings.verify {
            own_functions.for_each(|id| expect_valid("lowering", verify::verify(&program, &program.functions[id])));
        }
        let owners = self.options.sizes.then(|| crate::sizes::Owners::new(&program, runtime_functions));
        (self.finished)("lower");

        let source_bytes = program.sources.iter().map(|source| source.text.len()).sum();
        if settings.level != Level::O0
            && let Err(fault @ Stop::Fault(_)) =
                jz_eval::evaluate(&mut program, self.options.budget.unwrap_or_else(|| budget(settings, source_bytes)))
        {
            panic!("{fault}");
        }
        self.diagnostics.extend(explain::missing_globals(&mut program, &lowered, self.options));
        (self.finished)("evaluate");

        if *emit == Emit::Inferred {
            return Some(as_text(jz_infer::report(program)));
        }
        let mut findings = Vec::new();
        let mut module = jz_infer::specialize(program, settings, outline.is_some().then_some(&mut findings));
        match &standalone {
            Some(standalone) => standalone.settle(&mut module),
            None => boundary.settle(&mut module),
        }
        self.options.instrument.inspect(|instrument| instrument(&mut module));
        if settings.verify {
            verify_module("specialization", &module);
        }
        (self.finished)("specialize");
        if *emit == Emit::TypedIr {
            return Some(as_text(text::print_module(&module)));
        }

        let trace = jz_opt::optimize(&mut module, settings, &mut self.diagnostics);
        (self.finished)("optimize");
        if let Some(outline) = &outline {
            explain::explain(&mut module, outline, &findings, self.options, &mut self.diagnostics);
            (self.finished)("explain");
        }
        let files = || Files::new(&self.sources, self.options.directory.as_deref());
        match emit {
            Emit::OptimizedIr => return Some(as_text(text::print_module(&module))),
            Emit::RuleTrace => return Some(as_text(workbench::explain(&trace, settings, &files()))),
            Emit::RuleGraphs => return Some(as_text(workbench::draw(&trace, &files()))),
            _ => {}
        }

        match &standalone {
            Some(standalone) => standalone.export_start(&mut module, &mut self.diagnostics),
            None => Boundary::export_initialization(&mut module),
        }
        let mut encoded = jz_wasm::encode(module, &boundary.encoding(settings))
            .map_err(|error| self.diagnostics.push(*error))
            .ok()?;
        let mut bytes = std::mem::take(&mut encoded.bytes);
        let mut sizes = Vec::from_iter(boundary.append_section(&mut bytes).map(|size| ("contracts".to_owned(), size)));
        let mut positions = Positions::new(&encoded.positions, &self.sources, self.options.directory.as_deref());
        self.options.source_map_url.iter().for_each(|url| positions::append_url(&mut bytes, url));
        if let Some(standalone) = &standalone {
            standalone.seal(&mut bytes, &mut positions, &mut sizes);
        }
        let directory = self.options.directory.as_deref();
        let sizes = owners.map_or(Vec::new(), |it| it.sizes(&encoded, sizes, bytes.len(), &self.sources, directory));
        (self.finished)("encode");
        if *emit == Emit::Wat {
            bytes = wasmprinter::print_bytes(&bytes).expect("the back end writes well-formed modules").into_bytes();
        }
        let (declarations, export_names) = (boundary.declarations(), boundary.export_names());
        Some(Output { bytes, declarations, export_names, sizes, positions, ..Output::default() })
    }

    fn load(&mut self, entry: &str, loader: &dyn Loader, script: bool) -> Option<Graph> {
        let options = LoadOptions { script, ..LoadOptions::default() };
        Graph::load(entry, loader, &options, &mut self.sources, &mut self.diagnostics)
    }

    fn lower(&mut self, program: &mut Program, graph: &Graph) -> Option<Lowered> {
        jz_frontend::lower::lower(program, graph, &mut self.diagnostics).ok()
    }
}

/// What initialization leaves at compile time is shipped as data, and must fit in the memory that is allowed.
fn budget(settings: &Settings, source_bytes: usize) -> Budget {
    const PAGE_BYTES: u64 = 1 << 16;
    const SMALL_DATA_BYTES: u64 = 1 << 16;
    /// A package that builds its tables at load is worth waiting for; a small file that computes for long is not.
    const STEPS_PER_SOURCE_BYTE: u64 = 400;
    const DATA_BYTES_PER_SOURCE_BYTE: u64 = 4;
    const MAX_STEPS: u64 = 200_000_000;
    const SOURCE_BYTES_PER_PENDING_VALUE: usize = 256;
    let mut budget = Budget::default();
    budget.steps = (budget.steps + source_bytes as u64 * STEPS_PER_SOURCE_BYTE).min(MAX_STEPS);
    budget.pending += source_bytes / SOURCE_BYTES_PER_PENDING_VALUE;
    if settings.level == Level::Os {
        budget.data_bytes = SMALL_DATA_BYTES;
    }
    // A bundle whose loader has not run is both large and slow to compile, so this holds at `-Os` too.
    budget.data_bytes += source_bytes as u64 * DATA_BYTES_PER_SOURCE_BYTE;
    if let Some(pages) = settings.max_memory {
        budget.buffer_bytes = budget.buffer_bytes.min(u64::from(pages) * PAGE_BYTES / 2);
    }
    budget
}

fn as_text(text: String) -> Output {
    Output { bytes: text.into_bytes(), ..Output::default() }
}

fn verify_module(stage: &str, module: &Module) {
    let mut reachable = Reachable::default();
    reachable.extend(module, module.exports.iter().map(|export| export.function).chain(module.start));
    for function in reachable.functions {
        expect_valid(stage, verify::verify_typed(module, &module.program.functions[function]));
    }
}

fn expect_valid(stage: &str, verdict: Result<(), String>) {
    if let Err(error) = verdict {
        panic!("invalid IR after {stage}: {error}");
    }
}
