//! Equality saturation with egg, for choices that the greedy rewriter cannot make: which of several equal forms is the
//! cheapest depends on what in them is invariant.
//!
//! - A region is one tree of integer operations in one block. Shared values are its leaves, so a cheaper tree is cheaper
//!   code, and every leaf is available at the root.
//! - Regions hold only total operations. Merging classes would let what a partial one presumes leak to its operand.
//! - Saturation stops at a number of rounds or nodes, never at a time.

mod proof;
mod saturate;

use crate::Context;
use crate::edit::{heats, homes, use_counts};
use crate::rules::facts::Facts;
use cranelift_entity::SecondaryMap;
use egg::{Id, Language};
use jz_ir::cfg::Cfg;
use jz_ir::loops::Loops;
use jz_ir::ssa::Replacements;
use jz_ir::{Block, Function, Heat, Inst, Level, Op, Prim, Ty, Value, Values};
use saturate::{Graph, Node};

/// The most operations in one region.
const MAX_REGION: usize = 16;
/// The most regions in one function.
const MAX_REGIONS: usize = 400;

fn is_member(inst: &Inst) -> bool {
    let is_integer = |ty: &Ty| matches!(ty, Ty::I32 | Ty::I64);
    matches!(inst.op, Op::Prim(prim) if prim.is_speculatable() && is_integer(&inst.ty) && prim.operands().iter().all(is_integer))
}

/// How often an operation runs, by the loop depth of its deepest operand, and what it costs each time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    total: u64,
    depth: u32,
}

impl Cost {
    fn of(op: Op, operands: impl Iterator<Item = Self>) -> Self {
        let (total, depth) =
            operands.fold((0u64, 0), |(total, depth), it| (total.saturating_add(it.total), it.depth.max(depth)));
        let weight: u64 = match op {
            Op::Prim(Prim::I32Mul | Prim::I64Mul) => 3,
            _ => 2,
        };
        Self { total: total.saturating_add(weight << (3 * depth.min(8))), depth }
    }
}

struct Regions {
    homes: SecondaryMap<Value, Block>,
    counts: SecondaryMap<Value, u32>,
    loops: Loops,
    is_taken: SecondaryMap<Value, bool>,
}

pub fn run(function: &mut Function, cx: &mut Context) -> bool {
    let is_for_size = cx.settings.level == Level::Os;
    if !is_for_size && !crate::memory::hoist::has_cycle(function) {
        return false;
    }
    let cfg = Cfg::new(function);
    let (homes, counts, heats) = (homes(function, &cfg), use_counts(function, &cfg), heats(function, &cfg));
    let loops = Loops::of(&cfg);
    let mut regions = Regions { homes, counts, loops, is_taken: SecondaryMap::new() };
    let (mut replacements, mut budget, mut changed) = (Replacements::default(), MAX_REGIONS, false);
    for &block in &cfg.order {
        if !is_for_size && (regions.loops.depth(block) == 0 || heats[block] > Heat::Normal) {
            continue;
        }
        for index in (0..function.blocks[block].insts.len()).rev() {
            let root = function.blocks[block].insts[index];
            if budget == 0 || regions.is_taken[root] || !is_member(&function.values[root]) {
                continue;
            }
            let mut tree = Vec::new();
            let before = regions.collect(function, root, block, &mut tree);
            let operations = tree.iter().filter(|node| matches!(node, Node::Op(..))).count();
            if operations == 1 && !matches!(function.values[root].op, Op::Prim(Prim::I32Mul | Prim::I64Mul)) {
                continue;
            }
            budget -= 1;
            let (graph, class) = saturate::saturate(&tree, &cx.rules, |value| leaf_facts(function, value));
            let best = extract(&graph, |value| regions.leaf_cost(value, block));
            let (pos, outcome) =
                (function.values[root].pos, proof::Outcome { tree: &tree, before, graph: &graph, class, best: &best });
            let region = || proof::region(&outcome, pos, &cx.rules, |value| regions.leaf_cost(value, block));
            cx.rules.trace(|trace| trace.regions.push(region()));
            if best[usize::from(class)].is_some_and(|(after, _)| after.total < before.total) {
                let mut insts = Vec::new();
                replacements.insert(root, build(function, &graph, &best, class, &mut insts));
                insts.iter().for_each(|&inst| function.values[inst].pos = pos);
                function.blocks[block].insts.splice(index..index, insts);
                changed = true;
            }
        }
    }
    if changed {
        replacements.apply(function);
    }
    changed
}

