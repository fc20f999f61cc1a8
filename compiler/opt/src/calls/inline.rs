//! Inlining, from the leaves of the call graph up: a callee is already as small as it will get.
//!
//! V8 cannot switch to optimized code in the middle of a call. A loop is therefore better off in a function that returns
//! now and then, and is inlined only where that is cheap or lets an allocation disappear.

use super::graph::{Usage, callees};
use crate::Context;
use crate::edit::heats;
use crate::memory::alias::root;
use cranelift_entity::SecondaryMap;
use jz_ir::cfg::Cfg;
use jz_ir::loops::Loops;
use jz_ir::{
    Block, BlockData, Edge, FuncId, Function, Heat, Inst, Kind, Level, Op, Origin, Pos, Prim, Terminator, Ty, Value,
};

/// A caller stops growing here, except by callees that are no larger than their call.
const MAX_CALLER: usize = 3000;
/// The size of all copies of an ordinary callee together. A parser calls some functions from hundreds of places.
const MAX_COPIES: usize = 4000;
/// The most that a function grows by copies of itself.
const MAX_UNROLLED: usize = 100;

/// What decides whether a function is inlined.
#[derive(Clone, Copy)]
struct Profile {
    size: usize,
    has_loops: bool,
    /// It returns a new object.
    constructs: bool,
    /// A bit for each parameter that is only loaded from and stored to.
    local_params: u32,
    /// Core code whose effect is only known as a whole, so that it is inlined after the passes that need to know.
    is_opaque: bool,
}

/// What the inliner knows of the module's functions.
#[derive(Default)]
pub struct Inliner {
    pub usage: SecondaryMap<FuncId, Usage>,
    /// Only for functions that may be inlined.
    profiles: SecondaryMap<FuncId, Option<Profile>>,
}

fn size_of(function: &Function, block: Block) -> usize {
    let data = &function.blocks[block];
    let weight = |inst: &Inst| match inst.op {
        Op::Const(_) | Op::Assume(_) => 0,
        Op::Prim(Prim::BoxQuiet | Prim::BoxRef | Prim::UnboxF64 | Prim::UnboxRef | Prim::NumberOrNan) => 0,
        Op::Call(_) | Op::CallIndirect | Op::New(_) | Op::NewEnv | Op::NewStorage => 2 + inst.args.len() / 2,
        _ => 1,
    };
    data.insts.iter().map(|&inst| weight(&function.values[inst])).sum::<usize>() + data.terminator.edges().len() / 2
}

impl Inliner {
    /// Lets callers inline a function, which must be compact and must not be recursive.
    pub fn offer(&mut self, id: FuncId, function: &Function) {
        let cfg = Cfg::new(function);
        let heats = heats(function, &cfg);
        let (mut local_params, mut constructs) = (u32::MAX, false);
        let mut escape = |value: Value| local_params &= !1u32.unbounded_shl(root(function, value).as_u32());
        for data in
            cfg.order.iter().filter(|&&block| heats[block] == Heat::Normal).map(|&block| &function.blocks[block])
        {
            for inst in data.insts.iter().map(|&inst| &function.values[inst]) {
                let is_local =
                    matches!(inst.op, Op::Load(_) | Op::Store(_) | Op::LoadKeyed(_) | Op::StoreKeyed(_) | Op::Prim(_));
                inst.args.iter().skip(is_local.into()).for_each(|&arg| escape(arg));
            }
            data.terminator.uses().for_each(&mut escape);
            constructs |= data.terminator.uses().any(|value| function.values[root(function, value)].op.allocates());
        }
        let is_raw = |op| {
            matches!(op, Op::LoadGlobal(_) | Op::StoreGlobal(_)) || matches!(op, Op::Raw(raw) if !raw.is_removable())
        };
        let writes = |op: Op| !op.is_removable() && function.traits.quiet;
        let profile = Profile {
            size: cfg
                .order
                .iter()
                .map(|&block| size_of(function, block) >> u32::from(heats[block] > Heat::Normal))
                .sum(),
            has_loops: cfg.has_cycle,
            constructs,
            local_params,
            is_opaque: function.traits.origin == Origin::Core
                && function.insts().any(|(_, inst)| is_raw(inst.op) || writes(inst.op)),
        };
        self.profiles[id] = Some(profile).filter(|_| !function.traits.cold);
    }

