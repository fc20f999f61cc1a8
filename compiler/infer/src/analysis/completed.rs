//! Completed objects: an abstract object together with keys that its constructor is known to have given it.
//!
//! One shares every cell, and its layout, with its *base*, and differs only in that those keys are not absent unless
//! they can be removed. A set holds at most one form of each base.

use super::objects::{Obj, Object, Source};
use super::{Analysis, InstanceId};
use crate::prepare::Body;
use crate::sets::SetId;
use crate::types::Type;
use cranelift_entity::EntitySet;
use jz_ir::{Block, Function, Key, Kind, OrderedMap, Value};

impl Analysis {
    /// The type with which a block's terminator passes on a value.
    pub fn completed_type(&mut self, instance: InstanceId, body: &Body, block: Block, value: Value) -> Type {
        let ty = self.instances[instance].types[value];
        let Some(completion) = body.completions.returns.get(&block).filter(|completion| completion.value == value)
        else {
            return ty;
        };
        let is_live = |block| self.instances[instance].live[body.starts[block] as usize];
        let is_certain = |stores: &[Block]| {
            let (mut seen, mut pending) = (EntitySet::new(), vec![block]);
            while let Some(block) = pending.pop() {
                if is_live(block) && !stores.contains(&block) && seen.insert(block) {
                    pending.extend(body.cfg.predecessors(block));
                }
            }
            !seen.contains(Function::ENTRY)
        };
        let keys: Vec<_> =
            completion.assigned.iter().filter(|(_, stores)| is_certain(stores)).map(|(&key, _)| key).collect();
        let objects = self.objects_of(ty);
        let complete = |object| {
            let all = self.objects[object].completed_keys().iter().chain(&keys).copied().collect();
            self.completed(self.objects.base(object), all).as_u32()
        };
        let objects = objects.map(complete).collect();
        Type { objects: self.sets.collect(objects), ..ty }
    }

    fn completed(&mut self, base: Obj, mut keys: Vec<Key>) -> Obj {
        let object = &self.objects[base];
        keys.retain(|key| !object.initial.keys.contains(key));
        if keys.is_empty() || !matches!(object.source, Source::Runtime) || object.kind != Kind::OBJECT {
            return base;
        }
        keys.sort_unstable();
        keys.dedup();
        let make = || self.objects.all.push(Object::new(Kind::OBJECT, Source::Completed { base, keys: keys.clone() }));
        *self.objects.completed.entry((base, keys.clone())).or_insert_with(make)
    }

    /// Replaces the forms of one base by the form with the keys that they share.
    pub fn merge_completed(&mut self, set: SetId) -> SetId {
        let objects = || self.objects_of(Type::objects(set));
        if objects().all(|object| self.objects.base(object) == object) {
            return set;
        }
        let mut shared = OrderedMap::<Obj, Vec<Key>>::default();
        for object in objects() {
            let keys = self.objects[object].completed_keys();
            shared.entry(self.objects.base(object)).or_insert_with(|| keys.to_vec()).retain(|key| keys.contains(key));
        }
        let merged = shared.into_iter().map(|(base, keys)| self.completed(base, keys).as_u32()).collect();
        self.sets.collect(merged)
    }
}
