//! The targets that compile their input. The level and the switches are those that the text names.

use crate::Check;
use jz::{Command, MemoryLoader, Options};
use jz_proptests::{Case, Variant, Verdict, compare};

pub fn generate(bytes: &[u8]) -> String {
    let Case { source, variants, .. } = Case::from_bytes(bytes, None);
    format!("// {}\n{source}", variants[0])
}

pub fn agrees(source: &str) -> Check {
    match compare(source, &Options::default(), &[Variant::default().with(source)]) {
        Verdict::Differs(finding) => Err(finding.to_string()),
        _ => Ok(()),
    }
}

/// Any text is refused with a diagnostic, or compiles, through valid IR, to a valid module.
pub fn survives(text: &str) -> Check {
    let command = text.contains("--command").then_some(Command::Portable);
    let base = Options { script: text.contains("--script"), command, ..Options::default() };
    let options = Variant::default().with(text).with("--verify").options(&base);
    let extension = ["ts", "cjs"].into_iter().find(|extension| text.contains(&format!("--{extension}")));
    let entry = format!("input.{}", extension.unwrap_or("js"));
    match jz::compile(&entry, &MemoryLoader::from_iter([(&*entry, text)]), &options) {
        Ok(output) => wasmparser::validate(&output.bytes).map(drop).map_err(|error| format!("invalid module: {error}")),
        Err(failure) => match failure.messages.iter().find(|message| message.code == "internal") {
            Some(fault) => Err(fault.text.clone()),
            None if failure.messages.is_empty() => Err("it is refused without a reason".into()),
            None => Ok(()),
        },
    }
}
