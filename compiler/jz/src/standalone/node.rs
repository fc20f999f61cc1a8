//! Serves the modules of Node that the runtime has.

use crate::{Format, Loader, Request, Source};
use jz_ir::{Datum, Key, ObjectId, Program};

/// What tells the CommonJS form of a module from the ES one.
const REQUIRED: &str = " (required)";

pub struct NodeModules<'a> {
    others: &'a dyn Loader,
    /// The name of each module, with `node:`, and those of its exports.
    modules: Vec<(String, Vec<String>)>,
}

impl<'a> NodeModules<'a> {
    pub fn new(others: &'a dyn Loader, program: &Program) -> Self {
        let members = |object: ObjectId| {
            program.heap.objects[object].properties.iter().filter_map(|(key, property)| match key {
                Key::String(name) => Some((program.heap.strings.text(*name), property.value)),
                _ => None,
            })
        };
        let describe = |(name, value)| match value {
            Datum::Object(module) => Some((format!("node:{name}"), members(module).map(|member| member.0).collect())),
            _ => None,
        };
        Self { others, modules: members(super::helper_object(program, "nodeModules")).filter_map(describe).collect() }
    }

    fn find(&self, specifier: &str) -> Option<&(String, Vec<String>)> {
        self.modules.iter().find(|(name, _)| name == specifier || name.strip_prefix("node:") == Some(specifier))
    }
}

impl Loader for NodeModules<'_> {
    fn resolve(&self, specifier: &str, importer: Option<&str>, request: Request) -> Result<String, String> {
        match self.find(specifier).filter(|_| importer.is_some()) {
            Some((name, _)) if request == Request::Require => Ok(format!("{name}{REQUIRED}")),
            Some((name, _)) => Ok(name.clone()),
            None => self.others.resolve(specifier, importer, request).map_err(|cause| match cause {
                _ if cause.starts_with("Node's own") => {
                    let names = Vec::from_iter(self.modules.iter().map(|module| module.0.as_str()));
                    format!("of Node's own modules, only {} are available", names.join(", "))
                }
                _ => cause,
            }),
        }
    }

    fn load(&self, name: &str) -> Result<Source, String> {
        let found = self.find(name.strip_suffix(REQUIRED).unwrap_or(name)).filter(|_| name.starts_with("node:"));
        let Some((module, exports)) = found else { return self.others.load(name) };
        let object = format!("process.getBuiltinModule('{module}')");
        Ok(if name.ends_with(REQUIRED) {
            Source { text: format!("module.exports = {object};"), format: Some(Format::CommonJs) }
        } else {
            let text = format!("export default {object}; export const {{ {} }} = {object};", exports.join(", "));
            Source { text, format: Some(Format::EsModule) }
        })
    }
}
