//! From text to a tree that is valid JavaScript. Only the first error of a file is reported.

mod early;
mod json;
mod limits;
mod typescript;

use crate::{Format, LoadOptions, pos};
use jz_ir::{Diagnostic, Severity, SourceFile};
use swc_common::comments::{Comments, SingleThreadedComments};
use swc_common::{BytePos, Span, Spanned};
use swc_ecma_ast::{Decl, EsVersion, FnExpr, ModuleItem, Script, Stmt};
use swc_ecma_parser::error::{Error, SyntaxError};
use swc_ecma_parser::{EsSyntax, Lexer, PResult, Parser, StringInput, Syntax, TsSyntax};
use swc_ecma_visit::VisitWith;

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

pub struct Parsed {
    pub format: Format,
    pub body: Vec<ModuleItem>,
    pub comments: SingleThreadedComments,
    pub types: Types,
}

/// What is kept of TypeScript's types.
#[derive(Default)]
pub struct Types {
    pub annotations: Annotations,
    /// Of the aliases and interfaces.
    pub names: Vec<swc_atoms::Atom>,
}

pub type Annotations = rustc_hash::FxHashMap<BytePos, (String, bool)>;

/// What the code around a direct `eval` allows in its text. The default is that of an indirect one.
#[derive(Clone, Debug, Default)]
pub struct EvalContext {
    pub strict: bool,
    pub new_target: bool,
    pub super_property: bool,
    pub super_call: bool,
    /// `arguments` is an error there.
    pub field_initializer: bool,
    /// Without their `#`.
    pub private_names: Vec<swc_atoms::Atom>,
}

const COMMONJS_HELP: &str = "this file is CommonJS, by its name or by `\"type\": \"commonjs\"` in package.json; \
                             name it `.mjs` or `.mts`, or set the type to \"module\"";

pub fn is_typescript(name: &str) -> bool {
    [".ts", ".mts", ".cts"].iter().any(|extension| name.ends_with(extension))
}

pub fn file(source: &SourceFile, format: Option<Format>, options: &LoadOptions) -> Result<Parsed> {
    limits::check_text(source)?;
    let parse_as = |format| {
        let comments = SingleThreadedComments::default();
        let wanted = options.comments.then_some(&comments as &dyn Comments);
        let mut types = Types::default();
        let body = match format {
            Format::Json => json::parse(source)?,
            _ if is_typescript(&source.name) => typescript::parse(source, format, wanted, &mut types)?,
            Format::EsModule => run(source, javascript(), wanted, |parser| parser.parse_module())?.body,
            Format::CommonJs => items(run(source, javascript(), wanted, |parser| parser.parse_commonjs())?),
            Format::Script => items(run(source, javascript(), wanted, |parser| parser.parse_script())?),
        };
        if !options.trusted && format != Format::Json {
            early::check(source, &body, format, &EvalContext::default())?;
        }
        Ok(Parsed { format, body, comments, types })
    };
    if let Some(format) = format {
        return parse_as(format).map_err(|mut error: Box<Diagnostic>| {
            if format == Format::CommonJs && error.message == SyntaxError::ImportExportInScript.msg() {
                error.help = Some(COMMONJS_HELP.into());
            }
            error
        });
    }
    // The reading that gets further is the one that the author meant.
    parse_as(Format::CommonJs).or_else(|as_commonjs: Box<Diagnostic>| {
        let is_module = as_commonjs.message == SyntaxError::ImportExportInScript.msg();
        parse_as(Format::EsModule)
            .map_err(|as_module| if is_module || as_module.start > as_commonjs.start { as_module } else { as_commonjs })
    })
}

pub fn eval(source: &SourceFile, context: &EvalContext) -> std::result::Result<Script, String> {
    let parse = || {
        limits::check_text(source)?;
        // This goal lets through `new.target`, and the early errors decide whether the context allows it.
        let script = run(source, javascript(), None, |parser| parser.parse_commonjs())?;
        let (span, body) = (script.span, items(script));
        early::check(source, &body, Format::Script, context)?;
        Ok(Script { span, body: body.into_iter().filter_map(ModuleItem::stmt).collect(), shebang: None })
    };
    parse().map_err(|error: Box<Diagnostic>| error.message)
}

/// Parses a function whose body must start at byte `body_start`, so that neither half of it can reach into the other.
pub fn function(source: &SourceFile, body_start: usize) -> std::result::Result<FnExpr, String> {
    let mut body = eval(source, &EvalContext::default())?.body;
    match (body.pop(), body.is_empty()) {
        (Some(Stmt::Decl(Decl::Fn(declared))), true)
            if declared.function.body.span().lo.0 == source.start.0 + body_start as u32 =>
        {
            Ok(FnExpr { ident: None, function: declared.function })
        }
        _ => Err("the parameters and the body of a function must each be complete".into()),
    }
}

fn javascript() -> Syntax {
    Syntax::Es(EsSyntax {
        import_attributes: true,
        explicit_resource_management: true,
        allow_super_outside_method: true,
        ..EsSyntax::default()
    })
}

fn typescript() -> Syntax {
    Syntax::Typescript(TsSyntax::default())
}

fn items(script: Script) -> Vec<ModuleItem> {
    script.body.into_iter().map(ModuleItem::Stmt).collect()
}

/// Runs swc's parser, which reports some errors only by recording them.
fn run<T: VisitWith<limits::Depth>>(
    source: &SourceFile,
    syntax: Syntax,
    comments: Option<&dyn Comments>,
    parse: impl FnOnce(&mut Parser<Lexer>) -> PResult<T>,
) -> Result<T> {
    let start = BytePos(source.start.0);
    let input = StringInput::new(&source.text, start, start + BytePos(source.text.len() as u32));
    let mut parser = Parser::new_from(Lexer::new(syntax, EsVersion::latest(), input, comments));
    let result = parse(&mut parser);
    // Sloppy code allows some of those declarations, so the early errors decide.
    let is_error = |error: &Error| *error.kind() != SyntaxError::DeclNotAllowed;
    let recorded = parser.take_errors().into_iter().filter(is_error).min_by_key(|error| error.span().lo);
    let convert = |error: Error| {
        let help = match source.text.as_bytes().get(error.span().lo.0.wrapping_sub(start.0) as usize) {
            Some(b'@') => Some("jz does not take decorators; have tsc or a bundler remove them first".into()),
            Some(b'<') => Some("jz does not take JSX, and reads types only in .ts, .mts and .cts files".into()),
            _ => None,
        };
        Box::new(Diagnostic { help, ..*syntax_error(error.span(), error.kind().msg()) })
    };
    match (result, recorded) {
        (Ok(tree), None) => limits::check_tree(&tree).map(|()| tree),
        (Err(fatal), Some(recorded)) if fatal.span().lo < recorded.span().lo => Err(convert(fatal)),
        (_, Some(error)) | (Err(error), None) => Err(convert(error)),
    }
}

fn syntax_error(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(Severity::Error, "syntax", pos(span.lo), pos(span.hi), message))
}
