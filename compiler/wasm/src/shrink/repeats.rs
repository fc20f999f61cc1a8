//! Finds stretches of code that recur, up to the names of their variables.
//!
//! Places are grouped by their first instruction, and each group is split by the next one, and so on: a walk of the
//! suffix tree to a bounded depth. A variable is compared by the distance to its previous access, as in Baker,
//! "A Theory of Parameterized Pattern Matching".

use crate::code::{Aim, Bodies, Body, Code, Instr};
use jz_ir::{Const, Op, Raw, Ty};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const MAX_LENGTH: u32 = 64;
const MAX_VARIABLES: usize = 12;
const MAX_PARAMS: i32 = 10;
/// With three, Node 20 gives wrong values once it has optimized only some of the functions.
const MAX_RESULTS: i32 = 1;
/// A function's size, its locals, its `end`, its entry among the signatures, and a share of a new signature.
const FUNCTION_BYTES: i32 = 9;
/// About what a constant takes once the frequent ones are pooled.
const MAX_CONSTANT_BYTES: u32 = 5;
/// What a call must save in code that runs often. Engines inline only so many.
const MIN_SAVING_IF_HOT: i32 = 8;
/// The token of what stays where it is.
const BARRIER: u32 = 0;

#[derive(Clone, Copy)]
pub struct Place {
    pub instr: Instr,
    pub body: u32,
    /// Equal for equal instructions; and the same, but for the values of constants.
    tokens: [u32; 2],
    /// How far back its variable was last accessed.
    back: u32,
    /// The first and last places that access its variable.
    extent: (u32, u32),
    /// The top of the stack before it, in [`Text::stacks`].
    stack: u32,
}

/// The instructions of many functions in a row, each function followed by a barrier.
#[derive(Default)]
pub struct Text {
    pub places: Vec<Place>,
    /// Each entry is a type and the entry under it. The first is the empty stack.
    stacks: Vec<(Ty, u32)>,
    tokens: FxHashMap<(Code, Ty), u32>,
}

#[derive(Clone, Copy)]
pub struct Access {
    /// Of the first one.
    pub offset: u32,
    pub is_written: bool,
    /// The stretch surely writes it before anything reads it.
    pub is_defined: bool,
}

/// What all the places of a group have in common.
#[derive(Clone, Default)]
pub struct Stretch {
    pub length: u32,
    /// How many values it takes from the stack, and how many it leaves.
    pub taken: i32,
    pub left: i32,
    pub variables: SmallVec<[Access; MAX_VARIABLES]>,
    nesting: i32,
    bytes: i32,
}

pub struct Repeat {
    pub stretch: Stretch,
    /// In order.
    pub starts: Vec<u32>,
    /// A bit for each variable that the stretch writes and other code reads.
    pub outputs: u32,
    /// A bit for each offset with a constant that differs from place to place.
    pub differing: u64,
    /// The bytes that a function for it would save.
    pub gain: i32,
}

impl Text {
    pub fn add(&mut self, bodies: &Bodies, index: usize) {
        let (body, start) = (&bodies[index], self.places.len() as u32);
        if self.stacks.is_empty() {
            self.stacks.push((Ty::Void, 0));
        }
        let mut extents = vec![(u32::MAX, 0); body.variables.len()];
        let (mut stack, mut open) = (0, Vec::new());
        for (&instr, at) in body.instrs.iter().zip(start..) {
            let (code, mut back) = (instr.code, 0);
            if let Some(extent) = code.variable().map(|variable| &mut extents[variable as usize]) {
                back = if extent.0 == u32::MAX { 0 } else { at - extent.1 };
                *extent = (extent.0.min(at), at);
            }
            let is_movable = instr.aim != Aim::Speed && can_move(bodies, body, code);
            let tokens = if is_movable { self.tokens(body, code) } else { [BARRIER; 2] };
            self.places.push(Place { instr, body: index as u32, tokens, back, extent: (0, 0), stack });
            (0..code.effect().0).for_each(|_| stack = self.stacks[stack as usize].1);
            match code {
                Code::Block(_) | Code::Loop(_) | Code::If(_) => open.push(stack),
                Code::Else => stack = open[open.len() - 1],
                Code::End(_) => stack = open.pop().expect("an open construct"),
                _ => {}
            }
            if code.effect().1 > 0 {
                self.stacks.push((body.result_of(code), stack));
                stack = self.stacks.len() as u32 - 1;
            }
        }
        body.params.iter().for_each(|&param| extents[param as usize].1 = u32::MAX);
        for place in &mut self.places[start as usize..] {
            place.extent = place.instr.code.variable().map_or((0, 0), |variable| extents[variable as usize]);
        }
        let last = self.places[self.places.len() - 1];
        self.places.push(Place { tokens: [BARRIER; 2], stack, instr: last.instr.with(Code::Trap), ..last });
    }

