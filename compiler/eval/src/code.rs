//! A function laid out for the interpreter: one list of instructions, with moves in place of block parameters.
//!
//! A value's register is its own index. Constants have no register, so entering a function costs nothing for them.

use cranelift_entity::SecondaryMap;
use jz_ir::{
    Binary, Block, Const, Datum, Edge, FuncId, Function, Generic, GlobalId, Intrinsic, Op, Terminator, Test, Unary,
    Value,
};
use smallvec::{SmallVec, smallvec};

/// A register, or with [`Operand::CONSTANT`] set, an index into the constants.
#[derive(Clone, Copy, PartialEq)]
pub struct Operand(pub u32);

impl Operand {
    pub const CONSTANT: u32 = 1 << 31;
}

/// A range of [`Code::operands`].
#[derive(Clone, Copy)]
pub struct Operands(pub u32, pub u32);

#[derive(Clone, Copy)]
pub enum Instruction {
    Move(u32, Operand),
    Jump(u32),
    /// Goes to the first target if the operand is truthy.
    Branch(Operand, u32, u32),
    /// Followed by that many jumps.
    Switch(Operand, u32),
    Return(Operand),
    Unreachable,
    Throw(Operand),
    Catch(u32),
    LoadGlobal(u32, GlobalId),
    StoreGlobal(GlobalId, Operand),
    Unary(u32, Unary, Operand),
    Binary(u32, Binary, Operand, Operand),
    Test(u32, Test, Operand),
    LoadVar(u32, u32, Operand),
    Get(u32, Operand, Operand),
    Generic(u32, Generic, Operands),
    Intrinsic(u32, Intrinsic, Operands),
}

pub struct Code {
    pub id: FuncId,
    pub instructions: Vec<Instruction>,
    pub operands: Vec<Operand>,
    pub constants: Vec<Datum>,
    /// The registers of the parameters, apart from the rest parameter.
    pub params: Vec<u32>,
    pub rest: Option<Value>,
    pub is_constructor: bool,
    pub registers: usize,
    /// Where to go if the instruction before this position throws, in order of position.
    handlers: Vec<(u32, u32)>,
}

impl Code {
    pub fn new(id: FuncId, function: &Function) -> Self {
        let mut params = function.params().to_vec();
        let rest = if function.traits.has_rest { params.pop() } else { None };
        let code = Self {
            id,
            instructions: Vec::with_capacity(function.values.len()),
            operands: Vec::new(),
            constants: vec![Datum::Undefined],
            params: params.iter().map(|param| param.as_u32()).collect(),
            rest,
            is_constructor: function.traits.is_constructor,
            registers: function.values.len(),
            handlers: Vec::new(),
        };
        Builder { function, code, starts: SecondaryMap::new(), pending: vec![Function::ENTRY], patches: Vec::new() }
            .build()
    }

    #[inline(always)]
    pub fn read(&self, operand: Operand, registers: &[Datum]) -> Datum {
        match operand.0 & Operand::CONSTANT {
            0 => registers[operand.0 as usize],
            _ => self.constants[(operand.0 ^ Operand::CONSTANT) as usize],
        }
    }

    /// The register that an operation's result goes to, and its operands. Moves and jumps are no operations.
    pub fn operation(&self, instruction: Instruction) -> Option<(u32, SmallVec<[Operand; 4]>)> {
        match instruction {
            Instruction::Unary(to, _, value) | Instruction::Test(to, _, value) => Some((to, smallvec![value])),
            Instruction::Binary(to, _, left, right) | Instruction::Get(to, left, right) => {
                Some((to, smallvec![left, right]))
            }
            Instruction::Generic(to, _, list) | Instruction::Intrinsic(to, _, list) => {
                Some((to, self.operands[list.0 as usize..list.1 as usize].into()))
            }
            _ => None,
        }
    }

    /// The handler of the instruction before `next`.
    pub fn handler(&self, next: u32) -> Option<u32> {
        self.handlers.binary_search_by_key(&next, |handler| handler.0).ok().map(|index| self.handlers[index].1)
    }
}

struct Builder<'a> {
    function: &'a Function,
    code: Code,
    starts: SecondaryMap<Block, Option<u32>>,
    pending: Vec<Block>,
    /// The positions of jumps, and the blocks that they lead to.
    patches: Vec<(u32, Block)>,
}

