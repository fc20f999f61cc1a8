//! Checks the invariants of a function's reachable blocks:
//!
//! - Each value is defined once, and its definition dominates its uses.
//! - No edge leads to the entry, and an edge's arguments match its target's parameters.
//! - Operands and results have the types that their operation states.
//! - `Throw` ends its block. A `Check` follows an instruction that may throw. `Catch` opens exactly the blocks that
//!   `thrown` edges lead to, and no other edge leads there.
//! - A function is generic or typed, never both, and a core function is typed.

use crate::cfg::{Cfg, Dominators};
use crate::{Block, Const, Field, Function, Inst, Module, Op, Origin, Program, Terminator, Ty, Value, text};
use cranelift_entity::SecondaryMap;

macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

/// Checks a function of any kind. The error includes its text.
pub fn verify(program: &Program, function: &Function) -> Result<(), String> {
    run(program, None, function)
}

/// Checks a typed or core function, and its use of the module's layouts.
pub fn verify_typed(module: &Module, function: &Function) -> Result<(), String> {
    run(&module.program, Some(module), function)
}

fn run(program: &Program, module: Option<&Module>, function: &Function) -> Result<(), String> {
    let cfg = Cfg::new(function);
    let blocks = || cfg.order.iter().map(|&block| &function.blocks[block]);
    let mut types = blocks().flat_map(|data| data.params.iter().chain(&data.insts)).map(|&value| function.ty(value));
    let is_typed =
        module.is_some() || function.traits.origin == Origin::Core || types.any(|ty| !matches!(ty, Ty::Any | Ty::Void));
    let dominators = Dominators::new(&cfg);
    let mut verifier = Verifier { program, module, function, dominators, is_typed, defined: SecondaryMap::new() };
    let result = cfg.order.iter().try_for_each(|&block| verifier.block(block).map_err(|error| (block, error)));
    result.map_err(|(block, error)| format!("{}, {block}: {error}\n{}", function.name, text::print(program, function)))
}

struct Verifier<'a> {
    program: &'a Program,
    module: Option<&'a Module>,
    function: &'a Function,
    dominators: Dominators,
    is_typed: bool,
    /// Filled in reverse postorder, so a value that is missing at a use does not dominate it.
    defined: SecondaryMap<Value, Option<Block>>,
}

impl Verifier<'_> {
    fn block(&mut self, block: Block) -> Result<(), String> {
        let data = &self.function.blocks[block];
        for &param in &data.params {
            let inst = &self.function.values[param];
            require!(inst.op == Op::Param && inst.ty != Ty::Void, "{param} is not a parameter");
            self.define(param, block)?;
        }
        for (index, &value) in data.insts.iter().enumerate() {
            let inst = &self.function.values[value];
            inst.args.iter().try_for_each(|&arg| self.check_use(arg, block))?;
            self.inst(inst).map_err(|error| format!("{value} ({:?}): {error}", inst.op))?;
            require!(inst.op != Op::Catch || index == 0 && block != Function::ENTRY, "`catch` does not open the block");
            if inst.op == Op::Throw {
                let ends = matches!(data.terminator, Terminator::Unreachable | Terminator::Check(_));
                require!(ends && index + 1 == data.insts.len(), "`throw` does not end the block");
            }
            self.define(value, block)?;
        }
        data.terminator.uses().try_for_each(|value| self.check_use(value, block))?;
        self.terminator(block)
    }

    fn define(&mut self, value: Value, block: Block) -> Result<(), String> {
        require!(self.defined[value].replace(block).is_none(), "{value} is defined twice");
        Ok(())
    }

    fn check_use(&self, value: Value, block: Block) -> Result<(), String> {
        let dominates = self.defined[value].is_some_and(|home| self.dominators.dominates(home, block));
        require!(dominates, "no definition of {value} dominates its use");
        require!(self.function.ty(value) != Ty::Void, "{value} is used and has no result");
        Ok(())
    }

    fn types(&self, values: &[Value]) -> Vec<Ty> {
        values.iter().map(|&value| self.function.ty(value)).collect()
    }

    fn inst(&self, inst: &Inst) -> Result<(), String> {
        let operands = self.types(&inst.args);
        let fits = match inst.op {
            Op::Param => return Err("a parameter is among the instructions".into()),
            Op::Generic(_) | Op::Intrinsic(_) if self.is_typed => return Err("generic, in a typed function".into()),
            Op::Const(constant) => {
                let is_boxed = matches!(constant, Const::Datum(_)) && inst.ty == Ty::Any;
                operands.is_empty() && (is_boxed || inst.ty == constant.ty())
            }
            Op::Select => operands == [Ty::I32, inst.ty, inst.ty],
            Op::Assume(_) => operands == [inst.ty] && matches!(inst.ty, Ty::I32 | Ty::I64 | Ty::F64),
            Op::New(layout) if let Some(module) = self.module => {
                let layout = &module.layouts[layout];
                let natives = Field::natives(layout.kind).iter().map(|field| field.ty());
                let wanted = [Ty::Ref].into_iter().chain(natives).chain(layout.slots.iter().map(|_| Ty::Any));
                inst.ty == Ty::Ref && wanted.eq(operands.iter().copied())
            }
            op => op.signature(self.program).is_none_or(|signature| {
                let is_rest = |&ty: &Ty| signature.rest.is_some_and(|rest| rest == ty || rest == Ty::Void);
                let rest = operands.strip_prefix(&signature.operands[..]);
                inst.ty == signature.result && rest.is_some_and(|rest| rest.iter().all(is_rest))
            }),
        };
        require!(fits, "it cannot take {operands:?} and give {:?}", inst.ty);
        Ok(())
    }

    fn terminator(&self, block: Block) -> Result<(), String> {
        let Function { blocks, values, result, .. } = self.function;
        let data = &blocks[block];
        match data.terminator {
            Terminator::Branch(value, _) | Terminator::Switch(value, _) => {
                require!(values[value].ty == if self.is_typed { Ty::I32 } else { Ty::Any }, "it cannot test {value}");
                require!(!data.terminator.edges().is_empty(), "a switch has no default");
            }
            Terminator::Check(_) => {
                let may_throw = data.insts.last().is_some_and(|&last| values[last].op.may_throw());
                require!(may_throw, "`check` follows nothing that may throw");
            }
            Terminator::Return(value) => {
                let ty = value.map_or(Ty::Void, |value| values[value].ty);
                require!(ty == *result, "it returns {ty:?}, not {result:?}");
            }
            Terminator::Jump(_) | Terminator::Unreachable => {}
        }
        for (index, edge) in data.terminator.edges().iter().enumerate() {
            require!(edge.block != Function::ENTRY, "an edge leads to the entry");
            let target = &blocks[edge.block];
            let (args, params) = (self.types(&edge.args), self.types(&target.params));
            require!(args == params, "it passes {args:?} to {}, which takes {params:?}", edge.block);
            let is_thrown = index == 1 && matches!(data.terminator, Terminator::Check(_));
            let catches = target.insts.first().is_some_and(|&first| values[first].op == Op::Catch);
            require!(is_thrown == catches, "{} must open with `catch` exactly if it is a `thrown` target", edge.block);
        }
        Ok(())
    }
}
