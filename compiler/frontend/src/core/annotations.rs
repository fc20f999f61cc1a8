//! The types in the JSDoc comments of core's functions and variables, whose names are unique across its modules.

use crate::Graph;
use jz_ir::Ty;
use rustc_hash::FxHashMap;

/// The comment before each declaration, by the declared name.
pub struct Annotations<'a>(FxHashMap<&'a str, &'a str>);

impl<'a> Annotations<'a> {
    pub fn of(graph: &'a Graph) -> Self {
        let comments = graph.modules.values().flat_map(|module| module.source.text.split("/**").skip(1));
        let declaration = |text: &'a str| {
            let (comment, code) = text.split_once("*/")?;
            let mut words = code.split([' ', '\r', '\n', '(']).filter(|word| !word.is_empty() && *word != "export");
            words.next().filter(|keyword| matches!(*keyword, "function" | "let"))?;
            Some((words.next()?, comment))
        };
        Self(comments.filter_map(declaration).collect())
    }

    /// The type after each occurrence of the tag.
    pub fn types(&self, name: &str, tag: &str) -> Result<Vec<Ty>, String> {
        let parse = |text: &str| match text.trim_start().strip_prefix('{')?.split_once('}')?.0 {
            "u32" | "boolean" => Some(Ty::I32),
            other => Ty::from_name(other),
        };
        let tagged = self.0.get(name).into_iter().flat_map(|comment| comment.split(tag).skip(1));
        tagged.map(|text| parse(text).ok_or_else(|| format!("`{name}` has a {tag} with no type of core"))).collect()
    }
}
