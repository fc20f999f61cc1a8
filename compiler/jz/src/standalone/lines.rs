//! The table with which a program turns a position into a function, a file, a line and a column.
//!
//! It is a string of bytes, which `runtime-js/builtins/host/wasi/trace.js` reads from its start. A row is four times the distance
//! from the last row's position, plus its kind. Numbers are LEB128, and a name is its length and its UTF-8.

use super::paths::Paths;
use crate::positions::line_starts;
use jz_ir::{FuncId, Origin, Pos, Program};

/// In the order in which rows at one position apply.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Row<'a> {
    File(String),
    NextLine,
    Function(&'a str),
    /// The line so far has this many more bytes than UTF-16 units.
    Narrow(u32),
}

pub fn table(program: &Program, functions: &[FuncId], paths: &Paths) -> Vec<u16> {
    let mut rows = function_rows(program, functions);
    for source in &program.sources {
        let at = |offset: usize| source.start.0 + offset as u32;
        rows.push((at(0), Row::File(paths.shown(&source.name))));
        rows.extend(line_starts(&source.text).into_iter().map(|start| (at(start), Row::NextLine)));
        let mut excess = 0;
        for (offset, character) in source.text.char_indices() {
            match character {
                '\u{2028}' | '\u{2029}' => excess = 0,
                _ if !character.is_ascii() => excess += (character.len_utf8() - character.len_utf16()) as u32,
                _ if excess > 0 => rows.push((at(offset), Row::Narrow(std::mem::take(&mut excess)))),
                _ => {}
            }
        }
    }
    rows.sort();

    let (mut table, mut last) = (Vec::new(), 0);
    for (at, row) in &rows {
        let (kind, text, number) = match row {
            Row::NextLine => (0, None, None),
            Row::File(name) => (1, Some(name.as_str()), None),
            Row::Function(name) => (2, Some(*name), None),
            Row::Narrow(excess) => (3, None, Some(*excess)),
        };
        let length = text.map(|text| text.len() as u32);
        let head = (at - std::mem::replace(&mut last, *at)) * 4 + kind;
        [head].into_iter().chain(length).chain(number).for_each(|number| push_number(&mut table, number));
        table.extend(text.unwrap_or_default().bytes().map(u16::from));
    }
    table
}

/// Each place where the code passes from one function to another of a different name. The top level has none.
fn function_rows<'a>(program: &'a Program, functions: &[FuncId]) -> Vec<(u32, Row<'a>)> {
    let mut owners = Vec::new();
    for function in functions.iter().map(|&id| &program.functions[id]).filter(|it| it.traits.origin == Origin::User) {
        let name = if function.pos == Pos::NONE || function.name == "anonymous" {
            ""
        } else {
            function.name.trim_end_matches(".resume")
        };
        let places = function.insts().filter(|(_, inst)| inst.op.may_throw()).map(|(_, inst)| inst.pos);
        owners.extend(places.chain([function.pos]).filter(|&pos| pos != Pos::NONE).map(|pos| (pos.0, name)));
    }
    owners.sort();
    owners.dedup_by_key(|owner| owner.1);
    owners.into_iter().map(|(at, name)| (at, Row::Function(name))).collect()
}

fn push_number(table: &mut Vec<u16>, mut number: u32) {
    while number >= 0x80 {
        table.push((number & 0x7f | 0x80) as u16);
        number >>= 7;
    }
    table.push(number as u16);
}
