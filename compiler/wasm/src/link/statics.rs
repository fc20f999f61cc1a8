//! Lays out the heap that module initialization left, and the tables that core reads. Every static address that code
//! or data holds comes from here.
//!
//! From low to high: the oddballs, cells that point at no dynamic cell, those that may, tables, and buffers' bytes.

use super::image::Image;
use super::keyed::{self, KEY_SHIFT};
use super::reach::{Reach, key_datum};
use crate::cells::{Cells, VALUE};
use crate::too_large;
use jz_ir::{
    Body, Datum, Diagnostic, Flags, Key, Kind, Layout, Link, Module, Object, ObjectId, OrderedMap, Pos, Property, Range,
};
use rustc_hash::FxHashMap;

/// No item or element lies below this, so an access may move this much of its address into its offset.
pub const FIRST_CELL: u32 = 1024;
const MAX_END: u64 = 1 << 30;
const WORD: u32 = 4;

#[derive(Default)]
pub struct Statics {
    pub image: Image,
    /// Whether anything reads the header, the prototype or the table of an object or a storage.
    pub has_headers: bool,
    /// Where the shadow stack starts.
    pub end: u32,
    pub links: FxHashMap<Link, u32>,
    /// For each key of [`Reach::keyed`], the address of its entry for layout 0.
    pub keyed_rows: Vec<u32>,
    addresses: FxHashMap<Datum, u32>,
    bytes: FxHashMap<ObjectId, u32>,
}

impl Statics {
    pub fn new(module: &Module, cells: &Cells, reach: &Reach) -> Result<Self, Box<Diagnostic>> {
        if reach.layouts.iter().any(|&layout| module.layouts[layout].slots.len() > i16::MAX as usize) {
            return Err(too_large(Pos::NONE, "an object has more than 32,767 properties that the program names"));
        }
        if reach.keyed.len() >= 1 << KEY_SHIFT {
            return Err(too_large(Pos::NONE, "the program reads more than 65,535 property names of mixed objects"));
        }
        let statics = Self { has_headers: reach.needs_headers(module), ..Self::default() };
        let mut placer = Placer { module, cells, reach, statics, next: FIRST_CELL.into() };
        placer.place_oddballs();
        reach.cells.iter().for_each(|&cell| placer.place_leaf(cell));
        placer.place_traced();
        placer.place_layout_tables();
        placer.place_keyed();
        placer.place_link(Link::NarrowCharStrings, (cells.narrow + 1) * cells.char_string_size + cells.header);
        placer.place_link(Link::FreeLists, 32 * WORD);
        placer.place_bytes();
        placer.place_relocations();
        placer.place_link(Link::CharStrings, (cells.wide + 1) * cells.char_string_size + cells.header);
        if placer.next > MAX_END {
            return Err(too_large(Pos::NONE, "the module's initial heap takes more than 1 GiB"));
        }
        Ok(Self { end: placer.next as u32, ..placer.statics })
    }

    /// The datum as a `ref`. The hole is undefined.
    pub fn address(&self, cells: &Cells, datum: Datum) -> u32 {
        match datum {
            Datum::Undefined | Datum::Hole => 0,
            Datum::Null => cells.null_address,
            Datum::Bool(flag) => cells.false_address + u32::from(flag),
            _ => self.addresses[&datum],
        }
    }

    /// Whether it is a cell whose address is an offset from the base of a relocatable module.
    pub fn is_relocated(datum: Datum) -> bool {
        !matches!(datum, Datum::Undefined | Datum::Hole | Datum::Null | Datum::Bool(_) | Datum::Number(_))
    }

    /// The datum as an `any`.
    pub fn bits(&self, cells: &Cells, datum: Datum) -> u64 {
        match datum {
            Datum::Number(number) => number.get().to_bits(),
            Datum::Hole => cells.hole(),
            _ => cells.boxed(self.address(cells, datum)),
        }
    }

