//! Refuses options that no compile can meet.

use crate::{Failure, Options};
use std::fmt;

/// The most pages that a 32-bit memory can have.
const MAX_PAGES: u32 = 1 << 16;

/// What is wrong with the value of an option. As a [`Failure`], it has the code `invalid-option`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidOption(pub String);

impl Options {
    pub(crate) fn validate(&self) -> Result<(), InvalidOption> {
        let (initial, most) = (self.settings.initial_memory, self.settings.max_memory);
        if initial.iter().chain(&most).any(|pages| !(1..=MAX_PAGES).contains(pages)) {
            return Err(InvalidOption(format!("a memory has from 1 to {MAX_PAGES} pages")));
        }
        if initial.zip(most).is_some_and(|(initial, most)| initial > most) {
            return Err(InvalidOption("the initial memory is larger than the maximum".into()));
        }
        let is_standalone = self.settings.host != crate::Host::Js || self.command.is_some();
        if is_standalone && (self.settings.import_memory || self.settings.shared_memory || !self.imports.is_empty()) {
            return Err(InvalidOption("only the host `js` can give a module its memory or other imports".into()));
        }
        if let Some((name, _)) =
            self.defines.iter().find(|(name, _)| ["undefined", "NaN", "Infinity"].contains(&&**name))
        {
            return Err(InvalidOption(format!("cannot define `{name}`: JavaScript does not let it change")));
        }
        match self.defines.iter().find(|(name, _)| !is_identifier(name)) {
            Some((name, _)) => Err(InvalidOption(format!("cannot define `{name}`: it is not an identifier"))),
            None => Ok(()),
        }
    }
}

/// Whether [`Options::defines`] can bind the name.
pub fn is_identifier(name: &str) -> bool {
    let is_part = |character: char| character.is_alphanumeric() || "_$".contains(character);
    name.chars().all(is_part) && name.chars().next().is_some_and(|first| !first.is_numeric())
}

impl fmt::Display for InvalidOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InvalidOption {}

impl From<InvalidOption> for Failure {
    fn from(InvalidOption(text): InvalidOption) -> Self {
        Self::new("invalid-option", text)
    }
}
