//! The text form of functions, for reading the compiler's output and for writing tests of passes.
//!
//! ```text
//! global count: f64 = 0.0
//! layout point: 8 "x" "y"                  ;; a kind, then the keys of its slots
//!
//! func norm(v0: ref, v1: i32 in 0..=255) -> f64 inline {
//!   v2 = unbox.f64 (load[slot 0 "x"] v0)   ;; an operand is a value, a literal or a nested instruction
//!   branch v1, b1(v2), b2
//! b1(v3: f64):
//!   return (f64.add v3, 1.0)
//! b2: cold
//!   throw @"no point"
//!   unreachable
//! }
//! ```
//!
//! - Literals are `1` (`i32`), `1i64`, `1.0f32`, `1.0` or `inf` or `NaN` (`f64`); `undefined`, `null`, `true`, `false`
//!   and `"text"` (`ref`); and `hole`, or any of those after `@` (`any`). Constants are printed where they are used.
//! - Immediates go in brackets: `call[norm]`, `new[point]`, `store_global[count]`, `load[var 2]`, `load[kind]`,
//!   `load_element[f64]`, `assume[0..=9 fraction nan -0]`, `checkpoint[1]`.
//! - `in` after a parameter is short for an `assume`.
//! - The other terminators are `jump b1`, `switch v0, b1, b2` and `check b1, b2`.
//!
//! Every function prints. The parser reads typed functions, and of the heap only strings.

mod parse;
mod print;

pub use parse::{Parsed, parse, parse_number};
pub use print::{print, print_function, print_module};

use crate::Field;

/// The fields that have no immediates.
const PLAIN_FIELDS: [(Field, &str); 15] = [
    (Field::Kind, "kind"),
    (Field::Layout, "layout"),
    (Field::Proto, "proto"),
    (Field::Table, "table"),
    (Field::Indexed, "indexed"),
    (Field::Env, "env"),
    (Field::Storage, "storage"),
    (Field::Count, "count"),
    (Field::Length, "length"),
    (Field::Capacity, "capacity"),
    (Field::Items, "items"),
    (Field::Data, "data"),
    (Field::Buffer, "buffer"),
    (Field::Size, "size"),
    (Field::StringLength, "string_length"),
];

/// The operations that have no immediates.
const PLAIN_OPS: [(crate::Op, &str); 11] = {
    use crate::Op::*;
    [
        (Param, "param"),
        (Throw, "throw"),
        (Catch, "catch"),
        (Select, "select"),
        (CallIndirect, "call_indirect"),
        (NewEnv, "new_env"),
        (NewStorage, "new_storage"),
        (LoadItem, "load_item"),
        (StoreItem, "store_item"),
        (CharCode, "char_code"),
        (Guard, "guard"),
    ]
};

fn name_in<T: PartialEq>(table: &[(T, &'static str)], item: T) -> Option<&'static str> {
    table.iter().find(|entry| entry.0 == item).map(|entry| entry.1)
}

fn named_in<T: Copy>(table: &[(T, &str)], name: &str) -> Option<T> {
    table.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
}
