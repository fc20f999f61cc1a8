//! Finds the calls that look like `eval` or `Function` of a known text, parses that text and walks it.
//!
//! These are guesses. The lowered call tests its callee and its arguments, so a wrong guess changes no result.

use super::collect::{Collector, has_use_strict};
use super::*;
use crate::lower::syntax::unparenthesized;
use crate::{EvalContext, constant_string};
use swc_ecma_ast::*;

/// Each function that compiles text: its name, its helper, and the keywords of the functions that it makes.
const COMPILERS: [Compiler; 5] = [
    ("eval", "globalEval", ""),
    ("Function", "FunctionConstructor", "function"),
    ("GeneratorFunction", "GeneratorFunction", "function*"),
    ("AsyncFunction", "AsyncFunction", "async function"),
    ("AsyncGeneratorFunction", "AsyncGeneratorFunction", "async function*"),
];
type Compiler = (&'static str, &'static str, &'static str);

/// How deep evaluated texts nest. A text can contain a call that evaluates itself.
const MAX_DEPTH: u32 = 4;

/// What was last assigned to each name, in any scope.
#[derive(Default)]
pub(super) struct Hints {
    texts: FxHashMap<Atom, String>,
    compilers: FxHashMap<Atom, Compiler>,
    depth: u32,
}

impl Hints {
    pub fn assign(&mut self, name: &Atom, value: &Expr) {
        if let Some(text) = self.text(value, false) {
            self.texts.insert(name.clone(), text);
        } else if let Some(compiler) = self.compiler(value) {
            self.compilers.insert(name.clone(), compiler);
        }
    }

    /// Without `through_names`, a text is never longer than its source.
    fn text(&self, mut expr: &Expr, through_names: bool) -> Option<String> {
        let mut pieces = Vec::new();
        while let Expr::Bin(BinExpr { op: BinaryOp::Add, left, right, .. }) = unparenthesized(expr) {
            pieces.push(self.text(right, through_names)?);
            expr = left;
        }
        pieces.push(match unparenthesized(expr) {
            Expr::Ident(name) if through_names => self.texts.get(&name.sym)?.clone(),
            other => constant_string(other)?,
        });
        Some(pieces.into_iter().rev().collect())
    }

    fn compiler(&self, callee: &Expr) -> Option<Compiler> {
        let named = |name: &Atom| COMPILERS.into_iter().find(|compiler| name == compiler.0);
        match unparenthesized(callee) {
            Expr::Ident(name) => named(&name.sym).or_else(|| self.compilers.get(&name.sym).copied()),
            Expr::Member(member) => named(&member.prop.as_ident()?.sym),
            Expr::Seq(sequence) => self.compiler(sequence.exprs.last()?),
            _ => None,
        }
    }
}

impl Collector<'_> {
    pub fn evaluate_ahead(&mut self, callee: &Expr, args: &[ExprOrSpread], is_plain_call: bool) {
        let Some((name, helper, keywords)) = self.hints.compiler(callee) else { return };
        if self.hints.depth == MAX_DEPTH || args.iter().any(|arg| arg.spread.is_some()) {
            return;
        }
        let sources = if name == "eval" { &args[..args.len().min(1)] } else { args };
        let texts: Option<Vec<_>> = sources.iter().map(|arg| self.hints.text(&arg.expr, true)).collect();
        let Some(texts) = texts else { return };
        let outer = self.place;
        self.hints.depth += 1;
        let code = match &texts[..] {
            _ if name != "eval" => Some(self.dynamic_function(keywords, &texts)),
            [text] if is_plain_call && unparenthesized(callee).is_ident_ref_to("eval") => Some(self.direct_eval(text)),
            [text] => Some(self.indirect_eval(text)),
            _ => None,
        };
        self.hints.depth -= 1;
        self.place = outer;
        if let Some(code) = code {
            let code = code.unwrap_or_else(Code::Invalid);
            self.out.evaluated.insert(Node::of(callee), Evaluated { callee: helper, texts, code });
        }
    }

    fn direct_eval(&mut self, text: &str) -> Result<Code, String> {
        let routine = self.this_routine();
        let context = EvalContext {
            strict: self.is_strict(),
            new_target: !matches!(routine.kind, RoutineKind::GlobalCode | RoutineKind::Module),
            super_property: routine.home.is_some(),
            super_call: routine.kind == RoutineKind::DerivedConstructor,
            field_initializer: routine.kind == RoutineKind::Initializer,
            private_names: self.private_names.iter().flat_map(|names| names.keys().cloned()).collect(),
        };
        let script = Box::new(self.graph.parse_eval(text, &context)?);
        self.eval_code(&script);
        Ok(Code::Direct(script))
    }

    fn indirect_eval(&mut self, text: &str) -> Result<Code, String> {
        let script = Box::new(self.graph.parse_eval(text, &EvalContext::default())?);
        let routine = self.enter_global_code();
        self.eval_code(&script);
        Ok(Code::Indirect(script, routine))
    }

    fn dynamic_function(&mut self, keywords: &str, texts: &[String]) -> Result<Code, String> {
        let (body, params) = texts.split_last().map_or(("", texts), |(body, params)| (body, params));
        let function = Box::new(self.graph.parse_function(keywords, &params.join(","), body)?);
        self.enter_global_code();
        self.function(&function.function, RoutineKind::Function, None);
        Ok(Code::Function(function))
    }

    /// Sloppy code in the global scope, which can run at any time.
    fn enter_global_code(&mut self) -> RoutineId {
        self.place = self.global;
        let routine = self.add_routine(RoutineKind::GlobalCode, ScopeKind::Block, false);
        self.out.routines[routine].callable = 0;
        self.out.scopes[self.place.scope].is_strict = false;
        routine
    }

    fn eval_code(&mut self, script: &Script) {
        let is_strict = self.is_strict() || has_use_strict(&script.body);
        let scope = self.open(if is_strict { ScopeKind::Body } else { ScopeKind::Eval }, is_strict);
        self.out.scope_of.insert(Node::of(script), scope);
        script.body.iter().for_each(|statement| self.outermost(statement));
    }
}
