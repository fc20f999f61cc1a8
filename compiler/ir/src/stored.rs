//! A function in the runtime image.
//!
//! It is compacted, so that the values of its blocks count up and need not be listed, and it names operands and
//! successors by their distance. Like code then has like bytes, which halves the image once it is compressed.

use crate::{Block, Function, Value, ssa};

pub fn encode(mut function: Function) -> Vec<u8> {
    ssa::compact(&mut function);
    // The lowest bit is the sign.
    convert(&mut function, |_| 0, |from, to| if to < from { 2 * (from - to) - 1 } else { 2 * (to - from) });
    postcard::to_allocvec(&function).expect("functions serialize")
}

pub fn decode(bytes: &[u8]) -> Function {
    let mut function = postcard::from_bytes(bytes).expect("a valid image");
    convert(
        &mut function,
        |value| value,
        |from, way| if way % 2 == 1 { from - way.div_ceil(2) } else { from + way / 2 },
    );
    function
}

/// An operand and its distance from its user are each what the other leaves of the user's number.
fn convert(function: &mut Function, listed: fn(u32) -> u32, successor: fn(u32, u32) -> u32) {
    let mirror = |user: u32, operand: Value| Value::from_u32(user - operand.as_u32());
    let mut next = 0;
    for (block, data) in &mut function.blocks {
        for value in data.params.iter_mut().chain(&mut data.insts) {
            function.values[Value::from_u32(next)].args.iter_mut().for_each(|arg| *arg = mirror(next, *arg));
            *value = Value::from_u32(listed(next));
            next += 1;
        }
        data.terminator.map_uses(|value| mirror(next, value));
        for edge in data.terminator.edges_mut() {
            edge.block = Block::from_u32(successor(block.as_u32(), edge.block.as_u32()));
        }
    }
}
