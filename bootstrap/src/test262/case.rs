//! One file of test262: its front matter, and the programs that it stands for.

use anyhow::{Context, Result};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// What jz leaves out on purpose. Tests of these, and of the proposals in `features.txt`, are not counted.
const OUT_OF_SCOPE: [&str; 2] = ["Temporal", "cross-realm"];

/// What a host has to provide, for the tests that mention it.
const HOST_OBJECT: &str = "var $262 = {
  global: globalThis,
  detachArrayBuffer(buffer) { if (!buffer.detached) buffer.transfer(); },
  evalScript(source) { return (0, eval)(source); },
  gc() { throw new Error('there is no way to force a collection'); },
};
";
const PRINT: &str = "function print(text) { console.log(String(text)); }\n";
/// Prints only failures, among them a `$DONE` that has not come after far more jobs than any test queues.
const QUIET_PRINT: &str = "var print = (() => {
  let isDone = false;
  (async () => {
    for (let turn = 0; turn < 2000 && !isDone; turn++) await 0;
    if (!isDone) console.log('Test262:AsyncTestFailure: $DONE was never called');
  })();
  return (text) => void (text === 'Test262:AsyncTestComplete' ? (isDone = true) : console.log(String(text)));
})();
";

pub struct Checkout {
    pub tests: PathBuf,
    harness: HashMap<String, String>,
    proposals: Vec<String>,
}

pub struct Case {
    pub path: PathBuf,
    text: String,
}

/// How a test expects to fail.
pub struct Negative<'a> {
    pub at_run_time: bool,
    pub class: &'a str,
}

impl Checkout {
    pub fn open(root: &Path) -> Result<Self> {
        let features = std::fs::read_to_string(root.join("features.txt"))
            .with_context(|| format!("{} is not a checkout of test262", root.display()))?;
        let proposed = features.lines().take_while(|line| !line.starts_with("## Standard"));
        let proposals =
            proposed.filter_map(|line| line.split('#').next()?.split_whitespace().next()).map(String::from).collect();
        let root = root.canonicalize()?;
        let read = |name: String| Ok((name.clone(), std::fs::read_to_string(root.join("harness").join(name))?));
        let harness = scripts_in(&root.join("harness"), "")?.into_iter().map(read).collect::<Result<_>>()?;
        Ok(Self { tests: root.join("test"), harness, proposals })
    }

    /// The tests in a folder or file, named from `test/`, in order.
    pub fn names(&self, start: &str) -> Result<Vec<String>> {
        let mut names =
            scripts_in(&self.tests, start.trim_end_matches('/')).with_context(|| format!("no tests at {start}"))?;
        names.retain(|name| !name.contains("_FIXTURE"));
        Ok(names)
    }

    pub fn case(&self, name: &str) -> Result<Case> {
        let path = self.tests.join(name);
        Ok(Case { text: std::fs::read_to_string(&path).with_context(|| name.to_owned())?, path })
    }

    pub fn is_counted(&self, case: &Case) -> bool {
        let is_left_out = |feature: &&str| {
            OUT_OF_SCOPE.contains(feature)
                || feature.starts_with("Intl")
                || self.proposals.iter().any(|other| other == feature)
        };
        let needs_others = case.text.contains("$262.agent") || case.text.contains("$262.createRealm");
        !needs_others && !case.has_flag("CanBlockIsTrue") && !case.list("features").iter().any(is_left_out)
    }

    /// The test with its harness, once for each mode that it runs in. If `quiet`, success prints nothing.
    pub fn programs(&self, case: &Case, quiet: bool) -> Result<Vec<String>> {
        if case.has_flag("raw") {
            return Ok(vec![case.text.clone()]);
        }
        let mut includes = vec!["assert.js", "sta.js"];
        includes.extend(case.has_flag("async").then_some("doneprintHandle.js"));
        includes.extend(case.list("includes"));
        let mut text = String::new();
        for include in includes {
            text += self.harness.get(include).with_context(|| format!("the harness has no {include}"))?;
        }
        text += &case.text;
        let print = if quiet && case.has_flag("async") { QUIET_PRINT } else { PRINT };
        for (mention, definition) in [("$262", HOST_OBJECT), ("print(", print)] {
            if text.contains(mention) {
                text.insert_str(0, definition);
            }
        }
        if case.has_flag("async") && case.has_flag("module") {
            // The harness is part of the module here, and `asyncTest` looks for this on the global object.
            text.insert_str(0, "globalThis.$DONE = $DONE;\n");
        }
        let strict =
            (!case.has_flag("noStrict") && !case.has_flag("module")).then(|| format!("\"use strict\";\n{text}"));
        Ok((!case.has_flag("onlyStrict")).then_some(text).into_iter().chain(strict).collect())
    }
}

impl Case {
    pub fn has_flag(&self, flag: &str) -> bool {
        self.list("flags").contains(&flag)
    }

    pub fn negative(&self) -> Option<Negative<'_>> {
        let field =
            |name| self.after("negative")?.lines().find_map(|line| line.trim().strip_prefix(name)).map(str::trim);
        Some(Negative { at_run_time: field("phase:")? == "runtime", class: field("type:")? })
    }

    /// The front matter from just after a top-level key.
    fn after(&self, key: &str) -> Option<&str> {
        let front_matter = self.text.split_once("/*---")?.1.split_once("---*/")?.0;
        let key = format!("{key}:");
        let start =
            front_matter.match_indices(&key).find(|(start, _)| front_matter[..*start].ends_with(['\n', '\r']))?.0;
        Some(front_matter[start + key.len()..].trim_start())
    }

    /// A YAML list, in either notation.
    fn list(&self, key: &str) -> Vec<&str> {
        let rest = self.after(key).unwrap_or_default();
        match rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            Some((items, _)) => items.split(',').map(str::trim).filter(|item| !item.is_empty()).collect(),
            None => rest.lines().map_while(|line| line.trim().strip_prefix("- ")).collect(),
        }
    }
}

fn scripts_in(root: &Path, name: &str) -> std::io::Result<Vec<String>> {
    let path = root.join(name);
    if !path.metadata()?.is_dir() {
        return Ok(name.ends_with(".js").then(|| name.to_owned()).into_iter().collect());
    }
    let mut names = Vec::new();
    for entry in path.read_dir()? {
        let child = format!("{name}/{}", entry?.file_name().to_string_lossy());
        names.extend(scripts_in(root, child.trim_start_matches('/'))?);
    }
    names.sort();
    Ok(names)
}
