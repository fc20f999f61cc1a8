//! What the code around an access says of its index. The hot track bets that it is in bounds, unless told otherwise.

use crate::prepare::{Body, Step};
use jz_ir::{Binary, Block, Const, Datum, Generic, Op, Unary, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Hint {
    InBounds,
    /// The code expects to miss now and then.
    MayMiss,
    /// Likewise if the receiver is a plain array. With a typed one, the same code means nothing.
    MayMissItem,
}

impl Hint {
    pub fn of(body: &Body, block: Block, access: Value) -> Self {
        let inst = &body.function.values[access];
        let mut users = body.users[access].iter().map(|&user| body.steps[user as usize]);
        match inst.op {
            Op::Generic(Generic::Set { .. }) if is_advanced(body, inst.args[1]) => Self::MayMissItem,
            Op::Generic(Generic::Set { .. }) => Self::InBounds,
            _ if users.clone().any(|user| tests_for_missing(body, block, access, user)) => Self::MayMiss,
            Op::Generic(Generic::Get)
                if body.function.constant(inst.args[1]).is_none() && users.any(|user| is_or_zero(body, user)) =>
            {
                Self::MayMissItem
            }
            _ => Self::InBounds,
        }
    }
}

/// Whether the key is that of `list[count++]`, which is how some code appends.
fn is_advanced(body: &Body, key: Value) -> bool {
    let values = &body.function.values;
    let increments = |&user: &u32| matches!(body.steps[user as usize], Step::Inst(user) if values[user].op == Op::Generic(Generic::Unary(Unary::Increment)));
    values[key].op == Op::Generic(Generic::Unary(Unary::ToNumeric)) && body.users[key].iter().any(increments)
}

/// A test for undefined, a fall-back on another value, or an equality that is all that ends a loop.
fn tests_for_missing(body: &Body, home: Block, read: Value, user: Step) -> bool {
    let function = &body.function;
    match user {
        Step::Terminator(block) => {
            function.blocks[block].terminator.operand() == Some(read) && body.users[read].len() > 1
        }
        Step::Inst(user) => match function.values[user].op {
            Op::Generic(Generic::Binary(Binary::StrictEqual | Binary::LooseEqual)) => {
                let goes_back = |&from: &Block| body.cfg.position(from) >= body.cfg.position(home);
                body.cfg.predecessors(home).iter().any(goes_back)
            }
            op => matches!(op, Op::Generic(Generic::Test(_))),
        },
    }
}

fn is_or_zero(body: &Body, user: Step) -> bool {
    let Step::Inst(user) = user else { return false };
    let inst = &body.function.values[user];
    inst.op == Op::Generic(Generic::Binary(Binary::BitOr))
        && body.function.constant(inst.args[1]) == Some(Const::Datum(Datum::number(0.0)))
}

/// Whether a sum goes on into arithmetic that text would have no meaning in.
pub fn is_computed_with(body: &Body, sum: Value, depth: u32) -> bool {
    use Binary::*;
    body.users[sum].iter().any(|&user| match body.steps[user as usize] {
        Step::Inst(user) => match body.function.values[user].op {
            Op::Generic(Generic::Binary(Add)) => depth > 0 && is_computed_with(body, user, depth - 1),
            Op::Generic(Generic::Binary(op)) => matches!(
                op,
                Subtract
                    | Multiply
                    | Divide
                    | Remainder
                    | BitAnd
                    | BitOr
                    | BitXor
                    | ShiftLeft
                    | ShiftRight
                    | ShiftRightUnsigned
            ),
            _ => false,
        },
        Step::Terminator(_) => false,
    })
}
