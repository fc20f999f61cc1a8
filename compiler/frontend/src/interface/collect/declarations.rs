//! The facts that statements, patterns and declarations give.

use super::{Collector, UNKNOWN};
use crate::interface::Kinds;
use crate::interface::facts::{NAMESPACE, Place, Role, Shape, Sort, Use};
use swc_common::Spanned;
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

impl Visit for Collector<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        self.used(expr, Use::Escapes);
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        self.statement = statement.span_lo();
        match statement {
            Stmt::Expr(ExprStmt { expr, .. }) => self.used(expr, Use::Discarded),
            Stmt::Return(ReturnStmt { arg: Some(result), .. }) => self.returned(result),
            Stmt::Throw(ThrowStmt { arg, .. }) if arg.is_ident() => self.used(arg, Use::Copied(Place::Caught)),
            Stmt::With(_) => {
                (self.facts.evaluates, self.facts.reflects) = (true, true);
                statement.visit_children_with(self);
            }
            Stmt::If(IfStmt { test, cons, alt, .. }) => {
                self.used(test, Use::Tested);
                cons.visit_with(self);
                alt.visit_with(self);
            }
            Stmt::While(WhileStmt { test, body, .. }) | Stmt::DoWhile(DoWhileStmt { test, body, .. }) => {
                self.used(test, Use::Tested);
                body.visit_with(self);
            }
            Stmt::ForIn(ForInStmt { left, right, body, .. }) | Stmt::ForOf(ForOfStmt { left, right, body, .. }) => {
                match left {
                    ForHead::VarDecl(declaration) => declaration.decls.iter().for_each(|one| one.name.visit_with(self)),
                    _ => left.visit_with(self),
                }
                self.facts.reflects |= matches!(statement, Stmt::ForIn(_));
                let usage = match (statement, left) {
                    (Stmt::ForOf(ForOfStmt { is_await: false, .. }), ForHead::VarDecl(declaration)) => {
                        Use::Iterated(self.pattern_use(&declaration.decls[0].name).then())
                    }
                    _ => Use::Inspected,
                };
                self.used(right, usage);
                body.visit_with(self);
            }
            Stmt::Switch(SwitchStmt { discriminant, cases, .. }) => {
                let tests = cases.iter().filter_map(|case| case.test.as_ref());
                self.used(discriminant, Use::AllOf(tests.map(|test| Use::Equated(self.shape(test, 0))).collect()));
                cases.visit_with(self);
            }
            _ => statement.visit_children_with(self),
        }
    }

    fn visit_arrow_function_body(&mut self, body: &ArrowFunctionBody) {
        match body {
            ArrowFunctionBody::Expr(result) => self.returned(result),
            ArrowFunctionBody::FunctionBody(body) => body.visit_with(self),
        }
    }

    fn visit_try_stmt(&mut self, statement: &TryStmt) {
        self.facts.catches = true;
        if let Some(pattern) = statement.handler.as_ref().and_then(|handler| handler.param.as_ref()) {
            self.record(Place::Caught, self.pattern_use(pattern));
        }
        statement.visit_children_with(self);
    }

    fn visit_using_decl(&mut self, declaration: &UsingDecl) {
        self.facts.catches = true;
        for declarator in &declaration.decls {
            declarator.name.visit_with(self);
            declarator.init.visit_with(self);
        }
    }

    fn visit_await_expr(&mut self, awaited: &AwaitExpr) {
        self.facts.catches = true;
        awaited.visit_children_with(self);
    }

    fn visit_binding_ident(&mut self, name: &BindingIdent) {
        self.define(self.variable(name), UNKNOWN);
    }

    fn visit_assign_pat(&mut self, pattern: &AssignPat) {
        if let Pat::Ident(name) = &*pattern.left {
            self.record(self.variable(name), Use::Defaulted(Kinds::UNDEFINED));
            self.record(self.variable(name), Use::Resembles(self.shape(&pattern.right, 1)));
        }
        pattern.visit_children_with(self);
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        match pattern {
            Pat::Expr(target) => self.update(target, Use::Tested, UNKNOWN),
            _ => pattern.visit_children_with(self),
        }
    }

    fn visit_object_pat_prop(&mut self, property: &ObjectPatProp) {
        match self.property_read(property) {
            Some((key, usage)) => self.record(Place::Field(key), usage),
            None => self.facts.reflects = true,
        }
        property.visit_children_with(self);
    }

    fn visit_simple_assign_target(&mut self, target: &SimpleAssignTarget) {
        match target {
            SimpleAssignTarget::Member(member) => self.update_member(member, Use::Escapes, UNKNOWN),
            SimpleAssignTarget::Paren(inner) => self.update(&inner.expr, Use::Escapes, UNKNOWN),
            _ => target.visit_children_with(self),
        }
    }

    fn visit_var_declarator(&mut self, declarator: &VarDeclarator) {
        match (&declarator.name, &declarator.init) {
            (Pat::Ident(name), Some(value)) => _ = self.assign(&[self.variable(name)], value),
            (pattern, Some(value)) => {
                pattern.visit_with(self);
                self.used(value, self.pattern_use(pattern));
            }
            (Pat::Ident(name), None) => self.note(&self.variable(name)),
            (_, None) => {}
        }
    }

    fn visit_fn_decl(&mut self, declaration: &FnDecl) {
        let shape = self.function(&declaration.function);
        self.define(self.variable(&declaration.ident), shape);
    }

    fn visit_class_decl(&mut self, declaration: &ClassDecl) {
        let shape = self.class(&declaration.class);
        self.define(self.variable(&declaration.ident), shape);
    }

    fn visit_function(&mut self, function: &Function) {
        self.function(function);
    }

    fn visit_class_method(&mut self, method: &ClassMethod) {
        method.key.visit_with(self);
        self.statement = method.span.lo;
        let shape = self.function(&method.function);
        self.cast(&shape, if method.is_static { Role::StaticMethod } else { Role::Method });
        if let PropName::Ident(name) = &method.key {
            // Reading an accessor does not give its function.
            self.define(
                Place::Field(name.sym.clone()),
                if method.kind == MethodKind::Method { shape } else { UNKNOWN },
            );
        }
    }

    fn visit_class_prop(&mut self, field: &ClassProp) {
        self.statement = field.span.lo;
        match (&field.key, &field.value) {
            (PropName::Ident(name), Some(value)) => _ = self.assign(&[Place::Field(name.sym.clone())], value),
            (PropName::Ident(name), None) => self.define(Place::Field(name.sym.clone()), Shape::Is(Sort::Nullish)),
            _ => field.visit_children_with(self),
        }
    }

    fn visit_prop_or_spread(&mut self, property: &PropOrSpread) {
        self.property(property, None);
    }

    fn visit_expr_or_spread(&mut self, item: &ExprOrSpread) {
        self.used(&item.expr, if item.spread.is_some() { Use::Inspected } else { Use::Escapes });
    }

    fn visit_module_decl(&mut self, declaration: &ModuleDecl) {
        match declaration {
            ModuleDecl::Import(import) => {
                for specifier in &import.specifiers {
                    let shape = match specifier {
                        ImportSpecifier::Named(ImportNamedSpecifier { local, imported, .. }) => {
                            let name = imported.as_ref().map_or(local.sym.clone(), |name| name.atom().into_owned());
                            self.imported(&import.src, name)
                        }
                        ImportSpecifier::Default(_) => self.imported(&import.src, "default".into()),
                        ImportSpecifier::Namespace(_) => self.imported(&import.src, NAMESPACE.into()),
                    };
                    if let Shape::Copy(export) = &shape {
                        self.record(export.clone(), Use::Copied(self.variable(specifier.local())));
                    }
                    self.define(self.variable(specifier.local()), shape);
                }
            }
            ModuleDecl::ExportDecl(ExportDecl { decl, .. }) => {
                decl.visit_with(self);
                let names: Vec<&Ident> = match decl {
                    Decl::Fn(FnDecl { ident, .. }) | Decl::Class(ClassDecl { ident, .. }) => vec![ident],
                    Decl::Var(variables) => {
                        variables.decls.iter().filter_map(|one| Some(&one.name.as_ident()?.id)).collect()
                    }
                    _ => Vec::new(),
                };
                names.into_iter().for_each(|name| self.export(name.sym.clone(), Shape::Copy(self.variable(name))));
            }
            ModuleDecl::ExportNamed(NamedExport { specifiers, src, .. }) => {
                if let Some(source) = src.as_ref().filter(|_| specifiers.iter().any(|one| !one.is_named()))
                    && let Shape::Copy(namespace) = self.imported(source, NAMESPACE.into())
                {
                    self.record(namespace, Use::Escapes);
                }
                for ExportNamedSpecifier { orig, exported, .. } in specifiers.iter().filter_map(|one| one.as_named()) {
                    let shape = match (src, orig) {
                        (Some(source), _) => self.imported(source, orig.atom().into_owned()),
                        (None, ModuleExportName::Ident(local)) => Shape::Copy(self.variable(local)),
                        (None, ModuleExportName::Str(_)) => UNKNOWN,
                    };
                    self.export(exported.as_ref().unwrap_or(orig).atom().into_owned(), shape);
                }
            }
            ModuleDecl::ExportDefaultDecl(ExportDefaultDecl { decl: DefaultDecl::Fn(declared), .. }) => {
                let mut shape = self.function(&declared.function);
                if let Some(name) = &declared.ident {
                    self.define(self.variable(name), shape);
                    shape = Shape::Copy(self.variable(name));
                }
                self.export("default".into(), shape);
            }
            ModuleDecl::ExportDefaultExpr(export) => {
                self.assign(&[Place::Export(self.id, "default".into())], &export.expr);
            }
            ModuleDecl::ExportAll(export) => {
                if let Shape::Copy(Place::Export(target, _)) = self.imported(&export.src, NAMESPACE.into()) {
                    self.record(Place::Export(target, NAMESPACE.into()), Use::Escapes);
                    self.facts.stars.entry(self.id).or_default().push(target);
                }
            }
            _ => declaration.visit_children_with(self),
        }
    }
}
