//! Keeps the report short: what has one cause is said once, and each package gets one line.

use super::source_at;
use crate::Options;
use jz_frontend::outline::Extent;
use jz_ir::{Diagnostic, OrderedMap, Pos, Severity, SourceFile};
use std::collections::BTreeMap;

pub struct Report<'a> {
    sources: &'a [SourceFile],
    options: &'a Options,
    /// By code and cause.
    groups: OrderedMap<(&'static str, String), Diagnostic>,
    /// How many places each package has, by code.
    packages: OrderedMap<&'a str, BTreeMap<&'static str, usize>>,
}

/// The package that a file is in, as the directory under the last `node_modules` names it.
fn package_of(file: &str) -> Option<&str> {
    let (_, path) = file.rsplit_once("node_modules")?;
    let path = path.strip_prefix(['/', '\\'])?;
    let mut ends = path.match_indices(['/', '\\']).map(|(at, _)| at);
    Some(&path[..ends.nth(usize::from(path.starts_with('@'))).unwrap_or(path.len())])
}

/// The package that is summarized in place of this position. That of the entry is the user's own.
pub fn package_at<'a>(sources: &'a [SourceFile], options: &Options, pos: Pos) -> Option<&'a str> {
    let entry = sources.iter().find(|source| source.name != crate::prelude::NAME)?;
    let package = package_of(&source_at(sources, pos)?.name)?;
    (!options.why_packages && package_of(&entry.name) != Some(package)).then_some(package)
}

impl<'a> Report<'a> {
    pub fn new(sources: &'a [SourceFile], options: &'a Options) -> Self {
        Self { sources, options, groups: OrderedMap::default(), packages: OrderedMap::default() }
    }

    pub fn package(&self, pos: Pos) -> Option<&'a str> {
        package_at(self.sources, self.options, pos)
    }

    /// A message that is in a package is only counted, unless it leads back to the user's code.
    pub fn add(&mut self, cause: String, diagnostic: Diagnostic) {
        let is_users = diagnostic.notes.iter().any(|((pos, _), _)| *pos != Pos::NONE && self.package(*pos).is_none());
        match self.package(diagnostic.start) {
            _ if diagnostic.severity == Severity::Remark && !self.options.settings.why => {}
            Some(package) if !is_users => {
                *self.packages.entry(package).or_default().entry(diagnostic.code).or_default() += 1;
            }
            _ => self.insist(cause, diagnostic),
        }
    }

    /// The same, wherever it is. The first with a code and a cause speaks for the later ones.
    pub fn insist(&mut self, cause: String, diagnostic: Diagnostic) {
        let extent: Extent = (diagnostic.start, diagnostic.end);
        let first = self.groups.entry((diagnostic.code, cause)).or_insert(diagnostic);
        if (first.start, first.end) != extent {
            first.also.push(extent);
        }
    }

    pub fn finish(self) -> impl Iterator<Item = Diagnostic> {
        let severity = if self.options.settings.why { Severity::Remark } else { Severity::Warning };
        let summarize = move |(package, counts): (&str, BTreeMap<_, usize>)| {
            let counts: Vec<_> = counts.iter().map(|(code, count)| format!("{count} {code}")).collect();
            let message = format!("the package `{package}` has {}", counts.join(", "));
            let help = Some("`--why-packages` shows each".into());
            Diagnostic { help, ..Diagnostic::new(severity, "in-package", Pos::NONE, Pos::NONE, message) }
        };
        let tidy = |mut diagnostic: Diagnostic| {
            diagnostic.also.sort();
            diagnostic.also.dedup();
            diagnostic
        };
        self.groups.into_values().map(tidy).chain(self.packages.into_iter().map(summarize))
    }
}
