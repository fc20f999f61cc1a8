//! Compiles the programs of an interpreter in the runtime to code, by partial evaluation: the first projection of
//! Futamura. The matcher of regular expressions is one, so their semantics are written only once.
//!
//! An interpreter opens with `$interprets(code)`. The program is an Int32Array that never changes, apart from its first
//! word, which is 0 until this pass numbers the copies. Only a shared function may call the interpreter, with what it
//! reads from a slot `$bytecode`: that is how the programs are found.
//!
//! - A value is *static* if it follows from constants and the program. Of the block parameters, only those that say
//!   where the program is read are: the program counter. `$oneOf(index, count)` is static too, by a case for each index.
//! - A copy has a block for each block of the interpreter and each state of the static values that are live there.
//! - A program that is too large, or that is made at run time, is left to the interpreter.

use crate::Context;
use crate::calls::graph;
use crate::edit::{Sources, compact, constant};
use crate::tracks::liveness::Liveness;
use cranelift_entity::{EntitySet, SecondaryMap};
use jz_ir::cfg::Cfg;
use jz_ir::ssa::Replacements;
use jz_ir::{
    Block, BlockData, Body, Const, Datum, Edge, Element, Field, FuncId, Function, Key, Level, Module, ObjectId, Op,
    Origin, Pos, Reachable, Terminator, Ty, Value, Values,
};
use rustc_hash::FxHashMap;

const INTERPRETS: &str = "interprets";
const ONE_OF: &str = "oneOf";
/// The most instructions in one copy at `-O2`.
const MAX_COPY: usize = 4_000;
/// All copies together may have this many, and one more for every few of the module's.
const FREE_TOTAL: usize = 8_000;
const MODULE_SHARE: usize = 5;
const O3_SCALE: usize = 4;

/// Whether it is one of the two functions of core that an interpreter calls for this pass.
pub fn is_marker(function: &Function) -> bool {
    function.traits.origin == Origin::Core && [INTERPRETS, ONE_OF].contains(&&*function.name)
}

/// Removes the markers, and returns the copies.
pub fn compile_programs(cx: &mut Context) -> Vec<FuncId> {
    let markers = [INTERPRETS, ONE_OF].map(|name| cx.module.program.core_functions.get(name).copied());
    let [Some(interprets), Some(one_of)] = markers else { return Vec::new() };
    if cx.inliner.usage[interprets].calls == 0 {
        return Vec::new();
    }
    let reachable = graph::reachable(cx.module);
    let mut all = Vec::new();
    for &id in &reachable.functions {
        if !graph::callees(&cx.module.program.functions[id]).any(|callee| callee == interprets) {
            continue;
        }
        let mut function = cx.module.program.functions[id].clone();
        let interpreter = Interpreter::new(&function, interprets, one_of);
        remove_markers(&mut function, interprets, one_of);
        if let Some(interpreter) = interpreter.filter(|_| matches!(cx.settings.level, Level::O2 | Level::O3)) {
            let (programs, is_all) = programs(cx.module, &reachable, &interpreter);
            let copies = make_copies(cx, &interpreter, &programs, &reachable);
            let code = interpreter.code;
            dispatch(&mut function, cx.module, code, &copies, is_all && copies.len() == programs.len());
            for (_, copy) in copies {
                cx.inliner.usage[copy] = graph::Usage { calls: 1, is_root: false, ..cx.inliner.usage[id] };
                cx.effects.share(id, copy);
                all.push(copy);
            }
        }
        cx.module.program.functions[id] = function;
    }
    all
}

fn remove_markers(function: &mut Function, interprets: FuncId, one_of: FuncId) {
    let mut replacements = Replacements::default();
    let Function { blocks, values, .. } = function;
    for data in blocks.values_mut() {
        crate::edit::retain_insts(data, |&inst| {
            if values[inst].op == Op::Call(one_of) {
                replacements.insert(inst, values[inst].args[0]);
            }
            ![interprets, one_of].map(Op::Call).contains(&values[inst].op)
        });
    }
    replacements.apply(function);
}

