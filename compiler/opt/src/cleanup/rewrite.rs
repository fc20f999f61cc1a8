//! The greedy rewriter: one walk down the dominator tree that applies rules, numbers values and folds branches.
//!
//! - What a branch proves is recorded for the blocks that it dominates and undone on the way back. Nothing moves in this
//!   pass, so a value's facts hold wherever the value is available. No fact outlives the pass.
//! - Patterns see through `Assume`, while a variable binds the `Assume` itself, with its facts.
//! - Constants end up at the start of the entry block, once each.

use super::constants::{self, Known};
use super::numbering::{Node, Numbering};
use crate::edit::{Sources, block_table, drop_check, edge, value_table};
use crate::makers::Maker;
use crate::memory::alias::are_distinct_cells;
use crate::rules::facts::{Facts, may};
use crate::rules::{Bindings, Graph, Phase, Rules, Signature, Term, result_ty};
use crate::{Context, Effects};
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::{
    Block, Const, Datum, Field, Function, Inst, LayoutId, Module, Op, Pos, Prim, Range, Terminator, Ty, Value, Values,
    copy_values,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many operations may be simplified for one instruction of the input.
const FUEL: u32 = 64;
/// How many instructions are read to estimate what a loop passes to its next iteration.
const ESTIMATE_FUEL: u32 = 12;

/// How many refinements and numbers were in force somewhere.
type Scope = (usize, usize);

pub(super) struct Rewriter<'a> {
    pub(super) function: &'a mut Function,
    module: &'a Module,
    effects: &'a Effects,
    rules: &'a Rules,
    phase: Phase,
    /// For each value that has been visited, its index in `facts`, plus one.
    facts_index: SecondaryMap<Value, u32>,
    facts: Vec<Facts>,
    replaced: SecondaryMap<Value, Option<Value>>,
    pub(super) numbers: Numbering,
    /// The facts that values had before they were refined.
    undo: Vec<(Value, Facts)>,
    /// The constants 0 and 1, which every branch needs.
    booleans: [Option<Value>; 2],
    constant_values: FxHashMap<(Const, Ty), Value>,
    constants: Vec<Value>,
    /// The current block's new instructions.
    output: Vec<Value>,
    pos: Pos,
    fuel: u32,
    changed: bool,
}

/// Which of a block's edges can still be taken.
#[derive(Clone, Copy, Default, PartialEq)]
enum Exits {
    #[default]
    Unvisited,
    All,
    /// By its index before the terminator became a jump.
    Only(usize),
    None,
}

pub struct Rewritten {
    pub changed: bool,
    pub has_cut_edges: bool,
}

pub fn run(function: &mut Function, cx: &Context, cfg: &Cfg, phase: Phase) -> Rewritten {
    let (dominators, sources) = (Dominators::new(cfg), Sources::new(function, cfg));
    let mut exits = block_table::<Exits>(function);
    let mut rewriter = Rewriter::new(function, cx, phase);
    let mut stack = vec![(Function::ENTRY, rewriter.scope())];
    while let Some((block, scope)) = stack.pop() {
        rewriter.return_to(scope);
        // An opaque block has a way in that the walk cannot see yet, as a cycle with two entries does.
        let (mut arrived, mut is_header, mut is_opaque) = (SmallVec::<[_; 4]>::new(), false, block == Function::ENTRY);
        for (from, index) in cfg.incoming(block) {
            match exits[from] {
                Exits::All => arrived.push((from, index)),
                Exits::Only(only) if only == index => arrived.push((from, 0)),
                Exits::Unvisited => (is_header, is_opaque) = (true, is_opaque || !dominators.dominates(block, from)),
                _ => {}
            }
        }
        let is_cut_off = dominators.parent(block).is_some_and(|parent| exits[parent] == Exits::None);
        exits[block] = if is_cut_off || !is_opaque && arrived.is_empty() {
            Exits::None
        } else {
            rewriter.enter(block, if is_opaque { &[] } else { &arrived }, is_header.then_some(&sources));
            rewriter.block(block, cfg)
        };
        stack.extend(dominators.children(block).iter().rev().map(|&child| (child, rewriter.scope())));
    }
    rewriter.function.blocks[Function::ENTRY].insts.splice(0..0, rewriter.constants);
    Rewritten {
        changed: rewriter.changed,
        has_cut_edges: rewriter.changed && exits.values().any(|&it| !matches!(it, Exits::All | Exits::Unvisited)),
    }
}

