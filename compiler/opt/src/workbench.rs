//! What `jz rules` and the property tests see of the rewrite rules.

pub use crate::rules::check::Fault;
pub use crate::rules::facts::Facts;
pub use crate::rules::samples::Samples;

use crate::rules::{self, Rule, check, parse};
use jz_ir::{Const, Datum, Pos, Settings};
use std::fmt;

/// The operation whose rules keep a signalling NaN from passing for a reference. Folding cannot check that.
const GUARDED: &str = "box.quiet";

pub struct Listed {
    /// The file that it is in, without the extension; `user` for [`Settings::extra_rules`].
    pub topic: &'static str,
    pub name: String,
    pub text: String,
    /// Other rules are only right because of it.
    pub is_required: bool,
}

pub struct Checked {
    pub name: String,
    /// From 1.
    pub line: usize,
    /// How many samples it held on.
    pub verdict: Result<u32, Fault>,
}

/// What the rules did in a compile with [`Settings::trace_rules`].
#[derive(Default)]
pub struct Trace {
    /// Each rule that the greedy rewriter applied, and where.
    pub firings: Vec<(String, Pos)>,
    pub regions: Vec<Region>,
}

/// An expression that went through the e-graph.
pub struct Region {
    pub pos: Pos,
    pub before: u64,
    pub after: u64,
    /// The leaves that do not change in its loop.
    pub invariants: Vec<String>,
    /// Each term, after the rule that leads to it. The first has none. It is empty if nothing was cheaper.
    pub proof: Vec<(String, String)>,
    pub dot: String,
}

/// The rules that a compile with these settings uses, in the order in which it tries them.
pub fn list(settings: &Settings) -> Vec<Listed> {
    let listed = |(topic, rule): (_, Rule)| Listed {
        topic,
        is_required: rule.text.contains("(may-signal "),
        name: rule.name,
        text: rule.text,
    };
    rules::all(&settings.extra_rules, &settings.disabled_rules).map(listed).collect()
}

/// Checks each of the built-in rules.
pub fn check_built_in() -> Vec<Checked> {
    rules::all("", &[]).map(|(_, rule)| checked(rule)).collect()
}

/// Checks the text of a user's rule file. The error is a line, and what is malformed there.
pub fn check_file(text: &str) -> Result<Vec<Checked>, (usize, String)> {
    let rules = parse::parse(text)?;
    let built_in: Vec<_> = rules::all("", &[]).map(|(_, rule)| rule.text).collect();
    match rules.iter().find(|rule| rule.text.contains(GUARDED) && !built_in.contains(&rule.text)) {
        Some(rule) => {
            Err((rule.line, format!("only built-in rules may use `{GUARDED}`, as no check can tell NaNs apart")))
        }
        None => Ok(rules.into_iter().map(checked).collect()),
    }
}

fn checked(rule: Rule) -> Checked {
    Checked { verdict: check::check(&rule), name: rule.name, line: rule.line }
}

/// A constant as a rule would spell it.
pub(crate) fn spell(constant: Const) -> String {
    match constant {
        Const::I32(value) => value.to_string(),
        Const::I64(value) => format!("{value}i64"),
        Const::F32(bits) => format!("{:?}f32", f32::from_bits(bits)),
        Const::F64(value) => format!("{:?}", value.get()),
        Const::Datum(Datum::Number(value)) => format!("@{:?}", value.get()),
        Const::Datum(Datum::Bool(value)) => value.to_string(),
        Const::Datum(Datum::Object(object)) => object.to_string(),
        Const::Datum(other) => format!("{other:?}").to_lowercase(),
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mistyped => f.write_str("its operands and operations, or its two sides, differ in type"),
            Self::NeverApplies => f.write_str("no sample meets its conditions and gives its left side a value"),
            Self::Counterexample { values, before, after } => {
                let values: Vec<_> = values.iter().map(|(name, value)| format!("{name} = {}", spell(*value))).collect();
                let given = if values.is_empty() { String::new() } else { format!("for {} ", values.join(", ")) };
                let after = after.map_or("has no value".into(), |after| format!("is {}", spell(after)));
                write!(f, "{given}the left side is {} and the right side {after}", spell(*before))
            }
        }
    }
}
