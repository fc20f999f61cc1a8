//! Cells: the places where the abstract heap holds types, and how a change in one spreads.

use super::objects::{Obj, Place};
use super::{Analysis, Site};
use crate::sets::SetId;
use crate::types::Type;
use jz_ir::{Flags, GlobalId, entity};
use smallvec::SmallVec;

entity!(CellId, "cell");

/// What a variable, a property or a class of properties can hold.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Content {
    pub value: Type,
    pub getters: SetId,
    pub setters: SetId,
    pub may_lack_setter: bool,
    /// A bit for each [`Flags`] that the property can have. It never exists while this is zero.
    pub flags: u16,
    /// Whether the property can be missing from an object that the program has hold of.
    pub absent: bool,
    /// Whether it can be missing even after an assignment.
    pub removed: bool,
}

impl Content {
    pub fn data(value: Type, flags: Flags) -> Self {
        Self { value, flags: 1 << flags.0, ..Self::default() }
    }

    /// An accessor that can lack a getter reads as undefined.
    pub fn accessor(getter: Type, setter: Type, flags: u16) -> Self {
        Self {
            value: getter.without_objects(),
            getters: getter.objects,
            setters: setter.objects,
            may_lack_setter: setter.has(crate::types::UNDEFINED),
            flags,
            ..Self::default()
        }
    }

    pub fn removal() -> Self {
        Self { absent: true, removed: true, ..Self::default() }
    }

    pub fn possible_flags(self) -> impl Iterator<Item = Flags> {
        (0..16).filter(move |bit| self.flags >> bit & 1 != 0).map(Flags)
    }

    pub fn only_flags(self) -> Option<Flags> {
        self.possible_flags().next().filter(|_| self.flags.is_power_of_two())
    }

    pub fn exists(self) -> bool {
        self.flags != 0
    }

    /// Whether the property, where it exists, is as an assignment makes it.
    pub fn is_plain(self) -> bool {
        self.flags & !(1 << Flags::PLAIN.0) == 0
    }

    pub fn has_accessor(self) -> bool {
        self.flags >> Flags::ACCESSOR != 0
    }

    /// Whether an assignment could do anything but replace the value.
    pub fn resists_writes(self) -> bool {
        const WRITABLE_DATA: u16 = 0b1010_1010;
        self.flags & !WRITABLE_DATA != 0
    }
}

/// The cells that an instruction is among the readers of.
pub type Dependencies = rustc_hash::FxHashSet<(CellId, bool)>;

#[derive(Default)]
pub struct Cell {
    pub content: Content,
    pub place: Option<(Obj, Place)>,
    /// The instructions that depend on it, and whether each looks at it at run time too.
    pub readers: Vec<(Site, bool)>,
    /// The cells that include this one.
    pub flows: SmallVec<[CellId; 2]>,
}

impl Analysis {
    pub fn read(&mut self, cell: CellId) -> Content {
        self.depend(cell, true)
    }

    /// Reads a cell to choose a plan. That alone does not make the program store it.
    pub fn peek(&mut self, cell: CellId) -> Content {
        self.depend(cell, false)
    }

    fn depend(&mut self, cell: CellId, at_run_time: bool) -> Content {
        if let Some(site) = self.site.filter(|_| !self.is_solved)
            && self.dependencies.insert((cell, at_run_time))
        {
            self.cells[cell].readers.push((site, at_run_time));
        }
        self.cells[cell].content
    }

    pub fn write(&mut self, cell: CellId, value: Type) {
        self.raise(cell, Content { value, ..Content::default() });
    }

    /// From now on, `to` holds all that `from` does.
    pub fn link(&mut self, from: CellId, to: CellId) {
        self.cells[from].flows.push(to);
        self.raise(to, self.cells[from].content);
    }

    pub fn raise(&mut self, cell: CellId, content: Content) {
        let mut pending: SmallVec<[_; 4]> = smallvec::smallvec![(cell, content)];
        while let Some((cell, content)) = pending.pop() {
            let old = self.cells[cell].content;
            let joined = self.join_contents(old, content, Self::widen);
            if joined == old {
                continue;
            }
            // Joining can pool objects, which may have raised this very cell.
            let current = self.cells[cell].content;
            if current != old {
                pending.push((cell, content));
                continue;
            }
            self.cells[cell].content = joined;
            self.record(crate::explain::Holder::Cell(cell), joined.value);
            for index in 0..self.cells[cell].readers.len() {
                self.wake(self.cells[cell].readers[index].0);
            }
            pending.extend(self.cells[cell].flows.iter().map(|&to| (to, joined)));
            if let Some((object, place)) = self.cells[cell].place.filter(|_| joined.exists() && !old.exists()) {
                self.list_key(object, place);
            }
        }
    }

    pub fn join_contents(&mut self, a: Content, b: Content, join: fn(&mut Self, Type, Type) -> Type) -> Content {
        Content {
            value: join(self, a.value, b.value),
            getters: self.join_objects(a.getters, b.getters),
            setters: self.join_objects(a.setters, b.setters),
            may_lack_setter: a.may_lack_setter || b.may_lack_setter,
            flags: a.flags | b.flags,
            absent: a.absent || b.absent,
            removed: a.removed || b.removed,
        }
    }

    pub fn global_cell(&mut self, global: GlobalId) -> CellId {
        self.globals[global].unwrap_or_else(|| {
            let cell = self.cells.push(Cell::default());
            self.globals[global] = Some(cell);
            let initial = self.datum_type(self.program.globals[global].value);
            self.write(cell, initial);
            cell
        })
    }
}
