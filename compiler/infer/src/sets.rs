//! Interned sets of indices, so that a type is a few words and comparing two is trivial.

use jz_ir::OrderedSet;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SetId(u32);

impl SetId {
    pub const EMPTY: Self = Self(0);

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

pub struct Sets {
    sorted: OrderedSet<Rc<[u32]>>,
    unions: FxHashMap<(SetId, SetId), SetId>,
}

impl Default for Sets {
    fn default() -> Self {
        Self { sorted: OrderedSet::from_iter([Rc::from([])]), unions: FxHashMap::default() }
    }
}

impl Sets {
    pub fn get(&self, id: SetId) -> &[u32] {
        &self.sorted[id.0 as usize]
    }

    /// The members, without borrowing the table.
    pub fn members(&self, id: SetId) -> impl Iterator<Item = u32> + use<> {
        let members = self.sorted[id.0 as usize].clone();
        (0..members.len()).map(move |index| members[index])
    }

    pub fn only(&self, id: SetId) -> Option<u32> {
        match *self.get(id) {
            [only] => Some(only),
            _ => None,
        }
    }

    pub fn intern(&mut self, sorted: &[u32]) -> SetId {
        let index = self.sorted.get_index_of(sorted).unwrap_or_else(|| self.sorted.insert_full(sorted.into()).0);
        SetId(index as u32)
    }

    pub fn collect(&mut self, mut members: Vec<u32>) -> SetId {
        members.sort_unstable();
        members.dedup();
        self.intern(&members)
    }

    pub fn union(&mut self, a: SetId, b: SetId) -> SetId {
        if a == b || b.is_empty() {
            return a;
        }
        if a.is_empty() {
            return b;
        }
        if let Some(&union) = self.unions.get(&(a, b)) {
            return union;
        }
        let union = self.collect([self.get(a), self.get(b)].concat());
        self.unions.insert((a, b), union);
        union
    }

    pub fn filter(&mut self, id: SetId, mut keep: impl FnMut(u32) -> bool) -> SetId {
        let kept: Vec<_> = self.get(id).iter().copied().filter(|&member| keep(member)).collect();
        if kept.len() == self.get(id).len() { id } else { self.intern(&kept) }
    }

    pub fn intersects(&self, a: SetId, b: SetId) -> bool {
        self.get(a).iter().any(|member| self.get(b).binary_search(member).is_ok())
    }
}