/// The programs that exist at start-up, and whether there can be no others.
fn programs(module: &Module, reachable: &Reachable, interpreter: &Interpreter) -> (Vec<ObjectId>, bool) {
    if let Some(Const::Datum(Datum::Object(only))) = interpreter.function.constant(interpreter.code) {
        return (vec![only], true);
    }
    let heap = &module.program.heap;
    let is_bytecode = |key| matches!(key, Key::Internal(name) if heap.strings.text(name) == "bytecode");
    let slots = heap.objects.values().flat_map(|object| &object.properties).filter(|(key, _)| is_bytecode(**key));
    let values = slots.map(|(_, slot)| slot.value).filter(|value| reachable.cells.contains(value));
    let programs = values.filter_map(|value| if let Datum::Object(id) = value { Some(id) } else { None });
    let makes_more = |op| match op {
        Op::New(layout) | Op::LayoutIndex(layout) => {
            module.layouts[layout].slots.iter().any(|slot| is_bytecode(slot.key))
        }
        _ => false,
    };
    let mut insts = reachable.functions.iter().flat_map(|&id| module.program.functions[id].insts());
    let programs: Vec<_> = programs.collect();
    let is_all = !programs.is_empty() && !insts.any(|(_, inst)| makes_more(inst.op));
    (programs, is_all)
}

fn bytes_of(module: &mut Module, program: ObjectId) -> &mut [u8] {
    let objects = &mut module.program.heap.objects;
    let Body::View { buffer, offset, .. } = objects[program].body else { unreachable!("a program is a view") };
    let Body::Buffer { bytes, .. } = &mut objects[buffer].body else { unreachable!("a view has a buffer") };
    &mut bytes[offset as usize..]
}

/// As many as the budget allows, from the smallest up.
fn make_copies(
    cx: &mut Context,
    interpreter: &Interpreter,
    programs: &[ObjectId],
    reachable: &Reachable,
) -> Vec<(ObjectId, FuncId)> {
    let size: usize = reachable.functions.iter().map(|&id| cx.module.program.functions[id].values.len()).sum();
    let scale = if cx.settings.level == Level::O3 { O3_SCALE } else { 1 };
    let mut programs: Vec<_> = programs.iter().map(|&id| (bytes_of(cx.module, id).len(), id)).collect();
    programs.sort();
    let (mut copies, mut budget) = (Vec::new(), (FREE_TOTAL + size / MODULE_SHARE) * scale);
    for (_, program) in programs {
        let words = bytes_of(cx.module, program).as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect();
        let limit = budget.min(MAX_COPY * scale);
        let copy = Copier::run(interpreter, program, words, limit);
        budget = budget.saturating_sub(copy.as_ref().map_or(limit, |copy| copy.insts().count()));
        copies.extend(copy.map(|copy| (program, cx.module.program.functions.push(copy))));
    }
    copies
}

/// Numbers the programs that have copies, and makes the interpreter hand them over.
fn dispatch(function: &mut Function, module: &mut Module, code: Value, copies: &[(ObjectId, FuncId)], is_all: bool) {
    let (entry, params) = (Function::ENTRY, function.params().to_vec());
    let code = function.constant(code).map_or(code, |known| function.make(Op::Const(known), &[], Ty::Ref, Pos::NONE));
    let body = BlockData { params: Vec::new(), ..std::mem::take(&mut function.blocks[entry]) };
    let mut edges = if is_all { Vec::new() } else { vec![Edge::from(function.blocks.push(body))] };
    function.blocks[entry].insts.extend(Some(code).filter(|code| !params.contains(code)));
    function.blocks[entry].params = params.clone();
    for &(program, copy) in copies {
        bytes_of(module, program)[..4].copy_from_slice(&(edges.len() as u32).to_le_bytes());
        let block = function.add_block();
        let result = function.append(block, Op::Call(copy), &params, function.result, Pos::NONE);
        function.blocks[block].terminator = Terminator::Return((function.result != Ty::Void).then_some(result));
        edges.push(block.into());
    }
    let data = function.append(entry, Op::Load(Field::Data), &[code], Ty::I32, Pos::NONE);
    let first = constant(function, Const::I32(0), Ty::I32);
    let number = function.append(entry, Op::LoadElement(Element::I32), &[code, data, first], Ty::I32, Pos::NONE);
    function.blocks[entry].terminator = Terminator::Switch(number, edges);
    compact(function);
}

