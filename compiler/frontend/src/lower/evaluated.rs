//! `eval` and `Function` of texts that were parsed ahead of time.

use super::calls::{Arguments, Invocation};
use super::functions::Name;
use super::scopes::{Code, Evaluated, Node};
use super::syntax::unparenthesized;
use super::{Frame, Lowerer};
use jz_ir::{Generic, Severity, Value, Values};
use swc_ecma_ast::{Expr, ExprOrSpread, Script};

impl Lowerer<'_> {
    /// Runs the prepared code if the callee and the arguments are the expected ones, and otherwise makes the call.
    pub fn call_evaluated(&mut self, evaluated: &Evaluated, invocation: Invocation, args: Values) -> Value {
        let [callee, _, new_target] = invocation;
        let (otherwise, (after, result)) = (self.block(), self.join_block());
        let mut expected = vec![(callee, self.helper_value(evaluated.callee))];
        expected.extend(args.iter().zip(&evaluated.texts).map(|(&arg, text)| (arg, self.string(text))));
        if evaluated.callee == "globalEval" {
            expected.push((new_target, self.undefined()));
        }
        for (found, wanted) in expected {
            if self.constant_of(found).is_none() || self.constant_of(found) != self.constant_of(wanted) {
                let is_expected = self.strict_equal(found, wanted);
                self.leave_if(is_expected, false, otherwise);
            }
        }
        let value = self.evaluate(&evaluated.code);
        self.jump(after, &[value], otherwise);
        let value = self.apply(invocation, Arguments::Values(args));
        self.enter(after, &[value]);
        result
    }

    fn evaluate(&mut self, code: &Code) -> Value {
        match code {
            Code::Direct(script) => self.eval_code(script),
            Code::Indirect(script, routine) => {
                let frame = Frame::new("eval".into(), 0, *routine, self.scopes.routines[*routine].head);
                let code = self.build(frame, |this| this.eval_code(script));
                let closure = self.generic(Generic::NewClosure(code), &[self.undefined()]);
                self.call(closure, self.undefined(), &[])
            }
            Code::Function(function) => self.function(&function.function, Name::Text("anonymous")),
            Code::Invalid(message) => {
                self.fail("throwSyntaxError", message);
                self.undefined()
            }
        }
    }

    /// Lowers the text of an `eval` in place, and gives its completion value.
    fn eval_code(&mut self, script: &Script) -> Value {
        let completion = self.frame.builder.variable();
        self.frame.builder.write(completion, self.frame.undefined);
        let outer = self.frame.completion.replace(completion);
        self.in_scope(Node::of(script), |this| {
            this.declare_dynamically(script.body.iter());
            this.statements(&script.body);
        });
        self.frame.completion = outer;
        self.frame.builder.read(completion)
    }

    pub fn warn_of_unknown_text(&mut self, callee: &Expr, args: &[ExprOrSpread]) {
        let callee = unparenthesized(callee);
        let Some(name) = callee.as_ident().filter(|name| name.sym == "eval" || name.sym == "Function") else { return };
        if !args.is_empty() && self.static_binding(callee).is_none() {
            let message = format!("`{}` of a text that is not constant throws an EvalError", name.sym);
            self.report(Severity::Warning, "dynamic-eval", message);
        }
    }
}
