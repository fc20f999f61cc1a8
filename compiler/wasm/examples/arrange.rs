//! The last step in building `jz.wasm`: `arrange FILE` writes the module with its functions in the order of their names,
//! and without those names.
//!
//! The copies of a generic function then lie within the window that gzip searches, which saves a twelfth of the code.

use std::error::Error;
use std::io::Write;
use wasm_encoder::{
    CodeSection, ConstExpr, ElementSection, Elements, Encode, ExportKind, ExportSection, FunctionSection, Module,
    RawSection,
};
use wasmparser::{ElementItems, ElementKind, ExternalKind, FunctionBody, KnownCustom, Name, Operator, Parser, Payload};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let bytes = std::fs::read(std::env::args_os().nth(1).ok_or("usage: arrange FILE")?)?;
    let payloads = Parser::new(0).parse_all(&bytes).collect::<wasmparser::Result<Vec<_>>>()?;
    let (mut bodies, mut names) = (Vec::new(), Vec::new());
    for payload in &payloads {
        match payload {
            Payload::CodeSectionEntry(body) => bodies.push(body),
            Payload::CustomSection(section) if let KnownCustom::Name(parts) = section.as_known() => {
                for part in parts {
                    let Name::Function(namings) = part? else { continue };
                    names = namings.into_iter().map(|naming| Ok(naming?.name)).collect::<Result<_>>()?;
                }
            }
            _ => {}
        }
    }
    let imports = names.len().checked_sub(bodies.len()).ok_or("the functions have no names")?;
    // The copies differ only in the hash that ends a mangled name.
    let stem = |at: usize| names[imports + at].rsplit_once("17h").map_or(names[imports + at], |(stem, _)| stem);
    let mut order: Vec<_> = (0..bodies.len()).collect();
    order.sort_by_key(|&at| (stem(at), bodies[at].as_bytes().len()));
    let mut indices: Vec<_> = (0..names.len() as u32).collect();
    order.iter().zip(imports as u32..).for_each(|(&at, index)| indices[imports + at] = index);

    let mut module = Module::new();
    for payload in &payloads {
        match payload {
            Payload::FunctionSection(types) => {
                let types = types.clone().into_iter().collect::<wasmparser::Result<Vec<_>>>()?;
                let mut section = FunctionSection::new();
                order.iter().for_each(|&at| _ = section.function(types[at]));
                module.section(&section);
            }
            Payload::CodeSectionStart { .. } => {
                let mut section = CodeSection::new();
                for &at in &order {
                    section.raw(&renumbered(bodies[at], &indices)?);
                }
                module.section(&section);
            }
            Payload::ExportSection(list) => _ = module.section(&exports(list.clone(), &indices)?),
            Payload::ElementSection(list) => _ = module.section(&elements(list.clone(), &indices)?),
            Payload::StartSection { .. } => return Err("there is a start function".into()),
            Payload::CustomSection(_) => {}
            _ => {
                if let Some((id, range)) = payload.as_section() {
                    module.section(&RawSection { id, data: &bytes[range.start as usize..range.end as usize] });
                }
            }
        }
    }
    wasmparser::validate(module.as_slice())?;
    Ok(std::io::stdout().write_all(module.as_slice())?)
}

fn renumbered(body: &FunctionBody, indices: &[u32]) -> Result<Vec<u8>> {
    let (bytes, mut operators) = (body.as_bytes(), body.get_operators_reader()?);
    let (mut output, mut copied) = (Vec::new(), 0);
    while !operators.eof() {
        let (operator, start) = operators.read_with_offset()?;
        if let Operator::Call { function_index }
        | Operator::ReturnCall { function_index }
        | Operator::RefFunc { function_index } = operator
        {
            // Each has an opcode of one byte.
            output.extend(&bytes[copied..=(start - body.range().start) as usize]);
            indices[function_index as usize].encode(&mut output);
            copied = (operators.original_position() - body.range().start) as usize;
        }
    }
    output.extend(&bytes[copied..]);
    Ok(output)
}

fn exports(list: wasmparser::ExportSectionReader, indices: &[u32]) -> Result<ExportSection> {
    let mut section = ExportSection::new();
    for export in list {
        let wasmparser::Export { name, kind, index } = export?;
        match kind {
            ExternalKind::Func => section.export(name, ExportKind::Func, indices[index as usize]),
            ExternalKind::Memory => section.export(name, ExportKind::Memory, index),
            ExternalKind::Global => section.export(name, ExportKind::Global, index),
            _ => return Err(format!("`{name}` is a {kind:?}").into()),
        };
    }
    Ok(section)
}

fn elements(list: wasmparser::ElementSectionReader, indices: &[u32]) -> Result<ElementSection> {
    let mut section = ElementSection::new();
    for segment in list {
        let wasmparser::Element { kind, items, .. } = segment?;
        if let (ElementKind::Active { table_index, offset_expr }, ElementItems::Functions(items)) = (kind, items)
            && let Operator::I32Const { value } = offset_expr.get_operators_reader().read()?
        {
            let items = items.into_iter().map(|item| Ok(indices[item? as usize])).collect::<Result<Vec<_>>>()?;
            section.active(table_index, &ConstExpr::i32_const(value), Elements::Functions(items.into()));
        } else {
            return Err("a segment is not a list of functions at a fixed place".into());
        }
    }
    Ok(section)
}
