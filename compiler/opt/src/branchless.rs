//! Takes the jumps out of choices between doubles.
//!
//! Engines compile `min`, `max` and `select` of doubles to jumps, which data mispredicts. One lane of a vector does the
//! first two, and a `select` of the bits the third. That takes longer than a predicted jump, so a choice stays as it is
//! where the next iteration waits for it, or where counters alone decide it.

use crate::Context;
use crate::edit::{Sources, heats};
use crate::loops::edit::Cursor;
use crate::loops::graph::Graph;
use crate::memory::alias::split_offset;
use crate::tracks::ranges::Ranges;
use cranelift_entity::SecondaryMap;
use jz_ir::loops::LoopId;
use jz_ir::vector::{Lane, Simd, Vector};
use jz_ir::{Const, Function, Heat, Level, Op, Prim, Range, Ty, Value};

/// How many values are searched for a chain round a loop.
const REACH: usize = 48;

pub fn run(function: &mut Function, cx: &mut Context) -> bool {
    let simd = cx.settings.simd;
    let is_choice = |inst: &jz_ir::Inst| {
        inst.op == Op::Select && inst.ty == Ty::F64 || simd && matches!(inst.op, Op::Prim(Prim::F64Min | Prim::F64Max))
    };
    let is_for_speed = matches!(cx.settings.level, Level::O2 | Level::O3) && !function.traits.cold;
    if !is_for_speed || !function.insts().any(|(_, inst)| is_choice(inst)) {
        return false;
    }
    let graph = Graph::new(function);
    let (heats, sources) = (heats(function, &graph.cfg), Sources::new(function, &graph.cfg));
    let is_hot = cx.current.is_some_and(|id| cx.inliner.usage[id].is_hot);
    let blocks = graph.cfg.order.iter().copied();
    let blocks: Vec<_> =
        blocks.filter(|&block| heats[block] == Heat::Normal && (is_hot || graph.loops.depth(block) > 0)).collect();
    let mut item_stores = SecondaryMap::<LoopId, Vec<Value>>::new();
    for (block, id) in blocks.iter().filter_map(|&block| Some((block, graph.loops.innermost(block)?))) {
        let insts = function.blocks[block].insts.iter().copied();
        item_stores[id].extend(insts.filter(|&value| function.values[value].op == Op::StoreItem));
    }
    let analysis = Analysis { function, graph: &graph, sources: &sources, homes: graph.homes(function), item_stores };
    let mut is_chosen = SecondaryMap::<Value, bool>::new();
    for &value in blocks.iter().flat_map(|&block| &function.blocks[block].insts) {
        is_chosen[value] = is_choice(&function.values[value]) && analysis.gains(value);
    }
    if !is_chosen.values().any(|&chosen| chosen) {
        return false;
    }
    let ranges = Ranges::proven(function, &graph);
    for block in blocks {
        for value in std::mem::take(&mut function.blocks[block].insts) {
            if is_chosen[value] {
                let mut at = Cursor { pos: function.values[value].pos, ..Cursor::new(function, block) };
                let (op, operand) = match at.function.values[value].op {
                    Op::Prim(prim) => extreme(&mut at, value, prim == Prim::F64Min, ranges.operands(value)),
                    _ => select_bits(&mut at, value),
                };
                (function.values[value].op, function.values[value].args) = (op, [operand][..].into());
            }
            function.blocks[block].insts.push(value);
        }
    }
    true
}

struct Analysis<'a> {
    function: &'a Function,
    graph: &'a Graph,
    sources: &'a Sources,
    homes: SecondaryMap<Value, Option<jz_ir::Block>>,
    /// Those of each loop, without its inner loops'.
    item_stores: SecondaryMap<LoopId, Vec<Value>>,
}

