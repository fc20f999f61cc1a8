//! Source positions and messages. A message is data; the `jz` crate renders it.

use serde::{Deserialize, Serialize};

/// A byte offset into the user's sources laid end to end. The runtime's code has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pos(pub u32);

impl Pos {
    pub const NONE: Self = Self(0);
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: String,
    /// The position of the first byte of `text`.
    pub start: Pos,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    /// What the optimizer declined, for `--why`.
    Remark,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub start: Pos,
    pub end: Pos,
    pub severity: Severity,
    /// Stable, in kebab case. `syntax` marks what JavaScript calls a `SyntaxError`.
    pub code: &'static str,
    pub message: String,
    /// Other spans of which it says the same.
    pub also: Vec<(Pos, Pos)>,
    /// Other spans that explain this one.
    pub notes: Vec<((Pos, Pos), String)>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: &'static str, start: Pos, end: Pos, message: impl Into<String>) -> Self {
        Self { start, end, severity, code, message: message.into(), also: Vec::new(), notes: Vec::new(), help: None }
    }
}
