//! The laws of ranges and of the optimizer's facts. Those of inference's types are tested in its crate.

use jz::rules::{Facts, Samples};
use jz_ir::{Op, Prim, Range, Ty};

const ROUNDS: usize = 20_000;

/// A range, and a member of it.
fn range(samples: &mut Samples) -> (Range, f64) {
    let member = samples.double();
    ((0..samples.bits() % 3).fold(Range::of(member), |range, _| range.join(Range::of(samples.double()))), member)
}

#[test]
fn ranges_form_a_lattice() {
    let samples = &mut Samples(1);
    for _ in 0..ROUNDS {
        let [(a, x), (b, y), (c, _)] = [(); 3].map(|()| range(samples));
        assert_eq!((a.join(a), a.meet(a)), (a, a));
        assert_eq!((a.join(b), a.meet(b)), (b.join(a), b.meet(a)));
        assert_eq!(a.join(b).join(c), a.join(b.join(c)));
        assert_eq!(a.meet(b).meet(c), a.meet(b.meet(c)));
        assert_eq!((a.join(a.meet(b)), a.meet(a.join(b))), (a, a), "{b:?}");
        assert_eq!((a.join(Range::empty()), a.meet(Range::any())), (a, a));
        assert!(a.join(b).contains(x) && a.join(b).contains(y));
        assert_eq!(a.meet(b).contains(x), b.contains(x), "{x} in {a:?} and {b:?}");
    }
}

#[test]
fn widening_covers_both_and_soon_ends() {
    let samples = &mut Samples(2);
    for _ in 0..100 {
        let (mut widened, mut changes) = (range(samples).0, 0);
        for _ in 0..ROUNDS / 100 {
            let other = range(samples).0;
            let next = widened.widen(other);
            assert_eq!(next.join(widened).join(other), next);
            changes += u32::from(std::mem::replace(&mut widened, next) != next);
        }
        assert!(changes < 30, "{changes} changes");
    }
}

#[test]
fn facts_form_a_semilattice_whose_meet_keeps_the_value() {
    let samples = &mut Samples(3);
    for _ in 0..ROUNDS {
        let ty = samples.pick(&[Ty::I32, Ty::I64, Ty::F32, Ty::F64, Ty::Ref, Ty::Any]);
        let value = samples.constant(ty);
        let [a, b, c] = [(); 3].map(|()| samples.facts_around(value, ty));
        assert_eq!((a.join(&a), a.join(&b)), (a, b.join(&a)));
        assert_eq!(a.join(&b).join(&c), a.join(&b.join(&c)));
        assert!(covers(&a.meet(&b), &Facts::of(value, ty)), "{value:?} in {a:?} and {b:?}");
    }
}

/// `converted` is only a hint.
fn covers(facts: &Facts, other: &Facts) -> bool {
    Facts { converted: facts.converted, ..facts.join(other) } == *facts
}

#[test]
fn facts_cover_every_result() {
    let samples = &mut Samples(4);
    for &prim in Prim::ALL {
        for _ in 0..10_000 {
            let values: Vec<_> = prim.operands().iter().map(|&ty| samples.constant(ty)).collect();
            let Some(result) = prim.fold(&values) else { continue };
            let operands = values.iter().zip(prim.operands()).map(|(&value, &ty)| samples.facts_around(value, ty));
            let operands: Vec<_> = operands.collect();
            let facts = Facts::of_op(Op::Prim(prim), prim.result(), &operands);
            let name = prim.name();
            assert!(
                covers(&facts, &Facts::of(result, prim.result())),
                "{name} of {values:?} is {result:?}, with {operands:?}"
            );
        }
    }
}
