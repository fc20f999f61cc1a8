//! CommonJS: the bindings of Node's wrapper, `require`, and what ES modules see of the exports.

use super::exports::Resolution;
use super::links::{ES_MODULE, Part, directory_of};
use crate::lower::Lowerer;
use crate::lower::scopes::{BindingKind, COMMONJS_PARAMS};
use crate::{Format, ModuleId};
use jz_ir::{Generic, GlobalId, Value};
use swc_ecma_ast::{Expr, ExprOrSpread};

impl Lowerer<'_> {
    /// Starts the current module. The parameters of its wrapper are top-level bindings.
    pub(super) fn bind_wrapper(&mut self) {
        let (id, info) = (self.module, &self.scopes.modules[self.module]);
        let (routine, scope) = (&self.scopes.routines[info.routine], &self.scopes.scopes[info.scope]);
        let params = COMMONJS_PARAMS.map(|name| scope.names[&swc_atoms::Atom::from(name)]);
        let mut values = Vec::new();
        for (name, binding) in COMMONJS_PARAMS.into_iter().zip(params) {
            if self.scopes.bindings[binding].is_used || routine.arguments.is_some() {
                values.push(self.wrapper_argument(id, name));
                self.store(binding, values[values.len() - 1]);
            }
        }
        if let Some(binding) = routine.this {
            let exports = self.wrapper_argument(id, "exports");
            self.store(binding, exports);
        }
        if let Some(binding) = routine.arguments {
            let list = self.generic(Generic::NewArray, &values);
            let arguments = self.helper("createArguments", &[list, self.undefined()]);
            self.store(binding, arguments);
        }
        self.create_eval_variables(info.scope);
    }

    fn wrapper_argument(&mut self, id: ModuleId, name: &str) -> Value {
        let module = &self.graph.modules[id];
        match name {
            "__filename" => self.string(&module.name),
            "__dirname" => self.string(directory_of(&module.name)),
            "module" => self.load_part(id, Part::CommonJs),
            "exports" => {
                let object = self.load_part(id, Part::CommonJs);
                self.get(object, "exports")
            }
            _ => {
                let code = |this: &mut Self| this.match_specifier(&module.requires, "MODULE_NOT_FOUND", Self::require);
                let require = self.synthetic_closure("require".into(), 1, code);
                // A library is loaded by another program, so it is not the main module.
                let has_main =
                    self.program.is_command() && self.graph.modules[self.graph.entry].format == Format::CommonJs;
                let main = if has_main { self.load_part(self.graph.entry, Part::CommonJs) } else { self.undefined() };
                self.helper("finishRequire", &[require, main])
            }
        }
    }

    /// A call of the module's own `require` with a constant.
    pub fn static_require(&mut self, callee: &Expr, args: &[ExprOrSpread]) -> Option<Value> {
        let (true, [ExprOrSpread { spread: None, expr }]) = (callee.is_ident_ref_to("require"), args) else {
            return None;
        };
        let binding = &self.scopes.bindings[self.static_binding(callee)?];
        let is_wrapper = binding.kind == BindingKind::Param && binding.scope == self.scopes.modules[self.module].scope;
        let is_original = is_wrapper && binding.writes == 1;
        let specifier = is_original.then(|| self.constant_specifier(expr))??;
        let module = (*self.graph.modules[self.module].requires.get(&specifier)?)?;
        Some(self.require(module))
    }

    pub(super) fn require(&mut self, module: ModuleId) -> Value {
        match self.graph.modules[module].format {
            Format::Json => self.read_export(&Resolution::Foreign(module, "default".into())),
            Format::CommonJs => {
                let object = self.load_part(module, Part::CommonJs);
                self.helper("requireCommonJs", &[object])
            }
            Format::EsModule | Format::Script => {
                let record = self.linked_record(module);
                self.helper("evaluateModuleNow", &[record]);
                let names = self.links.exports.names(module);
                let has = |name: &str| names.iter().any(|other| other == name);
                match self.links.exports.resolve(module, &"module.exports".into()) {
                    Ok(resolution @ Resolution::Binding(..)) => self.read_export(&resolution),
                    _ if has("default") && !has(ES_MODULE) => self.load_part(module, Part::Required),
                    _ => self.load_part(module, Part::Namespace),
                }
            }
        }
    }

    /// Copies the exports of a module that has run to where ES modules import them from.
    pub(super) fn publish_exports(&mut self, module: ModuleId, exports: Value) {
        for (name, global) in self.links.foreign.get(&module).cloned().unwrap_or_default() {
            let mut value = exports;
            if name != "default" {
                let key = self.name_key(&name);
                value = self.helper("commonJsExport", &[exports, key]);
            }
            self.store_global(global, value);
        }
        for global in self.namespaces_over(module) {
            let (namespace, is_own) = (self.load_global(global), self.links.parts.get(&(module, Part::Namespace)));
            let is_own = self.boolean(is_own == Some(&global));
            self.helper("fillCommonJsNamespace", &[namespace, exports, is_own]);
        }
    }

    /// The namespaces that show the exports of a CommonJS module: its own, and any with an `export *` of it.
    pub(super) fn namespaces_over(&self, module: ModuleId) -> Vec<GlobalId> {
        let shows = |&(owner, part): &(ModuleId, Part)| {
            matches!(part, Part::Namespace | Part::Required) && self.links.exports.star_closure(owner).contains(&module)
        };
        self.links.parts.iter().filter(|(key, _)| shows(key)).map(|(_, &global)| global).collect()
    }
}
