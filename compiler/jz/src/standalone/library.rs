//! The exports of a library for a host that knows only numbers and memory.

use crate::boundary::builder::Builder;
use crate::boundary::{Boundary, PROBE, return_nothing, take_probes};
use jz_frontend::Graph;
use jz_frontend::interface::{Contract, Interface, Kinds, Parameter};
use jz_ir::{Binary, Datum, Diagnostic, Entry, Generic, GlobalId, Intrinsic, Module, Op, Program, Severity};
use jz_ir::{Test, Value};

const LENGTH: &str = "jz:length";

/// How an argument is made.
#[derive(Clone, Copy, PartialEq)]
enum Passed {
    Number,
    /// From a number, which is 0 for false.
    Boolean,
    /// It is optional, and the host cannot give it.
    Absent,
}

fn passed(parameter: &Parameter) -> Option<Passed> {
    let ways = [(Kinds::NUMBER, Passed::Number), (Kinds::BOOLEAN, Passed::Boolean), (Kinds::UNDEFINED, Passed::Absent)];
    ways.into_iter().find(|way| parameter.kinds.contains(way.0)).map(|way| way.1)
}

/// How each argument is made, None for a value that is read and not called, or why the host cannot use the export.
fn signature(contract: &Contract) -> Result<Option<Vec<Passed>>, String> {
    let pass =
        |parameter| passed(parameter).ok_or_else(|| format!("its parameter `{}` is not a number", parameter.name));
    match contract {
        Contract::Parameters(parameters) => parameters.iter().map(pass).collect::<Result<_, _>>().map(Some),
        Contract::Value => Ok(None),
        Contract::Variadic(_) => Err("it takes any number of arguments".into()),
        Contract::Class => Err("it is a class or uses `this`".into()),
    }
}

/// Returns the names of the entries for the exports.
pub fn add_entries(
    program: &mut Program,
    graph: &mut Graph,
    bindings: &[(String, GlobalId)],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<String> {
    let interface = Interface::new(graph);
    let mut names = Vec::new();
    for (name, global, is_property) in interface.exports(bindings) {
        let is_reserved = matches!(name, "memory" | "_start" | "_initialize") || name.starts_with("jz:");
        match signature(&interface.contract(name)) {
            Ok(passed) => {
                let entry = if is_reserved { format!("jz::{name}") } else { name.into() };
                add_export(program, &entry, global, is_property.then_some(name), passed);
                names.push(entry);
            }
            Err(cause) => {
                let message = format!("the export `{name}` is left out, as this host can pass only numbers: {cause}");
                let help =
                    Some("export a typed array, whose address the host gets, and let the function use it".into());
                let pos = interface.position(name);
                diagnostics
                    .push(Diagnostic { help, ..Diagnostic::new(Severity::Warning, "host-export", pos, pos, message) });
            }
        }
    }
    for (name, helper, only_if_throwing) in [(LENGTH, "resultLength", false), ("jz:error", "describeTrap", true)] {
        let function = calling(program, name, helper);
        program.entries.push(Entry { name: name.into(), function, only_if_throwing });
    }
    let step = calling(program, "event loop", "runEventLoop");
    program.init.push(step);
    names
}

fn calling(program: &mut Program, name: &str, helper: &str) -> jz_ir::FuncId {
    let mut builder = Builder::new(program, name, 0);
    let result = builder.call_helper(helper, &[]);
    builder.give(result);
    builder.finish()
}

fn add_export(program: &mut Program, name: &str, global: GlobalId, key: Option<&str>, passed: Option<Vec<Passed>>) {
    let count = passed.iter().flatten().filter(|&&way| way != Passed::Absent).count();
    let mut builder = Builder::new(program, name, count);
    let mut result = builder.op(Op::LoadGlobal(global), &[]);
    let throw = |builder: &mut Builder| {
        let never = builder.call_helper("throwUninitializedExport", &[]);
        builder.give(never);
    };
    builder.when([result], |builder, value| builder.test(Test::Hole, value), throw);
    if let Some(key) = key {
        let key = builder.string(key);
        result = builder.op(Op::Generic(Generic::Get), &[result, key]);
    }
    if let Some(passed) = passed {
        let mut numbers = builder.params().into_iter();
        let args: Vec<_> = passed.into_iter().map(|way| argument(&mut builder, way, &mut numbers)).collect();
        result = builder.call(Generic::Call, result, &args);
    }
    let result = builder.call_helper("awaitResult", &[result]);
    let give_nan = |builder: &mut Builder| {
        let nan = builder.number(f64::NAN);
        builder.give(nan);
    };
    builder.when([result], |builder, value| builder.test(Test::Undefined, value), give_nan);
    let number = builder.call_helper("resultAsNumber", &[result]);
    let probe = builder.string(&format!("{PROBE}result {name}"));
    builder.op(Op::Intrinsic(Intrinsic::Host), &[probe]);
    builder.give(number);
    let function = builder.finish();
    program.entries.push(Entry { name: name.into(), function, only_if_throwing: false });
}

fn argument(builder: &mut Builder, way: Passed, numbers: &mut impl Iterator<Item = Value>) -> Value {
    if way == Passed::Absent {
        return builder.constant(Datum::Undefined);
    }
    let number = numbers.next().expect("a number for each argument that is passed");
    if way == Passed::Number {
        return number;
    }
    let zero = builder.number(0);
    let is_zero = builder.op(Op::Generic(Generic::Binary(Binary::StrictEqual)), &[number, zero]);
    let no = builder.constant(Datum::Bool(false));
    builder.op(Op::Generic(Generic::Binary(Binary::StrictEqual)), &[is_zero, no])
}

/// An export that only ever gives undefined gets no result.
pub fn settle(module: &mut Module, entries: &[String]) {
    let probes = take_probes(module);
    module.exports.retain(|export| export.name != LENGTH || probes.contains_key("length"));
    for export in module.exports.iter().filter(|export| entries.contains(&export.name)) {
        if !probes.contains_key(&format!("result {}", export.name)) {
            return_nothing(&mut module.program.functions[export.function]);
        }
    }
}

pub fn export_start(module: &mut Module) {
    Boundary::export_initialization(module);
    module.exports.iter_mut().filter(|it| it.name == "jz:initialize").for_each(|it| it.name = "_initialize".into());
}
