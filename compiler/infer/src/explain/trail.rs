//! Follows what a value can be back to where it began.
//!
//! Each step goes to the input of the instruction that first brought the culprit, so time runs backwards and the walk
//! ends. It needs to know little of what an instruction does: only its operands, and the cells that it read.

use super::history::{Change, Holder};
use super::{Culprit, Explainer};
use crate::analysis::cells::CellId;
use crate::analysis::objects::{ENV, KeyClass, Place, Source};
use crate::analysis::{InstanceId, Site};
use crate::prepare::Step;
use crate::types::{ANY_NAME, BIGINT, Type};
use jz_ir::{Binary, Generic, IMPLICIT_PARAMS, Inst, Intrinsic, Key, Kind, Op, Pos, StrId, Unary, Value};

/// As in `runtime-js/builtins/kinds.js`.
const PROXY: Kind = Kind(39);
const HOST_OBJECT: Kind = Kind(41);
/// A call tests for at most this many functions.
const FEW: usize = 4;

/// The way that something came, from the last step to the first.
#[derive(Clone, Default)]
pub struct Trail {
    pub hops: Vec<(Pos, Hop)>,
    pub start: Start,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Hop {
    /// As this argument of a call, or as its `this`.
    Passed(Option<usize>),
    Stored,
    StoredByUnknownKey,
    ReadByUnknownKey,
    ReadFromHost,
}

#[derive(Clone, Default)]
pub enum Start {
    #[default]
    Unknown,
    /// The operation makes it, or brings it together.
    Made(Pos),
    /// A string in that function.
    Literal { function: Pos, text: String },
    /// Initialization left it in a variable or property, or in something without a name. It may be one known string.
    Loaded { name: Option<String>, text: Option<String> },
    /// The host passes it to that function.
    HostArgument { function: Pos, index: usize },
}

struct Walk<'a> {
    explainer: &'a Explainer<'a>,
    culprit: Culprit,
    hops: Vec<(Pos, Hop)>,
    /// The user's operation whose built-in the walk is in, if it came that way.
    inside: Option<Pos>,
}

/// Where to look next, or else the end.
type Next = Result<Holder, Start>;

impl Explainer<'_> {
    pub fn has(&self, ty: Type, culprit: Culprit) -> bool {
        let analysis = self.analysis;
        let mut objects = analysis.objects_of(ty).map(|object| &analysis.objects[object]);
        match culprit {
            Culprit::String => ty.has_string(),
            Culprit::BigInt => ty.has(BIGINT),
            Culprit::Object => objects.any(|object| object.kind != ENV),
            Culprit::HostObject => objects.any(|object| object.kind == HOST_OBJECT),
            Culprit::Proxy => objects.any(|object| object.kind == PROXY),
            Culprit::Library => objects.any(|object| object.is_library),
            Culprit::Crowd => analysis.is_vast(ty) || objects.count() > FEW,
            Culprit::Anything => analysis.is_saturated(ty),
        }
    }

    pub fn trail(&self, mut holder: Holder, culprit: Culprit) -> Trail {
        let mut walk = Walk { explainer: self, culprit, hops: Vec::new(), inside: None };
        loop {
            match walk.first(holder).map_or(Err(Start::Unknown), |change| walk.step(holder, change)) {
                Ok(next) => holder = next,
                Err(start) => return Trail { hops: walk.hops, start },
            }
        }
    }

    fn only_string(&self, ty: Type) -> Option<String> {
        let string = self.analysis.sets.only(ty.strings)?;
        Some(self.analysis.program.heap.strings.text(StrId::from_u32(string)))
    }
}

/// The operand that an instruction puts in a cell.
fn stored_operands(inst: &Inst) -> Option<&[Value]> {
    use {Generic as G, Intrinsic as I};
    match inst.op {
        Op::StoreGlobal(_) | Op::Throw | Op::Generic(G::NewArray) => Some(&inst.args),
        Op::Generic(G::StoreVar(_) | G::SetSlot { .. }) | Op::Intrinsic(I::Append | I::SetProto) => inst.args.get(1..2),
        Op::Generic(G::Set { .. } | G::Define(_)) | Op::Intrinsic(I::Put | I::Define | I::SetItem) => {
            inst.args.get(2..3)
        }
        _ => None,
    }
}

