//! The stages of a compile, in order.

use crate::boundary::Boundary;
use crate::positions::{self, Positions};
use crate::standalone::{self, NodeModules, Standalone};
use crate::{Emit, Failure, Level, Loader, MemoryLoader, Message, Options, Output, Settings, message, prelude};
use jz_eval::{Budget, Stop};
use jz_frontend::lower::Lowered;
use jz_frontend::{Graph, LoadOptions};
use jz_ir::{Diagnostic, FuncId, Key, Module, OrderedMap, Origin, Pos, Program, Reachable, Severity, SourceFile};
use jz_ir::{WellKnown, text, verify};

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
        prelude::fix_random_seed(&mut program, self.options);
        let is_standalone = standalone::link_runtime(&mut program, self.options);
        (self.finished)("load runtime");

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
            None => Boundary::add(&mut program, &mut graph, &lowered.exports, self.options),
        });
        self.sources.extend(graph.into_evaluated());
        program.sources = self.sources.clone();
        standalone.iter().for_each(|standalone| standalone.describe_sources(&mut program, runtime_functions));
        Some(Front { program, boundary: boundary?, standalone, lowered: lowered?, runtime_functions })
    }

    pub fn compile(&mut self, entry: &str, loader: &dyn Loader) -> Option<Output> {
        let front = self.front(entry, loader)?;
        let variables = crate::loader::variables(&front.program, front.runtime_functions, &front.lowered.exports);
        let output = Output { variables, ..self.back(front)? };
        Some(Output { sources: self.sources.iter().map(|source| source.name.clone()).collect(), ..output })
    }

    fn back(&mut self, front: Front) -> Option<Output> {
        let Front { mut program, mut boundary, standalone, lowered, runtime_functions } = front;
        let Options { settings, emit, .. } = self.options;
        let own_functions = program.functions.keys().skip(runtime_functions);
        if *emit == Emit::GenericIr {
            let is_user = |&id: &FuncId| program.functions[id].traits.origin == Origin::User;
            return Some(as_text(own_functions.filter(is_user).map(|id| text::print_function(&program, id)).collect()));
        }
        if settings.verify {
            own_functions.for_each(|id| expect_valid("lowering", verify::verify(&program, &program.functions[id])));
        }
        (self.finished)("lower");

        let source_bytes = program.sources.iter().map(|source| source.text.len()).sum();
        if settings.level != Level::O0
            && let Err(fault @ Stop::Fault(_)) =
                jz_eval::evaluate(&mut program, self.options.budget.unwrap_or_else(|| budget(settings, source_bytes)))
        {
            panic!("{fault}");
        }
        self.warn_of_missing_globals(&mut program, &lowered);
        (self.finished)("evaluate");

        if *emit == Emit::Inferred {
            return Some(as_text(jz_infer::report(program, settings)));
        }
        let mut module = jz_infer::specialize(program, settings);
        match &standalone {
            Some(standalone) => standalone.settle(&mut module),
            None => boundary.settle(&mut module),
        }
        if settings.verify {
            verify_module("specialization", &module);
        }
        (self.finished)("specialize");
        if *emit == Emit::TypedIr {
            return Some(as_text(text::print_module(&module)));
        }

        jz_opt::optimize(&mut module, settings, &mut self.diagnostics);
        (self.finished)("optimize");
        if *emit == Emit::OptimizedIr {
            return Some(as_text(text::print_module(&module)));
        }

        match &standalone {
            Some(standalone) => standalone.export_start(&mut module, &mut self.diagnostics),
            None => Boundary::export_initialization(&mut module),
        }
        let encoded = jz_wasm::encode(module, settings).map_err(|error| self.diagnostics.push(*error)).ok()?;
        let (mut bytes, mut sizes) = (encoded.bytes, encoded.sizes);
        sizes.extend(boundary.append_section(&mut bytes).map(|size| ("contracts".to_owned(), size)));
        let mut positions = Positions::new(&encoded.positions, &self.sources, self.options.directory.as_deref());
        self.options.source_map_url.iter().for_each(|url| positions::append_url(&mut bytes, url));
        if let Some(standalone) = &standalone {
            standalone.seal(&mut bytes, &mut positions, &mut sizes);
        }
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

    /// Once for each name, at its first use.
    fn warn_of_missing_globals(&mut self, program: &mut Program, lowered: &Lowered) {
        let mut missing = OrderedMap::<&str, Pos>::default();
        for (name, at) in &lowered.free_globals {
            let key = Key::String(program.heap.strings.intern(name));
            let is_own = |object: WellKnown| program.heap.objects[object.id()].properties.contains_key(&key);
            // Those two are keyed as numbers.
            let is_defined = matches!(name.as_str(), "NaN" | "Infinity")
                || self.options.defines.iter().any(|(defined, _)| defined == name);
            if !(is_own(WellKnown::Global) || is_own(WellKnown::ObjectPrototype) || is_defined) {
                missing.entry(name).and_modify(|first| *first = (*first).min(*at)).or_insert(*at);
            }
        }
        self.diagnostics.extend(missing.into_iter().map(|(name, at)| {
            let message = format!("`{name}` is not defined; reading it throws a ReferenceError");
            Diagnostic::new(Severity::Warning, "missing-global", at, Pos(at.0 + name.len() as u32), message)
        }));
    }
}

/// What initialization leaves at compile time is shipped as data, and must fit in the memory that is allowed.
fn budget(settings: &Settings, source_bytes: usize) -> Budget {
    const PAGE_BYTES: u64 = 1 << 16;
    const SMALL_DATA_BYTES: u64 = 1 << 16;
    /// A package that builds its tables at load is worth waiting for; a small file that computes for long is not.
    const STEPS_PER_SOURCE_BYTE: u64 = 400;
    const MAX_STEPS: u64 = 200_000_000;
    let mut budget = Budget::default();
    budget.steps = (budget.steps + source_bytes as u64 * STEPS_PER_SOURCE_BYTE).min(MAX_STEPS);
    if settings.level == Level::Os {
        budget.data_bytes = SMALL_DATA_BYTES;
    }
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
