//! Imports, namespaces, `import()` and `import.meta`.

use super::Order;
use super::exports::{Exports, Imported, Resolution, Unresolved};
use crate::lower::Lowerer;
use crate::lower::scopes::{BindingId, BindingKind, Storage};
use crate::{Format, Graph, ModuleId, constant_string, pos};
use jz_ir::{Datum, Diagnostic, Edge, Flags, GlobalId, IMPLICIT_PARAMS, OrderedMap, Severity, Value};
use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{Expr, ExprOrSpread, Import, ImportPhase, MemberProp};

/// An object that a module has only if some code asks for it. Each is made before any module runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Namespace,
    /// What `require` gives for an ES module with a default export: a namespace that also has `__esModule`.
    Required,
    /// What the runtime evaluates it through, if that is not done by steps of `Program::init`.
    Record,
    /// `import.meta`
    Meta,
    /// The `module` of CommonJS.
    CommonJs,
}

/// Tells CommonJS that was compiled from ES modules to look for a `default`.
pub(super) const ES_MODULE: &str = "__esModule";

pub struct Links {
    pub(super) exports: Exports,
    pub(super) imports: FxHashMap<BindingId, Resolution>,
    /// The message of the `SyntaxError` that asking for a module throws.
    failures: FxHashMap<ModuleId, String>,
    pub(super) parts: OrderedMap<(ModuleId, Part), GlobalId>,
    /// The globals that hold what ES modules import from each CommonJS or JSON module.
    pub(super) foreign: OrderedMap<ModuleId, OrderedMap<Atom, GlobalId>>,
}

impl Links {
    pub fn new(graph: &Graph) -> Self {
        let (imports, failures, parts, foreign) = Default::default();
        Self { exports: Exports::new(graph), imports, failures, parts, foreign }
    }
}

