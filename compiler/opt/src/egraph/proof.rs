//! Records a region for the workbench, with egg's proof that its cheapest form equals it.
//!
//! Keeping explanations takes nodes of its own, which would change where saturation stops. So the proof comes from a
//! second graph, after the first has made its choice.

use super::saturate::{self, Graph, Node};
use super::{Choices, Cost};
use crate::rules::Rules;
use crate::workbench::{Region, spell};
use egg::{FlatTerm, Id, Language, RecExpr};
use jz_ir::{Op, OrderedSet, Pos, Value};
use std::fmt;

/// The second graph has all that the first had after as many rounds, and commuted forms too.
const MAX_ROUNDS: usize = saturate::MAX_ROUNDS + 1;

pub struct Outcome<'a> {
    pub tree: &'a [Node],
    pub before: Cost,
    pub graph: &'a Graph,
    pub class: Id,
    pub best: &'a Choices,
}

pub fn region(outcome: &Outcome, pos: Pos, rules: &Rules, leaf_cost: impl Fn(Value) -> Cost) -> Region {
    let &Outcome { tree, before, graph, class, best } = outcome;
    let after = best[usize::from(class)].map_or(before.total, |(after, _)| after.total.min(before.total));
    let leaves = tree.iter().filter_map(|node| if let Node::Leaf(value) = *node { Some(value) } else { None });
    let invariants: OrderedSet<_> = leaves.filter(|&leaf| leaf_cost(leaf).depth < before.depth).collect();
    let choose = |class: Id| graph[class].nodes[best[usize::from(class)].expect("it has a cost").1].clone();
    let proof = (after < before.total)
        .then(|| prove(graph, &tree.to_vec().into(), &choose(class).build_recexpr(choose), rules));
    let (invariants, dot) = (invariants.iter().map(Value::to_string).collect(), graph.dot().to_string());
    Region { pos, before: before.total, after, invariants, proof: proof.unwrap_or_default(), dot }
}

fn prove(first: &Graph, from: &RecExpr<Node>, to: &RecExpr<Node>, rules: &Rules) -> Vec<(String, String)> {
    let mut graph = Graph::new(first.analysis.clone()).with_explanations_enabled();
    let (start, end) = (graph.add_expr_uncanonical(from), graph.add_expr_uncanonical(to));
    let mut names = vec!["commutativity"];
    for _ in 0..MAX_ROUNDS {
        commute(&mut graph);
        if graph.find(start) == graph.find(end) {
            break;
        }
        for (_, rule, bindings) in saturate::matches(&graph, rules, usize::MAX) {
            let [left, right] = [&rule.pattern, &rule.result].map(|term| saturate::build(&mut graph, term, &bindings));
            graph.union_trusted(left, right, rule.name.as_str());
            names.push(&rule.name);
        }
    }
    graph.rebuild();
    if graph.find(start) != graph.find(end) {
        return vec![
            (String::new(), from.to_string()),
            ("rules that took too many rounds to replay".into(), to.to_string()),
        ];
    }
    let mut explanation = graph.explain_id_equivalence(start, end);
    let step = |term: &FlatTerm<Node>| {
        // Any other union is the analysis finding a constant.
        let name = |name: &str| if names.contains(&name) { name.to_owned() } else { "constant folding".into() };
        (rule_in(term).map(name).unwrap_or_default(), print(term))
    };
    explanation.make_flat_explanation().iter().map(step).collect()
}

/// Matching tries both orders of operands by itself, but a proof has to show the step.
fn commute(graph: &mut Graph) {
    graph.rebuild();
    let is_commutative = |node: &&Node| matches!(node, Node::Op(Op::Prim(prim), ..) if prim.is_commutative());
    for node in graph.classes().flat_map(|class| &class.nodes).filter(is_commutative).cloned().collect::<Vec<_>>() {
        let mut swapped = node.clone();
        swapped.children_mut().reverse();
        let (left, right) = (graph.add_uncanonical(node), graph.add_uncanonical(swapped));
        graph.union_trusted(left, right, "commutativity");
    }
    graph.rebuild();
}

fn rule_in(term: &FlatTerm<Node>) -> Option<&'static str> {
    term.forward_rule
        .or(term.backward_rule)
        .map(|rule| rule.as_str())
        .or_else(|| term.children.iter().find_map(rule_in))
}

fn print(term: &FlatTerm<Node>) -> String {
    let operands: String = term.children.iter().map(|child| format!(" {}", print(child))).collect();
    if operands.is_empty() { term.node.to_string() } else { format!("({}{operands})", term.node) }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Leaf(value) => write!(f, "{value}"),
            Self::Constant(constant, _) => f.write_str(&spell(constant)),
            Self::Op(Op::Prim(prim), ..) => f.write_str(prim.name()),
            Self::Op(..) => f.write_str("select"),
        }
    }
}
