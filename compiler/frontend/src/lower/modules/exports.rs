//! What each module exports, and the binding that an exported name leads to.

use super::order::target;
use crate::lower::syntax::bound_names;
use crate::{Format, Graph, Module, ModuleId};
use cranelift_entity::PrimaryMap;
use jz_ir::{OrderedMap, OrderedSet};
use rustc_hash::FxHashSet;
use swc_atoms::Atom;
use swc_common::{Span, Spanned};
use swc_ecma_ast::*;

/// Something in another module: one of its exports, or without a name its namespace.
#[derive(Clone)]
pub struct Imported {
    pub module: ModuleId,
    pub name: Option<Atom>,
    pub span: Span,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Resolution {
    /// A top-level binding of an ES module.
    Binding(ModuleId, Atom),
    Namespace(ModuleId),
    /// A property of a CommonJS module's exports; or as `default`, those exports or a JSON value.
    Foreign(ModuleId, Atom),
}

pub enum Unresolved {
    Missing,
    Ambiguous,
}

#[derive(Default)]
pub struct Interface {
    /// By local name.
    pub imports: OrderedMap<Atom, Imported>,
    /// The local name of each export.
    locals: OrderedMap<Atom, Atom>,
    pub reexports: OrderedMap<Atom, Imported>,
    stars: Vec<ModuleId>,
    format: Option<Format>,
}

pub struct Exports(pub PrimaryMap<ModuleId, Interface>);

/// Each exported name with its local one. The binding of an anonymous default export is called `default`.
fn local_exports(body: &[ModuleItem]) -> OrderedMap<Atom, Atom> {
    let mut exports = OrderedMap::default();
    let default = || Atom::from("default");
    for declaration in body.iter().filter_map(ModuleItem::as_module_decl) {
        let mut same = |ident: &Ident| _ = exports.insert(ident.sym.clone(), ident.sym.clone());
        match declaration {
            ModuleDecl::ExportDecl(export) => match &export.decl {
                Decl::Class(ClassDecl { ident, .. }) | Decl::Fn(FnDecl { ident, .. }) => same(ident),
                Decl::Var(variables) => variables.decls.iter().for_each(|each| bound_names(&each.name, &mut same)),
                _ => {}
            },
            ModuleDecl::ExportDefaultDecl(ExportDefaultDecl {
                decl: DefaultDecl::Class(ClassExpr { ident, .. }) | DefaultDecl::Fn(FnExpr { ident, .. }),
                ..
            }) => _ = exports.insert(default(), ident.as_ref().map_or_else(default, |ident| ident.sym.clone())),
            ModuleDecl::ExportDefaultExpr(_) => _ = exports.insert(default(), default()),
            ModuleDecl::ExportNamed(NamedExport { src: None, specifiers, .. }) => {
                for ExportNamedSpecifier { orig, exported, .. } in specifiers.iter().filter_map(|each| each.as_named())
                {
                    exports.insert(exported.as_ref().unwrap_or(orig).atom().into_owned(), orig.atom().into_owned());
                }
            }
            _ => {}
        }
    }
    exports
}

pub fn exported_locals(body: &[ModuleItem]) -> impl Iterator<Item = Atom> {
    local_exports(body).into_values()
}

impl Interface {
    fn of(module: &Module) -> Self {
        let mut interface =
            Self { locals: local_exports(&module.body), format: Some(module.format), ..Self::default() };
        for declaration in module.body.iter().filter_map(ModuleItem::as_module_decl) {
            match declaration {
                ModuleDecl::Import(import) => {
                    for specifier in &import.specifiers {
                        let local = specifier.local().sym.clone();
                        let name = match specifier {
                            ImportSpecifier::Named(named) => {
                                Some(named.imported.as_ref().map_or(local.clone(), |name| name.atom().into_owned()))
                            }
                            ImportSpecifier::Default(_) => Some("default".into()),
                            ImportSpecifier::Namespace(_) => None,
                        };
                        let (module, span) = (target(module, &import.src), specifier.span());
                        interface.imports.insert(local, Imported { module, name, span });
                    }
                }
                ModuleDecl::ExportNamed(NamedExport { src: Some(source), specifiers, .. }) => {
                    for specifier in specifiers {
                        let (exported, name) = match specifier {
                            ExportSpecifier::Named(ExportNamedSpecifier { orig, exported, .. }) => {
                                (exported.as_ref().unwrap_or(orig), Some(orig.atom().into_owned()))
                            }
                            ExportSpecifier::Namespace(namespace) => (&namespace.name, None),
                            ExportSpecifier::Default(_) => continue,
                        };
                        let imported = Imported { module: target(module, source), name, span: specifier.span() };
                        interface.reexports.insert(exported.atom().into_owned(), imported);
                    }
                }
                ModuleDecl::ExportAll(export) => interface.stars.push(target(module, &export.src)),
                _ => {}
            }
        }
        interface
    }
}

impl Exports {
    pub fn new(graph: &Graph) -> Self {
        let mut exports = Self(graph.modules.values().map(Interface::of).collect());
        // TypeScript may pass on a type as if it were a value.
        let types: FxHashSet<_> = graph.modules.values().flat_map(|module| &module.type_names).collect();
        for (id, _) in graph.modules.iter().filter(|(_, module)| crate::parse::is_typescript(&module.name)) {
            let is_type = |imported: &Imported| {
                imported.name.as_ref().is_some_and(|name| types.contains(name))
                    && (graph.modules[imported.module].body.is_empty()
                        || matches!(exports.resolve_import(imported), Err(Unresolved::Missing)))
            };
            let values = exports.0[id].reexports.iter().filter(|(_, imported)| !is_type(imported));
            exports.0[id].reexports = values.map(|(name, imported)| (name.clone(), imported.clone())).collect();
        }
        exports
    }

