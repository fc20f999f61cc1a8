//! Functions to text. It accepts functions that the verifier rejects, since those most need reading.

use super::{PLAIN_FIELDS, PLAIN_OPS, name_in};
use crate::cfg::Cfg;
use crate::{
    Const, Datum, Edge, Field, FuncId, Function, Generic, GlobalId, Heat, Key, Module, Op, Program, Range, Reachable,
    Terminator, Ty, Value,
};
use std::fmt::Write;

/// Longer strings are cut short.
const STRING_LIMIT: usize = 60;

pub fn print(program: &Program, function: &Function) -> String {
    Printer { program, function }.function(&word(&function.name))
}

/// Like [`print`], under the unique name that calls of it show.
pub fn print_function(program: &Program, id: FuncId) -> String {
    let printer = Printer { program, function: &program.functions[id] };
    printer.function(&printer.callee(id))
}

/// Every function that the module's exports and start function reach.
pub fn print_module(module: &Module) -> String {
    let mut reachable = Reachable::default();
    reachable.extend(module, module.exports.iter().map(|export| export.function).chain(module.start));
    join(reachable.functions.iter().map(|&id| print_function(&module.program, id)), "\n")
}

fn word(name: &str) -> String {
    name.chars().map(|c| if c.is_alphanumeric() || "$.".contains(c) { c } else { '_' }).collect()
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

fn range(range: Range) -> String {
    let flags = [(range.fraction, " fraction"), (range.nan, " nan"), (range.negative_zero, " -0")];
    let flags: String = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).collect();
    let bound = |bound: f64| if bound.abs() < 1e21 { format!("{bound}") } else { format!("{bound:e}") };
    format!("{}..={}{flags}", bound(range.lo()), bound(range.hi()))
}

