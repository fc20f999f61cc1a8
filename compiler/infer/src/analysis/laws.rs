//! The laws that the fixpoint needs of types: a join covers both sides in any order, and widening ends.

use super::Analysis;
use crate::types::*;
use jz_ir::{Datum, Range, WellKnown};

/// Small types of every sort, and the unions of pairs of them.
fn samples(analysis: &mut Analysis) -> Vec<Type> {
    let mut types = [0, UNDEFINED, NULL, TRUE, HOLE, BIGINT, ANY_NAME, ANY_STRING, FRESH_SYMBOL].map(Type::of).to_vec();
    types.extend([0.0, -0.0, 1.0, 7.0, 0.5, -1.0, 40.0, 4e9, f64::NAN, f64::INFINITY].map(Type::number));
    types.push(Type::numbers(Range::int32()));
    let strings = ["x", "length", "1"].map(|text| Datum::String(analysis.program.heap.strings.intern(text)));
    let objects = [WellKnown::ObjectPrototype, WellKnown::ArrayPrototype].map(|object| Datum::Object(object.id()));
    types.extend(strings.into_iter().chain(objects).map(|datum| analysis.datum_type(datum)));
    let pairs: Vec<_> = types.iter().zip(types.iter().cycle().skip(11)).map(|(&a, &b)| analysis.join(a, b)).collect();
    [types, pairs].concat()
}

#[test]
fn types_form_a_semilattice() {
    let analysis = &mut Analysis::new(jz_runtime::program());
    let types = samples(analysis);
    for &a in &types {
        assert_eq!((analysis.join(a, a), analysis.join(a, Type::default())), (a, a));
        for &b in &types {
            let joined = analysis.join(a, b);
            assert_eq!(joined, analysis.join(b, a));
            assert_eq!((analysis.join(joined, a), analysis.join(joined, b)), (joined, joined));
            for &c in &types {
                let other = analysis.join(b, c);
                assert_eq!(analysis.join(joined, c), analysis.join(a, other), "{a:?}, {b:?} and {c:?}");
            }
        }
    }
}

#[test]
fn widening_covers_both_and_soon_ends() {
    let analysis = &mut Analysis::new(jz_runtime::program());
    for start in samples(analysis) {
        let (mut widened, mut changes) = (start, 0);
        for step in 0..2000 {
            let other = Type::number(f64::from(step) * if step % 3 == 0 { -1.0 } else { 1.0 });
            let (joined, next) = (analysis.join(widened, other), analysis.widen(widened, other));
            assert_eq!(analysis.join(next, joined), next);
            changes += u32::from(std::mem::replace(&mut widened, next) != next);
        }
        assert!(changes < 40, "{changes} changes from {start:?}");
    }
}