impl Graph for Rewriter<'_> {
    type Id = Value;

    fn facts(&self, value: Value) -> &Facts {
        self.facts(value)
    }

    fn operands(&self, value: Value, op: Op) -> impl Iterator<Item = &[Value]> {
        let inst = self.definition(value);
        (inst.op == op).then_some(&inst.args[..]).into_iter()
    }
}

impl<'a> Rewriter<'a> {
    fn new(function: &'a mut Function, cx: &'a Context, phase: Phase) -> Self {
        let size: usize = function.blocks.values().map(|data| data.insts.len()).sum();
        Self {
            facts_index: value_table(function),
            facts: Vec::with_capacity(size + size / 2 + 8),
            replaced: value_table(function),
            numbers: Numbering::new(size + function.blocks.len()),
            undo: Vec::new(),
            booleans: [None; 2],
            constant_values: FxHashMap::with_capacity_and_hasher((size / 3).min(56), Default::default()),
            constants: Vec::with_capacity((size / 3).min(56)),
            output: Vec::new(),
            pos: Pos::NONE,
            fuel: 0,
            changed: false,
            function,
            module: cx.module,
            effects: &cx.effects,
            rules: &cx.rules,
            phase,
        }
    }

    pub(super) fn facts(&self, value: Value) -> &Facts {
        &self.facts[self.facts_index[value] as usize - 1]
    }

    fn set_facts(&mut self, value: Value, facts: Facts) {
        self.facts.push(facts);
        self.facts_index[value] = self.facts.len() as u32;
    }

    /// Changes a value's facts until the walk leaves the current block's subtree.
    pub(super) fn refine(&mut self, value: Value, refine: impl FnOnce(Facts) -> Facts) {
        let facts = &mut self.facts[self.facts_index[value] as usize - 1];
        if facts.constant.is_none() {
            self.undo.push((value, *facts));
            *facts = refine(*facts);
        }
    }

    fn scope(&self) -> Scope {
        (self.undo.len(), self.numbers.count())
    }

    fn return_to(&mut self, (refinements, numbers): Scope) {
        for (value, facts) in self.undo[refinements..].iter().rev() {
            self.facts[self.facts_index[*value] as usize - 1] = *facts;
        }
        self.undo.truncate(refinements);
        self.numbers.truncate(numbers);
    }

    /// The instruction that computes the value, under any `Assume`.
    fn definition(&self, value: Value) -> &Inst {
        let mut inst = &self.function.values[value];
        while let Op::Assume(_) = inst.op {
            inst = &self.function.values[inst.args[0]];
        }
        inst
    }

    pub(super) fn boolean(&mut self, truth: bool) -> Value {
        let value = self.booleans[usize::from(truth)].unwrap_or_else(|| self.constant(truth.into(), Ty::I32));
        *self.booleans[usize::from(truth)].insert(value)
    }

    pub(super) fn constant(&mut self, constant: Const, ty: Ty) -> Value {
        self.constant_as(constant, ty, None)
    }

    fn constant_as(&mut self, constant: Const, ty: Ty, original: Option<Value>) -> Value {
        if let Some(&value) = self.constant_values.get(&(constant, ty)) {
            return value;
        }
        let value = original.unwrap_or_else(|| self.function.make(Op::Const(constant), &[], ty, Pos::NONE));
        self.constant_values.insert((constant, ty), value);
        self.constants.push(value);
        self.set_facts(value, Facts::of(constant, ty));
        value
    }

    /// What stands for a value of the input at the current place.
    fn operand(&mut self, original: Value) -> Value {
        let mut value = self.replaced[original].unwrap_or(original);
        if let Facts { constant: Some(constant), ty, .. } = *self.facts(value)
            && self.function.constant(value).is_none()
        {
            value = self.constant(constant, ty);
        }
        self.changed |= value != original;
        value
    }

