//! Where size matters, a double becomes an index by a call of core, and is then checked as any integer is.
//!
//! Most of the time of that check goes to seeing that the double is whole. Sums and products of whole numbers are, so
//! in a loop it is enough to look at the *terms* that come from outside it, once each. `core/indices.js` has the rest.

use super::{call_may_stay, is_compact};
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::loops::Loops;
use jz_ir::tables::value_table;
use jz_ir::{
    Block, Const, Datum, FuncId, Function, Heat, Level, Op, OrderedSet, Prim, Program, Settings, Terminator, Ty, Value,
};
use rustc_hash::FxHashMap;

/// How many values are searched for the terms of one index, and how many terms it may have.
const MAX_SEARCHED: usize = 48;
const MAX_TERMS: usize = 8;

struct Terms<'a> {
    function: &'a Function,
    homes: SecondaryMap<Value, Option<Block>>,
    sources: FxHashMap<Value, Vec<Value>>,
    loops: Loops,
}

/// Returns whether there were any.
pub fn convert_by_call(program: &mut Program, id: FuncId, settings: &Settings, is_repeated: bool) -> bool {
    let function = &program.functions[id];
    let is_check = |value: &Value| function.values[*value].op == Op::Prim(Prim::IndexInBounds);
    if !function
        .blocks
        .values()
        .any(|data| is_compact(settings, function, data.heat) && data.insts.iter().any(is_check))
    {
        return false;
    }
    let [exact, whole, note] = ["exactIndex", "wholeIndex", "noteTerm"].map(|name| program.core_function(name));
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let terms = Terms::new(function, &cfg, &dominators);
    let (mut helpers, mut noted) = (FxHashMap::default(), OrderedSet::default());
    let mut takes_calls = SecondaryMap::<Block, bool>::new();
    for &block in &cfg.order {
        let heat = function.blocks[block].heat;
        let is_hot = heat == Heat::Normal && !function.traits.cold;
        takes_calls[block] =
            is_compact(settings, function, heat) && !(is_hot && call_may_stay(is_repeated, terms.loops.depth(block)));
    }
    for &block in cfg.order.iter().filter(|&&block| takes_calls[block]) {
        for &check in function.blocks[block].insts.iter().filter(|value| is_check(value)) {
            let number = function.values[check].args[0];
            let found = terms.of(number, block).filter(|_| settings.level == Level::Os);
            helpers.entry(number).or_insert(if found.is_some() { whole } else { exact });
            noted.extend(found.into_iter().flatten());
        }
    }
    let is_general = used_as_more_than_index(function);

    let function = &mut program.functions[id];
    let mut converted = FxHashMap::<Value, (Value, Block)>::default();
    let mut replacements = jz_ir::ssa::Replacements::default();
    for &block in &cfg.order {
        let data = &mut function.blocks[block];
        let (params, old) = (data.params.clone(), std::mem::take(&mut data.insts));
        let mut insts = Vec::with_capacity(old.len());
        for value in params.into_iter().chain(old) {
            let (op, pos) = (function.values[value].op, function.values[value].pos);
            let is_wanted =
                op == Op::Prim(Prim::IndexInBounds) || op == Op::Prim(Prim::WrapInteger) && !is_general[value];
            if let Some(&number) = function.values[value].args.first().filter(|_| takes_calls[block] && is_wanted)
                && let Some(&helper) = helpers.get(&number)
            {
                if converted.get(&number).is_none_or(|found| !dominators.dominates(found.1, block)) {
                    insts.push(function.make(Op::Call(helper), &[number], Ty::I32, pos));
                    converted.insert(number, (insts[insts.len() - 1], block));
                }
                if op == Op::Prim(Prim::WrapInteger) {
                    replacements.insert(value, converted[&number].0);
                    continue;
                }
                let check = &mut function.values[value];
                (check.op, check.args[0]) = (Op::Prim(Prim::I32LtU), converted[&number].0);
            }
            insts.extend((op != Op::Param).then_some(value));
            if noted.contains(&value) {
                insts.push(function.make(Op::Call(note), &[value], Ty::Void, pos));
            }
        }
        function.blocks[block].insts = insts;
    }
    replacements.apply(function);
    !helpers.is_empty()
}

/// The values with a use other than as the index of an access, where only what passed the check arrives.
fn used_as_more_than_index(function: &Function) -> SecondaryMap<Value, bool> {
    let mut is_general = value_table(function);
    for (_, inst) in function.insts() {
        let index = match inst.op {
            Op::LoadElement(_) | Op::StoreElement(_) => 2,
            Op::LoadItem | Op::StoreItem | Op::CharCode => 1,
            _ => usize::MAX,
        };
        inst.args.iter().enumerate().filter(|&(at, _)| at != index).for_each(|(_, &arg)| is_general[arg] = true);
    }
    function.blocks.values().flat_map(|data| data.terminator.uses()).for_each(|value| is_general[value] = true);
    is_general
}

impl<'a> Terms<'a> {
    fn new(function: &'a Function, cfg: &Cfg, dominators: &Dominators) -> Self {
        let (mut homes, mut sources) = (SecondaryMap::new(), FxHashMap::<_, Vec<_>>::default());
        for &block in &cfg.order {
            let data = &function.blocks[block];
            data.params.iter().chain(&data.insts).for_each(|&value| homes[value] = Some(block));
            // Nothing can follow the instruction that a `Check` watches.
            if let (Terminator::Check(_), Some(&last)) = (&data.terminator, data.insts.last()) {
                homes[last] = None;
            }
            for edge in data.terminator.edges() {
                let passed = function.blocks[edge.block].params.iter().zip(&edge.args);
                passed.for_each(|(&param, &arg)| sources.entry(param).or_default().push(arg));
            }
        }
        Self { function, homes, sources, loops: Loops::new(cfg, dominators) }
    }

    /// The doubles that make the number whole if they are, provided that they are computed less often than `block` runs.
    fn of(&self, number: Value, block: Block) -> Option<Vec<Value>> {
        use Prim::*;
        let (mut seen, mut terms) = (OrderedSet::from_iter([number]), Vec::new());
        for next in 0..MAX_SEARCHED {
            let Some(&value) = seen.get_index(next) else { return Some(terms) };
            let inst = &self.function.values[value];
            let has_fraction = |number: f64| number.floor() < number;
            match inst.op {
                Op::Const(Const::F64(known) | Const::Datum(Datum::Number(known))) if has_fraction(known.get()) => break,
                Op::Const(_) => {}
                Op::Assume(range) if !range.fraction => {}
                Op::Prim(F64ConvertI32S | F64ConvertI32U | F64ConvertI64S | BoxRef) => {}
                Op::Prim(F64Floor | F64Ceil | F64Trunc | F64Nearest | F64Round) => {}
                Op::Prim(F64Add | F64Sub | F64Mul | F64Rem | F64Min | F64Max | F64Abs | F64Neg | BoxF64 | BoxQuiet)
                | Op::Assume(_) => seen.extend(&inst.args),
                Op::Prim(UnboxF64 | NumberOrNan) if self.sources.contains_key(&inst.args[0]) => seen.extend(&inst.args),
                Op::Select => seen.extend(&inst.args[1..]),
                _ if let Some(sources) = self.sources.get(&value).filter(|it| it.len() < MAX_SEARCHED) => {
                    seen.extend(sources)
                }
                _ if inst.ty == Ty::F64
                    && terms.len() < MAX_TERMS
                    && self.loops.depth(self.homes[value]?) < self.loops.depth(block) =>
                {
                    terms.push(value);
                }
                _ => break,
            }
        }
        None
    }
}
