//! Functions: making their closures, and the prologue that binds `this`, `arguments` and the parameters.

use super::calls::Arguments as CallArguments;
use super::coroutines::Flavor;
use super::literals::number_text;
use super::patterns::Binder;
use super::scopes::{Arguments, BindingKind, Node, Routine, RoutineId, RoutineKind};
use super::statements::using_in;
use super::syntax::Body;
use super::{Frame, Lowerer};
use jz_ir::{Datum, Flags, Generic, IMPLICIT_PARAMS, Intrinsic, Test, Value, WellKnown};
use swc_common::Span;
use swc_ecma_ast::*;

/// What a function is called.
#[derive(Clone, Copy)]
pub enum Name<'n> {
    Text(&'n str),
    /// After a property key, with a prefix such as `get `.
    Key(Value, &'static str),
    /// Its `name` is empty. The text labels its code.
    Unnamed(&'n str),
}

impl<'n> Name<'n> {
    /// A function's own name goes before the one that its place would give it.
    pub fn or(self, own: Option<&'n str>) -> Self {
        own.map_or(self, Self::Text)
    }
}

pub struct Source<'s> {
    pub routine: RoutineId,
    pub params: Vec<&'s Pat>,
    pub body: Body<'s>,
    pub flavor: Option<Flavor>,
    pub span: Span,
    /// Of a constructor.
    pub class: Option<&'s Class>,
}

const HIDDEN: u8 = Flags::WRITABLE | Flags::CONFIGURABLE;

impl Lowerer<'_> {
    pub fn function(&mut self, function: &Function, name: Name) -> Value {
        self.method(function, name, function.span)
    }

    /// `span` is that of the source text.
    pub fn method(&mut self, function: &Function, name: Name, span: Span) -> Value {
        let source = Source {
            routine: self.scopes.routine_of[&Node::of(function)],
            params: function.params.iter().map(|param| &param.pat).collect(),
            body: Body::Statements(function.body.as_ref().map_or(&[], |body| &body.stmts)),
            flavor: Flavor::of(function.is_async, function.is_generator),
            span,
            class: None,
        };
        self.at(span, |this| this.closure(&source, name))
    }

    pub fn arrow(&mut self, arrow: &ArrowExpr, name: Name) -> Value {
        let source = Source {
            routine: self.scopes.routine_of[&Node::of(arrow)],
            params: arrow.params.iter().collect(),
            body: Body::of_arrow(arrow),
            flavor: Flavor::of(arrow.is_async, false),
            span: arrow.span,
            class: None,
        };
        self.closure(&source, name)
    }

    /// A function object, with all its properties but the `prototype` of a class.
    pub fn closure(&mut self, source: &Source, name: Name) -> Value {
        let routine = &self.scopes.routines[source.routine];
        let own_params = if takes_list(routine, source) { 1 } else { source.params.len() };
        let frame = Frame::new(self.label(name), own_params, source.routine, routine.head);
        let code = self.build(frame, |this| this.function_code(source));
        let env = routine.env.map_or(self.undefined(), |scope| self.env(scope));
        let closure = self.generic(Generic::NewClosure(code), &[env]);
        if self.is_runtime() || routine.kind == RoutineKind::Initializer {
            return closure;
        }
        self.closures.push(super::Closure { code, span: source.span, is_arrow: routine.kind == RoutineKind::Arrow });
        let length = source.params.iter().take_while(|param| !param.is_assign() && !param.is_rest()).count();
        let (length, name) = (self.number(length as u32), self.name_value(name));
        self.define(closure, "length", length, Flags::CONFIGURABLE);
        self.define(closure, "name", name, Flags::CONFIGURABLE);
        let text = self.string(&self.graph.text(source.span));
        self.set_slot(closure, "source", text);
        if let Some(flavor) = source.flavor {
            let inherited = self.helper_value(flavor.function_prototype());
            self.intrinsic(Intrinsic::SetProto, &[closure, inherited]);
        }
        let inherited = match source.flavor.map(Flavor::instance_prototype) {
            Some(Some(helper)) => self.helper_value(helper),
            None if routine.kind == RoutineKind::Function => self.well_known(WellKnown::ObjectPrototype),
            _ => return closure,
        };
        let prototype = self.create_prototype(inherited);
        if source.flavor.is_none() {
            self.define(prototype, "constructor", closure, HIDDEN);
        }
        self.define(closure, "prototype", prototype, Flags::WRITABLE);
        closure
    }

    /// Its slot tells the boundary that it is no instance.
    pub fn create_prototype(&mut self, inherited: Value) -> Value {
        let (prototype, index) = (self.create_object(inherited), self.number(0));
        self.set_slot(prototype, "asPrototype", index);
        prototype
    }

    fn key_text(&self, key: Value) -> Option<String> {
        match self.constant_of(key)? {
            Datum::String(string) => Some(self.program.heap.strings.text(string)),
            Datum::Number(number) => Some(number_text(number.get())),
            _ => None,
        }
    }

    pub fn label(&self, name: Name) -> String {
        match name {
            Name::Text(text) | Name::Unnamed(text) => text.to_owned(),
            Name::Key(key, prefix) => format!("{prefix}{}", self.key_text(key).as_deref().unwrap_or("computed")),
        }
    }

    fn name_value(&mut self, name: Name) -> Value {
        match name {
            Name::Text(text) => self.string(text),
            Name::Unnamed(_) => self.string(""),
            Name::Key(key, prefix) => match self.key_text(key) {
                // A replacement character may stand for a lone surrogate.
                Some(text) if !text.contains(char::REPLACEMENT_CHARACTER) => self.string(&format!("{prefix}{text}")),
                _ => {
                    let prefix = self.string(prefix);
                    self.helper("functionName", &[key, prefix])
                }
            },
        }
    }

    fn function_code(&mut self, source: &Source) -> Value {
        use RoutineKind::*;
        let routine = &self.scopes.routines[source.routine];
        let is_constructor = match routine.kind {
            Function => source.flavor.is_none() && !self.is_runtime(),
            kind => matches!(kind, BaseConstructor | DerivedConstructor),
        };
        let takes_list = takes_list(routine, source);
        let traits = &mut self.frame.builder.function.traits;
        traits.is_constructor = is_constructor;
        traits.has_rest = takes_list || source.params.last().is_some_and(|param| param.is_rest());
        traits.inline = matches!(source.body, Body::Fields(_, false));
        self.frame.arguments = takes_list.then(|| self.frame.param(IMPLICIT_PARAMS));
        if let (Body::Statements(statements), true) = (source.body, self.is_runtime()) {
            self.apply_directives(statements);
        }
        // An error in the parameters rejects the promise of an async function, but a generator throws it at once.
        if source.flavor == Some(Flavor::Async) {
            self.start_coroutine(Flavor::Async);
        }
        let this = self.bind_implicit(routine, is_constructor);
        if let Some(class) = source.class.filter(|_| routine.kind == BaseConstructor)
            && let Some(initializer) = self.scopes.classes[&Node::of(class)].sides[0].initializer
        {
            self.inline_fields(class, initializer, this);
        }
        source.params.iter().for_each(|&param| self.reveal_before(param));
        self.bind_parameters(routine, source);
        if let Some(flavor @ (Flavor::Generator | Flavor::AsyncGenerator)) = source.flavor {
            self.start_coroutine(flavor);
        }
        if !is_constructor {
            return self.function_body(source.body);
        }
        let (exit, returned) = self.join_block();
        self.frame.exit = Some(exit);
        let value = self.function_body(source.body);
        self.reveal();
        self.enter(exit, &[value]);
        self.constructor_result(routine, this, returned)
    }

    fn function_body(&mut self, body: Body) -> Value {
        match body {
            Body::Expression(expr) => return self.expr(expr),
            Body::Statements(statements) if self.frame.unseen.is_some() && using_in(statements).is_none() => {
                for statement in statements {
                    self.reveal_before(statement);
                    self.statement(statement);
                }
            }
            Body::Statements(statements) => {
                self.reveal();
                self.statements(statements);
            }
            Body::Fields(class, is_static) => self.fields(class, is_static, self.frame.param(1)),
            Body::Implicit => {
                if let Some(list) = self.frame.arguments {
                    self.super_call(|_| CallArguments::List(list));
                }
            }
        }
        self.undefined()
    }

    /// Enters the scopes up to the parameters'. Returns `this`, which in a derived constructor is the hole.
    fn bind_implicit(&mut self, routine: &Routine, is_constructor: bool) -> Value {
        let [callee, given, new_target] = [0, 1, 2].map(|index| self.frame.param(index));
        self.enter_scope(routine.head);
        for &name in self.scopes.scopes[routine.head].names.values() {
            self.store(name, callee);
        }
        self.enter_scope(routine.params);
        let as_called = |this: &mut Self| {
            if this.is_strict() || routine.this.is_none() {
                return given;
            }
            let is_object = this.test(Test::Object, given);
            this.choose(is_object, |_| given, |this| this.helper("sloppyThis", &[given]))
        };
        let this = if is_constructor {
            let is_called = self.test(Test::Undefined, new_target);
            if routine.kind != RoutineKind::Function {
                self.fail_if(is_called, "throwTypeError", "Class constructor cannot be invoked without 'new'");
            }
            match routine.kind {
                RoutineKind::Function => self.choose(is_called, as_called, |this| this.create_instance(new_target)),
                RoutineKind::BaseConstructor => self.create_instance(new_target),
                _ => self.constant(Datum::Hole),
            }
        } else {
            as_called(self)
        };
        let is_derived = routine.kind == RoutineKind::DerivedConstructor;
        let hidden =
            [(routine.this.filter(|_| !is_derived), this), (routine.new_target, new_target), (routine.callee, callee)];
        for (binding, value) in hidden {
            binding.into_iter().for_each(|binding| self.store(binding, value));
        }

        this
    }

    fn create_instance(&mut self, new_target: Value) -> Value {
        let given = self.get(new_target, "prototype");
        let is_object = self.test(Test::Object, given);
        let prototype = self.choose(is_object, |_| given, |this| this.helper("defaultPrototype", &[new_target]));
        // With no position of its own, the allocation counts at the `new`.
        let pos = std::mem::take(&mut self.pos);
        let instance = self.create_object(prototype);
        self.pos = pos;
        instance
    }

    /// https://tc39.es/ecma262/#sec-ecmascript-function-objects-construct-argumentslist-newtarget
    fn constructor_result(&mut self, routine: &Routine, this: Value, returned: Value) -> Value {
        let (after, result) = self.join_block();
        let as_returned = jz_ir::Edge::new(after, &[returned]);
        if routine.kind == RoutineKind::Function {
            let is_called = self.test(Test::Undefined, self.frame.param(2));
            self.leave_if(is_called, true, as_returned.clone());
        }
        let is_object = self.test(Test::Object, returned);
        self.leave_if(is_object, true, as_returned);
        let mut instance = this;
        if routine.kind == RoutineKind::DerivedConstructor {
            let is_undefined = self.test(Test::Undefined, returned);
            self.fail_unless(
                is_undefined,
                "throwTypeError",
                "Derived constructors may only return object or undefined",
            );
            instance = self.this();
        }
        self.enter(after, &[instance]);
        result
    }

    /// Binds `arguments` and the parameters, enters the scope of the body and hoists its functions.
    fn bind_parameters(&mut self, routine: &Routine, source: &Source) {
        let list = self.frame.arguments;
        self.bind_arguments(source.params.len());
        for (index, param) in source.params.iter().enumerate().filter(|_| routine.mapped.is_none()) {
            self.bind(param, Binder::Initialize, |this| match list {
                None => this.frame.param(IMPLICIT_PARAMS + index),
                Some(list) => {
                    let index = this.number(index as u32);
                    this.helper(if param.is_rest() { "plainRest" } else { "parameterAt" }, &[list, index])
                }
            });
        }
        if routine.body != routine.params {
            self.enter_scope(routine.body);
            let params = &self.scopes.scopes[routine.params].names;
            for &id in &self.scopes.scopes[routine.body].bindings {
                let binding = &self.scopes.bindings[id];
                if let (BindingKind::Var, Some(&param)) = (binding.kind, params.get(&binding.name)) {
                    let value = self.load(param);
                    self.store(id, value);
                }
            }
        }
        if let Body::Statements(statements) = source.body {
            self.hoist(statements);
        }
    }
}

/// Whether the function's only parameter is the array of all its arguments.
fn takes_list(routine: &Routine, source: &Source) -> bool {
    let forwards = routine.kind == RoutineKind::DerivedConstructor && matches!(source.body, Body::Implicit);
    forwards || (routine.arguments.is_some() && routine.arguments_need != Arguments::Count)
}
