//! `jz run --invoke` of a source: a module that imports the export, calls it and prints the result.

use anyhow::Context;
use jz::{Format, Loader, Request, Source};
use serde_json::{Value, json};

pub const ENTRY: &str = "<invoke>";

pub struct Invoker<'a> {
    pub others: &'a (dyn Loader + Sync),
    pub file: &'a str,
    /// From [`caller`].
    pub text: &'a str,
}

pub fn caller(export: &str, arguments: &[String]) -> anyhow::Result<String> {
    let expression = |text: &String| {
        let invalid = || format!("the argument `{text}` is not JSON; a string needs its quotes, as in '\"text\"'");
        anyhow::Ok(match serde_json::from_str::<Value>(text).with_context(invalid)? {
            // As a literal, a key `__proto__` would mean something else.
            Value::Array(_) | Value::Object(_) => format!("JSON.parse({})", json!(text)),
            _ => text.trim().into(),
        })
    };
    let arguments = arguments.iter().map(expression).collect::<Result<Vec<_>, _>>()?.join(", ");
    let (name, problem) = (json!(export), json!(format!("the export `{export}` is not a function")));
    Ok(format!(
        "import {{ {name} as target }} from '{ENTRY}';
function show(value) {{
  const isData = typeof value === 'object' && value !== null && (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype);
  if (value !== undefined) console.log(isData ? JSON.stringify(value) : value);
}}
if (typeof target !== 'function') throw new TypeError({problem});
const result = target({arguments});
if (result instanceof Promise) result.then(show);
else show(result);
"
    ))
}

impl Loader for Invoker<'_> {
    fn resolve(&self, specifier: &str, importer: Option<&str>, request: Request) -> Result<String, String> {
        match importer {
            None => Ok(ENTRY.into()),
            Some(ENTRY) => self.others.resolve(self.file, None, request),
            _ => self.others.resolve(specifier, importer, request),
        }
    }

    fn load(&self, name: &str) -> Result<Source, String> {
        match name {
            ENTRY => Ok(Source { text: self.text.into(), format: Some(Format::EsModule) }),
            _ => self.others.load(name),
        }
    }
}
