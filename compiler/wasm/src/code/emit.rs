//! Encodes a scheduled and structured function.

use super::locals::Locals;
use super::schedule::{Step, Steps};
use super::structure::{Hint, Item, Label};
use super::value_type;
use crate::link::{Callee, Plan, is_compact};
use jz_ir::{
    Const, Edge, Function, GlobalId, INDIRECT_PARAMS, Inst, Level, Op, OrderedSet, Pos, Prim, Raw, Ty, Value, Width,
    with_wasm_prims,
};
use rustc_hash::FxHashMap;
use wasm_encoder::{BlockType, BranchHint, Instruction, InstructionSink, MemArg, ValType};

/// What a frame holds beside its locals: the engine's bookkeeping, and operands that wait across a call.
const FRAME_OVERHEAD: u32 = 56;
/// What a frame grows by for each callee that the engine inlines, and how many it may inline.
const INLINED_FRAME: u32 = 16;
const MAX_INLINED: usize = 8;

/// The index spaces that fill as code names their members.
#[derive(Default)]
pub struct Indices {
    pub types: OrderedSet<(Vec<ValType>, Option<ValType>)>,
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
        self.globals.insert_full(global).0 as u32
    }
}

pub struct Body {
    pub code: wasm_encoder::Function,
    pub hints: Vec<BranchHint>,
    pub locals: u32,
    /// Where the code from each offset on comes from.
    pub positions: Vec<(u32, Pos)>,
}

struct Emitter<'a> {
    plan: &'a Plan<'a>,
    indices: &'a mut Indices,
    function: &'a Function,
    locals: &'a Locals,
    body: Body,
    is_for_size: bool,
    /// A `local.set` that is held back, in case the next instruction reads the local.
    pending_set: Option<u32>,
}

pub fn emit(
    plan: &Plan,
    indices: &mut Indices,
    function: &Function,
    steps: &Steps,
    locals: &Locals,
    items: &[Item],
    tail_calls: bool,
) -> Body {
    let code = wasm_encoder::Function::new(locals.declarations());
    let positions = Vec::from_iter(plan.settings.positions.then_some((0, function.pos)));
    let body = Body { code, hints: Vec::new(), locals: locals.total(), positions };
    let mut out = Emitter { plan, indices, function, locals, body, is_for_size: false, pending_set: None };
    // The depth at which each label that some branch takes is open.
    let mut depths = FxHashMap::<Label, u32>::default();
    for item in items {
        match item {
            Item::Br(label) | Item::BrIf(label, _) => _ = depths.insert(*label, 0),
            Item::BrTable(labels) => depths.extend(labels.iter().map(|&label| (label, 0))),
            _ => {}
        }
    }
    let is_idle = |item: &Item| matches!(item, Item::Open(label) | Item::Close(label) if !depths.contains_key(label));
    let mut items = items.iter().filter(|item| !is_idle(item)).collect::<Vec<_>>().into_iter().peekable();
    let mut depth = 0;
    while let Some(item) = items.next() {
        if let Item::Code { block, .. } = *item {
            out.is_for_size = is_compact(plan.settings, function, function.blocks[block].heat);
        }
        match *item {
            Item::Code { block, negate } => match steps[block].split_last() {
                Some((&Step::Run(last), rest))
                    if tail_calls
                        && out.is_call(last)
                        && items.next_if(|item| matches!(item, Item::Return)).is_some() =>
                {
                    rest.iter().for_each(|&step| out.step(step));
                    out.call(&function.values[last], true);
                }
                _ => out.steps(&steps[block], negate),
            },
            Item::Moves(ref edge) => out.moves(edge),
            Item::Open(label) => {
                depth += 1;
                depths.insert(label, depth);
                match label {
                    Label::Before(_) => out.sink().block(BlockType::Empty),
                    Label::Again(_) => out.sink().loop_(BlockType::Empty),
                };
            }
            Item::If(hint) => {
                depth += 1;
                out.hinted(hint).if_(BlockType::Empty);
            }
            Item::Else => _ = out.sink().else_(),
            Item::Close(_) | Item::EndIf => {
                depth -= 1;
                out.sink().end();
                if items.peek().is_none() && function.result != Ty::Void {
                    out.sink().unreachable();
                }
            }
            Item::Br(label) => _ = out.sink().br(depth - depths[&label]),
            Item::BrIf(label, hint) => _ = out.hinted(hint).br_if(depth - depths[&label]),
            Item::BrTable(ref labels) => {
                let (default, cases) = labels.split_last().expect("a switch has a default");
                out.sink().br_table(cases.iter().map(|label| depth - depths[label]), depth - depths[default]);
            }
            Item::Return if items.peek().is_none() => {}
            Item::Return => _ = out.sink().return_(),
            Item::Trap => _ = out.sink().unreachable(),
        }
    }
    out.sink().end();
    out.body
}

