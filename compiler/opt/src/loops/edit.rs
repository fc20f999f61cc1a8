//! Appending instructions, and restoring SSA form after a value has gained more definitions.

use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::ssa::{self, Variable, Variables};
use jz_ir::{Block, Const, Float, Function, Op, Pos, Prim, Ty, Value};

/// Appends to one block. Constants go where they are needed; cleanup gathers them later.
pub struct Cursor<'a> {
    pub function: &'a mut Function,
    pub block: Block,
    pub pos: Pos,
}

impl<'a> Cursor<'a> {
    pub fn new(function: &'a mut Function, block: Block) -> Self {
        Self { function, block, pos: Pos::NONE }
    }

    pub fn op(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        self.function.append(self.block, op, args, ty, self.pos)
    }

    pub fn prim(&mut self, prim: Prim, args: &[Value]) -> Value {
        self.op(Op::Prim(prim), args, prim.result())
    }

    pub fn i32(&mut self, value: i32) -> Value {
        self.op(Op::Const(Const::I32(value)), &[], Ty::I32)
    }

    pub fn i64(&mut self, value: i64) -> Value {
        self.op(Op::Const(Const::I64(value)), &[], Ty::I64)
    }

    pub fn f64(&mut self, value: f64) -> Value {
        self.op(Op::Const(Const::F64(Float::new(value))), &[], Ty::F64)
    }

    /// A binary operation whose second operand is an integer constant of the type that it takes.
    pub fn with(&mut self, prim: Prim, value: Value, constant: i64) -> Value {
        let constant = if prim.operands()[1] == Ty::I64 { self.i64(constant) } else { self.i32(constant as i32) };
        self.prim(prim, &[value, constant])
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.op(Op::Select, &[condition, if_true, if_false], self.function.ty(if_true))
    }

    pub fn guard(&mut self, condition: Value) {
        self.op(Op::Guard, &[condition], Ty::Void);
    }

    /// A copy of an instruction with other operands.
    pub fn copy(&mut self, value: Value, map: impl FnMut(Value) -> Value) -> Value {
        let mut inst = self.function.values[value].clone();
        inst.args = jz_ir::map_values(&inst.args, map);
        let copy = self.function.values.push(inst);
        self.function.blocks[self.block].insts.push(copy);
        copy
    }
}

/// Values that are also defined, by other values, in other blocks.
#[derive(Default)]
pub struct Redefinitions {
    variables: Variables,
    variable_of: SecondaryMap<Value, Option<Variable>>,
}

impl Redefinitions {
    /// From the end of `block` on, `copy` stands for `original`. A copy is not itself an original.
    pub fn add(&mut self, function: &Function, original: Value, block: Block, copy: Value) {
        let variable = *self.variable_of[original].get_or_insert_with(|| self.variables.declare(function.ty(original)));
        self.variables.define(variable, block, copy);
    }

    /// Makes every use of an original take the definition that reaches it.
    pub fn repair(mut self, function: &mut Function) {
        let cfg = Cfg::new(function);
        ssa::clear_unreachable(function, &cfg);
        let mut homes = crate::edit::value_table::<Option<Block>>(function);
        for &block in &cfg.order {
            for &value in function.blocks[block].params.iter().chain(&function.blocks[block].insts) {
                if let Some(variable) = self.variable_of[value] {
                    self.variables.define(variable, block, value);
                    homes[value] = Some(block);
                }
            }
        }
        // Lookups add arguments to edges, and those need no repair.
        let terminators: Vec<_> = cfg.order.iter().map(|&block| function.blocks[block].terminator.clone()).collect();
        for (&block, mut terminator) in cfg.order.iter().zip(terminators) {
            let mut reaching = |function: &mut Function, value: Value| match self.variable_of[value] {
                Some(variable) if homes[value] != Some(block) => {
                    self.variables.at_start(function, &cfg, variable, block)
                }
                _ => value,
            };
            for inst in function.blocks[block].insts.clone() {
                for index in 0..function.values[inst].args.len() {
                    function.values[inst].args[index] = reaching(function, function.values[inst].args[index]);
                }
            }
            terminator.map_uses(|value| reaching(function, value));
            for (repaired, grown) in terminator.edges_mut().iter_mut().zip(function.blocks[block].terminator.edges()) {
                repaired.args.extend_from_slice(&grown.args[repaired.args.len()..]);
            }
            function.blocks[block].terminator = terminator;
        }
        ssa::remove_redundant_params(function, &cfg);
    }
}