    fn tokens(&mut self, body: &Body, code: Code) -> [u32; 2] {
        let ty = code.variable().map_or(Ty::Void, |variable| body.variables[variable as usize].ty);
        let mut token = |key| {
            let next = self.tokens.len() as u32 + 1;
            *self.tokens.entry(key).or_insert(next)
        };
        let exact = token((code.renamed(|_| 0), ty));
        [
            exact,
            if let Code::Const(constant) = code { token((Code::Pooled(Const::I32(0)), constant.ty())) } else { exact },
        ]
    }

    pub fn code(&self, at: u32) -> Code {
        self.places[at as usize].instr.code
    }

    /// The types of the top values of the stack before a place, from the lowest.
    pub fn stack_types(&self, at: u32, count: i32) -> Vec<Ty> {
        let entries =
            std::iter::successors(Some(self.places[at as usize].stack), |&it| Some(self.stacks[it as usize].1));
        let mut types: Vec<_> = entries.take(count as usize).map(|entry| self.stacks[entry as usize].0).collect();
        types.reverse();
        types
    }

    /// A bit for each variable that the stretch at `start` writes and does not have to itself.
    pub fn outputs(&self, stretch: &Stretch, start: u32) -> u32 {
        let is_output = |access: &Access| {
            let (first, last) = self.places[(start + access.offset) as usize].extent;
            access.is_written && (first < start || last >= start + stretch.length)
        };
        stretch.variables.iter().rev().fold(0, |mask, access| mask << 1 | u32::from(is_output(access)))
    }

    /// The best repeat on each edge of the suffix tree. With `any_constants`, constants may differ.
    pub fn repeats(&self, any_constants: bool, found: &mut Vec<Repeat>) {
        let key = |at: u32, length: u32| {
            let place = &self.places[at as usize];
            u64::from(place.tokens[usize::from(any_constants)]) << 32
                | u64::from(if place.back > length { 0 } else { place.back })
        };
        let can_start = |&at: &u32| key(at, 0) != 0;
        let mut order: Vec<_> = (0..self.places.len() as u32).filter(can_start).map(|start| (0, start)).collect();
        let mut pending = vec![(0..order.len(), Stretch::default())];
        let mut starts = Vec::new();
        while let Some((range, mut stretch)) = pending.pop() {
            let (group, mut best) = (&mut order[range.clone()], None::<Repeat>);
            while group.len() > 1 {
                let least = best.as_ref().map_or(0, |best| best.gain);
                if stretch.nesting == 0 && stretch.length > 1 && self.most_gain(&stretch, group.len()) > least {
                    starts.clear();
                    starts.extend(group.iter().map(|member| member.1));
                    let is_news = |repeat: &Repeat| repeat.gain > least && any_constants == (repeat.differing != 0);
                    best = self.price(&stretch, &starts).filter(is_news).or(best);
                }
                group.iter_mut().for_each(|member| member.0 = key(member.1 + stretch.length, stretch.length));
                if group.iter().all(|member| member.0 == group[0].0) {
                    if self.extend(&mut stretch, group[0].1) {
                        continue;
                    }
                    break;
                }
                group.sort_unstable();
                let mut next = range.start;
                for part in group.chunk_by(|a, b| a.0 == b.0) {
                    next += part.len();
                    if part.len() > 1
                        && let mut longer = stretch.clone()
                        && self.extend(&mut longer, part[0].1)
                    {
                        pending.push((next - part.len()..next, longer));
                    }
                }
                break;
            }
            found.extend(best);
        }
    }

    /// Adds the next instruction to the stretch at `start`, if a function can hold it.
    fn extend(&self, stretch: &mut Stretch, start: u32) -> bool {
        let place = &self.places[(start + stretch.length) as usize];
        let code = place.instr.code;
        let leaves = match code {
            Code::Br(depth) | Code::BrIf(depth) => depth as i32 >= stretch.nesting,
            Code::Else | Code::End(_) | Code::Trap => stretch.nesting == 0,
            _ => false,
        };
        if leaves || place.tokens[0] == BARRIER || stretch.length == MAX_LENGTH {
            return false;
        }
        if let Some(variable) = code.variable() {
            let is_written = code.written().is_some();
            let is_same = |access: &&mut Access| self.code(start + access.offset).variable() == Some(variable);
            if let Some(access) = stretch.variables.iter_mut().find(is_same) {
                access.is_written |= is_written;
            } else if stretch.variables.len() == MAX_VARIABLES {
                return false;
            } else {
                let is_defined = is_written && stretch.nesting == 0;
                stretch.variables.push(Access { offset: stretch.length, is_written, is_defined });
            }
        }
        let (pops, pushes) = code.effect();
        if stretch.nesting == 0 {
            stretch.taken += (pops - stretch.left).max(0);
            stretch.left = (stretch.left - pops).max(0);
        }
        stretch.nesting += code.nesting();
        stretch.left += if stretch.nesting == 0 { pushes } else { 0 };
        stretch.bytes += pooled_bytes(code);
        stretch.length += 1;
        true
    }

