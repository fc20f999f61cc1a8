//! Carries out what escape analysis planned: a virtual object's fields become values.

use super::escape::Objects;
use crate::edit::{drop_check, split_edge};
use jz_ir::cfg::Cfg;
use jz_ir::ssa::{Replacements, Variable, Variables};
use jz_ir::{
    Block, Const, Datum, Field, Function, Inst, Module, Op, OrderedMap, Pos, Prim, Terminator, Ty, Value, Values,
};
use rustc_hash::FxHashSet;

/// The most items that a load with a variable index chooses between.
const MAX_CHOICES: usize = 4;

/// The field that an operand of `New` or `NewEnv` initializes.
pub fn field_at(module: &Module, op: Op, operand: usize) -> Option<Field> {
    match op {
        Op::NewEnv => Some(Field::Var(operand as u32)),
        Op::New(_) if operand == 0 => Some(Field::Proto),
        Op::New(layout) => {
            let layout = &module.layouts[layout];
            let natives = Field::natives(layout.kind);
            natives.get(operand - 1).copied().or_else(|| {
                let index = operand - 1 - natives.len();
                Some(Field::Slot { index: index as u32, key: layout.slots.get(index)?.key })
            })
        }
        _ => None,
    }
}

/// What an instruction does with an object. Fields are numbered as the allocation's operands are.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read(usize),
    Write(usize),
    /// Reads the item that the second operand indexes.
    Choose,
    Constant(Const),
    Compare,
    Escape,
}

/// How `inst` uses its operand `position`, which is an object like the allocation `model`.
pub fn access(function: &Function, module: &Module, model: Value, inst: &Inst, position: usize) -> Access {
    let Inst { op: shape, args: fields, .. } = &function.values[model];
    let find = |field| (0..fields.len()).find(|&index| field_at(module, *shape, index) == Some(field));
    let item = || match function.constant(inst.args[1]) {
        Some(Const::I32(index)) => Some(index as usize).filter(|&index| index < fields.len()),
        _ => None,
    };
    let integer = |value: u32| Some(Access::Constant(Const::I32(value as i32)));
    let found = match (inst.op, *shape) {
        (Op::Prim(Prim::RefEq | Prim::AnyEq), _) => Some(Access::Compare),
        _ if position > 0 => None,
        (Op::Load(Field::Layout), Op::New(layout)) => integer(layout.as_u32()),
        (Op::Load(Field::Kind), Op::New(layout)) => integer(module.layouts[layout].kind.0.into()),
        (Op::Load(Field::Table), Op::New(_)) => Some(Access::Constant(Const::Datum(Datum::Undefined))),
        (Op::Load(Field::Capacity), Op::NewStorage) => integer(fields.len() as u32),
        (Op::Load(field), _) => find(field).map(Access::Read),
        (Op::Store(field), _) => find(field).map(Access::Write),
        (Op::LoadItem, Op::NewStorage) => {
            item().map(Access::Read).or((1..=MAX_CHOICES).contains(&fields.len()).then_some(Access::Choose))
        }
        (Op::StoreItem, Op::NewStorage) => item().map(Access::Write),
        _ => None,
    };
    found.unwrap_or(Access::Escape)
}

/// The variables of one object.
#[derive(Default)]
struct Scalars {
    fields: Vec<(Variable, Ty)>,
    /// The reference, once it is allocated.
    cell: Option<Variable>,
    /// The block of the input in which it was last allocated.
    allocated_in: Option<Block>,
}

struct Replacer<'a> {
    function: &'a mut Function,
    module: &'a Module,
    objects: &'a Objects,
    scalars: Vec<Scalars>,
    escaped_in: FxHashSet<(usize, Block)>,
    variables: Variables,
    /// Values that stand for a variable at the start of a block, until all definitions are known.
    placeholders: Vec<(Value, Variable, Block)>,
    replacements: Replacements,
    /// The block being written, and the block of the input that it is or follows.
    block: Block,
    scope: Block,
}

