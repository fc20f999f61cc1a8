//! Makes a failing program smaller by editing its text. An edit that breaks the program is one that QuickJS rejects.

use crate::generate::lay_out;

/// The smallest text found for which `still_fails` holds.
pub fn shrink(source: &str, mut still_fails: impl FnMut(&str) -> bool) -> String {
    let mut text = source.to_owned();
    loop {
        let before = text.len();
        for edits in [statement_edits, expression_edits] {
            // From the end, since uses have to go before their declarations can.
            let mut position = text.len();
            while let Some(previous) = position.checked_sub(1) {
                position = previous.min(text.len().saturating_sub(1));
                if text.is_char_boundary(position)
                    && let Some(smaller) = edits(&text, position)
                        .into_iter()
                        .find(|edited| edited.len() < text.len() && still_fails(edited))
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
