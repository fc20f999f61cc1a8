//! The warning for a global that nothing defines. Every compile gives it.

use super::report::package_at;
use super::{list, source_at, warning};
use crate::Options;
use jz_frontend::lower::Lowered;
use jz_ir::{Diagnostic, Key, OrderedMap, OrderedSet, Pos, Program, WellKnown};

/// Once for each name in the user's code, and once for each package. A file that tests for the name expects to miss it.
pub fn missing_globals(program: &mut Program, lowered: &Lowered, options: &Options) -> Vec<Diagnostic> {
    let Program { heap, sources, .. } = program;
    let file = |pos: Pos| source_at(sources, pos).map(|source| source.start);
    let tested: OrderedSet<_> = lowered.tested_globals.iter().map(|(name, at)| (name, file(*at))).collect();
    let mut reads: Vec<_> =
        lowered.free_globals.iter().filter(|(name, at)| !tested.contains(&(name, file(*at)))).collect();
    reads.sort_by_key(|(_, at)| *at);
    let mut missing = OrderedMap::<_, (Pos, OrderedSet<String>)>::default();
    for (name, at) in reads {
        let key = Key::String(heap.strings.intern(name));
        let is_own = |object: WellKnown| heap.objects[object.id()].properties.contains_key(&key);
        let is_defined = options.defines.iter().any(|(defined, _)| defined == name);
        if !(is_own(WellKnown::Global) || is_own(WellKnown::ObjectPrototype) || is_defined) {
            let group = package_at(sources, options, *at).ok_or(name);
            missing.entry(group).or_insert((*at, OrderedSet::default())).1.insert(name.clone());
        }
    }
    let describe = |(group, (at, names)): (Result<&str, &String>, (Pos, OrderedSet<String>))| {
        let names = Vec::from_iter(names);
        let message = match group {
            Ok(package) => {
                format!(
                    "the package `{package}` uses {}; reading a global that is not defined throws a ReferenceError",
                    list(&names)
                )
            }
            Err(name) => format!("`{name}` is not defined; reading it throws a ReferenceError"),
        };
        warning("missing-global", (at, Pos(at.0 + names[0].len() as u32)), message)
    };
    missing.into_iter().map(describe).collect()
}
