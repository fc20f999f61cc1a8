//! Parsing, early errors, the module graph and lowering to generic SSA.
//!
//! All input arrives through a [`Loader`]. A [`Pos`] is the same number as swc's [`BytePos`].

pub mod core;
mod focus;
mod graph;
pub mod interface;
pub mod lower;
pub mod outline;
mod parse;

pub use graph::*;
pub use parse::EvalContext;

use jz_ir::Pos;
use swc_common::BytePos;

pub fn pos(position: BytePos) -> Pos {
    Pos(position.0)
}
