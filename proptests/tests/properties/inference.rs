//! What inference finds holds whenever a generated program runs.

use jz::{Level, Options, Settings};
use jz_bootstrap::wasm::Instance;
use jz_ir::{Module, Op, Origin, Range};
use jz_proptests::{CALLS, Case, Dialect, VERDICT, assert_inferred_facts};

const FUEL: u64 = 200_000_000;

/// How many checks held, or the negated count of those that failed.
fn verdict(dialect: Dialect, seed: u64, instrument: fn(&mut Module)) -> Option<f64> {
    let settings = Settings { level: Level::O1, verify: true, ..Settings::default() };
    let options = Options { settings, instrument: Some(instrument), ..Options::default() };
    let output = jz::compile_source(&Case::from_seed(seed, Some(dialect)).source, &options).unwrap();
    let mut instance = Instance::new(&output.bytes, FUEL).unwrap();
    // Some programs throw, and a few run too long.
    CALLS.iter().for_each(|args| _ = instance.call("run", args));
    instance.call(VERDICT, &[]).ok()
}

#[test]
fn inferred_facts_hold() {
    let mut checks = 0.0;
    for (dialect, seeds) in [(Dialect::Numeric, 100..130), (Dialect::Objects, 100..130), (Dialect::Language, 100..115)]
    {
        for seed in seeds {
            let verdict = verdict(dialect, seed, assert_inferred_facts).unwrap_or_default();
            assert!(verdict >= 0.0, "seed {seed} of {dialect:?} broke {} facts", -verdict);
            checks += verdict;
        }
    }
    assert!(checks > 10_000.0, "only {checks} facts were checked");
}

#[test]
fn a_planted_wrong_fact_is_found() {
    fn forget_negative_zero(module: &mut Module) {
        for id in module.program.functions.keys() {
            let function = &mut module.program.functions[id];
            for inst in function.values.values_mut().filter(|_| function.traits.origin == Origin::User) {
                if let Op::Assume(range) = inst.op {
                    inst.op = Op::Assume(Range::with_negative_zero(range, false));
                }
            }
        }
        assert_inferred_facts(module);
    }
    assert!(
        (0..100).any(|seed| verdict(Dialect::Numeric, seed, forget_negative_zero).is_some_and(|found| found < 0.0))
    );
}
