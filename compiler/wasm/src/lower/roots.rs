//! Puts the references that are live across a safepoint on the shadow stack. Cells do not move, so none is reloaded.
//!
//! - A value has one slot for its whole life. It is stored where it is defined or at the safepoints that it crosses,
//!   whichever should run less often, so a loop that allocates only on a cold path stores nothing on the hot one.
//! - A safepoint passes the end of its highest live slot as the top. Each slot below must be zero or have been below
//!   the top at every safepoint since it was stored, or it may point at a freed cell; the others are zeroed.
//! - Values that cross very many safepoints are *pinned*: their slots come first, are zeroed on entry and stay below
//!   the top. That keeps the work linear in a huge function.

use crate::cells::VALUE;
use crate::link::Plan;
use crate::lives::{Lives, Packer, Timeline};
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::loops::Loops;
use jz_ir::{Block, Const, Function, Heat, Level, Op, Pos, Prim, Raw, Ty, Value, Values, Width};

/// A value that crosses more safepoints than this is pinned.
const MAX_CROSSED: usize = 256;

#[derive(Clone, Default)]
struct Safepoint {
    pinned: u32,
    /// The slots of the values that are live across it, in order.
    live: Vec<u32>,
    /// Those of the values that are not in place yet.
    stores: Vec<(u32, Value)>,
}

impl Safepoint {
    fn height(&self) -> u32 {
        self.live.last().map_or(self.pinned, |slot| slot + 1)
    }
}

#[derive(Default)]
struct Frame {
    /// In order of position.
    safepoints: Vec<Safepoint>,
    index_of: SecondaryMap<Value, Option<usize>>,
    /// The slots of the values that are stored where they are defined.
    eager: SecondaryMap<Value, Option<u32>>,
    pinned: u32,
    slots: u32,
}

/// Returns the size of the frame.
pub fn place(function: &mut Function, plan: &Plan, top: Value, safepoints: &[Value]) -> u32 {
    let cfg = Cfg::new(function);
    let frame = assign(function, plan, &cfg, safepoints);
    if frame.slots == 0 {
        return 0;
    }
    let valid_at_start = valid_heights(function, &cfg, &frame);
    for &block in &cfg.order {
        let mut valid = valid_at_start[block];
        let (params, old) = (function.blocks[block].params.clone(), std::mem::take(&mut function.blocks[block].insts));
        let mut insts = Vec::new();
        // A root function defines `top` with its first instruction, and has no parameters to root.
        for value in params.iter().chain(&old).copied() {
            if let Some(safepoint) = frame.index_of[value].map(|index| &frame.safepoints[index]) {
                for &(slot, value) in &safepoint.stores {
                    insts.extend(spill(function, plan, top, slot * VALUE, Some(value)));
                }
                for slot in (valid..safepoint.height()).filter(|slot| safepoint.live.binary_search(slot).is_err()) {
                    insts.extend(spill(function, plan, top, slot * VALUE, None));
                }
                valid = safepoint.height();
                raise_top(function, &mut insts, value, top, valid * VALUE);
            }
            insts.extend((function.values[value].op != Op::Param).then_some(value));
            if let Some(slot) = frame.eager[value] {
                insts.extend(spill(function, plan, top, slot * VALUE, Some(value)));
                valid += u32::from(slot == valid);
            }
        }
        function.blocks[block].insts = insts;
    }
    let zeroing: Vec<_> = (0..frame.pinned).flat_map(|slot| spill(function, plan, top, slot * VALUE, None)).collect();
    let entry = &mut function.blocks[Function::ENTRY].insts;
    let start = entry.iter().position(|&inst| inst == top).map_or(0, |at| at + 1);
    entry.splice(start..start, zeroing);
    frame.slots * VALUE
}

fn constant(function: &mut Function, constant: Const, ty: Ty) -> Value {
    function.make(Op::Const(constant), &[], ty, Pos::NONE)
}

fn raise_top(function: &mut Function, insts: &mut Vec<Value>, safepoint: Value, top: Value, height: u32) {
    if height == 0 {
        return;
    }
    let raised = match function.constant(top) {
        Some(Const::I32(base)) => constant(function, Const::I32(base + height as i32), Ty::I32),
        _ => {
            let height = constant(function, Const::I32(height as i32), Ty::I32);
            insts.push(function.make(Op::Prim(Prim::I32Add), &[top, height], Ty::I32, Pos::NONE));
            insts[insts.len() - 1]
        }
    };
    // A constant top may also be an ordinary argument, which comes earlier.
    let args = &mut function.values[safepoint].args;
    *args.iter_mut().rev().find(|arg| **arg == top).expect("a safepoint passes the top") = raised;
}

