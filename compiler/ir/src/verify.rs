//! Checks a function's invariants.

use crate::{Function, Program};

pub fn verify(_program: &Program, function: &Function) -> Result<(), String> {
    for edge in function.blocks.values().flat_map(|block| block.terminator.edges()) {
        if edge.block == Function::ENTRY {
            return Err(format!("{}: an edge leads to the entry", function.name));
        }
    }
    Ok(())
}