/// A machine constant. Zero of any type may be given as an `i32`.
pub fn constant(constant: Const, ty: Ty) -> Instruction<'static> {
    match (constant, value_type(ty)) {
        (Const::I32(bits), ValType::I32) => Instruction::I32Const(bits),
        (Const::I64(bits), _) => Instruction::I64Const(bits),
        (Const::F32(bits), _) => Instruction::F32Const(wasm_encoder::Ieee32::new(bits)),
        (Const::F64(number), _) => Instruction::F64Const(number.get().into()),
        (_, ValType::I64) => Instruction::I64Const(0),
        (_, ValType::F32) => Instruction::F32Const(0f32.into()),
        (_, ValType::F64) => Instruction::F64Const(0f64.into()),
        _ => Instruction::V128Const(0),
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

fn opposite(prim: Prim) -> Option<Instruction<'static>> {
    use Instruction::*;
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

impl Emitter<'_> {
    fn sink(&mut self) -> InstructionSink<'_> {
        let mut sink = self.body.code.instructions();
        if let Some(local) = self.pending_set.take() {
            sink.local_set(local);
        }
        sink
    }

    fn put(&mut self, instruction: &Instruction) {
        self.sink();
        self.body.code.instruction(instruction);
    }

    /// Notes where the next instruction comes from. In the user's functions, one with no place goes with the last.
    fn mark(&mut self, pos: Pos) {
        let has_moved = self.body.positions.last().is_some_and(|last| last.1 != pos);
        if has_moved && (pos != Pos::NONE || self.function.pos == Pos::NONE) {
            self.sink();
            self.body.positions.push((self.body.code.byte_len() as u32, pos));
        }
    }

    fn hinted(&mut self, hint: Hint) -> InstructionSink<'_> {
        self.sink();
        if let Some(likely) = hint.filter(|_| matches!(self.plan.settings.level, Level::O2 | Level::O3)) {
            let branch_func_offset = self.body.code.byte_len() as u32;
            self.body.hints.push(BranchHint { branch_func_offset, branch_hint_value: likely.into() });
        }
        self.sink()
    }

    fn steps(&mut self, steps: &[Step], negate: bool) {
        if negate
            && let Some((&Step::Run(last), rest)) = steps.split_last()
            && let Op::Prim(prim) = self.function.values[last].op
            && let Some(opposite) = opposite(prim)
        {
            rest.iter().for_each(|&step| self.step(step));
            self.mark(self.function.values[last].pos);
            return self.put(&opposite);
        }
        steps.iter().for_each(|&step| self.step(step));
        if negate {
            self.sink().i32_eqz();
        }
    }

    fn step(&mut self, step: Step) {
        match step {
            Step::Get(value) => self.get(value),
            Step::Run(value) => self.run(&self.function.values[value]),
            Step::Set(value) => self.set(value),
            Step::Tee(value) => {
                let local = self.locals.of(value);
                self.sink().local_tee(local);
            }
            Step::Drop => _ = self.sink().drop(),
        }
    }

    fn set(&mut self, value: Value) {
        self.sink();
        self.pending_set = Some(self.locals.of(value));
    }

    fn get(&mut self, value: Value) {
        match (self.function.constant(value), self.locals.of(value)) {
            (Some(Const::F64(number)), _) => self.double(number.get()),
            (Some(Const::I64(bits)), _) if self.is_for_size => self.short_bits(bits as u64),
            (Some(known), _) => self.put(&constant(known, self.function.ty(value))),
            (None, local) if self.pending_set.take_if(|pending| *pending == local).is_some() => {
                self.sink().local_tee(local);
            }
            (None, local) => _ = self.sink().local_get(local),
        }
    }

    /// A tag takes nine bytes as a constant, and two in a global.
    fn short_bits(&mut self, bits: u64) {
        let (cells, address) = (&self.plan.cells, bits as u32);
        let global = match bits {
            _ if bits as i64 >= 0 => None,
            _ if bits == cells.hole() => Some(self.plan.hole),
            _ => (bits == cells.boxed(address)).then_some(self.plan.undefined),
        };
        let Some(global) = global.map(|global| self.indices.global(global)) else {
            return self.put(&Instruction::I64Const(bits as i64));
        };
        self.sink().global_get(global);
        if address != 0 {
            self.sink().i64_const(address.into()).i64_or();
        }
    }

    /// A conversion from a narrower constant is shorter, and engines fold it.
    fn double(&mut self, number: f64) {
        let is_exact = |narrowed: f64| narrowed.to_bits() == number.to_bits() && !number.is_nan();
        if is_exact((number as i32).into()) {
            self.sink().i32_const(number as i32).f64_convert_i32_s();
        } else if is_exact((number as f32).into()) {
            self.sink().f32_const((number as f32).into()).f64_promote_f32();
        } else {
            self.sink().f64_const(number.into());
        }
    }

    /// All arguments go on the stack before any parameter is set, so the moves happen at once.
    fn moves(&mut self, edge: &Edge) {
        let moves: Vec<_> = self.locals.moves(self.function, edge).collect();
        moves.iter().for_each(|&(_, arg)| self.get(arg));
        moves.iter().rev().for_each(|&(param, _)| self.set(param));
    }

    fn is_call(&self, value: Value) -> bool {
        let inst = &self.function.values[value];
        matches!(inst.op, Op::Call(_) | Op::Raw(Raw::CallTable)) && inst.ty != Ty::Void
    }

    fn call(&mut self, inst: &Inst, is_tail: bool) {
        self.mark(inst.pos);
        let reach = &self.plan.reach;
        if let Op::Call(callee) = inst.op {
            let index = (reach.imports.len() + reach.functions.get_index_of(&callee).expect("a reached callee")) as u32;
            return self.put(&if is_tail { Instruction::ReturnCall(index) } else { Instruction::Call(index) });
        }
        let hidden = <[bool; 2]>::from(self.plan.calls.hidden_params(reach, Callee::Table));
        let hidden = hidden.into_iter().filter_map(|present| present.then_some(Ty::I32));
        let signature = self.indices.signature(INDIRECT_PARAMS.into_iter().chain(hidden), Ty::Any);
        self.indices.uses_table = true;
        if is_tail {
            self.sink().return_call_indirect(0, signature);
        } else {
            self.sink().call_indirect(0, signature);
        }
    }

    fn run(&mut self, inst: &Inst) {
        self.mark(inst.pos);
        let instruction = match inst.op {
            Op::Prim(prim) => instruction(prim),
            Op::Select => Instruction::Select,
            Op::LoadGlobal(global) => Instruction::GlobalGet(self.indices.global(global)),
            Op::StoreGlobal(global) => Instruction::GlobalSet(self.indices.global(global)),
            Op::Call(_) | Op::Raw(Raw::CallTable) => return self.call(inst, false),
            Op::CallHost(name) => {
                let index = self.plan.reach.imports.get_index_of(&(name, inst.args.len()));
                Instruction::Call(index.expect("a reached import") as u32)
            }
            Op::Vector(vector) => return crate::vector::emit(vector, 0, &mut self.sink()),
            Op::Raw(Raw::HighWord) => {
                self.sink().i64_const(32).i64_shr_u();
                Instruction::I32WrapI64
            }
            Op::Raw(Raw::Link(link)) => Instruction::I32Const(self.plan.link(link) as i32),
            Op::Raw(Raw::FrameSize) => Instruction::I32Const(self.frame_size() as i32),
            Op::Raw(raw) => return self.memory(raw),
            op => unreachable!("{op:?} is lowered"),
        };
        self.put(&instruction);
    }

    fn frame_size(&self) -> u32 {
        let calls = self.function.insts().filter(|(_, inst)| matches!(inst.op, Op::Call(_) | Op::Raw(Raw::CallTable)));
        FRAME_OVERHEAD + self.locals.bytes(self.function) + calls.take(MAX_INLINED).count() as u32 * INLINED_FRAME
    }

    fn memory(&mut self, raw: Raw) {
        self.indices.uses_memory = true;
        let instruction = match raw {
            Raw::Load(width, offset) => access(width, offset, false),
            Raw::Store(width, offset) => access(width, offset, true),
            Raw::VectorAccess(vector, offset) => return crate::vector::emit(vector, offset, &mut self.sink()),
            Raw::Atomic(operation, width) => {
                self.sink();
                self.body.code.raw(crate::atomics::encode(operation, width));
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
