//! What the whole module decides: which functions, globals and cells ship, how calls are made, and the memory map.

mod calls;
mod fold;
mod frequency;
mod image;
mod indices;
mod keyed;
mod reach;
mod rewind;
mod statics;
mod switches;

pub use calls::{Callee, Calls, Convention, returns};
pub use fold::initial_value;
pub use frequency::call_may_stay;
pub use keyed::KEY_SHIFT;
pub use reach::Reach;
pub use statics::{FIRST_CELL, Statics};

use crate::cells::{Cells, VALUE};
use crate::lower::Lowered;
use crate::too_large;
use jz_ir::{
    Datum, Diagnostic, FuncId, Function, Global, GlobalId, Heat, Level, Link, Module, Op, OrderedSet, Pos, Prim,
    Program, Settings, Terminator, Ty,
};
use reach::Features;

pub const PAGE: u32 = 1 << 16;
/// How far recursion may take the shadow stack. Engines give their own stacks about as much.
const RECURSION_ROOM: u32 = 1 << 20;

pub struct Plan<'a> {
    pub module: Module,
    pub settings: &'a Settings,
    pub cells: Cells,
    pub reach: Reach,
    pub calls: Calls,
    pub statics: Statics,
    /// The functions that may run many times for one call of an export.
    pub repeated: OrderedSet<FuncId>,
    pub exports: Vec<(String, FuncId)>,
    /// 1 while an exception unwinds.
    pub thrown: GlobalId,
    /// How much of the shadow stack is in use while the host runs, which may call back.
    pub host_top: GlobalId,
    /// What every static address is an offset from, if the module is relocatable.
    pub base: Option<GlobalId>,
    /// Known once every function is lowered.
    heap_start: u32,
}

impl<'a> Plan<'a> {
    pub fn new(mut module: Module, settings: &'a Settings) -> Result<Self, Box<Diagnostic>> {
        if settings.level == Level::Os && !settings.is_relocatable() {
            substitute(&mut module, "refill", "refillSimply");
            substitute(&mut module, "collectGarbage", "collectSimply");
        }
        let (mut exports, mut reach, mut calls) = settle(&mut module, settings);
        if rewind::replace_collector(&mut module, settings, &reach, &calls) {
            (exports, reach, calls) = settle(&mut module, settings);
        }
        let mut repeated = frequency::repeated(&module, &reach, |id| calls.of(Callee::Direct(id)).recursive);
        let has_memory = reach.links.contains(&Link::HeapStart) || !reach.buffers.is_empty();
        let mut has_changed = false;
        for &id in reach.functions.iter().filter(|_| settings.level != Level::O0) {
            has_changed |= indices::convert_by_call(&mut module.program, id, settings, repeated.contains(&id));
            has_changed |= has_memory && switches::tabulate(&mut module.program, id);
        }
        if has_changed {
            let known = reach.functions.clone();
            (reach, calls) = connect(&module, settings, &exports, reach.found);
            repeated.extend(reach.functions.difference(&known));
        }
        let cells = Cells::new(&module.program);
        let statics = Statics::new(&module, &cells, &reach)?;
        let mut add = |name: &str, ty, value| module.program.globals.push(Global { name: name.into(), ty, value });
        let thrown = add("thrown", Ty::I32, Datum::number(0.0));
        let host_top = add("hostTop", Ty::I32, Datum::number(statics.end.into()));
        let base = settings.is_relocatable().then(|| add("base", Ty::I32, Datum::number(0.0)));
        Ok(Self {
            module,
            settings,
            cells,
            reach,
            calls,
            statics,
            repeated,
            exports,
            thrown,
            host_top,
            base,
            heap_start: 0,
        })
    }

    /// Whether something other than a direct call names the function.
    pub fn is_pinned(&self, id: FuncId) -> bool {
        self.reach.entries.contains(&id)
            || self.reach.causes[self.reach.functions.get_index_of(&id).expect("reached")].is_none()
    }

    pub fn hooks(&self) -> Option<jz_ir::Hooks> {
        self.module.program.trace.as_ref()?.hooks
    }

    /// Recursion stops once the shadow stack has passed this address.
    pub fn stack_limit(&self) -> u32 {
        let room = self.settings.max_memory.map_or(u32::MAX, |pages| pages.saturating_mul(PAGE / 8));
        self.statics.end + room.min(RECURSION_ROOM)
    }

    /// Sizes the shadow stack. Between two checks of its limit no function is entered twice.
    pub fn place_heap(&mut self, functions: &[Lowered]) -> Result<(), Box<Diagnostic>> {
        let checked = functions.iter().any(|function| function.checks_stack);
        let frames = functions.iter().map(|function| function.frame).sum::<u32>();
        let globals = self.traced_globals().count() as u32 * VALUE;
        let end = if checked { self.stack_limit() } else { self.statics.end } + frames + globals;
        self.heap_start = end.next_multiple_of(self.cells.line.max(1));
        match self.settings.max_memory {
            Some(max) if self.pages() > max => Err(too_large(
                Pos::NONE,
                format!("the module starts with {} pages of memory, above the maximum of {max}", self.pages()),
            )),
            _ => Ok(()),
        }
    }

    /// The pages that the module starts with. Reading a word at a time may go a little past the last cell.
    pub fn pages(&self) -> u32 {
        self.static_pages().max(self.settings.initial_memory.unwrap_or(0))
    }

    pub fn static_pages(&self) -> u32 {
        (self.heap_start + self.cells.line).div_ceil(PAGE)
    }

    pub fn link(&self, link: Link) -> u32 {
        match link {
            Link::HeapStart => self.heap_start,
            Link::StackStart => self.statics.end,
            Link::Base => 0,
            Link::HasHeaders => self.statics.has_headers.into(),
            _ => self.statics.links[&link],
        }
    }

