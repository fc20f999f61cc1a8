//! Types one function of core, in one pass forward. Operators become primitives on the types of their operands.
//!
//! - A literal takes the type that its use asks for. A variable has the type of what first flows into it.
//! - A `ref` converts to its address and to `any`, and an `f64` to `any`. Every other conversion is spelled out.

use super::{Binding, Declarations, Fault, fold};
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::{
    Binary, Block, Const, Datum, Field, Float, FuncId, Function, Generic, IMPLICIT_PARAMS, Inst, Op, Pos, Prim,
    Program, Raw, Terminator, Test, Ty, Unary, Value, Values, Width,
};

#[derive(Clone, Copy)]
enum Operand {
    Literal(Datum),
    Function(FuncId),
    Typed(Value),
}

struct Typer<'a> {
    program: &'a Program,
    declarations: &'a Declarations,
    out: Function,
    block: Block,
    operands: SecondaryMap<Value, Option<Operand>>,
}

type Typed<T> = Result<T, String>;

pub fn type_function(program: &Program, declarations: &Declarations, id: FuncId) -> Result<Function, Fault> {
    let source = &program.functions[id];
    let fault = |pos: Pos| move |text: String| (pos.max(source.pos), format!("in `{}`: {text}", source.name));
    let (params, result) = &declarations.signatures[&id];
    if params.len() + IMPLICIT_PARAMS != source.params().len() {
        return Err(fault(source.pos)("each parameter needs a @param".into()));
    }
    let mut out = Function::new(source.name.clone(), params, *result);
    out.traits = source.traits;
    source.blocks.keys().skip(1).for_each(|_| _ = out.add_block());
    let mut operands = SecondaryMap::new();
    let own_params = source.params()[IMPLICIT_PARAMS..].iter().zip(out.params());
    own_params.for_each(|(&old, &new)| operands[old] = Some(Operand::Typed(new)));
    let mut typer = Typer { program, declarations, out, block: Function::ENTRY, operands };
    let cfg = Cfg::new(source);
    for &block in &cfg.order {
        typer.block = block;
        let edges = cfg.predecessors(block).iter().flat_map(|&from| source.blocks[from].terminator.edges());
        for (index, &param) in source.blocks[block].params.iter().enumerate().filter(|_| block != Function::ENTRY) {
            let args =
                edges.clone().filter(|edge| edge.block == block).filter_map(|edge| typer.operands[edge.args[index]]);
            let ty = typer.common_type(&args.collect::<Vec<_>>());
            typer.operands[param] = Some(Operand::Typed(typer.out.add_param(block, ty)));
        }
        for &value in &source.blocks[block].insts {
            let inst = &source.values[value];
            typer.operands[value] = Some(typer.inst(inst).map_err(fault(inst.pos))?);
        }
    }
    for &block in &cfg.order {
        typer.block = block;
        let terminator = typer.terminator(&source.blocks[block].terminator).map_err(fault(source.pos))?;
        typer.out.blocks[block].terminator = terminator;
    }
    Ok(typer.out)
}

