//! The file that `jz compile` writes. People keep these, so every later release must read what this one writes.
//! `docs/programs.md` specifies the format.

use crate::Positions;
use std::fmt;
use wasm_encoder::{CustomSection, Encode, Section};
use wasmparser::{BinaryReader, Parser, Payload};

/// The latest format, which is the one that is written.
pub const VERSION: u32 = 1;

const PREAMBLE: &[u8] = b"\0asm\x01\0\0\0";
const MARK: &str = "jz.program";
const LINES: &str = "jz.lines";

/// Why a file cannot be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NotWebAssembly,
    /// WebAssembly that `jz compile` did not write.
    Foreign,
    TooNew(u32),
    Truncated,
    Corrupt,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotWebAssembly => f.write_str("it is foreign: not a jz program, and not WebAssembly"),
            Self::Foreign => {
                f.write_str("it is foreign or a library: WebAssembly, but not a jz program from `jz compile`")
            }
            Self::TooNew(version) => {
                write!(f, "it is too new: it has format version {version}, and this jz reads up to version {VERSION}")
            }
            Self::Truncated => f.write_str("it is truncated; copy or compile it again"),
            Self::Corrupt => f.write_str("it is corrupt, or was changed after `jz compile` wrote it"),
        }
    }
}

impl std::error::Error for Fault {}

/// The start of a file, up to the version.
fn opening() -> Vec<u8> {
    let mut bytes = PREAMBLE.to_vec();
    CustomSection { name: MARK.into(), data: [0; 12][..].into() }.append_to(&mut bytes);
    bytes.truncate(bytes.len() - 12);
    bytes
}

/// Marks a module as an artifact. That moves its code, so `positions` move too.
pub(crate) fn seal(module: &mut Vec<u8>, positions: &mut Positions, file_names: Option<Vec<String>>) {
    let mut sealed = opening();
    let shift = (sealed.len() + 12 - PREAMBLE.len()) as u32;
    positions.rows.iter_mut().for_each(|row| row.0 += shift);
    if let Some(file_names) = file_names {
        CustomSection { name: LINES.into(), data: encode_lines(positions, &file_names).into() }.append_to(module);
    }
    let rest = &module[PREAMBLE.len()..];
    sealed.extend([VERSION, rest.len() as u32, crc32fast::hash(rest)].into_iter().flat_map(u32::to_le_bytes));
    sealed.extend(rest);
    *module = sealed;
}

/// Checks that the bytes are all of what `jz compile` wrote, in a format that this release reads.
pub fn check(bytes: &[u8]) -> Result<(), Fault> {
    // The preamble alone is the empty module.
    if opening().starts_with(bytes) && bytes != PREAMBLE {
        return Err(Fault::Truncated);
    }
    if !bytes.starts_with(b"\0asm") {
        return Err(Fault::NotWebAssembly);
    }
    let fields = after_mark(bytes).ok_or_else(|| match section(bytes, MARK) {
        Some(_) => Fault::Corrupt,
        None => Fault::Foreign,
    })?;
    let mut reader = BinaryReader::new(fields, 0);
    let mut field = || reader.read_u32().map_err(|_| Fault::Truncated);
    match field()? {
        1..=VERSION => {}
        0 => return Err(Fault::Corrupt),
        later => return Err(Fault::TooNew(later)),
    }
    let (length, checksum, rest) = (field()?, field()?, &fields[12..]);
    match rest {
        _ if crc32fast::hash(rest) == checksum && rest.len() == length as usize => Ok(()),
        _ if crc32fast::hash(rest) != checksum && rest.len() < length as usize => Err(Fault::Truncated),
        _ => Err(Fault::Corrupt),
    }
}

/// Whether it is a module whose exports mean something only through `jz/interop`.
pub fn needs_interop(module: &[u8]) -> bool {
    section(module, "jz").is_some()
}

/// All that follows the name of the first section, if that is the mark. A later format may give it another size.
fn after_mark(bytes: &[u8]) -> Option<&[u8]> {
    let rest = bytes.strip_prefix(PREAMBLE)?.strip_prefix(&[0])?;
    let mut reader = BinaryReader::new(rest, 0);
    reader.read_var_u32().ok()?;
    (reader.read_string().ok()? == MARK).then(|| &rest[reader.current_position()..])
}

fn section<'a>(module: &'a [u8], name: &str) -> Option<&'a [u8]> {
    Parser::new(0).parse_all(module).map_while(Result::ok).find_map(|payload| match payload {
        Payload::CustomSection(section) if section.name() == name => Some(section.data()),
        _ => None,
    })
}

/// The table from code offsets to source lines, for [`line_at`]. It is empty in a stripped artifact.
pub fn lines(artifact: &[u8]) -> &[u8] {
    section(artifact, LINES).unwrap_or_default()
}

fn encode_lines(positions: &Positions, file_names: &[String]) -> Vec<u8> {
    let mut data = Vec::new();
    Vec::from_iter(file_names.iter().map(String::as_str)).encode(&mut data);
    let line_of = |row: &(u32, Option<crate::Place>)| row.1.map_or((0, 0), |place| (place.file + 1, place.line + 1));
    let mut last_offset = 0;
    for rows in positions.rows.chunk_by(|a, b| line_of(a) == line_of(b)) {
        let (offset, (file, line)) = (rows[0].0, line_of(&rows[0]));
        [offset - std::mem::replace(&mut last_offset, offset), file, line].iter().for_each(|n| n.encode(&mut data));
    }
    data
}

/// The file and the line, from 1, of the instruction at an offset of the artifact. The runtime's code has none.
pub fn line_at(lines: &[u8], offset: u32) -> Option<(&str, u32)> {
    let mut reader = BinaryReader::new(lines, 0);
    let count = reader.read_var_u32().ok()?;
    let files: Vec<_> = (0..count).map(|_| reader.read_string().ok()).collect::<Option<_>>()?;
    let (mut at, mut found) = (0u32, None);
    while let Ok(step) = reader.read_var_u32() {
        at = at.checked_add(step)?;
        if at > offset {
            break;
        }
        found = Some((reader.read_var_u32().ok()?, reader.read_var_u32().ok()?));
    }
    let (file, line) = found?;
    Some((files.get(file.checked_sub(1)? as usize)?, line))
}