pub(super) fn replace(function: &mut Function, module: &Module, cfg: &Cfg, objects: &Objects) {
    let (scalars, escaped_in, variables, placeholders, replacements) = Default::default();
    let (block, scope) = (Function::ENTRY, Function::ENTRY);
    let mut replacer = Replacer {
        function,
        module,
        objects,
        scalars,
        escaped_in,
        variables,
        placeholders,
        replacements,
        block,
        scope,
    };
    let mut on_edges = OrderedMap::<(Block, usize), Vec<usize>>::default();
    for (at, object) in objects.list.iter().enumerate() {
        let scalars = if object.is_virtual { replacer.declare(at) } else { Scalars::default() };
        replacer.scalars.push(scalars);
        if object.is_virtual {
            object.allocated_on.iter().for_each(|&edge| on_edges.entry(edge).or_default().push(at));
        }
    }
    for &block in &cfg.order {
        (replacer.block, replacer.scope) = (block, block);
        let edges = 0..replacer.function.blocks[block].terminator.edges().len();
        let lists: Vec<_> = edges.filter_map(|index| Some((index, on_edges.get(&(block, index))?))).collect();
        let middles: Vec<_> =
            lists.into_iter().map(|(index, list)| (split_edge(replacer.function, (block, index)), list)).collect();
        replacer.insts();
        for (middle, list) in middles {
            replacer.block = middle;
            list.iter().for_each(|&at| replacer.allocate(at));
            replacer.terminator();
            list.iter().for_each(|&at| replacer.scalars[at].allocated_in = None);
        }
    }
    replacer.finish(cfg);
}

