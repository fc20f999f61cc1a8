//! The table of JavaScript strings, in UTF-16 code units.

use crate::stored_entity;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::hash::BuildHasher;

stored_entity!(StrId, "string");

/// Strings as spans of one arena, so that slices and appends at its end copy nothing.
///
/// Two *interned* strings are equal exactly when their identifiers are. Every string in the IR and in a [`Key`] is
/// interned, and so is every string in a heap that the evaluator has finished with.
///
/// [`Key`]: crate::Key
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Strings {
    #[serde(with = "as_bytes")]
    units: Vec<u16>,
    spans: Vec<(u32, u32)>,
    interned: Vec<StrId>,
    /// Covers `interned[..indexed]`. The rest is added on the next lookup.
    #[serde(skip)]
    by_hash: FxHashMap<u64, SmallVec<[StrId; 2]>>,
    #[serde(skip)]
    indexed: usize,
    /// Unused stretches of the arena, from start to end, that follow the result of a concatenation.
    #[serde(skip)]
    room: FxHashMap<u32, u32>,
}

/// How far a [`Strings`] had grown at some moment.
#[derive(Clone, Copy)]
pub struct StringsMark {
    units: usize,
    spans: usize,
    interned: usize,
}

impl StringsMark {
    /// Whether the string existed by then.
    pub fn covers(self, id: StrId) -> bool {
        (id.as_u32() as usize) < self.spans
    }
}

impl Strings {
    pub fn get(&self, id: StrId) -> &[u16] {
        let (start, end) = self.span(id);
        &self.units[start as usize..end as usize]
    }

    /// The string for a message or a name; lone surrogates are replaced.
    pub fn text(&self, id: StrId) -> String {
        String::from_utf16_lossy(self.get(id))
    }

    /// Adds a string without interning it.
    pub fn add(&mut self, units: &[u16]) -> StrId {
        let start = self.units.len() as u32;
        self.units.extend_from_slice(units);
        self.push_span(start, self.units.len() as u32)
    }

    /// Adds a part of a string without interning it.
    pub fn slice(&mut self, id: StrId, start: u32, end: u32) -> StrId {
        let base = self.span(id).0;
        self.push_span(base + start, base + end)
    }

    /// Adds two strings joined, without interning the result. Appending repeatedly takes amortized time in what is added.
    pub fn concat(&mut self, left: StrId, right: StrId) -> StrId {
        let ((mut start, mut end), (right_start, right_end)) = (self.span(left), self.span(right));
        if end == right_start {
            return self.push_span(start, right_end);
        }
        let added = right_end - right_start;
        let limit = self.room.remove(&end).filter(|&limit| end + added <= limit).unwrap_or_else(|| {
            let (length, moved) = (end - start, self.units.len() as u32);
            self.units.extend_from_within(start as usize..end as usize);
            (start, end) = (moved, moved + length);
            let limit = end + added + if length < 32 { 0 } else { length / 2 };
            self.units.resize(limit as usize, 0);
            limit
        });
        self.units.copy_within(right_start as usize..right_end as usize, end as usize);
        end += added;
        if end < limit {
            self.room.insert(end, limit);
        }
        self.push_span(start, end)
    }

    /// How many code units the arena holds.
    pub fn arena_size(&self) -> usize {
        self.units.len()
    }

    pub fn mark(&self) -> StringsMark {
        StringsMark { units: self.units.len(), spans: self.spans.len(), interned: self.interned.len() }
    }

    /// Forgets every string added since the mark.
    pub fn truncate(&mut self, mark: StringsMark) {
        for index in mark.interned..self.indexed {
            let id = self.interned[index];
            let hash = hash(self.get(id));
            self.by_hash.entry(hash).or_default().retain(|other| *other != id);
        }
        self.indexed = self.indexed.min(mark.interned);
        self.interned.truncate(mark.interned);
        self.spans.truncate(mark.spans);
        self.units.truncate(mark.units);
        self.room.clear();
    }

    fn span(&self, id: StrId) -> (u32, u32) {
        self.spans[id.as_u32() as usize]
    }

    fn push_span(&mut self, start: u32, end: u32) -> StrId {
        self.spans.push((start, end));
        StrId::from_u32(self.spans.len() as u32 - 1)
    }

    pub fn intern(&mut self, text: &str) -> StrId {
        self.intern_units(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn intern_units(&mut self, units: &[u16]) -> StrId {
        self.update_index();
        self.find(units).unwrap_or_else(|| {
            let id = self.add(units);
            self.interned.push(id);
            id
        })
    }

    /// The interned string with the same contents as `id`.
    pub fn canonical(&mut self, id: StrId) -> StrId {
        self.update_index();
        self.find(self.get(id)).unwrap_or_else(|| {
            self.interned.push(id);
            id
        })
    }

    fn find(&self, units: &[u16]) -> Option<StrId> {
        self.by_hash.get(&hash(units))?.iter().copied().find(|&id| self.get(id) == units)
    }

    /// Does what the next lookup would begin with.
    pub fn update_index(&mut self) {
        for &id in &self.interned[self.indexed..] {
            let hash = hash(self.get(id));
            self.by_hash.entry(hash).or_default().push(id);
        }
        self.indexed = self.interned.len();
    }
}

fn hash(units: &[u16]) -> u64 {
    FxBuildHasher.hash_one(units)
}

/// Every compile decodes the arena. Its low bytes come first and then its high ones, which are nearly all zero.
mod as_bytes {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(units: &[u16], serializer: S) -> Result<S::Ok, S::Error> {
        let plane = |index: usize| units.iter().map(move |unit| unit.to_le_bytes()[index]);
        serializer.serialize_bytes(&plane(0).chain(plane(1)).collect::<Vec<_>>())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u16>, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        let (low, high) = bytes.split_at(bytes.len() / 2);
        Ok(low.iter().zip(high).map(|(&low, &high)| u16::from_le_bytes([low, high])).collect())
    }
}
