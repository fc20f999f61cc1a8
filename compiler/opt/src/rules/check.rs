//! Checks a rule against constant folding, on edge values first and then on random ones.
//!
//! Each variable gets a value, and facts that cover it. Where the conditions hold of those facts and the pattern has a
//! value, the result must have the same. This is a test and not a proof.

use super::facts::Facts;
use super::samples::Samples;
use super::{REGISTERS, Rule, Step, Term};
use jz_ir::{Const, Datum, Op, Ty};

const TYPES: [Ty; 6] = [Ty::I32, Ty::F64, Ty::Ref, Ty::Any, Ty::I64, Ty::F32];
/// For each type that the pattern can have.
const EDGE_SAMPLES: usize = 2000;
const RANDOM_SAMPLES: usize = 6000;

/// Why a rule cannot be used.
#[derive(Debug, PartialEq)]
pub enum Fault {
    Mistyped,
    /// No sample met its conditions and gave its pattern a value, so nothing is known of it.
    NeverApplies,
    /// `after` is `None` if the result traps or is unspecified.
    Counterexample {
        values: Vec<(String, Const)>,
        before: Const,
        after: Option<Const>,
    },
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

fn literals(term: &Term, found: &mut Vec<Const>) {
    match term {
        Term::Variable(_) => {}
        Term::Literal(constant, _) => found.push(*constant),
        Term::Node(_, operands) => operands.iter().for_each(|operand| literals(operand, found)),
    }
}

/// The simplest first, and then those around the rule's own numbers, which chance would never hit.
fn edge_values(rule: &Rule, ty: Ty) -> Vec<Const> {
    let mut own = Vec::new();
    [&rule.pattern, &rule.result].into_iter().for_each(|term| literals(term, &mut own));
    let number = |constant: &Const| match *constant {
        Const::I32(value) => Some(value.into()),
        Const::I64(value) => Some(value as f64),
        Const::F32(bits) => Some(f32::from_bits(bits).into()),
        Const::F64(value) => Some(value.get()),
        Const::Datum(_) => None,
    };
    let near = own.iter().filter_map(number).flat_map(|value: f64| [value, value - 1.0, value + 1.0, -value]);
    let usual = [0.0, 1.0, -1.0, -0.0, 2.0, 0.5, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
    let convert = |value: f64| match ty {
        Ty::I32 => Const::I32(value as i32),
        Ty::I64 => Const::I64(value as i64),
        Ty::F32 => (value as f32).into(),
        Ty::F64 => value.into(),
        Ty::Any => Const::Datum(Datum::number(value)),
        _ => Const::Datum(Datum::Undefined),
    };
    let exact = own.iter().copied().filter(|constant| constant.ty() == ty);
    let values: jz_ir::OrderedSet<_> = usual.into_iter().chain(near).map(convert).chain(exact).collect();
    values.into_iter().collect()
}

/// How many samples the rule applied to.
pub fn check(rule: &Rule) -> Result<u32, Fault> {
    let (mut samples, mut applied, mut fault) = (Samples(1), 0, Fault::Mistyped);
    for ty in TYPES {
        let mut types = [None; REGISTERS];
        if !assign_types(&rule.pattern, ty, &mut types) {
            continue;
        }
        // A condition may keep a rule from the types that its result lacks.
        let is_typed = assign_types(&rule.result, ty, &mut types.clone());
        fault = if is_typed { Fault::NeverApplies } else { fault };
        let types = types.map(|ty| ty.unwrap_or(Ty::I32));
        let edges = types.map(|ty| edge_values(rule, ty));
        let combinations =
            rule.variables.iter().fold(1, |count: usize, (_, at)| count.saturating_mul(edges[*at].len()));
        let counted = combinations.min(EDGE_SAMPLES);
        for round in 0..counted + RANDOM_SAMPLES {
            let (mut values, mut digits) = ([Const::I32(0); REGISTERS], round);
            for (index, &(_, at)) in rule.variables.iter().enumerate() {
                let earlier = rule.variables[..index].iter().rfind(|(_, other)| types[*other] == types[at]);
                values[at] = match (round < counted, samples.bits() % 8, earlier) {
                    (true, ..) => edges[at][digits % edges[at].len()],
                    (_, 0, _) => samples.pick(&edges[at]),
                    (_, 1, Some(&(_, other))) => values[other],
                    _ => samples.constant(types[at]),
                };
                digits /= edges[at].len();
            }
            if !meets_conditions(rule, &values, &types, &mut samples) {
                continue;
            }
            let Some(before) = evaluate(&rule.pattern, &values) else { continue };
            if !is_typed {
                return Err(Fault::Mistyped);
            }
            let after = evaluate(&rule.result, &values);
            if after != Some(before) {
                let values = rule.variables.iter().map(|(name, at)| (name.clone(), values[*at])).collect();
                return Err(Fault::Counterexample { values, before, after });
            }
            applied += 1;
        }
    }
    if applied == 0 { Err(fault) } else { Ok(applied) }
}

fn meets_conditions(rule: &Rule, values: &[Const], types: &[Ty], samples: &mut Samples) -> bool {
    if rule.conditions.is_empty() {
        return true;
    }
    let mut facts = [Facts::unknown(Ty::I32); REGISTERS];
    for &(_, at) in &rule.variables {
        let is_constant = rule.steps.iter().any(|step| matches!(*step, Step::Constant(register) if register == at));
        let around =
            if is_constant { Facts::of(values[at], types[at]) } else { samples.facts_around(values[at], types[at]) };
        facts[at] = Facts { quiet: samples.bits().is_multiple_of(2), ..around };
    }
    // `converted` is a hint, so a rule must be right whatever it says.
    rule.conditions.iter().all(|(condition, term)| condition(&Facts { converted: true, ..term.facts(&|at| facts[at]) }))
}