impl Replacer<'_> {
    fn declare(&mut self, at: usize) -> Scalars {
        let object = &self.objects.list[at];
        self.escaped_in.extend(object.escaped_in.iter().map(|&block| (at, block)));
        let types = self.function.values[object.model].args.iter().map(|&arg| self.function.ty(arg));
        let fields = types.map(|ty| (self.variables.declare(ty), ty)).collect();
        Scalars { fields, cell: Some(self.variables.declare(Ty::Ref)), allocated_in: None }
    }

    /// The object that a value is, if it has not been allocated at this point.
    fn virtual_object(&self, value: Value) -> Option<usize> {
        let is_allocated = |at: usize| {
            self.scalars[at].allocated_in == Some(self.scope) || self.escaped_in.contains(&(at, self.scope))
        };
        self.objects.find(value).filter(|&at| !is_allocated(at))
    }

    fn emit(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        self.function.append(self.block, op, args, ty, Pos::NONE)
    }

    fn read(&mut self, (variable, ty): (Variable, Ty)) -> Value {
        self.variables.local(variable, self.block).unwrap_or_else(|| {
            let placeholder = self.function.make(Op::Param, &[], ty, Pos::NONE);
            self.placeholders.push((placeholder, variable, self.block));
            placeholder
        })
    }

    fn read_all(&mut self, at: usize) -> Values {
        (0..self.scalars[at].fields.len()).map(|field| self.read(self.scalars[at].fields[field])).collect()
    }

    fn write(&mut self, at: usize, field: usize, value: Value) {
        self.variables.define(self.scalars[at].fields[field].0, self.block, value);
    }

    fn allocate(&mut self, at: usize) {
        let (fields, Inst { op, pos, .. }) = (self.read_all(at), &self.function.values[self.objects.list[at].model]);
        let cell = self.function.append(self.block, *op, &fields, Ty::Ref, *pos);
        self.variables.define(self.scalars[at].cell.expect("it was declared"), self.block, cell);
        self.scalars[at].allocated_in = Some(self.scope);
    }

    /// The value for a use that needs the object to exist.
    fn real(&mut self, value: Value) -> Value {
        let Some(at) = self.objects.find(value) else { return value };
        if self.virtual_object(value).is_some() {
            self.allocate(at);
        }
        let cell = self.read((self.scalars[at].cell.expect("it was declared"), Ty::Ref));
        if self.function.ty(value) == Ty::Any { self.emit(Op::Prim(Prim::BoxRef), &[cell], Ty::Any) } else { cell }
    }

    fn insts(&mut self) {
        for param in self.function.blocks[self.block].params.clone() {
            let Some(at) = self.objects.find(param) else { continue };
            for field in 0..self.scalars[at].fields.len() {
                let value = self.function.add_param(self.block, self.scalars[at].fields[field].1);
                self.write(at, field, value);
            }
        }
        let input = std::mem::take(&mut self.function.blocks[self.block].insts);
        input.iter().for_each(|&inst| self.inst(inst));
        let data = &mut self.function.blocks[self.block];
        let watched = match data.terminator {
            Terminator::Check(_) if data.insts.last() == input.last() => data.insts.pop(),
            _ => None,
        };
        // What the edges need goes before the instruction that a `Check` watches.
        self.terminator();
        let data = &mut self.function.blocks[self.block];
        match watched {
            Some(watched) => data.insts.push(watched),
            None => drop_check(data),
        }
    }

    fn inst(&mut self, value: Value) {
        let inst = &self.function.values[value];
        let defined = self.objects.find(value);
        if inst.args.iter().all(|&arg| self.objects.find(arg).is_none()) && defined.is_none() {
            return self.function.blocks[self.block].insts.push(value);
        } else if inst.op == Op::Prim(Prim::BoxRef) {
            return;
        }
        let mut inst = inst.clone();
        let mut local = None;
        for position in (0..inst.args.len()).rev() {
            let how =
                |at: usize| (at, access(self.function, self.module, self.objects.list[at].model, &inst, position));
            match self.virtual_object(inst.args[position]).map(how) {
                Some((at, how)) if how != Access::Escape => local = Some((at, how)),
                _ => inst.args[position] = self.real(inst.args[position]),
            }
        }
        if let Some(at) = defined {
            return inst.args.iter().enumerate().for_each(|(field, &arg)| self.write(at, field, arg));
        }
        let result = match local {
            None | Some((_, Access::Escape)) => {
                self.function.values[value] = inst;
                return self.function.blocks[self.block].insts.push(value);
            }
            Some((at, Access::Write(field))) => return self.write(at, field, inst.args[inst.args.len() - 1]),
            Some((at, Access::Read(field))) => self.read(self.scalars[at].fields[field]),
            Some((at, Access::Choose)) => self.choose(at, inst.args[1]),
            Some((_, Access::Constant(constant))) => self.emit(Op::Const(constant), &[], inst.ty),
            Some((_, Access::Compare)) => {
                let is_same = self.objects.find(inst.args[0]) == self.objects.find(inst.args[1]);
                self.emit(Op::Const(is_same.into()), &[], Ty::I32)
            }
        };
        self.replacements.insert(value, result);
    }

    fn choose(&mut self, at: usize, index: Value) -> Value {
        let items = self.read_all(at);
        items.iter().enumerate().skip(1).fold(items[0], |otherwise, (position, &item)| {
            let position = self.emit(Op::Const(Const::I32(position as i32)), &[], Ty::I32);
            let is_it = self.emit(Op::Prim(Prim::I32Eq), &[index, position], Ty::I32);
            self.emit(Op::Select, &[is_it, item, otherwise], Ty::Any)
        })
    }

    fn terminator(&mut self) {
        let mut terminator = std::mem::take(&mut self.function.blocks[self.block].terminator);
        if let Terminator::Return(Some(value)) = &mut terminator {
            *value = self.real(*value);
        }
        for edge in terminator.edges_mut() {
            let mut fields = Values::new();
            for (index, arg) in std::mem::take(&mut edge.args).into_iter().enumerate() {
                match self.objects.find(self.function.blocks[edge.block].params[index]).and(self.objects.find(arg)) {
                    Some(at) => fields.extend(self.read_all(at)),
                    None => edge.args.push(self.real(arg)),
                }
            }
            edge.args.extend(fields);
        }
        self.function.blocks[self.block].terminator = terminator;
    }

    fn finish(mut self, before: &Cfg) {
        for &block in &before.order {
            self.function.blocks[block].params.retain(|&param| self.objects.find(param).is_none());
        }
        let cfg = Cfg::new(self.function);
        for (placeholder, variable, block) in self.placeholders.into_iter().filter(|found| cfg.is_reachable(found.2)) {
            self.replacements.insert(placeholder, self.variables.at_start(self.function, &cfg, variable, block));
        }
        jz_ir::ssa::clear_unreachable(self.function, &cfg);
        self.replacements.apply(self.function);
        jz_ir::ssa::remove_redundant_params(self.function, &cfg);
    }
}