struct Interpreter {
    /// Each `$oneOf` has become a jump, to a block that takes the index.
    function: Function,
    /// A parameter or a constant.
    code: Value,
    /// For a block that ends in such a jump, the call.
    choices: SecondaryMap<Block, Option<Value>>,
    is_static: EntitySet<Value>,
    cfg: Cfg,
    liveness: Liveness,
}

impl Interpreter {
    fn new(source: &Function, interprets: FuncId, one_of: FuncId) -> Option<Self> {
        let mut function = source.clone();
        let opening = &function.blocks[Function::ENTRY].insts;
        let marker = *opening.iter().find(|&&inst| function.values[inst].op == Op::Call(interprets))?;
        let code = function.values[marker].args[0];
        function.constant(code).map(drop).or(function.params().contains(&code).then_some(()))?;
        function.blocks[Function::ENTRY].insts.retain(|&inst| inst != marker);
        let (mut choices, mut chosen) = (SecondaryMap::new(), Vec::new());
        for block in function.blocks.keys() {
            let is_choice = |function: &Function, inst: Value| function.values[inst].op == Op::Call(one_of);
            let Some(at) = function.blocks[block].insts.iter().position(|&inst| is_choice(&function, inst)) else {
                continue;
            };
            let data = &mut function.blocks[block];
            let (insts, terminator, heat) =
                (data.insts.split_off(at + 1), std::mem::take(&mut data.terminator), data.heat);
            let call = data.insts[at];
            let args = std::mem::take(&mut function.values[call].args);
            function.values[call].op = Op::Param;
            let rest = function.blocks.push(BlockData { params: vec![call], insts, terminator, heat });
            // It keeps the count live up to here.
            function.blocks[block].insts[at] = function.make(Op::Call(one_of), &args, Ty::I32, Pos::NONE);
            function.blocks[block].terminator = Terminator::Jump(Edge::new(rest, &args[..1]));
            choices[block] = Some(function.blocks[block].insts[at]);
            chosen.push(call);
        }
        let cfg = Cfg::new(&function);
        let liveness = Liveness::new(&function, &cfg, usize::MAX)?;
        let mut interpreter = Self { function, code, choices, is_static: EntitySet::new(), cfg, liveness };
        interpreter.find_static(&chosen);
        Some(interpreter)
    }

    /// The index, if the instruction reads the program.
    fn index_read(&self, inst: Value) -> Option<Value> {
        let Function { values, .. } = &self.function;
        let &[owner, data, index] = &values[inst].args[..] else { return None };
        let is_code =
            owner == self.code || self.function.constant(owner).is_some() && values[owner].op == values[self.code].op;
        let is_read = values[inst].op == Op::LoadElement(Element::I32) && values[data].op == Op::Load(Field::Data);
        (is_read && is_code).then_some(index)
    }

    fn find_static(&mut self, chosen: &[Value]) {
        let sources = Sources::new(&self.function, &self.cfg);
        let inputs = |value: Value| -> Option<Values> {
            let inst = &self.function.values[value];
            match inst.op {
                Op::Param if chosen.contains(&value) => Some(Values::new()),
                Op::Param => Some(sources.of(value).into()).filter(|args: &Values| !args.is_empty()),
                Op::Const(Const::Datum(_)) => None,
                Op::Const(_) | Op::Prim(_) | Op::Select | Op::Assume(_) => Some(inst.args.clone()),
                _ => self.index_read(value).map(|index| [index][..].into()),
            }
        };
        let blocks = self.cfg.order.iter().map(|&block| &self.function.blocks[block]);
        let values: Vec<Value> = blocks.flat_map(|data| data.params.iter().chain(&data.insts)).copied().collect();
        let largest_closed = |mut set: EntitySet<Value>| loop {
            let is_open = |&&value: &&Value| {
                set.contains(value)
                    && inputs(value).is_none_or(|inputs| inputs.iter().any(|&input| !set.contains(input)))
            };
            let open: Vec<_> = values.iter().filter(is_open).collect();
            if open.is_empty() {
                return set;
            }
            open.into_iter().for_each(|&value| _ = set.remove(value));
        };
        let mut possible = EntitySet::new();
        values.iter().for_each(|&value| _ = possible.insert(value));
        let mut possible = largest_closed(possible);
        // Other parameters, such as counters, could take endless values.
        let mut pending: Vec<_> = values.iter().filter_map(|&value| self.index_read(value)).collect();
        pending.retain(|&index| possible.contains(index));
        let mut needed = EntitySet::new();
        while let Some(value) = pending.pop() {
            pending.extend(inputs(value).filter(|_| needed.insert(value)).into_iter().flatten());
        }
        let is_idle = |&&value: &&Value| self.function.values[value].op == Op::Param && !needed.contains(value);
        values.iter().filter(is_idle).for_each(|&value| _ = possible.remove(value));
        self.is_static = largest_closed(possible);
    }
}

