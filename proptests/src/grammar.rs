//! The notation of the files in `grammar/`.
//!
//! A line `name:` opens a rule, or continues one. Each indented line under it has a weight, optionally `xN` if its code
//! runs about N times, and a template; ` | ` outside brackets separates templates that share the weight. Those after
//! `--` are left out where a program is already deep or long. In a template:
//!
//! | Text | Stands for |
//! |---|---|
//! | `@rule` | An expansion of the rule |
//! | `$kind` | A variable of that kind. Without one in scope, the template is not chosen |
//! | `@rule1`, `$kind1` | The same text each time it appears with that digit |
//! | `#1` | A fresh name, the same each time |
//! | `#1:kind` | That, which is also in scope for the rest of the template |
//! | `#1!kind` | That, which is in scope after the template, up to the next `@end` |
//! | `@end` | Expands `observe_kind`, with `$it`, for each variable that goes out of scope |
//! | `@function` | Nothing; it hides the labels and the `yield` of the enclosing function |
//! | `;; `, `{ `, ` }` | The same with one semicolon and a line break |

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Piece {
    Text(&'static str),
    Rule(&'static str, Option<u8>),
    Variable(&'static str, Option<u8>),
    Fresh(u8),
    /// Brings the fresh name into scope.
    Local(u8, &'static str),
    /// Brings the fresh name into scope after the template.
    Lasting(u8, &'static str),
}

pub struct Production {
    /// Its place among all the productions of the grammar.
    pub number: u32,
    pub weight: u32,
    pub repeats: u32,
    pub is_shallow: bool,
    pub pieces: Vec<Piece>,
    /// The kinds of variable that must be in scope.
    pub needs: Vec<&'static str>,
}

pub type Grammar = FxHashMap<&'static str, Vec<Production>>;

pub fn parse(files: &[&'static str]) -> Grammar {
    let (mut grammar, mut rule, mut is_shallow) = (Grammar::default(), "", true);
    let mut numbers = 0..;
    for line in files
        .iter()
        .flat_map(|file| file.lines())
        .filter(|line| !line.is_empty() && !line.trim_start().starts_with("//"))
    {
        match line.strip_prefix("  ") {
            None => (rule, is_shallow) = (line.trim_end_matches(':'), true),
            Some("--") => is_shallow = false,
            Some(line) => {
                let (weight, rest) = line.split_once(' ').unwrap_or((line, ""));
                let counted = rest.strip_prefix('x').and_then(|rest| rest.split_once(' '));
                let (repeats, rest) =
                    counted.and_then(|(count, rest)| Some((count.parse().ok()?, rest))).unwrap_or((1, rest));
                let templates = alternatives(rest);
                let weight = 1000 * weight.parse::<u32>().expect("a weight") / templates.len() as u32;
                let production = |template| {
                    let pieces = pieces(template);
                    let number = numbers.next().expect("it has no end");
                    Production { number, weight, repeats, is_shallow, needs: needs(&pieces), pieces }
                };
                grammar.entry(rule).or_default().extend(templates.into_iter().map(production));
            }
        }
    }
    grammar
}

fn alternatives(line: &str) -> Vec<&str> {
    let (mut templates, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, byte) in line.bytes().enumerate() {
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        if depth == 0 && line.as_bytes()[index..].starts_with(b" | ") {
            templates.push(&line[start..index]);
            start = index + 3;
        }
    }
    templates.push(&line[start..]);
    templates
}

fn pieces(mut rest: &'static str) -> Vec<Piece> {
    let word = |text: &'static str| {
        text.split_at(text.bytes().take_while(|byte| byte.is_ascii_lowercase() || *byte == b'_').count())
    };
    let digit = |text: &'static str| match text.bytes().next().filter(u8::is_ascii_digit) {
        Some(digit) => (Some(digit), &text[1..]),
        None => (None, text),
    };
    let mut pieces = Vec::new();
    while !rest.is_empty() {
        match *rest.as_bytes() {
            [sigil @ (b'@' | b'$'), b'a'..=b'z', ..] => {
                let (name, after) = word(&rest[1..]);
                let label;
                (label, rest) = digit(after);
                pieces.push(if sigil == b'@' { Piece::Rule(name, label) } else { Piece::Variable(name, label) });
            }
            [b'#', label @ b'0'..=b'9', scope @ (b':' | b'!'), b'a'..=b'z', ..] => {
                let kind;
                (kind, rest) = word(&rest[3..]);
                pieces.extend([
                    Piece::Fresh(label),
                    if scope == b':' { Piece::Local(label, kind) } else { Piece::Lasting(label, kind) },
                ]);
            }
            [b'#', label @ b'0'..=b'9', ..] => {
                pieces.push(Piece::Fresh(label));
                rest = &rest[2..];
            }
            _ => {
                let next = rest.match_indices(['@', '$', '#']).map(|found| found.0).find(|&index| index > 0);
                let text;
                (text, rest) = rest.split_at(next.unwrap_or(rest.len()));
                pieces.push(Piece::Text(text));
            }
        }
    }
    pieces
}

fn needs(pieces: &[Piece]) -> Vec<&'static str> {
    let is_declared =
        |before: &[Piece], kind| before.iter().any(|piece| matches!(piece, Piece::Local(_, other) if *other == kind));
    let need = |(index, piece): (usize, &Piece)| match *piece {
        Piece::Variable(kind, _) if !is_declared(&pieces[..index], kind) => Some(kind),
        _ => None,
    };
    pieces.iter().enumerate().filter_map(need).collect()
}
