//! Warnings and remarks about speed. `docs/performance.md` lists them.
//!
//! The optimized code says what is slow and how often it runs, inference says why, and the syntax gives the words to
//! say it in. All three meet at source positions, so the clones of a function share their remarks.

mod dynamic;
mod globals;
mod heap;
mod loops;
mod report;
mod survey;
mod trail;

pub use globals::missing_globals;

use crate::Options;
use jz_frontend::outline::{Extent, Outline, Sort};
use jz_infer::Finding;
use jz_ir::{Diagnostic, Level, Module, Pos, Reachable, Settings, Severity, SourceFile};
use report::Report;
use std::collections::BTreeSet;
use survey::Survey;

/// Whether the settings ask for any of this.
pub fn is_wanted(settings: &Settings) -> bool {
    (settings.warnings || settings.why) && settings.level != Level::O0
}

struct Explainer<'a> {
    module: &'a Module,
    outline: &'a Outline,
    findings: &'a [Finding],
    survey: &'a Survey,
    report: Report<'a>,
    /// The operations that have been called dynamic. That they allocate is a consequence.
    dynamic: BTreeSet<Pos>,
}

/// Adds to the diagnostics, and rewords those of the optimizer.
pub fn explain(
    module: &mut Module,
    outline: &Outline,
    findings: &[Finding],
    options: &Options,
    out: &mut Vec<Diagnostic>,
) {
    // In a command, a position can stand for a chain of inlined calls. The back end needs those back.
    let mut reachable = Reachable::default();
    reachable.extend(module, module.exports.iter().map(|export| export.function).chain(module.start));
    let (program, mut chains) = (&mut module.program, Vec::new());
    let innermost = |pos| program.trace.as_ref().map_or(pos, |trace| trace.innermost(pos));
    for id in reachable.functions {
        for (value, inst) in &mut program.functions[id].values {
            let plain = innermost(inst.pos);
            chains.extend((plain != inst.pos).then(|| (id, value, std::mem::replace(&mut inst.pos, plain))));
        }
    }
    out.iter_mut().for_each(|it| (it.start, it.end) = (innermost(it.start), innermost(it.end)));
    report_on(module, outline, findings, options, out);
    chains.into_iter().for_each(|(id, value, pos)| module.program.functions[id].values[value].pos = pos);
}

fn report_on(module: &Module, outline: &Outline, findings: &[Finding], options: &Options, out: &mut Vec<Diagnostic>) {
    let (survey, report) = (Survey::new(module), Report::new(&module.program.sources, options));
    let mut explainer = Explainer { module, outline, findings, survey: &survey, report, dynamic: BTreeSet::new() };
    explainer.dynamic_operations();
    explainer.exports();
    if options.settings.why {
        explainer.allocations();
        explainer.checks();
        explainer.loops(out.extract_if(.., |diagnostic| diagnostic.severity == Severity::Remark).collect());
    }
    out.extend(explainer.report.finish());
}

fn warning(code: &'static str, (start, end): Extent, message: String) -> Diagnostic {
    Diagnostic::new(Severity::Warning, code, start, end, message)
}

fn remark(code: &'static str, extent: Extent, message: String) -> Diagnostic {
    Diagnostic { severity: Severity::Remark, ..warning(code, extent, message) }
}

fn source_at(sources: &[SourceFile], pos: Pos) -> Option<&SourceFile> {
    sources[..sources.partition_point(|source| source.start <= pos)].last()
}

/// "`a`", "`a` and `b`", or the first few and a count.
fn list(names: &[String]) -> String {
    const SHOWN: usize = 4;
    let mut parts: Vec<_> = names.iter().take(SHOWN).map(|name| format!("`{name}`")).collect();
    parts.extend((names.len() > SHOWN).then(|| format!("{} more", names.len() - SHOWN)));
    match parts.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => parts.concat(),
    }
}

impl Explainer<'_> {
    /// The expression at the position, as the first of these sorts that it is.
    fn extent(&self, pos: Pos, sorts: &[Sort]) -> Extent {
        sorts.iter().find_map(|&sort| self.outline.node(pos, sort)).map_or((pos, pos), |node| node.extent)
    }

    /// The expression that gives the value of the operation at the position, or the start of a long one.
    fn expression(&self, pos: Pos) -> Extent {
        const LONGEST: u32 = 48;
        let (start, end) = self.extent(pos, &[Sort::Call, Sort::Operator, Sort::Literal, Sort::Access, Sort::Store]);
        match self.operand(pos, Sort::Call, 0) {
            _ if start == end => self.head(pos),
            Some((argument, _)) if end.0 - start.0 > LONGEST && argument > pos => (pos, Pos(argument.0 - 1)),
            _ => (start, end),
        }
    }

    /// A function up to the end of its parameters.
    fn head(&self, function: Pos) -> Extent {
        let Some(node) = self.outline.node(function, Sort::Function) else { return (function, function) };
        let end = node.operands.last().map_or(function, |parameter| parameter.1);
        let rest = self.text((end, node.extent.1)).unwrap_or_default();
        let closing = rest.find(')').filter(|&at| node.operands.is_empty() || rest[..at].trim().is_empty());
        (function, Pos(end.0 + closing.map_or(0, |at| at as u32 + 1)))
    }

    fn operand(&self, pos: Pos, sort: Sort, index: usize) -> Option<Extent> {
        self.outline.node(pos, sort)?.operands.get(index).copied()
    }

    fn text(&self, (start, end): Extent) -> Option<&str> {
        let source = source_at(&self.module.program.sources, start)?;
        source.text.get((start.0 - source.start.0) as usize..end.0.checked_sub(source.start.0)? as usize)
    }

    /// The code in backquotes, or other words for it if it is long.
    fn quote(&self, extent: Option<Extent>, otherwise: &str) -> String {
        const LONGEST: usize = 40;
        let text = extent.and_then(|extent| self.text(extent));
        let short = text.filter(|text| (1..=LONGEST).contains(&text.len()) && !text.contains(['\n', '\r', '`']));
        short.map_or(otherwise.into(), |text| format!("`{text}`"))
    }
}
