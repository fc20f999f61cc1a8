//! Writes small generic functions.

use jz_ir::{Binary, Block, Const, Datum, FuncId, Function, Generic, IMPLICIT_PARAMS, Intrinsic, Op, Origin, Pos};
use jz_ir::{Program, Terminator, Test, Ty, Value};

pub struct Builder<'a> {
    program: &'a mut Program,
    function: Function,
    block: Block,
}

impl<'a> Builder<'a> {
    pub fn new(program: &'a mut Program, name: &str, param_count: usize) -> Self {
        let mut function = Function::new(name, &vec![Ty::Any; IMPLICIT_PARAMS + param_count], Ty::Any);
        function.traits.origin = Origin::Builtin;
        Self { program, function, block: Function::ENTRY }
    }

    pub fn params(&self) -> Vec<Value> {
        self.function.params()[IMPLICIT_PARAMS..].to_vec()
    }

    pub fn op(&mut self, op: Op, args: &[Value]) -> Value {
        self.function.append(self.block, op, args, Ty::Any, Pos::NONE)
    }

    pub fn constant(&mut self, datum: Datum) -> Value {
        self.op(Op::Const(Const::Datum(datum)), &[])
    }

    pub fn number(&mut self, number: impl Into<f64>) -> Value {
        self.constant(Datum::number(number.into()))
    }

    pub fn string(&mut self, text: &str) -> Value {
        let string = self.program.heap.strings.intern(text);
        self.constant(Datum::String(string))
    }

    pub fn test(&mut self, test: Test, value: Value) -> Value {
        self.op(Op::Generic(Generic::Test(test)), &[value])
    }

    pub fn has_kind(&mut self, value: Value, kind: jz_ir::Kind) -> Value {
        let actual = self.op(Op::Intrinsic(Intrinsic::Kind), &[value]);
        self.equals(actual, kind.0.into())
    }

    pub fn equals(&mut self, value: Value, number: u32) -> Value {
        let operands = [value, self.number(number)];
        self.op(Op::Generic(Generic::Binary(Binary::StrictEqual)), &operands)
    }

    /// `call` is [`Generic::Call`] or [`Generic::CallList`].
    pub fn call(&mut self, call: Generic, callee: Value, args: &[Value]) -> Value {
        let undefined = self.constant(Datum::Undefined);
        self.op(Op::Generic(call), &[&[callee, undefined, undefined], args].concat())
    }

    pub fn call_helper(&mut self, name: &str, args: &[Value]) -> Value {
        let helper = self.op(Op::LoadGlobal(self.program.helper(name)), &[]);
        self.call(Generic::Call, helper, args)
    }

    /// Runs `then`, which must end its block, if all the conditions hold. Each is computed once those before it do.
    pub fn when<Subject>(
        &mut self,
        subjects: impl IntoIterator<Item = Subject>,
        mut condition: impl FnMut(&mut Self, Subject) -> Value,
        then: impl FnOnce(&mut Self),
    ) {
        let otherwise = self.function.add_block();
        for subject in subjects {
            let (holds, next) = (condition(self, subject), self.function.add_block());
            self.end(Terminator::branch(holds, next, otherwise));
            self.block = next;
        }
        then(self);
        self.block = otherwise;
    }

    pub fn end(&mut self, terminator: Terminator) {
        self.function.blocks[self.block].terminator = terminator;
    }

    pub fn give(&mut self, result: Value) {
        self.end(Terminator::Return(Some(result)));
    }

    pub fn finish(self) -> FuncId {
        self.program.functions.push(self.function)
    }
}