impl Builder<'_> {
    fn build(mut self) -> Code {
        while let Some(block) = self.pending.pop() {
            if self.starts[block].is_none() {
                self.block(block);
            }
        }
        for &(position, block) in &self.patches {
            let start = self.starts[block].expect("every target is laid out");
            self.code.instructions[position as usize] = Instruction::Jump(start);
        }
        for position in 0..self.code.instructions.len() {
            self.code.instructions[position] = match self.code.instructions[position] {
                Instruction::Branch(value, yes, no) => {
                    Instruction::Branch(value, self.past_jumps(yes), self.past_jumps(no))
                }
                Instruction::Jump(target) => Instruction::Jump(self.past_jumps(target)),
                other => other,
            };
        }
        self.code
    }

    /// The count is bounded because jumps can form a cycle.
    fn past_jumps(&self, target: u32) -> u32 {
        (0..4).fold(target, |target, _| match self.code.instructions[target as usize] {
            Instruction::Jump(next) => next,
            _ => target,
        })
    }

    fn block(&mut self, block: Block) {
        self.starts[block] = Some(self.position());
        let data = &self.function.blocks[block];
        for &value in &data.insts {
            self.instruction(value);
        }
        match &data.terminator {
            Terminator::Jump(edge) => self.edge(edge),
            Terminator::Branch(condition, edges) => {
                let (condition, position) = (self.operand(*condition), self.reserve(1));
                self.edge(&edges[1]);
                self.code.instructions[position as usize] =
                    Instruction::Branch(condition, self.position(), position + 1);
                self.edge(&edges[0]);
            }
            Terminator::Switch(index, edges) => {
                let index = self.operand(*index);
                self.code.instructions.push(Instruction::Switch(index, edges.len() as u32));
                let table = self.reserve(edges.len()) as usize;
                for (case, edge) in edges.iter().enumerate() {
                    self.code.instructions[table + case] = Instruction::Jump(self.position());
                    self.edge(edge);
                }
            }
            Terminator::Check(edges) => {
                let after = self.position();
                self.edge(&edges[0]);
                self.code.handlers.push((after, self.position()));
                self.edge(&edges[1]);
            }
            Terminator::Return(value) => {
                let value = value.map_or(Operand(Operand::CONSTANT), |value| self.operand(value));
                self.code.instructions.push(Instruction::Return(value));
            }
            Terminator::Unreachable => self.code.instructions.push(Instruction::Unreachable),
        }
    }

    fn instruction(&mut self, value: Value) {
        let inst = &self.function.values[value];
        let (to, args) = (value.as_u32(), &inst.args);
        let instruction = match inst.op {
            Op::Const(_) => return,
            Op::Throw => Instruction::Throw(self.operand(args[0])),
            Op::Catch => Instruction::Catch(to),
            Op::LoadGlobal(global) => Instruction::LoadGlobal(to, global),
            Op::StoreGlobal(global) => Instruction::StoreGlobal(global, self.operand(args[0])),
            Op::Generic(Generic::Unary(op)) => Instruction::Unary(to, op, self.operand(args[0])),
            Op::Generic(Generic::Binary(op)) => {
                Instruction::Binary(to, op, self.operand(args[0]), self.operand(args[1]))
            }
            Op::Generic(Generic::Test(test)) => Instruction::Test(to, test, self.operand(args[0])),
            Op::Generic(Generic::LoadVar(index)) => Instruction::LoadVar(to, index, self.operand(args[0])),
            Op::Generic(Generic::Get) => Instruction::Get(to, self.operand(args[0]), self.operand(args[1])),
            Op::Generic(generic) => Instruction::Generic(to, generic, self.operands(args)),
            Op::Intrinsic(intrinsic) => Instruction::Intrinsic(to, intrinsic, self.operands(args)),
            op => panic!("{op:?} in the generic function `{}`", self.function.name),
        };
        self.code.instructions.push(instruction);
    }

    fn edge(&mut self, edge: &Edge) {
        let params = &self.function.blocks[edge.block].params;
        let mut deferred = Vec::new();
        for (index, (&param, &arg)) in
            params.iter().zip(&edge.args).enumerate().filter(|(_, (param, arg))| param != arg)
        {
            let mut to = param.as_u32();
            // A parameter that a later move reads gets its value last, by way of a register of its own.
            if edge.args[index + 1..].contains(&param) {
                let spare = (self.function.values.len() + deferred.len()) as u32;
                deferred.push(Instruction::Move(to, Operand(spare)));
                self.code.registers = self.code.registers.max(spare as usize + 1);
                to = spare;
            }
            let from = self.operand(arg);
            self.code.instructions.push(Instruction::Move(to, from));
        }
        self.code.instructions.extend(deferred);
        let position = self.reserve(1);
        self.patches.push((position, edge.block));
        self.pending.push(edge.block);
    }

    fn operand(&mut self, value: Value) -> Operand {
        let Some(Const::Datum(datum)) = self.function.constant(value) else { return Operand(value.as_u32()) };
        self.code.constants.push(datum);
        Operand(Operand::CONSTANT | (self.code.constants.len() as u32 - 1))
    }

    fn operands(&mut self, values: &[Value]) -> Operands {
        let start = self.code.operands.len() as u32;
        for &value in values {
            let operand = self.operand(value);
            self.code.operands.push(operand);
        }
        Operands(start, self.code.operands.len() as u32)
    }

    fn position(&self) -> u32 {
        self.code.instructions.len() as u32
    }

    fn reserve(&mut self, count: usize) -> u32 {
        let position = self.position();
        self.code.instructions.resize(position as usize + count, Instruction::Unreachable);
        position
    }
}
