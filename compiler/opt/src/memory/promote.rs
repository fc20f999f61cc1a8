//! Keeps a global, variable or field in a value for the length of a loop that changes it.
//!
//! Stores stay, so memory is always current and no exit needs repair; what goes is the wait for each load. Where a cold
//! block may change the place in some other way, it is loaded again there.

use super::alias::{Part, Place};
use super::hoist::{certain_insts, has_cycle, is_safe};
use crate::Context;
use crate::edit::{heats, homes};
use crate::effects::Location;
use crate::loops::graph::Graph;
use cranelift_entity::SecondaryMap;
use jz_ir::ssa::{self, Replacements, Variable, Variables};
use jz_ir::{Block, Function, Heat, Inst, OrderedMap, Terminator, Value};

/// For one loop.
const MAX_PLACES: usize = 24;

#[derive(Default)]
struct Promoter {
    variables: Variables,
    /// Loads that take the variable's value at the start of their block.
    deferred: Vec<(Value, Variable, Block)>,
    replacements: Replacements,
}

pub fn run(function: &mut Function, cx: &mut Context) -> bool {
    if !super::is_managed(function) || !has_cycle(function) {
        return false;
    }
    let graph = Graph::canonical(function);
    let (homes, heats) = (homes(function, &graph.cfg), heats(function, &graph.cfg));
    let (mut promoter, mut changed) = (Promoter::default(), false);
    // Outermost first, so that a place stays in its value for as long as it can.
    for (id, data) in graph.loops.loops.iter().rev() {
        let Some(preheader) = graph.preheader(id) else { continue };
        let (certain, heat) = (certain_insts(function, cx, &graph, id), heats[data.header]);
        let mut places = OrderedMap::default();
        for &value in
            data.blocks.iter().filter(|&&block| heats[block] <= heat).flat_map(|&block| &function.blocks[block].insts)
        {
            let inst = &function.values[value];
            if Location::read_by(inst.op).is_some()
                && places.len() < MAX_PLACES
                && inst.args.iter().all(|&arg| !graph.loops.contains(id, homes[arg]))
                && (is_safe(function, cx.module, value) || certain.contains(&value))
                && let Some(place @ Place { part: Part::Global(_) | Part::Field(_), .. }) = Place::of(function, inst)
            {
                places.entry(place).or_insert_with(|| inst.clone());
            }
        }
        for (place, load) in places {
            if is_promotable(function, cx, &place, &data.blocks, &heats, heat) {
                promoter.promote(function, cx, (&place, &load), preheader, &data.blocks);
                changed = true;
            }
        }
    }
    if changed {
        for (load, variable, block) in promoter.deferred {
            promoter.replacements.insert(load, promoter.variables.at_start(function, &graph.cfg, variable, block));
        }
        promoter.replacements.apply(function);
        ssa::remove_redundant_params(function, &graph.cfg);
    }
    changed
}

#[derive(PartialEq)]
enum Touch {
    Load,
    Store,
    /// It may or may not change the place.
    Clobber,
}

fn touch(function: &Function, cx: &Context, place: &Place, inst: &Inst) -> Option<Touch> {
    match (Place::of(function, inst), Location::written_by(inst.op).is_some()) {
        (Some(other), is_store) if other == *place => Some(if is_store { Touch::Store } else { Touch::Load }),
        (Some(other), is_store) => (is_store && other.may_alias(place, cx.module, function)).then_some(Touch::Clobber),
        (None, _) => (!inst.op.is_pure() && place.is_written_by(&cx.effects.of(inst))).then_some(Touch::Clobber),
    }
}

fn is_promotable(
    function: &Function,
    cx: &Context,
    place: &Place,
    blocks: &[Block],
    heats: &SecondaryMap<Block, Heat>,
    loop_heat: Heat,
) -> bool {
    blocks.iter().all(|&block| {
        let data = &function.blocks[block];
        let clobbers = |&inst: &Value| touch(function, cx, place, &function.values[inst]) == Some(Touch::Clobber);
        match heats[block] > loop_heat {
            // Nothing can follow a watched instruction in its block.
            true => !(matches!(data.terminator, Terminator::Check(_)) && data.insts.last().is_some_and(clobbers)),
            false => !data.insts.iter().any(clobbers),
        }
    })
}

impl Promoter {
    fn promote(
        &mut self,
        function: &mut Function,
        cx: &Context,
        (place, load): (&Place, &Inst),
        preheader: Block,
        blocks: &[Block],
    ) {
        let variable = self.variables.declare(load.ty);
        let reload = |function: &mut Function, block| function.append(block, load.op, &load.args, load.ty, load.pos);
        self.variables.define(variable, preheader, reload(function, preheader));
        for &block in blocks {
            for value in std::mem::take(&mut function.blocks[block].insts) {
                let touch = touch(function, cx, place, &function.values[value]);
                if touch != Some(Touch::Load) {
                    function.blocks[block].insts.push(value);
                }
                match (touch, self.variables.local(variable, block)) {
                    (Some(Touch::Load), Some(current)) => self.replacements.insert(value, current),
                    (Some(Touch::Load), None) => self.deferred.push((value, variable, block)),
                    (Some(Touch::Store), _) => {
                        let args = &function.values[value].args;
                        self.variables.define(variable, block, args[args.len() - 1]);
                    }
                    (Some(Touch::Clobber), _) => self.variables.define(variable, block, reload(function, block)),
                    (None, _) => {}
                }
            }
        }
    }
}
