//! What `instanceof` and `Array.isArray` tell of a value, where they are the library's own.

use super::Analysis;
use super::objects::{INTERCEPTS_READS, Obj, Place};
use super::properties::Receiver;
use crate::types::*;
use jz_ir::{Datum, Key, Kind, OrderedSet};

impl Analysis {
    /// The values of `ty` for which `callee(value)` can be `holds`.
    pub fn passing_call(&mut self, ty: Type, callee: Type, holds: bool) -> Type {
        if self.constant(callee) != Some(self.helper_value("arrayIsArray")) {
            return ty;
        }
        self.keep_objects(ty, holds, |this, object| match this.objects[object].kind {
            Kind::ARRAY => Some(true),
            _ => (this.marks(object) & INTERCEPTS_READS == 0).then_some(false),
        })
    }

    /// The values of `ty` for which `value instanceof class` can be `holds`.
    pub fn instances_of(&mut self, ty: Type, class: Type, holds: bool) -> Type {
        let Some(prototype) = self.tested_prototype(class).filter(|_| !self.is_saturated(ty)) else { return ty };
        self.keep_objects(ty, holds, |this, object| this.inherits_from(object, prototype))
    }

    /// No primitive passes either test.
    fn keep_objects(&mut self, ty: Type, holds: bool, mut answer: impl FnMut(&mut Self, Obj) -> Option<bool>) -> Type {
        let kept =
            self.objects_of(ty).filter(|&object| answer(self, object) != Some(!holds)).map(Obj::as_u32).collect();
        let objects = self.sets.collect(kept);
        if holds { Type::objects(objects) } else { Type { objects, ..ty } }
    }

    /// What an ordinary `instanceof` looks for.
    fn tested_prototype(&mut self, class: Type) -> Option<Obj> {
        let class = self.only_object(class)?;
        let Datum::Symbol(has_instance) = self.helper_value("symbolHasInstance") else { unreachable!("a symbol") };
        let method = self.peek_value(Receiver::Object(class), Key::Symbol(has_instance))?;
        let [bound_target, prototype] = ["boundTarget", "prototype"].map(|name| self.program.heap.strings.intern(name));
        let is_ordinary = self.objects[class].kind == Kind::FUNCTION
            && self.constant(method) == Some(self.helper_value("ordinaryHasInstanceMethod"))
            && !self.peek_place(class, Place::Named(Key::Internal(bound_target))).exists();
        let prototype = self.peek_value(Receiver::Object(class), Key::String(prototype)).filter(|_| is_ordinary)?;
        self.only_object(prototype).filter(|&prototype| self.objects[prototype].identity().is_some())
    }

    /// None if it may or may not.
    fn inherits_from(&mut self, object: Obj, prototype: Obj) -> Option<bool> {
        let (mut chain, mut next) = (OrderedSet::from_iter([object]), 0);
        let (mut can_find, mut can_miss) = (false, false);
        while let Some(&link) = chain.get_index(next) {
            if self.marks(link) & INTERCEPTS_READS != 0 || self.objects[link].members().is_some() {
                return None;
            }
            let protos = self.peek_place(link, Place::Proto).value;
            can_miss |= protos.has(NULL);
            can_find |= self.objects_of(protos).any(|proto| proto == prototype);
            chain.extend(self.objects_of(protos).filter(|&proto| proto != prototype));
            next += 1;
        }
        (can_find != can_miss).then_some(can_find)
    }
}
