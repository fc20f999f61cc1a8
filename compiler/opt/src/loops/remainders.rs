//! Spares the division in remainders whose dividend is below twice the divisor, as in `(at + 1) % size`.

use super::edit::Cursor;
use super::graph::Graph;
use crate::tracks::ranges::Ranges;
use jz_ir::ssa::Replacements;
use jz_ir::{Edge, Function, Op, Prim, Terminator, Ty};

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
                let [divide, next] = [(); 2].map(|()| at.function.add_block());
                at.function.blocks[at.block].terminator =
                    Terminator::branch(is_reduced, Edge::new(next, &[result]), divide);
                let remainder = at.function.append(divide, inst.op, &inst.args, Ty::I32, inst.pos);
                at.function.blocks[divide].terminator = Terminator::Jump(Edge::new(next, &[remainder]));
                [divide, next].into_iter().for_each(|block| at.function.blocks[block].heat = heat);
                (result, at.block) = (at.function.add_param(next, Ty::I32), next);
            }
            replacements.insert(value, result);
        }
        at.function.blocks[at.block].terminator = terminator;
    }
    replacements.apply(function);
}
