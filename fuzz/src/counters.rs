//! Lets libFuzzer see the branches that a compiled module takes, so that it is guided through `runtime-js` too.
//!
//! The module counts in a stretch of its own memory, whose address the host puts in a new global. Until then each
//! counter is increased by zero.

use std::sync::atomic::{AtomicU8, Ordering};
use wasm_encoder::{CodeSection, ConstExpr, Encode, ExportKind, GlobalType, InstructionSink, MemArg, Module};
use wasm_encoder::{RawSection, SectionId, ValType};
use wasmparser::{BinaryReader, FunctionBody, Operator, Parser, Payload, Result};

pub const COUNT: usize = 1 << 16;
const EXPORT: &str = "jz:counters";

/// libFuzzer clears this section before each input and reads it after. Elsewhere than on Linux it has none.
#[allow(unsafe_code)]
#[cfg_attr(target_os = "linux", unsafe(link_section = "__libfuzzer_extra_counters"))]
#[used]
static COUNTERS: [AtomicU8; COUNT] = [const { AtomicU8::new(0) }; COUNT];

pub fn report(index: usize, count: u8) {
    COUNTERS[index].store(count, Ordering::Relaxed);
}

/// The module must have globals, and import none.
pub fn add_to(module: &[u8]) -> Result<Vec<u8>> {
    let (mut counting, mut global, mut counters) = (Module::new(), 0, 0);
    for payload in Parser::new(0).parse_all(module) {
        let payload = payload?;
        let Some((id, range)) = payload.as_section() else { continue };
        let data = &module[range.start as usize..range.end as usize];
        let mut entry = Vec::new();
        match payload {
            // Branch hints name offsets in the code.
            Payload::CustomSection(section) if section.name() != "jz" => continue,
            Payload::CodeSectionStart { .. } => {
                let mut code = CodeSection::new();
                for body in wasmparser::CodeSectionReader::new(BinaryReader::new(data, 0))? {
                    code.raw(&count_branches(&body?, data, global, &mut counters)?);
                }
                counting.section(&code);
                continue;
            }
            Payload::GlobalSection(globals) => {
                global = globals.count();
                GlobalType { val_type: ValType::I32, mutable: true, shared: false }.encode(&mut entry);
                ConstExpr::i32_const(0).encode(&mut entry);
            }
            _ if id == SectionId::Export as u8 => {
                EXPORT.encode(&mut entry);
                ExportKind::Global.encode(&mut entry);
                global.encode(&mut entry);
            }
            _ => {}
        }
        counting.section(&RawSection { id, data: &if entry.is_empty() { data.into() } else { append(data, &entry)? } });
    }
    Ok(counting.finish())
}

fn append(section: &[u8], entry: &[u8]) -> Result<Vec<u8>> {
    let (mut reader, mut longer) = (BinaryReader::new(section, 0), Vec::new());
    (reader.read_var_u32()? + 1).encode(&mut longer);
    Ok([&longer, &section[reader.current_position()..], entry].concat())
}

fn count_branches(body: &FunctionBody, section: &[u8], base: u32, counters: &mut u64) -> Result<Vec<u8>> {
    let (mut operators, mut bytes, mut copied) =
        (body.get_operators_reader()?, Vec::new(), body.range().start as usize);
    let mut starts_block = true;
    while !operators.eof() {
        let (operator, offset) = operators.read_with_offset()?;
        if starts_block {
            bytes.extend(&section[std::mem::replace(&mut copied, offset as usize)..offset as usize]);
            let offset = *counters % COUNT as u64;
            let counter = MemArg { offset, align: 0, target: Default::default(), ordering: None };
            *counters += 1;
            let mut code = InstructionSink::new(&mut bytes);
            code.global_get(base).global_get(base).i32_load8_u(counter);
            code.global_get(base).i32_const(0).i32_ne().i32_add().i32_store8(counter);
        }
        starts_block = matches!(
            operator,
            Operator::Loop { .. } | Operator::If { .. } | Operator::Else | Operator::BrIf { .. } | Operator::End
        );
    }
    bytes.extend(&section[copied..body.range().end as usize]);
    Ok(bytes)
}
