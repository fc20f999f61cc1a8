//! The bytes of a function.

use super::body::{Body, Code, Instr, Spelling, opposite};
use super::value_type;
use crate::link::{Callee, Plan};
use jz_ir::{Const, FuncId, GlobalId, INDIRECT_PARAMS, Op, OrderedSet, Pos, Prim, Raw, Ty, Width, with_wasm_prims};
use wasm_encoder::{BlockType, BranchHint, Instruction, MemArg, ValType};

/// What a frame holds beside its locals: the engine's bookkeeping, and operands that wait across a call.
const FRAME_OVERHEAD: u32 = 56;
/// What a frame grows by for each callee that the engine inlines, and how many it may inline.
const INLINED_FRAME: u32 = 16;
const MAX_INLINED: usize = 8;
const REGISTER_PARAMS: usize = 5;
/// So many indices take one byte.
pub const SHORT_INDICES: usize = 128;

/// The index spaces. The functions and the pooled constants are known at the start; the rest fill as code names them.
#[derive(Default)]
pub struct Indices {
    pub imports: u32,
    pub functions: OrderedSet<FuncId>,
    pub types: OrderedSet<(Vec<ValType>, Option<ValType>)>,
    /// The first globals.
    pub pooled: OrderedSet<Const>,
    pub globals: OrderedSet<GlobalId>,
    pub uses_memory: bool,
    pub uses_table: bool,
}

impl Indices {
    pub fn signature(&mut self, params: impl Iterator<Item = Ty>, result: Ty) -> u32 {
        let signature = (params.map(value_type).collect(), (result != Ty::Void).then(|| value_type(result)));
        self.types.insert_full(signature).0 as u32
    }

    pub fn global(&mut self, global: GlobalId) -> u32 {
        (self.pooled.len() + self.globals.insert_full(global).0) as u32
    }

    pub fn function(&self, id: FuncId) -> u32 {
        self.imports + self.functions.get_index_of(&id).expect("a function that ships") as u32
    }
}

pub struct Bytes {
    pub code: wasm_encoder::Function,
    pub hints: Vec<BranchHint>,
    pub locals: usize,
    /// Where the code from each offset on comes from.
    pub positions: Vec<(u32, Pos)>,
}

struct Encoder<'a> {
    plan: &'a Plan<'a>,
    indices: &'a mut Indices,
    body: &'a Body,
    local_of_slot: Vec<u32>,
    declared: Vec<Ty>,
    out: Bytes,
}

pub fn encode(plan: &Plan, indices: &mut Indices, body: &Body) -> Bytes {
    let (local_of_slot, declared) = number_locals(body);
    let code = wasm_encoder::Function::new_with_locals_types(declared.iter().copied().map(value_type));
    let positions = Vec::from_iter(plan.settings.positions.then_some((0, body.pos)));
    let out = Bytes { code, hints: Vec::new(), locals: body.params.len() + declared.len(), positions };
    let mut encoder = Encoder { plan, indices, body, local_of_slot, declared, out };
    body.instrs.iter().for_each(|instr| encoder.instr(instr));
    encoder.out.code.instructions().end();
    encoder.out
}

/// Returns the local of each slot, and the types of those after the parameters. The most used get the short indices.
fn number_locals(body: &Body) -> (Vec<u32>, Vec<Ty>) {
    let mut slots: Vec<_> = (0..body.slots as usize).map(|slot| (slot, Ty::Void, 0)).collect();
    for (variable, count) in body.variables.iter().zip(body.accesses()) {
        let slot = &mut slots[variable.slot as usize];
        (slot.1, slot.2) = (variable.ty, slot.2 + count);
    }
    let mut local_of_slot = vec![0; slots.len()];
    for (&param, local) in body.params.iter().zip(0..) {
        let slot = body.variables[param as usize].slot as usize;
        (local_of_slot[slot], slots[slot].2) = (local, 0);
    }
    slots.retain(|slot| slot.2 > 0);
    let short = SHORT_INDICES.saturating_sub(body.params.len()).min(slots.len());
    if short < slots.len() {
        slots.sort_by_key(|slot| std::cmp::Reverse(slot.2));
    }
    slots[..short].sort_by_key(|slot| slot.1 as u8);
    slots[short..].sort_by_key(|slot| slot.1 as u8);
    slots.iter().zip(body.params.len() as u32..).for_each(|(slot, local)| local_of_slot[slot.0] = local);
    (local_of_slot, slots.iter().map(|slot| slot.1).collect())
}