    /// Counts the calls in a copy of the callee, in place of one call of it.
    fn note_inlined(&mut self, id: FuncId, callee: &Function) {
        let usage = &mut self.usage[id];
        usage.calls = usage.calls.saturating_sub(1);
        if usage.calls > 0 || usage.is_root {
            callees(callee).for_each(|inner| self.usage[inner].calls += 1);
        }
    }
}

struct Site<'a> {
    call: &'a Inst,
    heat: Heat,
    /// In a loop, or in a function that is called from one.
    is_hot: bool,
    caller_size: usize,
}

/// Which calls a run of the inliner considers.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Early,
    /// Only opaque core functions.
    Late,
}

/// The callee and its size, if it is to be inlined.
fn choose(function: &Function, cx: &Context, stage: Stage, site: &Site) -> Option<(FuncId, usize)> {
    let Op::Call(id) = site.call.op else { return None };
    let (profile, usage, traits) =
        (cx.inliner.profiles[id]?, cx.inliner.usage[id], cx.module.program.functions[id].traits);
    let is_core = traits.origin == Origin::Core;
    let is_for_size = cx.settings.level == Level::Os || site.heat > Heat::Normal || function.traits.cold;
    if stage == Stage::Early && profile.is_opaque && function.traits.origin != Origin::Core
        || stage == Stage::Late && !is_core
    {
        return None;
    }
    let is_local = |(index, &arg): (usize, &Value)| {
        let is_indexed = |layout| cx.module.layouts[layout].kind == Kind::ARRAY && profile.has_loops;
        profile.local_params.unbounded_shr(index as u32) & 1 != 0
            && match function.values[root(function, arg)].op {
                Op::New(layout) => !is_indexed(layout),
                op => op == Op::NewEnv,
            }
    };
    let frees = site.call.args.iter().enumerate().any(is_local) || profile.constructs && !profile.has_loops;
    let is_only = usage.calls <= 1 && !usage.is_root;
    let call_size = 3 + site.call.args.len() / 2;
    let scale = if cx.settings.level == Level::O3 { 2 } else { 1 };
    let is_hot_loop = profile.has_loops && site.is_hot && traits.origin == Origin::User;
    let limit = match () {
        _ if traits.shared => call_size,
        _ if traits.inline && site.caller_size < 8 * MAX_CALLER && (!is_for_size || is_only) => usize::MAX,
        _ if site.caller_size > MAX_CALLER * scale => call_size,
        _ if is_only && cx.settings.level == Level::Os && (!is_hot_loop || frees) => MAX_CALLER,
        _ if is_for_size => {
            if is_only {
                16
            } else {
                call_size
            }
        }
        _ if is_core => {
            if site.is_hot {
                16
            } else {
                call_size
            }
        }
        _ if profile.has_loops && !(frees && site.is_hot) => {
            if site.is_hot {
                40 * scale
            } else {
                call_size
            }
        }
        // A function of `Math` stays whole, so that a vector loop can call its vector form.
        _ if is_only && !(traits.shared && site.is_hot && cx.effects.of_function(id).is_pure()) => 800,
        _ if frees => scale * if site.is_hot { 200 } else { 30 },
        _ => scale * if site.is_hot { (MAX_COPIES / usage.calls.max(1) as usize).clamp(10, 60) } else { 10 },
    };
    (profile.size <= limit.max(call_size)).then_some((id, profile.size))
}

/// Inlines the calls that are in the function now.
pub fn run(function: &mut Function, cx: &mut Context, stage: Stage) -> bool {
    let is_hot = cx.current.is_some_and(|id| cx.inliner.usage[id].is_hot);
    if !callees(function).any(|id| cx.inliner.profiles[id].is_some()) {
        return false;
    }
    let cfg = Cfg::new(function);
    let (heats, loops) = (heats(function, &cfg), Loops::of(&cfg));
    let mut caller_size = cfg.order.iter().map(|&block| size_of(function, block)).sum();
    // The deepest loops get the budget first.
    let mut blocks = cfg.order;
    blocks.sort_by_key(|&block| std::cmp::Reverse(loops.depth(block)));
    let mut changed = false;
    for block in blocks {
        let is_hot = is_hot || loops.depth(block) > 0;
        // Backwards, so that each split moves few instructions.
        for index in (0..function.blocks[block].insts.len()).rev() {
            let call = &function.values[function.blocks[block].insts[index]];
            if let Some((id, size)) =
                choose(function, cx, stage, &Site { call, heat: heats[block], is_hot, caller_size })
            {
                let callee = &cx.module.program.functions[id];
                splice(function, block, index, callee, cx.module.program.trace.as_mut());
                cx.inliner.note_inlined(id, callee);
                (caller_size, changed) = (caller_size + size, true);
            }
        }
    }
    changed
}

