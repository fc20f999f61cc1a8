//! The contracts, as `jz/interop` and TypeScript read them.

use super::handles::{Handles, receiver_parameter};
use super::{Boundary, Export, Form, HostMember};
use jz_frontend::interface::{Contract, Conversion, Kinds, Parameter, Signature};
use serde_json::{Map, Value, json};
use wasm_encoder::{CustomSection, Section};

// `interop/format.js` has the same numbers.
const VERSION: u32 = 2;
const CONVERTS: u32 = 1;
const READ_ONLY: u32 = 2;
const VARIADIC: u32 = 4;
const BY_REFERENCE: u32 = 8;
const TRANSIENT: u32 = 16;
const YIELDS_SHIFT: u32 = 5;
const CONCATENATES: u32 = 128;
const CALLS_HOST: u32 = 8;
/// A kind that no value has. It keeps a scalar in the message.
const IN_MESSAGE: u32 = 1 << 15;

pub fn flags(&Parameter { kinds, converts, read_only, passing, .. }: &Parameter) -> u32 {
    let flags = [
        (converts || passing.conversion.is_some(), CONVERTS),
        (read_only && !kinds.is_scalar(), READ_ONLY),
        (kinds == Kinds::ANY && passing.kinds != kinds, BY_REFERENCE),
        (passing.is_transient, TRANSIENT),
        (passing.conversion == Some(Conversion::Concatenation), CONCATENATES),
    ];
    flags.into_iter().fold((passing.yields as u32) << YIELDS_SHIFT, |all, (holds, flag)| all + u32::from(holds) * flag)
}

fn describe(parameter: &Parameter, contract: &Contract, kinds: u32) -> Value {
    let variadic = if matches!(contract, Contract::Variadic(_)) { VARIADIC } else { 0 };
    json!([parameter.name, kinds, flags(parameter) + variadic])
}

/// A parameter of a handle's function, or a field.
fn describe_in_message(parameter: &Parameter, contract: &Contract) -> Value {
    describe(parameter, contract, if parameter.is_unused { 0 } else { parameter.passing.kinds.0 | IN_MESSAGE })
}

fn describe_signature(Signature { receiver, contract }: &Signature) -> Value {
    let receiver = describe_in_message(&receiver_parameter(receiver), &Contract::Value);
    [receiver]
        .into_iter()
        .chain(super::parameters(contract).iter().map(|one| describe_in_message(one, contract)))
        .collect()
}

impl Boundary {
    /// Whether the host's own code runs behind an import that `jz/interop` has to wrap.
    pub(super) fn wraps_imports(&self) -> bool {
        let asks = ["ask", "get", "__ext_call"].iter().any(|name| self.alive.contains(&format!("import {name}")));
        let is_plain =
            |import: &super::Import| import.member == HostMember::NumberFunction && self.exceptions.is_none();
        asks || !self.imports.iter().all(is_plain)
    }

    /// What the host must know beside the exports.
    fn details(&self) -> Map<String, Value> {
        let is_alive = |name: &str| self.alive.contains(name);
        let imports = self.imports.iter().map(|import| json!([import.specifier, import.name, import.result() as u8]));
        let signatures = (1u32..).zip(&self.handles.signatures).filter(|(_, one)| is_alive(&Handles::probe(one.1)));
        let signatures: Map<_, _> =
            signatures.map(|(number, one)| (number.to_string(), describe_signature(&one.0))).collect();
        let fields = self.handles.fields.iter().map(|field| describe_in_message(field, &Contract::Value));
        let details = [
            ("imports", self.wraps_imports().then(|| imports.collect())),
            ("exceptions", self.exceptions.filter(|_| self.wraps_imports()).map(|one| json!(one as u8))),
            ("keys", is_alive("import get").then(|| json!(self.keys))),
            ("signatures", (!signatures.is_empty()).then(|| signatures.into())),
            ("fields", is_alive("fields").then(|| fields.collect())),
            ("memory", self.memory.clone()),
        ];
        details
            .into_iter()
            .filter_map(|(name, value)| Some((name.into(), value.filter(|value| *value != json!([]))?)))
            .collect()
    }

    /// Adds the section `jz` unless WebAssembly's own conversions are right, and returns its size.
    pub fn append_section(&self, module: &mut Vec<u8>) -> Option<usize> {
        let described: Vec<_> = self.exports.iter().filter(|export| !export.is_bare()).map(Export::describe).collect();
        let details = self.details();
        if described.is_empty() && details.is_empty() {
            return None;
        }
        let details = (!details.is_empty()).then(|| details.into());
        let text = Value::from_iter([json!(VERSION), described.into()].into_iter().chain(details)).to_string();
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
            && !self.calls_host
    }

    fn describe(&self) -> Value {
        let describe = |parameter: &Parameter| describe(parameter, &self.contract, parameter.passing.kinds.0);
        let (name, form) = (self.entry_name(), self.form as u32 + u32::from(self.calls_host) * CALLS_HOST);
        match &self.contract {
            Contract::Parameters(_) | Contract::Variadic(_) => {
                json!([name, form, Vec::from_iter(super::parameters(&self.contract).iter().map(describe))])
            }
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