    /// The module, and all whose exports it passes on with `export *`.
    pub fn star_closure(&self, root: ModuleId) -> OrderedSet<ModuleId> {
        let (mut modules, mut next) = (OrderedSet::from_iter([root]), 0);
        while let Some(&module) = modules.get_index(next) {
            modules.extend(&self.0[module].stars);
            next += 1;
        }
        modules
    }

    /// https://tc39.es/ecma262/#sec-getexportednames
    pub fn names(&self, root: ModuleId) -> OrderedSet<Atom> {
        let mut names = OrderedSet::default();
        if matches!(self.0[root].format, Some(Format::CommonJs | Format::Json)) {
            names.insert("default".into());
        }
        for module in self.star_closure(root) {
            let interface = &self.0[module];
            let own = interface.locals.keys().chain(interface.reexports.keys());
            names.extend(own.filter(|&name| module == root || name != "default").cloned());
        }
        names
    }

    pub fn resolve_import(&self, imported: &Imported) -> Result<Resolution, Unresolved> {
        self.follow(imported, &mut FxHashSet::default())
    }

    pub fn resolve(&self, module: ModuleId, name: &Atom) -> Result<Resolution, Unresolved> {
        self.search(module, name, &mut FxHashSet::default())
    }

    fn follow(&self, imported: &Imported, seen: &mut FxHashSet<(ModuleId, Atom)>) -> Result<Resolution, Unresolved> {
        match &imported.name {
            Some(name) => self.search(imported.module, name, seen),
            None => Ok(Resolution::Namespace(imported.module)),
        }
    }

    /// https://tc39.es/ecma262/#sec-resolveexport
    fn search(
        &self,
        module: ModuleId,
        name: &Atom,
        seen: &mut FxHashSet<(ModuleId, Atom)>,
    ) -> Result<Resolution, Unresolved> {
        let interface = &self.0[module];
        if interface.format == Some(Format::CommonJs) || (interface.format == Some(Format::Json) && name == "default") {
            return Ok(Resolution::Foreign(module, name.clone()));
        }
        if !seen.insert((module, name.clone())) {
            return Err(Unresolved::Missing);
        }
        let local = interface.locals.get(name);
        if let Some(imported) = local.map_or(interface.reexports.get(name), |local| interface.imports.get(local)) {
            return self.follow(imported, seen);
        }
        if let Some(local) = local {
            return Ok(Resolution::Binding(module, local.clone()));
        }
        // CommonJS does not say what it exports, so it is taken to have the names that no other module has.
        let (mut found, mut guessed) = (None, None);
        for &star in interface.stars.iter().filter(|_| name != "default") {
            match self.search(star, name, seen) {
                Err(Unresolved::Missing) => {}
                Ok(foreign @ Resolution::Foreign(..)) => guessed = guessed.or(Some(foreign)),
                Ok(resolution) if found.as_ref().is_none_or(|found| *found == resolution) => found = Some(resolution),
                _ => return Err(Unresolved::Ambiguous),
            }
        }
        found.or(guessed).ok_or(Unresolved::Missing)
    }
}
