//! The kinds of program that are generated.

use crate::generate::expand;
use crate::grammar::{self, Grammar};
use arbitrary::Unstructured;
use clap::ValueEnum;
use std::sync::LazyLock;

const PRELUDE: &str = include_str!("../grammar/prelude.txt");
const NUMERIC: &str = include_str!("../grammar/numeric.txt");
const LANGUAGE: &str = include_str!("../grammar/language.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Dialect {
    /// Numbers, typed arrays and loops
    Numeric,
    /// Objects, classes, closures, generators and exceptions, with types that inference can follow
    Objects,
    /// Strings, regular expressions and BigInts
    Library,
    /// Exports that take arrays from the host
    Host,
    /// The whole language, with types that keep changing
    Language,
    /// The same with computed keys that make inference collapse
    Collapsed,
}

struct Definition {
    /// The rule that a program starts from.
    name: &'static str,
    files: &'static [&'static str],
    /// Of 1,000 programs. The dialects that take long to compile get fewer.
    share: u32,
}

const DEFINITIONS: [Definition; 6] = [
    Definition { name: "numeric", files: &[NUMERIC], share: 571 },
    Definition { name: "objects", files: &[NUMERIC, include_str!("../grammar/objects.txt")], share: 290 },
    Definition { name: "library", files: &[NUMERIC, include_str!("../grammar/library.txt")], share: 80 },
    Definition { name: "host", files: &[NUMERIC, include_str!("../grammar/host.txt")], share: 8 },
    Definition { name: "language", files: &[NUMERIC, LANGUAGE], share: 50 },
    Definition { name: "collapsed", files: &[NUMERIC, LANGUAGE, include_str!("../grammar/collapsed.txt")], share: 1 },
];

impl Dialect {
    pub fn name(self) -> &'static str {
        DEFINITIONS[self as usize].name
    }

    pub fn choose(choices: &mut Unstructured) -> Self {
        let shares = Self::value_variants().iter().map(|&dialect| (dialect, DEFINITIONS[dialect as usize].share));
        crate::weighted(choices, shares)
    }

    /// A module that exports `run`, which takes four numbers and returns a hash of all that it has computed.
    pub fn generate(self, bytes: &[u8]) -> String {
        static GRAMMARS: LazyLock<[Grammar; 6]> =
            LazyLock::new(|| DEFINITIONS.map(|definition| grammar::parse(definition.files)));
        with_prelude(expand(&GRAMMARS[self as usize], self.name(), bytes))
    }
}

/// Adds only the paragraphs that are needed: merely naming an error's class changes how a module throws.
fn with_prelude(program: String) -> String {
    PRELUDE.rsplit("\n\n").fold(program, |text, paragraph| {
        let name = paragraph.split([' ', '(']).nth(1).expect("a paragraph declares a name");
        if text.contains(name) { format!("{}\n{text}", paragraph.trim_end()) } else { text }
    })
}
