//! Pools keep sets of objects small.
//!
//! When a set outgrows [`MAX_SET`], its objects of one family are replaced by that family's *pool*, and so is any
//! that joins the set later. Reading a pool reads all its members and writing it writes them all, but code that holds
//! a member itself keeps its precision.

use super::Analysis;
use super::objects::{Family, KeyClass, Obj, Object, Place, Source};
use crate::sets::SetId;
use crate::types::Type;
use jz_ir::{Kind, OrderedMap};

const MAX_SET: usize = 48;
/// Fewer objects of one family than this stay themselves in an overgrown set.
const MIN_POOLED: usize = 6;
/// A set with this many pools is close to anything at all, and keeps nothing apart.
const MAX_POOLS: usize = 4;

impl Analysis {
    pub fn join_objects(&mut self, a: SetId, b: SetId) -> SetId {
        let union = self.sets.union(a, b);
        // Emission joins too, and must find the pools as inference left them.
        if union == a || self.is_solved {
            return union;
        }
        self.settled_sets.get(&union).copied().unwrap_or_else(|| {
            let merged = self.merge_completed(union);
            let settled = self.settle_set(merged);
            self.settled_sets.insert(union, settled);
            settled
        })
    }

    fn is_pool(&self, object: Obj) -> bool {
        self.objects[object].members().is_some()
    }

    /// Whether the type has so many objects that a clone for exactly these would be no better than any other.
    pub fn is_vast(&self, ty: Type) -> bool {
        self.objects_of(ty).any(|object| self.is_pool(object))
    }

    /// Whether the type is close to anything at all.
    pub fn is_saturated(&self, ty: Type) -> bool {
        self.sets.get(ty.objects).len() >= MAX_POOLS
            && self.objects_of(ty).filter(|&object| self.is_pool(object)).nth(MAX_POOLS - 1).is_some()
    }

    /// Takes a saturated type straight to all that such types have held, where it would get in many small steps.
    pub fn saturate(&mut self, ty: Type) -> Type {
        self.collapse();
        let objects = self.join_objects(self.saturated.objects, ty.objects);
        self.saturated =
            Type { objects, symbols: self.sets.union(self.saturated.symbols, ty.symbols), ..self.saturated };
        self.saturated.with(ty.bits)
    }

    fn settle_set(&mut self, set: SetId) -> SetId {
        let objects: Vec<_> = self.objects_of(Type::objects(set)).collect();
        let pools = objects.iter().filter(|&&object| self.is_pool(object)).count();
        if pools == 0 && objects.len() <= MAX_SET {
            return set;
        }
        let mut families = OrderedMap::<Family, Vec<Obj>>::default();
        objects.iter().for_each(|&object| families.entry(self.objects[object].family()).or_default().push(object));
        let mut settled = Vec::new();
        for (family, members) in families {
            let is_crowded = objects.len() > MAX_SET && members.len() >= MIN_POOLED;
            if is_crowded || pools >= MAX_POOLS || members.iter().any(|&object| self.is_pool(object)) {
                let pool = self.pool(family);
                members.into_iter().filter(|&object| object != pool).for_each(|object| self.add_to_pool(pool, object));
                settled.push(pool.as_u32());
            } else {
                settled.extend(members.iter().map(|object| object.as_u32()));
            }
        }
        self.sets.collect(settled)
    }

    fn pool(&mut self, (kind, is_library): Family) -> Obj {
        *self.objects.pools.entry((kind, is_library)).or_insert_with(|| {
            let writes = Some(self.objects.all.push(Object::new(kind, Source::PoolWrites)));
            self.objects.all.push(Object {
                writes,
                is_library,
                ..Object::new(kind, Source::Pool { members: Vec::new() })
            })
        })
    }

    fn add_to_pool(&mut self, pool: Obj, object: Obj) {
        let object = self.objects.base(object);
        if self.objects[object].pool.is_some() {
            return;
        }
        let writes = self.objects[pool].writes;
        let Source::Pool { members } = &mut self.objects.all[pool].source else { unreachable!("not a pool") };
        members.push(object);
        let member = &mut self.objects.all[object];
        (member.pool, member.writes) = (Some(pool), writes);
        self.newly_pooled.push_back(object);
        self.pooled_calls.is_stale |= self.objects[object].kind == Kind::FUNCTION;
    }

    /// Connects the cells of new members to their pools. Doing it as they join would recurse through the heap.
    pub fn connect_pooled(&mut self) {
        while let Some(object) = self.newly_pooled.pop_front() {
            for (place, cell) in self.objects[object].cells.clone() {
                self.link_to_pool(object, place, cell);
            }
            let classes = KeyClass::ALL.map(Place::Written);
            for place in [Place::Proto, Place::Marks, Place::Length, Place::Inner].into_iter().chain(classes) {
                self.cell(object, place);
            }
            self.reveal_static_places(object, |_, _| true);
        }
    }

    /// Whether an object of one type can be an object of the other.
    pub fn may_share_object(&self, a: Type, b: Type) -> bool {
        // A pool can still gain any object of its family, and nothing would tell this comparison.
        let pool_meets = |a: Type, b: Type| {
            let mut pools = self.objects_of(a).filter(|&object| self.is_pool(object));
            pools
                .any(|pool| self.objects_of(b).any(|other| self.objects[other].family() == self.objects[pool].family()))
        };
        let bases: Vec<_> = self.objects_of(a).map(|object| self.objects.base(object)).collect();
        self.objects_of(b).any(|object| bases.contains(&self.objects.base(object)))
            || pool_meets(a, b)
            || pool_meets(b, a)
    }
}
