//! Diagnostics as people read them.

use crate::positions::{LINE_ENDS, line_starts, shown_name};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use jz_ir::{Diagnostic, OrderedMap, Pos, Severity, SourceFile};
use std::cell::OnceCell;
use std::fmt;
use std::path::Path;

/// How many places of one message get an excerpt, and how many more are listed.
const MARKED: usize = 4;
const LISTED: usize = 40;

#[derive(Clone, Debug)]
pub struct Message {
    pub severity: Severity,
    /// Stable, in kebab case. `syntax` marks what JavaScript calls a `SyntaxError`.
    pub code: &'static str,
    pub text: String,
    pub location: Option<Location>,
    /// The other places of which it says the same.
    pub also: Vec<Location>,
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
    let files = Files::new(sources, directory);
    diagnostics.into_iter().map(|diagnostic| render_one(diagnostic, &files)).collect()
}

fn render_one(diagnostic: Diagnostic, files: &Files) -> Message {
    let Diagnostic { start, end, severity, code, message, also, notes, help } = diagnostic;
    let level = match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Remark => Level::NOTE.with_name("remark"),
    };
    let excerpts = files.excerpts([(start, end)].into_iter().chain(also.iter().copied().take(MARKED - 1)));
    let mut groups = vec![Group::with_title(level.primary_title(&*message).id(code)).elements(excerpts)];
    let also: Vec<_> = also.iter().filter_map(|span| files.locate(span.0)).collect();
    let unmarked = also.get(MARKED - 1..).filter(|rest| !rest.is_empty()).map(list_places);
    groups.extend(unmarked.iter().map(|places| Group::with_title(Level::NOTE.primary_title(places))));
    for (span, note) in &notes {
        groups.push(Group::with_title(Level::NOTE.primary_title(note)).elements(files.excerpts([*span])));
    }
    groups.extend(help.iter().map(|help| Group::with_title(Level::HELP.primary_title(help))));
    let rendered = Renderer::plain().render(&groups);
    let location = files.locate(start);
    Message { severity, code, text: message.clone(), location, also, rendered }
}

/// A file is named once for a run of places in it.
fn list_places(places: &[Location]) -> String {
    let run = |places: &[Location]| {
        let numbers: Vec<_> = places.iter().map(|place| format!("{}:{}", place.line, place.column)).collect();
        format!("{}:{}", places[0].file, numbers.join(", "))
    };
    let runs: Vec<_> = places[..places.len().min(LISTED)].chunk_by(|a, b| a.file == b.file).map(run).collect();
    let more =
        if places.len() > LISTED { format!(" and {} more places", places.len() - LISTED) } else { String::new() };
    format!("also at {}{more}", runs.join("; "))
}

pub struct Files<'a>(Vec<File<'a>>);

struct File<'a> {
    source: &'a SourceFile,
    name: &'a str,
    line_starts: OnceCell<Vec<usize>>,
}

struct Line<'a> {
    file: &'a str,
    number: usize,
    start: Pos,
    text: &'a str,
}

type Excerpt<'a> = Snippet<'a, annotate_snippets::Annotation<'a>>;

impl<'a> Files<'a> {
    pub fn new(sources: &'a [SourceFile], directory: Option<&Path>) -> Self {
        let file = |source| File { source, name: shown_name(source, directory), line_starts: OnceCell::new() };
        Self(sources.iter().map(file).collect())
    }

    pub fn locate(&self, pos: Pos) -> Option<Location> {
        self.line(pos).map(|line| line.location(pos))
    }

    fn line(&self, pos: Pos) -> Option<Line<'a>> {
        let file = self.0[..self.0.partition_point(|file| file.source.start <= pos)].last()?;
        let SourceFile { text, start, .. } = file.source;
        let offset = Some((pos.0 - start.0) as usize).filter(|&offset| offset <= text.len())?;
        let starts = file.line_starts.get_or_init(|| line_starts(text));
        let number = starts.partition_point(|&line_start| line_start <= offset);
        let (from, to) = (starts[number - 1], starts.get(number).copied().unwrap_or(text.len()));
        let text = text[from..to].trim_end_matches(LINE_ENDS);
        Some(Line { file: file.name, number, start: Pos(start.0 + from as u32), text })
    }

    /// The first line of each span, once, with all that start on it marked.
    fn excerpts(&self, spans: impl IntoIterator<Item = (Pos, Pos)>) -> Vec<Excerpt<'a>> {
        let mut lines = OrderedMap::<Pos, (Line, Vec<_>)>::default();
        for span in spans {
            if let Some(line) = self.line(span.0) {
                lines.entry(line.start).or_insert((line, Vec::new())).1.push(span);
            }
        }
        lines.values().map(|(line, spans)| line.excerpt(spans)).collect()
    }
}

impl<'a> Line<'a> {
    fn offset(&self, pos: Pos) -> usize {
        self.text.floor_char_boundary(pos.0.saturating_sub(self.start.0) as usize)
    }

    fn location(&self, pos: Pos) -> Location {
        let column = self.text[..self.offset(pos)].chars().count() + 1;
        Location { file: self.file.into(), line: self.number, column }
    }

    fn excerpt(&self, spans: &[(Pos, Pos)]) -> Excerpt<'a> {
        /// How much of a line to keep after the start of the first span. Minified code has very long ones.
        const REACH: usize = 400;
        let first = self.offset(spans[0].0);
        let shown = &self.text[..self.text.floor_char_boundary(first + REACH)];
        let ranges = spans.iter().map(|&(start, end)| self.offset(start)..self.offset(end.max(start)).min(shown.len()));
        let near = ranges.filter(|range| range.start <= shown.len() && range.start + REACH >= first);
        let markers = near.map(|range| AnnotationKind::Primary.span(range));
        Snippet::source(shown).path(self.file).line_start(self.number).annotations(markers)
    }
}
