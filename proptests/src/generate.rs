//! Expands a grammar into a text, with each choice taken from unstructured bytes.
//!
//! Half of the texts each avoid their own half of the productions, as in Groce and others, "Swarm Testing". They repeat
//! a few features where the rest mix many, and lack those that would keep an optimization from applying.

use crate::grammar::{Grammar, Piece, Production};
use arbitrary::Unstructured;

/// How often the innermost code may run in one call.
const MAX_REPEATS: u32 = 5000;
/// How many times a rule may be nested in itself, and how many expansions a program gets, before all turn shallow.
const MAX_RECURSION: usize = 3;
const MAX_EXPANSIONS: usize = 500;

/// How much rarer a production is in a text that avoids it.
const AVOIDED: u32 = 32;

/// The text that these bytes choose for a rule.
pub fn expand(grammar: &'static Grammar, rule: &'static str, bytes: &[u8]) -> String {
    let mut choices = Unstructured::new(bytes);
    let swarm = choices.arbitrary().unwrap_or(0);
    let (scope, open) = (Vec::new(), Vec::new());
    lay_out(&Generator { grammar, choices, swarm, scope, open, repeats: 1, names: 0, expansions: 0 }.expand(rule))
}

#[derive(Clone)]
struct Variable {
    name: String,
    kind: &'static str,
}

struct Generator<'a> {
    grammar: &'static Grammar,
    choices: Unstructured<'a>,
    /// Decides which productions are avoided.
    swarm: u64,
    scope: Vec<Variable>,
    /// The rules that are being expanded.
    open: Vec<&'static str>,
    repeats: u32,
    names: usize,
    expansions: usize,
}

/// The kind of the mark that `@function` leaves in the scope, and the kinds that cannot be seen past it.
const FUNCTION_MARK: &str = "(function)";
const PER_FUNCTION: [&str; 2] = ["loop", "yields"];

impl Generator<'_> {
    fn below(&mut self, limit: u32) -> u32 {
        self.choices.arbitrary::<u32>().unwrap_or(0) % limit
    }

    fn weight(&self, production: &Production) -> u32 {
        let is_avoided =
            self.swarm & 1 == 1 && jz_bootstrap::scramble(self.swarm ^ u64::from(production.number)) & 1 == 1;
        if is_avoided { production.weight.div_ceil(AVOIDED) } else { production.weight }
    }

    /// Innermost first.
    fn visible(&self, kind: &str) -> impl Iterator<Item = &Variable> {
        let is_seen = move |variable: &&Variable| variable.kind != FUNCTION_MARK || !PER_FUNCTION.contains(&kind);
        self.scope.iter().rev().take_while(is_seen).filter(move |variable| variable.kind == kind)
    }

    fn choose(&mut self, rule: &'static str) -> Option<&'static Production> {
        let depth = self.open.iter().filter(|&&open| open == rule).count();
        let goes_deeper = self.expansions < MAX_EXPANSIONS
            && self.open.len() < 12
            && depth <= self.below(MAX_RECURSION as u32) as usize;
        let fits = |production: &&Production| {
            (goes_deeper || production.is_shallow)
                && self.repeats * production.repeats <= MAX_REPEATS
                && production.needs.iter().all(|kind| self.visible(kind).next().is_some())
        };
        let candidates: Vec<_> =
            self.grammar.get(rule).unwrap_or_else(|| panic!("no rule `{rule}`")).iter().filter(fits).collect();
        let mut ticket = self.below(candidates.iter().map(|production| self.weight(production)).sum::<u32>().max(1));
        candidates
            .into_iter()
            .find(|production| ticket.checked_sub(self.weight(production)).map(|rest| ticket = rest).is_none())
    }

    fn expand(&mut self, rule: &'static str) -> String {
        let Some(production) = self.choose(rule) else { return "0".into() };
        self.expansions += 1;
        self.open.push(rule);
        self.repeats *= production.repeats;
        let text = self.fill(production);
        self.repeats /= production.repeats;
        self.open.pop();
        text
    }

    fn fill(&mut self, production: &Production) -> String {
        let start = self.scope.len();
        let (mut text, mut lasting, mut has_locals) = (String::new(), Vec::new(), false);
        // Where the variables of the template's innermost block start.
        let mut block_start = start;
        let mut bound: Vec<(Piece, String)> = Vec::new();
        for &piece in &production.pieces {
            let known = |piece| bound.iter().find(|binding| binding.0 == piece).map(|binding| binding.1.clone());
            let variable =
                |label, kind| Variable { name: known(Piece::Fresh(label)).expect("the name comes first"), kind };
            let filled = match piece {
                Piece::Local(label, kind) => {
                    self.scope.push(variable(label, kind));
                    (has_locals, block_start) = (true, self.scope.len());
                    continue;
                }
                Piece::Lasting(label, kind) => {
                    lasting.push(variable(label, kind));
                    continue;
                }
                Piece::Rule("function", _) => {
                    self.scope.push(Variable { name: String::new(), kind: FUNCTION_MARK });
                    (has_locals, block_start) = (true, self.scope.len());
                    continue;
                }
                Piece::Text(literal) => {
                    if literal.contains("=> ") && !literal.contains("=> {") {
                        self.scope.push(Variable { name: String::new(), kind: FUNCTION_MARK });
                        has_locals = true;
                    }
                    literal.into()
                }
                Piece::Rule("end", _) => self.end_block(block_start),
                _ if let Some(earlier) = known(piece) => earlier,
                Piece::Rule(rule, _) => self.expand(rule),
                Piece::Variable(kind, _) => self.pick(kind),
                Piece::Fresh(_) => {
                    self.names += 1;
                    format!("v{}", self.names)
                }
            };
            text += &filled;
            if matches!(piece, Piece::Fresh(_) | Piece::Rule(_, Some(_)) | Piece::Variable(_, Some(_))) {
                bound.push((piece, filled));
            }
        }
        if has_locals {
            self.scope.truncate(start);
        }
        self.scope.extend(lasting);
        // A statement ends its line, so that each can be removed by itself.
        if text.ends_with(';') || text.ends_with(" }") && !text.starts_with(['(', '`']) {
            text.push('\n');
        }
        text
    }

    /// Inner variables are likelier.
    fn pick(&mut self, kind: &str) -> String {
        let count = self.visible(kind).count() as u32;
        let index = if ["it", "lane"].contains(&kind) { 0 } else { self.below(count).min(self.below(count + 2)) };
        self.visible(kind).nth(index as usize).expect("the production fits").name.clone()
    }

    fn end_block(&mut self, start: usize) -> String {
        let mut text = String::new();
        for Variable { name, kind } in self.scope.split_off(start) {
            if let Some((&rule, _)) = self.grammar.get_key_value(&*format!("observe_{kind}")) {
                self.scope.push(Variable { name, kind: "it" });
                text += &self.expand(rule);
                self.scope.pop();
            }
        }
        text
    }
}

/// Breaks and indents the lines.
pub fn lay_out(text: &str) -> String {
    let text = text.replace(";; ", ";\n").replace("{ ", "{\n").replace(" }", "\n}");
    let mut depth = 0_usize;
    let indent = |line: &str| {
        depth = depth.saturating_sub(line.starts_with('}').into());
        let indented = format!("{}{line}\n", "  ".repeat(depth));
        depth += usize::from(line.ends_with('{'));
        indented
    };
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(indent).collect()
}
