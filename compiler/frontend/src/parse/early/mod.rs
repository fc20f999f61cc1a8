//! The specification's early errors, of which swc's parser finds only some.
//!
//! The rules are grouped as the grammar is: `expressions`, `statements`, `functions`, `classes` and `modules`.

mod classes;
mod expressions;
mod functions;
mod modules;
mod scopes;
mod spelling;
mod statements;

use super::{EvalContext, Result, syntax_error};
use crate::Format;
use jz_ir::{Diagnostic, SourceFile};
use rustc_hash::FxHashSet;
use scopes::{Binding, Scopes};
use swc_atoms::Atom;
use swc_common::Span;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete", "do", "else", "enum",
    "export", "extends", "false", "finally", "for", "function", "if", "import", "in", "instanceof", "new", "null",
    "return", "super", "switch", "this", "throw", "true", "try", "typeof", "var", "void", "while", "with",
];
const STRICT_KEYWORDS: &[&str] =
    &["implements", "interface", "let", "package", "private", "protected", "public", "static", "yield"];

/// `outer` is what surrounds the text of an `eval`.
pub fn check(source: &SourceFile, body: &[ModuleItem], format: Format, outer: &EvalContext) -> Result<()> {
    let is_module = format == Format::EsModule;
    let context = Context {
        is_strict: is_module || outer.strict || has_use_strict(body.iter().map_while(ModuleItem::as_stmt)),
        reserves_await: is_module,
        allows_await: is_module,
        allows_return: format == Format::CommonJs,
        allows_new_target: format == Format::CommonJs || outer.new_target,
        allows_super_property: outer.super_property,
        allows_super_call: outer.super_call,
        forbids_arguments: outer.field_initializer,
        ..Context::default()
    };
    let private_names = vec![outer.private_names.iter().cloned().collect()];
    let mut checker = Checker { source, format, context, scopes: Scopes::default(), private_names, error: None };
    checker.scopes.enter(true);
    body.visit_with(&mut checker);
    checker.exports(body);
    checker.error.map_or(Ok(()), Err)
}

fn has_use_strict<'a>(statements: impl IntoIterator<Item = &'a Stmt>) -> bool {
    let mut directives = statements.into_iter().map_while(|statement| statement.as_expr()?.expr.as_lit()?.as_str());
    directives.any(|directive| matches!(directive.raw.as_deref(), Some("'use strict'" | "\"use strict\"")))
}

struct Checker<'a> {
    source: &'a SourceFile,
    format: Format,
    context: Context,
    scopes: Scopes,
    /// Those of each class around this point.
    private_names: Vec<FxHashSet<Atom>>,
    /// The first in the source.
    error: Option<Box<Diagnostic>>,
}

/// What the innermost function allows.
#[derive(Clone, Default)]
struct Context {
    is_strict: bool,
    reserves_await: bool,
    reserves_yield: bool,
    allows_await: bool,
    allows_yield: bool,
    allows_return: bool,
    allows_new_target: bool,
    allows_super_property: bool,
    allows_super_call: bool,
    forbids_arguments: bool,
    allows_break: bool,
    allows_continue: bool,
    /// Each label, and whether it is a loop's.
    labels: rustc_hash::FxHashMap<Atom, bool>,
}

impl Checker<'_> {
    fn fail(&mut self, span: Span, message: impl Into<String>) {
        if self.error.as_ref().is_none_or(|first| crate::pos(span.lo) < first.start) {
            self.error = Some(syntax_error(span, message));
        }
    }

    fn forbid(&mut self, is_wrong: bool, span: Span, message: &str) {
        if is_wrong {
            self.fail(span, message);
        }
    }

    /// Empty for a node that stripping TypeScript made.
    fn text(&self, span: Span) -> &str {
        let offset = |position: swc_common::BytePos| position.0.wrapping_sub(self.source.start.0) as usize;
        self.source.text.get(offset(span.lo)..offset(span.hi)).unwrap_or_default()
    }

    fn within(&mut self, context: Context, check: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.context, context);
        check(self);
        self.context = outer;
    }

    fn scoped(&mut self, is_function: bool, check: impl FnOnce(&mut Self)) {
        self.scopes.enter(is_function);
        check(self);
        self.scopes.leave();
    }

    /// A name in any role but that of a property.
    fn identifier(&mut self, name: &Ident) {
        self.name_spelling(&name.sym, name.span);
        let is_reserved = match &*name.sym {
            "await" => self.context.reserves_await || self.format == Format::EsModule,
            "yield" if self.context.reserves_yield => true,
            word => KEYWORDS.contains(&word) || self.context.is_strict && STRICT_KEYWORDS.contains(&word),
        };
        if is_reserved {
            self.fail(name.span, format!("`{}` is a reserved word here", name.sym));
        }
    }

    /// A name that is declared or assigned to.
    fn bound_identifier(&mut self, name: &Ident) {
        self.identifier(name);
        if self.context.is_strict && matches!(&*name.sym, "eval" | "arguments") {
            self.fail(name.span, format!("`{}` cannot be declared or assigned to in strict mode", name.sym));
        }
    }

    fn declare(&mut self, name: &Ident, binding: Binding) {
        self.bound_identifier(name);
        if !self.scopes.declare(&name.sym, binding) {
            self.fail(name.span, format!("`{}` is already declared", name.sym));
        }
    }
}