impl Walk<'_> {
    fn first(&self, holder: Holder) -> Option<Change> {
        self.explainer.history.first(holder, |ty| self.explainer.has(ty, self.culprit))
    }

    /// The one of these that had the culprit first, if that was before the change.
    fn earliest(&self, holders: impl IntoIterator<Item = Holder>, change: Change) -> Option<Holder> {
        let timed = holders.into_iter().filter_map(|holder| Some((self.first(holder)?.time, holder)));
        timed.filter(|(time, _)| *time < change.time).min_by_key(|(time, _)| *time).map(|(_, holder)| holder)
    }

    fn among(&self, site: Site, values: &[Value], change: Change) -> Option<Holder> {
        self.earliest(values.iter().map(|&value| Holder::Value(site.instance, value)), change)
    }

    fn among_cells_read(&self, site: Site, change: Change) -> Option<Holder> {
        let read = self.explainer.analysis.instances[site.instance].dependencies.get(&site.position)?;
        self.earliest(read.iter().map(|&(cell, _)| Holder::Cell(cell)), change)
    }

    fn hop(&mut self, pos: Pos, hop: Hop) {
        // A call of a built-in is blamed for its store, and then found to pass the value.
        self.hops.pop_if(|last| *last == (pos, Hop::Stored));
        if self.hops.last().is_none_or(|last| last.0 != pos) {
            self.hops.push((pos, hop));
        }
    }

    fn made_at(&self, site: Site) -> Start {
        let pos = self.explainer.pos(site).or(self.inside).or_else(|| self.explainer.blamed_pos(site));
        pos.map_or(Start::Unknown, Start::Made)
    }

    fn step(&mut self, holder: Holder, change: Change) -> Next {
        let (instance, value) = match holder {
            Holder::Cell(cell) => return self.cell(cell, change),
            Holder::Value(instance, value) => (instance, value),
        };
        let site = change.site.ok_or(Start::Unknown)?;
        let function = &self.explainer.analysis.instances[instance].body.function;
        match (&function.values[value], function.params().iter().position(|&param| param == value)) {
            (_, Some(index)) => self.parameter(instance, index, site, change),
            (Inst { op: Op::Param, .. }, _) => self.jump(site, Some(value), change),
            (inst, _) => self.result(site, inst, change),
        }
    }

    /// What a terminator passes to a parameter, or returns.
    fn jump(&self, site: Site, param: Option<Value>, change: Change) -> Next {
        let body = &self.explainer.analysis.instances[site.instance].body;
        let Step::Terminator(block) = body.steps[site.position as usize] else { return Err(Start::Unknown) };
        let terminator = &body.function.blocks[block].terminator;
        let pairs =
            terminator.edges().iter().flat_map(|edge| body.function.blocks[edge.block].params.iter().zip(&edge.args));
        let passed = pairs.filter(|(to, _)| Some(**to) == param).map(|(_, &arg)| arg);
        let passed: Vec<_> = passed.chain(terminator.operand().filter(|_| param.is_none())).collect();
        let mut positions = passed.iter().map(|&value| body.function.values[value].pos).chain(self.inside);
        let meeting = positions.find(|&pos| pos != Pos::NONE).map_or(Start::Unknown, Start::Made);
        self.among(site, &passed, change).ok_or(meeting)
    }

    fn parameter(&mut self, callee: InstanceId, index: usize, site: Site, change: Change) -> Next {
        let explainer = self.explainer;
        let (argument, function) = (index.checked_sub(IMPLICIT_PARAMS), explainer.function_pos(callee));
        if let Some(index) = argument.filter(|_| explainer.entries.contains(&site.instance) && function != Pos::NONE) {
            return Err(Start::HostArgument { function, index });
        }
        let (_, inst) = explainer.inst(site).ok_or(Start::Unknown)?;
        self.inside = None;
        let passed = match (inst.op, argument) {
            (Op::Generic(Generic::Call), _) => {
                explainer.pos(site).into_iter().for_each(|pos| self.hop(pos, Hop::Passed(argument)));
                inst.args.get(index..=index)
            }
            (Op::Generic(Generic::CallList), None) => inst.args.get(index..=index),
            (Op::Generic(Generic::CallList), _) => None,
            // A helper takes the operation's operands, and a getter its receiver.
            (_, Some(operand)) => inst.args.get(operand..=operand),
            (_, None) => inst.args.get(..1),
        };
        let source =
            passed.map_or_else(|| self.among_cells_read(site, change), |passed| self.among(site, passed, change));
        source.ok_or_else(|| self.made_at(site))
    }

    fn result(&mut self, site: Site, inst: &Inst, change: Change) -> Next {
        let explainer = self.explainer;
        if inst.pos != Pos::NONE {
            self.inside = Some(inst.pos);
        }
        let source = match inst.op {
            Op::Const(_)
                if let (function, Some(text)) =
                    (explainer.function_pos(site.instance), explainer.only_string(change.ty))
                    && function != Pos::NONE =>
            {
                return Err(Start::Literal { function, text });
            }
            Op::Generic(Generic::Binary(Binary::Add)) => self.among(site, &inst.args, change),
            Op::Generic(Generic::Unary(Unary::ToString | Unary::TypeOf)) => None,
            Op::Generic(Generic::Binary(_) | Generic::Unary(_)) => self.among(site, &inst.args, change),
            Op::Generic(Generic::Get) if inst.pos != Pos::NONE => {
                let receiver = Holder::Value(site.instance, inst.args[0]);
                let is_hosts = explainer.history.first(receiver, |ty| explainer.has(ty, Culprit::HostObject));
                if is_hosts.is_some_and(|since| since.time < change.time) {
                    self.hop(inst.pos, Hop::ReadFromHost);
                    self.culprit = Culprit::HostObject;
                    return Ok(receiver);
                }
                if explainer.ty(site.instance, inst.args[1]).has(ANY_NAME) {
                    self.hop(inst.pos, Hop::ReadByUnknownKey);
                    if self.culprit == Culprit::Library {
                        return self.earliest([receiver], change).ok_or(Start::Unknown);
                    }
                }
                self.among_cells_read(site, change)
            }
            _ => self.among_cells_read(site, change),
        };
        source.ok_or_else(|| self.made_at(site))
    }

    fn cell(&mut self, cell: CellId, change: Change) -> Next {
        let explainer = self.explainer;
        if let Some(source) = self.earliest(explainer.sources[cell].iter().copied().map(Holder::Cell), change) {
            return Ok(source);
        }
        let place = explainer.analysis.cells[cell].place;
        if let Some(loaded) = self.loaded(cell, change) {
            return Err(loaded);
        }
        let site = change.site.ok_or(Start::Unknown)?;
        let Some((_, inst)) = explainer.inst(site) else { return self.jump(site, None, change) };
        let is_keyed = matches!(place, Some((_, Place::Written(KeyClass::String))));
        let operands = stored_operands(inst);
        self.inside = self.inside.filter(|_| operands.is_none());
        if let Some(pos) = explainer.blamed_pos(site).filter(|_| operands.is_some() && inst.op != Op::Throw) {
            self.hop(pos, if is_keyed { Hop::StoredByUnknownKey } else { Hop::Stored });
        }
        // A call fills its callee's rest array.
        let listed = inst.args.get(IMPLICIT_PARAMS..).filter(|_| inst.op == Op::Generic(Generic::Call));
        let source = operands.or(listed).and_then(|operands| self.among(site, operands, change));
        source.or_else(|| self.among_cells_read(site, change)).ok_or_else(|| self.made_at(site))
    }

    /// A cell is made when it is first used, and its first change then is what it holds at start-up.
    fn loaded(&self, cell: CellId, change: Change) -> Option<Start> {
        let Explainer { analysis, history, globals, .. } = self.explainer;
        let is_first = history.first(Holder::Cell(cell), |_| true)?.time == change.time;
        let store = change.site.and_then(|site| Some((site, stored_operands(self.explainer.inst(site)?.1)?)));
        if !is_first || store.is_some_and(|(site, operands)| self.among(site, operands, change).is_some()) {
            return None;
        }
        let name = match analysis.cells[cell].place {
            Some((object, _)) if !matches!(analysis.objects[object].source, Source::Static(_)) => return None,
            Some((_, Place::Named(Key::String(name)))) => Some(analysis.program.heap.strings.text(name)),
            Some(_) => None,
            None => Some(analysis.program.globals[*globals.get(&cell)?].name.clone()),
        };
        Some(match (name, self.explainer.only_string(change.ty)) {
            (None, None) => self.inside.map_or(Start::Unknown, Start::Made),
            (name, text) => Start::Loaded { name, text },
        })
    }
}
