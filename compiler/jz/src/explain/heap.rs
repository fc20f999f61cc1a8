//! What allocates: each export, and each place in a loop.

use super::dynamic::noun;
use super::survey::{Frequency, Work};
use super::{Explainer, list, remark, warning};
use jz_frontend::outline::Extent;
use jz_infer::Problem;
use jz_ir::{Diagnostic, FuncId, Function, Op, OrderedMap, OrderedSet, Pos, Prim, Terminator, Value};
use std::collections::{BTreeMap, BTreeSet};

const HOIST: &str = "make it once before the loop and reuse it, if you can";
const REUSE: &str =
    "if it only replaces another, update that one's fields instead; many small records fit in a typed array";
const SHRINK: &str =
    "a small function is inlined, and then its objects need no memory; or pass the fields, or an object to fill";
/// How many pairs of a function and a caller's place are told apart.
const MAX_STATES: usize = 20_000;

/// Where a call of an export allocates.
#[derive(Default, PartialEq, Eq, Hash)]
struct Allocations {
    /// The user's places on the likely paths.
    likely: BTreeSet<Pos>,
    /// The first of those on the others. Making an error to throw does not count.
    seldom: Option<Pos>,
    /// It copies arguments or a result.
    at_boundary: bool,
}

impl Explainer<'_> {
    pub(super) fn exports(&mut self) {
        let mut alike = OrderedMap::<Allocations, (Vec<String>, Vec<Extent>)>::default();
        for finding in self.findings {
            let Problem::Export { name, result } = &finding.problem else { continue };
            let Some(export) = self.module.exports.iter().find(|export| export.name == *name) else { continue };
            let head = self.head(finding.pos);
            let (names, heads) = alike.entry(self.allocations_of(export.function)).or_default();
            names.push(name.clone());
            heads.push(head);
            if let Some(result) = *result {
                let message = format!("`{name}` returns {}, which has to cross to the host on each call", noun(result));
                let help = "in hot code, return a number, or fill a typed array that the caller passes";
                let mut notes = self.notes(&finding.trail, head, "it is made here");
                notes.drain(..notes.len().saturating_sub(1));
                let diagnostic = Diagnostic { notes, help: Some(help.into()), ..warning("heap-return", head, message) };
                self.report.add(name.clone(), diagnostic);
            }
        }
        for (allocations, (names, heads)) in alike {
            self.report.add(names.concat(), self.describe_exports(&allocations, &names, &heads));
        }
    }

    fn describe_exports(&self, allocations: &Allocations, names: &[String], heads: &[Extent]) -> Diagnostic {
        let (exports, s) = (list(names), if names.len() == 1 { "s" } else { "" });
        let mut places = allocations.likely.iter().map(|&pos| self.expression(pos));
        if let Some(first) = places.next() {
            let message = format!("{exports} can allocate here, so a call may pause to collect garbage");
            let help =
                "where that matters, as in an audio callback, make these once outside the function and reuse them";
            return Diagnostic {
                also: places.collect(),
                help: Some(help.into()),
                ..warning("heap-per-call", first, message)
            };
        }
        let message = match (allocations.at_boundary, allocations.seldom) {
            (false, None) => format!("{exports} never allocate{s}, unless to throw, so a call never pauses"),
            (true, None) => format!("{exports} allocate{s} only to pass arguments and results"),
            (false, Some(_)) => format!("{exports} allocate{s} only in rare cases, such as when an array grows"),
            (true, Some(_)) => format!("{exports} allocate{s} only to pass arguments and results, and in rare cases"),
        };
        let notes = allocations.seldom.map(|pos| (self.expression(pos), "this is one such case".into()));
        Diagnostic {
            also: heads[1..].to_vec(),
            notes: Vec::from_iter(notes),
            ..remark("heap-export", heads[0], message)
        }
    }

    /// An allocation in a built-in or a package counts at the user's last call on the way to it.
    fn allocations_of(&self, export: FuncId) -> Allocations {
        let mut found = Allocations::default();
        // A function, the user's place that led to it, whether that is likely, and whether it is to grow something.
        let mut states = OrderedSet::from_iter([(export, Pos::NONE, true, false)]);
        let mut next = 0;
        while let Some(&(id, caller, is_likely, grows)) = states.get_index(next) {
            next += 1;
            for act in self.survey.functions[&id].acts.iter().filter(|act| !act.is_doomed) {
                let is_own = act.pos != Pos::NONE && (caller == Pos::NONE || self.report.package(act.pos).is_none());
                let (pos, is_likely) = (if is_own { act.pos } else { caller }, is_likely && act.is_likely);
                let grows = act.only_grows || grows && act.pos == Pos::NONE;
                let is_vague = act.op == Op::CallIndirect || !is_likely || states.len() > MAX_STATES;
                match (self.survey.allocates(act.op), pos, is_likely && !grows) {
                    (true, Pos::NONE, _) => found.at_boundary = true,
                    (true, _, true) => _ = found.likely.insert(pos),
                    (true, _, false) => _ = found.seldom.get_or_insert(pos),
                    // One place is enough then, and keeps this linear in a program that ships everything.
                    _ if is_vague && pos != Pos::NONE && found.has_enough(is_likely) => {}
                    _ => states
                        .extend(self.survey.callees(&act.op).iter().map(|&callee| (callee, pos, is_likely, grows))),
                }
            }
        }
        if found.likely.iter().any(|&pos| self.report.package(pos).is_none()) {
            found.likely.retain(|&pos| self.report.package(pos).is_none());
        }
        if !found.likely.is_empty() {
            (found.seldom, found.at_boundary) = (None, false);
        }
        found
    }

    pub(super) fn allocations(&mut self) {
        let mut reasons = BTreeMap::new();
        for (&id, surveyed) in self.survey.functions.iter().filter(|(_, it)| it.frequency != Frequency::Seldom) {
            let made = surveyed.acts.iter().filter(|act| act.is_likely && act.op.allocates() && act.pos != Pos::NONE);
            let function = &self.module.program.functions[id];
            let users = made.clone().next().map(|_| users(function)).unwrap_or_default();
            for act in made {
                reasons.entry(act.pos).or_insert_with(|| self.escape(function, &users, act.value));
            }
        }
        let places: BTreeMap<_, _> = self.survey.places(Work::Allocates).collect();
        for (&pos, _) in
            places.iter().filter(|&(pos, often)| *often == Frequency::InLoop && !self.dynamic.contains(pos))
        {
            let (why, help) = reasons.remove(&pos).flatten().unwrap_or((String::new(), HOIST));
            let message = format!("this allocates in a loop{why}");
            let cause = format!("{:?} {message}", self.file(pos));
            self.report.add(
                cause,
                Diagnostic { help: Some(help.into()), ..remark("heap-alloc", self.expression(pos), message) },
            );
        }
    }

    /// Why the optimizer could not take the cell apart, and what to do.
    fn escape(&self, function: &Function, users: &Users, cell: Value) -> Option<(String, &'static str)> {
        if function.values[cell].op == Op::NewEnv {
            let help = "define the function outside the loop, and pass it what it needs";
            return Some((", to hold the variables that a closure captures".into(), help));
        }
        let (mut aliases, mut next) = (OrderedSet::from_iter([cell]), 0);
        while let Some(&alias) = aliases.get_index(next) {
            next += 1;
            for &user in users.get(&alias).into_iter().flatten() {
                let inst = &function.values[user];
                match inst.op {
                    Op::Prim(Prim::BoxRef | Prim::UnboxRef) | Op::Select => _ = aliases.insert(user),
                    op if op.allocates() && inst.pos == function.values[cell].pos => _ = aliases.insert(user),
                    Op::Store(_) | Op::StoreKeyed(_) | Op::StoreItem | Op::StoreGlobal(_)
                        if inst.args.last() != Some(&alias) => {}
                    Op::Store(_)
                    | Op::StoreKeyed(_)
                    | Op::StoreItem
                    | Op::StoreGlobal(_)
                    | Op::New(_)
                    | Op::NewEnv
                    | Op::NewStorage => {
                        return Some((", as the result is stored".into(), REUSE));
                    }
                    Op::Call(callee) if self.module.program.functions[callee].traits.cold => {}
                    Op::Call(callee) if self.module.program.functions[callee].pos != Pos::NONE => {
                        let name = &self.module.program.functions[callee].name;
                        return Some((format!(", as the result is passed to `{name}`, which is not inlined"), SHRINK));
                    }
                    Op::Call(_) | Op::CallIndirect => {
                        return None;
                    }
                    _ => {}
                }
            }
        }
        let mut terminators = function.blocks.values().map(|data| &data.terminator);
        match terminators.find(|terminator| terminator.uses().any(|used| aliases.contains(&used)))? {
            Terminator::Return(_) => Some((", as a function that is not inlined returns the result".into(), SHRINK)),
            _ => Some((", as the result shares a variable with objects that are on the heap".into(), REUSE)),
        }
    }
}

impl Allocations {
    fn has_enough(&self, is_likely: bool) -> bool {
        !self.likely.is_empty() || !is_likely && self.seldom.is_some()
    }
}

type Users = OrderedMap<Value, Vec<Value>>;

fn users(function: &Function) -> Users {
    let mut users = Users::default();
    for (value, inst) in function.insts() {
        inst.args.iter().for_each(|&arg| users.entry(arg).or_default().push(value));
    }
    users
}
