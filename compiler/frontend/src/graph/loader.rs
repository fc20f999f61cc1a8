//! Where sources come from.

use super::Format;
use jz_ir::OrderedMap;

/// How a module is asked for. A package may answer each with a different file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Import,
    Require,
}

#[derive(Clone, Debug)]
pub struct Source {
    pub text: String,
    /// Without one, the syntax decides between CommonJS and an ES module, as in Node.
    pub format: Option<Format>,
}

/// Finds and reads modules. An error is a cause in a few words, such as "no such file".
pub trait Loader {
    /// The one name of the module that `specifier` means in `importer`. The entry has no importer.
    ///
    /// A name that ends in `.ts`, `.mts` or `.cts` is TypeScript's.
    fn resolve(&self, specifier: &str, importer: Option<&str>, request: Request) -> Result<String, String>;

    /// Reads a module that [`Self::resolve`] named.
    fn load(&self, name: &str) -> Result<Source, String>;
}

/// Serves texts by name. A relative specifier is relative to its importer's name; any other is a name.
#[derive(Clone, Debug, Default)]
pub struct MemoryLoader(OrderedMap<String, String>);

impl<Name: AsRef<str>, Text: Into<String>> FromIterator<(Name, Text)> for MemoryLoader {
    fn from_iter<Files: IntoIterator<Item = (Name, Text)>>(files: Files) -> Self {
        Self(files.into_iter().map(|(name, text)| (normalize(name.as_ref()), text.into())).collect())
    }
}

impl Loader for MemoryLoader {
    fn resolve(&self, specifier: &str, importer: Option<&str>, _: Request) -> Result<String, String> {
        let is_relative = specifier.starts_with("./") || specifier.starts_with("../");
        let name = match importer {
            Some(importer) if is_relative => normalize(&format!("{importer}/../{specifier}")),
            _ => normalize(specifier),
        };
        if self.0.contains_key(&name) { Ok(name) } else { Err("no such module".into()) }
    }

    fn load(&self, name: &str) -> Result<Source, String> {
        let format = match name.rsplit_once('.') {
            Some((_, "mjs" | "mts")) => Some(Format::EsModule),
            Some((_, "cjs" | "cts")) => Some(Format::CommonJs),
            Some((_, "json")) => Some(Format::Json),
            _ => None,
        };
        Ok(Source { text: self.0.get(name).ok_or("no such module")?.clone(), format })
    }
}

fn normalize(path: &str) -> String {
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "." => {}
            ".." if segments.last().is_some_and(|&last| last != "..") => _ = segments.pop(),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}
