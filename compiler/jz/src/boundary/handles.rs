//! The entry through which the host calls any function that it has a handle of, or sets an open property.
//!
//! A closure's slot `$signature` tells the host its contract. Its slot `$entry` picks the code that receives the
//! arguments, which functions with the same kinds of parameter share.

use super::builder::Builder;
use super::entries::{call_specialized, receive_one};
use super::{PROBE, RESERVED};
use jz_frontend::interface::{Contract, Interface, Kinds, Parameter, Receiver, Signature};
use jz_frontend::lower::Closure;
use jz_ir::{
    Const, Datum, Entry, FuncId, Generic, Intrinsic, Level, Op, OrderedMap, OrderedSet, Origin, Program, Test,
};
use jz_ir::{Ty, Value};

/// The entry's first operand: 0 calls, 1 constructs, and the rest set the open fields in turn.
const FIRST_FIELD: u32 = 2;

#[derive(Default)]
pub struct Handles {
    /// Each with the number of its entry. The number 0 is for a function that has none.
    pub signatures: Vec<(Signature, u32)>,
    pub fields: Vec<Parameter>,
}

impl Handles {
    pub fn add(program: &mut Program, interface: &Interface, closures: &[Closure], level: Level) -> Self {
        // `builtins/boundary/prototypes.js` gives these two to the methods of iterators and generators.
        let method =
            |parameters| Signature { receiver: Receiver::Instance, contract: Contract::Parameters(parameters) };
        let builtin = [method(Vec::new()), method(vec![interface.resumption()])].map(|one| (None, one, false));
        let own = interface.signatures(closures).into_iter().map(|(code, one, is_class)| (Some(code), one, is_class));

        let (mut signatures, mut entries) = (OrderedSet::default(), OrderedSet::default());
        let mut slots = OrderedMap::default();
        for (code, signature, is_constructor) in builtin.into_iter().chain(own) {
            // Constructors that shared an entry would seem to share their prototypes.
            let entry = entries.insert_full((unnamed(&signature), code.filter(|_| is_constructor))).0 as u32 + 1;
            let number = signatures.insert_full((signature, entry)).0 as u32 + 1;
            slots.extend(code.map(|code| (code, [("signature", number), ("entry", entry)])));
        }
        mark_closures(program, &slots);

        let fields = interface.open_fields();
        add_entry(program, entries.iter().map(|entry| &entry.0), &fields, level);
        Self { signatures: signatures.into_iter().collect(), fields }
    }

    pub fn probe(entry: u32) -> String {
        format!("entry {entry}")
    }
}

fn unnamed(signature: &Signature) -> Signature {
    let mut signature = signature.clone();
    if let Contract::Parameters(parameters) = &mut signature.contract {
        parameters.iter_mut().for_each(|parameter| parameter.name.clear());
    }
    signature
}

/// Sets the slots right where each closure is made.
fn mark_closures(program: &mut Program, slots: &OrderedMap<FuncId, [(&str, u32); 2]>) {
    let Some(&first) = slots.keys().min() else { return };
    // A function is added after those inside it.
    for id in program.functions.keys().filter(|&id| id > first) {
        let function = &mut program.functions[id];
        for block in function.blocks.keys().filter(|_| function.traits.origin == Origin::User).collect::<Vec<_>>() {
            let mut marks = Vec::new();
            let mut insts = Vec::new();
            for value in function.blocks[block].insts.clone() {
                insts.push(value);
                if let Op::Generic(Generic::NewClosure(code)) = function.values[value].op {
                    marks.extend(slots.get(&code).map(|slots| (value, slots, insts.len())));
                }
            }
            for (closure, slots, position) in marks.into_iter().rev() {
                let pos = function.values[closure].pos;
                let mut stores = Vec::new();
                for &(name, number) in slots {
                    let number =
                        function.make(Op::Const(Const::Datum(Datum::number(number.into()))), &[], Ty::Any, pos);
                    let store = Op::Generic(Generic::SetSlot { name: program.heap.strings.intern(name) });
                    stores.extend([number, function.make(store, &[closure, number], Ty::Any, pos)]);
                }
                match &function.blocks[block].terminator {
                    // Under a `try`, making it is the last thing that its block does.
                    jz_ir::Terminator::Check(edges) if position == function.blocks[block].insts.len() => {
                        let next = edges[0].block;
                        function.blocks[next].insts.splice(..0, stores);
                    }
                    _ => _ = insts.splice(position..position, stores),
                }
            }
            function.blocks[block].insts = insts;
        }
    }
}

