//! Every rewrite rule keeps the value, straight from its file.

use jz::rules::{Fault, check_built_in, check_file};
use jz_ir::Const;

#[test]
fn every_rule_keeps_the_value() {
    let checked = check_built_in();
    let fault = |rule: &jz::rules::Checked| Some(format!("{}: {}", rule.name, rule.verdict.as_ref().err()?));
    let faults: Vec<_> = checked.iter().filter_map(fault).collect();
    assert!(checked.len() > 200 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn wrong_rules_are_caught() {
    let wrong = "
        (rule zero (f64.add ?x 0.0) => ?x)
        (rule nan (i32.eqz (f64.lt ?x ?y)) => (f64.le ?y ?x))
        (rule rounds (to_int32 (f64.mul (f64.convert_i32_s ?x) (f64.convert_i32_s ?y))) => (i32.mul ?x ?y))
        (rule hole (box.ref (unbox.ref ?x)) => ?x)
        (rule rare (i32.eq ?x 123456789) => 0)
        (rule traps (i32.mul ?x 0) => (i32.rem_u ?x ?x))
        (rule weak (f64.abs ?x) => ?x if (not-nan ?x))";
    let checked = check_file(wrong).unwrap();
    assert!(checked.iter().all(|rule| matches!(rule.verdict, Err(Fault::Counterexample { .. }))));
    let values = vec![("?x".to_owned(), Const::from(-0.0))];
    assert_eq!(
        checked[0].verdict,
        Err(Fault::Counterexample { values, before: 0.0.into(), after: Some((-0.0).into()) })
    );
}

#[test]
fn a_rule_that_cannot_be_checked_is_rejected() {
    let verdict = |text| check_file(text).unwrap().remove(0).verdict;
    assert_eq!(verdict("(rule a (i32.add ?x 0) => 0.0)"), Err(Fault::Mistyped));
    assert_eq!(verdict("(rule a (i32.add ?x 0.0) => ?x)"), Err(Fault::Mistyped));
    assert_eq!(verdict("(rule a (i32.add ?x ?y) => ?x if (holds 0))"), Err(Fault::NeverApplies));
}
