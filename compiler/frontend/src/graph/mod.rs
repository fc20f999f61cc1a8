//! The module graph: every source that the entry can import, parsed and free of early errors.
//!
//! - A module is loaded once per name that the [`Loader`] gives it, in breadth-first order. As in Node, an ES module is
//!   loaded again for each query or fragment that it is imported with.
//! - Every static import resolves. `import()` and `require()` may not, and then throw when they run.
//! - The trees hold JavaScript only: TypeScript is gone, and syntax contexts mean nothing.

mod loader;
mod node;
mod requests;

pub use loader::{Loader, MemoryLoader, Request, Source};
pub use node::{DiskLoader, NodeLoader};
pub use requests::constant_string;

use crate::parse::{self, EvalContext};
use crate::pos;
use cranelift_entity::{EntityRef, PrimaryMap};
use jz_ir::{Diagnostic, OrderedMap, OrderedSet, Pos, Severity, SourceFile};
use std::cell::RefCell;
use swc_common::comments::SingleThreadedComments;
use swc_common::{DUMMY_SP, Span};
use swc_ecma_ast::{FnExpr, ModuleItem, Script};

/// The most source text that one program may have, in bytes.
pub const MAX_SOURCE_BYTES: usize = 128 << 20;

jz_ir::entity!(ModuleId, "m");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    EsModule,
    CommonJs,
    /// A classic script.
    Script,
    /// The body is one expression statement: a literal that evaluates to what `JSON.parse` would give.
    Json,
}

pub struct Module {
    pub name: String,
    pub format: Format,
    /// Only statements, unless it is an ES module.
    pub body: Vec<ModuleItem>,
    pub source: SourceFile,
    /// Empty unless [`LoadOptions::comments`] is set.
    pub comments: SingleThreadedComments,
    /// The TypeScript type of each parameter and whether it is optional, by where the parameter starts.
    pub annotations: parse::Annotations,
    /// The TypeScript types and interfaces that it declares.
    pub type_names: Vec<swc_atoms::Atom>,
    /// What `import`, `export … from` and `import()` of a constant name, in source order.
    pub imports: OrderedMap<String, Option<ModuleId>>,
    /// What `require()` of a constant names, in CommonJS.
    pub requires: OrderedMap<String, Option<ModuleId>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LoadOptions {
    /// The entry is a classic script.
    pub script: bool,
    pub comments: bool,
    /// The sources are the runtime's, which its linter has checked.
    pub trusted: bool,
}

pub struct Graph {
    pub modules: PrimaryMap<ModuleId, Module>,
    pub entry: ModuleId,
    /// The texts given to `eval` and `Function`, whose positions follow those of the modules.
    evaluated: RefCell<Vec<SourceFile>>,
}

impl Graph {
    /// Loads `entry` and all that it imports. Each file read is appended to `sources`, even if it has errors.
    pub fn load(
        entry: &str,
        loader: &dyn Loader,
        options: &LoadOptions,
        sources: &mut Vec<SourceFile>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let mut builder =
            Builder { loader, options, sources, names: OrderedSet::default(), first_uses: Vec::new(), errors: vec![] };
        match loader.resolve(entry, None, Request::Import) {
            Ok(name) => _ = builder.enqueue(name, "", DUMMY_SP),
            Err(cause) => builder.fail("unreadable", DUMMY_SP, format!("cannot read {entry}: {cause}")),
        }
        let mut modules = PrimaryMap::new();
        let mut next = 0;
        while next < builder.names.len() {
            if let Some(module) = builder.load(next) {
                modules.push(module);
            }
            next += 1;
        }
        let is_complete = builder.errors.is_empty();
        diagnostics.append(&mut builder.errors);
        is_complete.then(|| Self { modules, entry: ModuleId::new(0), evaluated: RefCell::default() })
    }

    /// Parses the text of an `eval`. The error is the message of its `SyntaxError`.
    pub fn parse_eval(&self, text: &str, context: &EvalContext) -> Result<Script, String> {
        parse::eval(&self.add_evaluated(text.to_owned()), context)
    }

    /// Parses the arguments of `Function` or its kin. `prefix` is `function`, `async function*` or the like.
    pub fn parse_function(&self, prefix: &str, params: &str, body: &str) -> Result<FnExpr, String> {
        let head = format!("{prefix} anonymous({params}\n) ");
        parse::function(&self.add_evaluated(format!("{head}{{\n{body}\n}}")), head.len())
    }

