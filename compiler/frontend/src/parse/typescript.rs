//! TypeScript, with its types removed and its enums, namespaces and parameter properties turned into JavaScript.

use super::{Result, run, syntax_error, typescript};
use crate::Format;
use jz_ir::SourceFile;
use std::sync::mpsc;
use swc_common::comments::Comments;
use swc_common::errors::{DiagnosticBuilder, Emitter, HANDLER, Handler};
use swc_common::{DUMMY_SP, GLOBALS, Globals, Mark, Spanned};
use swc_ecma_ast::{ModuleItem, Program};
use swc_ecma_parser::error::SyntaxError;
use swc_ecma_transforms_base::{hygiene::hygiene, resolver};
use swc_ecma_transforms_typescript::{Config, TsImportExportAssignConfig};

pub fn parse(source: &SourceFile, format: Format, comments: Option<&dyn Comments>) -> Result<Vec<ModuleItem>> {
    // `import x = require()`, `export =` and imports of types are module syntax that CommonJS may use.
    let module = run(source, typescript(), comments, |parser| match format {
        Format::EsModule => parser.parse_module(),
        _ => parser.parse_typescript_module(),
    })?;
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
