//! Finds the modules that a module asks for.

use super::{Format, Request};
use swc_common::{Span, Spanned};
use swc_ecma_ast::{CallExpr, Callee, Expr, Lit, ModuleDecl, ModuleItem};
use swc_ecma_visit::{Visit, VisitWith};

pub struct Wanted {
    pub specifier: String,
    pub span: Span,
    pub request: Request,
    /// A declaration asks for it, so it must exist.
    pub is_static: bool,
}

impl Wanted {
    /// The query and the fragment of an imported path.
    pub fn url_suffix(&self) -> &str {
        let is_url = self.request == Request::Import && self.specifier.starts_with(['.', '/']);
        self.specifier.find(['?', '#']).filter(|_| is_url).map_or("", |start| &self.specifier[start..])
    }
}

/// The value of a string literal, or of a template without substitutions.
pub fn constant_string(expr: &Expr) -> Option<String> {
    let value = match expr.unwrap_parens() {
        Expr::Lit(Lit::Str(literal)) => &literal.value,
        Expr::Tpl(template) if template.exprs.is_empty() => template.quasis[0].cooked.as_ref()?,
        _ => return None,
    };
    value.as_str().map(str::to_owned)
}

/// In source order. A call of any function named `require` counts, as UMD wrappers pass it around under that name.
pub fn find(body: &[ModuleItem], format: Format) -> Vec<Wanted> {
    let mut finder = Finder { has_require: format == Format::CommonJs, found: Vec::new() };
    body.visit_with(&mut finder);
    finder.found
}

struct Finder {
    has_require: bool,
    found: Vec<Wanted>,
}

impl Visit for Finder {
    fn visit_module_decl(&mut self, declaration: &ModuleDecl) {
        let source = match declaration {
            ModuleDecl::Import(import) => Some(&import.src),
            ModuleDecl::ExportAll(export) => Some(&export.src),
            ModuleDecl::ExportNamed(export) => export.src.as_ref(),
            _ => return declaration.visit_children_with(self),
        };
        self.found.extend(source.map(|source| Wanted {
            specifier: source.value.to_string_lossy().into_owned(),
            span: source.span,
            request: Request::Import,
            is_static: true,
        }));
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let request = match &call.callee {
            Callee::Import(_) => Some(Request::Import),
            Callee::Expr(callee) if self.has_require && callee.is_ident_ref_to("require") => Some(Request::Require),
            _ => None,
        };
        if let (Some(request), Some(first)) = (request, call.args.first())
            && let Some(specifier) = constant_string(&first.expr)
        {
            self.found.push(Wanted { specifier, span: first.span(), request, is_static: false });
        }
        call.visit_children_with(self);
    }
}
