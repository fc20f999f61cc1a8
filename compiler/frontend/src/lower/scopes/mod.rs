//! Scope analysis: which binding each name means, where it is stored, and whether it can be used too early.
//!
//! - `collect` walks the trees once, in evaluation order, and `resolve` then settles what it found.
//! - Time is counted in *ticks* of that walk. A use is *early* unless it must come after the binding's initialization.
//!   Only a binding with an early use ever holds the hole, or the `undefined` of a hoisted `var`.
//! - What closures capture besides names (`this`, a home object, a private name) is a hidden binding.
//! - Syntax is identified by its address, so the trees must not move before they are lowered.

mod classes;
mod collect;
mod evaluated;
mod functions;
mod resolve;
mod visit;

use crate::{Graph, ModuleId};
use cranelift_entity::PrimaryMap;
use jz_ir::{Datum, GlobalId, OrderedSet, Pos, Program, entity};
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::TypeId;
use swc_atoms::Atom;
use swc_ecma_ast::{FnExpr, Script};

entity!(ScopeId, "scope");
entity!(BindingId, "binding");
entity!(RoutineId, "routine");

type Tick = u32;
/// After all the code of a module.
const FINALLY: Tick = Tick::MAX - 1;
const NEVER: Tick = Tick::MAX;

/// The `$symbolTag` of a `#name`.
pub const PRIVATE_NAME: u8 = 1;