/// Appends the names that a pattern binds.
fn bound_names<'a>(pattern: &'a Pat, names: &mut Vec<&'a Ident>) {
    match pattern {
        Pat::Ident(name) => names.push(&name.id),
        Pat::Array(array) => array.elems.iter().flatten().for_each(|element| bound_names(element, names)),
        Pat::Rest(RestPat { arg: inner, .. }) | Pat::Assign(AssignPat { left: inner, .. }) => bound_names(inner, names),
        Pat::Object(object) => object.props.iter().for_each(|property| match property {
            ObjectPatProp::KeyValue(KeyValuePatProp { value: inner, .. })
            | ObjectPatProp::Rest(RestPat { arg: inner, .. }) => bound_names(inner, names),
            ObjectPatProp::Assign(shorthand) => names.push(&shorthand.key.id),
        }),
        Pat::Invalid(_) | Pat::Expr(_) => {}
    }
}

fn names_of<'a>(patterns: impl IntoIterator<Item = &'a Pat>) -> Vec<&'a Ident> {
    let mut names = Vec::new();
    patterns.into_iter().for_each(|pattern| bound_names(pattern, &mut names));
    names
}

/// The key, unless it is computed or a number.
fn static_name(key: &PropName) -> Option<&str> {
    match key {
        PropName::Ident(name) => Some(&name.sym),
        PropName::Str(name) => name.value.as_str(),
        _ => None,
    }
}

impl Visit for Checker<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        self.expression(expr);
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        self.statement(statement);
    }

    fn visit_decl(&mut self, declaration: &Decl) {
        self.declaration(declaration);
    }

    fn visit_module_decl(&mut self, declaration: &ModuleDecl) {
        self.module_declaration(declaration);
    }

    fn visit_block_stmt(&mut self, block: &BlockStmt) {
        self.scoped(false, |checker| block.stmts.visit_with(checker));
    }

    fn visit_var_decl(&mut self, declaration: &VarDecl) {
        self.variables(declaration, true);
    }

    fn visit_binding_ident(&mut self, name: &BindingIdent) {
        self.bound_identifier(name);
        self.reference(name);
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        match pattern {
            Pat::Expr(target) => self.assignment_target(target),
            _ => pattern.visit_children_with(self),
        }
    }

    fn visit_prop(&mut self, property: &Prop) {
        self.property(property);
    }

    fn visit_ident_name(&mut self, name: &IdentName) {
        self.name_spelling(&name.sym, name.span);
    }

    fn visit_private_name(&mut self, name: &PrivateName) {
        if !self.private_names.iter().any(|class| class.contains(&name.name)) {
            self.fail(name.span, format!("`#{}` is not declared in a class around it", name.name));
        }
    }

    fn visit_super_prop_expr(&mut self, access: &SuperPropExpr) {
        self.forbid(!self.context.allows_super_property, access.obj.span, "`super` is only valid in a method");
        access.prop.visit_with(self);
    }

    fn visit_str(&mut self, literal: &Str) {
        self.escapes(literal.span, !self.context.is_strict);
    }

    fn visit_number(&mut self, literal: &Number) {
        let is_legacy = matches!(self.text(literal.span).as_bytes(), [b'0', b'0'..=b'9', ..]);
        self.forbid(is_legacy && self.context.is_strict, literal.span, "a number cannot start with 0 in strict mode");
    }
}
