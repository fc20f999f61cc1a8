//! Tables over the values and blocks of a function. Each is made at its full size, as growing one costs more than using it.

use crate::cfg::Cfg;
use crate::{Block, Function, Value};
use cranelift_entity::{EntityRef, SecondaryMap};

/// A table with room for `count` keys, in which every key has the value.
pub fn filled<K: EntityRef, T: Clone>(count: usize, value: T) -> SecondaryMap<K, T> {
    let mut table = SecondaryMap::with_default(value);
    table.resize(count);
    table
}

pub fn value_table<T: Clone + Default>(function: &Function) -> SecondaryMap<Value, T> {
    filled(function.values.len(), T::default())
}

pub fn block_table<T: Clone + Default>(function: &Function) -> SecondaryMap<Block, T> {
    filled(function.blocks.len(), T::default())
}

/// The arguments that each block parameter receives.
#[derive(Default)]
pub struct Sources {
    arguments: Vec<Value>,
    /// Each parameter's part of them, from start to end.
    parts: SecondaryMap<Value, (u32, u32)>,
}

impl Sources {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        if cfg.order[1..].iter().all(|&block| function.blocks[block].params.is_empty()) {
            return Self::default();
        }
        let mut passed = Vec::with_capacity(2 * cfg.order.len());
        for &block in &cfg.order {
            for edge in function.blocks[block].terminator.edges().iter().filter(|edge| !edge.args.is_empty()) {
                passed.extend(function.blocks[edge.block].params.iter().zip(&edge.args).map(|(&a, &b)| (a, b)));
            }
        }
        // A counting sort. Until a parameter has its part, the start is past the end and the end is its count.
        let (mut parts, mut total) = (value_table::<(u32, u32)>(function), 0);
        passed.iter().for_each(|&(param, _)| parts[param] = (u32::MAX, parts[param].1 + 1));
        let mut arguments = vec![Value::from_u32(0); passed.len()];
        for (param, argument) in passed {
            let (start, end) = &mut parts[param];
            if *start == u32::MAX {
                (*start, *end, total) = (total, total, total + *end);
            }
            arguments[*end as usize] = argument;
            *end += 1;
        }
        Self { arguments, parts }
    }

    /// Empty for anything but a parameter of a block other than the entry.
    #[inline]
    pub fn of(&self, value: Value) -> &[Value] {
        let (start, end) = self.parts[value];
        &self.arguments[start as usize..end as usize]
    }

    /// The roots, and all that they depend on.
    pub fn dependencies(&self, function: &Function, mut roots: Vec<Value>) -> SecondaryMap<Value, bool> {
        let mut is_needed = value_table(function);
        roots.iter().for_each(|&root| is_needed[root] = true);
        while let Some(value) = roots.pop() {
            let inst = &function.values[value];
            for &input in if inst.args.is_empty() { self.of(value) } else { &inst.args } {
                if !std::mem::replace(&mut is_needed[input], true) {
                    roots.push(input);
                }
            }
        }
        is_needed
    }
}
