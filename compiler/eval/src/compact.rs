//! Weighing what evaluation has left in the heap, and dropping its garbage.
//!
//! The roots are the globals and the cells that existed before, since code may name any of those.

use crate::Stop;
use crate::objects::{OBJECT_BYTES, VALUE_BYTES};
use crate::store::{Mark, Store};
use cranelift_entity::{EntityRef, PrimaryMap};
use jz_ir::{Body, Const, Datum, FuncId, Key, Kind, Object, ObjectId, Op, OrderedMap, OrderedSet, Program};

impl Mark {
    fn containers(self) -> impl Iterator<Item = Datum> {
        let objects = (0..self.objects).map(|index| Datum::Object(EntityRef::new(index)));
        objects.chain((0..self.envs).map(|index| Datum::Env(EntityRef::new(index))))
    }

    fn precedes(self, value: Datum) -> bool {
        match value {
            Datum::String(string) => !self.strings.covers(string),
            Datum::Symbol(symbol) => symbol.index() >= self.symbols,
            Datum::BigInt(bigint) => bigint.index() >= self.bigints,
            Datum::Object(object) => object.index() >= self.objects,
            Datum::Env(env) => env.index() >= self.envs,
            _ => false,
        }
    }
}

fn key_cell(key: Key) -> Datum {
    match key {
        Key::String(string) => Datum::String(string),
        Key::Symbol(symbol) => Datum::Symbol(symbol),
        Key::Number(_) | Key::Internal(_) => Datum::Undefined,
    }
}

/// Replaces each value that the object refers to by what `map` makes of it.
fn map_references(object: &mut Object, map: &mut impl FnMut(Datum) -> Datum) {
    let mut map_object = |id: &mut ObjectId| {
        if let Datum::Object(mapped) = map(Datum::Object(*id)) {
            *id = mapped;
        }
    };
    object.proto.iter_mut().for_each(&mut map_object);
    match &mut object.body {
        Body::View { buffer, .. } => map_object(buffer),
        Body::Function { env, .. } => *env = map(*env),
        Body::Array { items, .. } => items.iter_mut().for_each(|item| *item = map(*item)),
        Body::Ordinary | Body::Buffer { .. } => {}
    }
    let mut keys_changed = false;
    for (&key, property) in &mut object.properties {
        keys_changed |= map(key_cell(key)) != key_cell(key);
        (property.value, property.setter) = (map(property.value), map(property.setter));
    }
    if keys_changed {
        let mut map_key = |key| match map(key_cell(key)) {
            Datum::String(string) => Key::String(string),
            Datum::Symbol(symbol) => Key::Symbol(symbol),
            _ => key,
        };
        object.properties = object.properties.iter().map(|(&key, &property)| (map_key(key), property)).collect();
    }
}

fn map_cell(program: &mut Program, cell: Datum, map: &mut impl FnMut(Datum) -> Datum) {
    let heap = &mut program.heap;
    match cell {
        Datum::Object(object) => map_references(&mut heap.objects[object], map),
        Datum::Env(env) => heap.envs[env].iter_mut().for_each(|variable| *variable = map(*variable)),
        Datum::Symbol(symbol) => heap.symbols[symbol].description = map(heap.symbols[symbol].description),
        _ => {}
    }
}

/// `step` is the one function that may name new cells.
fn map_roots(program: &mut Program, initial: Mark, step: Option<FuncId>, map: &mut impl FnMut(Datum) -> Datum) {
    program.globals.values_mut().for_each(|global| global.value = map(global.value));
    initial.containers().for_each(|cell| map_cell(program, cell, map));
    for inst in step.map(|step| &mut program.functions[step]).into_iter().flat_map(|step| step.values.values_mut()) {
        if let Op::Const(Const::Datum(datum)) = &mut inst.op {
            *datum = map(*datum);
        }
    }
}

/// Keeps the first `kept` cells of a table and those in `moves`, where it records the new place of each.
fn sweep<K: EntityRef, V>(
    table: &mut PrimaryMap<K, V>,
    kept: usize,
    cell: fn(K) -> Datum,
    moves: &mut OrderedMap<Datum, Datum>,
) {
    if table.len() == kept {
        return;
    }
    let (mut cells, mut index, mut next) = (Vec::from(std::mem::replace(table, PrimaryMap::new())), 0, kept);
    cells.retain(|_| {
        index += 1;
        index <= kept
            || moves.get_mut(&cell(K::new(index - 1))).is_some_and(|moved| {
                *moved = cell(K::new(next));
                next += 1;
                true
            })
    });
    *table = cells.into();
}