fn add_entry<'a>(
    program: &mut Program,
    entries: impl Iterator<Item = &'a Signature>,
    fields: &[Parameter],
    level: Level,
) {
    let name = format!("{RESERVED}call");
    let slot = Generic::GetSlot { name: program.heap.strings.intern("entry"), optional: true };
    let mut builder = Builder::new(program, &name, 1);
    let (action, target) = (builder.params()[0], builder.call_helper("takeTarget", &[]));
    let give_nothing = |builder: &mut Builder| {
        let zero = builder.number(0);
        builder.give(zero);
    };
    builder.when([target], |builder, target| builder.test(Test::Undefined, target), give_nothing);
    for (field, number) in fields.iter().zip(FIRST_FIELD..) {
        let assign = |builder: &mut Builder| {
            let object = builder.call_helper("requireInstance", &[target]);
            let args = [object, builder.string(&field.name), receive_one(builder, field)];
            builder.call_helper("assignField", &args);
            give_nothing(builder);
        };
        builder.when([number], |builder, number| builder.equals(action, number), assign);
    }
    let chosen = builder.op(Op::Generic(slot), &[target]);
    for (signature, entry) in entries.zip(1u32..) {
        let enter = |builder: &mut Builder| {
            let operands = [target, builder.string("entry"), builder.number(entry)];
            let callee = builder.op(Op::Intrinsic(Intrinsic::AssumeSlot), &operands);
            let probe = builder.string(&format!("{PROBE}{}", Handles::probe(entry)));
            builder.op(Op::Intrinsic(Intrinsic::Host), &[probe]);
            call(builder, callee, action, signature, level);
        };
        builder.when([entry], |builder, entry| builder.equals(chosen, entry), enter);
    }
    let result = builder.call_helper("callWithoutContract", &[target, action]);
    builder.give(result);
    let function = builder.finish();
    program.entries.push(Entry { name, function, only_if_throwing: false });
}

fn call(builder: &mut Builder, callee: Value, is_new: Value, signature: &Signature, level: Level) {
    let undefined = builder.constant(Datum::Undefined);
    let receiver = match &signature.receiver {
        Receiver::Unused => undefined,
        Receiver::Instance => builder.call_helper("receiveInstance", &[]),
        Receiver::Constructed => builder.call_helper("receiveInstanceUnless", &[is_new]),
        Receiver::Class => builder.call_helper("receiveClass", &[]),
        Receiver::Any(parameter) => receive_one(builder, parameter),
    };
    let parameters = super::parameters(&signature.contract);
    let receive = |parameter: &Parameter| if parameter.is_unused { undefined } else { receive_one(builder, parameter) };
    let args: Vec<_> = parameters.iter().map(receive).collect();
    builder.call_helper("closeMessage", &[]);
    let new_target = builder.call_helper("newTargetOf", &[callee, is_new]);
    call_specialized(builder, parameters, &args, level, |builder| {
        let call = if matches!(signature.contract, Contract::Variadic(_)) { Generic::CallList } else { Generic::Call };
        let result = builder.op(Op::Generic(call), &[&[callee, receiver, new_target], &args[..]].concat());
        let address = builder.call_helper("sendResult", &[result]);
        builder.give(address);
    });
}

/// What the host checks a receiver against.
pub fn receiver_parameter(receiver: &Receiver) -> Parameter {
    match receiver {
        Receiver::Unused => Parameter { is_unused: true, ..Parameter::new("this", Kinds::ANY) },
        Receiver::Instance | Receiver::Class => Parameter::new("this", Kinds::HANDLE),
        Receiver::Constructed => Parameter::new("this", Kinds::HANDLE | Kinds::UNDEFINED),
        Receiver::Any(parameter) => parameter.clone(),
    }
}