impl Lowerer<'_> {
    /// Resolves every import. One that leads nowhere is an error, unless its module may never be asked for.
    pub(super) fn link(&mut self, order: &Order) {
        let (mut resolutions, mut failures) = (Vec::new(), OrderedMap::default());
        for (id, interface) in &self.links.exports.0 {
            let names = &self.scopes.scopes[self.scopes.modules[id].scope].names;
            let imports = interface.imports.iter().map(|(local, imported)| (Some(names[local]), imported));
            for (binding, imported) in imports.chain(interface.reexports.values().map(|imported| (None, imported))) {
                match self.links.exports.resolve_import(imported) {
                    Ok(resolution) => resolutions.push((binding, resolution)),
                    Err(cause) => {
                        let mut error = link_error(self.graph, imported, &cause);
                        if !order.modules.contains(&id) {
                            error.severity = Severity::Warning;
                            failures.entry(id).or_insert_with(|| error.message.clone());
                        }
                        self.diagnostics.push(error);
                    }
                }
            }
        }
        for id in self.graph.modules.keys().filter(|_| !failures.is_empty()) {
            let failure = order.closure([id]).iter().find_map(|module| failures.get(module)).cloned();
            self.links.failures.extend(failure.map(|message| (id, message)));
        }
        for (binding, resolution) in resolutions {
            // A CommonJS module has to know all that is wanted of it by the time its code is made.
            if let Resolution::Foreign(module, _) | Resolution::Namespace(module) = resolution
                && self.graph.modules[module].format == Format::CommonJs
            {
                self.global_of(&resolution);
            }
            self.links.imports.extend(binding.map(|binding| (binding, resolution)));
        }
    }

    pub(super) fn part(&mut self, module: ModuleId, part: Part) -> GlobalId {
        let name = match part {
            Part::Namespace | Part::Required => "namespace",
            Part::Record => "record",
            Part::Meta => "import.meta",
            Part::CommonJs => "module",
        };
        let known = self.links.parts.get(&(module, part)).copied();
        let global = known.unwrap_or_else(|| self.add_global(name, Datum::Hole));
        self.links.parts.insert((module, part), global);
        global
    }

    pub(super) fn load_part(&mut self, module: ModuleId, part: Part) -> Value {
        let global = self.part(module, part);
        self.load_global(global)
    }

    /// What `import()` or `require` evaluates an ES module through.
    pub(super) fn linked_record(&mut self, module: ModuleId) -> Value {
        if let Some(message) = self.links.failures.get(&module).cloned() {
            self.fail("throwSyntaxError", &message);
        }
        self.load_part(module, Part::Record)
    }

    fn exported_binding(&self, module: ModuleId, name: &Atom) -> BindingId {
        self.scopes.scopes[self.scopes.modules[module].scope].names[name]
    }

    pub(super) fn global_of(&mut self, resolution: &Resolution) -> GlobalId {
        match resolution {
            Resolution::Namespace(module) => self.part(*module, Part::Namespace),
            Resolution::Binding(module, name) => {
                match self.scopes.bindings[self.exported_binding(*module, name)].storage {
                    Storage::Global(global) => global,
                    _ => unreachable!("top-level bindings are globals"),
                }
            }
            Resolution::Foreign(module, name) => {
                let known = self.links.foreign.entry(*module).or_default().get(name).copied();
                let global = known.unwrap_or_else(|| self.add_global(&**name, Datum::Hole));
                self.links.foreign[module].insert(name.clone(), global);
                global
            }
        }
    }

    pub(super) fn read_export(&mut self, resolution: &Resolution) -> Value {
        let mut unready = None;
        match resolution {
            Resolution::Binding(module, name) => {
                let binding = &self.scopes.bindings[self.exported_binding(*module, name)];
                if let Some(constant) = binding.constant.filter(|_| !binding.is_used_early || self.is_runtime()) {
                    return self.constant(constant);
                }
                unready = Some(name).filter(|_| binding.is_used_early && binding.kind != BindingKind::Var);
            }
            Resolution::Foreign(_, name) => unready = Some(name),
            Resolution::Namespace(_) => {}
        }
        let global = self.global_of(resolution);
        let value = self.load_global(global);
        unready.into_iter().for_each(|name| self.check_initialized(value, name));
        value
    }

    pub fn read_import(&mut self, binding: BindingId) -> Value {
        let resolution = self.links.imports.get(&binding).cloned();
        resolution.map_or(self.undefined(), |resolution| self.read_export(&resolution))
    }

    /// `namespace.name` as a direct read of the binding, if that is what it is.
    pub fn read_namespace_member(&mut self, binding: BindingId, property: &MemberProp) -> Option<Value> {
        let &Resolution::Namespace(module) = self.links.imports.get(&binding)? else { return None };
        let resolution = self.links.exports.resolve(module, &property.as_ident()?.sym).ok()?;
        Some(self.read_export(&resolution))
    }

    /// Gives a namespace a function for each export, which reads it.
    pub(super) fn fill_namespace(&mut self, module: ModuleId, namespace: Value, is_required: bool) {
        if self.graph.modules[module].format == Format::CommonJs {
            return;
        }
        let mut names: Vec<_> = self.links.exports.names(module).into_iter().collect();
        names.extend(is_required.then(|| Atom::from(ES_MODULE)));
        names.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
        for name in names {
            let read = match self.links.exports.resolve(module, &name) {
                _ if is_required && name == ES_MODULE => {
                    self.synthetic_closure(name.to_string(), 0, |this| this.boolean(true))
                }
                Ok(resolution) => self.synthetic_closure(name.to_string(), 0, |this| this.read_export(&resolution)),
                Err(_) => continue,
            };
            self.define(namespace, &name, read, Flags::ENUMERABLE);
        }
    }

    pub fn import_meta(&mut self) -> Value {
        self.load_part(self.module, Part::Meta)
    }

    pub(super) fn create_import_meta(&mut self, module: ModuleId) -> Value {
        let path = &self.graph.modules[module].name;
        let null = self.constant(Datum::Null);
        let meta = self.create_object(null);
        for (name, text) in [("dirname", directory_of(path)), ("filename", path), ("url", &file_url(path))] {
            let text = self.string(text);
            self.define(meta, name, text, Flags::PLAIN.0);
        }
        meta
    }

    pub fn dynamic_import(&mut self, import: &Import, args: &[ExprOrSpread]) -> Value {
        let (ImportPhase::Evaluation, [specifier, rest @ ..]) = (import.phase, args) else {
            return self.unsupported("this form of `import`");
        };
        let wanted = self.constant_specifier(&specifier.expr);
        let specifier = self.expr(&specifier.expr);
        let options = rest.first().map_or(self.undefined(), |options| self.expr(&options.expr));
        let mut known: Vec<_> = self.graph.modules[self.module].imports.iter().collect();
        known.retain(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == *name));
        let find = self.synthetic_closure("import".into(), 1, |this| {
            this.match_specifier(known, "ERR_MODULE_NOT_FOUND", |this, module| {
                let (record, namespace) = (this.linked_record(module), this.load_part(module, Part::Namespace));
                this.set_slot(record, "namespace", namespace);
                record
            })
        });
        self.helper("importModule", &[find, specifier, options])
    }

    /// The operand of `import()` or `require`. If it is computed, its module may not be in the program.
    pub(super) fn constant_specifier(&mut self, specifier: &Expr) -> Option<String> {
        let constant = constant_string(specifier);
        if constant.is_none() {
            let message = "a computed specifier finds only the modules that this file also names with a constant";
            self.report(Severity::Warning, "dynamic-import", message);
        }
        constant
    }

    /// The body of a function that takes a specifier: what `found` lowers for its module, or an error.
    pub(super) fn match_specifier<'m>(
        &mut self,
        known: impl IntoIterator<Item = (&'m String, &'m Option<ModuleId>)>,
        error_code: &str,
        found: impl Fn(&mut Self, ModuleId) -> Value,
    ) -> Value {
        let (specifier, (after, result)) = (self.frame.param(IMPLICIT_PARAMS), self.join_block());
        for (name, module) in known {
            let Some(module) = *module else { continue };
            let name = self.string(name);
            let matches = self.strict_equal(specifier, name);
            self.when(matches, |this| {
                let value = found(this, module);
                this.terminate(jz_ir::Terminator::Jump(Edge::new(after, &[value])));
            });
        }
        let code = self.string(error_code);
        self.helper("throwModuleNotFound", &[specifier, code]);
        self.frame.builder.terminate(jz_ir::Terminator::Unreachable, after);
        result
    }
}

fn link_error(graph: &Graph, imported: &Imported, cause: &Unresolved) -> Diagnostic {
    let (module, name) = (&graph.modules[imported.module].name, imported.name.as_deref().unwrap_or("*"));
    let message = match cause {
        Unresolved::Missing => format!("{module} has no export named '{name}'"),
        Unresolved::Ambiguous => format!("{module} gets '{name}' from more than one `export *`"),
    };
    Diagnostic::new(Severity::Error, "syntax", pos(imported.span.lo), pos(imported.span.hi), message)
}

pub(super) fn directory_of(path: &str) -> &str {
    path.rfind(['/', '\\']).map_or(".", |end| &path[..end.max(1)])
}

fn file_url(path: &str) -> String {
    let mut url = String::from(if path.starts_with('/') { "file://" } else { "file:///" });
    for byte in path.bytes() {
        if byte.is_ascii_graphic() && !b"\"#%<>?`{}".contains(&byte) {
            url.push(byte.into());
        } else {
            url.push_str(&format!("%{byte:02X}"));
        }
    }
    url
}
