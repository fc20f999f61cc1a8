//! The primitives that are not single instructions.

use super::Lowerer;
use crate::link::{Callee, helper};
use jz_ir::Prim::{self, *};
use jz_ir::{Const, Heat, Op, Raw, Ty, Value};

/// Adding 2^52 + 2^51 rounds a smaller number to an integer, and leaves that in the low bits. V8's truncating
/// conversions take several times as long.
const MAGIC: f64 = 6_755_399_441_055_744.0;
const MAGIC_LIMIT: f64 = 2_251_799_813_685_248.0;

impl Lowerer<'_> {
    pub(super) fn prim(&mut self, prim: Prim, args: &[Value]) -> Value {
        let (cells, x) = (&self.plan.cells, args[0]);
        match prim {
            ToInt32 => self.wrap_any_number(x),
            WrapInteger => self.wrap_once(x),
            ClampU8 => {
                let rounded = self.wrap_integer(x);
                let (zero, max) = (self.out.f64(0.0), self.out.f64(255.0));
                let (positive, small) = (self.out.prim(F64Lt, &[zero, x]), self.out.prim(F64Lt, &[x, max]));
                let (zero, max) = (self.out.i32(0), self.out.i32(255));
                let capped = self.out.select(small, rounded, max, Ty::I32);
                self.out.select(positive, capped, zero, Ty::I32)
            }
            F64Rem => self.remainder(x, args[1]),
            F64Round => {
                let (up, half) = (self.out.prim(F64Ceil, &[x]), self.out.f64(0.5));
                let middle = self.out.prim(F64Sub, &[up, half]);
                let is_lower = self.out.prim(F64Lt, &[x, middle]);
                let step = self.out.prim(F64ConvertI32S, &[is_lower]);
                self.out.prim(F64Sub, &[up, step])
            }
            F64Truthy => {
                let (zero, magnitude) = (self.out.f64(0.0), self.out.prim(F64Abs, &[x]));
                self.out.prim(F64Lt, &[zero, magnitude])
            }
            IndexInBounds => {
                let index = self.wrap_once(x);
                let exact = self.out.prim(F64ConvertI32S, &[index]);
                let tests = [self.out.prim(F64Eq, &[exact, x]), self.out.prim(I32LtU, &[index, args[1]])];
                self.out.prim(I32And, &tests)
            }
            BoxF64 | BoxQuiet => self.box_number(x, prim == BoxQuiet),
            BoxRef => self.box_ref(x),
            UnboxF64 | NumberOrNan => match self.out.known(x) {
                Some(bits) => self.out.f64(f64::from_bits(bits)),
                None => self.out.prim(F64ReinterpretI64, &[x]),
            },
            UnboxRef => {
                let address = self.out.prim(I32WrapI64, &[x]);
                self.out.cast(address, Ty::Ref)
            }
            FillHole => {
                let (is_hole, undefined) = (self.prim(IsHole, args), self.out.i64(cells.boxed(0)));
                self.out.select(is_hole, undefined, x, Ty::Any)
            }
            IsNumber => {
                let high = self.out.add(Op::Raw(Raw::HighWord), &[x], Ty::I32);
                let either = self.out.with(I32Or, high, cells.ref_tag ^ cells.hole_tag);
                self.out.with(I32Ne, either, cells.ref_tag | cells.hole_tag)
            }
            IsHole => {
                let high = self.out.add(Op::Raw(Raw::HighWord), &[x], Ty::I32);
                self.out.with(I32Eq, high, cells.hole_tag)
            }
            AnyEq => self.out.prim(I64Eq, args),
            RefEq => self.out.prim(I32Eq, args),
            RefFromBool => self.out.with(I32Add, x, cells.false_address),
            RefIsNullish => self.out.with(I32LeU, x, cells.null_address),
            RefIsTruthy => {
                let last_falsy = self.out.i32(cells.false_address);
                self.out.prim(I32LtU, &[last_falsy, x])
            }
            AnyBits | AnyFromBits | RefAddress | RefAt => self.out.cast(x, prim.result()),
            _ => self.out.prim(prim, args),
        }
    }

    /// The result has type `i64`, because a number needs no root.
    fn box_number(&mut self, mut number: Value, is_quiet: bool) -> Value {
        let source = &self.out.function.values[number];
        if let Op::Const(Const::F64(known)) = source.op {
            return self.out.i64(known.get().to_bits());
        }
        let is_arithmetic =
            matches!(source.op, Op::Prim(F64Add | F64Sub | F64Mul | F64Div | F64ConvertI32S | F64ConvertI32U));
        if !is_quiet && !is_arithmetic {
            // This changes no number, and makes a signalling NaN quiet.
            let zero = self.out.f64(0.0);
            number = self.out.prim(F64Sub, &[number, zero]);
        }
        self.out.prim(I64ReinterpretF64, &[number])
    }

    pub(super) fn box_ref(&mut self, cell: Value) -> Value {
        let (address, tag) = (self.out.prim(I64ExtendI32U, &[cell]), self.out.i64(self.plan.cells.boxed(0)));
        let bits = self.out.prim(I64Or, &[address, tag]);
        self.out.cast(bits, Ty::Any)
    }

    fn wrap_once(&mut self, x: Value) -> Value {
        match self.wrapped.get(&x) {
            Some(&(integer, block)) if self.dominators.dominates(block, self.block) => integer,
            _ => {
                let integer = self.wrap_integer(x);
                self.wrapped.insert(x, (integer, self.block));
                integer
            }
        }
    }

    fn wrap_integer(&mut self, x: Value) -> Value {
        let magic = self.out.f64(MAGIC);
        let sum = self.out.prim(F64Add, &[x, magic]);
        let bits = self.out.prim(I64ReinterpretF64, &[sum]);
        self.out.prim(I32WrapI64, &[bits])
    }

    fn is_small(&mut self, x: Value) -> Value {
        let (magnitude, limit) = (self.out.prim(F64Abs, &[x]), self.out.f64(MAGIC_LIMIT));
        self.out.prim(F64Lt, &[magnitude, limit])
    }

    fn wrap_any_number(&mut self, x: Value) -> Value {
        self.with_slow_case(
            ToInt32,
            &[x],
            |this| vec![this.is_small(x)],
            |this| {
                let integer = this.out.prim(F64Trunc, &[x]);
                this.wrap_integer(integer)
            },
        )
    }

    /// The multiples of an integer are doubles up to a dividend this small. So the quotient never rounds up to a whole
    /// number, and the rest is exact.
    fn remainder(&mut self, x: Value, y: Value) -> Value {
        let conditions = |this: &mut Self| {
            let mut conditions = vec![this.is_small(x)];
            if !matches!(this.out.function.constant(y), Some(Const::F64(divisor)) if divisor.get().fract() == 0.0) {
                let (integer, zero) = (this.out.prim(F64Trunc, &[y]), this.out.f64(0.0));
                let fraction = this.out.prim(F64Sub, &[y, integer]);
                conditions.push(this.out.prim(F64Eq, &[fraction, zero]));
            }
            conditions
        };
        self.with_slow_case(F64Rem, &[x, y], conditions, |this| {
            let quotient = this.out.prim(F64Div, &[x, y]);
            let quotient = this.out.prim(F64Trunc, &[quotient]);
            let product = this.out.prim(F64Mul, &[quotient, y]);
            let rest = this.out.prim(F64Sub, &[x, product]);
            this.out.prim(F64Copysign, &[rest, x])
        })
    }

    /// Computes `fast` if all the conditions hold, and otherwise calls the primitive's helper.
    fn with_slow_case(
        &mut self,
        prim: Prim,
        args: &[Value],
        conditions: impl FnOnce(&mut Self) -> Vec<Value>,
        fast: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let helper = helper(&self.plan.module.program, Op::Prim(prim), args.len(), self.compact);
        let helper = Callee::Direct(helper.expect("the primitive has a slow case"));
        if self.compact {
            return self.call(helper, args, prim.result());
        }
        let (slow, done) = (self.out.add_block(Heat::Cold), self.out.add_block(self.out.heat()));
        for condition in conditions(self) {
            let fails = self.out.prim(I32Eqz, &[condition]);
            self.out.leave_if(fails, slow.into());
        }
        let result = fast(self);
        self.out.jump(done, &[result]);
        self.out.enter(slow);
        let result = self.call(helper, args, prim.result());
        self.out.jump(done, &[result]);
        self.out.enter(done);
        self.out.function.add_param(done, prim.result())
    }
}
