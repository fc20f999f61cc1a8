//! Spares the division in remainders whose dividend is below twice the divisor, as in `(at + 1) % size`.

use super::edit::Cursor;
use super::graph::Graph;
use crate::edit::operands_of;
use crate::tracks::ranges::Ranges;
use jz_ir::ssa::Replacements;
use jz_ir::{BlockData, Const, Edge, Function, Heat, Inst, Op, Prim, Terminator, Value};

/// Where that is not proven, a sum is still tested for it, unless the divisor is a constant: engines multiply for those.
pub fn shorten(function: &mut Function, graph: &Graph) {
    let is_remainder =
        |function: &Function, value| matches!(function.values[value].op, Op::Prim(Prim::I32RemU | Prim::I32RemS));
    let has_one = |&block: &jz_ir::Block| {
        graph.loops.depth(block) > 0 && function.blocks[block].insts.iter().any(|&value| is_remainder(function, value))
    };
    let blocks: Vec<_> = graph.cfg.order.iter().copied().filter(has_one).collect();
    if blocks.is_empty() {
        return;
    }
    let (ranges, mut replacements) = (Ranges::proven(function, graph), Replacements::default());
    for block in blocks {
        let (terminator, heat) = (std::mem::take(&mut function.blocks[block].terminator), function.blocks[block].heat);
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut at = Cursor::new(function, block);
        for value in insts {
            let inst = at.function.values[value].clone();
            let [a, b] = ranges.operands(value);
            let is_unsigned = inst.op == Op::Prim(Prim::I32RemU) || is_remainder(at.function, value) && b.lo() >= 0.0;
            let is_proven = is_unsigned && a.lo() >= 0.0 && a.hi() < 2.0 * b.lo();
            let is_likely = is_unsigned
                && at.function.constant(inst.args[1]).is_none()
                && matches!(at.function.values[inst.args[0]].op, Op::Prim(Prim::I32Add | Prim::I32Sub));
            // A signed dividend is tested as unsigned, so with a small divisor a negative one takes the division.
            let is_signed = inst.op == Op::Prim(Prim::I32RemS) && a.lo() < 0.0;
            if !is_proven && !is_likely || is_signed && b.hi() > f64::from(1 << 30) {
                at.function.blocks[at.block].insts.push(value);
                continue;
            }
            let (is_less, less) = (at.prim(Prim::I32LtU, &inst.args), at.prim(Prim::I32Sub, &inst.args));
            let mut result = at.select(is_less, inst.args[0], less);
            if !is_proven {
                let is_reduced = at.prim(Prim::I32LtU, &[result, inst.args[1]]);
                result = or_divide(&mut at, is_reduced, result, &inst, heat);
            }
            replacements.insert(value, result);
        }
        at.function.blocks[at.block].terminator = terminator;
    }
    replacements.apply(function);
}

/// Goes on in a new block, with `result` if it `is_reduced` and otherwise with the remainder itself.
fn or_divide(at: &mut Cursor, is_reduced: Value, result: Value, remainder: &Inst, heat: Heat) -> Value {
    let [divide, next] = [(); 2].map(|()| at.function.add_block());
    at.function.blocks[at.block].terminator = Terminator::branch(is_reduced, Edge::new(next, &[result]), divide);
    let divided = at.function.append(divide, remainder.op, &remainder.args, remainder.ty, remainder.pos);
    at.function.blocks[divide].terminator = Terminator::Jump(Edge::new(next, &[divided]));
    [divide, next].into_iter().for_each(|block| at.function.blocks[block].heat = heat);
    at.block = next;
    at.function.add_param(next, remainder.ty)
}

/// The same for doubles, as in `(phase + step) % 1` or `(a + b) % 1000000007`. A sum that starts with a product is
/// most likely a hash, and far larger.
pub fn shorten_doubles(function: &mut Function) -> bool {
    let wraps_a_sum = |function: &Function, value: Value| {
        let dividend = operands_of(function, value, Prim::F64Rem).map(|args| args[0]);
        let sum = dividend.and_then(|dividend| operands_of(function, dividend, Prim::F64Add));
        sum.is_some_and(|terms| operands_of(function, terms[0], Prim::F64Mul).is_none())
    };
    let mut replacements = Replacements::default();
    let mut changed = false;
    for block in function.blocks.keys() {
        let data = &function.blocks[block];
        if data.heat != Heat::Normal || !data.insts.iter().any(|&value| wraps_a_sum(function, value)) {
            continue;
        }
        let BlockData { insts, terminator, .. } = data.clone();
        function.blocks[block].insts.clear();
        let mut at = Cursor::new(function, block);
        for value in insts {
            if wraps_a_sum(at.function, value) {
                let remainder = at.function.values[value].clone();
                replacements.insert(value, reduce_double(&mut at, &remainder));
            } else {
                at.function.blocks[at.block].insts.push(value);
            }
        }
        (at.function.blocks[at.block].terminator, changed) = (terminator, true);
    }
    replacements.apply(function);
    changed
}

fn reduce_double(at: &mut Cursor, remainder: &Inst) -> Value {
    use Prim::*;
    /// A sum passes a larger divisor about as often as not, where a phase seldom passes its period.
    const LONGEST_PERIOD: f64 = 65536.0;
    let (mut rest, divisor, zero) = (remainder.args[0], remainder.args[1], at.f64(0.0));
    if matches!(at.function.constant(divisor), Some(Const::F64(number)) if number.get() > LONGEST_PERIOD) {
        // The difference of two doubles within a factor of two is exact.
        let is_over = at.prim(F64Le, &[divisor, rest]);
        let times = at.prim(F64ConvertI32S, &[is_over]);
        let excess = at.prim(F64Mul, &[times, divisor]);
        rest = at.prim(F64Sub, &[rest, excess]);
    }
    let bounds = [at.prim(F64Le, &[zero, rest]), at.prim(F64Lt, &[rest, divisor])];
    let is_reduced = at.prim(I32And, &bounds);
    or_divide(at, is_reduced, rest, remainder, Heat::Normal)
}