    fn most_gain(&self, stretch: &Stretch, count: usize) -> i32 {
        let inputs = stretch.variables.iter().filter(|access| !access.is_written).count() as i32;
        (stretch.bytes - 2 - 2 * inputs).saturating_mul(count as i32) - stretch.bytes - FUNCTION_BYTES
    }

    /// The best way to share the stretch among some of the places.
    fn price(&self, stretch: &Stretch, starts: &[u32]) -> Option<Repeat> {
        const MAX_TRIES: usize = 3;
        let mut masks = SmallVec::<[u32; MAX_TRIES]>::new();
        for &start in starts {
            let mask = self.outputs(stretch, start);
            if masks.len() < MAX_TRIES
                && !masks.contains(&mask)
                && stretch.left + mask.count_ones() as i32 <= MAX_RESULTS
            {
                masks.push(mask);
            }
        }
        masks.into_iter().filter_map(|outputs| self.price_with(stretch, starts, outputs)).max_by_key(|it| it.gain)
    }

    pub fn price_with(&self, stretch: &Stretch, starts: &[u32], outputs: u32) -> Option<Repeat> {
        let inputs = stretch.inputs(outputs).count() as i32;
        let moves = inputs + outputs.count_ones() as i32;
        let saving = stretch.bytes - 2 - 2 * moves;
        let mut free_from = 0;
        let suits = |&start: &u32| {
            let end = start + stretch.length;
            let suits = start >= free_from
                && saving >= if self.places[start as usize].instr.aim == Aim::Size { 1 } else { MIN_SAVING_IF_HOT }
                && self.outputs(stretch, start) & !outputs == 0;
            free_from = if suits { end } else { free_from };
            suits
        };
        let starts: Vec<_> = starts.iter().copied().filter(suits).collect();
        let (&first, others) = starts.split_first().filter(|(_, others)| !others.is_empty())?;
        let (mut differing, mut saving) = (0u64, saving);
        for offset in (0..stretch.length).filter(|&offset| matches!(self.code(first + offset), Code::Const(_))) {
            let token = |start: u32| self.places[(start + offset) as usize].tokens[0];
            if others.iter().any(|&other| token(other) != token(first)) {
                differing |= 1 << offset;
                saving -= pooled_bytes(self.code(first + offset));
            }
        }
        if saving < MIN_SAVING_IF_HOT && starts.iter().any(|&start| self.places[start as usize].instr.aim != Aim::Size)
        {
            return None;
        }
        let params = stretch.taken + inputs + differing.count_ones() as i32;
        let function = FUNCTION_BYTES + stretch.bytes + 2 * (stretch.taken + outputs.count_ones() as i32) + params / 2;
        let gain = saving * starts.len() as i32 - function;
        (gain > 0 && params <= MAX_PARAMS).then(|| Repeat {
            stretch: stretch.clone(),
            starts,
            outputs,
            differing,
            gain,
        })
    }
}

impl Stretch {
    /// The indices of the variables whose values it needs, given those that it must give back.
    pub fn inputs(&self, outputs: u32) -> impl Iterator<Item = usize> + '_ {
        let is_input = move |&index: &usize| {
            let Access { is_written, is_defined, .. } = self.variables[index];
            !is_written || !is_defined && outputs >> index & 1 != 0
        };
        (0..self.variables.len()).filter(is_input)
    }
}

fn pooled_bytes(code: Code) -> i32 {
    code.bytes().min(MAX_CONSTANT_BYTES) as i32
}

/// A call in between would add a frame to every level of a recursion.
fn can_move(bodies: &Bodies, body: &Body, code: Code) -> bool {
    match code {
        Code::Run(Op::Call(callee), ..) => !(body.is_recursive && bodies[&callee].is_recursive),
        Code::Run(Op::Raw(Raw::CallTable) | Op::CallHost(_), ..) => !body.is_recursive,
        Code::Run(Op::Raw(Raw::FrameSize), ..) | Code::TailCall(..) | Code::Return | Code::BrTable(_) => false,
        _ => true,
    }
}