/// The instructions that store a root, or zero. The collector takes a slot whose upper half is zero for a reference.
pub fn spill(function: &mut Function, plan: &Plan, top: Value, offset: u32, value: Option<Value>) -> Values {
    let mut insts = Values::new();
    let bits = match value {
        None => constant(function, Const::I64(0), Ty::I64),
        Some(value) => {
            let tag = constant(function, Const::I64(plan.cells.boxed(0) as i64), Ty::I64);
            insts.push(match function.ty(value) {
                Ty::Ref => function.make(Op::Prim(Prim::I64ExtendI32U), &[value], Ty::I64, Pos::NONE),
                _ => function.make(Op::Prim(Prim::I64Xor), &[value, tag], Ty::I64, Pos::NONE),
            });
            insts[0]
        }
    };
    insts.push(function.make(Op::Raw(Raw::Store(Width::U64, offset)), &[top, bits], Ty::Void, Pos::NONE));
    insts
}

fn assign(function: &Function, plan: &Plan, cfg: &Cfg, safepoints: &[Value]) -> Frame {
    let mut frame = Frame::default();
    let mut is_safepoint = SecondaryMap::<Value, bool>::new();
    safepoints.iter().for_each(|&safepoint| is_safepoint[safepoint] = true);
    let is_traced = |value: &Value| matches!(function.ty(*value), Ty::Ref | Ty::Any);
    let mut timeline = Timeline::new(function);
    let (mut places, mut traced) = (Vec::new(), Vec::new());
    for &block in &cfg.order {
        let data = &function.blocks[block];
        timeline.enter(block, data.params.iter().copied().filter(is_traced));
        for &inst in &data.insts {
            function.values[inst].args.iter().for_each(|&arg| timeline.read(block, arg));
            if is_safepoint[inst] {
                frame.index_of[inst] = Some(places.len());
                places.push((timeline.tick(), block));
            }
            if is_traced(&inst) {
                timeline.define(block, inst);
            }
        }
        data.terminator.uses().for_each(|value| timeline.read(block, value));
        timeline.leave(block);
        traced.extend(data.params.iter().chain(&data.insts).copied().filter(is_traced).map(|value| (value, block)));
    }
    let Lives { spans, is_rough } = timeline.spans(function, cfg);
    let dominators = Dominators::new(cfg);
    let loops = Loops::new(cfg, &dominators);
    let for_size = matches!(plan.settings.level, Level::O0 | Level::Os);
    // Even a store that never runs takes room.
    let cost = |block: Block| match function.blocks[block].heat {
        _ if for_size && loops.depth(block) == 0 => 1.0,
        Heat::Normal => 8f32.powi(loops.depth(block).min(8) as i32),
        _ if for_size => 1.0,
        _ => 0.125,
    };
    let before = |position: u32| places.partition_point(|place| place.0 < position);
    let crossed = |value: Value| spans[value].iter().map(|&(start, end)| before(start)..before(end));
    let mut packer = Packer::default();
    for &(value, _) in &traced {
        if crossed(value).map(|range| range.len()).sum::<usize>() > if is_rough[value] { 0 } else { MAX_CROSSED } {
            frame.eager[value] = Some(packer.place(&spans[value]));
        }
    }
    frame.pinned = std::mem::take(&mut packer).places();
    frame.safepoints.resize(places.len(), Safepoint { pinned: frame.pinned, ..Safepoint::default() });
    for (value, home) in traced {
        if frame.eager[value].is_some() || crossed(value).all(|range| range.is_empty()) {
            continue;
        }
        let crossed: Vec<_> = crossed(value).flatten().collect();
        let slot = frame.pinned + packer.place(&spans[value]);
        let (mut stores, mut lazy_cost) = (Vec::<usize>::new(), 0.0);
        for &index in &crossed {
            frame.safepoints[index].live.push(slot);
            let block = places[index].1;
            if lazy_cost < cost(home) && !stores.iter().rev().take(8).any(|&s| dominators.dominates(places[s].1, block))
            {
                stores.push(index);
                lazy_cost += cost(block);
            }
        }
        if lazy_cost >= cost(home) && !(stores.len() == 1 && crossed.len() == 1 && lazy_cost == cost(home)) {
            frame.eager[value] = Some(slot);
        } else {
            stores.into_iter().for_each(|index| frame.safepoints[index].stores.push((slot, value)));
        }
    }
    frame.safepoints.iter_mut().for_each(|safepoint| safepoint.live.sort_unstable());
    frame.slots = frame.pinned + packer.places();
    frame
}

/// How many slots, from the first, are safe for the collector to read on every path into each block.
fn valid_heights(function: &Function, cfg: &Cfg, frame: &Frame) -> SecondaryMap<Block, u32> {
    let mut heights = SecondaryMap::with_default(frame.slots);
    heights[Function::ENTRY] = frame.pinned;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &cfg.order {
            let data = &function.blocks[block];
            let valid = data.params.iter().chain(&data.insts).fold(heights[block], |valid, &value| {
                let valid = frame.index_of[value].map_or(valid, |index| frame.safepoints[index].height());
                valid + u32::from(frame.eager[value] == Some(valid))
            });
            for edge in data.terminator.edges() {
                if valid < heights[edge.block] {
                    heights[edge.block] = valid;
                    changed |= cfg.position(edge.block) <= cfg.position(block);
                }
            }
        }
    }
    heights
}
