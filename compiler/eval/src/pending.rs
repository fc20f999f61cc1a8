//! Pending values: primitives that only start-up can know, such as a random number.
//!
//! Packages draw one while they load, for a hash seed or an identifier, and store it. Evaluation goes on past that with
//! a stand-in, and notes each operation on it. Start-up then performs just those, and puts the results where the
//! stand-ins ended up.
//!
//! - A stand-in is a symbol of its own, so no direct case of an operation takes it for the value.
//! - Only operations that cannot throw, and that read no object, are noted. Any other needs the host.

use crate::objects::index_key;
use crate::store::{Failure, Outcome, Store};
use jz_ir::{
    Block, Body, Const, Datum, Edge, FuncId, Function, Generic, IMPLICIT_PARAMS, Inst, Intrinsic, Key, Kind, ObjectId,
    Op, OrderedMap, Origin, Pos, Symbol, SymbolId, Terminator, Ty, Value,
};

#[derive(Clone, Copy)]
pub enum Recipe {
    Op(Op),
    /// `(condition, if_truthy, if_falsy)`
    Choice,
}

pub struct Pending {
    recipe: Recipe,
    operands: Vec<Datum>,
    /// Unless it can be of several. It is never a symbol or a BigInt.
    pub kind: Option<Kind>,
}

/// In the order in which start-up computes them.
pub type PendingValues = OrderedMap<SymbolId, Pending>;

impl Store<'_> {
    pub fn pending(&self, value: Datum) -> Option<&Pending> {
        if let Datum::Symbol(symbol) = value { self.pending.get(&symbol) } else { None }
    }

    /// Whether operators take the value without running code or throwing.
    pub fn is_plain(&self, value: Datum) -> bool {
        matches!(value, Datum::Undefined | Datum::Null | Datum::Bool(_) | Datum::Number(_) | Datum::String(_))
            || self.pending(value).is_some()
    }

    pub fn known_kind(&self, value: Datum) -> Option<Kind> {
        self.pending(value).map_or(Some(self.kind(value)), |pending| pending.kind)
    }

    pub fn postpone(&mut self, recipe: Recipe, operands: &[Datum], kind: Option<Kind>) -> Outcome<Datum> {
        if self.pending.len() >= self.max_pending {
            return Err(Failure::Host);
        }
        let symbol = self.program.heap.symbols.push(Symbol { description: Datum::Undefined, tag: 0 });
        self.pending.insert(symbol, Pending { recipe, operands: operands.to_vec(), kind });
        Ok(Datum::Symbol(symbol))
    }

    /// Takes the stand-ins out of the heap, and returns the step of initialization that fills their places.
    pub fn settle_pending(&mut self) -> Option<FuncId> {
        if self.pending.is_empty() {
            return None;
        }
        let cells = self.cells_in_use();
        let mut function = Function::new("pending values", &[Ty::Any; IMPLICIT_PARAMS], Ty::Any);
        function.traits.origin = Origin::Builtin;
        let mut step = Step { function, block: Function::ENTRY, computed: OrderedMap::default() };
        for (symbol, Pending { recipe, operands, kind }) in std::mem::take(&mut self.pending) {
            let value = step.compute(recipe, &operands);
            step.computed.insert(symbol, (value, self.placeholder(kind)));
        }
        for (id, global) in &mut self.program.globals {
            step.fill(&mut global.value, Op::StoreGlobal(id), &[]);
        }
        cells.into_iter().for_each(|cell| self.fill_cell(&mut step, cell));
        let done = step.operand(Datum::Undefined);
        step.function.blocks[step.block].terminator = Terminator::Return(Some(done));
        Some(self.program.functions.push(step.function))
    }

    /// Inference joins it with the real value, so it is of that kind.
    fn placeholder(&mut self, kind: Option<Kind>) -> Datum {
        match kind {
            Some(Kind::NUMBER) => Datum::number(0.0),
            Some(Kind::BOOLEAN) => Datum::Bool(false),
            Some(Kind::STRING) => Datum::String(self.program.heap.strings.intern("")),
            _ => Datum::Undefined,
        }
    }

    fn fill_cell(&mut self, step: &mut Step, cell: Datum) {
        let heap = &mut self.program.heap;
        let object = match cell {
            Datum::Object(object) => &mut heap.objects[object],
            Datum::Env(env) => {
                for (variable, index) in heap.envs[env].iter_mut().zip(0..) {
                    step.fill(variable, Op::Generic(Generic::StoreVar(index)), &[cell]);
                }
                return;
            }
            _ => return,
        };
        let mut put = |key: Key, place: &mut Datum| match (key, key.datum()) {
            (Key::Internal(name), _) => step.fill(place, Op::Generic(Generic::SetSlot { name }), &[cell]),
            (_, key) => step.fill(place, Op::Intrinsic(Intrinsic::Put), &[cell, key.expect("not an internal slot")]),
        };
        object.properties.iter_mut().for_each(|(&key, property)| put(key, &mut property.value));
        if let Body::Array { items, .. } = &mut object.body {
            items.iter_mut().enumerate().for_each(|(index, item)| put(index_key(index), item));
        }
    }
}

/// The objects that the step of `settle_pending` fills.
pub fn targets(step: &Function) -> Vec<ObjectId> {
    let object = |inst: &Inst| if let Op::Const(Const::Datum(Datum::Object(id))) = inst.op { Some(id) } else { None };
    step.values.values().filter_map(object).collect()
}

struct Step {
    function: Function,
    block: Block,
    /// Each pending value, and what holds its place until then.
    computed: OrderedMap<SymbolId, (Value, Datum)>,
}

impl Step {
    fn find(&self, datum: Datum) -> Option<(Value, Datum)> {
        if let Datum::Symbol(symbol) = datum { self.computed.get(&symbol).copied() } else { None }
    }

    fn append(&mut self, op: Op, args: &[Value]) -> Value {
        self.function.append(self.block, op, args, Ty::Any, Pos::NONE)
    }

    fn operand(&mut self, datum: Datum) -> Value {
        self.find(datum).map_or_else(|| self.append(Op::Const(Const::Datum(datum)), &[]), |found| found.0)
    }

    fn compute(&mut self, recipe: Recipe, operands: &[Datum]) -> Value {
        let args: Vec<_> = operands.iter().map(|&operand| self.operand(operand)).collect();
        let Recipe::Op(op) = recipe else { return self.choose(args[0], [args[1], args[2]]) };
        self.append(op, &args)
    }

    fn choose(&mut self, condition: Value, choices: [Value; 2]) -> Value {
        let join = self.function.add_block();
        let [truthy, falsy] = choices.map(|choice| {
            let arm = self.function.add_block();
            self.function.blocks[arm].terminator = Terminator::Jump(Edge::new(join, &[choice]));
            arm
        });
        self.function.blocks[self.block].terminator = Terminator::branch(condition, truthy, falsy);
        self.block = join;
        self.function.add_param(join, Ty::Any)
    }

    /// If the place holds a stand-in, stores the value there by the operation.
    fn fill(&mut self, place: &mut Datum, store: Op, target: &[Datum]) {
        let Some((value, placeholder)) = self.find(*place) else { return };
        *place = placeholder;
        let args: Vec<_> = target.iter().map(|&operand| self.operand(operand)).chain([value]).collect();
        self.append(store, &args);
    }
}
