//! Compiles `runtime-js/core` to typed SSA. It is lowered like any JavaScript and then typed from its JSDoc, with no
//! analysis, so it is the same at every level and ends the circle of built-ins that are compiled by jz.
//!
//! The top level may only declare functions, typed variables, and constants that fold.

mod annotations;
mod typing;

use crate::Graph;
use crate::lower::{Failed, lower_core};
use annotations::Annotations;
use jz_ir::cfg::Cfg;
use jz_ir::{
    Binary, Const, Datum, Diagnostic, FuncId, Function, Generic, GlobalId, Op, OrderedMap, OrderedSet, Pos, Program,
    Severity, Ty, Value, to_int32,
};
use rustc_hash::FxHashMap;

/// What a name at the top level stands for.
#[derive(Clone, Copy)]
enum Binding {
    Function(FuncId),
    Constant(Datum),
    Variable,
}

#[derive(Default)]
struct Declarations {
    bindings: OrderedMap<GlobalId, Binding>,
    /// The parameters and the result of each function.
    signatures: OrderedMap<FuncId, (Vec<Ty>, Ty)>,
}

type Fault = (Pos, String);

/// Adds core to the program, and fills its `core_` tables from the exports of the graph's entry.
pub fn compile(program: &mut Program, graph: &Graph, diagnostics: &mut Vec<Diagnostic>) -> Result<(), Failed> {
    let earlier_steps = program.init.len();
    let lowered = lower_core(program, graph, diagnostics)?;
    let annotations = Annotations::of(graph);
    let mut declarations = Declarations::default();
    let mut faults = Vec::new();
    for step in program.init.split_off(earlier_steps) {
        let step = std::mem::replace(&mut program.functions[step], Function::new("", &[], Ty::Void));
        faults.extend(declarations.declare(program, &annotations, &step).err());
    }
    for &id in declarations.signatures.keys() {
        match typing::type_function(program, &declarations, id) {
            Ok(function) => program.functions[id] = function,
            Err(fault) => faults.push(fault),
        }
    }
    for (name, global) in lowered.exports {
        match declarations.bindings.get(&global) {
            Some(&Binding::Function(id)) => _ = program.core_functions.insert(name, id),
            Some(Binding::Constant(Datum::Number(n))) => _ = program.core_constants.insert(name, n.get() as i64),
            _ => {}
        }
    }
    for (&global, _) in declarations.bindings.iter().filter(|(_, binding)| matches!(binding, Binding::Variable)) {
        program.core_globals.insert(program.globals[global].name.clone(), global);
    }
    faults.extend(check_collector(program, &declarations).err());
    let has_failed = !faults.is_empty();
    diagnostics.extend(faults.into_iter().map(|(pos, text)| Diagnostic::new(Severity::Error, "core", pos, pos, text)));
    if has_failed { Err(Failed) } else { Ok(()) }
}

impl Declarations {
    /// Performs one step of core's top level.
    fn declare(&mut self, program: &mut Program, annotations: &Annotations, step: &Function) -> Result<(), Fault> {
        let mut known = FxHashMap::<Value, Binding>::default();
        for &value in Cfg::new(step).order.iter().flat_map(|&block| &step.blocks[block].insts) {
            let inst = &step.values[value];
            let operand = |index: usize| known.get(&inst.args[index]).copied();
            let binding = match inst.op {
                Op::Const(Const::Datum(datum)) => Some(Binding::Constant(datum)),
                Op::Generic(Generic::NewClosure(id)) => Some(Binding::Function(id)),
                Op::LoadGlobal(global) => self.bindings.get(&global).copied(),
                Op::Generic(Generic::Binary(operator)) => match (operand(0), operand(1)) {
                    (Some(Binding::Constant(a)), Some(Binding::Constant(b))) => {
                        fold(operator, a, b).map(Binding::Constant)
                    }
                    _ => None,
                },
                Op::StoreGlobal(global) if let Some(binding) = operand(0) => {
                    self.bind(program, annotations, global, binding).map_err(|text| (inst.pos, text))?;
                    continue;
                }
                _ => None,
            };
            known.insert(value, binding.ok_or((inst.pos, "the top level of core takes constants only".into()))?);
        }
        Ok(())
    }

    fn bind(
        &mut self,
        program: &mut Program,
        annotations: &Annotations,
        id: GlobalId,
        mut binding: Binding,
    ) -> Result<(), String> {
        let global = &mut program.globals[id];
        match binding {
            Binding::Function(function) => {
                let params = annotations.types(&global.name, "@param")?;
                let result = annotations.types(&global.name, "@returns")?.pop().unwrap_or(Ty::Void);
                self.signatures.insert(function, (params, result));
            }
            Binding::Constant(value) if let Some(ty) = annotations.types(&global.name, "@type")?.pop() => {
                (global.ty, global.value, binding) = (ty, value, Binding::Variable);
            }
            _ => {}
        }
        self.bindings.insert(id, binding);
        Ok(())
    }
}

fn fold(operator: Binary, left: Datum, right: Datum) -> Option<Datum> {
    let (Datum::Number(left), Datum::Number(right)) = (left, right) else { return None };
    let (left, right) = (left.get(), right.get());
    Some(Datum::number(match operator {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => left * right,
        Binary::ShiftLeft => to_int32(left).wrapping_shl(to_int32(right) as u32).into(),
        _ => return None,
    }))
}

/// The function that gathers the roots must reach no function that throws, as every allocation can.
fn check_collector(program: &Program, declarations: &Declarations) -> Result<(), Fault> {
    let ops = |id: FuncId| program.functions[id].insts().map(|(_, inst)| inst.op);
    let collectors =
        declarations.signatures.keys().filter(|&&id| ops(id).any(|op| op == Op::Raw(jz_ir::Raw::GatherRoots)));
    let mut reached: OrderedSet<_> = collectors.copied().collect();
    let mut scanned = 0;
    while let Some(&id) = reached.get_index(scanned) {
        scanned += 1;
        for op in ops(id) {
            match op {
                Op::Call(callee) => _ = reached.insert(callee),
                Op::Throw => return Err((program.functions[id].pos, "the collector may not allocate or throw".into())),
                _ => {}
            }
        }
    }
    Ok(())
}
