//! The rewrite rules, and matching them in either engine's graph.
//!
//! - Where a rule's pattern is defined and its conditions hold, its result is defined and equal, up to which NaN it is.
//! - A `rule` never makes code worse, and rules do not undo each other, so the greedy rewriter applies them all.
//! - The e-graph also applies the `alternative`s. It holds only total operations, for which rules are equations.

pub mod check;
mod conditions;
pub mod facts;
pub mod parse;
pub mod samples;

use crate::workbench::Trace;
use conditions::Condition;
use facts::Facts;
use jz_ir::{Const, Op, Prim, Settings, Ty};
use std::sync::{Arc, LazyLock, Mutex};

const FILES: &[(&str, &str)] = &[
    ("boxing", include_str!("boxing.rules")),
    ("truncation", include_str!("truncation.rules")),
    ("comparisons", include_str!("comparisons.rules")),
    ("integers", include_str!("integers.rules")),
    ("bits", include_str!("bits.rules")),
    ("floats", include_str!("floats.rules")),
    ("selects", include_str!("selects.rules")),
    ("alternatives", include_str!("alternatives.rules")),
];

const REGISTERS: usize = 12;

/// The values that a match found, by register.
pub type Bindings<Id> = [Id; REGISTERS];

pub enum Term {
    /// By its register.
    Variable(usize),
    Literal(Const, Ty),
    Node(Op, Vec<Term>),
}

/// One test of a compiled pattern.
enum Step {
    /// The register holds a result of `op`, whose operands go in the registers from `first`.
    Node {
        register: usize,
        op: Op,
        first: usize,
    },
    Literal(usize, Const, Ty),
    Constant(usize),
    Same(usize, usize),
}

/// From when on a rule applies.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Phase {
    Always,
    /// After the loop passes, from which its result would hide something.
    Late,
    /// In the e-graph only.
    Alternative,
}

pub struct Rule {
    pub name: String,
    /// All of it, on one line.
    pub text: String,
    pub line: usize,
    pub phase: Phase,
    pub pattern: Term,
    /// Each with its register.
    variables: Vec<(String, usize)>,
    /// The first is for the root.
    steps: Vec<Step>,
    pub result: Term,
    conditions: Vec<(Condition, Term)>,
    /// What the pattern needs among the operands of its root.
    pub needs: Signature,
}

/// A summary of how some values are computed, by which most rules are passed over without a search.
#[derive(Clone, Copy, Default)]
pub struct Signature(u64);

impl Signature {
    pub fn with_constant(self) -> Self {
        Self(self.0 | 1 << 63)
    }

    pub fn with_op(self, op: Op) -> Self {
        Self(self.0 | root_index(op).map_or(0, |index| 1 << (index % 63)))
    }

    pub fn covers(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }
}

/// Values, each of which some operations compute.
pub trait Graph {
    type Id: Copy + Eq;

    fn facts(&self, id: Self::Id) -> &Facts;
    /// The operands of each way to compute the value by `op`.
    fn operands(&self, id: Self::Id, op: Op) -> impl Iterator<Item = &[Self::Id]>;
}

pub struct Rules {
    /// By the operation at the root of the pattern: the primitives, then `select`.
    by_root: Vec<Vec<Rule>>,
    trace: Option<Mutex<Trace>>,
}

/// The rules in `extra` and then the built-in ones, each with its topic. Callers check `extra`: this panics if it is
/// malformed.
pub fn all(extra: &str, disabled: &[String]) -> impl Iterator<Item = (&'static str, Rule)> {
    let parse = |(topic, text)| parse::parse(text).expect("valid rules").into_iter().map(move |rule| (topic, rule));
    let files = FILES.iter().map(|&(topic, text)| (topic, text));
    [("user", extra)].into_iter().chain(files).flat_map(parse).filter(|(_, rule)| !disabled.contains(&rule.name))
}

fn root_index(op: Op) -> Option<usize> {
    match op {
        Op::Prim(prim) => Some(prim as usize),
        Op::Select => Some(Prim::ALL.len()),
        _ => None,
    }
}

