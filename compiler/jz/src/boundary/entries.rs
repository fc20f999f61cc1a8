//! The generic functions that the host calls.

use super::builder::Builder;
use super::{Export, Form, PROBE, RESERVED, SERVICES};
use jz_frontend::interface::{Contract, Kinds, Parameter};
use jz_ir::{Datum, Element, Entry, Generic, GlobalId, Intrinsic, Kind, Level, Op, Program, Test, Unary, Value};

/// The kinds of sequence that get a call of their own, so that inference can specialize the function to each.
const COMMON_SEQUENCES: [Element; 6] =
    [Element::F64, Element::F32, Element::U8, Element::U8Clamped, Element::I32, Element::I16];

/// The value is in `global`, or in its property of the export's name.
pub fn add_export(program: &mut Program, export: &Export, global: GlobalId, is_property: bool, level: Level) {
    let name = export.entry_name();
    let parameters = super::parameters(&export.contract);
    let scalars = || parameters.iter().filter(|parameter| parameter.kinds.is_scalar());
    let tag_count = scalars().filter(|parameter| parameter.kinds != Kinds::NUMBER).count();
    let mut builder = Builder::new(program, &name, scalars().count() + tag_count);
    let args = receive(&mut builder, parameters, scalars().count());

    let mut target = builder.op(Op::LoadGlobal(global), &[]);
    builder.when(
        [target],
        |builder, target| builder.test(Test::Hole, target),
        |builder| {
            let never = builder.call_helper("throwUninitializedExport", &[]);
            builder.give(never);
        },
    );
    if is_property {
        let key = builder.string(&export.name);
        target = builder.op(Op::Generic(Generic::Get), &[target, key]);
    }
    let finish = |builder: &mut Builder| {
        let result = match export.contract {
            Contract::Parameters(_) => builder.call(Generic::Call, target, &args),
            Contract::Variadic(_) => builder.call(Generic::CallList, target, &args),
            Contract::Class | Contract::Value => target,
        };
        deliver(builder, &name, result);
    };
    call_specialized(&mut builder, parameters, &args, level, finish);
    let function = builder.finish();
    program.entries.push(Entry { name, function, only_if_throwing: false });
}

/// Makes `call`, which ends its block, once for each common kind of sequence and once for the rest.
pub fn call_specialized(
    builder: &mut Builder,
    parameters: &[Parameter],
    args: &[Value],
    level: Level,
    call: impl Fn(&mut Builder),
) {
    let is_sequence = |(parameter, &arg): (&Parameter, _)| parameter.is_sequence.then_some(arg);
    let sequences: Vec<Value> = parameters.iter().zip(args).filter_map(is_sequence).collect();
    if !sequences.is_empty() && matches!(level, Level::O2 | Level::O3) {
        for kind in COMMON_SEQUENCES.map(Element::kind).into_iter().chain([Kind::ARRAY, Kind::STRING]) {
            builder.when(&sequences, |builder, &sequence| builder.has_kind(sequence, kind), &call);
        }
    }
    call(builder);
}

/// Reads a value of the message.
pub fn receive_one(builder: &mut Builder, parameter: &Parameter) -> Value {
    let operands = [builder.number(parameter.passing.kinds.0), builder.number(super::describe::flags(parameter))];
    builder.call_helper("receive", &operands)
}

/// Scalars are the entry's parameters, followed by a tag for each that may not be a number. The rest is in a message.
fn receive(builder: &mut Builder, parameters: &[Parameter], scalar_count: usize) -> Vec<Value> {
    let mut numbers = builder.params();
    let mut tags = numbers.split_off(scalar_count).into_iter();
    let mut numbers = numbers.into_iter();
    let has_message = scalar_count < parameters.len();
    if has_message {
        builder.call_helper("fetchMessage", &[]);
    }
    let mut receive = |parameter @ &Parameter { kinds, .. }: &Parameter| {
        if kinds == Kinds::NUMBER {
            return numbers.next().expect("a number for each scalar");
        }
        let mask = builder.number(kinds.0);
        match kinds.is_scalar().then(|| numbers.next().zip(tags.next())).flatten() {
            Some((number, tag)) => builder.call_helper("receiveScalar", &[mask, tag, number]),
            None => receive_one(builder, parameter),
        }
    };
    let args = parameters.iter().map(&mut receive).collect();
    if has_message {
        builder.call_helper("closeMessage", &[]);
    }
    args
}

fn deliver(builder: &mut Builder, entry: &str, result: Value) {
    let give = |builder: &mut Builder, form: Form| {
        let probe = builder.string(&format!("{PROBE}{entry} {}", form as u8));
        let number = match form {
            Form::Number => result,
            Form::Undefined => builder.number(0),
            Form::Boolean => builder.op(Op::Generic(Generic::Unary(Unary::ToNumber)), &[result]),
            Form::Message | Form::Mixed => builder.call_helper("sendResult", &[result]),
        };
        builder.op(Op::Intrinsic(Intrinsic::Host), &[probe]);
        builder.give(number);
    };
    for (test, form) in
        [(Test::Number, Form::Number), (Test::Undefined, Form::Undefined), (Test::Boolean, Form::Boolean)]
    {
        builder.when([test], |builder, test| builder.test(test, result), |builder| give(builder, form));
    }
    give(builder, Form::Message);
}

pub fn add_services(program: &mut Program, throws_plain_errors: bool, has_allocator: bool) {
    let mut add = |name: &str, helper, param_count, flag: Option<bool>| {
        let name = format!("{RESERVED}{name}");
        let mut builder = Builder::new(program, &name, param_count);
        let mut args = builder.params();
        args.extend(flag.map(|flag| builder.constant(Datum::Bool(flag))));
        let result = builder.call_helper(helper, &args);
        builder.give(result);
        let function = builder.finish();
        program.entries.push(Entry { name, function, only_if_throwing: flag.is_some() });
    };
    for &(name, helper, param_count) in SERVICES.iter().filter(|service| has_allocator || service.0 != "allocate") {
        add(name, helper, param_count, None);
    }
    add("exception", "describeException", 1, Some(throws_plain_errors));

    // Jobs that initialization queues belong to it.
    let mut builder = Builder::new(program, "initial jobs", 0);
    let result = builder.call_helper("runJobs", &[]);
    builder.give(result);
    let step = builder.finish();
    program.init.push(step);
}
