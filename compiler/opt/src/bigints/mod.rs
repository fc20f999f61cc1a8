//! BigInt arithmetic in machine words.
//!
//! A BigInt that an operation gives is held in three parts: its `word`, the lowest 64 bits; its `high` part, which is
//! 0 or -1 if the value is `high * 2^64 + word` and anything else if it is *wide*; and its `cell`, which is undefined
//! until the value has to be in the heap. `runtime-js/core/words.js` has the arithmetic on the first two.
//!
//! - The word of a sum, product or bitwise operation follows from the words of its operands. A result that is only ever
//!   truncated therefore needs no test and no cell, however wide it is.
//! - A result that is needed *exactly* is tested, and the original call runs if it is wide. If one other operation is
//!   its only user, that is *deferred* to the user's own slow path, so `(a * b) & mask` never takes one.
//! - Calls inside a `try` are left alone. Elsewhere a wide result that is never made cannot exceed the limit of size.

mod plan;
mod rewrite;

use crate::{Context, Pass};
use jz_ir::{FuncId, Function, Level, Module, Origin, Reachable, Ty};

pub const WORDS: Pass = Pass { name: "bigint-words", run };

/// A function of the runtime that core can also perform on words.
pub struct Operation {
    function: &'static str,
    /// A `ref` or an `any` is passed to core as a word and a high part.
    params: &'static [Ty],
    result: Ty,
    /// Core's test of whether the rest applies to the operands. Without one it always does.
    guard: Option<&'static str>,
    /// Core's function for the word, or for a result that is not a BigInt.
    word: &'static str,
    /// Core's function for the high part, which also takes the word first.
    high: Option<&'static str>,
    /// Whether the result can be wide where the guard holds.
    may_overflow: bool,
}

const fn ring(function: &'static str, word: &'static str, high: &'static str) -> Operation {
    let params = &[Ty::Ref; 2];
    Operation { function, params, result: Ty::Ref, guard: None, word, high: Some(high), may_overflow: true }
}

const fn narrow(function: &'static str, params: &'static [Ty], word: &'static str, high: &'static str) -> Operation {
    Operation { params, may_overflow: false, ..ring(function, word, high) }
}

const fn query(function: &'static str, params: &'static [Ty], result: Ty, word: &'static str) -> Operation {
    Operation { function, params, result, guard: None, word, high: None, may_overflow: false }
}

const fn guarded(guard: &'static str, operation: Operation) -> Operation {
    Operation { guard: Some(guard), ..operation }
}

const PAIR: &[Ty] = &[Ty::Ref; 2];

static OPERATIONS: [Operation; 18] = [
    ring("bigAdd", "sumWord", "sumHigh"),
    ring("bigSubtract", "differenceWord", "differenceHigh"),
    ring("bigMultiply", "productWord", "productHigh"),
    ring("bigAnd", "andWord", "andHigh"),
    ring("bigOr", "orWord", "orHigh"),
    ring("bigXor", "xorWord", "xorHigh"),
    guarded("canShiftLeft", ring("bigShiftLeft", "leftShiftWord", "leftShiftHigh")),
    guarded("canShiftRight", narrow("bigShiftRight", PAIR, "rightShiftWord", "rightShiftHigh")),
    guarded("canDivide", narrow("bigDivide", PAIR, "quotientWord", "quotientHigh")),
    guarded("canDivide", narrow("bigRemainder", PAIR, "remainderWord", "remainderHigh")),
    guarded("isLongInteger", narrow("numberToBigInt", &[Ty::F64], "numberWord", "numberHigh")),
    narrow("numberToBigInt", &[Ty::I32], "int32Word", "int32High"),
    narrow("wrapBigInt", &[Ty::Ref, Ty::I32, Ty::I32], "wrappedWord", "wrappedHigh"),
    narrow("joinBigInt", &[Ty::I32; 3], "joinedWord", "joinedHigh"),
    query("bigIntHalf", &[Ty::Ref, Ty::I32], Ty::I32, "halfOfWord"),
    guarded("isNarrow", query("bigToNumber", &[Ty::Ref], Ty::F64, "wordToNumber")),
    guarded("areNarrow", query("bigCompare", PAIR, Ty::I32, "compareWords")),
    guarded("areNarrow", query(EQUALITY, &[Ty::Any; 2], Ty::I32, "areEqualWords")),
];

/// It takes any values, so it only counts where one of them is known to be a BigInt.
const EQUALITY: &str = "strictEqual";

/// What the pass calls beside the functions that the operations name.
const CONVERSIONS: [&str; 4] = ["bigWord", "bigHigh", "isNarrow", "toCell"];

/// What the function performs, unless inference has changed its signature. Such a function must not be inlined.
pub fn operation(function: &Function) -> Option<&'static Operation> {
    let is_one_copy = function.traits.origin == Origin::Core || is_library(function);
    OPERATIONS.iter().filter(|_| is_one_copy).find(|operation| {
        let params = function.params().iter().map(|&param| function.ty(param));
        (operation.function, operation.result) == (&function.name, function.result)
            && params.eq(operation.params.iter().copied())
    })
}

fn is_library(function: &Function) -> bool {
    function.traits.origin == Origin::Builtin && function.traits.shared
}

/// The functions of core that the pass may add calls of.
pub fn helpers(module: &Module, reachable: &Reachable) -> Vec<FuncId> {
    let used: Vec<_> = reachable.functions.iter().filter_map(|&id| operation(&module.program.functions[id])).collect();
    if used.iter().all(|operation| operation.function == EQUALITY) {
        return Vec::new();
    }
    let own = used.iter().flat_map(|operation| [operation.guard, Some(operation.word), operation.high]).flatten();
    own.chain(CONVERSIONS).map(|name| module.program.core_function(name)).collect()
}

fn run(function: &mut Function, cx: &mut Context) -> bool {
    if !matches!(cx.settings.level, Level::O2 | Level::O3) || function.traits.cold || is_library(function) {
        return false;
    }
    let is_hot = cx.current.is_some_and(|id| cx.inliner.usage[id].is_hot);
    let Some(plan) = plan::Plan::new(function, cx.module, is_hot) else { return false };
    rewrite::apply(function, cx.module, &plan);
    true
}