    /// Gives a block's parameters their facts, from the edges that have `arrived`. A loop header also has `sources`.
    fn enter(&mut self, block: Block, arrived: &[(Block, usize)], sources: Option<&Sources>) {
        if let &[(from, index)] = arrived {
            match self.function.blocks[from].terminator {
                Terminator::Branch(condition, _) => self.learn(condition, index == 0),
                Terminator::Switch(value, ref edges) if index + 1 < edges.len() => {
                    self.learn_constant(value, Const::I32(index as i32));
                }
                _ => {}
            }
        }
        for index in 0..self.function.blocks[block].params.len() {
            let param = self.function.blocks[block].params[index];
            let unknown = Facts::unknown(self.function.ty(param));
            let mut args = arrived.iter().map(|&at| edge(self.function, at).args[index]);
            let Some(first) = args.next() else {
                self.set_facts(param, unknown);
                continue;
            };
            if sources.is_none() && args.clone().all(|arg| arg == first) {
                self.replaced[param] = Some(first);
                continue;
            }
            let mut facts = args.fold(*self.facts(first), |facts, arg| facts.join(self.facts(arg)));
            if let Some(sources) = sources {
                // By induction: suppose that the parameter keeps its type and quietness, and see if the loop does.
                let supposed = Facts { may: facts.may, quiet: facts.quiet, ..unknown };
                self.set_facts(param, supposed);
                for &arg in sources.of(param) {
                    facts = facts.join(&self.estimate(arg, sources, &mut { ESTIMATE_FUEL }));
                }
                let holds = facts.may == supposed.may || !matches!(facts.ty, Ty::Any | Ty::Ref);
                facts = if holds { Facts { converted: false, ..facts } } else { unknown };
            }
            self.set_facts(param, facts);
        }
    }

    /// The facts of a value that the walk may not have reached yet.
    fn estimate(&self, value: Value, sources: &Sources, fuel: &mut u32) -> Facts {
        let value = self.replaced[value].unwrap_or(value);
        let Inst { op, ty, ref args, .. } = self.function.values[value];
        let inputs = match op {
            _ if self.facts_index[value] != 0 => return *self.facts(value),
            Op::Param => sources.of(value),
            Op::Prim(_) | Op::Select | Op::Assume(_) => args,
            _ => return Facts::of_op(op, ty, &[]),
        };
        if inputs.len() > *fuel as usize {
            return Facts { quiet: false, ..Facts::unknown(ty) };
        }
        *fuel -= 1;
        let mut input = |index: usize| self.estimate(inputs[index], sources, fuel);
        if op == Op::Param {
            (1..inputs.len()).fold(input(0), |facts, index| facts.join(&input(index)))
        } else {
            Facts::of_operands(op, inputs.len(), input)
        }
    }

    fn block(&mut self, block: Block, cfg: &Cfg) -> Exits {
        let input = std::mem::take(&mut self.function.blocks[block].insts);
        self.output = Vec::with_capacity(input.len());
        let mut terminator = std::mem::take(&mut self.function.blocks[block].terminator);
        let mut exits = Exits::All;
        for (index, &inst) in input.iter().enumerate() {
            self.inst(inst);
            let never_returns =
                matches!(self.function.values[inst].op, Op::Call(id) if !self.effects.of_function(id).returns);
            if never_returns && !(index + 1 == input.len() && matches!(terminator, Terminator::Check(_))) {
                self.changed |= index + 1 < input.len() || terminator != Terminator::Unreachable;
                (terminator, exits) = (Terminator::Unreachable, Exits::None);
                break;
            }
        }
        terminator.map_uses(|value| self.operand(value));
        if let Some(index) = self.taken_edge(&terminator) {
            let edge = terminator.edges()[index].clone();
            // What was the unlikely way is now the only one.
            if cfg.predecessors(edge.block).len() == 1 {
                self.function.blocks[edge.block].heat = self.function.blocks[block].heat;
            }
            (terminator, exits, self.changed) = (Terminator::Jump(edge), Exits::Only(index), true);
        }
        let is_watched = input.last().is_some_and(|last| {
            self.output.last() == Some(last) && self.effects.may_throw(self.function.values[*last].op)
        });
        let data = &mut self.function.blocks[block];
        (data.insts, data.terminator) = (std::mem::take(&mut self.output), terminator);
        if !is_watched && matches!(data.terminator, Terminator::Check(_)) {
            drop_check(data);
            (exits, self.changed) = (Exits::Only(0), true);
        }
        exits
    }

    fn taken_edge(&self, terminator: &Terminator) -> Option<usize> {
        match terminator {
            Terminator::Branch(condition, _) => self.truth(*condition).map(|truth| usize::from(!truth)),
            _ => self.facts(terminator.operand()?).taken_edge(terminator),
        }
    }

