//! What a binding pattern does with its value.

use super::Collector;
use crate::interface::facts::Use;
use swc_atoms::Atom;
use swc_ecma_ast::*;

impl Collector<'_> {
    pub(super) fn pattern_use(&self, pattern: &Pat) -> Use {
        match pattern {
            Pat::Ident(name) => Use::Copied(self.variable(name)),
            // The default is a use of the variable, or is met by the access that follows.
            Pat::Assign(defaulted) => self.pattern_use(&defaulted.left),
            Pat::Object(object) => {
                let read = |property| self.property_read(property).map(|(key, then)| Use::Property(key, then.then()));
                let reads = object.props.iter().map(read).chain([Some(Use::Opened)]);
                reads.collect::<Option<_>>().map_or(Use::Inspected, Use::AllOf)
            }
            _ => Use::Inspected,
        }
    }

    /// The name that a part of an object pattern reads, and the use of that.
    pub(super) fn property_read(&self, property: &ObjectPatProp) -> Option<(Atom, Use)> {
        match property {
            ObjectPatProp::Assign(AssignPatProp { key, value, .. }) => {
                let copied = Use::Copied(self.variable(key));
                Some((key.sym.clone(), if value.is_some() { Use::Checked(copied.then()) } else { copied }))
            }
            ObjectPatProp::KeyValue(KeyValuePatProp { key: PropName::Ident(key), value }) => {
                Some((key.sym.clone(), self.pattern_use(value)))
            }
            _ => None,
        }
    }
}
