//! Drops the bounds checks that ranges prove, and makes one guard of those in a block that check the same index at
//! different constant offsets.

use super::edit::Cursor;
use super::induction::Forms;
use super::linear::Linear;
use crate::tracks::ranges::Ranges;
use jz_ir::cfg::Cfg;
use jz_ir::{Function, Op, OrderedMap, Prim, Ty, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Offsets further apart than this belong to different kinds of check.
const WIDEST: i64 = 1 << 20;

/// `length - span`, or 0 if that is negative. Both are unsigned, and `span` may be an `i64`.
pub fn room(at: &mut Cursor, length: Value, span: Value) -> Value {
    let (fits, span) = if at.function.ty(span) == Ty::I64 {
        let wide = at.prim(Prim::I64ExtendI32U, &[length]);
        (at.prim(Prim::I64LtU, &[span, wide]), at.prim(Prim::I32WrapI64, &[span]))
    } else {
        (at.prim(Prim::I32LtU, &[span, length]), span)
    };
    let (rest, zero) = (at.prim(Prim::I32Sub, &[length, span]), at.i32(0));
    at.select(fits, rest, zero)
}

/// The index and the length, if the instruction guards that one is below the other.
pub fn bounds_check(function: &Function, value: Value) -> Option<(Value, Value)> {
    let inst = &function.values[value];
    let test = &function.values[*inst.args.first().filter(|_| inst.op == Op::Guard)?];
    (test.op == Op::Prim(Prim::I32LtU)).then(|| (test.args[0], test.args[1]))
}

/// Value numbering since narrowing may have shown that a loop tests the very length that an index is checked against.
pub fn fold_proven(function: &mut Function, cfg: &Cfg, ranges: &Ranges) {
    for &value in cfg.order.iter().flat_map(|&block| &function.blocks[block].insts) {
        let inst = &mut function.values[value];
        if inst.op == Op::Prim(Prim::I32LtU) && ranges.of(value).constant() == Some(1.0) {
            (inst.op, inst.args) = (Op::Const(jz_ir::Const::I32(1)), Default::default());
        }
    }
}

pub fn merge(function: &mut Function, cfg: &Cfg) {
    let forms = Forms::default();
    for &block in &cfg.order {
        let mut groups = OrderedMap::<(Linear, Value), Vec<(Value, i64)>>::default();
        for &value in &function.blocks[block].insts {
            if let Some((index, length)) = bounds_check(function, value) {
                let form = forms.of(function, index);
                groups.entry((form.without_constant(), length)).or_default().push((value, form.constant.into()));
            }
        }
        let mut leaders = FxHashMap::default();
        let mut merged = FxHashSet::default();
        for guards in groups.into_values().filter(|guards| guards.len() > 1) {
            let (leader, own) = guards[0];
            let near = || guards.iter().filter(|(_, offset)| (offset - own).abs() < WIDEST);
            let (least, most) = near().fold((own, own), |(lo, hi), &(_, offset)| (lo.min(offset), hi.max(offset)));
            leaders.insert(leader, (least - own, most - least));
            merged.extend(near().map(|&(guard, _)| guard));
        }
        let insts = if merged.is_empty() { Vec::new() } else { std::mem::take(&mut function.blocks[block].insts) };
        for value in insts {
            if let (Some(&(shift, span)), Some((index, length))) = (leaders.get(&value), bounds_check(function, value))
            {
                let mut at = Cursor { pos: function.values[value].pos, ..Cursor::new(function, block) };
                let (lowest, span) = (at.with(Prim::I32Add, index, shift), at.i32(span as i32));
                let length = room(&mut at, length, span);
                let holds = at.prim(Prim::I32LtU, &[lowest, length]);
                at.guard(holds);
            } else if !merged.contains(&value) {
                function.blocks[block].insts.push(value);
            }
        }
    }
}
