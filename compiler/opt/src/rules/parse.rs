//! Reads rule files.
//!
//! ```text
//! ;; Why it holds, and where it stops.
//! (rule name (i32.mul ?x #c) => (i32.shl ?x (i32.ctz #c)) if (power-of-two #c))
//! ```
//!
//! `?x` matches any value and `#c` any constant; literals are those of the IR's text form. Commutative operations match
//! in either order. In place of `rule`, `late` and `alternative` name the other [`Phase`]s.

use super::{Phase, REGISTERS, Rule, Signature, Step, Term, conditions};
use jz_ir::text::parse_number;
use jz_ir::{Const, Datum, Op, Prim, Ty};

type Result<T> = std::result::Result<T, String>;

/// The most tokens in one rule, which bounds how deep it nests.
const MAX_TOKENS: usize = 500;

/// The error is a line, from 1, and what is wrong there.
pub fn parse(text: &str) -> std::result::Result<Vec<Rule>, (usize, String)> {
    let lines = text
        .trim_start_matches('\u{feff}')
        .lines()
        .map(|line| line.find(';').filter(|&at| line[at..].starts_with(";;")).map_or(line, |at| &line[..at]));
    let tokens = lines.zip(1..).flat_map(|(line, number)| split(line).map(move |token| (token, number)));
    let mut parser = Parser { tokens: tokens.collect(), start: 0, next: 0, variables: Vec::new(), registers: 0 };
    let mut rules = Vec::new();
    while parser.next < parser.tokens.len() {
        rules.push(parser.rule().map_err(|error| (parser.tokens[parser.next - 1].1, error))?);
    }
    Ok(rules)
}

/// Words, and each parenthesis by itself.
fn split(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        line = line.trim_start();
        let end = line.find(|next: char| next == '(' || next == ')' || next.is_whitespace()).unwrap_or(line.len());
        let token;
        (token, line) = line.split_at_checked(end.max(1))?;
        Some(token)
    })
}

struct Parser<'a> {
    /// Each with its line.
    tokens: Vec<(&'a str, usize)>,
    /// The first token of the current rule.
    start: usize,
    next: usize,
    /// Each with its register.
    variables: Vec<(&'a str, usize)>,
    registers: usize,
}

fn literal(token: &str) -> Option<(Const, Ty)> {
    let datum = match token.trim_start_matches('@') {
        "undefined" => Datum::Undefined,
        "null" => Datum::Null,
        "true" => Datum::Bool(true),
        "false" => Datum::Bool(false),
        "hole" => Datum::Hole,
        _ => return parse_number(token).map(|number| (number, number.ty())),
    };
    let constant = Const::Datum(datum);
    Some((constant, if token.starts_with('@') { Ty::Any } else { constant.ty() }))
}

/// The operands of the root are in the first registers.
fn signature(pattern: &Term, steps: &[Step]) -> Signature {
    let Term::Node(_, operands) = pattern else { unreachable!("a pattern is a node") };
    steps.iter().fold(Signature::default(), |needs, step| match *step {
        Step::Node { register, op, .. } if register < operands.len() => needs.with_op(op),
        Step::Literal(register, ..) | Step::Constant(register) if register < operands.len() => needs.with_constant(),
        _ => needs,
    })
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Result<&'a str> {
        let (token, _) = *self.tokens.get(self.next).ok_or("the text ends early")?;
        self.next += 1;
        if self.next - self.start > MAX_TOKENS { Err("the rule is too large".into()) } else { Ok(token) }
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let is_next = self.tokens.get(self.next).is_some_and(|token| token.0 == wanted);
        self.next += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        let token = self.next()?;
        if token == wanted { Ok(()) } else { Err(format!("expected `{wanted}`, found `{token}`")) }
    }

    /// An operation, and how many operands it takes.
    fn op(&mut self) -> Result<(Op, usize)> {
        match self.next()? {
            "select" => Ok((Op::Select, 3)),
            name => match Prim::from_name(name) {
                Some(prim) => Ok((Op::Prim(prim), prim.operands().len())),
                None => Err(format!("no operation is called `{name}`")),
            },
        }
    }

    fn rule(&mut self) -> Result<Rule> {
        self.variables.clear();
        (self.start, self.registers) = (self.next, 0);
        self.expect("(")?;
        let phase = match self.next()? {
            "rule" => Phase::Always,
            "late" => Phase::Late,
            "alternative" => Phase::Alternative,
            other => return Err(format!("expected a kind of rule, found `{other}`")),
        };
        let name = self.next()?.into();
        let mut steps = Vec::new();
        self.expect("(")?;
        let pattern = self.pattern_node(usize::MAX, &mut steps)?;
        self.expect("=>")?;
        let result = self.term()?;
        let mut conditions = Vec::new();
        if self.eat("if") {
            while self.eat("(") {
                let name = self.next()?;
                conditions
                    .push((conditions::named(name).ok_or(format!("no condition is called `{name}`"))?, self.term()?));
                self.expect(")")?;
            }
        }
        self.expect(")")?;
        let (mut text, line) = (String::new(), self.tokens[self.start].1);
        for &(token, _) in &self.tokens[self.start..self.next] {
            text.extend((!text.is_empty() && !text.ends_with('(') && token != ")").then_some(' '));
            text.push_str(token);
        }
        let needs = signature(&pattern, &steps);
        let variables = self.variables.iter().map(|&(name, register)| (name.into(), register)).collect();
        Ok(Rule { name, text, line, phase, pattern, variables, steps, result, conditions, needs })
    }

    /// The rest of a pattern in parentheses, which is to match the value in `register`.
    fn pattern_node(&mut self, register: usize, steps: &mut Vec<Step>) -> Result<Term> {
        let (op, arity) = self.op()?;
        let first = self.registers;
        self.registers += arity;
        if self.registers > REGISTERS {
            return Err("the pattern is too large".into());
        }
        steps.push(Step::Node { register, op, first });
        let operands = (first..first + arity).map(|register| self.pattern(register, steps)).collect::<Result<_>>()?;
        self.expect(")").map(|()| Term::Node(op, operands))
    }

    fn pattern(&mut self, register: usize, steps: &mut Vec<Step>) -> Result<Term> {
        let token = self.next()?;
        if token == "(" {
            return self.pattern_node(register, steps);
        }
        if let Some((constant, ty)) = literal(token) {
            steps.push(Step::Literal(register, constant, ty));
            return Ok(Term::Literal(constant, ty));
        }
        if let Some(&(_, earlier)) = self.variables.iter().find(|variable| variable.0 == token) {
            steps.push(Step::Same(register, earlier));
            return Ok(Term::Variable(earlier));
        }
        if token.starts_with('#') {
            steps.push(Step::Constant(register));
        } else if !token.starts_with('?') {
            return Err(format!("expected a pattern, found `{token}`"));
        }
        self.variables.push((token, register));
        Ok(Term::Variable(register))
    }

    fn term(&mut self) -> Result<Term> {
        let token = self.next()?;
        if token == "(" {
            let (op, arity) = self.op()?;
            let operands = (0..arity).map(|_| self.term()).collect::<Result<_>>()?;
            return self.expect(")").map(|()| Term::Node(op, operands));
        }
        let variable = self.variables.iter().find(|variable| variable.0 == token).map(|found| Term::Variable(found.1));
        let literal = || literal(token).map(|(constant, ty)| Term::Literal(constant, ty));
        variable.or_else(literal).ok_or_else(|| format!("`{token}` is neither bound nor a literal"))
    }
}
