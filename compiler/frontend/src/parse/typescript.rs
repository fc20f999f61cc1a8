//! TypeScript, with its types removed and its enums, namespaces and parameter properties turned into JavaScript.

use super::{Annotations, Result, run, syntax_error, typescript};
use crate::Format;
use jz_ir::SourceFile;
use std::sync::mpsc;
use swc_common::comments::Comments;
use swc_common::errors::{DiagnosticBuilder, Emitter, HANDLER, Handler};
use swc_common::{BytePos, DUMMY_SP, GLOBALS, Globals, Mark, Spanned};
use swc_ecma_ast::{ModuleItem, Pat, Program};
use swc_ecma_parser::error::SyntaxError;
use swc_ecma_transforms_base::{hygiene::hygiene, resolver};
use swc_ecma_transforms_typescript::{Config, TsImportExportAssignConfig};
use swc_ecma_visit::{Visit, VisitWith};

pub fn parse(
    source: &SourceFile,
    format: Format,
    comments: Option<&dyn Comments>,
    annotations: &mut Annotations,
) -> Result<Vec<ModuleItem>> {
    // `import x = require()`, `export =` and imports of types are module syntax that CommonJS may use.
    let module = run(source, typescript(), comments, |parser| match format {
        Format::EsModule => parser.parse_module(),
        _ => parser.parse_typescript_module(),
    })?;
    module.visit_with(&mut Types { source, annotations });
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

struct Types<'a> {
    source: &'a SourceFile,
    annotations: &'a mut Annotations,
}

impl Visit for Types<'_> {
    fn visit_pat(&mut self, pattern: &Pat) {
        let (start, annotation, is_optional) = match pattern {
            Pat::Ident(name) => (name.span.lo, &name.type_ann, name.optional),
            Pat::Array(array) => (array.span.lo, &array.type_ann, array.optional),
            Pat::Object(object) => (object.span.lo, &object.type_ann, object.optional),
            Pat::Rest(rest) => (rest.arg.span_lo(), &rest.type_ann, false),
            _ => (BytePos::DUMMY, &None, false),
        };
        if let Some(span) = annotation.as_ref().map(|annotation| annotation.type_ann.span()) {
            let offset = |position: BytePos| (position.0 - self.source.start.0) as usize;
            self.annotations.insert(start, (self.source.text[offset(span.lo)..offset(span.hi)].into(), is_optional));
        }
        pattern.visit_children_with(self);
    }
}
