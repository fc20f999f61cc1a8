//! The algorithms of `runtime-js`, compiled by jz and run in wasmi, give what QuickJS gives.
//!
//! A driver imports an algorithm, and stand-ins in standard JavaScript for its intrinsics, so QuickJS runs the same source.
//! It compares that with the engine's own built-in, which in wasmi is the same algorithm on the real intrinsics.

#[path = "self/inputs.rs"]
mod inputs;

use jz::{DiskLoader, Level, Options, Settings};
use jz_bootstrap::{quickjs, wasm};
use jz_frontend::{Graph, LoadOptions, ModuleId};
use std::collections::BTreeSet;

fn collect_modules<'a>(graph: &'a Graph, id: ModuleId, modules: &mut Vec<(&'a str, &'a str)>) {
    let module = &graph.modules[id];
    let path = module.name.trim_start_matches('/');
    if modules.iter().all(|&(known, _)| known != path) {
        modules.push((path, &module.source.text));
        module.imports.values().flatten().for_each(|&import| collect_modules(graph, import, modules));
    }
}

fn check(name: &str) {
    let (entry, loader) = (format!("{}/tests/self/{name}", env!("CARGO_MANIFEST_DIR")), DiskLoader::default());
    let graph = Graph::load(&entry, &loader, &LoadOptions::default(), &mut Vec::new(), &mut Vec::new()).unwrap();
    let mut modules = Vec::new();
    collect_modules(&graph, graph.entry, &mut modules);
    let inputs = inputs::of(name);
    let list = format!("[{}]", inputs.join(",\n"));
    let driver = format!("const INPUTS = {list};\n{}", modules[0].1);
    modules[0].1 = &driver;
    let calls: Vec<_> = (0..inputs.len()).map(|index| vec![index as f64]).collect();
    let expected = quickjs::call_run(&modules, &calls, u32::MAX).unwrap();
    let expected: Vec<_> = expected.into_iter().map(Result::unwrap).collect();
    let distinct: BTreeSet<_> = expected.iter().map(|hash| hash.to_bits()).collect();
    assert!(distinct.len() > inputs.len() / 2, "the hash depends on the input");

    for level in [Level::O0, Level::O2, Level::Os] {
        let settings = Settings { level, ..Settings::default() };
        let options = Options { settings, defines: vec![("INPUTS".into(), list.clone())], ..Options::default() };
        let output = jz::compile(&entry, &loader, &options).unwrap_or_else(|failure| panic!("{failure}"));
        let mut instance = wasm::Instance::new(&output.bytes, u64::MAX).unwrap();
        for ((args, &expected), input) in calls.iter().zip(&expected).zip(&inputs) {
            assert_eq!(instance.call("run", args), Ok(expected), "at {level:?}, for {input}");
        }
    }
}

#[test]
fn the_interop_writer() {
    check("writer.js");
}

#[test]
fn the_interop_reader() {
    check("reader.js");
}

#[test]
fn sorting() {
    check("sort.js");
}

#[test]
fn bigints() {
    check("bigint.js");
}

#[test]
fn regular_expressions() {
    check("regexp.js");
}

#[test]
fn json() {
    check("json.js");
}

#[test]
fn printing_and_parsing_numbers() {
    check("numbers.js");
}

#[test]
fn math_functions() {
    check("math.js");
}

#[test]
fn the_compiler_in_wasmi_gives_the_native_bytes() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let compiler = std::fs::read(root.join("dist/jz.wasm")).expect("`npm run build:package` makes dist/jz.wasm");
    let files = root.join("runtime-js/interop").read_dir().unwrap().map(Result::unwrap);
    let modules: Vec<_> = files
        .filter_map(|file| Some((file.file_name().into_string().ok()?, std::fs::read_to_string(file.path()).ok()?)))
        .collect();

    let native = jz::compile("index.js", &jz::MemoryLoader::from_iter(modules.clone()), &Options::default()).unwrap();
    let hosted = jz_bootstrap::web::compile(&compiler, "index.js", &modules).unwrap();
    assert!(hosted == native.bytes, "the bytes differ; is dist/jz.wasm older than the sources?");
}
