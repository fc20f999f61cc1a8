//! The loader of `jz run`, on a real artifact after damage. The first byte chooses the kind, and the rest the details.

use crate::Check;
use jz::artifact::{self, Fault};
use jz::{Command, Options};
use jz_run::{Engine, Sandbox};
use std::sync::LazyLock;
use wasm_encoder::{CustomSection, Section};
use wasmparser::{Parser, Payload};

/// Where the sections start that the checksum covers. The version, the length and the checksum come just before.
const HEADER: usize = 33;
const MEMORY_LIMIT: usize = 1 << 24;

static ORIGINAL: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let options = Options { command: Some(Command::Portable), ..Options::default() };
    jz::compile_source("function f(x) {\n  if (x) throw 1;\n}\nf(Date.now());", &options).expect("it compiles").bytes
});

pub fn check(text: &str) -> Check {
    let bytes = Vec::from_iter(text.chars().map(|character| character as u8));
    let Some((&kind, rest)) = bytes.split_first() else { return load(&ORIGINAL) };
    match kind % 4 {
        0 => {
            let file = edited(&ORIGINAL, rest);
            let is_cut = ORIGINAL.starts_with(&file) && file.len() < ORIGINAL.len() && file != ORIGINAL[..8];
            match (load(&file), artifact::check(&file)) {
                (Ok(()), _) if file != *ORIGINAL => Err("a changed file is loaded".into()),
                (_, verdict) if is_cut && verdict != Err(Fault::Truncated) => Err(format!("a cut file is {verdict:?}")),
                _ => Ok(()),
            }
        }
        1 => match load(&[&ORIGINAL[..usize::from(kind / 4)], rest].concat()) {
            Ok(()) if rest.len() < 8 => Err("a header alone is loaded".into()),
            _ => Ok(()),
        },
        // No mutation would find a right checksum, so the rest get one.
        2 => load_sealed(&edited(&ORIGINAL[HEADER..], rest)),
        _ => {
            let mut sections = Vec::new();
            CustomSection { name: "jz.lines".into(), data: rest.into() }.append_to(&mut sections);
            load_sealed(&sections)
        }
    }
}

/// Each edit is a place, an operation and a byte.
fn edited(original: &[u8], edits: &[u8]) -> Vec<u8> {
    let mut file = original.to_vec();
    for &[low, high, operation, byte] in edits.as_chunks().0 {
        // Half of the places are near the start, where the header and the short sections are.
        let place = usize::from(u16::from_le_bytes([low, if operation & 8 == 0 { high } else { 0 }]));
        let Some(at) = place.checked_rem(file.len()) else { break };
        match operation % 8 {
            0 => file.truncate(at),
            1 => file.insert(at, byte),
            2 => _ = file.remove(at),
            3 => file.push(byte),
            4 => file[at] ^= 1 << (byte % 8),
            _ => file[at] = byte,
        }
    }
    file
}

/// The format as `docs/programs.md` gives it.
fn load_sealed(sections: &[u8]) -> Check {
    let fields = [artifact::VERSION, sections.len() as u32, crc32fast::hash(sections)].map(u32::to_le_bytes);
    let file = [b"\0asm\x01\0\0\0\0\x17\x0ajz.program", fields.as_flattened(), sections].concat();
    artifact::check(&file).map_err(|fault| format!("a file that follows the format is refused: {fault}"))?;
    _ = load(&file);
    Ok(())
}

/// All that `jz run` does before the program starts, and to report where it failed.
fn load(file: &[u8]) -> Check {
    let lines = artifact::lines(file);
    for offset in [0, 100, file.len() as u32 / 2, u32::MAX] {
        std::hint::black_box((artifact::line_at(lines, offset), artifact::needs_interop(file)));
    }
    artifact::check(file).map_err(|fault| fault.to_string())?;
    let module = Engine::wasmi().compile(file.to_vec()).map_err(|error| error.to_string())?;
    // Nothing of a damaged program may run.
    if Parser::new(0).parse_all(file).any(|payload| matches!(payload, Ok(Payload::StartSection { .. }))) {
        return Ok(());
    }
    let sandbox = Sandbox { memory_limit: Some(MEMORY_LIMIT), ..Sandbox::default() };
    match module.run(&sandbox, |_| Ok(())).map_err(|stop| format!("{stop:?}")) {
        Err(stop) if stop.contains("the engine failed") => panic!("instantiating it panicked"),
        result => result,
    }
}
