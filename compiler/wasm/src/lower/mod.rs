//! Typed SSA to machine form, in which each operation is one WebAssembly instruction or a short, fixed sequence.
//!
//! In machine form constants are in no block, `ref` and `any` are `i32` and `i64` that the collector traces, and no
//! edge is implicit: there is no `Check`, and no operation throws.

mod builder;
mod calls;
mod heap;
mod narrow;
mod prims;
mod roots;
mod standalone;

use crate::clean;
use crate::link::{Callee, Convention, Plan, Statics, is_compact};
use builder::Builder;
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::{Cfg, Dominators};
use jz_ir::tables::value_table;
use jz_ir::{Block, Const, Datum, Edge, FuncId, Function, Heat, Inst, Op, Prim, Raw, Terminator, Ty, Value, Values};
use rustc_hash::FxHashMap;

pub struct Lowered {
    pub function: Function,
    /// The bytes that it takes of the shadow stack.
    pub frame: u32,
    pub checks_stack: bool,
    pub tail_calls: bool,
    pub is_recursive: bool,
}

struct Lowerer<'a> {
    plan: &'a Plan<'a>,
    source: &'a Function,
    convention: Convention,
    out: Builder,
    values: SecondaryMap<Value, Option<Value>>,
    dominators: Dominators,
    /// The block of the source that is being lowered.
    block: Block,
    /// The latest `WrapInteger` of each double, and its block. A bounds check has computed most of them already.
    wrapped: FxHashMap<Value, (Value, Block)>,
    /// Whether the current block prefers calls to expansions.
    compact: bool,
    /// Where the current instruction goes if it throws.
    handler: Handler,
    /// The block that leaves the function once a callee has set the flag.
    unwind: Option<Block>,
    /// The position of the current instruction, with the calls in whose place it was inlined.
    traced: jz_ir::Pos,
    /// The block that notes a frame of an exception and goes on to another block.
    noting: FxHashMap<(u32, Block), Block>,
    budget: Option<Value>,
    /// What static addresses are offsets from, in a relocatable module.
    base: Option<Value>,
    /// The top of the shadow stack on entry.
    top: Option<Value>,
    /// The instructions during which the collector may run. Each has `top` among its operands.
    safepoints: Vec<Value>,
}

enum Handler {
    Caller,
    /// The function returns the instruction's result at once, so the caller's check of the flag will do.
    Returned,
    Catch(Edge),
}

pub fn lower(plan: &Plan, id: FuncId) -> Lowered {
    let source = &plan.module.program.functions[id];
    let convention = plan.calls.of(Callee::Direct(id));
    let cfg = Cfg::new(source);
    let mut lowerer = Lowerer {
        plan,
        source,
        convention,
        out: Builder::new(source),
        values: value_table(source),
        dominators: Dominators::new(&cfg),
        block: Function::ENTRY,
        wrapped: FxHashMap::default(),
        compact: false,
        handler: Handler::Caller,
        unwind: None,
        traced: source.pos,
        noting: FxHashMap::default(),
        budget: None,
        base: None,
        top: None,
        safepoints: Vec::new(),
    };
    for &block in &cfg.order {
        for &param in &source.blocks[block].params {
            lowerer.values[param] = Some(lowerer.out.function.add_param(block, source.ty(param)));
        }
    }
    let stack_check = lowerer.prologue(id);
    for &block in &cfg.order {
        if block != Function::ENTRY {
            lowerer.out.enter(block);
        }
        lowerer.block(block);
    }
    let mut function = lowerer.out.function;
    mark_cold(&mut function);
    let mut frame = 0;
    if let Some(top) = lowerer.top.filter(|_| !lowerer.safepoints.is_empty()) {
        clean::remove_dead(&mut function);
        frame = roots::place(&mut function, plan, top, &lowerer.safepoints);
    }
    let checks_stack = stack_check.is_some() && (frame > 0 || convention.calls_host);
    if let Some(block) = stack_check.filter(|_| !checks_stack) {
        let onward = function.blocks[block].terminator.edges()[1].clone();
        function.blocks[block].terminator = Terminator::Jump(onward);
    }
    narrow::narrow(&mut function);
    Lowered {
        function,
        frame,
        checks_stack,
        is_recursive: convention.recursive,
        tail_calls: plan.settings.tail_calls && convention.may_tail_call(),
    }
}

