//! Branches on which of a type's receivers a value is.

use super::builder::Builder;
use super::operand::{Operand, Repr};
use crate::analysis::objects::ENV;
use crate::analysis::properties::Receiver;
use jz_ir::{Block, Datum, Field, Heat, Kind, Prim, Terminator, Value};
use std::collections::BTreeMap;

impl Builder<'_> {
    /// Returns a block for each distinct plan, in which the operand is a receiver with that plan.
    pub fn dispatch<P: Copy + PartialEq>(&mut self, operand: Operand, cases: &[(Receiver, P)]) -> Vec<(P, Block)> {
        let is_uniform = |cases: &[(Receiver, P)]| cases.iter().all(|case| case.1 == cases[0].1);
        if is_uniform(cases) {
            return cases.first().map(|case| (case.1, self.block)).into_iter().collect();
        }
        let mut blocks: Vec<(P, Block)> = Vec::new();
        for &(_, plan) in cases {
            if blocks.iter().all(|known| known.0 != plan) {
                blocks.push((plan, self.new_block(Heat::Normal)));
            }
        }
        let block_of = |plan| blocks.iter().find(|known| known.0 == plan).expect("each plan has a block").1;
        let mut rest = cases.to_vec();
        // A number has no kind to load, so it goes first.
        rest.sort_by_key(|case| case.0 != Receiver::Primitive(Kind::NUMBER));
        let mut rest = &rest[..];
        while let [(Receiver::Primitive(kind), plan), others @ ..] = rest
            && !is_uniform(rest)
        {
            let (is_kind, next) = (self.is_primitive(operand, *kind), self.new_block(Heat::Normal));
            self.terminate(Terminator::branch(is_kind, block_of(*plan), next));
            self.block = next;
            rest = others;
        }
        if is_uniform(rest) {
            self.terminate(Terminator::Jump(block_of(rest[0].1).into()));
        } else {
            let runs: Vec<_> =
                self.layout_runs(rest).into_iter().map(|(first, plan)| (first, block_of(plan))).collect();
            let object = self.get(operand, Repr::Ref);
            let layout = self.load(Field::Layout, object);
            self.bisect(layout, &runs);
        }
        blocks
    }

    /// The operand must not be a number, unless that is the kind asked for.
    pub fn is_primitive(&mut self, operand: Operand, kind: Kind) -> Value {
        match kind {
            Kind::NUMBER => {
                let value = self.get(operand, Repr::Any);
                self.prim(Prim::IsNumber, &[value])
            }
            Kind::UNDEFINED => self.is_same(operand, Datum::Undefined),
            Kind::NULL => self.is_same(operand, Datum::Null),
            _ => {
                let cell = self.get(operand, Repr::Ref);
                let actual = self.load(Field::Kind, cell);
                self.prim_with(Prim::I32Eq, actual, kind.0.into())
            }
        }
    }

    /// The objects' plans as runs of layouts, each by its first. A pool stands for all layouts of its family.
    pub fn layout_runs<P: Copy + PartialEq>(&self, cases: &[(Receiver, P)]) -> Vec<(u32, P)> {
        let (objects, layouts) = (&self.emitter.analysis.objects, &self.emitter.layouts);
        let (pools, singles): (Vec<_>, Vec<_>) = cases
            .iter()
            .filter_map(
                |&(receiver, plan)| if let Receiver::Object(object) = receiver { Some((object, plan)) } else { None },
            )
            // Inference can mix environments with values, but no value is one.
            .filter(|&(object, _)| objects[object].kind != ENV)
            .partition(|&(object, _)| objects[object].members().is_some());
        let mut starts = BTreeMap::new();
        for &(pool, plan) in &pools {
            let family = layouts.of_family(objects[pool].family());
            let resumptions = singles.iter().map(|&(object, _)| layouts.of(object).as_u32() + 1).chain([family.start]);
            starts.extend(resumptions.filter(|first| family.contains(first)).map(|first| (first, plan)));
        }
        starts.extend(singles.iter().map(|&(object, plan)| (layouts.of(object).as_u32(), plan)));
        let mut runs: Vec<_> = starts.into_iter().collect();
        runs.dedup_by_key(|run| run.1);
        runs
    }

    /// Jumps to the block of the last run that starts at or below the selector.
    pub fn bisect(&mut self, selector: Value, runs: &[(u32, Block)]) {
        if runs.len() <= 1 {
            return self.terminate(runs.first().map_or(Terminator::Unreachable, |run| Terminator::Jump(run.1.into())));
        }
        let (low, high) = runs.split_at(runs.len() / 2);
        let is_low = self.prim_with(Prim::I32LtU, selector, high[0].0 as i32);
        let above = self.require(is_low, Heat::Normal);
        self.bisect(selector, low);
        self.block = above;
        self.bisect(selector, high);
    }

    /// Returns a block for each kind, in which the number is that kind.
    pub fn dispatch_on_kind(&mut self, number: Operand, kinds: &[Kind]) -> Vec<(Kind, Block)> {
        if kinds.len() <= 1 {
            return kinds.iter().map(|&kind| (kind, self.block)).collect();
        }
        let blocks: Vec<_> = kinds.iter().map(|&kind| (kind, self.new_block(Heat::Normal))).collect();
        let selector = self.int32_of(number);
        self.bisect(selector, &blocks.iter().map(|&(kind, block)| (kind.0.into(), block)).collect::<Vec<_>>());
        blocks
    }
}
