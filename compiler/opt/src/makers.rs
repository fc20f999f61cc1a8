//! The core functions that make a cell of which the optimizer knows something, though it cannot see inside them.

use jz_ir::{FuncId, Module, Op};

#[derive(Clone, Copy, PartialEq)]
pub enum Maker {
    /// `(unit)`. It is pure, though it fills a table on first use.
    CharString,
    /// `(layout, proto, length)`
    Array,
    /// `(layout, proto, buffer, offset, length)`, where a length of -1 follows the buffer's.
    View,
    /// Nothing is known but that the result is on the heap.
    Other,
}

const NAMES: [(&str, Maker); 7] = [
    ("charString", Maker::CharString),
    ("createArray", Maker::Array),
    ("createView", Maker::View),
    ("createBuffer", Maker::Other),
    ("concat", Maker::Other),
    ("slice", Maker::Other),
    ("stringFromUnits", Maker::Other),
];

#[derive(Default)]
pub struct Makers(Vec<(FuncId, Maker)>);

impl Makers {
    pub fn new(module: &Module) -> Self {
        Self(
            NAMES
                .iter()
                .filter_map(|&(name, maker)| Some((*module.program.core_functions.get(name)?, maker)))
                .collect(),
        )
    }

    pub fn of(&self, op: Op) -> Option<Maker> {
        let Op::Call(callee) = op else { return None };
        self.0.iter().find(|entry| entry.0 == callee).map(|entry| entry.1)
    }
}
