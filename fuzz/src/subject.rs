//! The targets that test a part of `runtime-js` through a module of `subjects/`.
//!
//! The module is compiled once. `node/subjects.js` runs it through `jz/interop`, and its source as it is.

use crate::{Check, counters};
use jz_bootstrap::node::Node;
use jz_bootstrap::quickjs;
use serde_json::json;
use std::cell::RefCell;
use std::collections::HashMap;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const PATIENCE: u32 = 1000;
/// The counters are a view of the module's memory, and only a module that takes views gives any out.
const TAKES_VIEWS: &str = "/** @param {Uint8Array} bytes */\nexport const first = (bytes) => bytes[0];\n";

struct Subject {
    source: String,
    node: Node,
}

pub fn check(name: &'static str, text: &str) -> Check {
    thread_local! {
        static SUBJECTS: RefCell<HashMap<&'static str, Subject>> = RefCell::default();
    }
    SUBJECTS.with_borrow_mut(|subjects| subjects.entry(name).or_insert_with(|| Subject::load(name)).check(text))
}

impl Subject {
    fn load(name: &str) -> Self {
        let source = std::fs::read_to_string(format!("{ROOT}/subjects/{name}.js")).expect("the subject exists");
        let output = jz::compile_source(&(source.clone() + TAKES_VIEWS), &jz::Options::default())
            .unwrap_or_else(|failure| panic!("{failure}"));
        let module = counters::add_to(&output.bytes).expect("the module is well formed");
        let mut node = Node::start(&format!("{ROOT}/node/subjects.js"));
        node.ask(&json!({ "source": source, "module": module, "counters": counters::COUNT })).expect("it loads");
        Self { source, node }
    }

    fn check(&mut self, text: &str) -> Check {
        type Answer = (Vec<usize>, Option<(String, String)>);
        let (counts, difference): Answer = serde_json::from_value(self.node.ask(&json!(text))?).expect("an answer");
        counts.into_iter().for_each(|packed| counters::report(packed >> 8, packed as u8));
        match difference {
            Some((found, expected)) if !self.quickjs_gives(text, &found) => {
                Err(format!("The results differ.\njz:   {found}\nNode: {expected}"))
            }
            _ => Ok(()),
        }
    }

    /// A Node may lack some syntax, or know an older Unicode.
    fn quickjs_gives(&self, text: &str, result: &str) -> bool {
        let (text, result) = (json!(text), json!(result));
        let main = format!("{}\nexport const run = () => +(probe({text}) === {result});", self.source);
        quickjs::call_run(&[("main.js", &main)], &[Vec::new()], PATIENCE) == Ok(vec![Ok(1.0)])
    }
}
