//! Runs a program in QuickJS and, compiled, in wasmi. Where they disagree, Node decides.

use crate::Variant;
use jz::Options;
use jz_bootstrap::node::Node;
use jz_bootstrap::{quickjs, wasm};
use serde_json::json;
use std::cell::RefCell;

/// The arguments of `run`. Each parameter meets small integers, the edges of 32 bits, fractions and the odd values.
pub const CALLS: [[f64; 4]; 8] = [
    [19.0, 3.0, 37.0, 8.0],
    [0.0, 17.0, -1.0, 2147483647.0],
    [-2147483648.0, 0.5, 16.0, -0.0],
    [2.5, 2147483647.0, f64::NAN, 31.0],
    [f64::NAN, -7.0, 4294967295.0, 1e21],
    [2147483647.0, -0.0, -0.75, f64::NEG_INFINITY],
    [9007199254740991.0, f64::INFINITY, 0.0, -2147483649.0],
    [-0.0, 1234567891.0, -2147483648.0, 0.1],
];

/// What QuickJS may spend on a program; one that needs more is skipped.
const PATIENCE: u32 = 30;
/// Far more than any program needs that QuickJS finishes.
const FUEL: u64 = 500_000_000;
const FUEL_UNDER_STRESS: u64 = 20_000_000_000;
/// What follows this in a program is not compiled. It runs in Node, and calls the module through `jz/interop`.
const HOST_MARK: &str = "/* The host */";

#[derive(Clone, Debug)]
pub struct Finding {
    pub variant: Variant,
    pub cause: String,
}

impl Finding {
    /// The program as a regression test, with the variant in its first line.
    pub fn as_test(&self, source: &str) -> String {
        format!("// {}\n{source}", self.to_string().replace('\n', "\n// "))
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "At {}: {}", self.variant, self.cause)
    }
}

pub enum Verdict {
    Agrees,
    /// QuickJS gives another result, and Node the module's.
    AgreesWithNode,
    /// QuickJS gave no result to compare with, for this reason.
    Skipped(String),
    Differs(Finding),
}

/// Compares each variant of a module that exports `run`, up to the first that differs.
pub fn compare(source: &str, base: &Options, variants: &[Variant]) -> Verdict {
    let mut expected = match quickjs::call_run(&[("input.js", source)], &CALLS.map(Vec::from), PATIENCE) {
        Ok(results) => results.into_iter().map(outcome).collect(),
        Err(reason) => return Verdict::Skipped(reason),
    };
    let mut verdict = Verdict::Agrees;
    for &variant in variants {
        let found = match run_compiled(source, &variant.options(base)) {
            Ok(found) => found,
            Err(cause) => return Verdict::Differs(Finding { variant, cause }),
        };
        let mut judge = "QuickJS";
        if found != expected
            && let Ok(decided) = run_in_node(source, None)
        {
            (expected, judge, verdict) = (decided, "Node", Verdict::AgreesWithNode);
        }
        if let Some(((args, found), expected)) = CALLS.iter().zip(&found).zip(&expected).find(|it| it.0.1 != it.1) {
            let cause = format!("run{args:?} {found}, and in {judge} {expected}");
            return Verdict::Differs(Finding { variant, cause });
        }
    }
    verdict
}

/// What a call did, in words that are the same for every engine.
fn outcome(result: Result<f64, String>) -> String {
    match result {
        Ok(number) => format!("gives {number:?}"),
        Err(thrown) => {
            let class = wasm::ERROR_CLASSES.into_iter().find(|&class| thrown.split(':').next() == Some(class));
            format!("throws {}", class.unwrap_or("a value"))
        }
    }
}

fn run_compiled(source: &str, options: &Options) -> Result<Vec<String>, String> {
    let (guest, host) = source.split_once(HOST_MARK).unzip();
    let output = jz::compile_source(guest.unwrap_or(source), options);
    let output = output
        .map_err(|failure| failure.messages.iter().map(|message| &*message.text).collect::<Vec<_>>().join("\n"))?;
    if let Some(host) = host {
        return run_in_node(host, Some(&output.bytes));
    }
    let mut instance =
        wasm::Instance::new(&output.bytes, if options.settings.gc_stress { FUEL_UNDER_STRESS } else { FUEL })?;
    let call = |args: &[f64; 4]| {
        instance.run_jobs()?;
        match instance.call("run", args) {
            Ok(number) => Ok(outcome(Ok(number))),
            Err(cause) => match cause.strip_prefix("uncaught ") {
                Some(thrown) => Ok(outcome(Err(thrown.into()))),
                None => Err(format!("{cause}\nin run{args:?}")),
            },
        }
    };
    CALLS.iter().map(call).collect()
}

fn run_in_node(source: &str, module: Option<&[u8]>) -> Result<Vec<String>, String> {
    thread_local! {
        static NODE: RefCell<Node> = Node::start(concat!(env!("CARGO_MANIFEST_DIR"), "/node/programs.js")).into();
    }
    // JSON lacks the odd numbers.
    let calls = CALLS.map(|args| args.map(|arg| arg.to_string().replace("inf", "Infinity")));
    let answer =
        NODE.with_borrow_mut(|node| node.ask(&json!({ "source": source, "calls": calls, "module": module })))?;
    let results: Vec<Result<String, String>> = serde_json::from_value(answer).expect("a list of results");
    Ok(results.into_iter().map(|result| outcome(result.map(|text| text.parse().unwrap_or(f64::NAN)))).collect())
}
