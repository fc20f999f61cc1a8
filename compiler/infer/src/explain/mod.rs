//! Why inference could not make an operation direct: what is wrong with its operands, and where that began.
//!
//! This reads the fixpoint and its [`History`] and changes neither. It reports all that looks slow. Whether it still is
//! after optimization, and what to say of it, is for the caller to decide.

mod collapse;
mod history;
mod operations;
mod trail;

pub use history::{History, Holder};
pub use trail::{Hop, Start, Trail};

use crate::analysis::cells::CellId;
use crate::analysis::{Analysis, InstanceId, Roots, Site};
use crate::prepare::Step;
use crate::types::Type;
use cranelift_entity::SecondaryMap;
use jz_ir::{GlobalId, Inst, OrderedMap, Pos, Value};
use rustc_hash::FxHashMap;

pub struct Finding {
    pub pos: Pos,
    pub problem: Problem,
    pub trail: Trail,
}

/// What a value can be that makes work on it slow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Culprit {
    String,
    BigInt,
    Object,
    HostObject,
    Proxy,
    /// A built-in prototype or constructor.
    Library,
    /// One of more objects than a call or an access tests for.
    Crowd,
    /// Nearly anything.
    Anything,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Problem {
    /// An operator has to test this operand.
    MixedOperand { is_add: bool, operand: usize, culprit: Culprit },
    /// The key is a string that is only known at run time. It may also be a number.
    UnknownKey { may_be_index: bool },
    /// The key is a number, and the receiver has no elements.
    NumberedObject,
    /// The receiver is a host's object, a proxy or nearly anything.
    Receiver(Culprit),
    /// The receiver has many shapes. These are the classes among them.
    ManyShapes { classes: Vec<String> },
    /// The callee is one of many functions, or a method of one of these classes.
    ManyTargets { classes: Vec<String> },
    /// Objects that were made with named properties get others by an unknown key, or lose one.
    Reshaped { class: Option<String>, is_delete: bool },
    /// A write may reach a built-in prototype or constructor.
    LibraryWrite,
    /// The first value that can be nearly anything.
    Anything,
    /// Not always a problem: the function is this export, and returns such a thing if it returns any on the heap.
    Export { name: String, result: Option<Culprit> },
}

struct Explainer<'a> {
    analysis: &'a Analysis,
    history: History,
    entries: &'a [InstanceId],
    /// Each instance that is reached, with the first call of it.
    callers: OrderedMap<InstanceId, Option<Site>>,
    /// The cells that flow into each cell.
    sources: SecondaryMap<CellId, Vec<CellId>>,
    globals: FxHashMap<CellId, GlobalId>,
}

/// Empty unless the analysis kept its history.
pub fn findings(analysis: &mut Analysis, roots: &Roots) -> Vec<Finding> {
    let Some(history) = analysis.history.take() else { return Vec::new() };
    let callers = callers(analysis.root_instances(roots), analysis);
    let mut sources = SecondaryMap::<_, Vec<_>>::new();
    analysis.cells.iter().for_each(|(id, cell)| cell.flows.iter().for_each(|&to| sources[to].push(id)));
    let globals = analysis.globals.iter().filter_map(|(global, cell)| Some(((*cell)?, global))).collect();
    let explainer = Explainer { analysis, history, entries: &roots.entries, callers, sources, globals };
    let mut findings = explainer.exports();
    findings.extend(explainer.operations());
    findings.extend(explainer.collapses());
    findings
}

fn callers(roots: Vec<InstanceId>, analysis: &Analysis) -> OrderedMap<InstanceId, Option<Site>> {
    let mut callers: OrderedMap<_, _> = roots.into_iter().map(|root| (root, None)).collect();
    let mut next = 0;
    while let Some((&instance, _)) = callers.get_index(next) {
        next += 1;
        let mut calls: Vec<_> = analysis.instances[instance].calls.iter().map(|(at, &callee)| (at.0, callee)).collect();
        calls.sort_unstable();
        for (position, callee) in calls {
            callers.entry(callee).or_insert(Some(Site { instance, position }));
        }
    }
    callers
}

impl<'a> Explainer<'a> {
    fn ty(&self, instance: InstanceId, value: Value) -> Type {
        self.analysis.instances[instance].types[value]
    }

    fn inst(&self, site: Site) -> Option<(Value, &'a Inst)> {
        let body = &self.analysis.instances[site.instance].body;
        let Step::Inst(value) = body.steps[site.position as usize] else { return None };
        Some((value, &body.function.values[value]))
    }

    fn function_pos(&self, instance: InstanceId) -> Pos {
        self.analysis.instances[instance].body.function.pos
    }

    /// The position of an instruction of the user's.
    fn pos(&self, site: Site) -> Option<Pos> {
        self.inst(site).map(|(_, inst)| inst.pos).filter(|&pos| pos != Pos::NONE)
    }

    /// The same, or else that of the user's call which leads to the instruction.
    fn blamed_pos(&self, site: Site) -> Option<Pos> {
        const DEEPEST: usize = 64;
        std::iter::successors(Some(site), |site| self.caller(site.instance))
            .take(DEEPEST)
            .find_map(|site| self.pos(site))
    }

    /// A clone that its call has since left for another is still in the history.
    fn caller(&self, instance: InstanceId) -> Option<Site> {
        self.callers.get(&instance).copied().unwrap_or_else(|| {
            let params = self.analysis.instances[instance].body.function.params().iter();
            let entered = params.filter_map(|&param| self.history.first(Holder::Value(instance, param), |_| true));
            entered.min_by_key(|change| change.time)?.site
        })
    }

    /// The user's instructions that can run.
    fn user_insts(&self) -> impl Iterator<Item = (Site, Value, &'a Inst)> {
        let sites = self.callers.keys().flat_map(|&instance| {
            let live = self.analysis.instances[instance].live.iter().zip(0..).filter(|(is_live, _)| **is_live);
            live.map(move |(_, position)| Site { instance, position })
        });
        let found = |site| self.inst(site).map(|(value, inst)| (site, value, inst));
        sites.filter_map(found).filter(|(_, _, inst)| inst.pos != Pos::NONE)
    }

    fn exports(&self) -> Vec<Finding> {
        let export = |(entry, &instance): (&jz_ir::Entry, &InstanceId)| {
            let callees = self.analysis.instances[instance].calls.values().copied();
            let callee = callees.filter(|&callee| self.function_pos(callee) != Pos::NONE).min()?;
            let cell = self.analysis.instances[callee].result;
            let returned = self.analysis.cells[cell].content.value;
            let mut heap_values = [Culprit::Object, Culprit::String, Culprit::BigInt].into_iter();
            let result = heap_values.find(|&culprit| self.has(returned, culprit));
            let trail = result.map(|culprit| self.trail(Holder::Cell(cell), culprit)).unwrap_or_default();
            let problem = Problem::Export { name: entry.name.clone(), result };
            Some(Finding { pos: self.function_pos(callee), problem, trail })
        };
        self.analysis.program.entries.iter().zip(self.entries).filter_map(export).collect()
    }
}