    /// The source text of a node. It is empty for one that stripping TypeScript made.
    pub fn text(&self, span: Span) -> String {
        let evaluated = self.evaluated.borrow();
        let mut files = self.modules.values().map(|module| &module.source).chain(evaluated.iter());
        let slice = |file: &SourceFile| {
            let (start, end) = (span.lo.0.checked_sub(file.start.0)?, span.hi.0.checked_sub(file.start.0)?);
            file.text.get(start as usize..end as usize).map(str::to_owned)
        };
        files.find_map(slice).unwrap_or_default()
    }

    /// The texts parsed by [`Self::parse_eval`] and [`Self::parse_function`], which diagnostics may point into.
    pub fn into_evaluated(self) -> Vec<SourceFile> {
        self.evaluated.into_inner()
    }

    fn add_evaluated(&self, text: String) -> SourceFile {
        let mut evaluated = self.evaluated.borrow_mut();
        let start = start_after(evaluated.last().or(self.modules.last().map(|(_, module)| &module.source)));
        let file = SourceFile { name: "<eval>".into(), start, text };
        evaluated.push(file.clone());
        file
    }
}

/// A gap of one keeps the end of each file apart from the start of the next, and all of them from [`Pos::NONE`].
fn start_after(last: Option<&SourceFile>) -> Pos {
    Pos(last.map_or(0, |file| file.start.0 + file.text.len() as u32) + 1)
}

struct Builder<'a> {
    loader: &'a dyn Loader,
    options: &'a LoadOptions,
    sources: &'a mut Vec<SourceFile>,
    /// Every module found so far, by [`ModuleId`], with its query and fragment.
    names: OrderedSet<(String, String)>,
    first_uses: Vec<Span>,
    errors: Vec<Diagnostic>,
}

impl Builder<'_> {
    fn fail(&mut self, code: &'static str, span: Span, message: String) {
        self.errors.push(Diagnostic::new(Severity::Error, code, pos(span.lo), pos(span.hi), message));
    }

    fn enqueue(&mut self, name: String, suffix: &str, span: Span) -> ModuleId {
        let is_shared =
            || self.loader.load(&name).is_ok_and(|it| matches!(it.format, Some(Format::CommonJs | Format::Json)));
        let suffix = if suffix.is_empty() || name.ends_with(suffix) || is_shared() { "" } else { suffix };
        let (index, is_new) = self.names.insert_full((name, suffix.into()));
        if is_new {
            self.first_uses.push(span);
        }
        ModuleId::new(index)
    }

    fn read(&mut self, index: usize) -> Option<(SourceFile, Option<Format>)> {
        let (name, used_at) = (self.names[index].0.clone(), self.first_uses[index]);
        let loaded = self.loader.load(&name);
        let Source { mut text, format } =
            loaded.map_err(|cause| self.fail("unreadable", used_at, format!("cannot read {name}: {cause}"))).ok()?;
        let start = start_after(self.sources.last());
        if start.0 as usize + text.len() > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            self.fail("too-large", used_at, format!("with {name}, the program has more than {limit} MiB of source"));
            return None;
        }
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let source = SourceFile { name, start, text };
        self.sources.push(source.clone());
        Some((source, if index == 0 && self.options.script { Some(Format::Script) } else { format }))
    }

    fn load(&mut self, index: usize) -> Option<Module> {
        let (source, format) = self.read(index)?;
        let parsed = parse::file(&source, format, self.options);
        if parsed.is_err() && source.text.contains('\0') {
            self.fail(
                "unreadable",
                self.first_uses[index],
                format!("cannot read {}: it is a binary file", source.name),
            );
            return None;
        }
        let parsed = parsed.map_err(|error| self.errors.push(*error)).ok()?;
        let (mut imports, mut requires) = (OrderedMap::default(), OrderedMap::default());
        for wanted in requests::find(&parsed.body, parsed.format) {
            let table = if wanted.request == Request::Import { &mut imports } else { &mut requires };
            let target = match self.loader.resolve(&wanted.specifier, Some(&source.name), wanted.request) {
                Ok(name) => Some(self.enqueue(name, wanted.url_suffix(), wanted.span)),
                Err(cause) if wanted.is_static => {
                    self.fail(
                        "module-not-found",
                        wanted.span,
                        format!("cannot import '{}': {cause}", wanted.specifier),
                    );
                    None
                }
                Err(_) => None,
            };
            table.insert(wanted.specifier, target);
        }
        let parse::Parsed { format, body, comments, types } = parsed;
        let parse::Types { annotations, names: type_names } = types;
        Some(Module {
            name: source.name.clone(),
            format,
            body,
            source,
            comments,
            annotations,
            type_names,
            imports,
            requires,
        })
    }
}
