//! Whether a module can throw anything but a fresh standard error with a message.
//!
//! Such errors cross the boundary by a much smaller path than arbitrary values. A module that never holds an error
//! cannot add to one, so it is enough to look at how it names their classes and where it could receive one.

use swc_ecma_ast::{CatchClause, Expr, ModuleItem, ThrowStmt};
use swc_ecma_visit::{Visit, VisitWith};

const CLASSES: &[&str] =
    &["Error", "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"];

pub fn are_plain(body: &[ModuleItem]) -> bool {
    let mut visitor = Throws { are_plain: true };
    body.visit_with(&mut visitor);
    visitor.are_plain
}

struct Throws {
    are_plain: bool,
}

impl Visit for Throws {
    fn visit_throw_stmt(&mut self, statement: &ThrowStmt) {
        let (callee, args) = match &*statement.arg {
            Expr::New(new) => (Some(&new.callee), new.args.as_deref().unwrap_or_default()),
            Expr::Call(call) => (call.callee.as_expr(), &call.args[..]),
            _ => (None, &[][..]),
        };
        self.are_plain &= callee.and_then(|callee| callee.as_ident()).is_some_and(|name| CLASSES.contains(&&*name.sym))
            && matches!(args, [message] if message.spread.is_none());
        args.visit_with(self);
    }

    /// Any other mention might shadow or replace a class, run code that is not seen here, or throw into a generator.
    fn visit_atom(&mut self, name: &swc_atoms::Atom) {
        const ESCAPES: &[&str] =
            &["globalThis", "eval", "Function", "DisposableStack", "atob", "btoa", "structuredClone"];
        self.are_plain &= !CLASSES.contains(&&**name) && !ESCAPES.contains(&&**name) && name != "throw";
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause) {
        self.are_plain &= clause.param.is_none();
        clause.visit_children_with(self);
    }

    fn visit_using_decl(&mut self, _: &swc_ecma_ast::UsingDecl) {
        self.are_plain = false;
    }

    fn visit_await_expr(&mut self, _: &swc_ecma_ast::AwaitExpr) {
        self.are_plain = false;
    }
}
