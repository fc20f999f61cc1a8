//! The interpreter's loop, calls and exceptions. Frames are on a stack of its own, so recursion costs no native stack.

use crate::access::Lookup;
use crate::code::{Code, Instruction};
use crate::intrinsics::Args;
use crate::objects::{VALUE_BYTES, data_property};
use crate::operators::arithmetic;
use crate::store::{Failure, Outcome, Store, bytes_of, fault};
use crate::{Budget, Host, Memory, Stop};
use cranelift_entity::SecondaryMap;
use jz_ir::{Body, Datum, FuncId, Generic, IMPLICIT_PARAMS, Intrinsic, Key, Kind, ObjectId, Program, Value, WellKnown};
use smallvec::SmallVec;
use std::rc::Rc;

const MAX_FRAMES: usize = 10_000;
const MAX_REGISTERS: usize = 1 << 22;
const BACKTRACE_FRAMES: usize = 12;

struct Frame {
    code: Rc<Code>,
    /// Where its registers start.
    base: usize,
    /// The next instruction.
    position: u32,
    /// The caller's register for the result.
    result: usize,
    argument_count: usize,
}

/// What takes control away from the running frame.
enum Transfer {
    /// Calls what is in `Machine::operands`, with the result going to the register.
    Call(u32),
    /// Calls the helper with `Machine::operands` as its arguments.
    Helper(u32, &'static str),
    Return(Datum),
    Throw(Datum),
}

pub struct Machine<'p, 'h> {
    pub store: Store<'p>,
    host: Option<&'h mut dyn Host>,
    codes: SecondaryMap<FuncId, Option<Rc<Code>>>,
    frames: Vec<Frame>,
    registers: Vec<Datum>,
    /// The operands of the current instruction; for a call, the callee, `this`, `new.target` and the arguments.
    operands: Vec<Datum>,
    exception: Datum,
    /// The buffers that `$address` has placed, each after the one before, with the address of each one's end.
    placed: Vec<(ObjectId, usize)>,
    /// Whether there can be pending values. Looking for them is slow, so that waits until one is needed.
    postpones: bool,
}

impl<'p, 'h> Machine<'p, 'h> {
    pub fn new(program: &'p mut Program, budget: Budget, host: Option<&'h mut dyn Host>) -> Self {
        let (codes, frames, registers, operands, placed) = Default::default();
        Self {
            store: Store::new(program, budget),
            host,
            codes,
            frames,
            registers,
            operands,
            exception: Datum::Undefined,
            placed,
            postpones: false,
        }
    }

    /// Returns whether that is new.
    pub fn begin_postponing(&mut self) -> bool {
        self.store.max_pending > 0 && !std::mem::replace(&mut self.postpones, true)
    }

    /// Runs a function of no arguments.
    pub fn run(&mut self, function: FuncId) -> Result<(), Stop> {
        self.frames.clear();
        self.operands.clear();
        self.operands.resize(IMPLICIT_PARAMS, Datum::Undefined);
        let code = self.code(function);
        let mut outcome = self.enter(code, 0);
        loop {
            let transfer = match outcome.and_then(|()| self.resume()) {
                Ok(transfer) => transfer,
                Err(Failure::Exhausted(error)) if self.host.is_some() && self.store.steps > 0 => {
                    Transfer::Throw(self.helper(error))
                }
                Err(Failure::Exhausted(_)) => return Err(Stop::Budget),
                Err(Failure::Host) => return Err(Stop::Host),
                // An intrinsic may have found a pending value in the heap.
                Err(Failure::Fault(_)) if !self.store.pending.is_empty() => return Err(Stop::Host),
                Err(Failure::Fault(message)) => return Err(Stop::Fault(self.with_backtrace(message.into()))),
            };
            outcome = match transfer {
                Transfer::Call(result) => self.call(result),
                Transfer::Helper(result, name) => self.call_helper(result, name),
                Transfer::Return(value) => {
                    let frame = self.frames.pop().expect("a frame is running");
                    if self.frames.is_empty() {
                        return Ok(());
                    }
                    self.registers[frame.result] = value;
                    Ok(())
                }
                Transfer::Throw(exception) => Ok(self.unwind(exception)?),
            };
        }
    }

