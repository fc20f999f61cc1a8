//! Modules, and the steps of `Program::init` that evaluate them.
//!
//! - First come the regular expression literals, the objects that modules have ([`Part`]), JSON values and hoisted
//!   functions. None of that can be observed.
//! - An *eager* module is then a run of steps, one for each statement that may have an effect, since the evaluator
//!   gives up a whole step at a time.
//! - Any other module is one function, which the runtime calls: because it awaits or comes after one that does, or
//!   because `require` or `import()` decides when it runs.

mod commonjs;
mod exports;
mod links;
mod order;

pub use exports::exported_locals;
pub use links::Links;
pub use order::Order;

use super::coroutines::Flavor;
use super::functions::Name;
use super::scopes::Storage;
use super::statements::using_in;
use super::syntax::declared_function;
use super::{Frame, Lowerer};
use crate::{Format, ModuleId};
use cranelift_entity::SecondaryMap;
use exports::Resolution;
use jz_ir::{FuncId, Generic, GlobalId, Origin, Pos, Value};
use links::Part;
use swc_atoms::Atom;
use swc_common::Spanned;
use swc_ecma_ast::*;

/// How each module is evaluated.
struct Plan {
    /// The modules that run at start-up without waiting, in order.
    immediate: Vec<ModuleId>,
    is_eager: SecondaryMap<ModuleId, bool>,
}

