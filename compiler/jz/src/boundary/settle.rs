//! Reads the probes that inference left alive, and cuts the boundary down to what they show is needed.

use super::{Boundary, Form, PROBE, RESERVED, SERVICES};
use jz_ir::cfg::Cfg;
use jz_ir::{Block, Const, Datum, Export, Float, FuncId, Function, Global, GlobalId, Module, Op, OrderedMap, Pos};
use jz_ir::{Reachable, Terminator, Ty, Value};

/// Of more exports than this, each is taken to call the host if any does.
const MAX_TRACED_EXPORTS: usize = 64;

pub struct Probe {
    function: FuncId,
    block: Block,
    call: Value,
}

impl Boundary {
    pub fn settle(&mut self, module: &mut Module) {
        let probes = take_probes(module);
        let is_unused = |name: &str| {
            let mut services = SERVICES.iter().map(|service| service.0).chain(["call"]);
            services.any(|service| name.strip_prefix(RESERVED) == Some(service)) && !probes.contains_key(name)
        };
        module.exports.retain(|export| !is_unused(&export.name));

        self.alive = probes.keys().cloned().collect();

        let traces = self.exports.len() <= MAX_TRACED_EXPORTS;
        let may_call_host = self.wraps_imports();

        let mut last_form = None;
        for export in &mut self.exports {
            let name = export.entry_name();
            export.calls_host = may_call_host && (!traces || calls_host(module, &name));
            let forms = [Form::Number, Form::Undefined, Form::Boolean, Form::Message];
            let alive = |form| Some((form, probes.get(&format!("{name} {}", form as u8))?));
            let returns: Vec<_> = forms.into_iter().filter_map(alive).collect();
            export.form = match returns[..] {
                [] => Form::Number,
                [(form, _)] => form,
                _ => Form::Mixed,
            };
            if export.form == Form::Undefined {
                let entry = module.exports.iter().find(|entry| entry.name == name).expect("each entry is exported");
                return_nothing(&mut module.program.functions[entry.function]);
            } else if export.form == Form::Mixed {
                let global = *last_form.get_or_insert_with(|| export_form(module));
                for (form, places) in returns {
                    places.iter().for_each(|probe| record_form(module, probe, global, form));
                }
            }
        }
    }

    /// Turns what is left of initialization into an export, which the first call of any other runs if the host has
    /// not. A start function could neither report its exception nor let its imports reach the memory.
    pub fn export_initialization(module: &mut Module) {
        let Some(start) = module.start.take() else { return };
        let has_started =
            module.program.globals.push(Global { name: "has started".into(), ty: Ty::I32, value: Datum::number(0.0) });
        let mut once = Function::new("initialize", &[], Ty::Void);
        let (first, done) = (once.add_block(), once.add_block());
        let flag = once.append(Function::ENTRY, Op::LoadGlobal(has_started), &[], Ty::I32, Pos::NONE);
        let one = once.append(first, Op::Const(Const::I32(1)), &[], Ty::I32, Pos::NONE);
        once.append(first, Op::StoreGlobal(has_started), &[one], Ty::Void, Pos::NONE);
        once.append(first, Op::Call(start), &[], Ty::Void, Pos::NONE);
        once.blocks[Function::ENTRY].terminator = Terminator::branch(flag, done, first);
        once.blocks[first].terminator = Terminator::Jump(done.into());
        once.blocks[done].terminator = Terminator::Return(None);
        let once = module.program.functions.push(once);

        for export in module.exports.iter().filter(|export| !export.only_if_throwing) {
            let function = &mut module.program.functions[export.function];
            let call = function.make(Op::Call(once), &[], Ty::Void, Pos::NONE);
            function.blocks[Function::ENTRY].insts.insert(0, call);
        }
        module.exports.push(Export { name: format!("{RESERVED}initialize"), function: once, only_if_throwing: false });
    }
}

fn calls_host(module: &Module, export: &str) -> bool {
    let mut reachable = Reachable::default();
    reachable.extend(module, module.exports.iter().filter(|entry| entry.name == export).map(|entry| entry.function));
    let mut insts = reachable.functions.iter().flat_map(|&id| module.program.functions[id].insts());
    insts.any(|(_, inst)| matches!(inst.op, Op::CallHost(_)))
}

/// Turns each probe into a constant, and lists them by name.
pub fn take_probes(module: &mut Module) -> OrderedMap<String, Vec<Probe>> {
    let mut reachable = Reachable::default();
    reachable.extend(module, module.exports.iter().map(|export| export.function).chain(module.start));
    let mut probes = OrderedMap::<_, Vec<_>>::default();
    for id in reachable.functions {
        let function = &mut module.program.functions[id];
        if !function.insts().any(|(_, inst)| matches!(inst.op, Op::CallHost(_))) {
            continue;
        }
        for block in Cfg::new(function).order {
            for &call in &function.blocks[block].insts {
                let inst = &mut function.values[call];
                let Op::CallHost(name) = inst.op else { continue };
                let name = module.program.heap.strings.text(name);
                if let Some(name) = name.strip_prefix(PROBE) {
                    inst.op = Op::Const(Const::F64(Float::new(0.0)));
                    probes.entry(name.to_owned()).or_default().push(Probe { function: id, block, call });
                } else if name == "wake" {
                    // Asking to be woken is all the probe that timers need.
                    probes.entry(format!("{RESERVED}timers")).or_default();
                } else {
                    probes.entry(format!("import {name}")).or_default();
                }
            }
        }
    }
    probes
}

pub fn return_nothing(function: &mut Function) {
    function.result = Ty::Void;
    for block in function.blocks.values_mut() {
        if let Terminator::Return(result) = &mut block.terminator {
            *result = None;
        }
    }
}

/// Adds the variable that holds the form of the last mixed result, and the export that reads it.
fn export_form(module: &mut Module) -> GlobalId {
    let global = module.program.globals.push(Global { name: "form".into(), ty: Ty::F64, value: Datum::number(0.0) });
    let mut getter = Function::new("form", &[], Ty::F64);
    let form = getter.append(Function::ENTRY, Op::LoadGlobal(global), &[], Ty::F64, Pos::NONE);
    getter.blocks[Function::ENTRY].terminator = Terminator::Return(Some(form));
    let function = module.program.functions.push(getter);
    module.exports.push(Export { name: format!("{RESERVED}form"), function, only_if_throwing: false });
    global
}

fn record_form(module: &mut Module, probe: &Probe, global: GlobalId, form: Form) {
    let function = &mut module.program.functions[probe.function];
    function.values[probe.call].op = Op::Const(Const::F64(Float::new(f64::from(form as u8))));
    let store = function.make(Op::StoreGlobal(global), &[probe.call], Ty::Void, Pos::NONE);
    let insts = &mut function.blocks[probe.block].insts;
    let position = insts.iter().position(|&inst| inst == probe.call).expect("a probe is in its block");
    insts.insert(position + 1, store);
}
