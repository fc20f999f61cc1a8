//! The one export of a command, `_start`, which runs the program and reports an exception that leaves it.
//!
//! WASI has no backtraces and no way to catch a trap. So every exception unwinds by the flag, as under a `try`, and
//! notes its frames on the way. That handler is added after optimization, where it cannot cost the loops anything.

use crate::Format;
use crate::boundary::builder::Builder;
use jz_ir::{Block, Const, Datum, Diagnostic, Edge, Entry, Export, FuncId, Function, Generic, Heat, Hooks, Module, Op};
use jz_ir::{Pos, Prim, Program, SourceFile, Terminator, Ty, Value};

/// The helpers that the handler and the back end call, with their parameter counts. Until then they are entries.
const HELPERS: [(&str, usize); 3] = [("noteThrow", 0), ("noteFrame", 1), ("handleUncaught", 0)];

pub fn add_entries(program: &mut Program, format: Format) {
    for (helper, param_count) in HELPERS {
        let mut builder = Builder::new(program, helper, param_count);
        let result = builder.call_helper(helper, &builder.params());
        builder.give(result);
        let function = builder.finish();
        program.entries.push(Entry { name: helper.into(), function, only_if_throwing: false });
    }
    let mut builder = Builder::new(program, "event loop", 0);
    let is_module = builder.constant(Datum::Bool(format == Format::EsModule));
    let result = builder.call_helper("finishProgram", &[is_module]);
    builder.give(result);
    let step = builder.finish();
    program.init.push(step);
}

/// Stores its position in each object that `new SomeError` makes. An error that rejects a promise is never thrown.
pub fn note_origins(program: &mut Program, functions: &[FuncId]) {
    let slot = Op::Generic(Generic::SetSlot { name: program.heap.strings.intern("origin") });
    for &id in functions {
        let function = &mut program.functions[id];
        for block in function.blocks.keys() {
            for index in (0..function.blocks[block].insts.len()).rev() {
                let error = function.blocks[block].insts[index];
                let (op, pos) = (function.values[error].op, function.values[error].pos);
                if matches!(op, Op::Generic(Generic::Call | Generic::CallList))
                    && is_new_error(function, error, &program.sources)
                {
                    let origin = function.make(Op::Const(Const::Datum(Datum::number(pos.0.into()))), &[], Ty::Any, pos);
                    let store = function.make(slot, &[error, origin], Ty::Any, pos);
                    insert_after(function, block, index, [origin, store]);
                }
            }
        }
    }
}

fn is_new_error(function: &Function, call: Value, sources: &[SourceFile]) -> bool {
    let call = &function.values[call];
    if call.args[0] != call.args[2] {
        return false;
    }
    let file = sources[..sources.partition_point(|file| file.start <= call.pos)].last();
    let text = file.and_then(|file| file.text.get((call.pos.0 - file.start.0) as usize..)).unwrap_or_default();
    let class = text.strip_prefix("new").unwrap_or_default().trim_start();
    class.split(|c: char| !c.is_alphanumeric() && !"_$.".contains(c)).next().is_some_and(|name| name.ends_with("Error"))
}

fn insert_after(function: &mut Function, block: Block, index: usize, insts: [Value; 2]) {
    let is_last = index + 1 == function.blocks[block].insts.len();
    if !(is_last && matches!(function.blocks[block].terminator, Terminator::Check(_))) {
        return drop(function.blocks[block].insts.splice(index + 1..index + 1, insts));
    }
    let completed = function.add_block();
    let onward = std::mem::replace(&mut function.blocks[block].terminator.edges_mut()[0], completed.into());
    (function.blocks[completed].insts, function.blocks[completed].terminator) =
        (insts.into(), Terminator::Jump(onward));
}

pub fn export_start(module: &mut Module, diagnostics: &mut [Diagnostic]) {
    let helpers = std::mem::take(&mut module.exports);
    let [note_throw, note_frame, handle] =
        HELPERS.map(|(name, _)| helpers.iter().find(|export| export.name == name).expect("an entry").function);
    let main = module.start.take();
    let handle = main.filter(|&main| can_throw(module, main)).map(|_| handle);
    let program = &mut module.program;
    let start = start(program, main, handle);
    let root = program.functions.push(start);
    module.exports.push(Export { name: "_start".into(), function: root, only_if_throwing: false });

    let hooks = handle.map(|_| Hooks {
        on_throw: on_throw(program, note_throw),
        on_frame: on_frame(program, note_frame),
        root,
    });
    let trace = program.trace.as_mut().expect("a command has one");
    trace.hooks = hooks;
    for diagnostic in diagnostics {
        let start = trace.innermost(diagnostic.start);
        diagnostic.end = Pos(start.0 + diagnostic.end.0.saturating_sub(diagnostic.start.0));
        diagnostic.start = start;
    }
}

fn can_throw(module: &Module, main: FuncId) -> bool {
    let mut reachable = jz_ir::Reachable::default();
    reachable.extend(module, [main]);
    let mut insts = reachable.functions.iter().flat_map(|&id| module.program.functions[id].insts());
    insts.any(|(_, inst)| inst.op == Op::Throw || inst.op.allocates())
}

fn start(program: &Program, main: Option<FuncId>, handle: Option<FuncId>) -> Function {
    let mut start = Function::new("_start", &[], Ty::Void);
    main.into_iter().for_each(|main| _ = start.append(Function::ENTRY, Op::Call(main), &[], Ty::Void, Pos::NONE));
    let Some(handle) = handle else {
        start.blocks[Function::ENTRY].terminator = Terminator::Return(None);
        return start;
    };
    let (done, caught) = (start.add_block(), start.add_block());
    let exception = start.append(caught, Op::Catch, &[], Ty::Any, Pos::NONE);
    start.append(caught, Op::StoreGlobal(program.core_globals["exception"]), &[exception], Ty::Void, Pos::NONE);
    start.append(caught, Op::Call(handle), &[], Ty::F64, Pos::NONE);
    start.blocks[caught].heat = Heat::Cold;
    for block in [Function::ENTRY, caught] {
        start.blocks[block].terminator = Terminator::check(done, Edge::from(caught));
    }
    start.blocks[done].terminator = Terminator::Return(None);
    start
}

/// The helper takes the exception to look at it, so this puts it back.
fn on_throw(program: &mut Program, helper: FuncId) -> FuncId {
    let (mut hook, global) = (Function::new("on throw", &[], Ty::Void), program.core_globals["exception"]);
    let exception = hook.append(Function::ENTRY, Op::LoadGlobal(global), &[], Ty::Any, Pos::NONE);
    hook.append(Function::ENTRY, Op::Call(helper), &[], Ty::F64, Pos::NONE);
    hook.append(Function::ENTRY, Op::StoreGlobal(global), &[exception], Ty::Void, Pos::NONE);
    hook.blocks[Function::ENTRY].terminator = Terminator::Return(None);
    program.functions.push(hook)
}

/// An `i32` constant is a third the size of a double, and there is one for each call.
fn on_frame(program: &mut Program, helper: FuncId) -> FuncId {
    let mut hook = Function::new("on frame", &[Ty::I32], Ty::Void);
    let site = hook.append_prim(Function::ENTRY, Prim::F64ConvertI32S, &[hook.params()[0]]);
    hook.append(Function::ENTRY, Op::Call(helper), &[site], Ty::F64, Pos::NONE);
    hook.blocks[Function::ENTRY].terminator = Terminator::Return(None);
    program.functions.push(hook)
}
