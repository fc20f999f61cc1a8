//! `jz.wasm`: the `jz` command, with a JavaScript host in place of an operating system.
//!
//! `runtime-js/interop/compiler/host.js` is that host. A panic or an overflow of the stack traps, and the host then makes a
//! new instance.

#![cfg(target_family = "wasm")]

mod files;
mod host;

use host::Question;
use jz::{Loader, MemoryLoader, Message, NodeLoader, Options};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    args: Vec<String>,
    /// With one, sources are the host's files.
    directory: Option<PathBuf>,
    #[serde(default)]
    modules: Vec<(String, String)>,
    #[serde(default)]
    defines: Vec<(String, String)>,
    #[serde(default)]
    host_imports: bool,
}

/// Runs the host's request. It emits each file, standard output, and last a description of the outcome.
#[expect(unsafe_code, reason = "the host finds it by name")]
#[unsafe(no_mangle)]
pub extern "C" fn run() {
    std::panic::set_hook(Box::new(|panic| host::emit(panic.to_string().as_bytes())));
    let request = host::ask(Question::Request, "").expect("the host has a request");
    let Request { args, directory, modules, defines, host_imports } =
        serde_json::from_slice(&request).expect("a well-formed request");
    let loader: Box<dyn Loader + Sync> = match &directory {
        Some(directory) => Box::new(NodeLoader::new(files::HostFiles, directory.clone())),
        None => Box::new(MemoryLoader::from_iter(modules)),
    };
    let options = Options { defines, host_imports, directory, ..Options::default() };
    let environment = jz_cli::Environment { loader: &*loader, options, now: &host::clock };
    let outcome = jz_cli::run(args.into_iter().map(Into::into), environment);

    outcome.files.iter().for_each(|(_, bytes)| host::emit(bytes));
    host::emit(&outcome.stdout);
    let description = json!({
        "status": outcome.status,
        "stderr": outcome.stderr,
        "messages": Vec::from_iter(outcome.messages.iter().map(describe)),
        "paths": Vec::from_iter(outcome.files.iter().map(|(path, _)| path)),
        "sources": outcome.sources,
    });
    host::emit(description.to_string().as_bytes());
}

fn describe(Message { severity, code, text, location, rendered }: &Message) -> Value {
    json!({
        "severity": format!("{severity:?}").to_lowercase(),
        "code": code,
        "message": text,
        "file": location.as_ref().map(|at| &at.file),
        "line": location.as_ref().map(|at| at.line),
        "column": location.as_ref().map(|at| at.column),
        "rendered": rendered,
    })
}