    fn truth(&self, condition: Value) -> Option<bool> {
        let is_zero = || self.numbers.get(&Node::new(Op::Prim(Prim::I32Eqz), &[condition]));
        self.facts(condition).truth().or_else(|| self.facts(is_zero()?).truth().map(|is_zero| !is_zero))
    }

    fn inst(&mut self, value: Value) {
        let Inst { op, ty, pos, .. } = self.function.values[value];
        let mut args = std::mem::take(&mut self.function.values[value].args);
        args.iter_mut().for_each(|arg| *arg = self.operand(*arg));
        (self.pos, self.fuel) = (pos, FUEL);
        let result = match op {
            Op::Const(constant) => self.constant_as(constant, ty, Some(value)),
            Op::Guard if self.truth(args[0]) == Some(true) => args[0],
            Op::Assume(range) => self.assume(range, args[0], Some(value)),
            _ => self.resolve(op, &args, ty).unwrap_or_else(|resolved| {
                self.changed |= resolved != op;
                if self.is_numbered(resolved, &args) {
                    self.pure(resolved, &args, ty, Some(value))
                } else {
                    let facts = if let Op::Prim(_) = op { Facts::unknown(ty) } else { Facts::of_op(resolved, ty, &[]) };
                    self.emit(resolved, &args, ty, Some(value), facts)
                }
            }),
        };
        if result != value {
            (self.replaced[value], self.changed) = (Some(result), true);
        } else if op == Op::Guard {
            self.learn(args[0], true);
        } else if let Op::Load(Field::Slot { .. }) | Op::Store(Field::Slot { .. }) = op {
            self.refine(args[0], |facts| facts.among(may::CELL));
        }
    }

    fn is_numbered(&self, op: Op, args: &[Value]) -> bool {
        args.len() <= 3
            && match op {
                Op::Prim(prim) => !prim.exposes_address(),
                Op::Load(field) => field.is_immutable(),
                Op::Call(_) => self.effects.is_pure_call(op),
                _ => op == Op::CharCode || op.is_pure(),
            }
    }

    /// Uses what is known of the cell that an operation works on. It gives the result, or else the operation to perform.
    fn resolve(&mut self, op: Op, args: &[Value], ty: Ty) -> Result<Value, Op> {
        let module = self.module;
        let made = args.first().map(|&cell| &self.function.values[cell]);
        let made = made.and_then(|inst| Some((self.effects.maker(inst.op)?, *inst.args.last()?)));
        let known = match op {
            Op::Load(Field::StringLength) if let Some((Maker::CharString, _)) = made => {
                Some(Known::Constant(Const::I32(1)))
            }
            Op::CharCode if let Some((Maker::CharString, unit)) = made => Some(Known::Value(unit)),
            Op::Load(Field::Size)
                if let Some((Maker::View, length)) = made
                    && self.facts(length).range.lo() >= 0.0 =>
            {
                Some(Known::Value(length))
            }
            Op::Load(field) if field.is_immutable() => {
                constants::field(module, self.function, args[0], self.layout_of(args[0]), field)
            }
            Op::CharCode => constants::char_code(module, self.facts(args[0]).constant, self.facts(args[1]).constant),
            Op::Prim(Prim::RefEq) if are_distinct_cells(self.function, args[0], args[1]) => {
                Some(Known::Constant(false.into()))
            }
            Op::CallIndirect => {
                return Err(self.layout_of(args[0]).and_then(|id| module.layouts[id].entry).map_or(op, Op::Call));
            }
            Op::LoadKeyed(key) | Op::StoreKeyed(key) if let Some(layout) = self.layout_of(args[0]) => {
                let found = module.layouts[layout].slots.iter().position(|slot| slot.key == key);
                match (found.map(|index| Field::Slot { index: index as u32, key }), op) {
                    (Some(slot), Op::LoadKeyed(_)) => return Err(Op::Load(slot)),
                    (Some(slot), _) => return Err(Op::Store(slot)),
                    (None, Op::LoadKeyed(_)) => Some(Known::Constant(Const::Datum(Datum::Hole))),
                    (None, _) => None,
                }
            }
            _ => None,
        };
        match known.ok_or(op)? {
            Known::Constant(constant) => Ok(self.constant(constant, ty)),
            Known::Value(value) => Ok(value),
        }
    }

