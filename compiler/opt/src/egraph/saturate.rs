//! The language, the analysis and the rounds of rewriting.

use crate::rules::facts::Facts;
use crate::rules::{self, Bindings, Rule, Rules, Term, result_ty};
use egg::{Analysis, DidMerge, EGraph, Id, Language};
use jz_ir::{Const, Op, Ty, Value};
use smallvec::SmallVec;

pub const MAX_ROUNDS: usize = 3;
const MAX_NODES: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Node {
    Leaf(Value),
    Constant(Const, Ty),
    Op(Op, Ty, SmallVec<[Id; 3]>),
}

impl Language for Node {
    type Discriminant = Option<Op>;

    fn discriminant(&self) -> Option<Op> {
        if let Self::Op(op, ..) = self { Some(*op) } else { None }
    }

    fn matches(&self, other: &Self) -> bool {
        if let Self::Op(..) = self { self.discriminant() == other.discriminant() } else { self == other }
    }

    fn children(&self) -> &[Id] {
        if let Self::Op(.., children) = self { children } else { &[] }
    }

    fn children_mut(&mut self) -> &mut [Id] {
        if let Self::Op(.., children) = self { children } else { &mut [] }
    }
}

/// The facts of each leaf.
#[derive(Clone)]
pub struct Leaves(Vec<(Value, Facts)>);

pub type Graph = EGraph<Node, Leaves>;

impl Analysis<Node> for Leaves {
    type Data = Facts;

    fn make(graph: &mut Graph, node: &Node, _: Id) -> Facts {
        match *node {
            Node::Leaf(value) => graph.analysis.0.iter().find(|leaf| leaf.0 == value).expect("a known leaf").1,
            Node::Constant(constant, ty) => Facts::of(constant, ty),
            Node::Op(op, ty, ref children) => {
                Facts::of_op(op, ty, &children.iter().map(|&child| graph[child].data).collect::<SmallVec<[_; 3]>>())
            }
        }
    }

    /// Ranges can shrink by one forever round a cycle of classes, so only a new constant counts as news.
    fn merge(&mut self, into: &mut Facts, from: Facts) -> DidMerge {
        let before = std::mem::replace(into, into.meet(&from));
        DidMerge(into.constant != before.constant, into.constant != from.constant)
    }

    fn modify(graph: &mut Graph, class: Id) {
        if let Facts { constant: Some(constant), ty, .. } = graph[class].data {
            let folded = graph.add(Node::Constant(constant, ty));
            graph.union(class, folded);
        }
    }
}

impl rules::Graph for Graph {
    type Id = Id;

    fn facts(&self, class: Id) -> &Facts {
        &self[class].data
    }

    fn operands(&self, class: Id, op: Op) -> impl Iterator<Item = &[Id]> {
        let is_variable = self[class].data.constant.is_none();
        self[class].nodes.iter().filter(move |node| is_variable && node.discriminant() == Some(op)).map(Node::children)
    }
}

/// `tree` is in postorder, with indices for children. Returns the graph and the class of the root.
pub fn saturate(tree: &[Node], rules: &Rules, leaf_facts: impl Fn(Value) -> Facts) -> (Graph, Id) {
    let leaves = tree
        .iter()
        .filter_map(|node| if let Node::Leaf(value) = *node { Some((value, leaf_facts(value))) } else { None });
    let mut graph = Graph::new(Leaves(leaves.collect()));
    let root = graph.add_expr(&tree.to_vec().into());
    graph.rebuild();
    for _ in 0..MAX_ROUNDS {
        let mut changed = false;
        for (class, rule, bindings) in matches(&graph, rules, MAX_NODES) {
            if graph.total_size() < MAX_NODES {
                let result = build(&mut graph, &rule.result, &bindings);
                changed |= graph.union(class, result);
            }
        }
        graph.rebuild();
        if !changed || graph.total_size() >= MAX_NODES {
            break;
        }
    }
    let root = graph.find(root);
    (graph, root)
}

/// Each class with a rule that applies to it. Past `enough`, a rule gives one match for each node.
pub fn matches<'a>(graph: &Graph, rules: &'a Rules, enough: usize) -> Vec<(Id, &'a Rule, Bindings<Id>)> {
    let mut matches = Vec::new();
    for class in graph.classes().filter(|class| class.data.constant.is_none()) {
        for node in &class.nodes {
            for rule in node.discriminant().map_or(&[][..], |op| rules.for_op(op)) {
                rule.search(graph, node.children(), &mut |bindings| {
                    matches.push((class.id, rule, *bindings));
                    matches.len() >= enough
                });
            }
        }
    }
    matches
}

pub fn build(graph: &mut Graph, term: &Term, bindings: &Bindings<Id>) -> Id {
    match term {
        Term::Variable(register) => bindings[*register],
        Term::Literal(constant, ty) => graph.add_uncanonical(Node::Constant(*constant, *ty)),
        Term::Node(op, operands) => {
            let children: SmallVec<[Id; 3]> = operands.iter().map(|operand| build(graph, operand, bindings)).collect();
            graph.add_uncanonical(Node::Op(*op, result_ty(*op, graph[children[children.len() - 1]].data.ty), children))
        }
    }
}
