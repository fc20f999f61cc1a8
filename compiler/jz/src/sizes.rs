//! Where the bytes of a module go, and why each function of the runtime is there.

use crate::Positions;
use jz_ir::{OrderedMap, Origin, Pos, Program, SourceFile};
use jz_wasm::{Encoded, Shipped};
use std::collections::BTreeMap;
use std::path::Path;

/// So many callers are named at each end of a long chain.
const SHOWN_CALLERS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    /// A function of the program, wherever it was inlined, with the built-ins that were inlined into it.
    Source,
    /// All the copies of a built-in, or of a function of core.
    Runtime,
    /// A section, or code that is no one function's.
    Other,
}

#[derive(Clone, Debug)]
pub struct Size {
    pub part: Part,
    pub name: String,
    pub bytes: usize,
    /// Where a source function is. For the runtime, what first led to it: callers, and then a place in the sources.
    pub reason: String,
}

/// The function that each place in the sources belongs to, which specialization and inlining forget.
pub(crate) struct Owners {
    functions: Vec<(String, Pos)>,
    by_place: BTreeMap<Pos, usize>,
}

impl Owners {
    /// The program's own functions are those from `first` on.
    pub fn new(program: &Program, first: usize) -> Self {
        let own = || program.functions.keys().skip(first).map(|id| &program.functions[id]);
        let mut by_place = BTreeMap::new();
        for (index, function) in own().enumerate() {
            by_place.extend(function.insts().map(|(_, inst)| (inst.pos, index)));
        }
        // A function's own place is also where its parent makes the closure.
        by_place.extend(own().enumerate().map(|(index, function)| (function.pos, index)));
        by_place.remove(&Pos::NONE);
        Self { functions: own().map(|function| (function.name.clone(), function.pos)).collect(), by_place }
    }

    /// `appended` are the sections that were added to the encoded module, which made it `total` bytes.
    pub fn sizes(
        &self,
        encoded: &Encoded,
        appended: Vec<(String, usize)>,
        total: usize,
        sources: &[SourceFile],
        directory: Option<&Path>,
    ) -> Vec<Size> {
        let mut shares = OrderedMap::<(Part, &str, Option<usize>), (usize, &Shipped)>::default();
        for function in &encoded.functions {
            let mut add = |key, bytes: u32| shares.entry(key).or_insert((0, function)).0 += bytes as usize;
            let own = match function.origin {
                None => (Part::Other, "code that functions share", None),
                Some(Origin::User) => (Part::Other, "entries and adapters", None),
                Some(_) => (Part::Runtime, &*function.name, None),
            };
            let row_at = |offset| encoded.positions.partition_point(|row| row.0 < offset);
            let rows = &encoded.positions[row_at(function.bytes.start)..row_at(function.bytes.end)];
            let mut end = function.bytes.end;
            for (index, (offset, pos)) in rows.iter().enumerate().rev() {
                let start = if index == 0 { function.bytes.start } else { *offset };
                let owner = self.by_place.get(pos).or(self.by_place.get(&rows[0].1));
                add(owner.map_or(own, |&it| (Part::Source, &self.functions[it].0, Some(it))), end - start);
                end = start;
            }
        }

        let places = shares.iter().map(|(key, share)| key.2.map_or(share.1.cause, |owner| self.functions[owner].1));
        let places = Positions::new(&(0..).zip(places).collect::<Vec<_>>(), sources, directory);
        let size = |index: u32, part: Part, name: &str, bytes: usize, function: &Shipped| {
            let place = places
                .at(index)
                .map(|at| format!("{}:{}:{}", places.files[at.file as usize].0, at.line + 1, at.column + 1));
            let reason = match part {
                Part::Source => place.unwrap_or_default(),
                Part::Runtime => chain(&function.callers, place),
                Part::Other => String::new(),
            };
            Size { part, name: if name.is_empty() { "(anonymous)" } else { name }.to_owned(), bytes, reason }
        };
        let other = |(name, bytes)| Size { part: Part::Other, name, bytes, reason: String::new() };
        let sections = encoded.sections.iter().cloned().chain(appended).map(other);
        let mut sizes: Vec<_> = (0..)
            .zip(shares)
            .map(|(index, ((part, name, _), (bytes, function)))| size(index, part, name, bytes, function))
            .chain(sections)
            .collect();
        sizes.push(other(("headers".into(), total - sizes.iter().map(|size| size.bytes).sum::<usize>())));
        sizes.sort_by_key(|size| (size.part, std::cmp::Reverse(size.bytes)));
        sizes
    }
}

fn chain(callers: &[String], place: Option<String>) -> String {
    let mut links: Vec<_> = callers.iter().map(|name| if name.is_empty() { "(anonymous)" } else { name }).collect();
    links.dedup();
    if links.len() > 2 * SHOWN_CALLERS + 1 {
        links.splice(SHOWN_CALLERS..links.len() - SHOWN_CALLERS, ["…"]);
    }
    links.extend(place.as_deref());
    if links.is_empty() { "for the host".into() } else { format!("for {}", links.join(" < ")) }
}
