//! Errors that leave no trace in the tree, and so are found in the text of its nodes.

use super::Checker;
use swc_common::{BytePos, Span, Spanned};
use swc_ecma_ast::{ExprStmt, ForStmt, NamedExport};

const LINE_TERMINATORS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

impl Checker<'_> {
    fn between(&self, start: BytePos, end: BytePos) -> &str {
        self.text(Span { lo: start, hi: end })
    }

    fn after(&self, position: BytePos) -> &str {
        self.between(position, BytePos(self.source.start.0 + self.source.text.len() as u32))
    }

    /// In a string, a part of a template or a name.
    pub(super) fn escapes(&mut self, span: Span, allows_octal: bool) {
        let mut rest = self.text(span);
        while let Some((_, escape)) = rest.split_once('\\') {
            let message = match escape.as_bytes() {
                [b'1'..=b'9', ..] | [b'0', b'0'..=b'9', ..] if !allows_octal => "an octal escape is not valid here",
                [b'u', b'{', digits @ ..] if digits.iter().find(|byte| !byte.is_ascii_hexdigit()) == Some(&b'_') => {
                    "an escape cannot have a separator"
                }
                _ => {
                    rest = escape.strip_prefix('\\').unwrap_or(escape);
                    continue;
                }
            };
            return self.fail(span, message);
        }
    }

    pub(super) fn name_spelling(&mut self, name: &str, span: Span) {
        if (span.hi.0 - span.lo.0) as usize > name.len() + 1 {
            self.forbid(name.starts_with(['\u{200c}', '\u{200d}']), span, "a name cannot start with a joiner");
            self.escapes(span, true);
        }
    }

    /// The `get`, `set` or `async` between the start of a method and its key.
    pub(super) fn modifiers(&mut self, start: BytePos, key: Span) {
        let text = self.between(start, key.lo);
        let has_escape =
            text.split(|next: char| next.is_whitespace() || next == '/').take(1).any(|word| word.contains('\\'));
        let is_broken = text
            .strip_prefix("async")
            .is_some_and(|gap| gap.trim_start_matches([' ', '\t']).starts_with(LINE_TERMINATORS));
        self.forbid(has_escape, key, "a keyword cannot contain escapes");
        self.forbid(is_broken, key, "`async` must be on the line of its method");
    }

    pub(super) fn regex_spelling(&mut self, pattern: &str, span: Span) {
        self.forbid(pattern.contains(LINE_TERMINATORS), span, "a regular expression cannot span lines");
    }

    pub(super) fn for_semicolons(&mut self, ForStmt { test, update, body, .. }: &ForStmt) {
        let Some(test) = test.as_ref().map(Spanned::span) else { return };
        let gap = self.between(test.hi, update.as_ref().map_or(body.span_lo(), |update| update.span_lo()));
        self.forbid(!gap.is_empty() && !gap.contains(';'), test, "a `for` loop has two semicolons");
    }

    pub(super) fn statement_start(&mut self, ExprStmt { span, .. }: &ExprStmt) {
        let is_wrong = self.text(*span).strip_prefix("let").is_some_and(|rest| rest.trim_start().starts_with('['));
        self.forbid(is_wrong, *span, "a declaration here needs a block around it");
    }

    pub(super) fn export_end(&mut self, NamedExport { span, .. }: &NamedExport) {
        let next = self.after(span.hi).chars().find(|&next| LINE_TERMINATORS.contains(&next) || !next.is_whitespace());
        let is_open =
            self.text(*span).ends_with('}') && next.is_some_and(|next| !next.is_whitespace() && !"/;".contains(next));
        self.forbid(is_open, *span, "expected `;` after this");
    }
}
