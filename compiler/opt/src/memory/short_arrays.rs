//! Turns core's making of a short array into plain allocations, which the other passes can see through.

use crate::Context;
use crate::edit::constant;
use crate::loops::edit::Cursor;
use crate::makers::Maker;
use jz_ir::{Const, Datum, Function, LayoutId, Level, Op, Terminator, Ty, Value};

const LONGEST: i32 = 9;

pub fn run(function: &mut Function, cx: &Context) -> bool {
    let is_hot = cx.current.is_some_and(|id| cx.inliner.usage[id].is_hot);
    let shape = |function: &Function, value: Value| -> Option<(LayoutId, usize)> {
        let inst = &function.values[value];
        let args = (cx.effects.maker(inst.op) == Some(Maker::Array)).then_some(&inst.args)?;
        match (function.values[args[0]].op, function.constant(args[2])?) {
            (Op::LayoutIndex(layout), Const::I32(length @ 0..=LONGEST)) => Some((layout, length as usize)),
            _ => None,
        }
    };
    if cx.settings.level == Level::Os
        || !function.insts().any(|(value, _)| shape(function, value).is_some())
        || !is_hot && !super::hoist::has_cycle(function)
    {
        return false;
    }
    let (hole, mut changed) = (constant(function, Const::Datum(Datum::Hole), Ty::Any), false);
    for block in function.blocks.keys() {
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let watched = insts.last().filter(|_| matches!(function.blocks[block].terminator, Terminator::Check(_)));
        for &value in &insts {
            if let Some((layout, length)) = shape(function, value).filter(|_| watched != Some(&value)) {
                let mut at = Cursor { pos: function.values[value].pos, ..Cursor::new(function, block) };
                let storage = at.op(Op::NewStorage, &vec![hole; length], Ty::Ref);
                let inst = &mut function.values[value];
                let slots = cx.module.layouts[layout].slots.iter().map(|_| hole);
                inst.args = [inst.args[1], storage, inst.args[2], inst.args[2]].into_iter().chain(slots).collect();
                (inst.op, changed) = (Op::New(layout), true);
            }
            function.blocks[block].insts.push(value);
        }
    }
    changed
}
