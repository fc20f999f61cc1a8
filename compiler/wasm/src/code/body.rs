//! A function as a list of WebAssembly instructions, which the passes of [`crate::shrink`] work on.
//!
//! - Code names *variables*: values that are joined by the moves which coalescing made unnecessary. Every read of one
//!   follows a write of it, so a variable that only one stretch of code names is private to that stretch.
//! - Variables whose lives do not overlap may share a *slot*, which becomes a local. A pass must not lengthen a life.
//! - Types are machine types: there is no `ref` or `any`.

use jz_ir::{Const, FuncId, Op, OrderedMap, Origin, Pos, Prim, Raw, Ty};

pub type Bodies = OrderedMap<FuncId, Body>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    Get(u32),
    Set(u32),
    Tee(u32),
    Const(Const),
    /// A constant that is read from a global.
    Pooled(Const),
    /// An operation of machine form, with the number of its operands and its result.
    Run(Op, u16, Ty),
    /// The negation of a comparison.
    Opposite(Prim),
    TailCall(Op, u16),
    Drop(Ty),
    Block(Ty),
    Loop(Ty),
    If(Ty),
    Else,
    End(Ty),
    Br(u32),
    BrIf(u32),
    /// By its index in [`Body::tables`].
    BrTable(u32),
    Return,
    Trap,
}

#[derive(Clone, Copy, Debug)]
pub struct Instr {
    pub code: Code,
    pub pos: Pos,
    /// Whether a branch is likely to be taken, if that is known.
    pub hint: Option<bool>,
    /// It seldom runs.
    pub is_cold: bool,
    pub aim: Aim,
}

/// Whether an instruction may move into a function of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aim {
    /// It may not.
    Speed,
    /// It may run often, so only if that saves much, and only once: engines inline a limited number of calls.
    Balance,
    Size,
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub ty: Ty,
    pub slot: u32,
}

#[derive(Clone, Default)]
pub struct Body {
    pub name: String,
    pub origin: Origin,
    pub params: Vec<u32>,
    pub result: Option<Ty>,
    pub variables: Vec<Variable>,
    pub slots: u32,
    pub instrs: Vec<Instr>,
    /// The depths of each `br_table`, with the default last.
    pub tables: Vec<Vec<u32>>,
    /// Its frame counts towards the depth that recursion can reach.
    pub is_recursive: bool,
    /// Something other than a direct call names it, so it stays and keeps its signature.
    pub is_pinned: bool,
    pub is_cold: bool,
    /// It holds a stretch of code that other functions had in common.
    pub is_outlined: bool,
    pub pos: Pos,
}

impl Body {
    /// A variable with a slot of its own.
    pub fn add_variable(&mut self, ty: Ty) -> u32 {
        self.variables.push(Variable { ty, slot: self.slots });
        self.slots += 1;
        self.variables.len() as u32 - 1
    }

    /// How many instructions name each variable. A parameter counts as written twice.
    pub fn accesses(&self) -> Vec<u32> {
        let mut counts = vec![0; self.variables.len()];
        self.params.iter().for_each(|&param| counts[param as usize] = 2);
        self.instrs.iter().filter_map(|instr| instr.code.variable()).for_each(|it| counts[it as usize] += 1);
        counts
    }

    pub fn callees(&self) -> impl Iterator<Item = FuncId> + '_ {
        self.instrs.iter().filter_map(|instr| instr.code.callee())
    }

    /// The type of what the instruction leaves on the stack.
    pub fn result_of(&self, code: Code) -> Ty {
        match code {
            Code::Get(variable) | Code::Tee(variable) => self.variables[variable as usize].ty,
            Code::Const(constant) | Code::Pooled(constant) => constant.ty(),
            Code::Run(_, _, ty) | Code::End(ty) => ty,
            Code::Opposite(_) => Ty::I32,
            _ => Ty::Void,
        }
    }
}

impl Instr {
    /// Another instruction in the same place.
    pub fn with(self, code: Code) -> Self {
        Self { code, hint: None, ..self }
    }
}

impl Code {
    pub fn variable(self) -> Option<u32> {
        if let Self::Get(variable) | Self::Set(variable) | Self::Tee(variable) = self { Some(variable) } else { None }
    }

    pub fn written(self) -> Option<u32> {
        if let Self::Set(variable) | Self::Tee(variable) = self { Some(variable) } else { None }
    }

    pub fn renamed(self, rename: impl FnOnce(u32) -> u32) -> Self {
        match self {
            Self::Get(variable) => Self::Get(rename(variable)),
            Self::Set(variable) => Self::Set(rename(variable)),
            Self::Tee(variable) => Self::Tee(rename(variable)),
            _ => self,
        }
    }

    pub fn callee(self) -> Option<FuncId> {
        if let Self::Run(Op::Call(id), ..) | Self::TailCall(Op::Call(id), _) = self { Some(id) } else { None }
    }

