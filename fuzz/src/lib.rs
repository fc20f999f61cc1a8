//! The targets of the coverage-guided fuzzer. `docs/testing.md` describes them.
//!
//! Each turns bytes into a text and checks that. So one shrinker serves all, and a finding stays valid when the meaning
//! of the bytes changes.

mod artifact;
mod compiler;
mod counters;
pub mod guided;
mod subject;

use jz_proptests::{generate, grammar, shrink};
use std::sync::LazyLock;

pub type Check = Result<(), String>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// A module, which is its own regression test.
    Program,
    /// Generated JavaScript.
    Statements,
    Text,
}

pub struct Target {
    pub name: &'static str,
    pub decode: fn(&[u8]) -> String,
    form: Form,
    check: fn(&str) -> Check,
}

pub static TARGETS: [Target; 6] = [
    Target { name: "guided", decode: compiler::generate, form: Form::Program, check: compiler::agrees },
    Target { name: "source", decode: as_text, form: Form::Text, check: compiler::survives },
    Target { name: "codec", decode: values, form: Form::Statements, check: |text| subject::check("codec", text) },
    Target { name: "regexp", decode: as_text, form: Form::Text, check: |text| subject::check("regexp", text) },
    Target { name: "json", decode: as_text, form: Form::Text, check: |text| subject::check("json", text) },
    Target { name: "artifact", decode: as_latin1, form: Form::Text, check: artifact::check },
];

impl Target {
    pub fn named(name: &str) -> Option<&'static Self> {
        TARGETS.iter().find(|target| target.name == name)
    }

    pub fn check(&self, text: &str) -> Check {
        std::panic::catch_unwind(|| (self.check)(text)).unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(format!("a panic: {}", cause.unwrap_or_default()))
        })
    }

    /// A small text that fails as this one does, and how it fails.
    pub fn shrink(&self, text: &str, mut cause: String) -> (String, String) {
        let signature = shrink::signature(&cause);
        let fails_alike = |text: &str| {
            let alike = self.check(text).err().filter(|other| shrink::signature(other) == signature);
            alike.map(|other| cause = other).is_some()
        };
        let small = match self.form {
            Form::Program | Form::Statements => shrink::program(text, fails_alike),
            Form::Text => shrink::text(text, fails_alike),
        };
        (small, cause)
    }

    /// A `.js` file. Unless the text is a program, the file exports it, and [`text_of_test`] gets it back.
    pub fn as_test(&self, text: &str, cause: &str) -> String {
        let comment = format!("// {}", cause.replace(['\n', '\r', '\u{2028}', '\u{2029}'], "\n// "));
        match self.form {
            Form::Program => format!("{comment}\n{text}"),
            _ => format!("{comment}\n{EXPORT}{};\n", serde_json::json!(text)),
        }
    }
}

const EXPORT: &str = "export default ";

pub fn text_of_test(test: &str) -> Option<String> {
    serde_json::from_str(test.lines().find_map(|line| line.strip_prefix(EXPORT))?.strip_suffix(';')?).ok()
}

fn as_latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// UTF-8 where it is valid, and Latin-1 elsewhere, so that no byte is wasted.
fn as_text(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &as_latin1(chunk.invalid())).collect()
}

fn values(bytes: &[u8]) -> String {
    static GRAMMAR: LazyLock<grammar::Grammar> =
        LazyLock::new(|| grammar::parse(&[include_str!("../subjects/values.txt")]));
    generate::expand(&GRAMMAR, "values", bytes)
}
