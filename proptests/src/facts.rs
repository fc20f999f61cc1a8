//! Makes a module check, as it runs, what inference says of its values.

use jz_ir::{Block, Const, Datum, Export, Function, Global, Module, Op, Origin, Pos, Prim, Range, Reachable};
use jz_ir::{Terminator, Ty, Value};

/// The export that gives how many checks have held, or the negated count of those that have failed.
pub const VERDICT: &str = "verdict";

/// For [`jz::Options::instrument`]. Each range that is assumed is tested, and so is the kind of what is unboxed.
pub fn assert_inferred_facts(module: &mut Module) {
    let mut reachable = Reachable::default();
    reachable.extend(module, module.exports.iter().map(|export| export.function).chain(module.start));
    let mut counter =
        |name: &str| module.program.globals.push(Global { name: name.into(), ty: Ty::F64, value: Datum::number(0.0) });
    let (checked, failed) = (counter("checked"), counter("failed"));
    for id in reachable.functions {
        let function = &mut module.program.functions[id];
        for block in function.blocks.keys().filter(|_| function.traits.origin != Origin::Core).collect::<Vec<_>>() {
            for value in std::mem::take(&mut function.blocks[block].insts) {
                let mut at = Appender { function, block };
                if let Some(holds) = at.claim_of(value) {
                    let [one, fails] = [at.op(Op::Const(Const::I32(1)), &[], Ty::I32), at.prim(Prim::I32Eqz, &[holds])];
                    for (global, step) in [(checked, one), (failed, fails)] {
                        let terms =
                            [at.op(Op::LoadGlobal(global), &[], Ty::F64), at.prim(Prim::F64ConvertI32S, &[step])];
                        let sum = at.prim(Prim::F64Add, &terms);
                        at.op(Op::StoreGlobal(global), &[sum], Ty::Void);
                    }
                }
                function.blocks[block].insts.push(value);
            }
        }
    }
    let mut function = Function::new(VERDICT, &[], Ty::F64);
    let mut at = Appender { function: &mut function, block: Function::ENTRY };
    let [checked, failed] = [checked, failed].map(|global| at.op(Op::LoadGlobal(global), &[], Ty::F64));
    let operands = [at.prim(Prim::F64Truthy, &[failed]), at.prim(Prim::F64Neg, &[failed]), checked];
    let verdict = at.op(Op::Select, &operands, Ty::F64);
    function.blocks[Function::ENTRY].terminator = Terminator::Return(Some(verdict));
    let function = module.program.functions.push(function);
    module.exports.push(Export { name: VERDICT.into(), function, only_if_throwing: false });
}

struct Appender<'a> {
    function: &'a mut Function,
    block: Block,
}

impl Appender<'_> {
    fn op(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        self.function.append(self.block, op, args, ty, Pos::NONE)
    }

    fn prim(&mut self, prim: Prim, args: &[Value]) -> Value {
        self.function.append_prim(self.block, prim, args)
    }

    /// The condition that the instruction takes for granted.
    fn claim_of(&mut self, value: Value) -> Option<Value> {
        let (op, operand) = (self.function.values[value].op, *self.function.values[value].args.first()?);
        match (op, self.function.ty(operand)) {
            (Op::Assume(range), Ty::F64) => Some(self.is_in(operand, range)),
            (Op::Assume(range), _) => {
                let number = self.prim(Prim::F64ConvertI32S, &[operand]);
                Some(self.is_in(number, range))
            }
            (Op::Prim(Prim::UnboxF64), _) => Some(self.prim(Prim::IsNumber, &[operand])),
            (Op::Prim(Prim::UnboxRef), _) => {
                let is_number = self.prim(Prim::IsNumber, &[operand]);
                Some(self.prim(Prim::I32Eqz, &[is_number]))
            }
            _ => None,
        }
    }

    fn is_in(&mut self, x: Value, range: Range) -> Value {
        let [lo, hi, one, lowest] = [range.lo(), range.hi(), 1.0, f64::NEG_INFINITY]
            .map(|bound| self.op(Op::Const(bound.into()), &[], Ty::F64));
        let mut conditions = vec![self.prim(Prim::F64Le, &[lo, x]), self.prim(Prim::F64Le, &[x, hi])];
        if !range.fraction {
            let whole = self.prim(Prim::F64Trunc, &[x]);
            conditions.push(self.prim(Prim::F64Eq, &[whole, x]));
        }
        let (inverse, is_nonzero) = (self.prim(Prim::F64Div, &[one, x]), self.prim(Prim::F64Truthy, &[x]));
        let (is_positive, is_nan) = (self.prim(Prim::F64Ne, &[inverse, lowest]), self.prim(Prim::F64Ne, &[x, x]));
        let is_ordinary = self.prim(Prim::I32Or, &[is_nonzero, is_positive]);
        let inside = conditions.into_iter().fold(is_ordinary, |all, next| self.prim(Prim::I32And, &[all, next]));
        let is_negative_zero = self.prim(Prim::I32Eqz, &[is_ordinary]);
        let flagged = [(range.nan, is_nan), (range.negative_zero, is_negative_zero)].into_iter().filter(|flag| flag.0);
        flagged.fold(inside, |any, (_, next)| self.prim(Prim::I32Or, &[any, next]))
    }
}
