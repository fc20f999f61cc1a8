//! https://tc39.es/ecma262/#sec-module-semantics-static-semantics-early-errors

use super::functions::Role;
use super::{Binding, Checker, names_of, static_name};
use rustc_hash::FxHashSet;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

impl Checker<'_> {
    pub(super) fn module_declaration(&mut self, declaration: &ModuleDecl) {
        match declaration {
            ModuleDecl::Import(import) => {
                self.import_phase(import.phase, import.span);
                self.attributes(import.with.as_deref());
                for specifier in &import.specifiers {
                    self.declare(specifier.local(), Binding::Lexical);
                    specifier.as_named().iter().flat_map(|named| &named.imported).for_each(|name| _ = self.name(name));
                }
            }
            ModuleDecl::ExportNamed(NamedExport { with, .. }) | ModuleDecl::ExportAll(ExportAll { with, .. }) => {
                self.attributes(with.as_deref());
            }
            ModuleDecl::ExportDefaultDecl(ExportDefaultDecl { decl, .. }) => match decl {
                DefaultDecl::Fn(FnExpr { ident, function }) => {
                    ident.iter().for_each(|name| self.declare(name, Binding::Lexical));
                    self.function(ident.as_ref(), function, Role::Declaration);
                }
                DefaultDecl::Class(ClassExpr { ident, class }) => {
                    ident.iter().for_each(|name| self.declare(name, Binding::Lexical));
                    self.class(ident.as_ref(), class);
                }
                DefaultDecl::TsInterfaceDecl(_) => {}
            },
            _ => declaration.visit_children_with(self),
        }
    }

    pub(super) fn import_phase(&mut self, phase: ImportPhase, span: Span) {
        self.forbid(
            phase != ImportPhase::Evaluation,
            span,
            "source and deferred imports are not part of JavaScript yet",
        );
    }

    fn attributes(&mut self, attributes: Option<&ObjectLit>) {
        let mut keys = FxHashSet::default();
        for property in attributes.iter().flat_map(|attributes| &attributes.props) {
            let pair = property.as_prop().and_then(|property| property.as_key_value());
            let key = pair
                .filter(|pair| matches!(*pair.value, Expr::Lit(Lit::Str(_))))
                .and_then(|pair| static_name(&pair.key));
            let is_valid = key.is_some_and(|key| keys.insert(key));
            self.forbid(!is_valid, property.span(), "each import attribute is a distinct key with a string");
        }
    }

    fn name<'n>(&mut self, name: &'n ModuleExportName) -> &'n str {
        let text = match name {
            ModuleExportName::Ident(word) => Some(&*word.sym),
            ModuleExportName::Str(literal) => literal.value.as_str(),
        };
        self.forbid(text.is_none(), name.span(), "the name of an export cannot have a lone surrogate");
        text.unwrap_or_default()
    }

    /// Runs once the module's scope has all its declarations.
    pub(super) fn exports(&mut self, body: &[ModuleItem]) {
        let mut exported = Vec::new();
        for declaration in body.iter().filter_map(ModuleItem::as_module_decl) {
            match declaration {
                ModuleDecl::ExportDecl(export) => {
                    let names = match &export.decl {
                        Decl::Fn(FnDecl { ident, .. }) | Decl::Class(ClassDecl { ident, .. }) => vec![ident],
                        Decl::Var(variables) => names_of(variables.decls.iter().map(|one| &one.name)),
                        _ => Vec::new(),
                    };
                    self.forbid(names.is_empty() && export.decl.is_using(), export.span, "`using` cannot be exported");
                    exported.extend(names.into_iter().map(|name| (&*name.sym, name.span)));
                }
                ModuleDecl::ExportNamed(export) => {
                    self.export_end(export);
                    for specifier in &export.specifiers {
                        exported.extend(
                            self.specifier(specifier, export.src.is_none()).map(|name| (name, specifier.span())),
                        );
                    }
                }
                ModuleDecl::ExportDefaultDecl(_) | ModuleDecl::ExportDefaultExpr(_) => {
                    exported.push(("default", declaration.span()));
                }
                _ => {}
            }
        }
        let mut seen = FxHashSet::default();
        if let Some((name, span)) = exported.into_iter().find(|(name, _)| !seen.insert(*name)) {
            self.fail(span, format!("`{name}` is exported twice"));
        }
    }

    /// Returns the name that it exports.
    fn specifier<'n>(&mut self, specifier: &'n ExportSpecifier, is_local: bool) -> Option<&'n str> {
        match specifier {
            ExportSpecifier::Namespace(namespace) => Some(self.name(&namespace.name)),
            ExportSpecifier::Named(ExportNamedSpecifier { orig, exported, .. }) => {
                let original = self.name(orig);
                if is_local && !matches!(orig, ModuleExportName::Ident(name) if self.scopes.is_declared_here(&name.sym))
                {
                    self.fail(orig.span(), format!("`{original}` is exported but not declared"));
                }
                Some(self.name(exported.as_ref().unwrap_or(orig)))
            }
            ExportSpecifier::Default(_) => None,
        }
    }
}
