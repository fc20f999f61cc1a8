//! The notes that say where something came from.

use super::Explainer;
use jz_frontend::outline::{Extent, Sort};
use jz_infer::{Hop, Start, Trail};
use jz_ir::Pos;

/// How many steps are shown. They are the last one and the first ones.
const SHOWN: usize = 3;

pub type Notes = Vec<(Extent, String)>;

fn contains(outer: Extent, inner: Extent) -> bool {
    outer.0 <= inner.0 && inner.1 <= outer.1
}

impl Explainer<'_> {
    /// From the last step to the first cause. `subject` is what the message itself marks, and `made` says what an
    /// operation that starts the trail does.
    pub(super) fn notes(&self, trail: &Trail, subject: Extent, made: &str) -> Notes {
        let mut notes: Notes = trail.hops.iter().map(|&(pos, hop)| self.hop(pos, hop)).collect();
        let last = notes.last().map_or(subject, |note| note.0);
        notes.extend(
            self.start(&trail.start, last, made).filter(|note| note.0.0 == Pos::NONE || !contains(last, note.0)),
        );
        notes.dedup_by_key(|note| note.0);
        if notes.len() > SHOWN {
            notes.drain(1..=notes.len() - SHOWN);
        }
        notes
    }

    fn hop(&self, pos: Pos, hop: Hop) -> (Extent, String) {
        let stored = || self.operand(pos, Sort::Store, 0).unwrap_or_else(|| self.expression(pos));
        let accessed = || self.extent(pos, &[Sort::Access, Sort::Call]);
        let (extent, text) = match hop {
            Hop::Passed(Some(index)) if let Some(argument) = self.operand(pos, Sort::Call, index) => {
                (argument, "because this call passes it")
            }
            Hop::Passed(_) => (self.expression(pos), "because of this call"),
            Hop::Stored => (stored(), "because it is stored here"),
            Hop::StoredByUnknownKey => (accessed(), "because this write, whose key is unknown, may reach any property"),
            Hop::ReadByUnknownKey => (accessed(), "because this read, whose key is unknown, may find any property"),
            Hop::ReadFromHost => (accessed(), "because this reads an object of the host's, which may hold anything"),
        };
        (extent, text.into())
    }

    fn start(&self, start: &Start, last: Extent, made: &str) -> Option<(Extent, String)> {
        let literals = |text: &String| self.outline.strings.get(text).map_or(&[][..], Vec::as_slice);
        match start {
            Start::Unknown => None,
            Start::Made(pos) => Some((self.expression(*pos), made.into())),
            Start::Literal { function, text } => {
                let rank = |&&literal: &&Extent| (!contains(last, literal), literal.0 < *function);
                Some((*literals(text).iter().min_by_key(rank)?, "because of this string".into()))
            }
            Start::Loaded { name, text } => {
                let stores =
                    name.as_ref().and_then(|name| self.outline.stores.get(name)).map_or(&[][..], Vec::as_slice);
                let values: Vec<_> = stores.iter().filter_map(|&pos| self.operand(pos, Sort::Store, 0)).collect();
                let strings = text.as_ref().map_or(&[][..], literals);
                let extent = match (&values[..], strings) {
                    _ if let Some(&both) = values.iter().find(|value| strings.contains(value)) => both,
                    (_, &[only]) | (&[only], _) => only,
                    _ => Extent::default(),
                };
                let holder = name.as_ref().map_or("an array or a variable".into(), |name| format!("`{name}`"));
                Some((extent, format!("because {holder} holds it once the module has loaded")))
            }
            Start::HostArgument { .. } => {
                let (extent, name) = self.host_parameter(start)?;
                Some((
                    extent,
                    format!(
                        "because the host may pass it as {}",
                        name.map_or("this parameter".into(), |name| format!("`{name}`"))
                    ),
                ))
            }
        }
    }

    /// The parameter of an export at which the trail starts, and its name unless it is a pattern.
    pub(super) fn host_parameter(&self, start: &Start) -> Option<(Extent, Option<&str>)> {
        let &Start::HostArgument { function, index } = start else { return None };
        let extent = self.operand(function, Sort::Function, index).unwrap_or((function, function));
        let name =
            self.text(extent).and_then(|text| text.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c)).next());
        Some((extent, name.filter(|name| !name.is_empty())))
    }
}
