//! Sums of products of `i32` values, modulo 2^32: the form in which indices are compared and stepped.

use super::edit::Cursor;
use jz_ir::{Prim, Value};
use smallvec::{SmallVec, smallvec};

/// In order, and not empty.
pub type Factors = SmallVec<[Value; 3]>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    pub constant: i32,
    /// In order of their factors, with no coefficient of zero.
    pub terms: SmallVec<[(Factors, i32); 2]>,
}

impl Linear {
    pub fn constant(constant: i32) -> Self {
        Self { constant, terms: SmallVec::new() }
    }

    pub fn atom(value: Value) -> Self {
        Self { constant: 0, terms: smallvec![(smallvec![value], 1)] }
    }

    pub fn as_constant(&self) -> Option<i32> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn without_constant(&self) -> Self {
        Self { constant: 0, terms: self.terms.clone() }
    }

    /// Whether it is cheap enough to compute anew.
    pub fn is_small(&self) -> bool {
        self.terms.len() <= 8 && self.terms.iter().all(|(factors, _)| factors.len() <= 3)
    }

    fn add_term(&mut self, factors: Factors, coefficient: i32) {
        if factors.is_empty() {
            self.constant = self.constant.wrapping_add(coefficient);
            return;
        }
        match self.terms.binary_search_by(|(known, _)| known.cmp(&factors)) {
            Ok(index) => self.terms[index].1 = self.terms[index].1.wrapping_add(coefficient),
            Err(index) => self.terms.insert(index, (factors, coefficient)),
        }
        self.terms.retain(|(_, coefficient)| *coefficient != 0);
    }

    fn all_terms(&self) -> impl Iterator<Item = (Factors, i32)> + '_ {
        self.terms.iter().cloned().chain([(Factors::new(), self.constant)])
    }

    pub fn plus(mut self, other: &Self) -> Self {
        other.all_terms().for_each(|(factors, coefficient)| self.add_term(factors, coefficient));
        self
    }

    pub fn minus(self, other: &Self) -> Self {
        self.plus(&other.scaled(-1))
    }

    pub fn scaled(&self, factor: i32) -> Self {
        self.times(&Self::constant(factor))
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        for (left, a) in self.all_terms() {
            for (mut factors, b) in other.all_terms() {
                factors.extend_from_slice(&left);
                factors.sort_unstable();
                product.add_term(factors, a.wrapping_mul(b));
            }
        }
        product
    }

    /// Replaces each atom by what `map` gives.
    pub fn substitute(&self, map: impl Fn(Value) -> Self) -> Self {
        let term = |(factors, coefficient): &(Factors, i32)| {
            factors.iter().fold(Self::constant(*coefficient), |product, &factor| product.times(&map(factor)))
        };
        self.terms.iter().fold(Self::constant(self.constant), |sum, each| sum.plus(&term(each)))
    }

    /// The terms that have a factor for which `test` holds, and the rest.
    pub fn partition(&self, test: impl Fn(Value) -> bool) -> (Self, Self) {
        let (with, without) = self.terms.iter().cloned().partition(|(factors, _)| factors.iter().copied().any(&test));
        (Self { constant: 0, terms: with }, Self { constant: self.constant, terms: without })
    }

    /// Added to `base`.
    pub fn emit_after(&self, at: &mut Cursor, base: Value) -> Value {
        let offset = self.emit(at);
        at.prim(Prim::I32Add, &[base, offset])
    }

    /// A power of two that divides all terms is applied once, where an engine makes it part of an address.
    pub fn emit(&self, at: &mut Cursor) -> Value {
        let shift = self.terms.iter().map(|(_, coefficient)| coefficient.trailing_zeros()).min().unwrap_or(0);
        let mut sum = None;
        for (factors, coefficient) in &self.terms {
            let coefficient = coefficient >> shift;
            let product =
                factors[1..].iter().fold(factors[0], |product, &next| at.prim(Prim::I32Mul, &[product, next]));
            sum = Some(match (sum, coefficient) {
                (Some(sum), -1) => at.prim(Prim::I32Sub, &[sum, product]),
                (_, 1) => sum.map_or(product, |sum| at.prim(Prim::I32Add, &[sum, product])),
                _ => {
                    let term = at.with(Prim::I32Mul, product, coefficient.into());
                    sum.map_or(term, |sum| at.prim(Prim::I32Add, &[sum, term]))
                }
            });
        }
        let Some(sum) = sum else { return at.i32(self.constant) };
        let sum = if shift == 0 { sum } else { at.with(Prim::I32Shl, sum, shift.into()) };
        if self.constant == 0 { sum } else { at.with(Prim::I32Add, sum, self.constant.into()) }
    }
}