    pub fn traced_globals(&self) -> impl Iterator<Item = GlobalId> {
        let globals = &self.module.program.globals;
        let stored = self.reach.loaded.iter().copied().filter(|global| self.reach.stored.contains(global));
        stored.filter(|&global| matches!(globals[global].ty, Ty::Any | Ty::Ref))
    }
}

/// Whether code in a block of this heat calls out of line where it could expand an operation.
pub fn is_compact(settings: &Settings, function: &Function, heat: Heat) -> bool {
    matches!(settings.level, Level::O0 | Level::Os) || function.traits.cold || heat != Heat::Normal
}

/// The function of core that an operation calls, at least in its slow case.
pub fn helper(program: &Program, op: Op, operands: usize, compact: bool) -> Option<FuncId> {
    let name = match op {
        Op::NewEnv | Op::NewStorage if operands == 0 => return None,
        _ if op.allocates() && compact => "allocate",
        _ if op.allocates() => "refill",
        Op::Prim(Prim::ToInt32) => "toInt32",
        Op::Prim(Prim::F64Rem) => "remainder",
        _ => return None,
    };
    Some(program.core_function(name))
}

/// Finds the exports, what they reach, and how it is called.
fn settle(module: &mut Module, settings: &Settings) -> (Vec<(String, FuncId)>, Reach, Calls) {
    let (mut exports, coarse) = survey_without_tables(module, settings);
    fold::fold(module, &coarse, settings);
    // The host passes no hidden parameters and checks no flag, so it gets its own way in to a shared function.
    for function in exports.iter_mut().map(|export| &mut export.1).chain(&mut module.start) {
        if coarse.called.contains(function) {
            *function = wrap(&mut module.program, *function);
        }
    }
    let (reach, calls) = connect(module, settings, &exports, coarse.found);
    (exports, reach, calls)
}

/// `features` are at least those that the code has.
fn connect(
    module: &Module,
    settings: &Settings,
    exports: &[(String, FuncId)],
    mut features: Features,
) -> (Reach, Calls) {
    let roots = exports.iter().map(|export| export.1).chain(module.start);
    let roots: Vec<_> = roots.chain(crate::relocation::roots(module, settings)).collect();
    let reach = loop {
        let reach = Reach::new(module, settings, &roots, features);
        if std::mem::replace(&mut features, reach.found) == reach.found {
            break reach;
        }
    };
    let calls = Calls::new(module, settings, &reach);
    (reach, calls)
}

/// Gives one function of core the body of another, if the program has core.
fn substitute(module: &mut Module, name: &str, replacement: &str) {
    let Program { functions, core_functions, .. } = &mut module.program;
    if let Some((&id, &replacement)) = core_functions.get(name).zip(core_functions.get(replacement)) {
        functions[id] = functions[replacement].clone();
    }
}

/// Appending to a sparse array would bring in all the code for property tables. If nothing else does, then nothing
/// can read the element either, and only the length has to change.
fn survey_without_tables(module: &mut Module, settings: &Settings) -> (Vec<(String, FuncId)>, Reach) {
    let Some(&sparse) = module.program.core_functions.get("appendSparse") else { return survey(module, settings) };
    let unread = module.program.functions[module.program.core_function("appendUnread")].clone();
    let full = std::mem::replace(&mut module.program.functions[sparse], unread);
    let surveyed = survey(module, settings);
    if !surveyed.1.found.reads_keys || !surveyed.1.functions.contains(&sparse) {
        return surveyed;
    }
    module.program.functions[sparse] = full;
    survey(module, settings)
}

/// Settles the exports, some of which depend on what the others do, and finds all that they could reach.
fn survey(module: &Module, settings: &Settings) -> (Vec<(String, FuncId)>, Reach) {
    let (mut throws, mut features) = (false, Features::ASSUMED);
    let mut collector = None;
    loop {
        let listed = module.exports.iter().filter(|export| throws || !export.only_if_throwing);
        let mut exports: Vec<_> = listed.map(|export| (export.name.clone(), export.function)).collect();
        exports.extend(collector.map(|function| ("jz:collect".to_owned(), function)));
        exports.extend(crate::relocation::export(module, settings));
        let roots: OrderedSet<_> = exports.iter().map(|export| export.1).chain(module.start).collect();
        let roots = [Vec::from_iter(roots), crate::relocation::roots(module, settings)].concat();
        let mut reach = Reach::new(module, settings, &roots, features);
        let calls = Calls::new(module, settings, &reach);
        let before = (throws, features, collector);
        throws |= roots.iter().any(|&root| calls.of(Callee::Direct(root)).may_throw);
        features.overflow |= calls.can_overflow();
        if reach.links.contains(&Link::StackStart) {
            collector = Some(module.program.core_function("collectGarbage"));
        }
        if before == (throws, features, collector) {
            reach.found.overflow = features.overflow;
            return (exports, reach);
        }
    }
}

fn wrap(program: &mut Program, callee: FuncId) -> FuncId {
    let inner = &program.functions[callee];
    let params: Vec<_> = inner.params().iter().map(|&param| inner.ty(param)).collect();
    let mut wrapper = Function::new(format!("{} (export)", inner.name), &params, inner.result);
    let args = wrapper.params().to_vec();
    let result = wrapper.append(Function::ENTRY, Op::Call(callee), &args, inner.result, Pos::NONE);
    wrapper.blocks[Function::ENTRY].terminator = Terminator::Return((inner.result != Ty::Void).then_some(result));
    program.functions.push(wrapper)
}