    /// The address of the first byte of a buffer or view. Code that never runs may ask it of another object.
    pub fn data(&self, module: &Module, id: ObjectId) -> u32 {
        match module.program.heap.objects[id].body {
            Body::View { buffer, offset, .. } => self.bytes[&buffer].wrapping_add(offset),
            Body::Buffer { .. } => self.bytes[&id],
            _ => 0,
        }
    }
}

struct Placer<'a> {
    module: &'a Module,
    cells: &'a Cells,
    reach: &'a Reach,
    statics: Statics,
    next: u64,
}

impl Placer<'_> {
    /// Past the limit, which is reported at the end, all gets the same address.
    fn reserve(&mut self, size: u32) -> u32 {
        let address = self.next;
        self.next += u64::from(size).next_multiple_of(VALUE.into());
        if self.next > MAX_END { 0 } else { address as u32 }
    }

    fn place_link(&mut self, link: Link, size: u32) -> Option<u32> {
        let address = self.reach.links.contains(&link).then(|| self.reserve(size))?;
        self.statics.links.insert(link, address);
        Some(address)
    }

    /// A cell without a prefix, whose fields end at the offset `end`.
    fn leaf(&mut self, end: u32, header: u64) -> u32 {
        let cell = self.reserve(end - self.cells.header).saturating_sub(self.cells.header);
        self.statics.image.value(cell + self.cells.header, header);
        cell
    }

    fn store(&mut self, address: u32, datum: Datum) {
        let bits = self.statics.bits(self.cells, datum);
        self.statics.image.value(address, bits);
        self.statics.image.relocations.extend(Statics::is_relocated(datum).then_some(address));
    }

    fn store_ref(&mut self, address: u32, datum: Datum) {
        let cell = self.statics.address(self.cells, datum);
        self.statics.image.word(address, cell);
        self.statics.image.relocations.extend(Statics::is_relocated(datum).then_some(address));
    }

    fn place_oddballs(&mut self) {
        for (datum, kind) in
            [(Datum::Null, Kind::NULL), (Datum::Bool(false), Kind::BOOLEAN), (Datum::Bool(true), Kind::BOOLEAN)]
        {
            if self.reach.reads_kinds {
                let cell = self.statics.address(self.cells, datum);
                self.statics.image.write(cell + self.cells.kind, &[kind.0]);
            }
        }
        if self.reach.links.contains(&Link::EmptyStorage) {
            let storage = self.leaf(self.cells.items, self.cells.storage_header(0));
            self.statics.links.insert(Link::EmptyStorage, storage);
        }
    }

    fn place_leaf(&mut self, datum: Datum) {
        let (heap, cells) = (&self.module.program.heap, self.cells);
        let cell = match datum {
            _ if self.statics.addresses.contains_key(&datum) => return,
            Datum::String(string) => {
                let units = heap.strings.get(string);
                let is_wide = cells.is_wide(units);
                let bytes = units.iter().flat_map(|unit| unit.to_le_bytes().into_iter().take(1 + usize::from(is_wide)));
                let bytes: Vec<_> = bytes.collect();
                let header = cells.header_bits(0, Kind::STRING, if is_wide { cells.wide } else { cells.narrow });
                let cell = self.leaf(cells.own_units + bytes.len() as u32, header);
                self.statics.image.word(cell + cells.string_length, units.len() as u32);
                self.statics.image.address(cell + cells.units, cell + cells.own_units);
                self.statics.image.write(cell + cells.own_units, &bytes);
                cell
            }
            Datum::Symbol(symbol) => {
                let symbol = &heap.symbols[symbol];
                self.place_leaf(symbol.description);
                let cell = self.leaf(cells.description + WORD, cells.header_bits(0, Kind::SYMBOL, symbol.tag.into()));
                self.store_ref(cell + cells.description, symbol.description);
                cell
            }
            Datum::BigInt(bigint) => {
                let bigint = &heap.bigints[bigint];
                let count = bigint.digits.len() as u32;
                let header = cells.header_bits(0, Kind::BIGINT, bigint.negative.into());
                let cell = self.leaf(cells.digits + count * WORD, header);
                self.statics.image.word(cell + cells.digit_count, count);
                let bytes: Vec<_> = bigint.digits.iter().flat_map(|digit| digit.to_le_bytes()).collect();
                self.statics.image.write(cell + cells.digits, &bytes);
                cell
            }
            Datum::Number(_) => {
                let cell = self.leaf(cells.number_value + VALUE, cells.header_bits(0, Kind::NUMBER, 0));
                self.store(cell + cells.number_value, datum);
                cell
            }
            _ => return,
        };
        self.statics.addresses.insert(datum, cell);
    }

    fn layout(&self, id: ObjectId) -> (u32, &'_ Layout) {
        let layout = self.module.layout_of[id].expect("every reachable object has a layout");
        (layout.as_u32(), &self.module.layouts[layout])
    }

    fn storage(&mut self, capacity: usize) -> u32 {
        let cell = self.reserve(self.cells.items + capacity as u32 * VALUE);
        self.statics.image.value(cell + self.cells.header, self.cells.storage_header(capacity));
        cell
    }

    fn fill_storage(&mut self, storage: u32, items: &[Datum]) {
        for (&item, index) in items.iter().zip(0..) {
            self.store(storage + self.cells.items + index * VALUE, item);
        }
    }

    fn storage_of(&mut self, items: &[Datum]) -> u32 {
        let storage = self.storage(items.len());
        self.fill_storage(storage, items);
        storage
    }

    fn store_storage(&mut self, address: u32, items: &[Datum]) {
        let storage = self.storage_of(items);
        self.statics.image.value(address, self.cells.boxed(storage));
        self.statics.image.relocations.push(address);
    }

    fn place_traced(&mut self) {
        let heap = &self.module.program.heap;
        self.statics.links.insert(Link::TracedStart, self.next as u32);
        for &datum in &self.reach.cells {
            let cell = match datum {
                Datum::Env(env) => self.storage(heap.envs[env].len()),
                Datum::Object(id) => self.reserve(self.cells.slots + self.layout(id).1.slots.len() as u32 * VALUE),
                _ => continue,
            };
            self.statics.addresses.insert(datum, cell);
        }
        for &datum in &self.reach.cells {
            match datum {
                Datum::Env(env) => self.fill_storage(self.statics.addresses[&datum], &heap.envs[env]),
                Datum::Object(id) => self.fill_object(self.statics.addresses[&datum], id),
                _ => {}
            }
        }
        self.statics.links.insert(Link::TracedEnd, self.next as u32);
    }

    fn fill_object(&mut self, cell: u32, id: ObjectId) {
        let (module, cells) = (self.module, self.cells);
        let object = &module.program.heap.objects[id];
        let index = self.layout(id).0;
        let layout = &module.layouts[jz_ir::LayoutId::from_u32(index)];
        if self.statics.has_headers {
            self.statics.image.value(cell + cells.header, cells.object_header(index, layout));
        }
        if self.reach.assumed.reads_protos {
            self.store_ref(cell + cells.proto, object.proto.map_or(Datum::Null, Datum::Object));
        }
        for (slot, index) in layout.slots.iter().zip(0..) {
            let property = object.properties.get(&slot.key).filter(|property| !property.flags.has(Flags::ACCESSOR));
            self.store(cell + cells.slots + index * VALUE, property.map_or(Datum::Hole, |property| property.value));
        }
        if self.reach.assumed.reads_keys {
            self.fill_table(cell, object, layout);
        }
        match object.body {
            Body::Ordinary => {}
            Body::Function { env, .. } => {
                self.store_ref(cell + cells.partner, env);
                self.statics.image.word(cell + cells.entry, self.reach.entry_field(layout));
            }
            Body::Array { ref items, length } => {
                let storage = self.storage_of(items);
                self.statics.image.address(cell + cells.partner, storage);
                self.statics.image.word(cell + cells.count, items.len() as u32);
                self.statics.image.word(cell + cells.length, length);
            }
            Body::Buffer { length, .. } => self.statics.image.word(cell + cells.size, length),
            Body::View { buffer, offset, length } => {
                let Body::Buffer { length: size, .. } = module.program.heap.objects[buffer].body else {
                    unreachable!("a view has a buffer")
                };
                let room = size.saturating_sub(offset) >> object.kind.view_shift();
                self.store_ref(cell + cells.partner, Datum::Object(buffer));
                self.statics.image.word(cell + cells.size, length.unwrap_or(room));
                self.statics.image.word(cell + cells.tracks, length.is_none().into());
            }
        }
    }

    /// Gives the object a table, unless its layout describes its properties.
    fn fill_table(&mut self, cell: u32, object: &Object, layout: &Layout) {
        let cells = self.cells;
        let listed = object.properties.iter().filter(|(key, _)| !matches!(key, Key::Internal(_)));
        let mut listed: Vec<(&Key, &Property)> = listed.filter(|(_, property)| property.value != Datum::Hole).collect();
        let mut rest = layout.slots.iter();
        let mut suits = |(&key, property): (&Key, &Property)| {
            !property.flags.has(Flags::ACCESSOR) && rest.any(|slot| slot.key == key && slot.flags == property.flags)
        };
        if object.intercepts == 0 && listed.iter().all(|&entry| suits(entry)) {
            return;
        }
        let slotted: OrderedMap<_, _> = layout.slots.iter().map(|slot| slot.key).zip(0u16..).collect();
        // `TABLE_TRAITS`: what the object intercepts, and whether a key is a number.
        let traits = object.intercepts | u8::from(listed.iter().any(|(key, _)| matches!(key, Key::Number(_)))) << 2;
        let items =
            if self.reach.reads_indexed && object.kind == Kind::OBJECT { take_items(&mut listed) } else { Vec::new() };
        let (count, room) = (listed.len() as u32, listed.len().next_power_of_two() as u32);
        let table =
            self.storage(((cells.table_entries - cells.items + room * (cells.entry_size + 2 * WORD)) / VALUE) as _);
        self.statics.image.address(cell + cells.table, table);
        if !items.is_empty() {
            self.store_storage(table + cells.table_indexed, &items);
        }
        self.statics.image.write(table + cells.detail, &[traits]);
        for (field, number) in [(cells.table_used, count), (cells.table_live, count), (cells.table_room, room)] {
            self.statics.image.word(table + field, number);
        }
        for ((&key, property), index) in listed.into_iter().zip(0..) {
            let entry = table + cells.table_entries + index * cells.entry_size;
            self.store(entry + cells.entry_key, key_datum(key).expect("internal slots are not listed"));
            self.statics.image.word(entry + cells.entry_flags, property.flags.0.into());
            if let Some(slot) = slotted.get(&key) {
                self.statics.image.write(entry + cells.entry_slot, &slot.to_le_bytes());
            }
            if property.flags.has(Flags::ACCESSOR) {
                self.store_storage(entry + cells.entry_value, &[property.value, property.setter]);
            } else {
                let value = if slotted.contains_key(&key) { Datum::Hole } else { property.value };
                self.store(entry + cells.entry_value, value);
            }
        }
    }

    /// The bytes in a table with a word for each layout in use.
    fn row_size(&self) -> u32 {
        self.reach.layouts.iter().map(|layout| layout.as_u32() + 1).max().unwrap_or(1) * WORD
    }

    fn place_layout_tables(&mut self) {
        let (layouts, cells) = (&self.module.layouts, self.cells);
        if !self.statics.has_headers {
            self.statics.links.insert(Link::LayoutHeaders, 0);
        } else if let Some(table) = self.place_link(Link::LayoutHeaders, self.row_size()) {
            for &id in &self.reach.indexed_layouts {
                self.statics
                    .image
                    .word(table + id.as_u32() * WORD, (cells.object_header(0, &layouts[id]) >> 32) as u32);
            }
        }
        let Some(table) = self.place_link(Link::LayoutKeys, self.row_size()) else { return };
        let mut shared = FxHashMap::default();
        for &id in &self.reach.layouts {
            let word = |slot: &jz_ir::Slot| {
                key_datum(slot.key).map_or(0, |key| {
                    self.place_leaf(key);
                    self.statics.addresses[&key] | u32::from(slot.flags.0 & Flags::PLAIN.0)
                })
            };
            let words: Vec<u32> = layouts[id].slots.iter().map(word).collect();
            if words.iter().any(|&word| word != 0) {
                let keys = *shared.entry(words).or_insert_with_key(|words| {
                    let count = words.len() as u32;
                    let keys = self.reserve(cells.keys + count * WORD + (count + 1).next_power_of_two() * WORD);
                    for (&word, index) in words.iter().zip(0..).filter(|(word, _)| **word != 0) {
                        self.statics.image.address(keys + cells.keys + index * WORD, word);
                    }
                    keys
                });
                self.statics.image.address(table + id.as_u32() * WORD, keys);
            }
        }
    }

    fn place_keyed(&mut self) {
        if self.reach.keyed.is_empty() {
            return;
        }
        // A key that a layout lacks reads the first slot of undefined.
        self.store(self.cells.slots, Datum::Hole);
        let (entries, origins) = keyed::overlay(self.module, self.reach);
        // A row reaches as far as the layouts do, whichever of them have entries.
        let table = self.reserve(2 * self.row_size() + entries.len() as u32 * WORD) + self.row_size();
        let bytes: Vec<_> = entries.iter().flat_map(|entry| entry.to_le_bytes()).collect();
        self.statics.image.write(table, &bytes);
        self.statics.keyed_rows = origins.iter().map(|origin| (i64::from(table) + origin * 4) as u32).collect();
    }

    fn place_bytes(&mut self) {
        for &id in &self.reach.buffers {
            let Body::Buffer { bytes, .. } = &self.module.program.heap.objects[id].body else { continue };
            self.next = self.next.next_multiple_of(16);
            // The host tells buffers apart by their addresses, empty ones too.
            let data = self.reserve(bytes.len().max(1) as u32);
            self.statics.image.write(data, bytes);
            self.statics.bytes.insert(id, data);
        }
        for datum in &self.reach.cells {
            if let Datum::Object(id) = *datum
                && let data @ 1.. = self.statics.data(self.module, id)
            {
                self.statics.image.address(self.statics.addresses[datum] + self.cells.data, data);
            }
        }
    }

    /// The list that core's `relocate` reads. It ends in 0.
    fn place_relocations(&mut self) {
        let mut places = std::mem::take(&mut self.statics.image.relocations);
        places.sort();
        places.dedup();
        if let Some(list) = self.place_link(Link::Relocations, (places.len() as u32 + 1) * WORD) {
            self.statics.image.write(list, &Vec::from_iter(places.iter().flat_map(|place| place.to_le_bytes())));
        }
    }
}

/// Moves an ordinary object's plain elements to items, up to an index that leaves few holes.
fn take_items(listed: &mut Vec<(&Key, &Property)>) -> Vec<Datum> {
    const MAX_SPARSITY: usize = 8;
    let (limit, mut items) = ((listed.len() * MAX_SPARSITY) as f64, Vec::new());
    listed.retain(|&(key, property)| match *key {
        Key::Number(index) if property.flags == Flags::PLAIN && Range::integers(0.0, limit).contains(index.get()) => {
            let index = index.get() as usize;
            items.resize(items.len().max(index + 1), Datum::Hole);
            items[index] = property.value;
            false
        }
        _ => true,
    });
    items
}
