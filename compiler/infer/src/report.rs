//! What inference found, as text for people who work on jz or want to know why something was kept.

use crate::analysis::objects::{ENV, Obj, Place, Source};
use crate::analysis::{Analysis, InstanceId};
use crate::prepare::Step;
use crate::types::*;
use cranelift_entity::SecondaryMap;
use jz_ir::{Key, Kind, Op, StrId};
use std::collections::VecDeque;
use std::fmt::Write;

/// How many members of a set are spelled out.
const SHOWN: usize = 8;

impl Analysis {
    /// Each reached instance with its first caller and the type of each value, then each object with its cells.
    pub fn report(&self, roots: &[InstanceId]) -> String {
        let mut out = String::new();
        let mut callers = SecondaryMap::<InstanceId, Option<InstanceId>>::new();
        let mut pending: VecDeque<_> = roots.iter().map(|&root| (root, root)).collect();
        while let Some((id, caller)) = pending.pop_front() {
            if callers[id].is_some() {
                continue;
            }
            callers[id] = Some(caller);
            self.report_instance(&mut out, id, caller);
            let mut callees: Vec<_> = self.instances[id].calls.values().map(|&callee| (callee, id)).collect();
            callees.sort_unstable();
            pending.extend(callees);
        }
        for (id, object) in &self.objects.all {
            let pool = object.pool.map(|pool| format!(" in {pool}")).unwrap_or_default();
            let _ = writeln!(out, "object {}{pool}", self.describe_object(id));
            for (&place, &cell) in &object.cells {
                let content = self.cells[cell].content;
                if content.exists() || !content.value.is_empty() {
                    let absent = if content.absent { "?" } else { "" };
                    let (place, value) = (self.describe_place(place), self.describe(content.value));
                    let _ = writeln!(out, "  {place}{absent}: {value}  flags {:#x}", content.flags);
                }
            }
        }
        out
    }

    fn report_instance(&self, out: &mut String, id: InstanceId, caller: InstanceId) {
        let instance = &self.instances[id];
        let function = &instance.body.function;
        let params: Vec<_> = function.params()[1..].iter().map(|&param| self.describe(instance.types[param])).collect();
        let result = self.describe(self.cells[instance.result].content.value);
        let _ = writeln!(out, "{id} {}({}) -> {result}  from {caller}", function.name, params.join(", "));
        for (position, step) in instance.body.steps.iter().enumerate().filter(|&(position, _)| instance.live[position])
        {
            let &Step::Inst(value) = step else { continue };
            let inst = &function.values[value];
            if !matches!(inst.op, Op::Const(_) | Op::LoadGlobal(_)) {
                let args: Vec<_> = inst.args.iter().map(|&arg| self.describe(instance.types[arg])).collect();
                let calls = instance.calls.iter().filter(|((at, _), _)| *at as usize == position);
                let mut calls: Vec<_> = calls.map(|(_, callee)| callee.to_string()).collect();
                calls.sort_unstable();
                let ty = self.describe(instance.types[value]);
                let _ = writeln!(out, "  {:?}({}) -> {ty} {}", inst.op, args.join(", "), calls.join(" "));
            }
        }
    }

    pub fn describe(&self, ty: Type) -> String {
        let names = [
            "undefined",
            "null",
            "false",
            "true",
            "hole",
            "name",
            "symbol",
            "bigint",
            "numeral",
            "fragment",
            "inherited",
        ];
        let mut parts: Vec<_> =
            (0..).zip(names).filter(|&(bit, _)| ty.has(1 << bit)).map(|(_, name)| name.into()).collect();
        match ty.numbers.constant() {
            Some(number) => parts.push(number.to_string()),
            None if ty.has_number() && ty.numbers.fraction => parts.push("number".into()),
            None if ty.has_number() => {
                parts.push(format!("{:?}..{:?}", ty.numbers.lo(), ty.numbers.hi()).replace(".0", ""))
            }
            None => {}
        }
        let strings = self.sets.members(ty.strings).map(|string| self.describe_string(StrId::from_u32(string)));
        let symbols = self.sets.members(ty.symbols).map(|symbol| format!("symbol{symbol}"));
        let objects = self.objects_of(ty).map(|object| self.describe_object(object));
        let members: Vec<_> = strings.chain(symbols).chain(objects).collect();
        parts.extend(members.iter().take(SHOWN).cloned());
        parts.extend((members.len() > SHOWN).then(|| format!("{} more", members.len() - SHOWN)));
        if parts.is_empty() { "_".into() } else { parts.join("|") }
    }

    pub fn describe_string(&self, string: StrId) -> String {
        format!("{:?}", self.program.heap.strings.text(string).chars().take(24).collect::<String>())
    }

    pub fn describe_object(&self, id: Obj) -> String {
        let object = &self.objects[id];
        let what = match (object.code, object.kind) {
            (Some(code), _) => self.program.functions[code].name.clone(),
            (_, Kind::OBJECT) => "object".into(),
            (_, Kind::ARRAY) => "array".into(),
            (_, ENV) => "env".into(),
            (_, kind) => format!("kind{}", kind.0),
        };
        let source = match object.source {
            Source::Static(_) => "$",
            Source::Runtime => "#",
            Source::Completed { base, .. } => return format!("{}+", self.describe_object(base)),
            Source::Pool { .. } => "*",
            Source::PoolWrites => "!",
        };
        format!("{what}{source}{}", id.as_u32())
    }

    pub fn describe_place(&self, place: Place) -> String {
        match place {
            Place::Named(Key::String(name)) => self.describe_string(name),
            Place::Named(Key::Internal(name)) => self.program.heap.strings.text(name),
            _ => format!("{place:?}"),
        }
    }
}