impl Lowerer<'_> {
    /// Lowers the whole graph, and returns the exports of its entry.
    pub fn modules(&mut self, order: &Order) -> Vec<(String, GlobalId)> {
        let graph = self.graph;
        self.link(order);
        if self.origin == Origin::Builtin {
            let is_helpers = |name: &str| name.replace('\\', "/").ends_with("builtins/helpers.js");
            for (id, _) in graph.modules.iter().filter(|(_, module)| is_helpers(&module.name)) {
                let helpers = self.exports_of(id);
                self.program.helpers.extend(helpers);
            }
        }
        let exports = self.exports_of(graph.entry);
        let plan = self.plan(order);
        let mut hoisting = Vec::new();
        let mut code = SecondaryMap::<ModuleId, Vec<FuncId>>::new();
        for (id, module) in &graph.modules {
            if matches!(module.format, Format::EsModule | Format::Json) {
                hoisting.push(self.step(id, Self::instantiate));
            }
            code[id] = match module.format {
                Format::Json => Vec::new(),
                _ if plan.is_eager[id] => self.eager_steps(id),
                _ => vec![self.module_function(id)],
            };
        }
        let running = self.running_steps(&plan, &code);
        let (mut creating, mut filling) = (Vec::new(), Vec::new());
        // Filling one part may ask for others.
        while let Some((&(id, part), &global)) = self.links.parts.get_index(creating.len()) {
            creating.push(self.step(id, |this| this.create_part(part, global)));
            let function = code[id].first().copied().filter(|_| !plan.is_eager[id]);
            filling.push(self.step(id, |this| this.fill_part(part, function, order, &plan)));
        }
        let regexes: Vec<_> =
            (0..self.regexes.len()).map(|index| self.step(graph.entry, |this| this.compile_regex(index))).collect();
        self.program.init.extend([regexes, creating, filling, hoisting].concat());
        for (id, steps) in running {
            self.program.init.extend(steps);
            if let Some(id) = id.filter(|&id| self.is_imported_commonjs(id)) {
                let publish = self.step(id, |this| {
                    let object = this.load_part(id, Part::CommonJs);
                    let exports = this.get(object, "exports");
                    this.publish_exports(id, exports);
                });
                self.program.init.push(publish);
            }
        }
        exports
    }

    fn is_imported_commonjs(&self, id: ModuleId) -> bool {
        self.graph.modules[id].format == Format::CommonJs
            && (self.links.foreign.contains_key(&id) || !self.namespaces_over(id).is_empty())
    }

    fn exports_of(&mut self, module: ModuleId) -> Vec<(String, GlobalId)> {
        let export = |name: Atom| {
            let resolution = self.links.exports.resolve(module, &name).ok()?;
            Some((name, resolution))
        };
        let resolved: Vec<_> = self.links.exports.names(module).into_iter().filter_map(export).collect();
        resolved.into_iter().map(|(name, resolution)| (name.to_string(), self.global_of(&resolution))).collect()
    }

    fn plan(&self, order: &Order) -> Plan {
        let modules = &self.scopes.modules;
        // In a cycle a module may wait for one that comes after it, so this repeats until nothing changes.
        let mut waits = SecondaryMap::<ModuleId, bool>::new();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &id in &order.modules {
                let now = modules[id].awaits || order.requested[id].iter().any(|&dependency| waits[dependency]);
                changed |= std::mem::replace(&mut waits[id], now) != now;
            }
        }
        let immediate: Vec<_> = order.modules.iter().copied().take_while(|&id| !waits[id]).collect();
        let mut is_eager = SecondaryMap::new();
        immediate.iter().for_each(|&id| is_eager[id] = true);
        let required = self.graph.modules.values().flat_map(|module| module.requires.values().flatten().copied());
        order.closure(required).into_iter().for_each(|id| is_eager[id] = false);
        for (id, module) in &self.graph.modules {
            is_eager[id] &= !(module.format == Format::CommonJs && modules[id].is_indivisible);
        }
        Plan { immediate, is_eager }
    }

    /// The steps that run each immediate module, and last the one that starts all others.
    fn running_steps(
        &mut self,
        plan: &Plan,
        code: &SecondaryMap<ModuleId, Vec<FuncId>>,
    ) -> Vec<(Option<ModuleId>, Vec<FuncId>)> {
        let (mut running, entry) = (Vec::new(), self.graph.entry);
        for &id in &plan.immediate {
            if self.graph.modules[id].format == Format::CommonJs {
                self.part(id, Part::CommonJs);
            }
            let steps =
                if plan.is_eager[id] { code[id].clone() } else { vec![self.step(id, |this| _ = this.require(id))] };
            running.push((Some(id), steps));
        }
        if plan.immediate.last() != Some(&entry) {
            let start = self.step(entry, |this| {
                let record = this.load_part(entry, Part::Record);
                this.helper("evaluateMainModule", &[record]);
            });
            running.push((None, vec![start]));
        }
        running
    }

    /// A function of no arguments at the top level of a module.
    fn step(&mut self, id: ModuleId, body: impl FnOnce(&mut Self)) -> FuncId {
        let (info, path) = (&self.scopes.modules[id], &self.graph.modules[id].name);
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        (self.module, self.pos) = (id, Pos::NONE);
        self.build(Frame::new(name, 0, info.routine, info.scope), |this| {
            body(this);
            this.undefined()
        })
    }

    fn create_part(&mut self, part: Part, global: GlobalId) {
        let object = match part {
            Part::Namespace | Part::Required => self.helper("createNamespace", &[]),
            Part::Record => self.helper("createModuleRecord", &[]),
            Part::Meta => self.create_import_meta(self.module),
            Part::CommonJs => {
                let path = self.string(&self.graph.modules[self.module].name);
                self.helper("createCommonJsModule", &[path])
            }
        };
        self.store_global(global, object);
    }

    /// `code` is the module's function, unless it has none to run.
    fn fill_part(&mut self, part: Part, code: Option<FuncId>, order: &Order, plan: &Plan) {
        let id = self.module;
        let object = self.load_part(id, part);
        let closure = |this: &mut Self, code| this.generic(Generic::NewClosure(code), &[this.undefined()]);
        match (part, code) {
            (Part::Namespace | Part::Required, _) => self.fill_namespace(id, object, part == Part::Required),
            (Part::CommonJs, Some(code)) => {
                let body = closure(self, code);
                self.set_slot(object, "body", body);
            }
            (Part::Record, Some(code)) => {
                let execute = match self.graph.modules[id].format {
                    Format::CommonJs => self.synthetic_closure("evaluate".into(), 0, |this| {
                        let exports = this.require(id);
                        this.publish_exports(id, exports);
                        this.undefined()
                    }),
                    _ => closure(self, code),
                };
                let pending = order.requested[id].iter().filter(|&&dependency| !plan.is_eager[dependency]);
                let requested: Vec<Value> = pending.map(|&other| self.load_part(other, Part::Record)).collect();
                let requested = self.generic(Generic::NewArray, &requested);
                let awaits = self.boolean(self.scopes.modules[id].awaits);
                self.helper("defineModule", &[object, execute, requested, awaits]);
            }
            _ => {}
        }
    }

    /// Does what comes before the first statement of the current module.
    fn instantiate(&mut self) {
        let module = &self.graph.modules[self.module];
        let statements = module.body.iter().filter_map(ModuleItem::as_stmt);
        match module.format {
            Format::Json => {
                let value = statements.filter_map(Stmt::as_expr).map(|statement| self.expr(&statement.expr)).last();
                let global = self.global_of(&Resolution::Foreign(self.module, "default".into()));
                self.store_global(global, value.unwrap_or(self.undefined()));
            }
            Format::Script => {
                for &binding in &self.scopes.scopes[self.frame.scope].bindings {
                    let key = self.name_key(&self.scopes.bindings[binding].name);
                    self.helper("checkGlobalLexical", &[key]);
                }
                self.declare_dynamically(statements);
            }
            Format::CommonJs => {
                self.bind_wrapper();
                self.hoist(statements);
            }
            Format::EsModule => {
                for (name, function) in module.body.iter().filter_map(hoisted_function) {
                    self.hoist_function(&name, function);
                }
            }
        }
    }

    fn eager_steps(&mut self, id: ModuleId) -> Vec<FuncId> {
        let module = &self.graph.modules[id];
        let mut steps = Vec::from_iter((module.format != Format::EsModule).then(|| self.step(id, Self::instantiate)));
        let is_one_unit = self.is_runtime() || self.scopes.modules[id].is_indivisible;
        for items in module.body.chunk_by(|a, b| is_one_unit || (is_trivial(a) && is_trivial(b))) {
            steps.push(self.step(id, |this| this.module_items(items)));
        }
        steps
    }

    fn module_function(&mut self, id: ModuleId) -> FuncId {
        let (module, info) = (&self.graph.modules[id], &self.scopes.modules[id]);
        self.step(id, |this| {
            if info.awaits {
                this.start_coroutine(Flavor::Async);
            }
            if module.format == Format::CommonJs {
                // A module that threw runs again when it is next required.
                for &binding in &this.scopes.scopes[info.scope].bindings {
                    if matches!(this.scopes.bindings[binding].storage, Storage::Global(_)) {
                        this.reset(binding);
                    }
                }
            }
            if module.format != Format::EsModule {
                this.instantiate();
            }
            this.module_items(&module.body);
        })
    }

    fn module_items(&mut self, items: &[ModuleItem]) {
        self.disposing(using_in(items.iter().filter_map(ModuleItem::as_stmt)), |this| {
            for item in items {
                match item {
                    ModuleItem::Stmt(statement) => this.statement(statement),
                    ModuleItem::ModuleDecl(declaration) => this.at(item.span(), |this| this.export(declaration)),
                }
            }
        });
    }

    fn export(&mut self, declaration: &ModuleDecl) {
        match declaration {
            ModuleDecl::ExportDecl(export) => self.declaration(&export.decl),
            ModuleDecl::ExportDefaultDecl(ExportDefaultDecl { decl: DefaultDecl::Class(class), .. }) => {
                let name = default_name(class.ident.as_ref());
                let value = self.class(&class.class, Name::Text(&name));
                self.initialize(&name, value);
            }
            ModuleDecl::ExportDefaultExpr(export) => {
                let value = self.named(&export.expr, Name::Text("default"));
                self.initialize(&default_name(None), value);
            }
            ModuleDecl::Import(import) if import.phase != ImportPhase::Evaluation => {
                self.unsupported("this form of `import`");
            }
            _ => {}
        }
    }
}

