//! The table behind `LoadKeyed`: for each key a row of slots by layout, overlaid by row displacement.
//!
//! An entry holds its key's number above [`KEY_SHIFT`], so that a lookup can tell it from another row's, and the slot
//! below. See Driesen, "Selector Table Indexing and Sparse Arrays".

use super::Reach;
use jz_ir::Module;

pub const KEY_SHIFT: u32 = 16;
/// A row that fits in none of so many places goes at the end.
const MAX_TRIES: usize = 256;

/// Returns the entries, and for each key the position that its entry for layout 0 would have.
pub fn overlay(module: &Module, reach: &Reach) -> (Vec<u32>, Vec<i64>) {
    let mut rows = vec![Vec::new(); reach.keyed.len()];
    for &layout in &reach.layouts {
        for (slot, index) in module.layouts[layout].slots.iter().zip(0..) {
            if let Some(key) = reach.keyed.get_index_of(&slot.key) {
                rows[key].push((layout.as_u32() as usize, (key as u32 + 1) << KEY_SHIFT | index));
            }
        }
    }
    let (mut entries, mut origins) = (Vec::new(), Vec::new());
    let mut lowest = 0;
    for row in rows {
        let first = row.iter().map(|entry| entry.0).min().unwrap_or(0);
        let is_free = |at: usize| entries.get(at).is_none_or(|&entry| entry == 0);
        lowest = (lowest..).find(|&at| is_free(at)).expect("the table ends");
        let fits = |&start: &usize| row.iter().all(|&(layout, _)| is_free(start + layout - first));
        let start = (lowest..lowest + MAX_TRIES).find(fits).unwrap_or(entries.len());
        for (layout, entry) in row {
            entries.resize(entries.len().max(start + layout - first + 1), 0);
            entries[start + layout - first] = entry;
        }
        origins.push(start as i64 - first as i64);
    }
    (entries, origins)
}
