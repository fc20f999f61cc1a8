//! Checks every rule, and the analysis, against constant folding on edge and random values.

use super::facts::Facts;
use super::{REGISTERS, Rule, Rules, Step, Term, parse};
use jz_ir::{Const, Datum, ObjectId, Op, Prim, Ty};

const TYPES: [Ty; 4] = [Ty::I32, Ty::F64, Ty::Ref, Ty::Any];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.next() as usize % items.len()]
    }

    /// Small, next to a power of two, or of a random width.
    fn integer(&mut self) -> i64 {
        let magnitude = match self.next() % 5 {
            0 => self.next() % 3,
            1 => self.next() % 66,
            2 => (1u64 << self.pick(&[1, 4, 7, 8, 16, 24, 31, 32, 51, 53, 63])) + self.next() % 3 - 1,
            3 => 1 << (self.next() % 34),
            _ => self.next() >> (self.next() % 64),
        };
        (magnitude as i64).wrapping_mul(self.pick(&[1, 1, -1]))
    }

    fn double(&mut self) -> f64 {
        match self.next() % 8 {
            0 => {
                self.pick(&[-0.0, 0.0, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, 5e-324, 0.5, -0.5, 1e-310])
            }
            1 => f64::from_bits(self.next()),
            2 => self.integer() as f64 / self.integer() as f64,
            3 => 1.0 / self.integer() as f64,
            _ => self.integer() as f64,
        }
    }

    fn constant(&mut self, ty: Ty) -> Const {
        let object = |index| Datum::Object(ObjectId::from_u32(index));
        let refs = [Datum::Undefined, Datum::Null, Datum::Bool(false), Datum::Bool(true), object(0), object(1)];
        match (ty, self.next() % 4) {
            (Ty::I32, _) => Const::I32(self.integer() as i32),
            (Ty::I64, _) => Const::I64(self.integer()),
            (Ty::F32, _) => (self.double() as f32).into(),
            (Ty::F64, _) => self.double().into(),
            (Ty::Any, 0) => Const::Datum(Datum::Hole),
            (Ty::Any, 1) => Const::Datum(Datum::number(self.double())),
            _ => Const::Datum(self.pick(&refs)),
        }
    }

    /// Facts that cover the constant and up to two others.
    fn facts_around(&mut self, constant: Const, ty: Ty) -> Facts {
        (0..self.next() % 3).fold(Facts::of(constant, ty), |facts, _| facts.join(&Facts::of(self.constant(ty), ty)))
    }
}

/// Gives each variable the type of its place. Returns false if the term cannot have type `ty`.
fn assign_types(term: &Term, ty: Ty, types: &mut [Option<Ty>]) -> bool {
    match term {
        Term::Variable(register) => *types[*register].get_or_insert(ty) == ty,
        Term::Literal(_, own) => *own == ty,
        Term::Node(op, operands) => {
            let (wanted, result) = match op {
                Op::Prim(prim) => (prim.operands(), prim.result()),
                _ => (&[Ty::I32, ty, ty][..], ty),
            };
            result == ty && operands.iter().zip(wanted).all(|(term, &ty)| assign_types(term, ty, types))
        }
    }
}

fn evaluate(term: &Term, values: &[Const]) -> Option<Const> {
    match term {
        Term::Variable(register) => Some(values[*register]),
        Term::Literal(constant, _) => Some(*constant),
        Term::Node(op, operands) => {
            let operands: Vec<_> = operands.iter().map(|term| evaluate(term, values)).collect::<Option<_>>()?;
            match op {
                Op::Prim(prim) => prim.fold(&operands),
                _ => Some(operands[if operands[0] == Const::I32(0) { 2 } else { 1 }]),
            }
        }
    }
}

/// How many samples the rule applied to, or a counterexample.
fn check(rule: &Rule, random: &mut Random) -> Result<u32, String> {
    let mut applied = 0;
    for ty in TYPES.into_iter().chain([Ty::I64, Ty::F32]) {
        let mut types = [None; REGISTERS];
        if !assign_types(&rule.pattern, ty, &mut types) {
            continue;
        }
        let is_typed = assign_types(&rule.result, ty, &mut types.clone());
        let types = types.map(|ty| ty.unwrap_or(Ty::I32));
        for _ in 0..6000 {
            let values = types.map(|ty| random.constant(ty));
            let facts: [Facts; REGISTERS] = std::array::from_fn(|register| {
                let is_constant = rule.steps.iter().any(|step| matches!(*step, Step::Constant(at) if at == register));
                let (value, ty) = (values[register], types[register]);
                let facts = if is_constant { Facts::of(value, ty) } else { random.facts_around(value, ty) };
                Facts { quiet: random.next().is_multiple_of(2), ..facts }
            });
            // `converted` is a hint, so a rule must be right whatever it says.
            let facts_of = |term: &Term| Facts { converted: true, ..term.facts(&|register| facts[register]) };
            let holds = rule.conditions.iter().all(|(condition, term)| condition(&facts_of(term)));
            if let Some(before) = evaluate(&rule.pattern, &values).filter(|_| holds) {
                let after = evaluate(&rule.result, &values);
                if !is_typed || after != Some(before) {
                    return Err(format!("{} turns {before:?} into {after:?} for {values:?}", rule.name));
                }
                applied += 1;
            }
        }
    }
    Ok(applied)
}

#[test]
fn every_rule_keeps_the_value() {
    let mut random = Random(1);
    let rules = Rules::with("");
    let failures = rules.by_root.iter().flatten().filter_map(|rule| match check(rule, &mut random) {
        Ok(0) => Some(format!("{} never applied", rule.name)),
        result => result.err(),
    });
    let failures: Vec<_> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn wrong_rules_are_caught() {
    let wrong = "
        (rule a (f64.add ?x 0.0) => ?x)
        (rule b (i32.eqz (f64.lt ?x ?y)) => (f64.le ?y ?x))
        (rule c (to_int32 (f64.mul (f64.convert_i32_s ?x) (f64.convert_i32_s ?y))) => (i32.mul ?x ?y))
        (rule d (box.ref (unbox.ref ?x)) => ?x)";
    for rule in parse::parse(wrong).unwrap() {
        assert!(check(&rule, &mut Random(2)).is_err(), "{} passed", rule.name);
    }
}

#[test]
fn facts_cover_every_result() {
    let mut random = Random(3);
    for &prim in Prim::ALL {
        for _ in 0..10_000 {
            let values: Vec<_> = prim.operands().iter().map(|&ty| random.constant(ty)).collect();
            let Some(result) = prim.fold(&values) else { continue };
            let operands = values.iter().zip(prim.operands()).map(|(&value, &ty)| random.facts_around(value, ty));
            let operands: Vec<_> = operands.collect();
            let facts = Facts::of_op(Op::Prim(prim), prim.result(), &operands);
            let mut joined = facts.join(&Facts::of(result, prim.result()));
            joined.converted = facts.converted;
            assert_eq!(joined, facts, "{} of {values:?} is {result:?}, with {operands:?}", prim.name());
        }
    }
}