    /// How many values it takes from the stack, and how many it leaves. A construct leaves its result at its `End`.
    pub fn effect(self) -> (i32, i32) {
        match self {
            Self::Get(_) | Self::Const(_) | Self::Pooled(_) => (0, 1),
            Self::Set(_) | Self::Drop(_) | Self::If(_) | Self::BrIf(_) | Self::BrTable(_) => (1, 0),
            Self::Tee(_) => (1, 1),
            Self::Run(_, operands, ty) => (operands.into(), (ty != Ty::Void).into()),
            Self::TailCall(_, operands) => (operands.into(), 0),
            Self::Opposite(_) => (2, 1),
            Self::End(ty) => (0, (ty != Ty::Void).into()),
            Self::Block(_) | Self::Loop(_) | Self::Else | Self::Br(_) | Self::Return | Self::Trap => (0, 0),
        }
    }

    /// By how much it changes the depth of nesting.
    pub fn nesting(self) -> i32 {
        match self {
            Self::Block(_) | Self::Loop(_) | Self::If(_) => 1,
            Self::End(_) => -1,
            _ => 0,
        }
    }

    /// Control never passes to the next instruction.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Br(_) | Self::BrTable(_) | Self::Return | Self::Trap | Self::TailCall(..))
    }

    /// Its size, if indices are small.
    pub fn bytes(self) -> u32 {
        match self {
            Self::Const(constant) => Spelling::of(constant).bytes(),
            Self::Run(Op::Prim(Prim::I32TruncSatF64S | Prim::I32TruncSatF64U | Prim::I64TruncSatF64S), ..) => 2,
            Self::Run(Op::Prim(_) | Op::Select, ..) | Self::Opposite(_) | Self::Drop(_) => 1,
            Self::Else | Self::End(_) | Self::Return | Self::Trap => 1,
            Self::Run(Op::Raw(Raw::Load(_, offset) | Raw::Store(_, offset)), ..) => {
                2 + signed_bytes(i64::from(offset / 2))
            }
            Self::Run(Op::Raw(Raw::HighWord | Raw::MemoryCopy | Raw::VectorAccess(..)), ..) => 4,
            _ => 2,
        }
    }
}

fn signed_bytes(number: i64) -> u32 {
    (65 - (number ^ (number >> 63)).leading_zeros()).div_ceil(7)
}

/// The shortest way to write a constant: a literal, and conversions of it that engines fold.
pub struct Spelling {
    pub literal: Const,
    pub conversions: &'static [Prim],
}

impl Spelling {
    pub fn of(constant: Const) -> Self {
        use Prim::*;
        let number = match constant {
            Const::F64(number) => number.get(),
            Const::I64(bits) => f64::from_bits(bits as u64),
            _ => return Self { literal: constant, conversions: &[] },
        };
        let is_exact = |narrowed: f64| narrowed.to_bits() == number.to_bits() && !number.is_nan();
        let length = 1 + usize::from(constant.ty() == Ty::I64);
        let integer = is_exact((number as i32).into()).then(|| Self {
            literal: Const::I32(number as i32),
            conversions: &[F64ConvertI32S, I64ReinterpretF64][..length],
        });
        let single = is_exact((number as f32).into()).then(|| Self {
            literal: (number as f32).into(),
            conversions: &[F64PromoteF32, I64ReinterpretF64][..length],
        });
        let plain = Self { literal: constant, conversions: &[] };
        integer
            .into_iter()
            .chain(single)
            .fold(plain, |best, next| if next.bytes() < best.bytes() { next } else { best })
    }

    fn bytes(&self) -> u32 {
        literal_bytes(self.literal) + self.conversions.len() as u32
    }
}

pub fn literal_bytes(literal: Const) -> u32 {
    1 + match literal {
        Const::I32(bits) => signed_bytes(bits.into()),
        Const::I64(bits) => signed_bytes(bits),
        Const::F32(_) => 4,
        _ => 8,
    }
}

/// A comparison that is true when this one is false, by its opcode.
pub fn opposite(prim: Prim) -> Option<wasm_encoder::Instruction<'static>> {
    use wasm_encoder::Instruction::*;
    Some(match prim {
        Prim::I32Eq => I32Ne,
        Prim::I32Ne => I32Eq,
        Prim::I32LtS => I32GeS,
        Prim::I32LtU => I32GeU,
        Prim::I32LeS => I32GtS,
        Prim::I32LeU => I32GtU,
        Prim::I64Eq => I64Ne,
        Prim::I64Ne => I64Eq,
        Prim::I64LtS => I64GeS,
        Prim::I64LtU => I64GeU,
        Prim::I64LeS => I64GtS,
        Prim::I64LeU => I64GtU,
        Prim::F32Eq => F32Ne,
        Prim::F32Ne => F32Eq,
        Prim::F64Eq => F64Ne,
        Prim::F64Ne => F64Eq,
        _ => return None,
    })
}

/// Makes the condition that the code ends with its opposite, as far as a branch can tell.
pub fn negate(instrs: &mut Vec<Instr>, fallback: Instr) {
    match instrs.last_mut().map(|last| &mut last.code) {
        Some(Code::Run(Op::Prim(Prim::I32Eqz), ..)) => _ = instrs.pop(),
        Some(code @ &mut Code::Run(Op::Prim(prim), ..)) if opposite(prim).is_some() => *code = Code::Opposite(prim),
        Some(code @ &mut Code::Opposite(prim)) => *code = Code::Run(Op::Prim(prim), 2, Ty::I32),
        _ => instrs.push(fallback.with(Code::Run(Op::Prim(Prim::I32Eqz), 1, Ty::I32))),
    }
}