    /// Runs the innermost frame for as long as it keeps control.
    fn resume(&mut self) -> Outcome<Transfer> {
        let frame = self.frames.last().expect("a frame is running");
        let (code, base, mut position) = (frame.code.clone(), frame.base, frame.position);
        let transfer = self.execute(&code, base, &mut position);
        self.frames.last_mut().expect("a frame is running").position = position;
        transfer
    }

    #[inline(always)]
    fn execute(&mut self, code: &Code, base: usize, position: &mut u32) -> Outcome<Transfer> {
        macro_rules! read {
            ($operand:expr) => {
                code.read($operand, &self.registers[base..])
            };
        }
        loop {
            self.store.steps -= 1;
            if self.store.steps < 0 {
                return Err(Failure::Exhausted(""));
            }
            let instruction = &code.instructions[*position as usize];
            *position += 1;
            if self.postpones && self.try_postponing(code, base, position)? {
                continue;
            }
            let (to, value) = match *instruction {
                Instruction::Move(to, from) => (to, read!(from)),
                Instruction::Jump(target) => {
                    *position = target;
                    continue;
                }
                Instruction::Branch(condition, yes, no) => {
                    let taken = match read!(condition) {
                        Datum::Bool(value) => value,
                        other => self.store.is_truthy(other),
                    };
                    *position = if taken { yes } else { no };
                    continue;
                }
                Instruction::Switch(index, count) => {
                    let case = match read!(index) {
                        Datum::Number(index) if f64::from(index.get() as u32) == index.get() => index.get() as u32,
                        _ => u32::MAX,
                    };
                    *position += case.min(count - 1);
                    continue;
                }
                Instruction::Return(value) => return Ok(Transfer::Return(read!(value))),
                Instruction::Throw(value) => return Ok(Transfer::Throw(read!(value))),
                Instruction::Unreachable => return fault("reached the unreachable"),
                Instruction::Catch(to) => (to, self.exception),
                Instruction::LoadGlobal(to, global) => (to, self.store.program.globals[global].value),
                Instruction::StoreGlobal(global, value) => {
                    self.store.set_global(global, read!(value));
                    continue;
                }
                Instruction::LoadVar(to, index, env) => match read!(env) {
                    Datum::Env(env) => (to, self.store.program.heap.envs[env][index as usize]),
                    other => return fault(format!("{other:?} is not an environment")),
                },
                Instruction::Test(to, test, value) => (to, Datum::Bool(self.store.test(test, read!(value)))),
                Instruction::Unary(to, op, value) => match self.store.unary(op, read!(value)) {
                    Some(result) => (to, result),
                    None => return Ok(self.defer(to, op.name(), &[read!(value)])),
                },
                Instruction::Binary(to, op, left, right) => {
                    let result = match (read!(left), read!(right)) {
                        (Datum::Number(left), Datum::Number(right)) => arithmetic(op, left.get(), right.get()),
                        (left, right) => self.store.binary(op, left, right)?,
                    };
                    match result {
                        Some(result) => (to, result),
                        None => return Ok(self.defer(to, op.name(), &[read!(left), read!(right)])),
                    }
                }
                Instruction::Get(to, object, key) => match self.store.look_up(read!(object), read!(key))? {
                    Lookup::Value(value) => (to, value),
                    Lookup::Absent => (to, Datum::Undefined),
                    Lookup::Getter(getter) => {
                        self.operands.clear();
                        self.operands.extend([getter, read!(object), Datum::Undefined]);
                        return Ok(Transfer::Call(to));
                    }
                    Lookup::Indirect => return Ok(self.defer(to, "getValue", &[read!(object), read!(key)])),
                },
                Instruction::Generic(to, _, operands) | Instruction::Intrinsic(to, _, operands) => {
                    self.operands.clear();
                    for &operand in &code.operands[operands.0 as usize..operands.1 as usize] {
                        self.operands.push(read!(operand));
                    }
                    match *instruction {
                        Instruction::Generic(_, Generic::Call, _) => return Ok(Transfer::Call(to)),
                        Instruction::Generic(_, op, _) => match self.generic(op, code.id, to)? {
                            Ok(result) => (to, result),
                            Err(transfer) => return Ok(transfer),
                        },
                        Instruction::Intrinsic(_, intrinsic, _) => (to, self.intrinsic(intrinsic, code.id, to)?),
                        _ => unreachable!(),
                    }
                }
            };
            self.registers[base + to as usize] = value;
        }
    }

