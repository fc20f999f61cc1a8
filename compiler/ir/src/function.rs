//! Functions in SSA form, with block parameters in place of phis.
//!
//! A [`Value`] names an instruction and its result. Instructions live in one table and blocks list them, so removing
//! one from its block deletes it. Blocks that the entry does not reach may hold anything. The graph may be irreducible.

use crate::{Const, Op, Pos, Prim, Ty, stored_entity};
use cranelift_entity::PrimaryMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

stored_entity!(FuncId, "f");
stored_entity!(Block, "b");
stored_entity!(Value, "v");

pub type Values = SmallVec<[Value; 4]>;

/// For the usual few values, this is several times as fast as collecting them.
#[inline]
pub fn map_values(values: &[Value], mut map: impl FnMut(Value) -> Value) -> Values {
    let mut few = [Value(0); 4];
    if values.len() > few.len() {
        return Values::from_vec(values.iter().map(|&value| map(value)).collect());
    }
    for (index, slot) in few.iter_mut().enumerate() {
        *slot = values.get(index).map_or(Value(0), |&value| map(value));
    }
    Values::from_buf_and_len(few, values.len())
}

pub fn copy_values(values: &[Value]) -> Values {
    map_values(values, |value| value)
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Inst {
    pub op: Op,
    pub args: Values,
    pub ty: Ty,
    pub pos: Pos,
}

impl Clone for Inst {
    fn clone(&self) -> Self {
        Self { args: copy_values(&self.args), ..*self }
    }
}

#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edge {
    pub block: Block,
    pub args: Values,
}

impl Edge {
    pub fn new(block: Block, args: &[Value]) -> Self {
        Self { block, args: copy_values(args) }
    }
}

impl Clone for Edge {
    fn clone(&self) -> Self {
        Self::new(self.block, &self.args)
    }
}

impl From<Block> for Edge {
    fn from(block: Block) -> Self {
        Self::new(block, &[])
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Terminator {
    Jump(Edge),
    /// Takes the first edge if the value is truthy (generic) or a non-zero `i32` (typed), and otherwise the second.
    Branch(Value, Box<[Edge; 2]>),
    /// Takes the edge that the value indexes: a small integer (generic) or an `i32` (typed). The last is the default.
    Switch(Value, Vec<Edge>),
    /// Takes the first edge if the block's last instruction completed, and the second if it threw. Anywhere else, an
    /// exception leaves the function. The second edge's target is reached only so, and starts with [`Op::Catch`].
    Check(Box<[Edge; 2]>),
    Return(Option<Value>),
    #[default]
    Unreachable,
}

impl Terminator {
    pub fn branch(condition: Value, if_true: impl Into<Edge>, if_false: impl Into<Edge>) -> Self {
        Self::Branch(condition, Box::new([if_true.into(), if_false.into()]))
    }

    pub fn check(completed: impl Into<Edge>, thrown: impl Into<Edge>) -> Self {
        Self::Check(Box::new([completed.into(), thrown.into()]))
    }

    #[inline]
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) | Self::Check(edges) => &edges[..],
            Self::Switch(_, edges) => edges,
            Self::Return(_) | Self::Unreachable => &[],
        }
    }

    #[inline]
    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch(_, edges) | Self::Check(edges) => &mut edges[..],
            Self::Switch(_, edges) => edges,
            Self::Return(_) | Self::Unreachable => &mut [],
        }
    }

    /// The value it tests or returns.
    #[inline]
    pub fn operand(&self) -> Option<Value> {
        match *self {
            Self::Branch(value, _) | Self::Switch(value, _) | Self::Return(Some(value)) => Some(value),
            _ => None,
        }
    }

    /// Its operand and the arguments of its edges.
    pub fn uses(&self) -> impl Iterator<Item = Value> + '_ {
        self.operand().into_iter().chain(self.edges().iter().flat_map(|edge| edge.args.iter().copied()))
    }

    pub fn map_uses(&mut self, mut map: impl FnMut(Value) -> Value) {
        if let Self::Branch(value, _) | Self::Switch(value, _) | Self::Return(Some(value)) = self {
            *value = map(*value);
        }
        for edge in self.edges_mut() {
            edge.args.iter_mut().for_each(|arg| *arg = map(*arg));
        }
    }
}

