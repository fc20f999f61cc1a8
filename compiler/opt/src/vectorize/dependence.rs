//! Whether the accesses of several iterations may be reordered as the vector loop does: all loads first, then each
//! store for all lanes. What cannot be told now becomes a check at run time.

use super::items::is_item;
use super::plan::{Declined, Plan, Shape, UNIFORM};
use crate::loops::addresses::{accessed_element, address};
use crate::loops::linear::Linear;
use jz_ir::{Block, Function, Op, OrderedMap, OrderedSet, Value};
use rustc_hash::FxHashMap;

const MOST_CHECKS: usize = 24;
const CARRIED: Declined = "an iteration may use an element that an earlier one wrote";

/// An access, a store to the same view with another stride, and the differences of their indices in the first lane at
/// which they meet in some lanes.
pub type Passing = (Value, Value, (i32, i32));

#[derive(Default)]
pub struct Checks {
    /// Distances in bytes, fixed for the loop, that must lie outside these bounds.
    pub distances: OrderedMap<Linear, (i32, i32)>,
    /// Views that must have different buffers. The first is fixed for the loop.
    pub views: OrderedSet<(Value, Value)>,
    pub passing: Vec<Passing>,
}

pub fn analyze(function: &Function, plan: &Plan, lanes: usize) -> Result<Checks, Declined> {
    let is_store = |access: Value| matches!(function.values[access].op, Op::StoreElement(_));
    let size =
        |access: Value| 1i64 << accessed_element(function.values[access].op).map_or(0, |element| element.shift());
    let course = |&access: &Value| {
        let form = address(function, &plan.induction, access)?;
        let step = plan.induction.step(&form)?.as_constant()?;
        Some((form, i64::from(step)))
    };
    let courses: Vec<_> = plan.accesses.iter().map(course).collect();
    let later = later_blocks(function, plan);
    let mut checks = Checks::default();
    for (position, &store) in plan.accesses.iter().enumerate().filter(|&(_, &access)| is_store(access)) {
        for (index, &other) in
            plan.accesses.iter().enumerate().filter(|&(index, &other)| !is_store(other) || index > position)
        {
            if is_item(function, store) != is_item(function, other) {
                continue;
            }
            let (distance, step) = match (&courses[position], &courses[index]) {
                (Some((stored, step)), Some((used, same))) if step == same && step.abs() < 1 << 20 => {
                    (used.clone().minus(stored), *step)
                }
                _ => {
                    let [written, read] = [store, other].map(|access| function.values[access].args[0]);
                    if written == read {
                        checks.passing.push(passing(function, plan, lanes, store, other).ok_or(CARRIED)?);
                        continue;
                    } else if plan.induction.varies(written) || plan.shape(read) != UNIFORM {
                        return Err(CARRIED);
                    }
                    checks.views.insert((written, read));
                    continue;
                }
            };
            // How many iterations after the store the other access may not meet it.
            let follows =
                index > position && later[&plan.homes[&store]] >> block_index(plan, plan.homes[&other]) & 1 != 0;
            let most = lanes as i64 - 1;
            let keeps_order = |lag: &i64| *lag == 0 && is_store(other) && distance.terms.is_empty();
            let lags =
                (if is_store(other) { -most } else { i64::from(!follows) }..=most).filter(|lag| !keeps_order(lag));
            let constant = i64::from(distance.constant);
            let overlap = |lag| (1 - size(other) - lag * step - constant, size(store) - 1 - lag * step - constant);
            let overlaps: Vec<_> = lags.map(overlap).collect();
            if distance.terms.is_empty() {
                let [a, b] = [store, other].map(|access| &function.values[access]);
                let is_mixed = is_store(other) && (a.op != b.op || a.args[..2] != b.args[..2]);
                if is_mixed || overlaps.iter().any(|&(least, most)| least <= 0 && most >= 0) {
                    return Err(CARRIED);
                }
                continue;
            }
            let (least, most) = overlaps.into_iter().reduce(hull).expect("there are at least two lanes");
            let flips = distance.terms[0].1 < 0;
            let (least, most) = if flips { (-most, -least) } else { (least, most) };
            let bounds = i32::try_from(least).ok().zip(i32::try_from(most).ok()).ok_or(CARRIED)?;
            let known = checks
                .distances
                .entry(distance.without_constant().scaled(if flips { -1 } else { 1 }))
                .or_insert(bounds);
            *known = hull(*known, bounds);
        }
    }
    if checks.distances.len() + checks.views.len() + checks.passing.len() > MOST_CHECKS {
        return Err("it would take too many checks that its arrays do not overlap");
    }
    Ok(checks)
}

fn passing(function: &Function, plan: &Plan, lanes: usize, store: Value, other: Value) -> Option<Passing> {
    let [a, b] = [store, other].map(|access| &function.values[access]);
    let is_alike =
        a.args[1] == b.args[1] && plan.shape(a.args[1]) == UNIFORM && accessed_element(a.op) == accessed_element(b.op);
    // The check may come before the guards that the store's index needs, so that index must need no load.
    let is_plain = plan.induction.step(&plan.induction.forms.of(function, a.args[2])).is_some();
    let (Shape::Strided(stored), Shape::Strided(used)) = (plan.shape(a.args[2]), plan.shape(b.args[2])) else {
        return None;
    };
    let [stored, used] = [stored, used].map(|stride| stride * (lanes as i32 - 1));
    let bounds = (stored.min(0) - used.max(0), stored.max(0) - used.min(0));
    (plan.is_flat && is_alike && is_plain && stored != used).then_some((other, store, bounds))
}

fn hull<T: Ord>(a: (T, T), b: (T, T)) -> (T, T) {
    (a.0.min(b.0), a.1.max(b.1))
}

fn block_index(plan: &Plan, block: Block) -> usize {
    plan.blocks.iter().position(|&each| each == block).expect("it is in the loop")
}

/// For each block, a bit for itself and for each that can follow it in the same iteration.
fn later_blocks(function: &Function, plan: &Plan) -> FxHashMap<Block, u64> {
    let mut later = FxHashMap::<Block, u64>::default();
    for (index, &block) in plan.blocks.iter().enumerate().rev() {
        let successors = function.blocks[block].terminator.edges().iter().filter_map(|edge| later.get(&edge.block));
        let bits = if plan.is_flat { successors.fold(1 << index, |bits, more| bits | more) } else { u64::MAX };
        later.insert(block, bits);
    }
    later
}