pub fn literal(constant: Const) -> Instruction<'static> {
    match constant {
        Const::I32(bits) => Instruction::I32Const(bits),
        Const::I64(bits) => Instruction::I64Const(bits),
        Const::F32(bits) => Instruction::F32Const(wasm_encoder::Ieee32::new(bits)),
        Const::F64(number) => Instruction::F64Const(number.get().into()),
        Const::Datum(_) => unreachable!("cells have their addresses by now"),
    }
}

macro_rules! define_instruction {
    ($($variant:ident $text:literal ($($operand:ident)*) $result:ident,)*) => {
        fn instruction(prim: Prim) -> Instruction<'static> {
            match prim {
                $(Prim::$variant => Instruction::$variant,)*
                _ => unreachable!("{prim:?} is lowered"),
            }
        }
    };
}
with_wasm_prims!(define_instruction);

fn access(width: Width, offset: u32, is_store: bool) -> Instruction<'static> {
    use Instruction::*;
    let (align, load, store): (_, fn(_) -> _, fn(_) -> _) = match width {
        Width::I8 => (0, I32Load8S, I32Store8),
        Width::U8 => (0, I32Load8U, I32Store8),
        Width::I16 => (1, I32Load16S, I32Store16),
        Width::U16 => (1, I32Load16U, I32Store16),
        Width::U32 => (2, I32Load, I32Store),
        Width::U64 => (3, I64Load, I64Store),
        Width::F32 => (2, F32Load, F32Store),
        Width::F64 => (3, F64Load, F64Store),
    };
    (if is_store { store } else { load })(MemArg {
        offset: offset.into(),
        align,
        target: Default::default(),
        ordering: None,
    })
}

fn block_type(result: Ty) -> BlockType {
    if result == Ty::Void { BlockType::Empty } else { BlockType::Result(value_type(result)) }
}