/// How often a block is expected to run. It never affects results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Heat {
    #[default]
    Normal,
    /// Seldom, but in the normal course of things, like growing an array.
    Cold,
    /// Most likely never, like reading past the end of one. A hot track leaves for the cold one rather than hold it.
    Unexpected,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub insts: Vec<Value>,
    pub terminator: Terminator,
    pub heat: Heat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    #[default]
    User,
    /// `runtime-js`, apart from core.
    Builtin,
    Core,
}

/// What is known of a function beside its body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traits {
    pub origin: Origin,
    /// `new` may call it.
    pub is_constructor: bool,
    /// Its last parameter is a fresh array of the arguments that the others did not take.
    pub has_rest: bool,
    /// `'use inline'`: inline it wherever it is called.
    pub inline: bool,
    /// `'use cold'`: never inline it, and a block that calls it is cold.
    pub cold: bool,
    /// `'use shared'`: inference makes one copy of it for all callers.
    pub shared: bool,
    /// `'use quiet'`, in core: whatever its raw stores do, it changes no field, item, element or global that existed
    /// before the call, apart from core's own.
    pub quiet: bool,
}

/// The parameters that every generic function has before its own: the callee, `this` and `new.target`.
pub const IMPLICIT_PARAMS: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub pos: Pos,
    pub traits: Traits,
    pub result: Ty,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub values: PrimaryMap<Value, Inst>,
}

impl Function {
    /// No edge leads here. Its parameters are the function's.
    pub const ENTRY: Block = Block(0);

    pub fn new(name: impl Into<String>, params: &[Ty], result: Ty) -> Self {
        let (blocks, values) = Default::default();
        let mut function =
            Self { name: name.into(), pos: Pos::NONE, traits: Traits::default(), result, blocks, values };
        function.add_block();
        for &ty in params {
            function.add_param(Self::ENTRY, ty);
        }
        function
    }

    #[inline]
    pub fn params(&self) -> &[Value] {
        &self.blocks[Self::ENTRY].params
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Ty {
        self.values[value].ty
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<Const> {
        match self.values[value].op {
            Op::Const(constant) => Some(constant),
            _ => None,
        }
    }

    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    pub fn add_param(&mut self, block: Block, ty: Ty) -> Value {
        let param = self.make(Op::Param, &[], ty, Pos::NONE);
        self.blocks[block].params.push(param);
        param
    }

    /// An instruction that is in no block yet.
    pub fn make(&mut self, op: Op, args: &[Value], ty: Ty, pos: Pos) -> Value {
        self.values.push(Inst { op, args: copy_values(args), ty, pos })
    }

    pub fn append(&mut self, block: Block, op: Op, args: &[Value], ty: Ty, pos: Pos) -> Value {
        let value = self.make(op, args, ty, pos);
        self.blocks[block].insts.push(value);
        value
    }

    pub fn append_prim(&mut self, block: Block, prim: Prim, args: &[Value]) -> Value {
        self.append(block, Op::Prim(prim), args, prim.result(), Pos::NONE)
    }

    /// The instructions of every block, in no particular order.
    pub fn insts(&self) -> impl Iterator<Item = (Value, &Inst)> {
        self.blocks.values().flat_map(|block| &block.insts).map(|&value| (value, &self.values[value]))
    }

    /// Rewrites every operand and edge argument.
    pub fn map_uses(&mut self, mut map: impl FnMut(Value) -> Value) {
        for block in self.blocks.values_mut() {
            for &inst in &block.insts {
                for arg in &mut self.values[inst].args {
                    *arg = map(*arg);
                }
            }
            block.terminator.map_uses(&mut map);
        }
    }
}
