//! Diagnostics as people read them.

use crate::positions::{LINE_ENDS, line_starts, shown_name};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use jz_ir::{Diagnostic, Pos, Severity, SourceFile};
use std::cell::OnceCell;
use std::fmt;
use std::path::Path;

#[derive(Clone, Debug)]
pub struct Message {
    pub severity: Severity,
    /// Stable, in kebab case. `syntax` marks what JavaScript calls a `SyntaxError`.
    pub code: &'static str,
    pub text: String,
    pub location: Option<Location>,
    /// The whole message, with excerpts of the source.
    pub rendered: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
}

/// Why a compile failed. At least one of its messages is an error.
#[derive(Clone, Debug)]
pub struct Failure {
    pub messages: Vec<Message>,
}

impl Failure {
    pub(crate) fn new(code: &'static str, text: String) -> Self {
        let diagnostic = Diagnostic::new(Severity::Error, code, Pos::NONE, Pos::NONE, text);
        Self { messages: render(vec![diagnostic], &[], None) }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.messages.iter().map(|message| &*message.rendered).collect::<Vec<_>>().join("\n\n"))
    }
}

impl std::error::Error for Failure {}

pub fn render(mut diagnostics: Vec<Diagnostic>, sources: &[SourceFile], directory: Option<&Path>) -> Vec<Message> {
    diagnostics.sort();
    diagnostics.dedup();
    let files: Vec<_> = sources.iter().map(|source| File::new(source, directory)).collect();
    diagnostics.into_iter().map(|diagnostic| render_one(diagnostic, &files)).collect()
}

fn render_one(diagnostic: Diagnostic, files: &[File]) -> Message {
    let Diagnostic { start, end, severity, code, message, notes, help } = diagnostic;
    let level = match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Remark => Level::NOTE.with_name("remark"),
    };
    let find = |start, end| files.iter().find_map(|file| file.excerpt(start, end));
    let (location, excerpt) = find(start, end).unzip();
    let mut groups = vec![Group::with_title(level.primary_title(&*message).id(code)).elements(excerpt)];
    for (at, note) in &notes {
        groups.push(Group::with_title(Level::NOTE.primary_title(note)).elements(find(*at, *at).map(|found| found.1)));
    }
    groups.extend(help.iter().map(|help| Group::with_title(Level::HELP.primary_title(help))));
    let rendered = Renderer::plain().render(&groups);
    Message { severity, code, text: message.clone(), location, rendered }
}

struct File<'a> {
    source: &'a SourceFile,
    name: &'a str,
    line_starts: OnceCell<Vec<usize>>,
}

type Excerpt<'a> = Snippet<'a, annotate_snippets::Annotation<'a>>;

impl<'a> File<'a> {
    fn new(source: &'a SourceFile, directory: Option<&Path>) -> Self {
        Self { source, name: shown_name(source, directory), line_starts: OnceCell::new() }
    }

    /// The first line of the span, if it is in this file.
    fn excerpt(&self, start: Pos, end: Pos) -> Option<(Location, Excerpt<'a>)> {
        /// How much of a line to keep after the start of the span. Minified code has very long ones.
        const REACH: usize = 400;
        let text = &self.source.text;
        let offset = start.0.checked_sub(self.source.start.0).map(|at| at as usize).filter(|&at| at <= text.len())?;
        let line_starts = self.line_starts.get_or_init(|| line_starts(text));
        let line = line_starts.partition_point(|&line_start| line_start <= offset);
        let shown = &text[line_starts[line - 1]..text.floor_char_boundary(offset + REACH)];
        let shown = shown.split(LINE_ENDS).next().unwrap_or_default();
        let from = shown.floor_char_boundary(offset - line_starts[line - 1]);
        let to = shown.ceil_char_boundary(from + end.0.saturating_sub(start.0) as usize);
        let location = Location { file: self.name.into(), line, column: shown[..from].chars().count() + 1 };
        let marker = AnnotationKind::Primary.span(from..to);
        Some((location, Snippet::source(shown).path(self.name).line_start(line).annotation(marker)))
    }
}