impl Typer<'_> {
    fn operand(&self, value: Value) -> Typed<Operand> {
        self.operands[value].ok_or_else(|| "core has no `this`".into())
    }

    fn add(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        self.out.append(self.block, op, args, ty, Pos::NONE)
    }

    /// The type that they all convert to, if they can.
    fn common_type(&self, operands: &[Operand]) -> Ty {
        let rank = |operand: &Operand| match *operand {
            Operand::Typed(value) if self.out.ty(value) == Ty::Any => (4, Ty::Any),
            Operand::Literal(Datum::Hole) => (4, Ty::Any),
            Operand::Typed(value) => (3, self.out.ty(value)),
            Operand::Literal(Datum::BigInt(_)) => (2, Ty::I64),
            Operand::Literal(Datum::Undefined) => (2, Ty::Ref),
            Operand::Literal(Datum::Number(number)) if number.get().fract() != 0.0 => (1, Ty::F64),
            _ => (0, Ty::I32),
        };
        operands.iter().map(rank).max().map_or(Ty::I32, |(_, ty)| ty)
    }

    fn literal(&self, datum: Datum, ty: Ty) -> Option<Const> {
        Some(match (datum, ty) {
            (Datum::Number(number), Ty::I32) if number.get().fract() == 0.0 => Const::I32(number.get() as i64 as i32),
            (Datum::Number(number), Ty::F64) => Const::F64(Float::new(number.get())),
            (Datum::Bool(flag), Ty::I32) => Const::I32(flag.into()),
            (Datum::BigInt(id), Ty::I64) => {
                let digits = self.program.heap.bigints[id].digits.iter().rev();
                Const::I64(digits.fold(0, |bits, &digit| bits << 32 | i64::from(digit)))
            }
            (Datum::Undefined, Ty::I32) => Const::I32(0),
            (Datum::Undefined, Ty::Ref) | (Datum::Undefined | Datum::Hole | Datum::Number(_), Ty::Any) => {
                Const::Datum(datum)
            }
            _ => return None,
        })
    }

    fn convert(&mut self, operand: Operand, ty: Ty) -> Typed<Value> {
        let (value, prim) = match operand {
            Operand::Function(_) => return Err("a function can only be called".into()),
            Operand::Literal(datum) => {
                let constant = self.literal(datum, ty).ok_or_else(|| format!("{datum:?} is no {}", ty.name()))?;
                return Ok(self.add(Op::Const(constant), &[], ty));
            }
            Operand::Typed(value) => match (self.out.ty(value), ty) {
                (from, to) if from == to => return Ok(value),
                (Ty::Ref, Ty::I32) => (value, Prim::RefAddress),
                (Ty::Ref, Ty::Any) => (value, Prim::BoxRef),
                (Ty::F64, Ty::Any) => (value, Prim::BoxF64),
                (from, to) => return Err(format!("expected {}, found {}", to.name(), from.name())),
            },
        };
        Ok(self.add(Op::Prim(prim), &[value], ty))
    }

    fn apply(&mut self, op: Op, operands: &[Operand], types: &[Ty], result: Ty) -> Typed<Operand> {
        if operands.len() != types.len() {
            return Err(format!("expected {} operands, found {}", types.len(), operands.len()));
        }
        let args = operands.iter().zip(types).map(|(&operand, &ty)| self.convert(operand, ty));
        let args = args.collect::<Typed<Values>>()?;
        Ok(Operand::Typed(self.add(op, &args, result)))
    }

    /// An operation whose types the IR states.
    fn fixed(&mut self, op: Op, operands: &[Operand]) -> Typed<Operand> {
        let signature = op.signature(self.program).ok_or_else(|| format!("{op:?} is not allowed in core"))?;
        self.apply(op, operands, &signature.operands, signature.result)
    }

    fn inst(&mut self, inst: &Inst) -> Typed<Operand> {
        let args = inst.args.iter().map(|&arg| self.operand(arg)).collect::<Typed<Vec<_>>>()?;
        match inst.op {
            Op::Const(Const::Datum(datum)) => Ok(Operand::Literal(datum)),
            Op::LoadGlobal(global) | Op::StoreGlobal(global) => {
                match (self.declarations.bindings.get(&global), inst.op) {
                    (Some(Binding::Variable), _) => self.fixed(inst.op, &args),
                    (Some(&Binding::Constant(datum)), Op::LoadGlobal(_)) => Ok(Operand::Literal(datum)),
                    (Some(&Binding::Function(id)), Op::LoadGlobal(_)) => Ok(Operand::Function(id)),
                    _ => Err(format!("`{}` needs a @type", self.program.globals[global].name)),
                }
            }
            Op::Generic(Generic::Call) if let Operand::Function(callee) = args[0] => {
                let (params, result) = &self.declarations.signatures[&callee];
                self.apply(Op::Call(callee), &args[IMPLICIT_PARAMS..], params, *result)
            }
            Op::Generic(Generic::GetSlot { name, optional: false }) => self.fixed(Op::Load(self.field(name)?), &args),
            Op::Generic(Generic::SetSlot { name }) => self.fixed(Op::Store(self.field(name)?), &args),
            Op::Generic(Generic::Test(Test::Undefined)) => {
                self.fixed(Op::Prim(Prim::RefEq), &[args[0], Operand::Literal(Datum::Undefined)])
            }
            Op::Generic(Generic::Unary(operator)) => self.unary(operator, args[0]),
            Op::Generic(Generic::Binary(operator)) => self.binary(operator, args[0], args[1]),
            Op::Vector(vector) => self.apply(inst.op, &args, vector.operands(), vector.result()),
            Op::Raw(raw) => self.raw(raw, &args),
            op => self.fixed(op, &args),
        }
    }

    fn field(&self, name: jz_ir::StrId) -> Typed<Field> {
        use Field::*;
        let name = self.program.heap.strings.text(name);
        let fields = [Kind, Layout, Proto, Table, Storage, Count, Length, Capacity, Data, Buffer, Size, StringLength];
        fields.into_iter().find(|field| format!("{field:?}") == name).ok_or_else(|| format!("no field is `${name}`"))
    }

    fn unary(&mut self, operator: Unary, operand: Operand) -> Typed<Operand> {
        let number = |number: f64| Operand::Literal(Datum::number(number));
        match operator {
            Unary::ToNumeric => Ok(operand),
            Unary::Not => self.fixed(Op::Prim(Prim::I32Eqz), &[operand]),
            Unary::Increment => self.binary(Binary::Add, operand, number(1.0)),
            Unary::Decrement => self.binary(Binary::Subtract, operand, number(1.0)),
            Unary::Negate if matches!(operand, Operand::Literal(_)) => {
                self.binary(Binary::Subtract, number(0.0), operand)
            }
            Unary::BitNot if self.common_type(&[operand]) == Ty::I64 => {
                let ones = self.add(Op::Const(Const::I64(-1)), &[], Ty::I64);
                self.binary(Binary::BitXor, operand, Operand::Typed(ones))
            }
            _ => Err(format!("core has no `{}` on this type", operator.name())),
        }
    }

    fn binary(&mut self, operator: Binary, left: Operand, right: Operand) -> Typed<Operand> {
        use {Binary::*, Prim::*};
        if let (Operand::Literal(a), Operand::Literal(b)) = (left, right)
            && let Some(folded) = fold(operator, a, b)
        {
            return Ok(Operand::Literal(folded));
        }
        // For `i32`, `i64` and `f64`.
        let prims = match operator {
            Greater => return self.binary(Less, right, left),
            GreaterOrEqual => return self.binary(LessOrEqual, right, left),
            Add => &[I32Add, I64Add, F64Add][..],
            Subtract => &[I32Sub, I64Sub, F64Sub],
            Multiply => &[I32Mul, I64Mul, F64Mul],
            Divide => &[I32DivU, I64DivU, F64Div],
            Remainder => &[I32RemU, I64RemU],
            BitAnd => &[I32And, I64And],
            BitOr => &[I32Or, I64Or],
            BitXor => &[I32Xor, I64Xor],
            ShiftLeft => &[I32Shl, I64Shl],
            ShiftRight => &[I32ShrS, I64ShrS],
            ShiftRightUnsigned => &[I32ShrU],
            Less => &[I32LtU, I64LtU, F64Lt],
            LessOrEqual => &[I32LeU, I64LeU, F64Le],
            StrictEqual => &[I32Eq, I64Eq, F64Eq],
            _ => &[],
        };
        let ty = Some(self.common_type(&[left, right])).filter(|&ty| ty != Ty::Ref).unwrap_or(Ty::I32);
        let prim = prims.iter().find(|prim| prim.operands()[0] == ty);
        let prim = prim.ok_or_else(|| format!("core has no `{}` on {}", operator.name(), ty.name()))?;
        self.fixed(Op::Prim(*prim), &[left, right])
    }

    fn raw(&mut self, raw: Raw, args: &[Operand]) -> Typed<Operand> {
        let offset = |operand: Option<&Operand>| match operand {
            None => Ok(0),
            Some(Operand::Literal(Datum::Number(number))) if number.get() >= 0.0 => Ok(number.get() as u32),
            _ => Err("an offset must be a constant"),
        };
        let address = if self.common_type(&args[..args.len().min(1)]) == Ty::Ref { Ty::Ref } else { Ty::I32 };
        match (raw, args) {
            (Raw::Load(width, _), &[base] | &[base, _]) => {
                self.apply(Op::Raw(Raw::Load(width, offset(args.get(1))?)), &[base], &[address], width.ty())
            }
            (Raw::Store(width, _), &[base, _, value]) => {
                let is_boxed = width == Width::U64 && self.common_type(&[value]) != Ty::I64;
                let types = [address, if is_boxed { Ty::Any } else { width.ty() }];
                self.apply(Op::Raw(Raw::Store(width, offset(args.get(1))?)), &[base, value], &types, Ty::Void)
            }
            (Raw::MemoryCopy | Raw::MemoryFill, _) => self.apply(Op::Raw(raw), args, &[Ty::I32; 3], Ty::Void),
            (Raw::MemoryGrow, _) => self.apply(Op::Raw(raw), args, &[Ty::I32], Ty::I32),
            (Raw::Atomic(operation, width), _) => {
                let (operands, result) = operation.signature(width);
                self.apply(Op::Raw(raw), args, &operands, result)
            }
            (Raw::Keep, _) => self.apply(Op::Raw(raw), args, &[Ty::Ref], Ty::Void),
            (Raw::MemorySize | Raw::GatherRoots | Raw::Link(_), _) => self.apply(Op::Raw(raw), args, &[], Ty::I32),
            _ => Err(format!("`{}` has the wrong operands", raw.name())),
        }
    }

    fn terminator(&mut self, source: &Terminator) -> Typed<Terminator> {
        let mut terminator = source.clone();
        match &mut terminator {
            Terminator::Return(Some(_)) if self.out.result == Ty::Void => return Ok(Terminator::Return(None)),
            Terminator::Return(Some(result)) => *result = self.convert(self.operand(*result)?, self.out.result)?,
            Terminator::Branch(condition, _) => *condition = self.convert(self.operand(*condition)?, Ty::I32)?,
            Terminator::Jump(_) | Terminator::Unreachable => {}
            _ => return Err("core has no `try` or `switch`".into()),
        }
        for edge in terminator.edges_mut() {
            for (index, arg) in edge.args.iter_mut().enumerate() {
                *arg = self.convert(self.operand(*arg)?, self.out.ty(self.out.blocks[edge.block].params[index]))?;
            }
        }
        Ok(terminator)
    }
}
