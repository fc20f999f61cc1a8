//! Replaces loads by values that are known to be in memory, and removes stores of such values.
//!
//! One pass in reverse postorder carries a bounded list of known places. A join keeps what all its edges know, also of
//! an object that each passes as a parameter. A loop keeps what it does not write.

use super::alias::{Part, Place, Writes, root};
use crate::Context;
use crate::edit::{block_table, edge, edge_mut, incoming_edges, value_table};
use crate::effects::Location;
use crate::makers::Maker;
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::loops::Loops;
use jz_ir::{Block, Const, Datum, Field, Function, Inst, Op, Ty, Value};
use smallvec::SmallVec;

/// The oldest places are forgotten first.
const MAX_KNOWN: usize = 80;
/// The most operands of one allocation that are remembered.
const MAX_INITIAL: usize = 24;
/// A join of more edges knows nothing.
const MAX_JOINED: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Value(Value),
    Undefined,
    Integer(i32),
    /// An index into the merges.
    Merge(usize),
}

type Known = Vec<(Place, Content)>;

/// A block parameter that is only added once a load needs it.
struct Merge {
    block: Block,
    inputs: SmallVec<[Content; 2]>,
    param: Option<Value>,
}

struct Forwarder<'a, 'c> {
    function: &'a mut Function,
    cx: &'a Context<'c>,
    incoming: SecondaryMap<Block, SmallVec<[(Block, usize); 2]>>,
    at_end: SecondaryMap<Block, Known>,
    merges: Vec<Merge>,
    replaced: SecondaryMap<Value, Option<Value>>,
    /// They join the entry block at the end.
    constants: Vec<Value>,
    changed: bool,
}

pub fn run(function: &mut Function, cx: &Context) -> bool {
    if function.insts().all(|(_, inst)| Place::of(function, inst).is_none()) {
        return false;
    }
    let cfg = Cfg::new(function);
    let (incoming, replaced) = (incoming_edges(function, &cfg), value_table(function));
    let (at_end, merges, constants) = (block_table(function), Vec::new(), Vec::new());
    let mut forwarder = Forwarder { function, cx, incoming, at_end, merges, replaced, constants, changed: false };
    let mut graph = None;
    for &block in &cfg.order {
        let is_later = |from: Block| cfg.position(from) >= cfg.position(block);
        let mut known = if cfg.predecessors(block).iter().any(|&from| is_later(from)) {
            let (dominators, loops) = graph.get_or_insert_with(|| {
                let dominators = Dominators::new(&cfg);
                let loops = Loops::new(&cfg, &dominators);
                (dominators, loops)
            });
            let is_natural =
                cfg.predecessors(block).iter().all(|&from| !is_later(from) || dominators.dominates(block, from));
            let body = loops.innermost(block).filter(|_| is_natural).map(|id| &loops.loops[id].blocks);
            body.map_or_else(Vec::new, |body| forwarder.enter_loop(block, body, is_later))
        } else {
            forwarder.join(block)
        };
        forwarder.block(block, &mut known);
        forwarder.at_end[block] = known;
    }
    forwarder.function.blocks[Function::ENTRY].insts.splice(0..0, forwarder.constants);
    forwarder.changed
}

fn find(known: &Known, place: &Place, hint: usize) -> Option<Content> {
    known
        .get(hint)
        .filter(|entry| entry.0 == *place)
        .or_else(|| known.iter().rfind(|entry| entry.0 == *place))
        .map(|entry| entry.1)
}

impl Forwarder<'_, '_> {
    fn enter_loop(&self, header: Block, body: &[Block], is_latch: impl Fn(Block) -> bool) -> Known {
        let mut entries = self.incoming[header].iter().filter(|at| !is_latch(at.0)).map(|at| &self.at_end[at.0]);
        let mut known = entries.next().cloned().unwrap_or_default();
        entries.for_each(|other| known.retain(|entry| find(other, &entry.0, 0) == Some(entry.1)));
        if !known.is_empty() {
            let writes = Writes::of(self.function, self.cx, body);
            known.retain(|entry| !writes.may_change(&entry.0, self.cx.module, self.function));
        }
        known
    }