impl Rules {
    pub fn new(settings: &Settings) -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Rules>> = LazyLock::new(|| Rules::load(&Settings::default()));
        if Self::are_usual(settings) { BUILT_IN.clone() } else { Self::load(settings) }
    }

    pub fn are_usual(settings: &Settings) -> bool {
        settings.extra_rules.is_empty() && settings.disabled_rules.is_empty() && !settings.trace_rules
    }

    fn load(settings: &Settings) -> Arc<Self> {
        let mut by_root: Vec<_> = (0..=Prim::ALL.len()).map(|_| Vec::new()).collect();
        for (_, rule) in all(&settings.extra_rules, &settings.disabled_rules) {
            let Term::Node(op, _) = rule.pattern else { unreachable!("a pattern is a node") };
            by_root[root_index(op).expect("patterns hold pure operations")].push(rule);
        }
        Arc::new(Self { by_root, trace: settings.trace_rules.then(Mutex::default) })
    }

    /// Works on the trace, if one is kept.
    pub fn trace<T>(&self, work: impl FnOnce(&mut Trace) -> T) -> Option<T> {
        Some(work(&mut self.trace.as_ref()?.lock().expect("one compile has it")))
    }

    pub fn for_op(&self, op: Op) -> &[Rule] {
        root_index(op).map_or(&[], |index| &self.by_root[index])
    }
}

impl Rule {
    /// Calls `found` for each way in which the rule applies to its root operation on `operands`, until that returns true.
    pub fn search<G: Graph>(&self, graph: &G, operands: &[G::Id], found: &mut impl FnMut(&Bindings<G::Id>) -> bool) {
        self.descend(graph, 0, operands, &mut [operands[0]; REGISTERS], found);
    }

    /// Binds the operands of the node that step `at` matched, in each order that is allowed, and goes on.
    fn descend<G: Graph>(
        &self,
        graph: &G,
        at: usize,
        operands: &[G::Id],
        registers: &mut Bindings<G::Id>,
        found: &mut impl FnMut(&Bindings<G::Id>) -> bool,
    ) -> bool {
        let Step::Node { op, first, .. } = self.steps[at] else { unreachable!("only nodes have operands") };
        // This is faster than a copy of unknown length.
        (0..3)
            .filter_map(|index| Some((index, *operands.get(index)?)))
            .for_each(|(index, id)| registers[first + index] = id);
        if self.run(graph, at + 1, registers, found) {
            return true;
        }
        matches!(op, Op::Prim(prim) if prim.is_commutative()) && {
            registers.swap(first, first + 1);
            self.run(graph, at + 1, registers, found)
        }
    }

    fn run<G: Graph>(
        &self,
        graph: &G,
        from: usize,
        registers: &mut Bindings<G::Id>,
        found: &mut impl FnMut(&Bindings<G::Id>) -> bool,
    ) -> bool {
        for (at, step) in self.steps.iter().enumerate().skip(from) {
            let passes = match *step {
                Step::Literal(register, constant, ty) => {
                    let facts = graph.facts(registers[register]);
                    facts.constant == Some(constant) && facts.ty == ty
                }
                Step::Constant(register) => graph.facts(registers[register]).constant.is_some(),
                Step::Same(a, b) => registers[a] == registers[b],
                Step::Node { register, op, .. } => {
                    let mut ways = graph.operands(registers[register], op);
                    return ways.any(|operands| self.descend(graph, at, operands, registers, found));
                }
            };
            if !passes {
                return false;
            }
        }
        let facts = |register: usize| *graph.facts(registers[register]);
        self.conditions.iter().all(|(condition, term)| condition(&term.facts(&facts))) && found(registers)
    }
}

impl Term {
    fn facts(&self, of_register: &impl Fn(usize) -> Facts) -> Facts {
        match self {
            Self::Variable(register) => of_register(*register),
            Self::Literal(constant, ty) => Facts::of(*constant, *ty),
            Self::Node(op, operands) => {
                Facts::of_operands(*op, operands.len(), |index| operands[index].facts(of_register))
            }
        }
    }
}

/// The type of an operation that a rule can hold, given that of its last operand.
pub fn result_ty(op: Op, last_operand: Ty) -> Ty {
    if let Op::Prim(prim) = op { prim.result() } else { last_operand }
}