    /// Performs the instruction before `position` if it makes or inspects a pending value, and says whether it did.
    #[inline(never)]
    fn try_postponing(&mut self, code: &Code, base: usize, position: &mut u32) -> Outcome<bool> {
        let (instruction, registers) = (code.instructions[*position as usize - 1], &mut self.registers[base..]);
        let is_pending = |value| self.store.pending(value).is_some();
        match instruction {
            Instruction::Branch(condition, yes, no) if is_pending(code.read(condition, registers)) => {
                *position = self.store.choose(code.read(condition, registers), [yes, no], code, registers)?;
                return Ok(true);
            }
            Instruction::Switch(index, _) if is_pending(code.read(index, registers)) => return Err(Failure::Host),
            _ => {}
        }
        let Some((to, operands)) = code.operation(instruction) else { return Ok(false) };
        let operands: SmallVec<[_; 6]> = operands.iter().map(|&operand| code.read(operand, registers)).collect();
        let mut result = None;
        if operands.iter().copied().any(is_pending) {
            result = self.store.with_pending(instruction, &operands, (code.id, Value::from_u32(to)))?;
        }
        if let Instruction::Generic(_, Generic::Call, _) = instruction {
            // A program that times its own work expects that work to happen between the two readings.
            let is_loading_import =
                |store: &Store| !self.frames.iter().any(|frame| store.program.is_main(frame.code.id));
            result = self.store.postpone_call(&operands, is_loading_import)?;
        }
        result.inspect(|&result| registers[to as usize] = result);
        Ok(result.is_some())
    }

    fn defer(&mut self, to: u32, helper: &'static str, args: &[Datum]) -> Transfer {
        self.operands.clear();
        self.operands.extend_from_slice(args);
        Transfer::Helper(to, helper)
    }

    /// The less frequent generic operations, on `self.operands`.
    fn generic(&mut self, op: Generic, function: FuncId, to: u32) -> Outcome<Result<Datum, Transfer>> {
        let (store, args, site) = (&mut self.store, Args(&self.operands), (function, Value::from_u32(to)));
        let mut result = Datum::Undefined;
        match op {
            Generic::Set { strict } => {
                if !matches!(args.0[0], Datum::Object(object) if store.set(object, args.0[1], args.0[2])?) {
                    self.operands.push(Datum::Bool(strict));
                    return Ok(Err(Transfer::Helper(to, "setValue")));
                }
            }
            Generic::Has => match (args.0[0], store.look_up(args.0[0], args.0[1])?) {
                (Datum::Object(_), Lookup::Absent) => result = Datum::Bool(false),
                (Datum::Object(_), Lookup::Value(_) | Lookup::Getter(_)) => result = Datum::Bool(true),
                _ => return Ok(Err(Transfer::Helper(to, "hasValue"))),
            },
            Generic::Define(flags) => {
                let key = args.key(1, store)?;
                store.define(args.object(0)?, key, data_property(args.0[2], flags))?;
            }
            Generic::GetSlot { name, optional } => {
                let slot = match args.0[0] {
                    Datum::Object(object) => store.object(object).properties.get(&Key::Internal(name)),
                    _ => None,
                };
                match slot {
                    Some(slot) => result = slot.value,
                    None if optional => {}
                    None => return fault(format!("the slot {} is not set", store.program.heap.strings.text(name))),
                }
            }
            Generic::SetSlot { name } => store.put(args.object(0)?, Key::Internal(name), args.0[1])?,
            Generic::CallList => {
                let items = args.items(IMPLICIT_PARAMS, store)?;
                if items.contains(&Datum::Hole) {
                    return fault("a list of arguments has a hole");
                }
                self.operands.truncate(IMPLICIT_PARAMS);
                self.operands.extend_from_slice(items);
                store.charge(self.operands.len());
                return Ok(Err(Transfer::Call(to)));
            }
            Generic::ArgumentCount => {
                result = Datum::number(self.frames.last().map_or(0, |frame| frame.argument_count) as f64)
            }
            Generic::NewArray => result = store.create_array(args.0.to_vec(), site)?,
            Generic::NewClosure(code) => {
                let proto = Some(WellKnown::FunctionPrototype.id());
                result = store.create(Kind::FUNCTION, proto, Body::Function { code, env: args.0[0] }, site)?;
            }
            Generic::ClosureEnv => match store.object(args.object(0)?).body {
                Body::Function { env, .. } => result = env,
                _ => return fault("not a function"),
            },
            Generic::NewEnv(size) => {
                store.grow(VALUE_BYTES * u64::from(size + 1))?;
                store.charge(8);
                result = Datum::Env(store.program.heap.envs.push(vec![Datum::Hole; size as usize]));
            }
            Generic::StoreVar(index) => match args.0[0] {
                Datum::Env(env) => store.set_variable(env, index, args.0[1]),
                other => return fault(format!("{other:?} is not an environment")),
            },
            Generic::Unary(_)
            | Generic::Binary(_)
            | Generic::Test(_)
            | Generic::Get
            | Generic::Call
            | Generic::LoadVar(_) => {
                unreachable!("{op:?} has an instruction of its own")
            }
        }
        Ok(Ok(result))
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, function: FuncId, to: u32) -> Outcome<Datum> {
        let result = match intrinsic {
            Intrinsic::Host | Intrinsic::Address | Intrinsic::TakeException => self.reach_host(intrinsic),
            Intrinsic::AssumeSlot => Ok(self.operands[0]),
            Intrinsic::AdoptBuffer | Intrinsic::Atomic | Intrinsic::Replace => Err(Failure::Host),
            _ => self.store.intrinsic(intrinsic, Args(&self.operands), (function, Value::from_u32(to))),
        };
        result.or_else(|failure| match failure {
            Failure::Fault(message) => fault(format!("{}: {message}", intrinsic.name())),
            _ => Err(failure),
        })
    }

