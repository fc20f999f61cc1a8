//! Lowering: from the syntax trees of a module graph to generic SSA.
//!
//! - Every function takes the callee, `this` and `new.target` before its own parameters. A constructor makes its
//!   object itself.
//! - A binding is an SSA value unless a closure captures it. Those at the top level of a module are globals.
//! - Inside a `try`, every operation that may throw ends its block with a `Check`.
//! - What no generic operation expresses is a call of a helper from `runtime-js/builtins/helpers.js`.
//! - The trees are free of early errors, so the only errors here are failed links and unsupported syntax.

mod arguments;
mod bindings;
mod builder;
mod calls;
mod classes;
mod control;
mod coroutines;
mod emit;
mod evaluated;
mod expressions;
mod fields;
mod functions;
mod iteration;
mod literals;
mod modules;
mod operators;
mod patterns;
mod references;
mod runtime;
mod scopes;
mod statements;
mod syntax;
mod variables;

use crate::{Graph, ModuleId};
use builder::Builder;
use jz_ir::ssa::Variable;
use jz_ir::{Block, Const, Datum, Diagnostic, Function, GlobalId, Op, OrderedMap, Origin, Pos, Program, Severity};
use jz_ir::{IMPLICIT_PARAMS, Terminator, Ty, Value};
use rustc_hash::FxHashMap;
use scopes::{BindingId, RoutineId, ScopeId, Scopes};
use swc_atoms::Atom;

pub struct Lowered {
    /// What the entry module exports.
    pub exports: Vec<(String, GlobalId)>,
    /// The reads, outside `typeof`, of names that the program neither declares nor assigns.
    pub free_globals: Vec<(String, Pos)>,
    /// Those that `typeof` asks about.
    pub tested_globals: Vec<(String, Pos)>,
    pub closures: Vec<Closure>,
}

/// A function in the source, and its code.
pub struct Closure {
    pub code: jz_ir::FuncId,
    pub span: swc_common::Span,
    pub is_arrow: bool,
}

/// The diagnostics hold the errors.
#[derive(Debug)]
pub struct Failed;

/// Adds a program to the runtime. Running the steps that it appends to `program.init` evaluates the entry module.
pub fn lower(program: &mut Program, graph: &Graph, diagnostics: &mut Vec<Diagnostic>) -> Result<Lowered, Failed> {
    lower_as(Origin::User, program, graph, diagnostics)
}

/// Lowers `runtime-js/builtins`, and fills `program.helpers` with the exports of its `helpers.js`.
pub fn lower_builtins(
    program: &mut Program,
    graph: &Graph,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Lowered, Failed> {
    lower_as(Origin::Builtin, program, graph, diagnostics)
}

/// Lowers `runtime-js/core`, which has raw and primitive operations but no helpers.
pub fn lower_core(program: &mut Program, graph: &Graph, diagnostics: &mut Vec<Diagnostic>) -> Result<Lowered, Failed> {
    lower_as(Origin::Core, program, graph, diagnostics)
}

fn lower_as(
    origin: Origin,
    program: &mut Program,
    graph: &Graph,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Lowered, Failed> {
    let order = modules::Order::new(graph);
    let mut scopes = Scopes::analyze(program, graph, order.has_cycles);
    let free_globals = std::mem::take(&mut scopes.free_reads);
    let tested_globals = std::mem::take(&mut scopes.free_probes);
    let entry = &scopes.modules[graph.entry];
    let reported = diagnostics.len();
    let mut lowerer = Lowerer {
        program,
        graph,
        scopes: &scopes,
        origin,
        diagnostics,
        links: modules::Links::new(graph),
        regexes: OrderedMap::default(),
        closures: Vec::new(),
        module: graph.entry,
        pos: Pos::NONE,
        frame: Frame::new(String::new(), 0, entry.routine, entry.scope),
    };
    let (exports, closures) = (lowerer.modules(&order), lowerer.closures);
    let has_failed = diagnostics[reported..].iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    if has_failed { Err(Failed) } else { Ok(Lowered { exports, free_globals, tested_globals, closures }) }
}

struct Lowerer<'a> {
    program: &'a mut Program,
    graph: &'a Graph,
    scopes: &'a Scopes,
    origin: Origin,
    diagnostics: &'a mut Vec<Diagnostic>,
    links: modules::Links,
    /// The compiled form of each regular expression literal, by its source and flags.
    regexes: OrderedMap<(Atom, Atom), GlobalId>,
    closures: Vec<Closure>,
    module: ModuleId,
    /// Of the syntax being lowered.
    pos: Pos,
    frame: Frame,
}

/// The state of the function being built.
struct Frame {
    builder: Builder,
    /// Whose code is being lowered.
    routine: RoutineId,
    /// The routine of the function itself, which may hold the code of an initializer too.
    host: RoutineId,
    scope: ScopeId,
    undefined: Value,
    locals: FxHashMap<BindingId, Local>,
    envs: FxHashMap<ScopeId, Local>,
    /// Where an exception goes, as the block's parameter. Without one it leaves the function.
    handler: Option<Block>,
    controls: Vec<control::Control>,
    /// Where a constructor's `return` goes.
    exit: Option<Block>,
    /// The value of the `eval` being lowered.
    completion: Option<Variable>,
    /// What the innermost `using` scope disposes of.
    resources: Option<Value>,
    /// The array of all arguments, in a function that takes no other parameter.
    arguments: Option<Value>,
    coroutine: Option<coroutines::Coroutine>,
    unseen: Option<fields::Unseen>,
}

/// Something that the function being built holds in SSA form.
#[derive(Clone, Copy)]
enum Local {
    /// Written once, before every read.
    Fixed(Value),
    Changing(Variable),
}

impl Frame {
    fn new(name: String, params: usize, routine: RoutineId, scope: ScopeId) -> Self {
        let mut builder = Builder::new(Function::new(name, &vec![Ty::Any; IMPLICIT_PARAMS + params], Ty::Any));
        let undefined = builder.prelude(Op::Const(Const::Datum(Datum::Undefined)), &[]);
        let body = builder.function.add_block();
        builder.terminate(Terminator::Jump(body.into()), body);
        Self {
            builder,
            routine,
            host: routine,
            scope,
            undefined,
            locals: FxHashMap::default(),
            envs: FxHashMap::default(),
            handler: None,
            controls: Vec::new(),
            exit: None,
            completion: None,
            resources: None,
            arguments: None,
            coroutine: None,
            unseen: None,
        }
    }

    fn param(&self, index: usize) -> Value {
        self.builder.function.params()[index]
    }
}
