//! The small steps that all lowering is made of: constants, operations, helper calls and branches.

use super::builder::compact;
use super::{Frame, Lowerer};
use jz_ir::{Binary, Block, Const, Datum, Diagnostic, Edge, Flags, FuncId, Function, Generic, Global, GlobalId};
use jz_ir::{Intrinsic, Kind, Op, Origin, Pos, Severity, Terminator, Test, Ty, Unary, Value, Values, WellKnown};

impl Lowerer<'_> {
    pub fn is_runtime(&self) -> bool {
        self.origin != Origin::User
    }

    pub fn is_strict(&self) -> bool {
        self.scopes.scopes[self.frame.scope].is_strict
    }

    pub fn report(&mut self, severity: Severity, code: &'static str, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::new(severity, code, self.pos, self.pos, message));
    }

    pub fn refuse(&mut self, what: &str) {
        self.report(Severity::Error, "unsupported", format!("{what} is not supported"));
    }

    /// Refuses an expression, and gives a value to go on with.
    pub fn unsupported(&mut self, what: &str) -> Value {
        self.refuse(what);
        self.undefined()
    }

    pub fn source(&self) -> &jz_ir::SourceFile {
        &self.graph.modules[self.module].source
    }

    /// Lowers something with the position of `span`.
    pub fn at<T>(&mut self, span: swc_common::Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.pos;
        if !span.is_dummy() {
            self.pos = crate::pos(span.lo);
        }
        let result = lower(self);
        self.pos = outer;
        result
    }

    /// Builds a function in a frame of its own. `body` returns its result.
    pub fn build(&mut self, frame: Frame, body: impl FnOnce(&mut Self) -> Value) -> FuncId {
        let outer = std::mem::replace(&mut self.frame, frame);
        self.frame.builder.function.traits.origin = self.origin;
        self.frame.builder.function.pos = if self.origin == Origin::Builtin { Pos::NONE } else { self.pos };
        let result = body(self);
        self.terminate(Terminator::Return(Some(result)));
        let Frame { builder, coroutine, .. } = std::mem::replace(&mut self.frame, outer);
        let mut function = builder.resolve();
        if let Some(coroutine) = coroutine {
            function = self.split_coroutine(function, &coroutine);
        }
        self.add_function(function)
    }

    pub fn add_function(&mut self, function: Function) -> FuncId {
        self.program.functions.push(compact(function))
    }

    /// A closure of a function that has no syntax and uses globals only.
    pub fn synthetic_closure(&mut self, name: String, params: usize, body: impl FnOnce(&mut Self) -> Value) -> Value {
        let Frame { routine, scope, .. } = self.frame;
        let function = self.build(Frame::new(name, params, routine, scope), body);
        self.generic(Generic::NewClosure(function), &[self.undefined()])
    }

    pub fn emit(&mut self, op: Op, args: &[Value]) -> Value {
        let pos = if self.origin == Origin::Builtin { Pos::NONE } else { self.pos };
        let value = self.frame.builder.append(op, args, pos);
        if let Some(handler) = self.frame.handler.filter(|_| op.may_throw()) {
            let (completed, thrown) = (self.block(), self.block());
            let builder = &mut self.frame.builder;
            builder.terminate(Terminator::check(completed, thrown), thrown);
            builder.mark_cold();
            let exception = builder.append(Op::Catch, &[], pos);
            builder.terminate(Terminator::Jump(Edge::new(handler, &[exception])), completed);
        }
        value
    }

    pub fn generic(&mut self, generic: Generic, args: &[Value]) -> Value {
        self.emit(Op::Generic(generic), args)
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Value {
        self.emit(Op::Intrinsic(intrinsic), args)
    }

    pub fn unary(&mut self, unary: Unary, operand: Value) -> Value {
        self.generic(Generic::Unary(unary), &[operand])
    }

    pub fn binary(&mut self, binary: Binary, left: Value, right: Value) -> Value {
        self.generic(Generic::Binary(binary), &[left, right])
    }

    pub fn test(&mut self, test: Test, value: Value) -> Value {
        match self.constant_of(value) {
            Some(Datum::Undefined) => self.boolean(matches!(test, Test::Undefined | Test::Nullish)),
            _ => self.generic(Generic::Test(test), &[value]),
        }
    }

    pub fn constant(&mut self, datum: Datum) -> Value {
        self.emit(Op::Const(Const::Datum(datum)), &[])
    }

    pub fn constant_of(&self, value: Value) -> Option<Datum> {
        if let Const::Datum(datum) = self.frame.builder.function.constant(value)? { Some(datum) } else { None }
    }

    pub fn undefined(&self) -> Value {
        self.frame.undefined
    }

    pub fn boolean(&mut self, value: bool) -> Value {
        self.constant(Datum::Bool(value))
    }

    pub fn number(&mut self, value: impl Into<f64>) -> Value {
        self.constant(Datum::number(value.into()))
    }

    pub fn string(&mut self, text: &str) -> Value {
        let string = self.program.heap.strings.intern(text);
        self.constant(Datum::String(string))
    }

    pub fn well_known(&mut self, object: WellKnown) -> Value {
        self.constant(Datum::Object(object.id()))
    }

    pub fn add_global(&mut self, name: impl Into<String>, value: Datum) -> GlobalId {
        self.program.globals.push(Global { name: name.into(), ty: Ty::Any, value })
    }

    pub fn load_global(&mut self, global: GlobalId) -> Value {
        self.emit(Op::LoadGlobal(global), &[])
    }

    pub fn store_global(&mut self, global: GlobalId, value: Value) {
        self.emit(Op::StoreGlobal(global), &[value]);
    }

    pub fn get(&mut self, object: Value, name: &str) -> Value {
        let key = self.name_key(name);
        self.generic(Generic::Get, &[object, key])
    }

    pub fn define(&mut self, object: Value, name: &str, value: Value, flags: u8) {
        let key = self.name_key(name);
        self.generic(Generic::Define(Flags(flags)), &[object, key, value]);
    }

    pub fn set_slot(&mut self, object: Value, name: &str, value: Value) {
        let name = self.program.heap.strings.intern(name);
        self.generic(Generic::SetSlot { name }, &[object, value]);
    }

    pub fn create_object(&mut self, prototype: Value) -> Value {
        let kind = self.number(Kind::OBJECT.0);
        self.intrinsic(Intrinsic::Create, &[kind, prototype])
    }

    pub fn call(&mut self, callee: Value, this: Value, args: &[Value]) -> Value {
        let mut operands = Values::from_slice(&[callee, this, self.undefined()]);
        operands.extend_from_slice(args);
        self.generic(Generic::Call, &operands)
    }

    pub fn helper_global(&mut self, name: &str) -> Option<GlobalId> {
        let global = self.program.helpers.get(name).copied().filter(|_| self.origin != Origin::Core);
        if global.is_none() {
            self.report(Severity::Error, "unsupported", format!("this needs the missing helper `{name}`"));
        }
        global
    }

    pub fn helper_value(&mut self, name: &str) -> Value {
        self.helper_global(name).map_or(self.undefined(), |global| self.load_global(global))
    }

    pub fn helper(&mut self, name: &str, args: &[Value]) -> Value {
        let callee = self.helper_value(name);
        self.call(callee, self.undefined(), args)
    }

    pub fn throw(&mut self, exception: Value) {
        self.frame.builder.mark_cold();
        self.emit(Op::Throw, &[exception]);
        self.terminate(Terminator::Unreachable);
    }

    /// Throws an exception again. It keeps the position that it was first thrown from.
    pub fn rethrow(&mut self, exception: Value) {
        let pos = std::mem::take(&mut self.pos);
        self.throw(exception);
        self.pos = pos;
    }

    /// Calls a helper that always throws.
    pub fn fail(&mut self, thrower: &str, text: &str) {
        self.frame.builder.mark_cold();
        let text = self.string(text);
        self.helper(thrower, &[text]);
        self.terminate(Terminator::Unreachable);
    }

    pub fn fail_if(&mut self, condition: Value, thrower: &str, text: &str) {
        self.when(condition, |this| this.fail(thrower, text));
    }

    pub fn fail_unless(&mut self, condition: Value, thrower: &str, text: &str) {
        self.unless(condition, |this| this.fail(thrower, text));
    }

    pub fn block(&mut self) -> Block {
        self.frame.builder.function.add_block()
    }

    /// A block with one parameter.
    pub fn join_block(&mut self) -> (Block, Value) {
        let block = self.block();
        (block, self.frame.builder.function.add_param(block, Ty::Any))
    }

    pub fn switch_to(&mut self, block: Block) {
        self.frame.builder.current = block;
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        let unreachable = self.block();
        self.frame.builder.terminate(terminator, unreachable);
    }

    /// Jumps, and goes on in `next`.
    pub fn jump(&mut self, target: Block, args: &[Value], next: Block) {
        self.frame.builder.terminate(Terminator::Jump(Edge::new(target, args)), next);
    }

    /// Jumps, and goes on in the target.
    pub fn enter(&mut self, target: Block, args: &[Value]) {
        self.jump(target, args, target);
    }

    /// Ends the current block. The caller switches to another.
    pub fn branch(&mut self, condition: Value, if_true: impl Into<Edge>, if_false: impl Into<Edge>) {
        let known = match self.constant_of(condition) {
            Some(Datum::Bool(value)) => Some(value),
            Some(Datum::Undefined | Datum::Null) => Some(false),
            Some(Datum::Number(value)) => Some(value.get().abs() > 0.0),
            _ => None,
        };
        let builder = &mut self.frame.builder;
        builder.function.blocks[builder.current].terminator = match known {
            Some(true) => Terminator::Jump(if_true.into()),
            Some(false) => Terminator::Jump(if_false.into()),
            None => Terminator::branch(condition, if_true, if_false),
        };
    }

    /// Leaves for `target` if the condition is as `taken` says, and otherwise goes on.
    pub fn leave_if(&mut self, condition: Value, taken: bool, target: impl Into<Edge>) {
        let next = self.block();
        if taken {
            self.branch(condition, target, next);
        } else {
            self.branch(condition, next, target);
        }
        self.switch_to(next);
    }

    pub fn when(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let after = self.block();
        self.leave_if(condition, false, after);
        body(self);
        self.enter(after, &[]);
    }

    pub fn unless(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let after = self.block();
        self.leave_if(condition, true, after);
        body(self);
        self.enter(after, &[]);
    }

    pub fn choose(
        &mut self,
        condition: Value,
        if_true: impl FnOnce(&mut Self) -> Value,
        if_false: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (otherwise, (after, result)) = (self.block(), self.join_block());
        self.leave_if(condition, false, otherwise);
        let value = if_true(self);
        self.jump(after, &[value], otherwise);
        let value = if_false(self);
        self.enter(after, &[value]);
        result
    }
}
