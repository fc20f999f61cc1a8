//! What a module keeps of the paths of its sources.

use super::Command;
use jz_frontend::Graph;

const SEPARATORS: [char; 2] = ['/', '\\'];

pub struct Paths {
    kept: Command,
    /// The directory that holds all of the files, with its last separator.
    root: String,
}

impl Paths {
    pub fn new(graph: &Graph, kept: Command) -> Self {
        let mut root = graph.modules[graph.entry].name.as_str();
        for module in graph.modules.values().filter(|module| !is_virtual(&module.name)) {
            while !(root.is_empty() || root.ends_with(SEPARATORS) && module.name.starts_with(root)) {
                root = &root[..root.floor_char_boundary(root.len() - 1)];
            }
        }
        Self { kept, root: root.into() }
    }

    /// The name in the report of an error.
    pub fn shown(&self, name: &str) -> String {
        let kept = match self.kept {
            Command::Local => return name.into(),
            Command::Portable if let Some(relative) = name.strip_prefix(&self.root) => relative,
            _ => name.rsplit(SEPARATORS).next().unwrap_or(name),
        };
        kept.trim_start_matches(SEPARATORS).replace('\\', "/")
    }

    /// The name in `__filename`.
    pub fn absolute(&self, name: &str) -> String {
        if self.kept == Command::Local || is_virtual(name) { name.into() } else { format!("/{}", self.shown(name)) }
    }
}

fn is_virtual(name: &str) -> bool {
    name.starts_with("node:") || name.starts_with('<')
}