impl Store<'_> {
    pub fn cells_in_use(&mut self) -> Vec<Datum> {
        self.initial.containers().chain(self.live_cells(None)).collect()
    }

    /// The reachable cells that evaluation has made.
    fn live_cells(&mut self, step: Option<FuncId>) -> OrderedSet<Datum> {
        let (initial, mut live) = (self.initial, OrderedSet::default());
        let visit = |live: &mut OrderedSet<Datum>, value| {
            if initial.precedes(value) {
                live.insert(value);
            }
            value
        };
        map_roots(self.program, initial, step, &mut |value| visit(&mut live, value));
        let mut scanned = 0;
        while let Some(&cell) = live.get_index(scanned) {
            map_cell(self.program, cell, &mut |value| visit(&mut live, value));
            scanned += 1;
        }
        live
    }

    /// Roughly what a cell adds to the data segment. Inference drops most closures, with what only they hold.
    fn cell_weight(&self, cell: Datum) -> u64 {
        const SHIPPED_CLOSURES: u64 = 32;
        let is_function = |value: Datum| self.kind(value) == Kind::FUNCTION;
        let is_code = match cell {
            Datum::Object(id) if let Body::Array { items, .. } = &self.object(id).body => {
                items.last().is_some_and(|&item| is_function(item))
            }
            _ => matches!(cell, Datum::Env(_)) || is_function(cell),
        };
        self.cell_size(cell).div_ceil(if is_code { SHIPPED_CLOSURES } else { 1 })
    }

    fn cell_size(&self, cell: Datum) -> u64 {
        let heap = &self.program.heap;
        OBJECT_BYTES
            + match cell {
                Datum::String(string) => self.units(string).len() as u64,
                Datum::BigInt(bigint) => 4 * heap.bigints[bigint].digits.len() as u64,
                Datum::Env(env) => VALUE_BYTES * heap.envs[env].len() as u64,
                Datum::Object(id) => {
                    let object = self.object(id);
                    VALUE_BYTES * object.properties.len() as u64
                        + match &object.body {
                            Body::Array { items, .. } => VALUE_BYTES * items.len() as u64,
                            Body::Buffer { length, .. } => u64::from(self.written[id].min(*length)),
                            _ => 0,
                        }
                }
                _ => 0,
            }
    }

    pub fn initial_cells_weight(&self) -> u64 {
        (0..self.initial.objects).map(|index| self.cell_weight(Datum::Object(EntityRef::new(index)))).sum()
    }

    /// Fails if the live heap has outgrown the budget. It is weighed only when enough has been allocated for that.
    pub fn check_size(&mut self) -> Result<(), Stop> {
        if self.weight > self.max_weight {
            let live = self.live_cells(None);
            self.weight = self.initial_cells_weight() + live.iter().map(|&cell| self.cell_weight(cell)).sum::<u64>();
            self.charge(self.weight as usize / 8);
        }
        if self.weight > self.max_weight { Err(Stop::Budget) } else { Ok(()) }
    }

    /// Drops the garbage, renumbers the cells that evaluation has made, and interns its strings.
    pub fn compact(mut self, step: Option<FuncId>) {
        let (live, initial) = (self.live_cells(step), self.initial);
        let heap = &mut self.program.heap;
        let contents = |&cell| {
            if let Datum::String(string) = cell { Some((cell, heap.strings.get(string).to_vec())) } else { None }
        };
        let strings: Vec<_> = live.iter().filter_map(contents).collect();
        let mut moves: OrderedMap<_, _> = live.iter().map(|&cell| (cell, cell)).collect();
        heap.strings.truncate(initial.strings);
        for (cell, units) in strings {
            moves.insert(cell, Datum::String(heap.strings.intern_units(&units)));
        }
        sweep(&mut heap.objects, initial.objects, Datum::Object, &mut moves);
        sweep(&mut heap.envs, initial.envs, Datum::Env, &mut moves);
        sweep(&mut heap.symbols, initial.symbols, Datum::Symbol, &mut moves);
        sweep(&mut heap.bigints, initial.bigints, Datum::BigInt, &mut moves);

        let mut forward = |value| if initial.precedes(value) { moves[&value] } else { value };
        map_roots(self.program, initial, step, &mut forward);
        moves.values().for_each(|&cell| map_cell(self.program, cell, &mut forward));
    }
}
