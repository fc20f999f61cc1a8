//! Appends machine instructions, folding the constants that lowering itself brings in.

use jz_ir::{Block, Const, Edge, Float, Function, Heat, Op, Pos, Prim, Raw, Terminator, Ty, Value, Width};
use rustc_hash::FxHashMap;

pub struct Builder {
    pub function: Function,
    pub block: Block,
    /// Where in the source the next instructions come from.
    pub pos: Pos,
    constants: FxHashMap<(Const, Ty), Value>,
    /// The primitives in the current block, so that accesses to one element share their address.
    computed: FxHashMap<(Prim, Value, Value), Value>,
}

impl Builder {
    /// Has an empty block for each of the source's.
    pub fn new(source: &Function) -> Self {
        let mut function = Function::new(source.name.clone(), &[], source.result);
        (function.pos, function.traits) = (source.pos, source.traits);
        function.values.reserve(2 * source.values.len());
        function.blocks.reserve(source.blocks.len());
        for data in source.blocks.values().skip(1) {
            let block = function.add_block();
            function.blocks[block].heat = data.heat;
        }
        let (constants, computed) = Default::default();
        Self { function, block: Function::ENTRY, pos: source.pos, constants, computed }
    }

    pub fn add_block(&mut self, heat: Heat) -> Block {
        let block = self.function.add_block();
        self.function.blocks[block].heat = heat;
        block
    }

    pub fn enter(&mut self, block: Block) {
        self.block = block;
        if !self.computed.is_empty() {
            self.computed = FxHashMap::default();
        }
    }

    pub fn heat(&self) -> Heat {
        self.function.blocks[self.block].heat
    }

    pub fn end(&mut self, terminator: Terminator) {
        self.function.blocks[self.block].terminator = terminator;
    }

    pub fn jump(&mut self, block: Block, args: &[Value]) {
        self.end(Terminator::Jump(Edge::new(block, args)));
    }

    pub fn branch(&mut self, condition: Value, if_true: Edge, if_false: Edge) {
        let (condition, negated) = self.bare(condition);
        let (first, second) = if negated { (if_false, if_true) } else { (if_true, if_false) };
        self.end(Terminator::branch(condition, first, second));
    }

    /// Leaves for the edge if the condition holds, and goes on in a new block.
    pub fn leave_if(&mut self, condition: Value, edge: Edge) {
        let next = self.add_block(self.heat());
        self.branch(condition, edge, next.into());
        self.enter(next);
    }

    /// The condition without its comparisons to zero, and whether that negates it.
    fn bare(&self, mut condition: Value) -> (Value, bool) {
        let mut negated = false;
        loop {
            let inst = &self.function.values[condition];
            match inst.op {
                Op::Prim(Prim::I32Eqz) => negated = !negated,
                Op::Prim(Prim::I32Ne) if self.known(inst.args[1]) == Some(0) => {}
                _ => return (condition, negated),
            }
            condition = inst.args[0];
        }
    }

    /// The operands of an `and` of two comparisons.
    pub fn conjunction(&self, value: Value) -> Option<[Value; 2]> {
        let inst = &self.function.values[value];
        let operands = <[Value; 2]>::try_from(&inst.args[..]).ok().filter(|_| inst.op == Op::Prim(Prim::I32And))?;
        operands.iter().all(|&operand| self.comparison(operand).is_some()).then_some(operands)
    }

    fn comparison(&self, value: Value) -> Option<Prim> {
        use Prim::*;
        match self.function.values[value].op {
            Op::Prim(prim @ (I32Eqz | I32Eq | I32Ne | I32LtS | I32LtU | I32LeS | I32LeU | F64Eq | F64Lt | F64Le)) => {
                Some(prim)
            }
            _ => None,
        }
    }

    /// A comparison made again in the current block.
    pub fn repeat(&mut self, value: Value) -> Value {
        let args = self.function.values[value].args.clone();
        self.comparison(value).map_or(value, |prim| self.prim(prim, &args))
    }

