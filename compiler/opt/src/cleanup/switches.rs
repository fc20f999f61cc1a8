//! Turns a chain of comparisons of one value with dense constants into a `Switch`.

use crate::Context;
use crate::edit::{constant, use_counts};
use jz_ir::cfg::Cfg;
use jz_ir::{Block, Const, Edge, Function, Op, Pos, Prim, Terminator, Ty, Value};

const MIN_CASES: usize = 4;
/// The most entries that a table may have for each case.
const MAX_SPARSENESS: usize = 8;

struct Test {
    subject: Value,
    case: i32,
    equal: Edge,
    unequal: Edge,
}

pub fn run(function: &mut Function, _: &mut Context) -> bool {
    let cfg = Cfg::new(function);
    let counts = use_counts(function, &cfg);
    let mut is_chained = vec![false; function.blocks.len()];
    let mut changed = false;
    for &head in &cfg.order {
        let Some(first) = test(function, head).filter(|_| !is_chained[head.as_u32() as usize]) else { continue };
        let (subject, mut cases, mut default) = (first.subject, vec![(first.case, first.equal)], first.unequal);
        while let Some(next) = test(function, default.block).filter(|next| next.subject == subject) {
            let data = &function.blocks[default.block];
            let only_tests =
                data.insts.iter().all(|&inst| Some(inst) == data.terminator.operand() && counts[inst] == 1);
            if !only_tests || !data.params.is_empty() || cfg.predecessors(default.block).len() > 1 {
                break;
            }
            is_chained[default.block.as_u32() as usize] = true;
            cases.push((next.case, next.equal));
            default = next.unequal;
        }
        let (lo, hi) = cases.iter().fold((i32::MAX, i32::MIN), |(lo, hi), case| (lo.min(case.0), hi.max(case.0)));
        let span = hi.abs_diff(lo) as usize;
        if cases.len() < MIN_CASES || span >= cases.len() * MAX_SPARSENESS {
            continue;
        }
        let mut edges = vec![default; span + 2];
        // Backwards, so that the first of two equal cases wins.
        cases.into_iter().rev().for_each(|(case, edge)| edges[case.abs_diff(lo) as usize] = edge);
        let index = index_from(function, head, subject, lo);
        function.blocks[head].terminator = Terminator::Switch(index, edges);
        changed = true;
    }
    changed
}

/// The block's branch, as a comparison of an `i32` or a double with an integer.
fn test(function: &Function, block: Block) -> Option<Test> {
    let Terminator::Branch(condition, ref edges) = function.blocks[block].terminator else { return None };
    let inst = &function.values[condition];
    let (subject, case, is_equal) = match (inst.op, inst.args.get(1).and_then(|&arg| function.constant(arg))) {
        (Op::Prim(prim @ (Prim::I32Eq | Prim::I32Ne)), Some(Const::I32(case))) => {
            (inst.args[0], case, prim == Prim::I32Eq)
        }
        (Op::Prim(prim @ (Prim::F64Eq | Prim::F64Ne)), Some(Const::F64(case)))
            if f64::from(case.get() as i32) == case.get() =>
        {
            (inst.args[0], case.get() as i32, prim == Prim::F64Eq)
        }
        _ => (condition, 0, false),
    };
    Some(Test {
        subject,
        case,
        equal: edges[usize::from(!is_equal)].clone(),
        unequal: edges[usize::from(is_equal)].clone(),
    })
}

/// `subject - lo`, or an index past the table for a double that is no `i32`.
fn index_from(function: &mut Function, block: Block, subject: Value, lo: i32) -> Value {
    let is_double = function.ty(subject) == Ty::F64;
    let integer = if is_double { function.append_prim(block, Prim::I32TruncSatF64S, &[subject]) } else { subject };
    let lo = constant(function, Const::I32(lo), Ty::I32);
    let index = function.append_prim(block, Prim::I32Sub, &[integer, lo]);
    if !is_double {
        return index;
    }
    let back = function.append_prim(block, Prim::F64ConvertI32S, &[integer]);
    let is_exact = function.append_prim(block, Prim::F64Eq, &[back, subject]);
    let past = constant(function, Const::I32(-1), Ty::I32);
    function.append(block, Op::Select, &[is_exact, index, past], Ty::I32, Pos::NONE)
}