/// What stands for a value of the interpreter in a copy.
#[derive(Clone, Copy)]
enum Held {
    Known(Const),
    In(Value),
}

type State = FxHashMap<Value, Held>;

/// Makes one copy. The live values that are not static or from the entry are passed as parameters, for cleanup to sort out.
struct Copier<'a> {
    interpreter: &'a Interpreter,
    words: Vec<i32>,
    out: Function,
    /// By the interpreter's block, and the static values on entry to it.
    blocks: FxHashMap<(Block, Vec<Const>), Block>,
    pending: Vec<(Block, Block, State)>,
    constants: FxHashMap<(Const, Ty), Value>,
    /// What the entry block defines. There is one copy of it.
    opening: State,
    /// The instructions that may still be added, or evaluated at a sixteenth of the cost.
    sixteenths: usize,
}

impl<'a> Copier<'a> {
    fn run(interpreter: &'a Interpreter, program: ObjectId, words: Vec<i32>, limit: usize) -> Option<Function> {
        let source = &interpreter.function;
        let types: Vec<_> = source.params().iter().map(|&param| source.ty(param)).collect();
        let mut out = Function::new(format!("{} (compiled)", source.name), &types, source.result);
        (out.pos, out.traits) = (source.pos, source.traits);
        let mut state: State =
            source.params().iter().copied().zip(out.params().iter().map(|&it| Held::In(it))).collect();
        state.insert(interpreter.code, Held::Known(Const::Datum(Datum::Object(program))));
        let (blocks, constants, opening) = Default::default();
        let pending = vec![(Function::ENTRY, Function::ENTRY, state)];
        let mut copier = Self { interpreter, words, out, blocks, pending, constants, opening, sixteenths: limit * 16 };
        while let Some((from, to, state)) = copier.pending.pop() {
            copier.fill(from, to, state)?;
        }
        Some(copier.out)
    }

    fn held(&self, state: &State, value: Value) -> Held {
        self.interpreter
            .function
            .constant(value)
            .map_or_else(|| *state.get(&value).unwrap_or_else(|| &self.opening[&value]), Held::Known)
    }

    fn known(&self, state: &State, value: Value) -> Option<Const> {
        if let Held::Known(known) = self.held(state, value) { Some(known) } else { None }
    }

    fn integer(&self, state: &State, value: Value) -> Option<i32> {
        if let Const::I32(integer) = self.known(state, value)? { Some(integer) } else { None }
    }

    fn value(&mut self, state: &State, value: Value) -> Value {
        let ty = self.interpreter.function.ty(value);
        match self.held(state, value) {
            Held::In(copy) => copy,
            Held::Known(known) => {
                *self.constants.entry((known, ty)).or_insert_with(|| constant(&mut self.out, known, ty))
            }
        }
    }

    fn evaluate(&self, state: &State, value: Value) -> Option<Const> {
        let inst = &self.interpreter.function.values[value];
        match inst.op {
            Op::Prim(prim) => {
                prim.fold(&inst.args.iter().map(|&arg| self.known(state, arg)).collect::<Option<Vec<_>>>()?)
            }
            Op::Select => self.known(state, inst.args[if self.integer(state, inst.args[0])? != 0 { 1 } else { 2 }]),
            Op::Assume(_) => self.known(state, inst.args[0]),
            _ => self.words.get(self.integer(state, inst.args[2])? as u32 as usize).map(|&word| Const::I32(word)),
        }
    }