    pub fn constant(&mut self, constant: Const, ty: Ty) -> Value {
        let function = &mut self.function;
        *self.constants.entry((constant, ty)).or_insert_with(|| function.make(Op::Const(constant), &[], ty, Pos::NONE))
    }

    pub fn i32(&mut self, bits: u32) -> Value {
        self.constant(Const::I32(bits as i32), Ty::I32)
    }

    pub fn i64(&mut self, bits: u64) -> Value {
        self.constant(Const::I64(bits as i64), Ty::I64)
    }

    pub fn f64(&mut self, number: f64) -> Value {
        self.constant(Const::F64(Float::new(number)), Ty::F64)
    }

    /// The bits of an integer constant.
    pub fn known(&self, value: Value) -> Option<u64> {
        match self.function.constant(value)? {
            Const::I32(bits) => Some((bits as u32).into()),
            Const::I64(bits) => Some(bits as u64),
            _ => None,
        }
    }

    pub fn add(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        self.function.append(self.block, op, args, ty, self.pos)
    }

    pub fn prim(&mut self, prim: Prim, args: &[Value]) -> Value {
        use Prim::*;
        let (first, last) = (args[0], args[args.len() - 1]);
        match (prim, self.known(first), self.known(last)) {
            (I32Add | I32Shl | I64Or, _, Some(0)) => return first,
            (I32Add, Some(0), _) => return last,
            (I32Eq, _, Some(0)) => return self.prim(I32Eqz, &[first]),
            (I32Add, Some(a), Some(b)) => return self.i32((a + b) as u32),
            (I32Shl, Some(a), Some(b)) => return self.i32((a << (b & 31)) as u32),
            (I32WrapI64, Some(a), _) => return self.i32(a as u32),
            (I32Eqz, Some(a), _) => return self.i32((a == 0).into()),
            (I64ExtendI32U, Some(a), _) => return self.i64(a),
            (I64Or, Some(a), Some(b)) => return self.i64(a | b),
            _ => {}
        }
        let append = || self.function.append(self.block, Op::Prim(prim), args, prim.result(), self.pos);
        *self.computed.entry((prim, first, last)).or_insert_with(append)
    }

    /// A binary `i32` primitive with a constant on the right.
    pub fn with(&mut self, prim: Prim, left: Value, right: u32) -> Value {
        let right = self.i32(right);
        self.prim(prim, &[left, right])
    }

    /// The same bits as another type, which decides whether the collector traces them.
    pub fn cast(&mut self, value: Value, ty: Ty) -> Value {
        let prim = match ty {
            _ if self.function.constant(value).is_some() || self.function.ty(value) == ty => return value,
            Ty::Ref => Prim::RefAt,
            Ty::I32 => Prim::RefAddress,
            Ty::Any => Prim::AnyFromBits,
            _ => Prim::AnyBits,
        };
        self.prim(prim, &[value])
    }

    /// In machine form the condition comes last, as it does on the stack.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value, ty: Ty) -> Value {
        let (condition, negated) = self.bare(condition);
        let (first, second) = if negated { (if_false, if_true) } else { (if_true, if_false) };
        self.add(Op::Select, &[first, second, condition], ty)
    }

    pub fn load(&mut self, width: Width, address: Value, offset: u32, ty: Ty) -> Value {
        let (address, offset) = self.shortest(address, offset);
        self.add(Op::Raw(Raw::Load(width, offset)), &[address], ty)
    }

    pub fn store(&mut self, width: Width, address: Value, offset: u32, value: Value) -> Value {
        let (address, offset) = self.shortest(address, offset);
        self.add(Op::Raw(Raw::Store(width, offset)), &[address, value], Ty::Void)
    }

    fn shortest(&mut self, address: Value, offset: u32) -> (Value, u32) {
        match self.known(address) {
            Some(known) => (self.i32((known as u32).wrapping_add(offset)), 0),
            None => (address, offset),
        }
    }
}
