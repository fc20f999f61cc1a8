//! The table of JavaScript strings, in UTF-16 code units.

use crate::stored_entity;
use cranelift_entity::PrimaryMap;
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
    units: Vec<u16>,
    spans: PrimaryMap<StrId, (u32, u32)>,
    interned: Vec<StrId>,
    /// Covers `interned[..indexed]`. The rest is added on the next lookup.
    #[serde(skip)]
    by_hash: FxHashMap<u64, SmallVec<[StrId; 2]>>,
    #[serde(skip)]
    indexed: usize,
}

impl Strings {
    pub fn get(&self, id: StrId) -> &[u16] {
        let (start, end) = self.spans[id];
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
        self.spans.push((start, self.units.len() as u32))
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
        self.by_hash.get(&FxBuildHasher.hash_one(units))?.iter().copied().find(|&id| self.get(id) == units)
    }

    fn update_index(&mut self) {
        for &id in &self.interned[self.indexed..] {
            let hash = FxBuildHasher.hash_one(self.get(id));
            self.by_hash.entry(hash).or_default().push(id);
        }
        self.indexed = self.interned.len();
    }
}