impl Lowerer<'_> {
    fn value(&mut self, value: Value) -> Value {
        let ty = self.source.ty(value);
        match self.source.constant(value) {
            Some(Const::Datum(datum)) => self.datum(datum, ty),
            Some(constant) => self.out.constant(constant, ty),
            None => self.values[value].expect("definitions dominate uses"),
        }
    }

    fn datum(&mut self, datum: Datum, ty: Ty) -> Value {
        let (statics, cells) = (&self.plan.statics, &self.plan.cells);
        match ty {
            Ty::Any if self.base.is_some() && Statics::is_relocated(datum) => {
                let address = self.datum(datum, Ty::Ref);
                let operands = [self.out.prim(Prim::I64ExtendI32U, &[address]), self.out.i64(cells.boxed(0))];
                self.out.prim(Prim::I64Or, &operands)
            }
            Ty::Any => self.out.i64(statics.bits(cells, datum)),
            _ if Statics::is_relocated(datum) => self.static_address(statics.address(cells, datum)),
            _ => self.out.i32(statics.address(cells, datum)),
        }
    }

    fn static_address(&mut self, offset: u32) -> Value {
        let offset = self.out.i32(offset);
        self.relocated(offset)
    }

    fn relocated(&mut self, offset: Value) -> Value {
        self.base.map_or(offset, |base| self.out.prim(Prim::I32Add, &[base, offset]))
    }

    fn all(&mut self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.value(value)).collect()
    }

    fn edge(&mut self, edge: &Edge) -> Edge {
        Edge { block: edge.block, args: self.all(&edge.args) }
    }

    fn block(&mut self, block: Block) {
        let data = &self.source.blocks[block];
        self.block = block;
        self.compact = is_compact(self.plan.settings, self.source, data.heat);
        // The call in `return done ? result : f()` is a tail call too.
        let tail_call = data.insts.last().filter(|&&last| {
            self.convention.may_tail_call()
                && matches!(self.source.values[last].op, Op::Call(_))
                && crate::link::returns(self.source, &data.terminator, last)
        });
        let returning = tail_call.map(|&call| Terminator::Return(Some(call)));
        let terminator = returning.as_ref().unwrap_or(&data.terminator);
        for (index, &value) in data.insts.iter().enumerate() {
            let inst = &self.source.values[value];
            self.handler = match terminator {
                _ if index + 1 < data.insts.len() => Handler::Caller,
                Terminator::Check(edges) => Handler::Catch(self.edge(&edges[1])),
                Terminator::Return(result) if result.is_none_or(|result| result == value) => Handler::Returned,
                _ => Handler::Caller,
            };
            self.traced = inst.pos;
            self.out.pos = self.plan.module.program.trace.as_ref().map_or(inst.pos, |trace| trace.innermost(inst.pos));
            self.values[value] = self.inst(inst);
        }
        let terminator = match terminator {
            Terminator::Jump(edge) => Terminator::Jump(self.edge(edge)),
            Terminator::Check(edges) => Terminator::Jump(self.edge(&edges[0])),
            Terminator::Branch(condition, edges) => {
                let (if_true, if_false) = (self.edge(&edges[0]), self.edge(&edges[1]));
                return self.branch(*condition, if_true, if_false);
            }
            Terminator::Switch(index, edges) => {
                Terminator::Switch(self.value(*index), edges.iter().map(|edge| self.edge(edge)).collect())
            }
            Terminator::Return(result) => Terminator::Return(result.map(|result| self.value(result))),
            Terminator::Unreachable => Terminator::Unreachable,
        };
        self.out.end(terminator);
    }

    /// Engines fuse a comparison with the branch that follows it, so a conjunction that seldom fails takes two.
    fn branch(&mut self, condition: Value, if_true: Edge, if_false: Edge) {
        let seldom_fails = self.source.blocks[if_false.block].heat != Heat::Normal
            || self.source.values[condition].op == Op::Prim(Prim::IndexInBounds);
        let mut pending = vec![self.value(condition)];
        let mut is_split = false;
        while let Some(mut test) = pending.pop() {
            if seldom_fails
                && !self.compact
                && let Some([first, second]) = self.out.conjunction(test)
            {
                pending.extend([second, first]);
                is_split = true;
                continue;
            }
            if is_split {
                test = self.out.repeat(test);
            }
            let next = if pending.is_empty() { if_true.clone() } else { self.out.add_block(self.out.heat()).into() };
            self.out.branch(test, next.clone(), if_false.clone());
            self.out.enter(next.block);
        }
    }

    fn inst(&mut self, inst: &Inst) -> Option<Value> {
        let plan = self.plan;
        match inst.op {
            Op::Const(_) => return None,
            Op::New(_) | Op::NewEnv | Op::NewStorage => return Some(self.new_cell(inst)),
            Op::Load(field) => return Some(self.load_field(field, inst.args[0])),
            Op::LoadItem | Op::StoreItem | Op::LoadElement(_) | Op::StoreElement(_) => return Some(self.indexed(inst)),
            Op::Vector(vector) if crate::vector::index_shift(vector).is_some() => return Some(self.indexed(inst)),
            Op::CharCode => return Some(self.char_code(inst.args[0], inst.args[1])),
            Op::Raw(Raw::Keep) => return self.keep(inst.args[0]),
            _ => {}
        }
        let args = self.all(&inst.args);
        Some(match inst.op {
            Op::Assume(_) => args[0],
            Op::Prim(prim) => self.prim(prim, &args),
            Op::Select => self.out.select(args[0], args[1], args[2], inst.ty),
            Op::LayoutIndex(layout) => self.out.i32(layout.as_u32()),
            Op::Call(callee) => self.call(Callee::Direct(callee), &args, inst.ty),
            Op::CallIndirect => self.call(Callee::Table, &args, Ty::Any),
            Op::CallHost(name)
                if let Some(import) = crate::wasi::import(&plan.module.program.heap.strings.text(name)) =>
            {
                self.call_wasi(inst.op, import, &args)
            }
            Op::CallHost(_) => self.call_host(inst.op, &args),
            Op::Throw => {
                self.throw(args[0]);
                return None;
            }
            Op::Catch => self.catch(),
            Op::Store(field) => self.store_field(field, args[0], args[1]),
            Op::LoadKeyed(key) => self.load_keyed(key, args[0]),
            Op::StoreKeyed(key) => self.store_keyed(key, args[0], args[1]),
            Op::Raw(Raw::GatherRoots) => self.gather_roots(),
            Op::Raw(Raw::Link(jz_ir::Link::HeapStart)) => {
                let offset = self.out.add(inst.op, &[], Ty::I32);
                self.relocated(offset)
            }
            Op::Raw(Raw::Link(jz_ir::Link::HasHeaders)) => self.out.add(inst.op, &[], Ty::I32),
            Op::Raw(Raw::Link(link)) => self.static_address(plan.link(link)),
            Op::LoadGlobal(_) | Op::StoreGlobal(_) | Op::Raw(_) | Op::Vector(_) => {
                self.out.add(inst.op, &args, inst.ty)
            }
            op => unreachable!("{}: {op:?} is not a typed operation", self.source.name),
        })
    }
}

/// A block is cold if it cannot complete, or if only cold blocks lead to it.
fn mark_cold(function: &mut Function) {
    let cfg = Cfg::new(function);
    for &block in &cfg.order[1..] {
        let forward = cfg.predecessors(block).iter().filter(|&&from| cfg.position(from) < cfg.position(block));
        let inherited = forward.map(|&from| function.blocks[from].heat).min().unwrap_or_default();
        let data = &mut function.blocks[block];
        data.heat =
            if data.terminator == Terminator::Unreachable { Heat::Unexpected } else { data.heat.max(inherited) };
    }
}
