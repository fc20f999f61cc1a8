//! The contracts, as `jz/interop` and TypeScript read them.

use super::{Boundary, Export, Form};
use jz_frontend::interface::{Contract, Kinds, Parameter};
use serde_json::{Value, json};
use wasm_encoder::{CustomSection, Section};

// `interop/format.js` has the same numbers. A module without the section is of version 1.
const VERSION: u32 = 1;
const CONVERTS: u32 = 1;
const READ_ONLY: u32 = 2;
const VARIADIC: u32 = 4;

impl Boundary {
    /// Adds the section `jz` unless WebAssembly's own conversions are right, and returns its size.
    pub fn append_section(&self, module: &mut Vec<u8>) -> Option<usize> {
        let described: Vec<_> = self.exports.iter().filter(|export| !export.is_bare()).map(Export::describe).collect();
        if described.is_empty() {
            return None;
        }
        let text = Value::from_iter([json!(VERSION)].into_iter().chain(described)).to_string();
        let before = module.len();
        CustomSection { name: "jz".into(), data: to_ascii(&text).as_bytes().into() }.append_to(module);
        Some(module.len() - before)
    }

    pub fn declarations(&self) -> String {
        self.exports.iter().enumerate().map(|(index, export)| export.declare(index)).collect()
    }
}

impl Export {
    fn is_bare(&self) -> bool {
        matches!(&self.contract, Contract::Parameters(parameters) if parameters.iter().all(|one| one.converts))
            && matches!(self.form, Form::Number | Form::Undefined)
    }

    fn describe(&self) -> Value {
        let describe = |parameter: &Parameter, flags: u32| {
            let is_read_only = parameter.read_only && !parameter.kinds.is_scalar();
            let flags = flags + u32::from(parameter.converts) * CONVERTS + u32::from(is_read_only) * READ_ONLY;
            json!([parameter.name, parameter.kinds.0, flags])
        };
        let (name, form) = (self.entry_name(), self.form as u8);
        match &self.contract {
            Contract::Parameters(all) => json!([name, form, Vec::from_iter(all.iter().map(|one| describe(one, 0)))]),
            Contract::Variadic(list) => json!([name, form, [describe(list, VARIADIC)]]),
            Contract::Class => json!([name, form, 0]),
            Contract::Value => json!([name, form]),
        }
    }

    /// Any string can name an export, so each is declared under a name of its own and then exported.
    fn declare(&self, index: usize) -> String {
        let result = match (self.form, &self.contract) {
            (Form::Number, _) => "number",
            (Form::Boolean, _) => "boolean",
            (Form::Undefined, Contract::Parameters(_) | Contract::Variadic(_)) => "void",
            _ => "any",
        };
        let declared = match &self.contract {
            Contract::Parameters(parameters) => {
                let required = parameters.iter().rposition(|one| !one.kinds.contains(Kinds::UNDEFINED));
                let declare = |(index, one): (usize, &Parameter)| {
                    format!("{}{}: {}", one.name, if Some(index) > required { "?" } else { "" }, type_of(one.kinds))
                };
                format!("function ${index}({})", Vec::from_iter(parameters.iter().enumerate().map(declare)).join(", "))
            }
            Contract::Variadic(list) => format!("function ${index}(...args: {})", type_of(list.kinds)),
            Contract::Class | Contract::Value => format!("const ${index}"),
        };
        let is_word = self.name.chars().all(|c| c.is_ascii_alphanumeric() || "_$".contains(c))
            && self.name.starts_with(|c: char| !c.is_ascii_digit());
        let name = if is_word { self.name.clone() } else { json!(self.name).to_string() };
        format!("declare {declared}: {result};\nexport {{ ${index} as {name} }};\n")
    }
}

fn type_of(kinds: Kinds) -> String {
    if kinds == Kinds::ANY {
        return "any".into();
    }
    Vec::from_iter(Kinds::NAMED.iter().filter(|named| kinds.contains(named.1)).map(|named| named.0)).join(" | ")
}

/// An AudioWorklet has no `TextDecoder`.
fn to_ascii(json: &str) -> String {
    let escape = |unit: u16| if unit < 0x80 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
    json.encode_utf16().map(escape).collect()
}
