//! Calls, `new` and `super()`.

use super::Lowerer;
use super::functions::Name;
use super::scopes::Node;
use super::syntax::unparenthesized;
use jz_ir::{Generic, Intrinsic, Test, Value, Values};
use swc_ecma_ast::*;

/// The callee, `this` and `new.target`.
pub type Invocation = [Value; 3];

pub enum Arguments {
    Values(Values),
    /// An array, when the call spreads.
    List(Value),
}

impl Lowerer<'_> {
    pub fn call_expr(&mut self, call: &CallExpr) -> Value {
        let callee = match &call.callee {
            Callee::Super(_) => return self.super_call(|this| this.arguments(&call.args)),
            Callee::Import(import) => return self.dynamic_import(import, &call.args),
            Callee::Expr(callee) => callee,
        };
        let special = self.runtime_call(callee, &call.args).or_else(|| self.static_require(callee, &call.args));
        if let Some(value) = special.or_else(|| self.forward_arguments(call, callee)) {
            return value;
        }
        let (function, this) = self.callee(callee);
        self.invoke(callee, [function, this, self.undefined()], &call.args)
    }

    pub fn new_expr(&mut self, new: &NewExpr) -> Value {
        let constructor = self.expr(&new.callee);
        let args = new.args.as_deref().unwrap_or_default();
        self.invoke(&new.callee, [constructor, self.undefined(), constructor], args)
    }

    /// The function that an expression calls, and its `this`.
    pub fn callee(&mut self, callee: &Expr) -> (Value, Value) {
        match unparenthesized(callee) {
            Expr::OptChain(chain) => self.optional_chain(chain, true),
            Expr::Member(member)
                if let Some(namespace) = self.static_binding(&member.obj)
                    && let Some(function) = self.read_namespace_member(namespace, &member.prop) =>
            {
                (function, self.expr(&member.obj))
            }
            Expr::Ident(_) | Expr::Member(_) | Expr::SuperProp(_) => {
                let reference = self.reference(callee);
                (self.get_value(reference), self.receiver(reference))
            }
            other => (self.expr(other), self.undefined()),
        }
    }

    /// Evaluates the arguments and makes the call. `callee` is the expression that gave the function.
    pub fn invoke(&mut self, callee: &Expr, invocation: Invocation, args: &[ExprOrSpread]) -> Value {
        match (self.arguments(args), self.scopes.evaluated.get(&Node::of(callee))) {
            (Arguments::Values(values), Some(evaluated)) if !self.is_runtime() => {
                self.call_evaluated(evaluated, invocation, values)
            }
            (arguments, _) => {
                self.warn_of_unknown_text(callee, args);
                self.apply(invocation, arguments)
            }
        }
    }

    pub fn apply(&mut self, [callee, this, new_target]: Invocation, arguments: Arguments) -> Value {
        match arguments {
            Arguments::List(list) => self.generic(Generic::CallList, &[callee, this, new_target, list]),
            Arguments::Values(mut values) => {
                values.insert_from_slice(0, &[callee, this, new_target]);
                self.generic(Generic::Call, &values)
            }
        }
    }

    pub fn arguments(&mut self, args: &[ExprOrSpread]) -> Arguments {
        if args.iter().any(|arg| arg.spread.is_some()) {
            return Arguments::List(self.list(args.iter().map(Some)));
        }
        // A function that is passed with a string, as in `defineMethod(target, 'name', …)`, is labelled with it.
        let label = args.iter().find_map(|arg| arg.expr.as_lit()?.as_str()?.value.as_str());
        let name = Name::Unnamed(label.filter(|_| self.is_runtime()).unwrap_or("anonymous"));
        Arguments::Values(args.iter().map(|arg| self.named(&arg.expr, name)).collect())
    }

    /// https://tc39.es/ecma262/#sec-super-keyword-runtime-semantics-evaluation
    pub fn super_call(&mut self, arguments: impl FnOnce(&mut Self) -> Arguments) -> Value {
        let routine = &self.scopes.routines[self.scopes.this_routine(self.frame.routine)];
        let (Some(callee), Some(this)) = (routine.callee, routine.this) else {
            return self.unsupported("`super()` outside a constructor");
        };
        let constructor = self.load(callee);
        let parent = self.intrinsic(Intrinsic::GetProto, &[constructor]);
        let (new_target, arguments) = (self.new_target(), arguments(self));
        let object = self.apply([parent, self.undefined(), new_target], arguments);
        let before = self.load(this);
        let is_first = self.test(Test::Hole, before);
        self.fail_unless(is_first, "throwReferenceError", "Super constructor may only be called once");
        self.store(this, object);
        if let Some(initializer) = routine.initializer {
            let initializer = self.load(initializer);
            self.call(initializer, object, &[]);
        }
        object
    }
}