    fn reach_host(&mut self, intrinsic: Intrinsic) -> Outcome<Datum> {
        let (host, args) = (self.host.as_deref_mut().ok_or(Failure::Host)?, Args(&self.operands));
        let mut memory = PlacedBuffers { store: &mut self.store, placed: &mut self.placed };
        match intrinsic {
            Intrinsic::Host => {
                let name = memory.store.program.heap.strings.text(args.string(0)?);
                let numbers = (1..args.0.len()).map(|index| args.number(index)).collect::<Outcome<Vec<_>>>()?;
                host.call(&name, &numbers, &mut memory).map(Datum::number).ok_or(Failure::Host)
            }
            Intrinsic::Address => {
                let window = memory.store.window(args.object(0)?)?;
                Ok(Datum::number((memory.place(window.buffer) + window.offset) as f64))
            }
            _ => Ok(self.exception),
        }
    }

    fn helper(&self, name: &str) -> Datum {
        let program = &self.store.program;
        program.helpers.get(name).map_or(Datum::Undefined, |&global| program.globals[global].value)
    }

    fn call_helper(&mut self, result: u32, name: &str) -> Outcome {
        let helper = self.helper(name);
        if self.store.kind(helper) != Kind::FUNCTION {
            return fault(format!("there is no helper `{name}` for {:?}", self.operands));
        }
        if self.operands.contains(&Datum::Hole) {
            return fault(format!("the hole reached `{name}`"));
        }
        self.operands.splice(0..0, [helper, Datum::Undefined, Datum::Undefined]);
        self.store.charge(4);
        self.call(result)
    }

    fn call(&mut self, result: u32) -> Outcome {
        let (callee, new_target) = (self.operands[0], self.operands[2]);
        if let Datum::Object(callee) = callee
            && let Body::Function { code, .. } = self.store.object(callee).body
            && let code = self.code(code)
            && (code.is_constructor || matches!(new_target, Datum::Undefined))
        {
            return self.enter(code, result);
        }
        if callee == Datum::Hole {
            return fault("a function is called before its module has run");
        }
        self.operands.clear();
        self.operands.extend([callee, new_target]);
        self.call_helper(result, "throwNotCallable")
    }