    fn layout_of(&self, cell: Value) -> Option<LayoutId> {
        constants::layout_of(self.module, self.function, cell).or_else(|| {
            let loaded = self.numbers.get(&Node::new(Op::Load(Field::Layout), &[cell]))?;
            let Const::I32(index @ 0..) = self.facts(loaded).constant? else { return None };
            Some(LayoutId::from_u32(index as u32)).filter(|&layout| self.module.layouts.is_valid(layout))
        })
    }

    fn assume(&mut self, range: Range, value: Value, original: Option<Value>) -> Value {
        let (before, inst) = (*self.facts(value), &self.function.values[value]);
        let facts = before.within(range);
        if facts.range == before.range {
            return value;
        }
        // The range belongs on the integer, which is what remains once the conversion meets its inverse.
        if inst.op == Op::Prim(Prim::F64ConvertI32S)
            || inst.op == Op::Prim(Prim::F64ConvertI32U) && facts.range.is_int32()
        {
            let integer = self.assume(facts.range, inst.args[0], None);
            return self.pure(Op::Prim(Prim::F64ConvertI32S), &[integer], Ty::F64, None);
        }
        let node = Node::new(Op::Assume(range), &[value]);
        self.numbers.get(&node).unwrap_or_else(|| {
            let assumed = self.emit(Op::Assume(range), &[value], before.ty, original, facts);
            self.numbers.push(node, assumed);
            assumed
        })
    }

    /// The simplest value that equals an operation's result. If that is the operation itself, it reuses `original`.
    fn pure(&mut self, op: Op, args: &[Value], ty: Ty, original: Option<Value>) -> Value {
        let mut args = copy_values(args);
        if matches!(op, Op::Prim(prim) if prim.is_commutative()) && self.facts(args[0]).constant.is_some() {
            args.swap(0, 1);
        }
        let facts = match op {
            Op::Prim(_) | Op::Select => Facts::of_operands(op, args.len(), |index| self.facts(args[index])),
            _ => Facts::of_op(op, ty, &[]),
        };
        if let Some(constant) = facts.constant {
            return self.constant(constant, ty);
        }
        let node = Node::new(op, &args);
        if let Some(value) = self.numbers.get(&node) {
            return value;
        }
        let value = self.apply_rules(op, &args).unwrap_or_else(|| self.emit(op, &args, ty, original, facts));
        self.numbers.push(node, value);
        value
    }

    fn apply_rules(&mut self, op: Op, args: &[Value]) -> Option<Value> {
        self.fuel = self.fuel.checked_sub(1)?;
        let (phase, mut signature) = (self.phase, Signature::default());
        for &arg in args {
            signature = signature.with_op(self.definition(arg).op);
            if self.facts(arg).constant.is_some() {
                signature = signature.with_constant();
            }
        }
        self.rules.for_op(op).iter().filter(|rule| signature.covers(rule.needs) && rule.phase <= phase).find_map(
            |rule| {
                let mut found = None;
                rule.search(self, args, &mut |bindings| found.replace(*bindings).is_none());
                let bindings = found?;
                self.rules.trace(|trace| trace.firings.push((rule.name.clone(), self.pos)));
                Some(self.build(&rule.result, &bindings))
            },
        )
    }

    fn build(&mut self, term: &Term, bindings: &Bindings<Value>) -> Value {
        match term {
            Term::Variable(register) => bindings[*register],
            Term::Literal(constant, ty) => self.constant(*constant, *ty),
            Term::Node(op, operands) => {
                let args: Values = operands.iter().map(|operand| self.build(operand, bindings)).collect();
                self.pure(*op, &args, result_ty(*op, self.function.ty(args[args.len() - 1])), None)
            }
        }
    }

    fn emit(&mut self, op: Op, args: &[Value], ty: Ty, original: Option<Value>, facts: Facts) -> Value {
        let value = original.unwrap_or_else(|| self.function.make(op, &[], ty, self.pos));
        let facts = if self.effects.maker(op).is_some() { facts.among(may::CELL) } else { facts };
        let inst = &mut self.function.values[value];
        (inst.op, inst.args) = (op, copy_values(args));
        self.output.push(value);
        self.set_facts(value, facts);
        value
    }
}
