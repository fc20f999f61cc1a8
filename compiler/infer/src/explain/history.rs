//! When each type grew, and which instruction made it. The fixpoint alone cannot tell a cause from its effects, since
//! they feed each other round every loop.

use crate::analysis::cells::CellId;
use crate::analysis::{Analysis, InstanceId, Site};
use crate::types::Type;
use jz_ir::Value;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// What has a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Value(InstanceId, Value),
    Cell(CellId),
}

#[derive(Clone, Copy)]
pub struct Change {
    pub time: u32,
    /// What was being evaluated.
    pub site: Option<Site>,
    /// Without its numbers.
    pub ty: Type,
}

#[derive(Default)]
pub struct History {
    changes: FxHashMap<Holder, SmallVec<[Change; 1]>>,
    clock: u32,
}

impl Analysis {
    #[inline]
    pub fn record(&mut self, holder: Holder, ty: Type) {
        if let Some(history) = &mut self.history {
            history.record(holder, self.site, ty);
        }
    }
}

impl History {
    /// It keeps the first write of a cell, and each change in what something can be that is not a number.
    fn record(&mut self, holder: Holder, site: Option<Site>, ty: Type) {
        if ty.is_empty() || !ty.has_cell() && matches!(holder, Holder::Value(..)) {
            return;
        }
        let (changes, ty) = (self.changes.entry(holder).or_default(), ty.without_numbers());
        if changes.last().is_none_or(|last| last.ty != ty) {
            self.clock += 1;
            changes.push(Change { time: self.clock, site, ty });
        }
    }

    pub fn first(&self, holder: Holder, test: impl Fn(Type) -> bool) -> Option<Change> {
        self.changes.get(&holder)?.iter().copied().find(|change| test(change.ty))
    }
}
