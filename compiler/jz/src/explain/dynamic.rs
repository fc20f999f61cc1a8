//! Operators, property accesses and calls that are decided at run time.

use super::survey::{Frequency, Work};
use super::{Explainer, list, remark, warning};
use jz_frontend::outline::{Extent, Sort};
use jz_infer::{Culprit, Finding, Hop, Problem, Start, Trail};
use jz_ir::{Diagnostic, Pos};
use std::cmp::Reverse;
use std::collections::BTreeSet;

const USE_A_MAP: &str = "keep data with arbitrary keys in a `Map`, or in an object from `Object.create(null)`";

pub fn noun(culprit: Culprit) -> &'static str {
    match culprit {
        Culprit::String => "a string",
        Culprit::BigInt => "a BigInt",
        Culprit::Object => "an object",
        Culprit::HostObject => "an object of the host's",
        Culprit::Proxy => "a proxy",
        Culprit::Library => "a built-in prototype",
        Culprit::Crowd => "one of many objects",
        Culprit::Anything => "nearly anything",
    }
}

impl Explainer<'_> {
    pub(super) fn dynamic_operations(&mut self) {
        let mut findings: Vec<_> = self.findings.iter().map(|finding| (self.heat(finding), finding)).collect();
        findings.sort_by_key(|(frequency, finding)| (Reverse(*frequency), finding.pos));
        let is_mixed = |(_, finding): &&(_, &Finding)| matches!(finding.problem, Problem::MixedOperand { .. });
        let mixed: BTreeSet<_> = findings.iter().filter(is_mixed).map(|(_, finding)| finding.pos).collect();
        for (frequency, finding) in findings.into_iter().filter(|found| found.0 >= Frequency::PerCall) {
            // One dynamic operator that only feeds another is no cause.
            if matches!(finding.trail.start, Start::Made(pos) if mixed.contains(&pos) && self.is_in_loop(pos, Work::Runs))
            {
                self.dynamic.insert(finding.pos);
                continue;
            }
            let Some(diagnostic) = self.describe(finding, frequency) else { continue };
            let cause = match diagnostic.notes.last() {
                Some(first_cause) => format!("{first_cause:?}"),
                None => format!("{:?} {}", self.file(finding.pos), diagnostic.message),
            };
            if matches!(finding.problem, Problem::LibraryWrite | Problem::Anything) {
                self.report.insist(cause, diagnostic);
            } else if self.dynamic.insert(finding.pos) {
                self.report.add(cause, diagnostic);
            }
        }
        self.unexplained_lookups();
    }

    pub(super) fn file(&self, pos: Pos) -> Option<Pos> {
        super::source_at(&self.module.program.sources, pos).map(|source| source.start)
    }

    fn is_in_loop(&self, pos: Pos, work: Work) -> bool {
        self.survey.frequency(pos, work) == Frequency::InLoop
    }

    /// How often the optimized code still does the slow thing.
    fn heat(&self, Finding { pos, problem, .. }: &Finding) -> Frequency {
        let does = |work| self.survey.frequency(*pos, work);
        match problem {
            Problem::LibraryWrite | Problem::Anything => Frequency::InLoop,
            Problem::MixedOperand { .. } if self.is_in_loop(*pos, Work::Runs) => Frequency::InLoop,
            Problem::MixedOperand { .. } | Problem::Export { .. } => Frequency::Seldom,
            Problem::Reshaped { .. } => does(Work::Runs),
            Problem::ManyTargets { .. } => does(Work::CallsIndirectly),
            Problem::Receiver(_) => does(Work::LooksUp).max(does(Work::CallsIndirectly)),
            _ => does(Work::LooksUp),
        }
    }

    fn describe(&self, Finding { pos, problem, trail }: &Finding, frequency: Frequency) -> Option<Diagnostic> {
        let access = self.extent(*pos, &[Sort::Access, Sort::Call]);
        let object = self.quote(self.operand(*pos, Sort::Access, 0), "the object");
        let often = if frequency == Frequency::InLoop { "on every iteration" } else { "at run time" };
        let lookup = |why: String| format!("this property is looked up {often}, as {why}");
        let (mut diagnostic, help) = match problem {
            &Problem::MixedOperand { is_add, operand, culprit } => {
                return self.mixed_operand(*pos, is_add, operand, culprit, trail);
            }
            Problem::UnknownKey { may_be_index: true } => {
                let key = self.quote(self.operand(*pos, Sort::Access, 1), "the index");
                let help = self
                    .annotate(trail, "number")
                    .unwrap_or("if it is an index, make it a number where it comes from".into());
                (warning("deopt-prop-read", access, lookup(format!("{key} can be a string"))), help)
            }
            Problem::UnknownKey { .. } => {
                let help = "name the property, or choose among names before the loop; a `Map` suits arbitrary keys";
                (warning("deopt-prop-read", access, lookup("its key is computed".into())), help.into())
            }
            Problem::NumberedObject => {
                let why = format!("{object} can be a plain object, which keeps numbered properties in a hash table");
                (warning("deopt-prop-read", access, lookup(why)), "use an array, a typed array or a `Map`".into())
            }
            &Problem::Receiver(culprit) => {
                let help = match culprit {
                    Culprit::HostObject => self.host_help(trail),
                    Culprit::Proxy => "use the proxy's target in hot code".into(),
                    _ => "fix the cause that `any-value` names".into(),
                };
                (warning("deopt-prop-read", access, lookup(format!("{object} can be {}", noun(culprit)))), help)
            }
            Problem::ManyShapes { classes } if classes.len() > 1 => {
                let why = format!("{object} can be an instance of {}", list(classes));
                let help =
                    "keep instances of different classes apart, or give them one class with a field for the difference";
                (warning("class-generic", access, lookup(why)), help.into())
            }
            Problem::ManyShapes { .. } => {
                let help = "make these objects in one function, or with the same keys in the same order";
                (warning("shape-lost", access, lookup(format!("{object} can have many shapes"))), help.into())
            }
            Problem::ManyTargets { classes } if classes.len() > 1 => {
                let message = format!(
                    "this call is indirect and is not inlined, as {object} can be an instance of {}",
                    list(classes)
                );
                let help = "a call that reaches at most four methods is direct: keep the classes in separate arrays, or `switch` on a field";
                (warning("class-generic", access, message), help.into())
            }
            Problem::ManyTargets { .. } if frequency == Frequency::InLoop => {
                let message = "this call is indirect and is not inlined, as it can reach many functions".into();
                let help = "a call that reaches at most four functions is direct; a `switch` can choose among more";
                (remark("indirect-call", self.extent(*pos, &[Sort::Call]), message), help.into())
            }
            Problem::Reshaped { class, is_delete } => return Some(self.reshaped(*pos, class.as_deref(), *is_delete)),
            Problem::LibraryWrite => {
                let message = "this write may reach a built-in prototype, so no built-in method is known any more";
                let help = format!("an unknown key can be `__proto__` or `constructor`; {USE_A_MAP}");
                (warning("prototype-write", access, message.into()), help)
            }
            Problem::Anything => {
                let message = "this is the first value that can be nearly anything; code that it reaches is generic, and most of the library ships";
                let help = match trail.hops.last() {
                    Some((_, Hop::ReadByUnknownKey)) => format!("an unknown key can be `constructor`; {USE_A_MAP}"),
                    _ => self.annotate(trail, "TYPE").unwrap_or(
                        "keep unrelated objects and functions out of one variable, array or function".into(),
                    ),
                };
                (warning("any-value", self.expression(*pos), message.into()), help)
            }
            Problem::ManyTargets { .. } | Problem::Export { .. } => return None,
        };
        let is_crowd = matches!(problem, Problem::ManyShapes { .. } | Problem::ManyTargets { .. } | Problem::Anything);
        let made = if is_crowd { "because they meet here" } else { "because it comes from here" };
        diagnostic.notes = self.notes(trail, (diagnostic.start, diagnostic.end), made);
        if let (true, Start::Made(pos), Some(first)) = (is_crowd, &trail.start, diagnostic.notes.last_mut())
            && trail.hops.last() == Some(&(*pos, Hop::Stored))
        {
            first.1 = made.into();
        }
        Some(Diagnostic { help: Some(help), ..diagnostic })
    }

    fn mixed_operand(
        &self,
        pos: Pos,
        is_add: bool,
        index: usize,
        culprit: Culprit,
        trail: &Trail,
    ) -> Option<Diagnostic> {
        let node = self.outline.node(pos, Sort::Operator)?;
        let operand = *node.operands.get(index)?;
        let operator = match node.operands[..] {
            [_, right] => self.text((pos, right.0))?.split(|c: char| !"+-*/%<>=&|^".contains(c)).next(),
            _ => None,
        };
        let extent: Extent = operator.map_or(node.extent, |operator| (pos, Pos(pos.0 + operator.len() as u32)));
        let cost = match self.is_in_loop(pos, Work::Decides) {
            true => "checks its operands on every iteration, as",
            false => "keeps its loop fast only for numbers, and",
        };
        let message = format!(
            "this {} {cost} {} can be {}",
            operator.map_or("operator".into(), |operator| format!("`{operator}`")),
            self.quote(Some(operand), "one"),
            noun(culprit)
        );
        let help = match culprit {
            _ if trail.hops.iter().any(|hop| hop.1 == Hop::ReadFromHost) => {
                "if it is a number, read it before the loop and convert it with `+`".into()
            }
            _ if let Some(help) = self.annotate(trail, "number") => help,
            Culprit::Anything => "fix the cause that `any-value` names, or convert it with `+` before the loop".into(),
            _ => "if you meant a number, use one there, or convert it with `+` before the loop".into(),
        };
        let notes = self.notes(trail, operand, "because it comes from here");
        let code = if is_add { "dynamic-add" } else { "dynamic-operator" };
        Some(Diagnostic { notes, help: Some(help), ..remark(code, extent, message) })
    }

    fn reshaped(&self, pos: Pos, class: Option<&str>, is_delete: bool) -> Diagnostic {
        let objects = class.map_or("an object with named properties".into(), |class| format!("instances of `{class}`"));
        let (message, help) = match is_delete {
            true => (
                format!("this deletes from {objects}, so reads of the property must test for it"),
                "assign `undefined` or another marker instead".into(),
            ),
            false => (
                format!(
                    "this writes to {objects} by an unknown key, which takes a hash table and may change any property"
                ),
                USE_A_MAP.into(),
            ),
        };
        let code = if class.is_some() { "class-generic" } else { "shape-lost" };
        Diagnostic { help: Some(help), ..warning(code, self.extent(pos, &[Sort::Operator, Sort::Access]), message) }
    }

    /// The advice for a trail that starts at a parameter of an export.
    fn annotate(&self, trail: &Trail, ty: &str) -> Option<String> {
        let name = self.host_parameter(&trail.start)?.1?;
        Some(format!("give the parameter a type, as in `/** @param {{{ty}}} {name} */`"))
    }

    fn host_help(&self, trail: &Trail) -> String {
        let annotate =
            self.annotate(trail, "Float64Array").map(|help| format!("; if it is an array or a string, {help}"));
        format!("each access calls the host, so read what you need once{}", annotate.unwrap_or_default())
    }

    fn unexplained_lookups(&mut self) {
        for (pos, _) in self.survey.places(Work::LooksUp).filter(|place| place.1 >= Frequency::PerCall) {
            // What a built-in method looks up is not this access's doing.
            let is_call = self.outline.node(pos, Sort::Call).is_some();
            if let Some(node) =
                self.outline.node(pos, Sort::Access).filter(|_| !is_call && !self.dynamic.contains(&pos))
            {
                let message =
                    "this property is looked up at run time, as it has no one place in the objects that get here";
                let help = "give all of them the property when they are made, as plain data";
                let diagnostic =
                    Diagnostic { help: Some(help.into()), ..warning("deopt-prop-read", node.extent, message.into()) };
                self.report.add(format!("{:?}", self.file(pos)), diagnostic);
            }
        }
    }
}
