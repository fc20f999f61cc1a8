//! Builds one function in SSA form.
//!
//! - There is always a current block. After a terminator it is a fresh one that nothing reaches.
//! - A variable read that its block does not answer is a placeholder until [`Builder::resolve`].

use super::variables::Variables;
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::ssa::{self, Variable};
use jz_ir::{Block, Edge, Function, Heat, Op, Pos, Terminator, Ty, Value};

pub struct Builder {
    pub function: Function,
    pub current: Block,
    variables: Variables,
}

impl Builder {
    pub fn new(function: Function) -> Self {
        Self { function, current: Function::ENTRY, variables: Variables::default() }
    }

    pub fn append(&mut self, op: Op, args: &[Value], pos: Pos) -> Value {
        let ty = if matches!(op, Op::StoreGlobal(_) | Op::Throw) { Ty::Void } else { Ty::Any };
        self.function.append(self.current, op, args, ty, pos)
    }

    /// Adds to the entry block, so that the value can be used anywhere. It must not throw.
    pub fn prelude(&mut self, op: Op, args: &[Value]) -> Value {
        self.function.append(Function::ENTRY, op, args, Ty::Any, Pos::NONE)
    }

    pub fn terminate(&mut self, terminator: Terminator, next: Block) {
        self.function.blocks[self.current].terminator = terminator;
        self.current = next;
    }

    pub fn mark_cold(&mut self) {
        self.function.blocks[self.current].heat = Heat::Cold;
    }

    pub fn variable(&mut self) -> Variable {
        self.variables.declare()
    }

    pub fn write(&mut self, variable: Variable, value: Value) {
        self.variables.write(variable, self.current, value);
    }

    pub fn read(&mut self, variable: Variable) -> Value {
        self.variables.read(&mut self.function, variable, self.current)
    }

    /// The function without variables. Its blocks keep their numbers.
    pub fn resolve(mut self) -> Function {
        let function = &mut self.function;
        let cfg = Cfg::new(function);
        ssa::clear_unreachable(function, &cfg);
        self.variables.resolve(function, &cfg);
        ssa::remove_redundant_params(function, &cfg);
        self.function
    }
}

/// Renumbers what the entry reaches, joins straight-line blocks and drops unused constants.
pub fn compact(mut old: Function) -> Function {
    let cfg = Cfg::new(&old);
    let mut is_used = SecondaryMap::<Value, bool>::with_capacity(old.values.len());
    for data in cfg.order.iter().map(|&block| &old.blocks[block]) {
        let operands = data.insts.iter().flat_map(|&inst| old.values[inst].args.iter().copied());
        operands.chain(data.terminator.uses()).for_each(|value| is_used[value] = true);
    }
    let mut new = Function::new(std::mem::take(&mut old.name), &[], old.result);
    (new.pos, new.traits) = (old.pos, old.traits);
    let mut blocks = SecondaryMap::with_default(Function::ENTRY);
    let mut values = SecondaryMap::with_default(Value::from_u32(0));
    for &id in &cfg.order {
        let data = std::mem::take(&mut old.blocks[id]);
        let jumps = |block: Block| matches!(new.blocks[block].terminator, Terminator::Jump(_));
        let block = match *cfg.predecessors(id) {
            [] => Function::ENTRY,
            [only] if data.params.is_empty() && jumps(blocks[only]) => blocks[only],
            _ => new.add_block(),
        };
        blocks[id] = block;
        for param in data.params {
            values[param] = new.add_param(block, Ty::Any);
        }
        for value in data.insts {
            let inst = &mut old.values[value];
            if is_used[value] || !matches!(inst.op, Op::Const(_)) {
                inst.args.iter_mut().for_each(|arg| *arg = values[*arg]);
                values[value] = new.append(block, inst.op, &inst.args, inst.ty, inst.pos);
            }
        }
        let target = &mut new.blocks[block];
        target.heat = target.heat.max(data.heat);
        target.terminator = data.terminator;
        target.terminator.map_uses(|value| values[value]);
    }
    new.blocks[Function::ENTRY].heat = Heat::Normal;
    for Edge { block, .. } in new.blocks.values_mut().flat_map(|data| data.terminator.edges_mut()) {
        *block = blocks[*block];
    }
    new
}