fn leaf_facts(function: &Function, value: Value) -> Facts {
    match function.values[value] {
        Inst { op: Op::Prim(_) | Op::Select, ty, .. } => Facts::unknown(ty),
        Inst { op, ty, .. } => Facts::of_op(op, ty, &[Facts::unknown(ty)]),
    }
}

impl Regions {
    fn leaf_cost(&self, value: Value, block: Block) -> Cost {
        let shared = self.loops.enclosing(self.homes[value]).find(|&id| self.loops.contains(id, block));
        Cost { total: 0, depth: shared.map_or(0, |id| self.loops.loops[id].depth) }
    }

    /// Appends the tree under `value` in postorder, and returns its cost.
    fn collect(&mut self, function: &Function, value: Value, block: Block, tree: &mut Vec<Node>) -> Cost {
        self.collect_within(function, value, block, tree, &mut { MAX_REGION })
    }

    fn collect_within(
        &mut self,
        function: &Function,
        value: Value,
        block: Block,
        tree: &mut Vec<Node>,
        room: &mut usize,
    ) -> Cost {
        let inst = &function.values[value];
        let is_inner = *room == MAX_REGION || *room > 0 && self.counts[value] == 1 && self.homes[value] == block;
        if let Op::Const(constant) = inst.op {
            tree.push(Node::Constant(constant, inst.ty));
            return Cost { total: 0, depth: 0 };
        } else if !is_inner || !is_member(inst) {
            tree.push(Node::Leaf(value));
            return self.leaf_cost(value, block);
        }
        (self.is_taken[value], *room) = (true, *room - 1);
        let operand = |&arg: &Value| (self.collect_within(function, arg, block, tree, room), Id::from(tree.len() - 1));
        let (costs, children): (Vec<_>, _) = inst.args.iter().map(operand).unzip();
        tree.push(Node::Op(inst.op, inst.ty, children));
        Cost::of(inst.op, costs.into_iter())
    }
}

/// For each class, the cost and the index of its cheapest node.
type Choices = Vec<Option<(Cost, usize)>>;

fn extract(graph: &Graph, leaf_cost: impl Fn(Value) -> Cost) -> Choices {
    let mut best: Choices = vec![None; graph.nodes().len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for class in graph.classes() {
            for (index, node) in class.nodes.iter().enumerate() {
                let cost_of = |&child: &Id| best[usize::from(child)].map(|found| found.0);
                let cost = match *node {
                    Node::Leaf(value) => leaf_cost(value),
                    Node::Constant(..) => Cost { total: 0, depth: 0 },
                    Node::Op(op, ..) if node.children().iter().all(|child| cost_of(child).is_some()) => {
                        Cost::of(op, node.children().iter().filter_map(cost_of))
                    }
                    Node::Op(..) => continue,
                };
                if best[usize::from(class.id)].is_none_or(|(known, _)| cost < known) {
                    (best[usize::from(class.id)], changed) = (Some((cost, index)), true);
                }
            }
        }
    }
    best
}

fn build(function: &mut Function, graph: &Graph, best: &Choices, class: Id, insts: &mut Vec<Value>) -> Value {
    let (_, index) = best[usize::from(class)].expect("a chosen node's operands have a cost");
    let (op, ty, args) = match graph[class].nodes[index] {
        Node::Leaf(value) => return value,
        Node::Constant(constant, ty) => (Op::Const(constant), ty, Values::new()),
        Node::Op(op, ty, ref children) => {
            (op, ty, children.iter().map(|&child| build(function, graph, best, child, insts)).collect())
        }
    };
    insts.push(function.make(op, &args, ty, jz_ir::Pos::NONE));
    insts[insts.len() - 1]
}