impl Encoder<'_> {
    fn put(&mut self, instruction: &Instruction) {
        self.out.code.instruction(instruction);
    }

    fn local(&self, variable: u32) -> u32 {
        self.local_of_slot[self.body.variables[variable as usize].slot as usize]
    }

    /// Notes where the next instruction comes from. In the user's functions, one with no place goes with the last.
    fn mark(&mut self, pos: Pos) {
        let has_moved = self.out.positions.last().is_some_and(|last| last.1 != pos);
        if has_moved && (pos != Pos::NONE || self.body.pos == Pos::NONE) {
            self.out.positions.push((self.out.code.byte_len() as u32, pos));
        }
    }

    fn instr(&mut self, instr: &Instr) {
        if let Some(likely) = instr.hint {
            let branch_func_offset = self.out.code.byte_len() as u32;
            self.out.hints.push(BranchHint { branch_func_offset, branch_hint_value: likely.into() });
        }
        if let Code::Run(..) | Code::Opposite(_) | Code::TailCall(..) = instr.code {
            self.mark(instr.pos);
        }
        let instruction = match instr.code {
            Code::Get(variable) => Instruction::LocalGet(self.local(variable)),
            Code::Set(variable) => Instruction::LocalSet(self.local(variable)),
            Code::Tee(variable) => Instruction::LocalTee(self.local(variable)),
            Code::Const(constant) => {
                let spelling = Spelling::of(constant);
                self.put(&literal(spelling.literal));
                return spelling.conversions.iter().for_each(|&prim| self.put(&instruction(prim)));
            }
            Code::Pooled(constant) => {
                Instruction::GlobalGet(self.indices.pooled.get_index_of(&constant).expect("it is pooled") as u32)
            }
            Code::Run(op, operands, _) => return self.run(op, operands),
            Code::Opposite(prim) => opposite(prim).expect("a comparison"),
            Code::TailCall(Op::Call(callee), _) => Instruction::ReturnCall(self.indices.function(callee)),
            Code::TailCall(..) => Instruction::ReturnCallIndirect { type_index: self.table_type(), table_index: 0 },
            Code::Drop(_) => Instruction::Drop,
            Code::Block(ty) => Instruction::Block(block_type(ty)),
            Code::Loop(ty) => Instruction::Loop(block_type(ty)),
            Code::If(ty) => Instruction::If(block_type(ty)),
            Code::Else => Instruction::Else,
            Code::End(_) => Instruction::End,
            Code::Br(depth) => Instruction::Br(depth),
            Code::BrIf(depth) => Instruction::BrIf(depth),
            Code::BrTable(table) => {
                let (&default, cases) = self.body.tables[table as usize].split_last().expect("a switch has a default");
                Instruction::BrTable(cases.into(), default)
            }
            Code::Return => Instruction::Return,
            Code::Trap => Instruction::Unreachable,
        };
        self.put(&instruction);
    }

    fn table_type(&mut self) -> u32 {
        let hidden = <[bool; 2]>::from(self.plan.calls.hidden_params(&self.plan.reach, Callee::Table));
        let hidden = hidden.into_iter().filter_map(|present| present.then_some(Ty::I32));
        self.indices.uses_table = true;
        self.indices.signature(INDIRECT_PARAMS.into_iter().chain(hidden), Ty::Any)
    }

    fn run(&mut self, op: Op, operands: u16) {
        let instruction = match op {
            Op::Prim(prim) => instruction(prim),
            Op::Const(_) => Instruction::V128Const(0),
            Op::Select => Instruction::Select,
            Op::LoadGlobal(global) => Instruction::GlobalGet(self.indices.global(global)),
            Op::StoreGlobal(global) => Instruction::GlobalSet(self.indices.global(global)),
            Op::Call(callee) => Instruction::Call(self.indices.function(callee)),
            Op::Raw(Raw::CallTable) => Instruction::CallIndirect { type_index: self.table_type(), table_index: 0 },
            Op::CallHost(name) => {
                let index = self.plan.reach.imports.get_index_of(&(name, operands.into()));
                Instruction::Call(index.expect("a reached import") as u32)
            }
            Op::Vector(vector) => return crate::vector::emit(vector, 0, &mut self.out.code.instructions()),
            Op::Raw(Raw::HighWord) => {
                self.out.code.instructions().i64_const(32).i64_shr_u();
                Instruction::I32WrapI64
            }
            Op::Raw(Raw::FrameSize) => Instruction::I32Const(self.frame_size() as i32),
            Op::Raw(raw) => return self.memory(raw),
            op => unreachable!("{op:?} is lowered"),
        };
        self.put(&instruction);
    }

    /// The room that a baseline compiler gives the function. A parameter may also be passed on the stack.
    fn frame_size(&self) -> u32 {
        let body = self.body;
        let is_call = |instr: &&Instr| {
            matches!(instr.code, Code::Run(Op::Call(_) | Op::Raw(Raw::CallTable), ..) | Code::TailCall(..))
        };
        let size = |ty| match ty {
            Ty::V128 => 16,
            Ty::I64 | Ty::F64 => 8,
            _ => 4,
        };
        let params = body.params.iter().map(|&param| body.variables[param as usize].ty);
        FRAME_OVERHEAD
            + params.chain(self.declared.iter().copied()).map(size).sum::<u32>()
            + body.params.len().saturating_sub(REGISTER_PARAMS) as u32 * 8
            + body.instrs.iter().filter(is_call).take(MAX_INLINED).count() as u32 * INLINED_FRAME
    }

    fn memory(&mut self, raw: Raw) {
        self.indices.uses_memory = true;
        let instruction = match raw {
            Raw::Load(width, offset) => access(width, offset, false),
            Raw::Store(width, offset) => access(width, offset, true),
            Raw::VectorAccess(vector, offset) => {
                return crate::vector::emit(vector, offset, &mut self.out.code.instructions());
            }
            Raw::Atomic(operation, width) => {
                self.out.code.raw(crate::atomics::encode(operation, width));
                return;
            }
            Raw::MemorySize => Instruction::MemorySize(0),
            Raw::MemoryGrow => Instruction::MemoryGrow(0),
            Raw::MemoryCopy => Instruction::MemoryCopy { src_mem: 0, dst_mem: 0 },
            Raw::MemoryFill => Instruction::MemoryFill(0),
            _ => unreachable!("{raw:?} is lowered"),
        };
        self.put(&instruction);
    }
}
