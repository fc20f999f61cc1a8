//! `arguments`. The object is made only where its identity or its link to the parameters could show.

use super::Lowerer;
use super::scopes::Arguments;
use super::syntax::forwarded_arguments;
use jz_ir::{Generic, Op, Value};
use swc_ecma_ast::{CallExpr, Expr, MemberExpr, MemberProp};

impl Lowerer<'_> {
    pub fn argument_count(&mut self) -> Value {
        self.frame.builder.prelude(Op::Generic(Generic::ArgumentCount), &[])
    }

    /// Makes the object, if the function needs it from the start.
    pub fn bind_arguments(&mut self, params: usize) {
        let routine = &self.scopes.routines[self.frame.routine];
        let (Some(binding), Some(list), Arguments::Object) =
            (routine.arguments, self.frame.arguments, routine.arguments_need)
        else {
            return;
        };
        let object = self.helper("createArguments", &[list, self.visible_callee()]);
        self.store(binding, object);
        if let Some(mapped) = routine.mapped {
            let count = self.number(params as u32);
            self.helper("mapParameters", &[object, list, count]);
            self.store(mapped, object);
        }
    }

    /// `arguments.callee`, or undefined where reading that throws.
    fn visible_callee(&self) -> Value {
        let routine = &self.scopes.routines[self.frame.routine];
        let is_visible = routine.simple_params.is_some() && !self.scopes.scopes[routine.params].is_strict;
        if is_visible { self.frame.param(0) } else { self.undefined() }
    }

    /// Whether the expression is `arguments`, in a function that has not made the object.
    fn is_unmade_arguments(&self, expr: &Expr) -> bool {
        let routine = &self.scopes.routines[self.frame.routine];
        let is_unmade = routine.arguments_need != Arguments::Object && routine.arguments.is_some();
        is_unmade && self.static_binding(expr) == routine.arguments
    }

    /// `arguments.length` or `arguments[key]`, without the object.
    pub fn read_argument(&mut self, member: &MemberExpr) -> Option<Value> {
        if !self.is_unmade_arguments(&member.obj) {
            return None;
        }
        let may_be_made = self.scopes.routines[self.frame.routine].arguments_need == Arguments::Forwarded;
        Some(match (&member.prop, self.frame.arguments) {
            (MemberProp::Computed(key), Some(list)) => {
                let key = self.key_operand(&key.expr);
                self.helper("argumentAt", &[list, key, self.visible_callee()])
            }
            (_, Some(list)) if may_be_made => self.helper("argumentsLength", &[list]),
            _ => self.argument_count(),
        })
    }

    /// A call that [`forwarded_arguments`] accepts, without the object.
    pub fn forward_arguments(&mut self, call: &CallExpr, callee: &Expr) -> Option<Value> {
        let index = forwarded_arguments(call).filter(|&index| self.is_unmade_arguments(&call.args[index].expr))?;
        let list = self.frame.arguments?;
        let (method, function) = self.callee(callee);
        let mut args = vec![method, function, list, self.visible_callee()];
        args.extend(call.args.get(1 - index).map(|other| self.expr(&other.expr)));
        Some(self.helper(if index == 0 { "callOnArguments" } else { "applyArguments" }, &args))
    }
}
