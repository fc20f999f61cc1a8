//! Gives a value a new name on each side of a branch that tests it, so that what the branch proves attaches to the new
//! name and never to the value it tested.

use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Dominators;
use jz_ir::{Binary, Block, Edge, Function, Generic, GlobalId, Intrinsic, Op, Terminator, Test, Ty, Unary, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub enum Predicate {
    Truthy,
    Test(Test),
    /// `value op other`
    Compare(Binary, Value),
    /// `$kind(value) op other`
    Kind(Binary, Value),
    /// `isOwnEnumerable(other, value)`
    Enumerable(Value),
    /// `other(value)`
    Passes(Value),
}

/// The n-th narrowing of a branch is about the n-th argument of both its edges.
#[derive(Clone, Copy)]
pub struct Narrowing {
    pub predicate: Predicate,
    /// The predicate holds on the second edge, not on the first.
    pub negated: bool,
}

impl Narrowing {
    pub fn other(&self) -> Option<Value> {
        match self.predicate {
            Predicate::Compare(_, other)
            | Predicate::Kind(_, other)
            | Predicate::Enumerable(other)
            | Predicate::Passes(other) => Some(other),
            Predicate::Truthy | Predicate::Test(_) => None,
        }
    }
}

pub type Narrowings = FxHashMap<Block, SmallVec<[Narrowing; 2]>>;

/// Sends both edges of each informative branch through a new block, with the tested values as arguments.
pub fn add_params(function: &mut Function, is_own_enumerable: GlobalId) -> Narrowings {
    let mut use_counts = SecondaryMap::<Value, u32>::with_capacity(function.values.len());
    function.map_uses(|value| {
        use_counts[value] += 1;
        value
    });
    let mut narrowings = Narrowings::default();
    for block in function.blocks.keys() {
        let Terminator::Branch(condition, _) = function.blocks[block].terminator else { continue };
        let mut tested = tested_values(function, condition, is_own_enumerable);
        tested.retain(|&mut (value, narrowing)| {
            // A kind test also decides the branch, which the kind's range alone cannot.
            let is_worthwhile = use_counts[value] > 1 || matches!(narrowing.predicate, Predicate::Kind(..));
            is_worthwhile && function.constant(value).is_none()
        });
        tested.dedup_by_key(|&mut (value, _)| value);
        if tested.is_empty() {
            continue;
        }
        let values: SmallVec<[Value; 2]> = tested.iter().map(|&(value, _)| value).collect();
        for side in 0..2 {
            let between = function.add_block();
            values.iter().for_each(|_| _ = function.add_param(between, Ty::Any));
            let edge = &mut function.blocks[block].terminator.edges_mut()[side];
            let onward = std::mem::replace(edge, Edge::new(between, &values));
            function.blocks[between].heat = function.blocks[onward.block].heat;
            function.blocks[between].terminator = Terminator::Jump(onward);
        }
        narrowings.insert(block, tested.iter().map(|&(_, narrowing)| narrowing).collect());
    }
    narrowings
}

fn tested_values(
    function: &Function,
    mut condition: Value,
    is_own_enumerable: GlobalId,
) -> SmallVec<[(Value, Narrowing); 2]> {
    let mut negated = false;
    while function.values[condition].op == Op::Generic(Generic::Unary(Unary::Not)) {
        condition = function.values[condition].args[0];
        negated = !negated;
    }
    let about = |value, predicate| (value, Narrowing { predicate, negated });
    let inst = &function.values[condition];
    let compared = |value: Value, op, other| match &function.values[value] {
        kind if kind.op == Op::Intrinsic(Intrinsic::Kind) => about(kind.args[0], Predicate::Kind(op, other)),
        _ => about(value, Predicate::Compare(op, other)),
    };
    match inst.op {
        Op::Generic(Generic::Test(test)) => [about(inst.args[0], Predicate::Test(test))].into_iter().collect(),
        Op::Generic(Generic::Binary(op)) if let Some(mirror) = mirrored(op) => {
            let (left, right) = (inst.args[0], inst.args[1]);
            let is_fixed = |value: Value| matches!(function.values[value].op, Op::Const(_) | Op::LoadGlobal(_));
            let is_kind = |value: Value| function.values[value].op == Op::Intrinsic(Intrinsic::Kind);
            // Equality with a variable seldom tells anything, and an upper bound is what keeps a counter an integer.
            let tells = |value, op, other| match op {
                _ if is_fixed(other) || is_kind(value) => true,
                Binary::StrictEqual | Binary::LooseEqual => false,
                _ => !is_fixed(value) && function.values[value].op == Op::Param,
            };
            let sides = [(left, op, right), (right, mirror, left)].into_iter();
            sides.filter(|&(a, op, b)| tells(a, op, b)).map(|(a, op, b)| compared(a, op, b)).collect()
        }
        Op::Generic(Generic::Call) if function.values[inst.args[0]].op == Op::LoadGlobal(is_own_enumerable) => {
            [about(inst.args[4], Predicate::Enumerable(inst.args[3]))].into_iter().collect()
        }
        Op::Generic(Generic::Call) if let [callee, _, _, value] = inst.args[..] => {
            [about(condition, Predicate::Truthy), about(value, Predicate::Passes(callee))].into()
        }
        Op::Generic(Generic::Binary(op @ Binary::InstanceOf)) => {
            [about(inst.args[0], Predicate::Compare(op, inst.args[1]))].into_iter().collect()
        }
        _ => [about(condition, Predicate::Truthy)].into_iter().collect(),
    }
}

/// The comparison with its operands exchanged.
fn mirrored(op: Binary) -> Option<Binary> {
    Some(match op {
        Binary::StrictEqual | Binary::LooseEqual => op,
        Binary::Less => Binary::Greater,
        Binary::LessOrEqual => Binary::GreaterOrEqual,
        Binary::Greater => Binary::Less,
        Binary::GreaterOrEqual => Binary::LessOrEqual,
        _ => return None,
    })
}

/// Makes every use that a new parameter dominates use it.
pub fn rename_uses(function: &mut Function, dominators: &Dominators, narrowings: &Narrowings) {
    enum Visit {
        Enter(Block),
        Restore(Value, Option<Value>),
    }
    let mut originals = SecondaryMap::<Block, jz_ir::Values>::new();
    for (block, data) in &function.blocks {
        if narrowings.contains_key(&block) {
            data.terminator.edges().iter().for_each(|edge| originals[edge.block] = edge.args.clone());
        }
    }
    let mut current = SecondaryMap::<Value, Option<Value>>::with_capacity(function.values.len());
    let mut stack = vec![Visit::Enter(Function::ENTRY)];
    while let Some(visit) = stack.pop() {
        let block = match visit {
            Visit::Enter(block) => block,
            Visit::Restore(value, name) => {
                current[value] = name;
                continue;
            }
        };
        let data = &mut function.blocks[block];
        for (&original, &param) in originals[block].iter().zip(&data.params) {
            stack.push(Visit::Restore(original, current[original].replace(param)));
        }
        for &inst in &data.insts {
            function.values[inst].args.iter_mut().for_each(|arg| *arg = current[*arg].unwrap_or(*arg));
        }
        data.terminator.map_uses(|value| current[value].unwrap_or(value));
        stack.extend(dominators.children(block).iter().map(|&child| Visit::Enter(child)));
    }
}
