//! What a program needs in order to tell where an exception has been, on engines that have no backtraces.

use crate::{FuncId, OrderedSet, Pos};

/// Positions from here up are indices of inlined calls. The sources end far below it.
const FIRST_INLINED: u32 = 1 << 31;

#[derive(Clone, Default)]
pub struct Trace {
    /// A position in a function, and that of the call in whose place it was inlined. Either may be such a pair.
    inlined: OrderedSet<(Pos, Pos)>,
    /// Set once the module is optimized.
    pub hooks: Option<Hooks>,
}

/// Functions that the back end calls. Neither allocates or throws.
#[derive(Clone, Copy)]
pub struct Hooks {
    /// Takes nothing, and is called once an exception is stored.
    pub on_throw: FuncId,
    /// Takes an `i32`: twice the position of a call that an exception unwinds, plus 1 if it is the throw itself.
    pub on_frame: FuncId,
    /// Its handler ends the program, so recursion under it needs no budget.
    pub root: FuncId,
}

impl Trace {
    /// The position for a copy, in place of the call at `call`, of what may throw at `inner`.
    pub fn inline(&mut self, inner: Pos, call: Pos) -> Pos {
        if inner == Pos::NONE || call == Pos::NONE {
            return inner.max(call);
        }
        Pos(FIRST_INLINED + self.inlined.insert_full((inner, call)).0 as u32)
    }

    /// The places in the sources that a position stands for, from the innermost out.
    pub fn frames(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        let mut pending = Vec::from_iter((pos != Pos::NONE).then_some(pos));
        std::iter::from_fn(move || {
            let mut pos = pending.pop()?;
            while let Some(&(inner, call)) = self.inlined.get_index(pos.0.wrapping_sub(FIRST_INLINED) as usize) {
                pending.push(call);
                pos = inner;
            }
            Some(pos)
        })
    }

    pub fn innermost(&self, pos: Pos) -> Pos {
        if pos.0 < FIRST_INLINED { pos } else { self.frames(pos).next().unwrap_or(Pos::NONE) }
    }
}
