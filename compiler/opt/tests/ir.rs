//! Runs the files under `tests/ir`, which are in the text form of `jz_ir::text`.
//!
//! A file names its passes in `;; passes: a, b`, and may set `;; level: Os`. They run on each function in turn, and
//! the verifier after each. Lines after a function state what its text must then hold:
//!
//! - `;; check: text`: a line contains the text, at or after the line that the previous `check` found.
//! - `;; check-not: text`: no line does.
//! - `;; check-count 2: text`: that many lines do.
//!
//! `IR_TEST=name` runs only the files whose path contains `name`, and prints their results.

use jz_ir::text::{self, Parsed};
use jz_ir::verify::verify_typed;
use jz_ir::{Level, Settings};
use jz_opt::Context;
use std::path::{Path, PathBuf};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// The text of each function after the file's passes.
fn transform(source: &str) -> Result<Vec<String>, String> {
    let setting = |name: &str| source.lines().find_map(|line| line.strip_prefix(name));
    let level = match setting(";; level: ") {
        None => Level::O2,
        Some("O1") => Level::O1,
        Some("O3") => Level::O3,
        Some("Os") => Level::Os,
        Some(other) => return Err(format!("no level is called {other}")),
    };
    let find = |name| jz_opt::passes().find(|pass| pass.name == name).ok_or(format!("no pass is called {name}"));
    let passes: Vec<_> = setting(";; passes: ").ok_or("no passes")?.split(", ").map(find).collect::<Result<_, _>>()?;
    let Parsed { mut module, functions } = text::parse(source)?;
    functions.values().try_for_each(|&id| verify_typed(&module, &module.program.functions[id]))?;
    // So that a file can stand in for a function of core that the optimizer knows by name.
    module.program.core_functions = functions.clone();
    let (settings, mut diagnostics) = (Settings { level, verify: true, ..Settings::default() }, Vec::new());
    let mut cx = Context::new(&mut module, &settings, &mut diagnostics);
    let mut outputs = Vec::new();
    for &id in functions.values() {
        for &pass in &passes {
            cx.with_function(id, |function, cx| cx.run(pass, function));
        }
        outputs.push(text::print(&cx.module.program, &cx.module.program.functions[id]));
        cx.summarize(id);
        cx.offer(id);
    }
    Ok(outputs)
}

fn check(expectations: &str, output: &str) -> Result<(), String> {
    let mut rest = output;
    for (directive, wanted) in expectations.lines().filter_map(|line| line.strip_prefix(";; check")?.split_once(": ")) {
        let count = output.lines().filter(|line| line.contains(wanted)).count();
        let holds = match directive {
            "" => rest.find(wanted).inspect(|at| rest = &rest[at + wanted.len()..]).is_some(),
            "-not" => count == 0,
            _ => directive == format!("-count {count}"),
        };
        if !holds {
            return Err(format!("`check{directive}: {wanted}` fails on\n{output}"));
        }
    }
    Ok(())
}

#[test]
fn ir_files() {
    let filter = std::env::var("IR_TEST").ok();
    let mut failures = Vec::new();
    for path in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ir")) {
        if filter.as_ref().is_some_and(|name| !path.to_string_lossy().contains(name)) {
            continue;
        }
        let source = std::fs::read_to_string(&path).unwrap();
        let mut fail = |error| failures.push(format!("{}: {error}", path.display()));
        for (expectations, output) in source.split("\nfunc ").skip(1).zip(transform(&source).unwrap_or_else(|error| {
            fail(error);
            Vec::new()
        })) {
            if filter.is_some() {
                println!("{output}");
            }
            check(expectations, &output).unwrap_or_else(&mut fail);
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