/// Inlines a small function into itself once, which halves its calls.
pub fn unroll_recursion(function: &mut Function, cx: &mut Context) -> bool {
    let size: usize = function.blocks.keys().map(|block| size_of(function, block)).sum();
    let calls = callees(function).filter(|&id| Some(id) == cx.current).count();
    let is_for_speed = matches!(cx.settings.level, Level::O2 | Level::O3) && !function.traits.cold;
    if !is_for_speed || function.traits.origin != Origin::User || !(1..=MAX_UNROLLED).contains(&(size * calls)) {
        return false;
    }
    let body = function.clone();
    for (block, data) in &body.blocks {
        for (index, &inst) in data.insts.iter().enumerate().rev() {
            if Some(body.values[inst].op) == cx.current.map(Op::Call) {
                splice(function, block, index, &body, cx.module.program.trace.as_mut());
            }
        }
    }
    true
}

/// Replaces the call at `index` of the block by a copy of the callee.
fn splice(
    function: &mut Function,
    block: Block,
    index: usize,
    callee: &Function,
    mut trace: Option<&mut jz_ir::Trace>,
) {
    let data = &mut function.blocks[block];
    let insts = data.insts.split_off(index + 1);
    let (call, heat) = (data.insts.pop().expect("the call is there"), data.heat);
    let (terminator, handler) = match std::mem::take(&mut data.terminator) {
        Terminator::Check(edges) if insts.is_empty() => (Terminator::Jump(edges[0].clone()), Some(edges[1].clone())),
        terminator => (terminator, None),
    };
    let Inst { args, pos, ty, .. } = function.values[call].clone();
    function.values[call] = Inst { op: Op::Param, args: Default::default(), ty, pos };
    let params = if ty == Ty::Void { Vec::new() } else { vec![call] };
    let after = function.blocks.push(BlockData { params, insts, terminator, heat });

    let (first_value, first_block) = (function.values.len() as u32, function.blocks.len() as u32);
    let copy_of = |value: Value| Value::from_u32(value.as_u32() + first_value);
    function.values.reserve(callee.values.len());
    function.blocks.reserve(callee.blocks.len());
    for inst in callee.values.values() {
        let args = jz_ir::map_values(&inst.args, copy_of);
        let pos = match &mut trace {
            Some(trace) if inst.op.may_throw() => trace.inline(inst.pos, pos),
            _ if inst.pos == Pos::NONE => pos,
            _ => inst.pos,
        };
        function.values.push(Inst { args, pos, ..*inst });
    }
    for data in callee.blocks.values() {
        let mut terminator = data.terminator.clone();
        terminator.map_uses(copy_of);
        terminator
            .edges_mut()
            .iter_mut()
            .for_each(|edge| edge.block = Block::from_u32(edge.block.as_u32() + first_block));
        if let Terminator::Return(result) = terminator {
            terminator = Terminator::Jump(Edge::new(after, result.as_slice()));
        }
        let [params, insts] =
            [&data.params, &data.insts].map(|values| values.iter().map(|&value| copy_of(value)).collect());
        function.blocks.push(BlockData { params, insts, terminator, heat: data.heat.max(heat) });
    }
    function.blocks[block].terminator = Terminator::Jump(Edge { block: Block::from_u32(first_block), args });
    if let Some(handler) = handler {
        (first_block..function.blocks.len() as u32).for_each(|copy| watch(function, Block::from_u32(copy), &handler));
    }
}

/// Gives each instruction of the block that may throw, and has no handler of its own, a `Check` for `handler`.
fn watch(function: &mut Function, block: Block, handler: &Edge) {
    let data = &function.blocks[block];
    let unwatched = data.insts.len() - usize::from(matches!(data.terminator, Terminator::Check(_)));
    for index in (0..unwatched).rev() {
        if function.values[function.blocks[block].insts[index]].op.may_throw() {
            let data = &mut function.blocks[block];
            let (insts, terminator) = (data.insts.split_off(index + 1), std::mem::take(&mut data.terminator));
            let rest = BlockData { params: Vec::new(), insts, terminator, heat: data.heat };
            function.blocks[block].terminator = Terminator::check(function.blocks.push(rest), handler.clone());
        }
    }
}
