//! Algorithms of `runtime-js`, compiled by jz as ordinary programs, give what the same sources give in QuickJS.

use jz::{DiskLoader, Level, Options, Settings};
use jz_bootstrap::{quickjs, wasm};
use jz_frontend::{Graph, LoadOptions, ModuleId};

fn imports_first<'a>(graph: &'a Graph, id: ModuleId, modules: &mut Vec<(&'a str, &'a str)>) {
    let module = &graph.modules[id];
    if modules.iter().all(|(name, _)| *name != module.name) {
        module.imports.values().flatten().for_each(|&import| imports_first(graph, import, modules));
        modules.push((&module.name, &module.source.text));
    }
}

fn check(name: &str) {
    let (entry, loader) = (format!("{}/tests/self/{name}", env!("CARGO_MANIFEST_DIR")), DiskLoader::default());
    let graph = Graph::load(&entry, &loader, &LoadOptions::default(), &mut Vec::new(), &mut Vec::new()).unwrap();
    let mut modules = Vec::new();
    imports_first(&graph, graph.entry, &mut modules);
    let calls = [vec![1.0], vec![2.0], vec![-77.0]];
    let expected = quickjs::call_run(&modules, &calls, u32::MAX).unwrap();
    assert_ne!(expected[0], expected[1], "the hash depends on the samples");

    for level in [Level::O0, Level::O2, Level::Os] {
        let options =
            Options { settings: Settings { level, verify: true, ..Settings::default() }, ..Options::default() };
        let output = jz::compile(&entry, &loader, &options).unwrap_or_else(|failure| panic!("{failure}"));
        let mut instance = wasm::Instance::new(&output.bytes, u64::MAX).unwrap();
        let found: Vec<_> = calls.iter().map(|args| instance.call("run", args).unwrap()).collect();
        assert_eq!(found, expected, "at {level:?}");
    }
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
