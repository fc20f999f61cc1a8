//! Makes a failing input smaller by editing its text. An edit that breaks a program is one that QuickJS rejects.

use crate::generate::lay_out;
use std::collections::HashSet;

/// The cause of a failure without its particulars, which shrinking has to preserve.
pub fn signature(cause: &str) -> String {
    let words = cause.lines().next().unwrap_or_default().split([' ', ',', '[', ']']);
    let is_general = |word: &&str| word.parse::<f64>().is_err() && !word.contains(|c: char| c.is_ascii_digit());
    words.filter(is_general).take(20).collect()
}

/// The shortest text found for which `still_fails` holds, by removing ever shorter runs of characters.
pub fn text(source: &str, mut still_fails: impl FnMut(&str) -> bool) -> String {
    let mut characters: Vec<_> = source.chars().collect();
    loop {
        let before = characters.len();
        let halves =
            std::iter::successors(Some(before / 2), |length| Some(length / 2)).take_while(|&length| length > 4);
        for length in halves.chain([4, 3, 2, 1]) {
            let mut start = 0;
            while start + length <= characters.len() {
                if still_fails(&String::from_iter(characters[..start].iter().chain(&characters[start + length..]))) {
                    characters.drain(start..start + length);
                } else {
                    start += if length > 4 { length / 2 } else { 1 };
                }
            }
        }
        if characters.len() == before {
            return String::from_iter(characters);
        }
    }
}

/// The same for a program with a statement on each line, by removing statements and operations.
pub fn program(source: &str, mut still_fails: impl FnMut(&str) -> bool) -> String {
    let (mut text, mut tried) = (source.to_owned(), HashSet::new());
    loop {
        let before = text.len();
        for edits in [outer_statement_edits, statement_edits, expression_edits] {
            // From the end, since uses have to go before their declarations can.
            let mut position = text.len();
            while let Some(previous) = position.checked_sub(1) {
                position = previous.min(text.len().saturating_sub(1));
                if text.is_char_boundary(position)
                    && let Some(smaller) = edits(&text, position)
                        .into_iter()
                        .find(|edited| edited.len() < text.len() && tried.insert(edited.clone()) && still_fails(edited))
                {
                    text = smaller;
                }
            }
        }
        if text.len() == before {
            return lay_out(&text);
        }
    }
}

/// The position after the bracket that closes the one at `open`.
fn closing(text: &str, open: usize) -> Option<usize> {
    let mut depth = 0;
    let closes = |byte: u8| {
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        depth == 0
    };
    text.bytes().skip(open).position(closes).map(|offset| open + offset + 1)
}

/// The position after the line break that ends the statement at `start`.
fn statement_end(text: &str, start: usize) -> Option<usize> {
    let mut position = start;
    loop {
        match text.as_bytes().get(position)? {
            b'\n' => return Some(position + 1),
            b'(' | b'[' | b'{' => position = closing(text, position)?,
            b')' | b']' | b'}' => return None,
            _ => position += 1,
        }
    }
}

/// Whole functions and loops go first, so that no time is spent inside them.
fn outer_statement_edits(text: &str, start: usize) -> Vec<String> {
    if text[start..].starts_with("   ") { Vec::new() } else { statement_edits(text, start) }
}

/// Removes the statement that starts here, or puts one of its blocks in its place.
fn statement_edits(text: &str, start: usize) -> Vec<String> {
    let starts_line = start == 0 || text.as_bytes()[start - 1] == b'\n';
    let Some(end) = starts_line.then(|| statement_end(text, start)).flatten() else { return Vec::new() };
    let mut kept = vec![""];
    let mut position = start;
    while let Some(open) = text[position..end].find("{\n").map(|offset| position + offset) {
        position = closing(text, open).unwrap_or(end).min(end);
        kept.extend(text.get(open + 2..position - 1).map(|inner| inner.trim_end_matches(' ')));
    }
    kept.into_iter().map(|kept| [&text[..start], kept, &text[end..]].concat()).collect()
}

/// Replaces the parenthesized expression, call or element that starts here by a constant or by one of its operands.
fn expression_edits(text: &str, start: usize) -> Vec<String> {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"._".contains(byte);
    let term_end = |start: usize| {
        let open = start + text.bytes().skip(start).take_while(is_name).count();
        if matches!(text.as_bytes().get(open), Some(b'(' | b'[')) {
            closing(text, open).map(|end| (open, end))
        } else {
            Some((open, open))
        }
    };
    let follows_name =
        start > 0 && (is_name(&text.as_bytes()[start - 1]) || b")]".contains(&text.as_bytes()[start - 1]));
    let Some((open, end)) = term_end(start).filter(|&(open, end)| open < end && !follows_name) else {
        return Vec::new();
    };
    let mut kept = vec!["1"];
    let mut position = open + 1;
    while position < end - 1 {
        let next = term_end(position).map_or(end, |term| term.1);
        kept.extend(text.get(position..next).filter(|term| !term.is_empty()));
        position = next.max(position + 1);
    }
    kept.into_iter().map(|kept| [&text[..start], kept, &text[end..]].concat()).collect()
}