fn default_name(own: Option<&Ident>) -> Atom {
    own.map_or_else(|| "default".into(), |ident| ident.sym.clone())
}

fn hoisted_function(item: &ModuleItem) -> Option<(Atom, &Function)> {
    let declaration = match item {
        ModuleItem::Stmt(statement) => declared_function(statement)?,
        ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => export.decl.as_fn_decl()?,
        ModuleItem::ModuleDecl(other) => {
            let function = other.as_export_default_decl()?.decl.as_fn_expr()?;
            return Some((default_name(function.ident.as_ref()), &function.function));
        }
    };
    Some((declaration.ident.sym.clone(), &declaration.function))
}

/// Whether it is sure to run quickly and to call nothing.
fn is_trivial(item: &ModuleItem) -> bool {
    let is_simple = |expr: &Expr| matches!(expr, Expr::Lit(_) | Expr::Fn(_) | Expr::Arrow(_));
    let declaration = match item {
        ModuleItem::Stmt(Stmt::Decl(decl))
        | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ExportDecl { decl, .. })) => decl,
        ModuleItem::Stmt(Stmt::Expr(statement)) => return is_simple(&statement.expr),
        ModuleItem::Stmt(statement) => return statement.is_empty(),
        ModuleItem::ModuleDecl(other) => return other.is_import() || other.is_export_named() || other.is_export_all(),
    };
    match declaration {
        Decl::Var(variables) => {
            variables.decls.iter().all(|each| each.name.is_ident() && each.init.as_deref().is_none_or(is_simple))
        }
        other => other.is_fn_decl(),
    }
}
