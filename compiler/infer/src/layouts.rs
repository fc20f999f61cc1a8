//! Decides which cells the program needs at run time, and gives the needed properties their slots.
//!
//! A cell is needed if reachable code reads it, or a cell that it flows into, without inference having folded the
//! read to a constant. Stores to other cells are dropped and their start-up contents cleared, which is what keeps an
//! unused method, and all that it calls, out of the module.

use crate::analysis::cells::CellId;
use crate::analysis::objects::{Allocation, ENV, Family, INTERCEPTS_READS, KeyClass, Obj, Place, Source};
use crate::analysis::statics::place_of;
use crate::analysis::{Analysis, InstanceId, Roots, Site};
use crate::prepare::Step;
use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use jz_ir::{
    Body, Datum, Flags, Generic, Intrinsic, Key, Kind, Layout, LayoutId, Level, ObjectId, Op, OrderedSet, Slot,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::{Range, RangeInclusive};

/// Properties past this many go in the table.
const MAX_SLOTS: usize = 128;
/// How many slots an object gets for keys that it may only ever be given by a computed write.
const MAX_SPECULATIVE_SLOTS: usize = 24;

pub struct Layouts {
    pub table: PrimaryMap<LayoutId, Layout>,
    /// For the arrays that carry the arguments of an indirect call.
    pub argument_list: LayoutId,
    of: SecondaryMap<Obj, Option<LayoutId>>,
    /// Layouts are numbered by family, so each family is a range of them.
    families: FxHashMap<Family, Range<u32>>,
    slots: FxHashMap<(LayoutId, Key), u32>,
    /// Ranges that hold every layout whose slot for a key is not writable.
    read_only: FxHashMap<Key, Vec<RangeInclusive<u32>>>,
    needed: EntitySet<CellId>,
    enumerated: EntitySet<Obj>,
}

/// Whether emission replaces the instruction's reads by its result.
pub fn is_folded(analysis: &Analysis, site: Site) -> bool {
    use Intrinsic::{GetProto, HasEnumerable, HasOnlyNames, Item, OwnFlags, OwnGetter, OwnSetter, OwnValue};
    let instance = &analysis.instances[site.instance];
    let Step::Inst(value) = instance.body.steps[site.position as usize] else { return false };
    let is_read = matches!(
        instance.body.function.values[value].op,
        Op::LoadGlobal(_)
            | Op::Generic(
                Generic::Get | Generic::Has | Generic::GetSlot { .. } | Generic::LoadVar(_) | Generic::ClosureEnv
            )
            | Op::Intrinsic(GetProto | Item | OwnFlags | OwnValue | OwnGetter | OwnSetter)
            | Op::Intrinsic(HasEnumerable | HasOnlyNames)
    );
    is_read && analysis.constant(instance.types[value]).is_some()
}

fn reachable_instances(analysis: &mut Analysis, roots: &Roots) -> EntitySet<InstanceId> {
    let mut pending = analysis.root_instances(roots);
    let mut reached = EntitySet::new();
    while let Some(instance) = pending.pop() {
        if reached.insert(instance) {
            pending.extend(analysis.instances[instance].calls.values());
        }
    }
    reached
}

/// Makes the cells and objects that the run-time representation needs although no instruction asked for them.
/// Returns the cells that are needed whenever another is.
fn complete(analysis: &mut Analysis) -> Vec<(CellId, CellId)> {
    let (mut implied, mut internal_cells) = (Vec::new(), FxHashMap::<Obj, Vec<_>>::default());
    for object in analysis.objects.all.keys() {
        let data = &analysis.objects[object];
        if data.kind.is_view() {
            analysis.cell(object, Place::Inner);
        }
        // A table cannot hold an internal slot, so each member has those that are written through its pool.
        let data = &analysis.objects[object];
        let Some(writes) = data.writes.filter(|_| data.pool.is_some()) else { continue };
        let cells = analysis.objects[writes].cells.iter().map(|(&place, &cell)| (place, cell));
        let internal = || cells.filter(|(place, _)| matches!(place, Place::Named(Key::Internal(_)))).collect();
        for &(place, written) in internal_cells.entry(writes).or_insert_with(internal).iter() {
            if analysis.cells[written].content.exists() {
                implied.push((written, analysis.cell(object, place)));
            }
        }
    }
    implied
}

/// Once calls share instances, one object of unknown prototype stands for what a site made apart before.
fn likely_keys(analysis: &Analysis) -> FxHashMap<Obj, OrderedSet<Key>> {
    let sites = || {
        let allocations = analysis.objects.allocations.iter().filter(|_| analysis.has_collapsed);
        allocations.filter_map(|(allocation, &object)| match *allocation {
            Allocation::Inst { function, inst, proto, .. } => Some(((function, inst), proto, object)),
            _ => None,
        })
    };
    let mut by_site = FxHashMap::<_, OrderedSet<Key>>::default();
    sites().for_each(|(site, _, object)| by_site.entry(site).or_default().extend(&analysis.objects[object].assigned));
    sites().filter(|(_, proto, _)| proto.is_none()).map(|(site, _, object)| (object, by_site[&site].clone())).collect()
}

impl Layouts {
    pub fn choose(analysis: &mut Analysis, roots: &Roots, level: Level) -> Self {
        let plain = |kind| Layout { kind, slots: Vec::new(), entry: None, is_constructor: false };
        let mut table = PrimaryMap::from_iter([plain(Kind::UNDEFINED)]);
        let argument_list = table.push(plain(Kind::ARRAY));
        let (of, families, slots, read_only, needed, enumerated) = Default::default();
        let mut layouts = Self { table, argument_list, of, families, slots, read_only, needed, enumerated };
        layouts.find_needed(analysis, roots);
        let is_concrete = |object: &Obj| {
            let object = &analysis.objects[*object];
            object.kind != ENV && matches!(object.source, Source::Static(_) | Source::Runtime)
        };
        let mut objects: Vec<_> = analysis.objects.all.keys().filter(is_concrete).collect();
        objects.sort_by_key(|&object| analysis.objects[object].family());
        let likely = likely_keys(analysis);
        for object in objects {
            let slots = layouts.choose_slots(analysis, object, level, likely.get(&object));
            layouts.note_read_only(&slots, analysis.objects[object].kind);
            layouts
                .slots
                .extend(slots.iter().zip(0..).map(|(slot, index)| ((layouts.table.next_key(), slot.key), index)));
            let (kind, is_constructor) = (analysis.objects[object].kind, analysis.is_constructor(object) == Some(true));
            let layout = layouts.table.push(Layout { slots, is_constructor, ..plain(kind) });
            layouts.of[object] = Some(layout);
            let family = layouts.families.entry(analysis.objects[object].family());
            family.or_insert(layout.as_u32()..0).end = layout.as_u32() + 1;
        }
        for object in analysis.objects.all.keys() {
            layouts.of[object] = layouts.of[analysis.objects.base(object)];
        }
        layouts
    }

    fn find_needed(&mut self, analysis: &mut Analysis, roots: &Roots) {
        let reachable = reachable_instances(analysis, roots);
        let mut sources = SecondaryMap::<CellId, SmallVec<[CellId; 2]>>::new();
        complete(analysis).into_iter().for_each(|(cell, implied)| sources[cell].push(implied));
        let mut pending = Vec::new();
        for (id, cell) in &analysis.cells {
            cell.flows.iter().for_each(|&to| sources[to].push(id));
            let is_read = |&(site, at_run_time): &(Site, bool)| {
                // An attempt looks at run time where its helper knows the answer.
                at_run_time
                    && reachable.contains(site.instance)
                    && (analysis.has_collapsed || !is_folded(analysis, site))
            };
            // The collector reads an ephemeron.
            let is_weak = cell.place.is_some_and(|(object, _)| analysis.objects[object].kind == Kind::EPHEMERON);
            if is_weak || cell.readers.iter().any(is_read) {
                pending.push(id);
            }
        }
        while let Some(cell) = pending.pop() {
            if !self.needed.insert(cell) {
                continue;
            }
            pending.extend(&sources[cell]);
            if let Some((object, Place::Keys)) = analysis.cells[cell].place {
                let data = &analysis.objects[object];
                self.enumerated.extend(data.members().unwrap_or_default().iter().copied().chain([object]));
                let is_listed = |place: &Place| match place {
                    Place::Named(key) => !matches!(key, Key::Internal(_)),
                    _ => matches!(place, Place::Written(_)),
                };
                pending.extend(data.cells.iter().filter(|(place, _)| is_listed(place)).map(|(_, &cell)| cell));
            }
        }
    }

    fn note_read_only(&mut self, slots: &[Slot], kind: Kind) {
        let layout = self.table.next_key().as_u32();
        for slot in slots.iter().filter(|slot| !slot.flags.has(Flags::WRITABLE)) {
            let ranges = self.read_only.entry(slot.key).or_default();
            match ranges.last_mut().filter(|last| self.table[LayoutId::from_u32(*last.end())].kind == kind) {
                Some(last) => *last = *last.start()..=layout,
                None => ranges.push(layout..=layout),
            }
        }
    }

    pub fn read_only(&self, key: Key) -> &[RangeInclusive<u32>] {
        self.read_only.get(&key).map_or(&[], |ranges| ranges)
    }

    fn choose_slots(
        &self,
        analysis: &mut Analysis,
        object: Obj,
        level: Level,
        likely: Option<&OrderedSet<Key>>,
    ) -> Vec<Slot> {
        let mut keys = OrderedSet::default();
        if analysis.objects[object].kind == Kind::EPHEMERON {
            keys.extend(["key", "value"].map(|name| Key::Internal(analysis.program.heap.strings.intern(name))));
        }
        let forced = keys.len();
        let data = &analysis.objects[object];
        keys.extend(&data.initial.keys);
        let mut first_flags: FxHashMap<Key, Option<Flags>> =
            data.initial.keys.iter().copied().zip(data.initial.flags.iter().copied()).collect();
        if let Source::Static(members) = &data.source
            && let Datum::Object(first) = members[0]
        {
            let properties = &analysis.program.heap.objects[first].properties;
            keys.extend(properties.keys());
            let data_flags = |flags: Flags| Some(flags).filter(|flags| !flags.has(Flags::ACCESSOR));
            first_flags.extend(properties.iter().map(|(&key, property)| (key, data_flags(property.flags))));
        }
        if analysis.has_collapsed {
            keys.extend(likely.unwrap_or(&data.assigned));
        }
        let certain = keys.len();
        keys.extend(
            data.cells.keys().filter_map(|place| if let Place::Named(key) = place { Some(*key) } else { None }),
        );
        let content = |place| data.cells.get(&place).map(|&cell| analysis.cells[cell].content).unwrap_or_default();
        let is_open =
            [KeyClass::String, KeyClass::Foreign].iter().any(|&class| content(Place::Written(class)).exists());
        // Once types have collapsed, any name can seem to be on any object.
        let max_speculative = if analysis.has_collapsed { 0 } else { MAX_SPECULATIVE_SLOTS };
        // What an exotic object stores need not be what reading it gives.
        let is_exotic = content(Place::Marks).flags & INTERCEPTS_READS != 0;
        let mut slots = Vec::new();
        let mut speculative = 0;
        for (index, key) in keys.into_iter().enumerate() {
            let content = content(Place::Named(key));
            let has_data = content.possible_flags().any(|flags| !flags.has(Flags::ACCESSOR));
            if index >= forced && !(has_data && self.is_needed(analysis, object, Place::Named(key))) {
                continue;
            }
            let is_internal = matches!(key, Key::Internal(_));
            speculative += usize::from(is_open && index >= certain && !is_internal);
            let fits = slots.len() < MAX_SLOTS && speculative <= max_speculative && !is_exotic;
            if is_internal || fits && level != Level::O0 && !matches!(key, Key::Number(_)) {
                let flags = content.only_flags().or(first_flags.get(&key).copied().flatten()).unwrap_or(Flags::PLAIN);
                slots.push(Slot { key, flags });
            }
        }
        slots
    }

    pub fn of(&self, object: Obj) -> LayoutId {
        self.of[object].expect("an object that can exist has a layout")
    }

    pub fn of_family(&self, family: Family) -> Range<u32> {
        self.families[&family].clone()
    }

    pub fn slot(&self, object: Obj, key: Key) -> Option<(u32, Slot)> {
        let &index = self.slots.get(&(self.of[object]?, key))?;
        Some((index, self.table[self.of(object)].slots[index as usize]))
    }

    pub fn is_cell_needed(&self, cell: CellId) -> bool {
        self.needed.contains(cell)
    }

    /// Whether anything reads what is written to the place.
    pub fn is_needed(&self, analysis: &Analysis, object: Obj, place: Place) -> bool {
        let data = &analysis.objects[object];
        let sink = data.writes.filter(|_| data.members().is_some()).unwrap_or(analysis.objects.base(object));
        analysis.objects[sink].cells.get(&place).is_some_and(|&cell| self.needed.contains(cell))
    }

    /// Whether the order of its properties can be observed.
    pub fn is_enumerated(&self, analysis: &Analysis, object: Obj) -> bool {
        self.enumerated.contains(analysis.objects.base(object))
    }

    /// Clears from the start-up heap what nothing reads, and returns the layouts of its objects.
    pub fn prune_heap(&self, analysis: &mut Analysis) -> SecondaryMap<ObjectId, Option<LayoutId>> {
        let mut heap = std::mem::take(&mut analysis.program.heap);
        let mut layout_of = SecondaryMap::new();
        for (&cell, &object) in &analysis.objects.statics.known {
            let is_needed = |place| self.is_needed(analysis, object, place);
            let clear_unless =
                |value: &mut Datum, place| *value = if is_needed(place) { *value } else { Datum::Undefined };
            let id = match cell {
                Datum::Object(id) => id,
                Datum::Env(env) => {
                    heap.envs[env]
                        .iter_mut()
                        .zip(0..)
                        .for_each(|(value, index)| clear_unless(value, Place::Var(index)));
                    continue;
                }
                _ => unreachable!("{cell:?} is not an abstract object"),
            };
            layout_of[id] = self.of[object];
            let concrete = &mut heap.objects[id];
            // Only attempts ask at run time.
            concrete.intercepts *= u8::from(analysis.has_collapsed);
            concrete.proto = concrete.proto.filter(|_| is_needed(Place::Proto));
            concrete.properties.retain(|&key, _| is_needed(place_of(key)));
            match &mut concrete.body {
                Body::Function { env, .. } => clear_unless(env, Place::Inner),
                Body::Array { items, .. } => {
                    for (index, item) in items.iter_mut().enumerate().filter(|(_, item)| **item != Datum::Hole) {
                        clear_unless(item, place_of(Key::Number(jz_ir::Float::new(index as f64))));
                    }
                }
                _ => {}
            }
        }
        analysis.program.heap = heap;
        layout_of
    }
}
