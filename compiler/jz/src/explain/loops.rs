//! The checks that stay in loops, and what the vectorizer made of each loop.

use super::survey::{Frequency, Shape, Work};
use super::{Explainer, remark};
use cranelift_entity::SecondaryMap;
use jz_frontend::outline::{Loop, Sort};
use jz_ir::loops::LoopId;
use jz_ir::{Diagnostic, Function, Heat, Op, OrderedSet, Pos, Prim, Terminator, Value};
use std::collections::BTreeMap;

/// Why a check is made on every iteration, from the most telling reason to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Open {
    FromData,
    MovingLength,
    Irregular,
    Holes,
}

impl Open {
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::FromData => (
                "bounds-checked on every iteration, as the index comes from data",
                "a mask, as in `table[x & 255]`, removes the check if the array's length is a constant that covers it",
            ),
            Self::MovingLength => (
                "bounds-checked on every iteration, as the array or its length can change in the loop",
                "keep the array in a `const` outside the loop, and neither resize arrays nor call unknown functions in it; or use a typed array",
            ),
            Self::Irregular => (
                "bounds-checked on every iteration, as the index could not be bounded before the loop",
                "a check moves out of a counted loop with no `break` if the access is unconditional and its index has a fixed step",
            ),
            Self::Holes => (
                "checked for a hole on every iteration, as the array may have some",
                "build it with `push` or a literal, not `new Array(n)` or writes past its end; or use a typed array",
            ),
        }
    }
}

/// What to change, by a phrase in the vectorizer's reason. The loops that have no advice share one remark.
const ADVICE: &[(&str, &str)] = &[
    (
        "result of the one before",
        "floating-point sums keep their order, so they vectorize only across a loop around them",
    ),
    ("earlier one wrote", "write to another array than the one that is read"),
    (
        "calls a function",
        "a small function is inlined; move any other call out of the loop. Dynamic operations have remarks of their own",
    ),
    ("allocates", "see `heap-alloc`"),
    ("number of its iterations", "count up to a bound that the loop does not change"),
    ("under a condition", "compute the value under the condition, and access the array outside it"),
    ("overlap", "split it into loops that each use fewer arrays"),
    ("`switch`", "choose the case before the loop"),
];

impl Explainer<'_> {
    pub(super) fn checks(&mut self) {
        let mut open = BTreeMap::<Pos, Open>::new();
        for (&id, surveyed) in self.survey.functions.iter().filter(|(_, it)| it.frequency != Frequency::Seldom) {
            for (pos, why) in open_checks(&self.module.program.functions[id], &surveyed.shape) {
                open.entry(pos).and_modify(|known| *known = why.min(*known)).or_insert(why);
            }
        }
        for (pos, why) in open {
            // Those in a built-in are not the user's to remove.
            let Some(access) = self.outline.node(pos, Sort::Access) else { continue };
            let is_method =
                self.outline.node(pos, Sort::Call).is_some() && self.text((pos, Pos(pos.0 + 1))) != Some("[");
            if !is_method || self.text((pos, access.extent.1)).is_some_and(|name| name.starts_with("charCode")) {
                let (what, help) = why.words();
                let diagnostic = remark("array-open", access.extent, format!("this access is {what}"));
                self.report
                    .add(format!("{:?} {what}", self.file(pos)), Diagnostic { help: Some(help.into()), ..diagnostic });
            }
        }
    }

    /// The loop that the vectorizer means by a position in its test, or in its body if it has none.
    fn loop_at(&self, pos: Pos) -> Option<&Loop> {
        let before = &self.outline.loops[..self.outline.loops.partition_point(|found| found.extent.0 <= pos)];
        before.iter().rfind(|found| pos < found.extent.1).filter(|found| pos < found.head.1 || !found.is_tested)
    }

    pub(super) fn loops(&mut self, remarks: Vec<Diagnostic>) {
        // By the loop's head and its end.
        let mut outcomes = BTreeMap::<_, Vec<Diagnostic>>::new();
        for diagnostic in remarks {
            let is_live = self.survey.frequency(diagnostic.start, Work::Runs) != Frequency::Seldom;
            match self.loop_at(diagnostic.start) {
                _ if !diagnostic.code.ends_with("-loop") => {
                    self.report.add(format!("{:?}", diagnostic.start), diagnostic)
                }
                Some(found) if is_live || diagnostic.code == "vector-loop" => {
                    outcomes.entry((found.head, found.extent.1)).or_default().push(diagnostic);
                }
                _ => {}
            }
        }
        let starts: Vec<_> = outcomes.keys().map(|(head, _)| head.0).collect();
        let mut vectorized_to = Pos::NONE;
        for (index, ((head, end), outcomes)) in outcomes.into_iter().enumerate() {
            let trimmed = self.text(head).map_or(0, |text| text.trim_end().len());
            let (start, end_of_head) = (head.0, Pos(head.0.0 + trimmed as u32));
            let vector = outcomes.iter().find(|outcome| outcome.code == "vector-loop");
            let mut diagnostic = Diagnostic { start, end: end_of_head, ..vector.unwrap_or(&outcomes[0]).clone() };
            let has_inner = starts.get(index + 1).is_some_and(|&next| next < end);
            if vector.is_some() {
                vectorized_to = vectorized_to.max(end);
            } else if has_inner || start < vectorized_to {
                continue;
            } else {
                let advice = ADVICE.iter().find(|(phrase, _)| diagnostic.message.contains(phrase));
                diagnostic.help = advice.map(|(_, help)| (*help).into());
            }
            self.report.add(format!("{:?} {}", self.file(start), diagnostic.message), diagnostic);
        }
    }
}