/// The parameters of the function that Node wraps a CommonJS module in.
pub const COMMONJS_PARAMS: [&str; 5] = ["exports", "require", "module", "__filename", "__dirname"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node(usize, TypeId);

impl Node {
    pub fn of<T: 'static>(syntax: &T) -> Self {
        Self(std::ptr::from_ref(syntax).addr(), TypeId::of::<T>())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    /// Its lexical declarations are bindings; its `var`s are properties of the global object.
    Global,
    Module,
    /// Outside a function's parameters: it holds the function's own name, and what an `eval` among them declares.
    Head,
    /// Parameters that contain expressions. Others share the scope of the body.
    Params,
    /// A function's body, a static block or a strict `eval`.
    Body,
    /// A sloppy `eval`, whose `var`s go further out.
    Eval,
    Block,
    Switch,
    With,
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub routine: RoutineId,
    pub is_strict: bool,
    pub bindings: Vec<BindingId>,
    pub names: FxHashMap<Atom, BindingId>,
    /// Holds the object of a `with`, or the one whose properties are the variables that `eval` adds here.
    pub object: Option<BindingId>,
    /// The names that `eval` can add.
    pub added: FxHashSet<Atom>,
    /// How many of its bindings live in its environment. If none does, it has no environment.
    pub slots: u32,
    /// The environment that the variable after those slots holds, if a closure has to go further out.
    pub link: Option<ScopeId>,
    /// The innermost scope outside this one that a closure inside it needs.
    next_needed: Option<ScopeId>,
    depth: u32,
    /// It is entered at most once, so its captured bindings can be globals.
    runs_once: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BindingKind {
    Var,
    Param,
    /// The name in `catch (name)`, which a `var` may redeclare.
    CatchName,
    Let,
    Const,
    /// The name of a function expression, inside it.
    OwnName,
    Import,
    Hidden,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Local,
    /// A variable of its scope's environment.
    Slot(u32),
    Global(GlobalId),
    /// A parameter that is an element of the `arguments` object which the binding holds.
    Mapped(BindingId, u32),
}

pub struct Binding {
    pub name: Atom,
    pub kind: BindingKind,
    pub scope: ScopeId,
    pub storage: Storage,
    /// The value of a `const` that is a number literal, or the private name of a class that is evaluated once.
    pub constant: Option<Datum>,
    /// Initializations and assignments.
    pub writes: u32,
    pub is_used: bool,
    pub is_used_early: bool,
    is_captured: bool,
    /// From when on it is known to be initialized.
    ready: Tick,
}

impl Binding {
    /// Whether it can be seen to hold more than one value.
    pub fn changes(&self) -> bool {
        self.writes > 1 || self.is_used_early
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RoutineKind {
    /// A script, or the text of an indirect `eval`.
    GlobalCode,
    Module,
    CommonJs,
    Arrow,
    Function,
    Method,
    BaseConstructor,
    DerivedConstructor,
    /// The fields of a class, or its static fields and blocks.
    Initializer,
}

/// How much of `arguments` a function needs.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arguments {
    #[default]
    Count,
    Elements,
    /// The list, and the object only if an `apply` or a `call` turns out not to be the built-in one.
    Forwarded,
    Object,
}

/// A function, or the code at the top level of a module.
pub struct Routine {
    pub kind: RoutineKind,
    pub head: ScopeId,
    pub params: ScopeId,
    pub body: ScopeId,
    /// The environment that its closures hold.
    pub env: Option<ScopeId>,
    pub this: Option<BindingId>,
    pub new_target: Option<BindingId>,
    pub callee: Option<BindingId>,
    pub arguments: Option<BindingId>,
    pub arguments_need: Arguments,
    /// Holds the `arguments` object of a function whose parameters are [`Storage::Mapped`].
    pub mapped: Option<BindingId>,
    /// Holds the object whose prototype `super.name` starts from.
    pub home: Option<BindingId>,
    /// In a derived constructor: holds the function that adds the fields.
    pub initializer: Option<BindingId>,
    /// The parameters, if they are all plain names.
    pub simple_params: Option<Vec<BindingId>>,
    parent: Option<RoutineId>,
    /// The earliest time in its parent at which it can be called.
    callable: Tick,
}

/// The bindings behind a `#name`.
#[derive(Clone, Copy)]
pub enum Private {
    Field { symbol: BindingId },
    Method { brand: BindingId, method: BindingId },
    Accessor { brand: BindingId, getter: Option<BindingId>, setter: Option<BindingId> },
}

/// The instances of a class, or its constructor.
#[derive(Clone, Copy)]
pub struct ClassSide {
    pub home: BindingId,
    /// Holds the symbol that marks the objects which have the private methods.
    pub brand: Option<BindingId>,
    pub initializer: Option<RoutineId>,
}

pub struct ClassInfo {
    pub scope: ScopeId,
    pub name: Option<BindingId>,
    pub constructor: RoutineId,
    /// Indexed by whether it is the static one.
    pub sides: [ClassSide; 2],
    /// The bindings that each hold a fresh private symbol.
    pub symbols: Vec<BindingId>,
}

/// A call that may be one of `eval` or `Function`, with the code that its text means if it is.
pub struct Evaluated {
    /// The helper that the callee has to be.
    pub callee: &'static str,
    /// What the first arguments have to be.
    pub texts: Vec<String>,
    pub code: Code,
}

pub enum Code {
    Direct(Box<Script>),
    Indirect(Box<Script>, RoutineId),
    Function(Box<FnExpr>),
    /// The message of a `SyntaxError`.
    Invalid(String),
}

/// The `var`s and functions of a script or a sloppy `eval` that have no binding.
#[derive(Default)]
pub struct Declared {
    pub vars: OrderedSet<Atom>,
    /// One that collides with a lexical declaration.
    pub conflict: Option<Atom>,
}

#[derive(Default)]
pub struct Scopes {
    pub scopes: PrimaryMap<ScopeId, Scope>,
    pub bindings: PrimaryMap<BindingId, Binding>,
    pub routines: PrimaryMap<RoutineId, Routine>,
    pub modules: PrimaryMap<ModuleId, ModuleInfo>,
    pub scope_of: FxHashMap<Node, ScopeId>,
    pub routine_of: FxHashMap<Node, RoutineId>,
    pub classes: FxHashMap<Node, ClassInfo>,
    pub privates: FxHashMap<Node, Private>,
    /// Where the computed key of a field is kept.
    pub field_keys: FxHashMap<Node, BindingId>,
    pub evaluated: FxHashMap<Node, Evaluated>,
    pub declared: FxHashMap<ScopeId, Declared>,
    /// The identifiers that are early uses.
    pub early: FxHashSet<Node>,
    /// The functions in blocks that Annex B copies to a `var`.
    pub promoted: FxHashSet<Node>,
    /// Reads of names that nothing declares or assigns, outside `typeof`.
    pub free_reads: Vec<(String, Pos)>,
    /// Those under `typeof`.
    pub free_probes: Vec<(String, Pos)>,
}

pub struct ModuleInfo {
    pub routine: RoutineId,
    pub scope: ScopeId,
    pub awaits: bool,
    /// A `return` or a `using` at the top level makes its statements one unit.
    pub is_indivisible: bool,
}

impl Scopes {
    /// With `has_cycles`, an export can be used before its module has run.
    pub fn analyze(program: &mut Program, graph: &Graph, has_cycles: bool) -> Self {
        let (mut scopes, found) = collect::collect(graph, has_cycles);
        scopes.resolve(program, found);
        scopes
    }

    /// The scope and those around it.
    pub fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + '_ {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The binding of a name, and the scopes on the way whose objects may have it instead.
    pub fn lookup(&self, from: ScopeId, name: &Atom) -> (Option<BindingId>, Vec<ScopeId>) {
        let mut dynamic = Vec::new();
        for id in self.outward(from) {
            let scope = &self.scopes[id];
            if scope.object.is_some() && (scope.kind == ScopeKind::With || scope.added.contains(name)) {
                dynamic.push(id);
            }
            if let Some(&binding) = scope.names.get(name) {
                return (Some(binding), dynamic);
            }
        }
        (None, dynamic)
    }

    /// Where a `var` in the scope ends up.
    pub fn var_scope(&self, from: ScopeId) -> ScopeId {
        use ScopeKind::*;
        let holds_vars = |&scope: &ScopeId| matches!(self.scopes[scope].kind, Global | Module | Head | Body);
        self.outward(from).find(holds_vars).expect("the global scope holds variables")
    }

    /// The routine whose `this` is meant in another.
    pub fn this_routine(&self, mut routine: RoutineId) -> RoutineId {
        while let Routine { kind: RoutineKind::Arrow, parent: Some(parent), .. } = self.routines[routine] {
            routine = parent;
        }
        routine
    }

    fn add_binding(&mut self, scope: ScopeId, name: Atom, kind: BindingKind) -> BindingId {
        let is_hidden = kind == BindingKind::Hidden;
        let binding = self.bindings.push(Binding {
            name: name.clone(),
            kind,
            scope,
            storage: Storage::Local,
            constant: None,
            writes: 0,
            is_used: false,
            is_used_early: false,
            is_captured: false,
            ready: if is_hidden { 0 } else { NEVER },
        });
        self.scopes[scope].bindings.push(binding);
        if !is_hidden {
            self.scopes[scope].names.insert(name, binding);
        }
        binding
    }

    fn add_hidden(&mut self, scope: ScopeId, name: &str) -> BindingId {
        self.add_binding(scope, name.into(), BindingKind::Hidden)
    }

    /// Declares a name, unless the scope has it already.
    fn declare(&mut self, scope: ScopeId, name: &Atom, kind: BindingKind) -> BindingId {
        let existing = self.scopes[scope].names.get(name).copied();
        existing.unwrap_or_else(|| self.add_binding(scope, name.clone(), kind))
    }

    /// Declares `arguments` if the scope is that of a function which has one.
    fn declare_arguments(&mut self, scope: ScopeId) -> Option<BindingId> {
        use RoutineKind::*;
        let id = self.scopes[scope].routine;
        let routine = &self.routines[id];
        if routine.params != scope || matches!(routine.kind, GlobalCode | Module | Arrow | Initializer) {
            return None;
        }
        let name = Atom::from("arguments");
        if !self.scopes[scope].names.contains_key(&name) {
            let binding = self.add_binding(scope, name, BindingKind::Param);
            (self.bindings[binding].ready, self.bindings[binding].writes) = (0, 1);
            self.routines[id].arguments = Some(binding);
        }
        self.routines[id].arguments
    }
}