impl Analysis<'_> {
    fn gains(&self, choice: Value) -> bool {
        let Some(id) = self.homes[choice].and_then(|home| self.graph.loops.innermost(home)) else { return true };
        let values = &self.function.values;
        let is_inside = |value: &Value| self.homes[*value].is_some_and(|home| self.graph.loops.contains(id, home));
        let ancestors = |roots: &[Value]| {
            let mut found: jz_ir::OrderedSet<_> = roots.iter().copied().filter(is_inside).collect();
            for index in 0..REACH {
                let Some(&value) = found.get_index(index) else { break };
                found.extend(values[value].args.iter().chain(self.sources.of(value)).copied().filter(is_inside));
            }
            found
        };
        let operands = &values[choice].args[..];
        let deciding = if values[choice].op == Op::Select { &operands[..1] } else { operands };
        let is_data = |&value: &Value| {
            !values[value].op.is_pure() && !matches!(values[value].op, Op::Param | Op::Assume(_))
                || matches!(values[value].op, Op::Prim(Prim::I32Xor | Prim::I32RemU | Prim::I64RemU))
        };
        let inputs = ancestors(operands);
        let carries = |&store: &Value| {
            inputs.iter().any(|&load| self.reads_earlier(load, store)) && ancestors(&[store]).contains(&choice)
        };
        let is_carried = inputs.contains(&choice) || self.item_stores[id].iter().take(REACH).any(carries);
        ancestors(deciding).iter().any(is_data) && !is_carried
    }

    /// Whether the load is likely to read the item that the store wrote an iteration before, as in a table of costs.
    fn reads_earlier(&self, load: Value, store: Value) -> bool {
        let values = &self.function.values;
        let (Op::LoadItem, &[storage, index], &[target, place, _]) =
            (values[load].op, &values[load].args[..], &values[store].args[..])
        else {
            return false;
        };
        let (read, written) = (split_offset(self.function, index), split_offset(self.function, place));
        let is_counter = |term: Option<Value>| term.is_some_and(|term| values[term].op == Op::Param);
        let is_near = read.0 == written.0 || is_counter(read.0) && is_counter(written.0);
        read != written && is_near && (storage == target || self.sources.of(target).contains(&storage))
    }
}

/// Each of these returns the last operation, and its operand.
fn select_bits(at: &mut Cursor, select: Value) -> (Op, Value) {
    let args = at.function.values[select].args.clone();
    let [if_true, if_false] = [1, 2].map(|operand| at.prim(Prim::I64ReinterpretF64, &[args[operand]]));
    (Op::Prim(Prim::F64ReinterpretI64), at.select(args[0], if_true, if_false))
}

/// The quick forms keep their first operand if either is NaN or if the two are equal, as 0 and -0 are.
fn extreme(at: &mut Cursor, value: Value, is_min: bool, ranges: [Range; 2]) -> (Op, Value) {
    let mut operands = [0, 1].map(|index| (at.function.values[value].args[index], ranges[index]));
    if operands[1].1.nan || operands[1].1.negative_zero {
        operands.reverse();
    }
    let [(first, left), (second, right)] = operands;
    let is_zero = at.function.constant(second) == Some(Const::from(0.0));
    let keeps_wrong_zero = !is_min && left.negative_zero && right.has_zero();
    let minds_zeros = right.negative_zero || keeps_wrong_zero && !is_zero;
    let mut vector = |simd, args: &[Value]| at.op(Op::Vector(Vector::Simd(simd)), args, Ty::V128);
    let [first, second] = [first, second].map(|operand| vector(Simd::F64x2Splat, &[operand]));
    let result = if minds_zeros && !is_min {
        vector(Simd::F64x2Max, &[first, second])
    } else {
        let quick = vector(if is_min { Simd::F64x2PMin } else { Simd::F64x2PMax }, &[first, second]);
        // The bits of a NaN or of -0 win over those of what the first try gave.
        if minds_zeros || right.nan {
            let lost = if is_min {
                vector(Simd::F64x2PMin, &[second, first])
            } else {
                vector(Simd::F64x2Ne, &[second, second])
            };
            vector(Simd::V128Or, &[quick, lost])
        } else if keeps_wrong_zero {
            vector(Simd::F64x2Add, &[quick, second])
        } else {
            quick
        }
    };
    (Op::Vector(Vector::Extract(Lane::F64, 0)), result)
}