/// The branches in loops that leave for an unlikely block, and that guard an access in the same loop.
fn open_checks(function: &Function, Shape { cfg, loops, heats }: &Shape) -> Vec<(Pos, Open)> {
    let (mut homes, mut accesses) = (SecondaryMap::<Value, Option<LoopId>>::new(), OrderedSet::default());
    for (block, data) in cfg.order.iter().map(|&block| (block, &function.blocks[block])) {
        for &value in data.params.iter().chain(&data.insts) {
            homes[value] = loops.innermost(block);
            let inst = &function.values[value];
            if matches!(inst.op, Op::LoadElement(_) | Op::StoreElement(_) | Op::LoadItem | Op::StoreItem | Op::CharCode)
            {
                accesses.insert((inst.pos, homes[value]));
            }
        }
    }
    // Whether the loop computes the value from something that it loads.
    let is_loaded = |value: Value, within: LoopId| {
        const REACH: usize = 32;
        let (mut inputs, mut next) = (OrderedSet::from_iter([value]), 0);
        while let Some(&input) = inputs.get_index(next).filter(|_| next < REACH) {
            next += 1;
            let inst = &function.values[input];
            match inst.op {
                _ if homes[input] != Some(within) => {}
                Op::Param | Op::Assume(_) => inputs.extend(&inst.args),
                op if op.is_pure() => inputs.extend(&inst.args),
                _ => return true,
            }
        }
        false
    };
    let check = |&block| {
        let within = loops.innermost(block).filter(|_| heats[block] == Heat::Normal)?;
        let Terminator::Branch(condition, edges) = &function.blocks[block].terminator else { return None };
        let test = &function.values[*condition];
        let can_fail = edges.iter().any(|edge| heats[edge.block] != Heat::Normal);
        let why = match test.op {
            _ if !can_fail || !accesses.contains(&(test.pos, Some(within))) => return None,
            Op::Prim(Prim::I32LtU | Prim::IndexInBounds) if is_loaded(test.args[0], within) => Open::FromData,
            Op::Prim(Prim::I32LtU | Prim::IndexInBounds) if is_loaded(test.args[1], within) => Open::MovingLength,
            Op::Prim(Prim::I32LtU | Prim::IndexInBounds) => Open::Irregular,
            Op::Prim(Prim::I32Eqz) if function.values[test.args[0]].op == Op::Prim(Prim::IsHole) => Open::Holes,
            Op::Prim(Prim::IsHole) => Open::Holes,
            _ => return None,
        };
        Some((test.pos, why))
    };
    cfg.order.iter().filter_map(check).collect()
}
