//! The kinds that a TypeScript or JSDoc type admits. Types are read as text, and names are not looked up.

use super::Kinds;
use super::facts::Parameter;
use crate::Module;
use swc_common::BytePos;

/// None if the parameter has no type, or one that says nothing here.
pub fn of(module: &Module, statement: BytePos, parameter: &Parameter, name: &str) -> Option<Kinds> {
    let before = |position: BytePos| module.source.text.get(..position.0.checked_sub(module.source.start.0)? as usize);
    let (text, is_optional) = if let Some((text, is_optional)) = module.annotations.get(&parameter.start) {
        (text.as_str(), *is_optional)
    } else if let Some(inline) = doc_comment(before(parameter.start)?).and_then(|doc| tags(doc, "@type").next()) {
        (inline.0, false)
    } else {
        let mut documented = tags(doc_comment(before(statement)?)?, "@param");
        let (text, subject) = documented.find(|(_, subject)| first_name(subject.trim_start_matches('[')) == name)?;
        (text, subject.starts_with('['))
    };
    let kinds = match text.strip_prefix("...") {
        Some(element) => list_of(element),
        None => parse(text)?,
    };
    Some(if is_optional { kinds | Kinds::UNDEFINED } else { kinds })
}

/// The JSDoc comment that `text` ends with.
fn doc_comment(text: &str) -> Option<&str> {
    let text = text.trim_end().strip_suffix("*/")?;
    text[text.rfind("/*")?..].strip_prefix("/**")
}

/// The type of each such tag, and the text after it.
fn tags<'a>(comment: &'a str, tag: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    comment.split(tag).skip(1).filter_map(|rest| {
        let rest = rest.trim_start().strip_prefix('{')?;
        let end = top_level(rest).find(|&(_, character)| character == '}')?.0;
        Some((rest[..end].trim(), rest[end + 1..].trim_start()))
    })
}

fn first_name(text: &str) -> &str {
    text.split(|character: char| character.is_whitespace() || "=]".contains(character)).next().unwrap_or_default()
}

/// The characters that are outside all brackets, and the first that closes one not opened.
fn top_level(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0u32;
    text.char_indices().filter(move |&(index, character)| {
        let is_outside = depth == 0;
        match character {
            '(' | '[' | '{' | '<' => depth += 1,
            '>' if text[..index].ends_with('=') => {}
            ')' | ']' | '}' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_outside
    })
}

fn parse(text: &str) -> Option<Kinds> {
    if top_level(text).any(|(index, _)| text[index..].starts_with("=>")) {
        return Some(Kinds::REFERENCE);
    }
    let (mut kinds, mut start) = (Kinds::default(), 0);
    for end in top_level(text).filter(|&(_, character)| character == '|').map(|bar| bar.0).chain([text.len()]) {
        let member = text[start..end].trim();
        if !member.is_empty() {
            kinds = kinds | parse_member(member)?;
        }
        start = end + 1;
    }
    Some(kinds).filter(|kinds| kinds.0 != 0)
}

fn list_of(element: &str) -> Kinds {
    if element.trim() == "number" { Kinds::NUMBER_ARRAY } else { Kinds::ARRAY }
}

fn parse_member(text: &str) -> Option<Kinds> {
    let text = text.strip_prefix("readonly ").unwrap_or(text);
    if let Some(element) = text.strip_suffix("[]") {
        return Some(list_of(element));
    } else if let Some(present) = text.strip_suffix('=') {
        return Some(parse_member(present)? | Kinds::UNDEFINED);
    } else if let Some(present) = text.strip_prefix('?').filter(|present| !present.is_empty()) {
        return Some(parse_member(present)? | Kinds::NULL);
    } else if let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return parse(inner);
    } else if let Some(items) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return Some(items.split(',').map(list_of).max_by_key(|kinds| kinds.0).unwrap_or(Kinds::ARRAY));
    }
    let (name, argument) = text.split_once('<').map_or((text, ""), |(name, rest)| (name, rest.trim_end_matches('>')));
    Some(match name.trim_end_matches('.') {
        "any" | "unknown" | "*" | "?" | "object" | "Object" | "Iterable" => Kinds::ANY,
        "Array" | "ReadonlyArray" => list_of(argument),
        "ArrayLike" if argument == "number" => Kinds::NUMBER_SEQUENCE,
        "Function" | "Record" => Kinds::REFERENCE,
        "true" | "false" => Kinds::BOOLEAN,
        "void" => Kinds::UNDEFINED,
        _ if text.starts_with('{') || text.starts_with("function(") => Kinds::REFERENCE,
        _ if text.starts_with(['"', '\'', '`']) => Kinds::STRING,
        _ if text.parse::<f64>().is_ok() => Kinds::NUMBER,
        name => Kinds::NAMED.iter().find(|(known, _)| known.split('<').next() == Some(name))?.1,
    })
}
