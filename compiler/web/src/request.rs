//! What the host asks for. `runtime-js/interop/compiler/options.js` writes these.

use crate::files::HostFiles;
use jz::{Emit, Failure, HostMember, HostModule, InvalidOption, MemoryLoader, NodeLoader, Optimize, Options, Output};
use serde::Deserialize;
use std::path::PathBuf;

#[derive(Deserialize)]
pub struct Command {
    /// From the program's name on.
    pub args: Vec<String>,
    pub directory: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Compile {
    entry: String,
    /// With one, the sources are the host's files and not `modules`.
    directory: Option<PathBuf>,
    modules: Vec<(String, String)>,
    imports: Vec<(String, Vec<(String, Member)>)>,
    defines: Vec<(String, String)>,
    optimize: Option<String>,
    host: Option<String>,
    initial_memory: Option<u32>,
    max_memory: Option<u32>,
    import_memory: bool,
    shared_memory: bool,
    /// The bits of a double, as JSON would round some and has no NaN.
    random_seed: Option<[u8; 8]>,
    script: bool,
    names: bool,
    /// The map goes inside the module.
    source_map: bool,
    wat: bool,
    warnings: bool,
    why: bool,
    /// The output is a JavaScript module with the bytes inside it.
    loader: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Member {
    Function,
    NumberFunction,
    Constant(String),
    Value,
}

impl Compile {
    pub fn run(self) -> Result<Output, Failure> {
        let options = self.options()?;
        let mut output = match self.directory {
            Some(directory) => jz::compile(&self.entry, &NodeLoader::new(HostFiles, directory), &options),
            None => jz::compile(&self.entry, &MemoryLoader::from_iter(self.modules), &options),
        }?;
        if self.source_map && !self.wat {
            output.embed_source_map();
        }
        if self.loader {
            output.bytes = output.self_contained_loader().into_bytes();
        }
        Ok(output)
    }

    fn options(&self) -> Result<Options, InvalidOption> {
        let mut options = Options {
            emit: if self.wat { Emit::Wat } else { Emit::Wasm },
            script: self.script,
            defines: self.defines.clone(),
            imports: self.imports.iter().map(host_module).collect(),
            random_seed: self.random_seed.map(f64::from_be_bytes),
            directory: self.directory.clone(),
            ..Options::default()
        };
        if let Some(text) = &self.optimize {
            let optimize = text.parse::<Optimize>().map_err(|error| InvalidOption(format!("optimize: {error}")))?;
            optimize.apply(&mut options);
        }
        let settings = &mut options.settings;
        settings.host = match self.host.as_deref() {
            None | Some("js") => jz::Host::Js,
            Some("wasi") => jz::Host::Wasi,
            Some("native") => jz::Host::Native,
            Some(_) => return Err(InvalidOption("host: the hosts are js, wasi and native".into())),
        };
        (settings.initial_memory, settings.max_memory) = (self.initial_memory, self.max_memory);
        (settings.import_memory, settings.shared_memory) = (self.import_memory, self.shared_memory);
        (settings.names, settings.warnings, settings.why) = (self.names || self.wat, self.warnings, self.why);
        settings.positions = self.source_map;
        Ok(options)
    }
}

fn host_module((specifier, members): &(String, Vec<(String, Member)>)) -> HostModule {
    let member = |member: &Member| match member {
        Member::Function => HostMember::Function,
        Member::NumberFunction => HostMember::NumberFunction,
        Member::Constant(expression) => HostMember::Constant(expression.clone()),
        Member::Value => HostMember::Value,
    };
    let members = members.iter().map(|(name, kind)| (name.clone(), member(kind))).collect();
    HostModule { specifier: specifier.clone(), members }
}
