//! `$ownNames` and `$ownValues`. An object whose keys never change lists them as an array literal would, which lets
//! the optimizer unroll the loop over it and remove it.

use super::body::Operation;
use super::builder::Builder;
use super::operand::{Operand, Repr};
use crate::analysis::objects::{Obj, Place, Source};
use crate::analysis::properties::Receiver;
use jz_ir::{Datum, Intrinsic, Key, Kind};

const MAX_LISTED_OBJECTS: usize = 3;
const MAX_LISTED_NAMES: usize = 12;

impl Builder<'_> {
    pub fn list(&mut self, intrinsic: Intrinsic, operation: &Operation) -> Option<Operand> {
        let Operation { inst, args: &[object], result, .. } = *operation else { unreachable!("one operand") };
        let array = self.made(inst, Kind::ARRAY, None);
        let records: Vec<_> = self.emitter.analysis.objects_of(object.ty).collect();
        let is_worth = self.inlines_fast_paths() && records.len() <= MAX_LISTED_OBJECTS;
        let case = |&record: &Obj| {
            let is_fixed = is_worth && self.fixed_names(record).is_some();
            (Receiver::Object(record), is_fixed.then_some(record))
        };
        let cases: Vec<_> = records.iter().map(case).collect();
        let mut join = self.join(result);
        for (record, block) in self.dispatch(object, &cases) {
            self.block = block;
            let listed = match record.and_then(|record| Some((record, self.fixed_names(record)?))) {
                Some((record, names)) => {
                    let item = |name: Key| match intrinsic {
                        Intrinsic::OwnNames => self.operand(name.datum().expect("a string")),
                        _ => self.slot_value(object, record, name),
                    };
                    let items: Vec<_> = names.into_iter().map(item).collect();
                    Operand::new(self.new_array(array, &items), Repr::Ref, result)
                }
                None => {
                    let [layout, proto] = self.layout_and_proto(array, None);
                    self.call_core(&intrinsic.name()[1..], &[layout, proto, object], result)
                }
            };
            self.arrive(&mut join, Some(listed));
        }
        self.finish(join)
    }

    fn slot_value(&mut self, object: Operand, record: Obj, name: Key) -> Operand {
        let (field, cell) =
            (self.slot_field(record, name).expect("a fixed name has a slot"), self.get(object, Repr::Ref));
        let analysis = &mut self.emitter.analysis;
        let ty = analysis.peek_place(record, Place::Named(name)).value;
        Operand::new(self.load(field, cell), Repr::Any, ty)
    }

    /// The object's keys in their order, if it always has just these, as strings with slots.
    fn fixed_names(&self, record: Obj) -> Option<Vec<Key>> {
        let analysis = &self.emitter.analysis;
        let object = &analysis.objects[analysis.objects.base(record)];
        let mut names: Vec<_> = match (&object.source, object.identity()) {
            (Source::Runtime, _) if object.initial.is_ordered() => object.initial.keys.clone(),
            (_, Some(Datum::Object(id))) => analysis.program.heap.objects[id].properties.keys().copied().collect(),
            _ => return None,
        };
        names.retain(|name| !matches!(name, Key::Internal(_)));
        let is_as_listed = |(place, &cell): (&Place, _)| {
            let content = analysis.cells[cell].content;
            match place {
                Place::Named(Key::Internal(_)) => true,
                Place::Named(name) if names.contains(name) => !content.absent && !content.has_accessor(),
                Place::Named(_) | Place::Written(_) => !content.exists(),
                _ => true,
            }
        };
        let has_slot = |&name: &Key| matches!(name, Key::String(_)) && self.slot_field(record, name).is_some();
        let is_fixed =
            object.kind == Kind::OBJECT && names.iter().all(has_slot) && object.cells.iter().all(is_as_listed);
        (is_fixed && names.len() <= MAX_LISTED_NAMES).then_some(names)
    }
}
