//! TypeScript, with its types removed and its enums, namespaces and parameter properties turned into JavaScript.

use super::{Annotations, Result, Types, run, syntax_error, typescript};
use crate::Format;
use jz_ir::{OrderedMap, SourceFile};
use std::sync::mpsc;
use swc_atoms::Atom;
use swc_common::comments::Comments;
use swc_common::errors::{DiagnosticBuilder, Emitter, HANDLER, Handler};
use swc_common::{BytePos, DUMMY_SP, GLOBALS, Globals, Mark, Span, Spanned};
use swc_ecma_ast::{
    Expr, Ident, Lit, ModuleItem, Pat, Program, TsEnumDecl, TsEnumMember, TsInterfaceDecl, TsTypeAliasDecl, TsTypeParam,
};
use swc_ecma_parser::error::SyntaxError;
use swc_ecma_transforms_base::{hygiene::hygiene, resolver};
use swc_ecma_transforms_typescript::{Config, TsImportExportAssignConfig};
use swc_ecma_visit::{Visit, VisitWith};

pub fn parse(
    source: &SourceFile,
    format: Format,
    comments: Option<&dyn Comments>,
    types: &mut Types,
) -> Result<Vec<ModuleItem>> {
    // `import x = require()`, `export =` and imports of types are module syntax that CommonJS may use.
    let module = run(source, typescript(), comments, |parser| match format {
        Format::EsModule => parser.parse_module(),
        _ => parser.parse_typescript_module(),
    })?;
    let mut collector = Collector { source, annotations: Annotations::default(), meanings: OrderedMap::default() };
    module.visit_with(&mut collector);
    *types = collector.finish();
    let body = strip(Program::Module(module), format)?.expect_module().body;
    match body.iter().find(|item| format != Format::EsModule && item.is_module_decl()) {
        Some(item) => Err(syntax_error(item.span(), SyntaxError::ImportExportInScript.msg())),
        None => Ok(body),
    }
}

fn strip(mut program: Program, format: Format) -> Result<Program> {
    let config = Config {
        native_class_properties: true,
        no_empty_export: true,
        import_export_assign_config: match format {
            Format::EsModule => TsImportExportAssignConfig::EsNext,
            _ => TsImportExportAssignConfig::Classic,
        },
        ..Config::default()
    };
    let (sender, errors) = mpsc::channel();
    let handler = Handler::with_emitter(false, false, Box::new(Errors(sender)));
    GLOBALS.set(&Globals::new(), || {
        let (unresolved, top_level) = (Mark::new(), Mark::new());
        let strip = swc_ecma_transforms_typescript::typescript(config, unresolved, top_level);
        // Lowering resolves by name, so `hygiene` renames what the transform would shadow.
        HANDLER.set(&handler, || program.mutate((resolver(unresolved, top_level, true), strip, hygiene())));
    });
    errors.try_recv().map_or(Ok(program), Err)
}

struct Errors(mpsc::Sender<Box<jz_ir::Diagnostic>>);

impl Emitter for Errors {
    fn emit(&mut self, error: &mut DiagnosticBuilder<'_>) {
        _ = self.0.send(syntax_error(error.span.primary_span().unwrap_or(DUMMY_SP), error.message()));
    }
}

struct Collector<'a> {
    source: &'a SourceFile,
    annotations: Annotations,
    /// The type that each declared name stands for, if it has one meaning that can be spelled out.
    meanings: OrderedMap<Atom, Option<String>>,
}

impl Collector<'_> {
    fn text(&self, span: Span) -> String {
        let offset = |position: BytePos| (position.0 - self.source.start.0) as usize;
        self.source.text[offset(span.lo)..offset(span.hi)].into()
    }

    fn declare(&mut self, name: &Ident, meaning: Option<String>) {
        self.meanings.entry(name.sym.clone()).and_modify(|known| *known = None).or_insert(meaning);
    }

    /// Spells out the file's aliases and enums in the annotations.
    fn finish(mut self) -> Types {
        /// Aliases can be recursive, and each level can multiply the text.
        const DEPTH: usize = 4;
        const LONGEST: usize = 1000;
        let is_word = |character: char| character.is_alphanumeric() || "_$.".contains(character);
        let expand = |piece: &str| {
            let (word, rest) = piece.split_at(piece.trim_end_matches(|character| !is_word(character)).len());
            match self.meanings.get(&Atom::from(word)) {
                Some(Some(meaning)) if meaning.chars().all(is_word) => format!("{meaning}{rest}"),
                Some(Some(meaning)) if meaning.len() < LONGEST => format!("({meaning}){rest}"),
                _ => piece.to_owned(),
            }
        };
        for (text, _) in self.annotations.values_mut() {
            for _ in 0..DEPTH {
                if text.len() < LONGEST {
                    *text = text.split_inclusive(|character| !is_word(character)).map(expand).collect();
                }
            }
        }
        Types { annotations: self.annotations, names: self.meanings.into_keys().collect() }
    }
}

impl Visit for Collector<'_> {
    fn visit_ts_type_alias_decl(&mut self, alias: &TsTypeAliasDecl) {
        self.declare(&alias.id, alias.type_params.is_none().then(|| self.text(alias.type_ann.span())));
    }

    fn visit_ts_interface_decl(&mut self, interface: &TsInterfaceDecl) {
        self.declare(&interface.id, None);
    }

    fn visit_ts_type_param(&mut self, parameter: &TsTypeParam) {
        self.declare(&parameter.name, None);
    }

    fn visit_ts_enum_decl(&mut self, declaration: &TsEnumDecl) {
        let values = || declaration.members.iter().map(|member| member.init.as_deref().and_then(Expr::as_lit));
        let is_literal = |member: &TsEnumMember| member.init.as_ref().is_none_or(|value| value.is_lit());
        let strings = values().filter(|value| matches!(value, Some(Lit::Str(_)))).count();
        let meaning = match strings {
            _ if !declaration.members.iter().all(is_literal) => None,
            0 => Some("number"),
            _ if strings == declaration.members.len() => Some("string"),
            _ => Some("number | string"),
        };
        self.declare(&declaration.id, meaning.map(Into::into));
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        let (start, annotation, is_optional) = match pattern {
            Pat::Ident(name) => (name.span.lo, &name.type_ann, name.optional),
            Pat::Array(array) => (array.span.lo, &array.type_ann, array.optional),
            Pat::Object(object) => (object.span.lo, &object.type_ann, object.optional),
            Pat::Rest(rest) => (rest.arg.span_lo(), &rest.type_ann, false),
            _ => (BytePos::DUMMY, &None, false),
        };
        if let Some(span) = annotation.as_ref().map(|annotation| annotation.type_ann.span()) {
            self.annotations.insert(start, (self.text(span), is_optional));
        }
        pattern.visit_children_with(self);
    }
}