struct Printer<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl Printer<'_> {
    fn function(&self, name: &str) -> String {
        let Function { traits, result, blocks, .. } = self.function;
        let traits = [(traits.inline, " inline"), (traits.cold, " cold"), (traits.quiet, " quiet")];
        let traits: String = traits.iter().filter(|entry| entry.0).map(|entry| entry.1).collect();
        let mut out = format!("func {name}({}) -> {}{traits} {{\n", self.params(self.function.params()), result.name());
        for block in Cfg::new(self.function).order {
            let data = &blocks[block];
            if block != Function::ENTRY {
                let params =
                    if data.params.is_empty() { "".into() } else { format!("({})", self.params(&data.params)) };
                let heat = match data.heat {
                    Heat::Normal => "",
                    Heat::Cold => " cold",
                    Heat::Unexpected => " unexpected",
                };
                let _ = writeln!(out, "{block}{params}:{heat}");
            }
            for &value in data.insts.iter().filter(|&&value| self.function.constant(value).is_none()) {
                let inst = &self.function.values[value];
                let target = if inst.ty == Ty::Void { String::new() } else { format!("{value} = ") };
                let line = format!("  {target}{} {}", self.op(inst.op), self.operands(&inst.args));
                let _ = writeln!(out, "{}", line.trim_end());
            }
            let _ = writeln!(out, "  {}", self.terminator(&data.terminator));
        }
        out + "}\n"
    }

    fn params(&self, params: &[Value]) -> String {
        join(params.iter().map(|&param| format!("{param}: {}", self.function.ty(param).name())), ", ")
    }

    fn terminator(&self, terminator: &Terminator) -> String {
        let name = match terminator {
            Terminator::Jump(_) => "jump",
            Terminator::Branch(..) => "branch",
            Terminator::Switch(..) => "switch",
            Terminator::Check(_) => "check",
            Terminator::Return(_) => "return",
            Terminator::Unreachable => "unreachable",
        };
        let operand = terminator.operand().map(|value| self.operand(value));
        let parts = join(operand.into_iter().chain(terminator.edges().iter().map(|edge| self.edge(edge))), ", ");
        format!("{name} {parts}").trim_end().into()
    }

    fn edge(&self, edge: &Edge) -> String {
        if edge.args.is_empty() {
            edge.block.to_string()
        } else {
            format!("{}({})", edge.block, self.operands(&edge.args))
        }
    }

    fn operands(&self, values: &[Value]) -> String {
        join(values.iter().map(|&value| self.operand(value)), ", ")
    }

    fn operand(&self, value: Value) -> String {
        match self.function.values.get(value).map(|inst| (inst.op, inst.ty)) {
            Some((Op::Const(Const::Datum(datum)), Ty::Any)) if datum != Datum::Hole => {
                format!("@{}", self.datum(datum))
            }
            Some((op @ Op::Const(_), _)) => self.op(op),
            _ => value.to_string(),
        }
    }

    fn datum(&self, datum: Datum) -> String {
        match datum {
            Datum::Undefined => "undefined".into(),
            Datum::Null => "null".into(),
            Datum::Hole => "hole".into(),
            Datum::Bool(value) => value.to_string(),
            Datum::Number(number) => format!("{number:?}"),
            Datum::String(id) => {
                let units = self.program.heap.strings.get(id);
                let text = String::from_utf16_lossy(&units[..units.len().min(STRING_LIMIT)]);
                format!("{text:?}{}", if units.len() > STRING_LIMIT { "…" } else { "" })
            }
            Datum::Symbol(id) => id.to_string(),
            Datum::BigInt(id) => id.to_string(),
            Datum::Object(id) => id.to_string(),
            Datum::Env(id) => id.to_string(),
        }
    }

    fn key(&self, key: Key) -> String {
        match key {
            Key::Number(number) => format!("{number:?}"),
            Key::String(id) => self.datum(Datum::String(id)),
            Key::Symbol(id) => id.to_string(),
            Key::Internal(id) => format!("${}", self.program.heap.strings.text(id).trim_start_matches('$')),
        }
    }

    fn field(&self, field: Field) -> String {
        match field {
            Field::Slot { index, key } => format!("slot {index} {}", self.key(key)),
            Field::Var(index) => format!("var {index}"),
            _ => name_in(&PLAIN_FIELDS, field).map_or_else(|| format!("{field:?}"), Into::into),
        }
    }

    fn callee(&self, id: FuncId) -> String {
        format!("{}.{}", word(&self.program.functions[id].name), id.as_u32())
    }

    fn global(&self, id: GlobalId) -> String {
        format!("{}.{}", word(&self.program.globals[id].name), id.as_u32())
    }

    fn op(&self, op: Op) -> String {
        match op {
            Op::Const(Const::Datum(datum)) => self.datum(datum),
            Op::Const(Const::I32(value)) => value.to_string(),
            Op::Const(Const::I64(value)) => format!("{value}i64"),
            Op::Const(Const::F32(bits)) => format!("{:?}f32", f32::from_bits(bits)),
            Op::Const(Const::F64(value)) => format!("{value:?}"),
            Op::LoadGlobal(id) => format!("load_global[{}]", self.global(id)),
            Op::StoreGlobal(id) => format!("store_global[{}]", self.global(id)),
            Op::Generic(generic) => self.generic(generic),
            Op::Intrinsic(intrinsic) => intrinsic.name().into(),
            Op::Prim(prim) => prim.name().into(),
            Op::Assume(assumed) => format!("assume[{}]", range(assumed)),
            Op::Call(id) => format!("call[{}]", self.callee(id)),
            Op::CallHost(name) => format!("call_host[{}]", self.datum(Datum::String(name))),
            Op::New(layout) => format!("new[{layout}]"),
            Op::LayoutIndex(layout) => format!("layout_index[{layout}]"),
            Op::Load(field) => format!("load[{}]", self.field(field)),
            Op::Store(field) => format!("store[{}]", self.field(field)),
            Op::LoadKeyed(key) => format!("load_keyed[{}]", self.key(key)),
            Op::StoreKeyed(key) => format!("store_keyed[{}]", self.key(key)),
            Op::LoadElement(element) => format!("load_element[{}]", element.name()),
            Op::StoreElement(element) => format!("store_element[{}]", element.name()),
            Op::Vector(vector) => vector.name().to_string(),
            Op::Checkpoint(index) => format!("checkpoint[{index}]"),
            Op::Raw(raw) => format!("raw[{raw:?}]"),
            _ => name_in(&PLAIN_OPS, op).map_or_else(|| format!("{op:?}"), Into::into),
        }
    }

    fn generic(&self, generic: Generic) -> String {
        let slot = |name| self.key(Key::Internal(name));
        match generic {
            Generic::Unary(unary) => format!("js.{}", unary.name()),
            Generic::Binary(binary) => format!("js.{}", binary.name()),
            Generic::Test(test) => format!("js.test[{}]", test.name()),
            Generic::GetSlot { name, optional } => {
                format!("js.GetSlot[{}{}]", slot(name), ["", "?"][optional as usize])
            }
            Generic::SetSlot { name } => format!("js.SetSlot[{}]", slot(name)),
            Generic::Set { strict } => format!("js.Set{}", ["[sloppy]", ""][strict as usize]),
            Generic::NewClosure(id) => format!("js.NewClosure[{}]", self.callee(id)),
            _ => format!("js.{generic:?}"),
        }
    }
}