    fn enter(&mut self, code: Rc<Code>, result: u32) -> Outcome {
        let (caller_base, base) =
            self.frames.last().map_or((0, 0), |frame| (frame.base, frame.base + frame.code.registers));
        if self.frames.len() >= MAX_FRAMES || base > MAX_REGISTERS {
            return Err(Failure::Exhausted("stackOverflowError"));
        }
        // Stale registers are harmless: SSA writes each before reading it.
        if self.registers.len() < base + code.registers {
            self.registers.resize(base + code.registers, Datum::Undefined);
        }
        for (index, &param) in code.params.iter().enumerate() {
            self.registers[base + param as usize] = self.operands.get(index).copied().unwrap_or(Datum::Undefined);
        }
        if let Some(rest) = code.rest {
            let items = self.operands.get(code.params.len()..).unwrap_or_default().to_vec();
            self.registers[base + rest.as_u32() as usize] = self.store.create_array(items, (code.id, rest))?;
        }
        self.store.charge(4);
        let argument_count = self.operands.len() - IMPLICIT_PARAMS;
        self.frames.push(Frame { code, base, position: 0, result: caller_base + result as usize, argument_count });
        Ok(())
    }

    fn code(&mut self, function: FuncId) -> Rc<Code> {
        self.codes[function]
            .get_or_insert_with(|| Rc::new(Code::new(function, &self.store.program.functions[function])))
            .clone()
    }

    fn unwind(&mut self, exception: Datum) -> Result<(), Stop> {
        let handler = |(depth, frame): (usize, &Frame)| Some((depth, frame.code.handler(frame.position)?));
        let Some((depth, position)) = self.frames.iter().enumerate().rev().find_map(handler) else {
            let description = self.describe(exception);
            return Err(Stop::Uncaught(self.with_backtrace(description)));
        };
        self.frames.truncate(depth + 1);
        self.frames[depth].position = position;
        self.exception = exception;
        Ok(())
    }

    /// An exception in words, from what can be read of it without running any code.
    fn describe(&mut self, exception: Datum) -> String {
        let mut read = |value, name| {
            let key = self.store.create_string(&str::encode_utf16(name).collect::<Vec<_>>()).ok()?;
            if let Lookup::Value(found) = self.store.look_up(value, key).ok()? { Some(found) } else { None }
        };
        let class = read(exception, "constructor").and_then(|constructor| read(constructor, "name"));
        let message = read(exception, "message");
        let show = |value| match value {
            Datum::String(string) => self.store.program.heap.strings.text(string),
            other => format!("{other:?}"),
        };
        match (exception, class) {
            (Datum::Object(_), Some(class)) => format!("{}: {}", show(class), message.map(show).unwrap_or_default()),
            _ => message.map_or_else(|| show(exception), show),
        }
    }

    fn with_backtrace(&self, message: String) -> String {
        self.frames.iter().rev().take(BACKTRACE_FRAMES).fold(message, |report, frame| {
            format!("{report}\n    in {}", self.store.program.functions[frame.code.id].name)
        })
    }
}

struct PlacedBuffers<'a, 'p> {
    store: &'a mut Store<'p>,
    placed: &'a mut Vec<(ObjectId, usize)>,
}

impl PlacedBuffers<'_, '_> {
    fn place(&mut self, buffer: ObjectId) -> usize {
        let capacity = bytes_of(&mut self.store.program.heap.objects[buffer].body).0.len();
        if let Some(&(_, end)) = self.placed.iter().find(|placed| placed.0 == buffer) {
            return end - capacity;
        }
        let start = self.placed.last().map_or(0, |last| last.1).next_multiple_of(16) + 16;
        self.placed.push((buffer, start + capacity));
        start
    }
}

impl Memory for PlacedBuffers<'_, '_> {
    fn bytes(&mut self, address: usize, length: usize) -> Option<&mut [u8]> {
        let &(buffer, end) = self.placed.iter().find(|placed| address <= placed.1)?;
        let bytes = bytes_of(&mut self.store.program.heap.objects[buffer].body).0;
        let start = bytes.len().checked_sub(end - address)?;
        bytes.get_mut(start..start + length)
    }
}
