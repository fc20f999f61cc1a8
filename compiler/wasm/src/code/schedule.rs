//! Orders each block for the operand stack, so that a value is computed where it is first used and needs no local if
//! it is used once. The block is built from its end, as LLVM's `WebAssemblyRegStackify` does.
//!
//! A pure operation may move down freely, a read past anything but a write, and a write past pure operations only.

use crate::clean::is_removable;
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::tables::value_table;
use jz_ir::{Block, Function, Op, Raw, Terminator, Ty, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    /// Pushes a local or a constant.
    Get(Value),
    /// Performs the instruction on operands from the stack.
    Run(Value),
    Set(Value),
    Tee(Value),
    Drop(Value),
}

/// Each block's steps leave its terminator's operand on the stack. Edges take their arguments from locals.
pub type Steps = SecondaryMap<Block, Vec<Step>>;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Effect {
    Pure,
    Read,
    Write,
}

fn effect(op: Op) -> Effect {
    match op {
        Op::Raw(Raw::HighWord | Raw::Link(_) | Raw::FrameSize) => Effect::Pure,
        _ if op.is_pure() => Effect::Pure,
        _ if is_removable(op) => Effect::Read,
        _ => Effect::Write,
    }
}

struct Scheduler<'a> {
    function: &'a Function,
    uses: SecondaryMap<Value, u32>,
    /// The place of each instruction of the current block that is not scheduled yet, and its uses by such ones.
    waiting: SecondaryMap<Value, Option<(u32, u32)>>,
    /// The reads and the writes of the block, in order. Scheduled ones are popped when they come to the top.
    reads: Vec<Value>,
    writes: Vec<Value>,
    reversed: Vec<Step>,
}

pub fn schedule(function: &Function, cfg: &Cfg) -> Steps {
    let mut uses = value_table::<u32>(function);
    for data in cfg.order.iter().map(|&block| &function.blocks[block]) {
        let operands = data.insts.iter().flat_map(|&inst| function.values[inst].args.iter().copied());
        operands.chain(data.terminator.uses()).for_each(|value| uses[value] += 1);
    }
    let waiting = value_table(function);
    let mut scheduler = Scheduler { function, uses, waiting, reads: vec![], writes: vec![], reversed: vec![] };
    let mut steps = Steps::with_capacity(function.blocks.len());
    for &block in &cfg.order {
        steps[block] = scheduler.block(block);
    }
    steps
}

impl Scheduler<'_> {
    fn block(&mut self, block: Block) -> Vec<Step> {
        let data = &self.function.blocks[block];
        for (&value, place) in data.insts.iter().zip(0..) {
            let inst = &self.function.values[value];
            inst.args.iter().for_each(|&arg| self.count_use(arg));
            self.waiting[value] = Some((place, 0));
            match effect(inst.op) {
                Effect::Pure => {}
                Effect::Read => self.reads.push(value),
                Effect::Write => self.writes.push(value),
            }
        }
        if let Some(operand) = data.terminator.operand() {
            self.count_use(operand);
            self.push_operands(vec![operand]);
        }
        // The next value of a loop's variable comes last, so that it can take the local of the current one.
        if let Terminator::Jump(_) | Terminator::Branch(..) = data.terminator {
            for arg in data.terminator.edges().iter().flat_map(|edge| edge.args.iter().rev()) {
                if self.waiting[*arg].is_some_and(|(_, uses)| uses == 0) && self.function.values[*arg].op.is_pure() {
                    self.statement(*arg);
                }
            }
        }
        for &value in data.insts.iter().rev() {
            if self.waiting[value].is_some() {
                self.statement(value);
            }
        }
        self.reads.clear();
        self.writes.clear();
        self.reversed.drain(..).rev().collect()
    }

    fn count_use(&mut self, value: Value) {
        if let Some((_, uses)) = &mut self.waiting[value] {
            *uses += 1;
        }
    }

    fn statement(&mut self, value: Value) {
        if self.function.ty(value) != Ty::Void {
            self.reversed.push(if self.uses[value] == 0 { Step::Drop(value) } else { Step::Set(value) });
        }
        self.waiting[value] = None;
        self.reversed.push(Step::Run(value));
        self.push_operands(self.function.values[value].args.to_vec());
    }

    /// Takes them from the last, which is the top of the stack.
    fn push_operands(&mut self, mut operands: Vec<Value>) {
        while let Some(value) = operands.pop() {
            let waiting = self.waiting[value];
            match waiting {
                Some((place, 1)) if self.can_sink(value, place) => {
                    self.waiting[value] = None;
                    self.reversed.extend((self.uses[value] > 1).then_some(Step::Tee(value)));
                    self.reversed.push(Step::Run(value));
                    operands.extend(&self.function.values[value].args);
                }
                _ => {
                    self.waiting[value] = waiting.map(|(place, uses)| (place, uses - 1));
                    self.reversed.push(Step::Get(value));
                }
            }
        }
    }

    fn can_sink(&mut self, value: Value, place: u32) -> bool {
        let waiting = &self.waiting;
        let is_clear = |list: &mut Vec<Value>| {
            while list.pop_if(|last| waiting[*last].is_none()).is_some() {}
            list.last().and_then(|&last| waiting[last]).is_none_or(|(other, _)| other <= place)
        };
        let effect = effect(self.function.values[value].op);
        (effect < Effect::Read || is_clear(&mut self.writes)) && (effect < Effect::Write || is_clear(&mut self.reads))
    }
}
