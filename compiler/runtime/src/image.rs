//! Builds the runtime image from the sources in `runtime-js`. The build script includes this file too.

use jz_eval::Budget;
use jz_frontend::lower::lower_builtins;
use jz_frontend::{Graph, LoadOptions, Loader};
use jz_ir::{Diagnostic, Program, Severity, SourceFile};

/// Lowers core and the built-ins, and runs the built-ins' modules. `root` is the name of `runtime-js` for the loader.
pub fn build_image(loader: &dyn Loader, root: &str) -> Result<Vec<u8>, String> {
    let mut program = jz_eval::bare_program();
    let mut diagnostics = Vec::new();
    let lowered = lower(&mut program, loader, root, &mut diagnostics);
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    let errors: Vec<_> = errors.map(|error| describe(error, &program.sources)).collect();
    if lowered.is_none() || !errors.is_empty() {
        return Err(errors.join("\n"));
    }
    check_constants(&program)?;
    jz_eval::evaluate(&mut program, Budget::UNLIMITED)
        .map_err(|stop| format!("while initializing the runtime: {stop}"))?;
    program.runtime_objects = program.heap.objects.len();
    Ok(program.to_image())
}

fn lower(program: &mut Program, loader: &dyn Loader, root: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<()> {
    let options = LoadOptions { trusted: true, ..LoadOptions::default() };
    let core = Graph::load(&format!("{root}/core/index.js"), loader, &options, &mut program.sources, diagnostics)?;
    jz_frontend::core::compile(program, &core, diagnostics).ok()?;
    let builtins =
        Graph::load(&format!("{root}/builtins/index.js"), loader, &options, &mut program.sources, diagnostics)?;
    lower_builtins(program, &builtins, diagnostics).ok().map(drop)
}

/// The compiler and the runtime both state these.
fn check_constants(program: &Program) -> Result<(), String> {
    use jz_ir::{Element, Kind};
    macro_rules! kinds {
        ($($name:ident)*) => { [$((stringify!($name).to_owned(), Kind::$name.0.into())),*] };
    }
    let named = kinds!(UNDEFINED NULL BOOLEAN NUMBER STRING SYMBOL BIGINT OBJECT FUNCTION ARRAY BUFFER EPHEMERON DATA_VIEW
        FIRST_BRAND BOOLEAN_OBJECT NUMBER_OBJECT STRING_OBJECT);
    let views =
        "INT8 UINT8 UINT8_CLAMPED INT16 UINT16 INT32 UINT32 FLOAT32 FLOAT64 FLOAT16 BIGINT64 BIGUINT64".split(' ');
    let views = views.zip(i64::from(Element::I8.kind().0)..).map(|(name, kind)| (format!("{name}_ARRAY"), kind));
    let limits = [("MAX_CAPACITY".to_owned(), jz_ir::MAX_DENSE_LENGTH.into())];
    let mut all = named.into_iter().chain(views).chain(limits);
    match all.find(|(name, value)| program.core_constants.get(name) != Some(value)) {
        Some((name, value)) => Err(format!("the compiler has {value} for the runtime's `{name}`")),
        None => Ok(()),
    }
}

fn describe(diagnostic: &Diagnostic, sources: &[SourceFile]) -> String {
    let Some(source) = sources.iter().rfind(|source| source.start <= diagnostic.start) else {
        return diagnostic.message.clone();
    };
    let before = source.text.bytes().take((diagnostic.start.0 - source.start.0) as usize);
    format!("{}:{}: {}", source.name, before.filter(|&byte| byte == b'\n').count() + 1, diagnostic.message)
}
