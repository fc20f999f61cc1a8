//! The order in which modules are evaluated.

use crate::{Format, Graph, Module, ModuleId};
use cranelift_entity::SecondaryMap;
use swc_ecma_ast::{ModuleDecl, ModuleItem, Str};

pub struct Order {
    /// The static imports of each module, in source order.
    pub requested: SecondaryMap<ModuleId, Vec<ModuleId>>,
    /// What the entry imports statically, dependencies first.
    pub modules: Vec<ModuleId>,
    /// Whether any module may run while one that it imports has not finished. A `require` can bring that about too.
    pub has_cycles: bool,
}

/// The module that an import or export declaration names.
pub fn target(module: &Module, specifier: &Str) -> ModuleId {
    let found = module.imports.get(&*specifier.value.to_string_lossy()).copied().flatten();
    found.expect("every static import resolves")
}

impl Order {
    pub fn new(graph: &Graph) -> Self {
        let mut order = Self { requested: SecondaryMap::new(), modules: Vec::new(), has_cycles: false };
        for (id, module) in &graph.modules {
            let specifiers = module.body.iter().filter_map(ModuleItem::as_module_decl).filter_map(|item| match item {
                ModuleDecl::Import(import) => Some(&import.src),
                ModuleDecl::ExportAll(export) => Some(&export.src),
                ModuleDecl::ExportNamed(export) => export.src.as_ref(),
                _ => None,
            });
            order.requested[id] = specifiers.map(|specifier| target(module, specifier)).collect();
        }
        order.modules = order.closure([graph.entry]);
        let mut required = graph.modules.values().flat_map(|module| module.requires.values().flatten());
        order.has_cycles = required.any(|&module| graph.modules[module].format == Format::EsModule);
        let mut is_finished = SecondaryMap::<ModuleId, bool>::new();
        for module in order.closure(graph.modules.keys()) {
            order.has_cycles |= order.requested[module].iter().any(|&dependency| !is_finished[dependency]);
            is_finished[module] = true;
        }
        order
    }

    /// The roots and all that they import statically, in postorder.
    pub fn closure(&self, roots: impl IntoIterator<Item = ModuleId>) -> Vec<ModuleId> {
        let mut is_seen = SecondaryMap::<ModuleId, bool>::new();
        let (mut finished, mut stack) = (Vec::new(), Vec::new());
        for root in roots {
            let mut next = Some(root);
            loop {
                match next {
                    Some(module) if !std::mem::replace(&mut is_seen[module], true) => {
                        stack.push((module, self.requested[module].iter()));
                    }
                    Some(_) => {}
                    None => finished.extend(stack.pop().map(|(module, _)| module)),
                }
                let Some((_, pending)) = stack.last_mut() else { break };
                next = pending.next().copied();
            }
        }
        finished
    }
}
