//! The limit on nesting, which lets every stage recurse over the tree.
//!
//! The parser itself recurses, so the text is first scanned for an estimate, whose bound is far above [`MAX_DEPTH`]
//! and well within the compiler's stack. The exact limit is then checked on the tree.

use super::Result;
use jz_ir::{Diagnostic, Pos, Severity, SourceFile};
use swc_common::Spanned;
use swc_ecma_ast::{Expr, Pat, Stmt};
use swc_ecma_visit::{Visit, VisitWith};

/// How deep statements, expressions and patterns may nest. Each link of a chain of operators or `else if` is a level.
pub const MAX_DEPTH: usize = 20_000;
/// How many tokens may belong to constructs that are still open.
const MAX_OPEN_TOKENS: usize = 150_000;
/// What an open bracket counts as, as it takes the parser through all its levels of precedence.
const BRACKET_TOKENS: usize = 8;
/// What an open statement counts as. The parser takes quadratic time over a chain of `else if`, so the bound is tight.
const KEYWORD_TOKENS: usize = MAX_OPEN_TOKENS / MAX_DEPTH;

fn too_deep(at: Pos) -> Box<Diagnostic> {
    let mut error = Diagnostic::new(Severity::Error, "too-deep", at, at, "the code is nested too deeply");
    error.help =
        Some(format!("the limit is {MAX_DEPTH} levels; each link of a chain of operators or `else if` is one"));
    error.into()
}

pub fn check_tree(tree: &impl VisitWith<Depth>) -> Result<()> {
    let mut depth = Depth::default();
    tree.visit_with(&mut depth);
    depth.exceeded_at.map_or(Ok(()), |at| Err(too_deep(at)))
}

#[derive(Default)]
pub struct Depth {
    current: usize,
    exceeded_at: Option<Pos>,
}

impl Depth {
    fn enter(&mut self, node: &(impl VisitWith<Self> + Spanned)) {
        if self.current == MAX_DEPTH {
            self.exceeded_at.get_or_insert_with(|| crate::pos(node.span_lo()));
            return;
        }
        self.current += 1;
        node.visit_children_with(self);
        self.current -= 1;
    }
}

impl Visit for Depth {
    fn visit_expr(&mut self, expr: &Expr) {
        self.enter(expr);
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        self.enter(statement);
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        self.enter(pattern);
    }
}

/// The tokens before this point within one pair of brackets, as totals that include those of the pairs around it.
#[derive(Clone, Copy, Default)]
struct Level {
    /// Up to the start of the current statement.
    before_statement: usize,
    /// Up to the start of the current expression, with the keywords of the statement.
    before_expression: usize,
    total: usize,
    is_substitution: bool,
}

pub fn check_text(source: &SourceFile) -> Result<()> {
    let text = source.text.as_bytes();
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut at, mut last, mut is_new_line): (_, &[u8], _) = (0, b";", false);
    while let Some(&first) = text.get(at) {
        let start = at;
        at += match first {
            b'/' if text.get(at + 1) == Some(&b'/') => length_before(&text[at..], b"\n"),
            b'/' if text.get(at + 1) == Some(&b'*') => length_before(&text[at + 2..], b"*/") + 4,
            b'/' if !ends_operand(last) => regex_length(&text[at..]),
            b'"' | b'\'' => quoted_length(&text[at..], |rest| rest[0] == first || rest[0] == b'\n'),
            b'}' if !level.is_substitution => 1,
            b'`' | b'}' => {
                quoted_length(&text[at..], |rest| rest[0] == b'`' || rest[0] == b'$' && rest.get(1) == Some(&b'{'))
            }
            _ => text[at..].iter().take_while(|&&byte| is_word(byte)).count().max(1),
        };
        let token = &text[start..at.min(text.len())];
        if first.is_ascii_whitespace() || token.starts_with(b"//") || token.starts_with(b"/*") {
            is_new_line |= first == b'\n';
            continue;
        }

        let starts_anew = is_word(first) && !matches!(token, b"else" | b"in" | b"instanceof" | b"as" | b"satisfies");
        if last == b";" && token != b"else" || last == b"}" && (starts_anew || first == b'{') {
            (level.before_expression, level.total) = (level.before_statement, level.before_statement);
        } else if first == b',' || first == b';' || is_new_line && starts_anew && ends_operand(last) {
            level.total = level.before_expression;
        }
        if matches!(first, b')' | b']' | b'}') {
            level = outer.pop().unwrap_or_default();
        }
        level.total += usize::from(!matches!(first, b')' | b']' | b'}' | b'.'));
        if matches!(token, b"if" | b"for" | b"while" | b"do" | b"with") {
            level.before_expression += KEYWORD_TOKENS;
            level.total = level.total.max(level.before_expression);
        }
        let is_substitution = matches!(first, b'`' | b'}') && token.ends_with(b"$");
        if is_substitution || matches!(first, b'(' | b'[' | b'{') {
            outer.push(level);
            let total = level.total + BRACKET_TOKENS;
            level = Level { before_statement: total, before_expression: total, total, is_substitution };
            at += usize::from(is_substitution);
        }
        if level.total > MAX_OPEN_TOKENS {
            return Err(too_deep(Pos(source.start.0 + start as u32)));
        }
        (last, is_new_line) = (if is_substitution { b"(" } else { token }, false);
    }
    Ok(())
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'\\' | b'#' | 0x80..)
}

/// Whether a `/` after the token divides. A wrong guess only blurs the estimate until the end of that line.
fn ends_operand(token: &[u8]) -> bool {
    const PREFIXES: &str = "return typeof case else in of instanceof new delete void throw yield await do";
    match token {
        [b')' | b']' | b'}' | b'"' | b'\'' | b'`', ..] | [b'/', _, ..] => true,
        _ => is_word(token[0]) && !PREFIXES.split(' ').any(|prefix| prefix.as_bytes() == token),
    }
}

fn length_before(text: &[u8], end: &[u8]) -> usize {
    text.windows(end.len()).position(|window| window == end).unwrap_or(text.len())
}

/// Up to and including the first byte after the opening one that is not escaped and that `closes`.
fn quoted_length(text: &[u8], mut closes: impl FnMut(&[u8]) -> bool) -> usize {
    let mut at = 1;
    while at < text.len() && (text[at] == b'\\' || !closes(&text[at..])) {
        at += if text[at..].starts_with(b"\\\r\n") { 3 } else { 1 + usize::from(text[at] == b'\\') };
    }
    at + 1
}

fn regex_length(text: &[u8]) -> usize {
    let mut is_in_class = false;
    quoted_length(text, |rest| {
        is_in_class = rest[0] == b'[' || is_in_class && rest[0] != b']';
        rest[0] == b'\n' || rest[0] == b'/' && !is_in_class
    })
}
