//! What only `runtime-js` can say: intrinsics, well-known objects, internal slots and directives.

use super::Lowerer;
use super::calls::Arguments;
use super::syntax::directives;
use jz_ir::{Generic, Intrinsic, Op, Origin, Severity, StrId, Test, Unary, Value, WellKnown};
use swc_ecma_ast::{Expr, ExprOrSpread, IdentName, Stmt};

impl Lowerer<'_> {
    pub fn slot_name(&mut self, name: &IdentName) -> Option<StrId> {
        let slot = name.sym.strip_prefix('$').filter(|_| self.is_runtime())?;
        Some(self.program.heap.strings.intern(slot))
    }

    pub fn runtime_global(&mut self, name: &str) -> Value {
        match WellKnown::from_name(name) {
            Some(object) => self.well_known(object),
            None => self.unknown_name(name),
        }
    }

    fn unknown_name(&mut self, name: &str) -> Value {
        self.report(Severity::Error, "unknown-name", format!("`{name}` is not defined in the runtime"));
        self.undefined()
    }

    /// A call of a free name that starts with `$`.
    pub fn runtime_call(&mut self, callee: &Expr, args: &[ExprOrSpread]) -> Option<Value> {
        let name = &callee.as_ident().filter(|name| self.is_runtime() && name.sym.starts_with('$'))?.sym;
        if self.static_binding(callee).is_some() {
            return None;
        }
        let Arguments::Values(values) = self.arguments(args) else { return Some(self.unsupported("a spread here")) };
        let undefined = self.undefined();
        if let Some(op) = Op::from_core_name(name).filter(|_| self.origin == Origin::Core) {
            return Some(self.emit(op, &values));
        }
        Some(match (&**name, &values[..]) {
            ("$argumentCount", []) => self.argument_count(),
            ("$call", [callee, this, rest @ ..]) => self.call(*callee, *this, rest),
            ("$apply", &[callee, this, list]) => self.generic(Generic::CallList, &[callee, this, undefined, list]),
            ("$construct", &[callee, list, target]) => {
                self.generic(Generic::CallList, &[callee, undefined, target, list])
            }
            ("$isObject", &[value]) => self.test(Test::Object, value),
            ("$toString", &[value]) => self.unary(Unary::ToString, value),
            ("$toKey", &[value]) => self.unary(Unary::ToKey, value),
            ("$toNumeric", &[value]) => self.unary(Unary::ToNumeric, value),
            _ => match Intrinsic::from_name(name) {
                Some(intrinsic) => self.intrinsic(intrinsic, &values),
                None => self.unknown_name(name),
            },
        })
    }

    pub fn apply_directives(&mut self, body: &[Stmt]) {
        for directive in directives(body) {
            let traits = &mut self.frame.builder.function.traits;
            match directive {
                "use constructor" => traits.is_constructor = true,
                "use inline" => traits.inline = true,
                "use cold" => traits.cold = true,
                "use shared" => traits.shared = true,
                "use quiet" => traits.quiet = true,
                _ => self.refuse(&format!("the directive '{directive}'")),
            }
        }
    }
}