    /// Copies a block, and those after it that only it leads to for as long as the way is static.
    fn fill(&mut self, mut from: Block, to: Block, mut state: State) -> Option<()> {
        let Interpreter { function: source, choices, is_static, cfg, .. } = self.interpreter;
        loop {
            let data = &source.blocks[from];
            for &value in data.insts.iter().filter(|&&value| source.constant(value).is_none()) {
                let inst = &source.values[value];
                self.sixteenths = self.sixteenths.checked_sub(if is_static.contains(value) { 1 } else { 16 })?;
                let held = if is_static.contains(value) {
                    Held::Known(self.evaluate(&state, value)?)
                } else if choices[from] == Some(value) {
                    continue;
                } else {
                    let args: Values = inst.args.iter().map(|&arg| self.value(&state, arg)).collect();
                    Held::In(self.out.append(to, inst.op, &args, inst.ty, inst.pos))
                };
                state.insert(value, held);
            }
            if from == Function::ENTRY {
                self.opening.clone_from(&state);
            }
            self.sixteenths = self.sixteenths.checked_sub(1)?;
            let edges = data.terminator.edges();
            let terminator = match data.terminator {
                _ if let Some(choice) = choices[from] => self.cases(&mut state, choice, edges[0].block)?,
                Terminator::Branch(test, _) | Terminator::Switch(test, _) if !is_static.contains(test) => {
                    self.copy_terminator(&state, &data.terminator)?
                }
                Terminator::Jump(_) | Terminator::Branch(..) | Terminator::Switch(..) => {
                    let test = data.terminator.operand().map_or(Some(0), |test| self.integer(&state, test))? as u32;
                    let is_branch = matches!(data.terminator, Terminator::Branch(..));
                    let edge =
                        &edges[if is_branch { usize::from(test == 0) } else { (test as usize).min(edges.len() - 1) }];
                    let target = &source.blocks[edge.block];
                    if cfg.predecessors(edge.block).len() == 1 && target.params.is_empty() && target.heat == data.heat {
                        from = edge.block;
                        continue;
                    }
                    Terminator::Jump(self.edge(&state, edge)?)
                }
                _ => self.copy_terminator(&state, &data.terminator)?,
            };
            self.out.blocks[to].terminator = terminator;
            return Some(());
        }
    }

    fn copy_terminator(&mut self, state: &State, source: &Terminator) -> Option<Terminator> {
        let mut terminator = source.clone();
        terminator.map_uses(|value| if Some(value) == source.operand() { self.value(state, value) } else { value });
        for (copy, edge) in terminator.edges_mut().iter_mut().zip(source.edges()) {
            *copy = self.edge(state, edge)?;
        }
        Some(terminator)
    }

    fn cases(&mut self, state: &mut State, choice: Value, target: Block) -> Option<Terminator> {
        let args = &self.interpreter.function.values[choice].args;
        let mut edges = Vec::new();
        for index in 0..self.integer(state, args[1])? {
            state.insert(choice, Held::Known(Const::I32(index)));
            edges.push(self.edge(state, &Edge::new(target, &[choice]))?);
        }
        Some(if edges.is_empty() {
            Terminator::Unreachable
        } else {
            Terminator::Switch(self.value(state, args[0]), edges)
        })
    }

    fn edge(&mut self, state: &State, edge: &Edge) -> Option<Edge> {
        let Interpreter { function: source, is_static, liveness, .. } = self.interpreter;
        let target = &source.blocks[edge.block];
        let live = liveness.at_start[edge.block]
            .iter()
            .filter(|&value| !self.opening.contains_key(value))
            .map(|&value| (value, value));
        let passed = target.params.iter().copied().zip(edge.args.iter().copied()).chain(live);
        let (fixed, varying): (Vec<_>, Vec<_>) = passed.partition(|(value, _)| is_static.contains(*value));
        let known: Vec<_> = fixed.iter().map(|&(_, arg)| self.known(state, arg)).collect::<Option<_>>()?;
        let args = varying.iter().map(|&(_, arg)| self.value(state, arg)).collect();
        let block = *self.blocks.entry((edge.block, known)).or_insert_with_key(|(_, known)| {
            let block = self.out.blocks.push(BlockData { heat: target.heat, ..BlockData::default() });
            let mut state: State = fixed.iter().zip(known).map(|(&(value, _), &it)| (value, Held::Known(it))).collect();
            state.extend(
                varying.iter().map(|&(value, _)| (value, Held::In(self.out.add_param(block, source.ty(value))))),
            );
            self.pending.push((edge.block, block, state));
            block
        });
        Some(Edge { block, args })
    }
}
