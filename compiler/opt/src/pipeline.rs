//! The order in which passes run.
//!
//! First each function is simplified, callees before callers, and offered to the inliner. Then those that remain are
//! finished: made fast, in ways that would hinder inlining them.

use crate::calls::graph::{self, Component};
use crate::calls::inline::{self, Stage};
use crate::calls::{merge, signatures};
use crate::edit::{compact, heats};
use crate::memo::Memo;
use crate::workbench::Trace;
use crate::{
    CLEANUP, Context, EGRAPH, ESCAPE, HOIST, IDLE_LOOPS, INLINE, LATE_CLEANUP, MEMORY, PROMOTE, Pass, SELECTS, SINK,
    SWITCHES, UNROLL_RECURSION,
};
use jz_ir::cfg::Cfg;
use jz_ir::ssa::Replacements;
use jz_ir::{Diagnostic, FuncId, Function, Level, Module, Op, Origin, Settings};

/// One round takes apart one level of nested objects, or inlines one level of calls that became direct.
const MAX_ROUNDS: usize = 8;
const MAX_ROUNDS_IF_COLD: usize = 2;
/// A function with more values is treated as cold. Made fast, it could pass the size that engines take.
const MAX_HOT_VALUES: usize = 200_000;

const INLINE_CORE: Pass = Pass { name: "inline-core", run: |function, cx| inline::run(function, cx, Stage::Late) };

const FORGET_RANGES: Pass = Pass { name: "forget-ranges", run: |function, _| forget_ranges(function) };

pub fn optimize(module: &mut Module, settings: &Settings, diagnostics: &mut Vec<Diagnostic>) -> Trace {
    if settings.level == Level::O0 {
        return Trace::default();
    }
    merge::merge_identical(module);
    let mut reachable = graph::reachable(module);
    reachable.extend(module, crate::bigints::helpers(module, &reachable));
    let components = graph::components(module, &reachable);
    let mut cx = Context::new(module, settings, diagnostics);
    cx.inliner.usage = graph::usage(cx.module, &reachable, &components);
    let mut memo = Memo::default();
    components.iter().for_each(|component| simplify_component(component, &mut memo, &mut cx));
    let copies = crate::interpreters::compile_programs(&mut cx);

    merge::merge_identical(cx.module);
    for id in graph::reachable(cx.module).functions {
        // Callers may still inline core, so it keeps the form that it was offered in.
        if cx.module.program.functions[id].traits.origin != Origin::Core {
            cx.with_function(id, if copies.contains(&id) { finish_copy } else { finish });
        }
    }
    cx.rules.trace(std::mem::take).unwrap_or_default()
}

fn simplify_component(component: &Component, memo: &mut Memo, cx: &mut Context) {
    if component.is_recursive {
        let members: Vec<_> = component.members.iter().map(|&id| (id, &cx.module.program.functions[id])).collect();
        cx.effects.update_cycle(&members);
    }
    let mut bodies = Vec::new();
    for &id in &component.members {
        cx.with_function(id, |function, cx| {
            if !cx.inliner.usage[id].is_result_used {
                signatures::forget_result(function);
            }
            memo.simplify(function, cx, simplify);
        });
        cx.summarize(id);
        bodies.push(trim_signature(id, cx));
    }
    for id in bodies {
        if !component.is_recursive {
            cx.offer(id);
        } else {
            // The other members are wrappers by now.
            cx.with_function(id, |function, cx| {
                simplify(function, cx);
                run_and_tidy(UNROLL_RECURSION, function, cx);
            });
        }
    }
}

/// Returns the function that holds the body.
fn trim_signature(id: FuncId, cx: &mut Context) -> FuncId {
    let usage = cx.inliner.usage[id];
    let may_split = usage.calls > 0 && cx.module.program.functions[id].traits.origin != Origin::Core;
    let Some(worker) = may_split.then(|| signatures::split(cx.module, id)).flatten() else { return id };
    cx.inliner.usage[worker] = graph::Usage { calls: 1, is_root: false, ..usage };
    cx.effects.share(id, worker);
    cx.offer(id);
    worker
}

fn simplify(function: &mut Function, cx: &mut Context) {
    cx.run(CLEANUP, function);
    function.traits.cold |= function.values.len() > MAX_HOT_VALUES;
    for _ in 0..if function.traits.cold { MAX_ROUNDS_IF_COLD } else { MAX_ROUNDS } {
        let inlined = cx.run(INLINE, function);
        if inlined {
            // A wrapper leaves a call of its worker, which needs no cleanup before it is inlined in turn.
            cx.run(INLINE, function);
        }
        if !(tidy_after(inlined, function, cx)
            | run_and_tidy(MEMORY, function, cx)
            | run_and_tidy(crate::tracks::UNROLL_EARLY, function, cx)
            | run_and_tidy(ESCAPE, function, cx))
        {
            break;
        }
    }
    run_and_tidy(IDLE_LOOPS, function, cx);
    compact(function);
}

fn run_and_tidy(pass: Pass, function: &mut Function, cx: &mut Context) -> bool {
    tidy_after(cx.run(pass, function), function, cx)
}

fn tidy_after(changed: bool, function: &mut Function, cx: &mut Context) -> bool {
    if changed {
        cx.run(CLEANUP, function);
    }
    changed
}

fn finish(function: &mut Function, cx: &mut Context) {
    if cx.run(crate::bigints::WORDS, function) {
        cx.run(INLINE_CORE, function);
        cx.run(CLEANUP, function);
    }
    let is_hot = !function.traits.cold;
    if is_hot && cx.run(HOIST, function) | cx.run(PROMOTE, function) {
        cx.run(CLEANUP, function);
    }
    cx.run(crate::tracks::TRACKS, function);
    compact(function);
    cx.run(INLINE_CORE, function);
    cx.run(LATE_CLEANUP, function);
    run_and_tidy(SWITCHES, function, cx);
    cx.run(SELECTS, function);
    let changed = is_hot && cx.run(EGRAPH, function) | cx.run(crate::BRANCHLESS, function);
    tidy_after(changed | cx.run(FORGET_RANGES, function), function, cx);
    if is_hot {
        cx.run(HOIST, function);
    }
    run_and_tidy(crate::tracks::LOWER_LOOPS, function, cx);
    place(function, cx);
}

/// The copies of an interpreter are many and large, and their loops are tight already.
fn finish_copy(function: &mut Function, cx: &mut Context) {
    cx.run(LATE_CLEANUP, function);
    cx.run(SELECTS, function);
    place(function, cx);
}

fn place(function: &mut Function, cx: &mut Context) {
    cx.run(SINK, function);
    compact(function);
    let heats = heats(function, &Cfg::new(function));
    function.blocks.iter_mut().for_each(|(block, data)| data.heat = heats[block]);
}

/// Removes each `Assume`, so that values that differ only in what is known of them are numbered alike.
fn forget_ranges(function: &mut Function) -> bool {
    let mut replacements = Replacements::default();
    let assumes = function.insts().filter(|(_, inst)| matches!(inst.op, Op::Assume(_)));
    let count = assumes.map(|(value, inst)| replacements.insert(value, inst.args[0])).count();
    replacements.apply(function);
    count > 0
}
