//! `jz.wasm`: the compiler and the `jz` command, with a JavaScript host in place of an operating system.
//!
//! `runtime-js/interop/compiler/host.js` is that host. Each export asks it for a request in JSON, and emits the parts of
//! its result; the last part is JSON too. A panic or an overflow of the stack traps, and the host drops the instance.

#![expect(unsafe_code, reason = "the host finds the exports by name, and serves the imports")]

mod allocator;
mod files;
mod host;
mod request;

use host::Question;
use jz::{Failure, Message, NodeLoader, Options};
use request::{Command, Compile};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Emits the output, unless the compile fails, and then the messages.
#[unsafe(no_mangle)]
pub extern "C" fn jz_compile() {
    let (messages, sources) = match start::<Compile>().run() {
        Ok(output) => {
            host::emit(&output.bytes);
            (output.messages, output.sources)
        }
        Err(Failure { messages }) => (messages, Vec::new()),
    };
    finish(&json!({ "messages": Vec::from_iter(messages.iter().map(describe)), "sources": sources }));
}

/// Emits each file to write, standard output, and then the rest of the outcome.
#[unsafe(no_mangle)]
pub extern "C" fn jz_command() {
    let Command { args, directory } = start();
    let environment = jz_cli::Environment {
        loader: &NodeLoader::new(files::HostFiles, directory.clone()),
        options: Options { directory: Some(directory), ..Options::default() },
        now: &host::clock,
    };
    let outcome = jz_cli::run(args.into_iter().map(Into::into), environment);
    outcome.files.iter().for_each(|(_, bytes)| host::emit(bytes));
    host::emit(&outcome.stdout);
    let paths = Vec::from_iter(outcome.files.iter().map(|(path, _)| path));
    finish(&json!({ "status": outcome.status, "stderr": outcome.stderr, "paths": paths, "sources": outcome.sources }));
}

fn start<Request: DeserializeOwned>() -> Request {
    std::panic::set_hook(Box::new(|panic| host::panic(&panic.to_string())));
    let request = host::ask(Question::Request, "").expect("the host has a request");
    serde_json::from_slice(&request).expect("a well-formed request")
}

fn finish(result: &Value) {
    host::emit(result.to_string().as_bytes());
}

fn describe(Message { severity, code, text, location, rendered, .. }: &Message) -> Value {
    let mut described = json!({
        "severity": format!("{severity:?}").to_lowercase(),
        "code": code,
        "message": text,
        "rendered": rendered,
    });
    if let Some(at) = location {
        (described["file"], described["line"], described["column"]) =
            (json!(at.file), json!(at.line), json!(at.column));
    }
    described
}
