//! The encoding of atomic instructions, whose opcodes are regular where their names are not.

use jz_ir::{Atomic, Width};

const PREFIX: u8 = 0xfe;
const NOTIFY: u8 = 0x00;
const WAIT: u8 = 0x01;
const FIRST_LOAD: u8 = 0x10;
/// Each operation has an opcode for `i32`, `i64`, 8 and 16 bits of an `i32`, and three parts of an `i64`.
const WIDTHS: u8 = 7;

/// The prefix, the opcode, the alignment and the offset.
pub fn encode(operation: Atomic, width: Width) -> [u8; 4] {
    let (column, alignment) = match width {
        Width::U32 => (0, 2),
        Width::U64 => (1, 3),
        Width::U8 => (2, 0),
        Width::U16 => (3, 1),
        _ => unreachable!("no atomic access is of {width:?}"),
    };
    let opcode = match operation {
        Atomic::Notify => NOTIFY,
        Atomic::Wait => WAIT + column,
        _ => FIRST_LOAD + operation as u8 * WIDTHS + column,
    };
    [PREFIX, opcode, alignment, 0]
}