    fn join(&mut self, block: Block) -> Known {
        let edges = &self.incoming[block];
        match edges[..] {
            [(only, _)] if self.function.blocks[block].params.is_empty() => return self.at_end[only].clone(),
            _ if edges.is_empty() || edges.len() > MAX_JOINED => return Vec::new(),
            _ => {}
        }
        let passed = |at, index: usize| Some(root(self.function, edge(self.function, at).args[index]));
        let mut known = Vec::new();
        for (position, &(place, _)) in self.at_end[edges[0].0].iter().enumerate() {
            let params = self.function.blocks[block].params.iter().enumerate();
            let through = params.filter(|&(index, _)| place.cell.is_some() && passed(edges[0], index) == place.cell);
            for param in through.map(Some).chain([None]) {
                let on_edge = |at| Place { cell: param.map_or(place.cell, |(index, _)| passed(at, index)), ..place };
                let inputs = edges.iter().map(|&at| find(&self.at_end[at.0], &on_edge(at), position));
                let Some(inputs) = inputs.collect::<Option<SmallVec<_>>>() else { continue };
                let mut content = inputs[0];
                if inputs.iter().any(|&input| input != content) {
                    content = Content::Merge(self.merges.len());
                    self.merges.push(Merge { block, inputs, param: None });
                }
                known.push((Place { cell: param.map_or(place.cell, |(_, &param)| Some(param)), ..place }, content));
            }
        }
        known
    }

    fn block(&mut self, block: Block, known: &mut Known) {
        let mut insts = std::mem::take(&mut self.function.blocks[block].insts);
        insts.retain(|&inst| {
            let replaced = &self.replaced;
            self.function.values[inst].args.iter_mut().for_each(|arg| *arg = replaced[*arg].unwrap_or(*arg));
            let is_needed = self.inst(inst, known);
            if known.len() > MAX_KNOWN {
                known.drain(..known.len() - MAX_KNOWN);
            }
            self.changed |= !is_needed;
            is_needed
        });
        let data = &mut self.function.blocks[block];
        data.insts = insts;
        data.terminator.map_uses(|value| self.replaced[value].unwrap_or(value));
    }

    /// Returns whether the instruction is still needed.
    fn inst(&mut self, value: Value, known: &mut Known) -> bool {
        let (function, inst) = (&*self.function, &self.function.values[value]);
        let Some(place) = Place::of(function, inst) else {
            if inst.op.allocates() {
                self.remember_initial(value, inst, known);
            } else if !matches!(inst.op, Op::Prim(_) | Op::Const(_)) {
                let effect = self.cx.effects.of(inst);
                if !effect.writes.is_empty() {
                    known.retain(|entry| !entry.0.is_written_by(&effect));
                }
                if self.cx.effects.maker(inst.op) == Some(Maker::Array) {
                    known.push((Place::field(value, Field::Table), Content::Undefined));
                    known.push((Place::field(value, Field::Length), Content::Value(inst.args[2])));
                }
            }
            return true;
        };
        let found = find(known, &place, 0);
        if Location::written_by(inst.op).is_some() {
            let stored = Content::Value(inst.args[inst.args.len() - 1]);
            if found == Some(stored) {
                return false;
            }
            known.retain(|entry| !place.may_alias(&entry.0, self.cx.module, function));
            known.extend(place.keeps_value().then_some((place, stored)));
        } else if let Some(content) = found {
            self.replaced[value] = Some(self.value_of(content, inst.ty));
            return false;
        } else if place.location().is_some() {
            known.push((place, Content::Value(value)));
        }
        true
    }

    fn remember_initial(&self, cell: Value, inst: &Inst, known: &mut Known) {
        if let Op::New(layout) = inst.op {
            known.push((Place::field(cell, Field::Layout), Content::Integer(layout.as_u32() as i32)));
            known.push((Place::field(cell, Field::Table), Content::Undefined));
        }
        for (index, &arg) in inst.args.iter().enumerate().take(MAX_INITIAL) {
            let item = Place { cell: Some(cell), index: (None, index as i32), part: Part::Item };
            let field = super::scalars::field_at(self.cx.module, inst.op, index);
            known.push((field.map_or(item, |field| Place::field(cell, field)), Content::Value(arg)));
        }
    }

    fn value_of(&mut self, content: Content, ty: Ty) -> Value {
        let mut pending = Vec::new();
        let value = self.name(content, ty, &mut pending);
        while let Some(merge) = pending.pop() {
            let block = self.merges[merge].block;
            for index in 0..self.incoming[block].len() {
                let arg = self.name(self.merges[merge].inputs[index], ty, &mut pending);
                edge_mut(self.function, self.incoming[block][index]).args.push(arg);
            }
        }
        value
    }

    /// A merge that gets its parameter here goes in `pending`, for its arguments.
    fn name(&mut self, content: Content, ty: Ty, pending: &mut Vec<usize>) -> Value {
        let constant = match content {
            Content::Value(value) => return value,
            Content::Undefined => Const::Datum(Datum::Undefined),
            Content::Integer(integer) => Const::I32(integer),
            Content::Merge(index) => {
                let Merge { block, param, .. } = &mut self.merges[index];
                return *param.get_or_insert_with(|| {
                    // First in, first out, so that arguments are added in the order of their parameters.
                    pending.insert(0, index);
                    self.function.add_param(*block, ty)
                });
            }
        };
        self.constants.push(self.function.make(Op::Const(constant), &[], ty, jz_ir::Pos::NONE));
        self.constants[self.constants.len() - 1]
    }
}
