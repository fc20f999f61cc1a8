//! An output as JavaScript tools take it: the ES module that stands in for its source, and its source map.

use crate::Output;
use crate::positions::{append_url, path_as_url};
use jz_ir::{Datum, GlobalId, Op, OrderedSet, Program};
use serde_json::json;

impl Output {
    /// A module with the source's exports, which loads them from the file of that name beside it.
    pub fn loader(&self, wasm_name: &str) -> String {
        let url = path_as_url(wasm_name);
        self.with_exports("load", &format!("await load(new URL('./{url}', import.meta.url))"))
    }

    /// The same with the bytes inside it, for bundlers. It needs no `await` or `fetch`, so it runs in a worklet too.
    pub fn self_contained_loader(&self) -> String {
        // Compressed, a list of numbers is no larger than base64, which a worklet cannot decode.
        self.with_exports("instantiate", &format!("instantiate(new Uint8Array({}))", json!(self.bytes)))
    }

    /// Puts the source map inside the module, as a `data:` URL. It needs [`Settings::positions`](crate::Settings::positions).
    pub fn embed_source_map(&mut self) {
        let url = format!("data:application/json,{}", path_as_url(&self.positions.source_map()));
        append_url(&mut self.bytes, &url);
    }

    fn with_exports(&self, function: &str, instance: &str) -> String {
        let mut text = format!("import {{ {function} }} from 'jz/interop';\n\nconst {{ exports }} = {instance};\n");
        let is_live = !self.variables.is_empty();
        let mut updates = String::new();
        for (index, name) in self.export_names.iter().enumerate() {
            let (value, quoted) = (format!("exports[{}]", json!(name)), json!(name));
            if self.variables.contains(name) {
                updates += &format!("  ${index} = updating({value});\n");
                text += &format!("let ${index};\n");
            } else {
                text += &format!("const ${index} = {};\n", if is_live { format!("updating({value})") } else { value });
            }
            text += &format!("export {{ ${index} as {quoted} }};\n");
        }
        if is_live {
            text += &format!("\nfunction update() {{\n{updates}}}\n{UPDATING}update();\n");
        }
        text
    }
}

/// An importer cannot read a binding through a getter, so variables are read again after each call.
const UPDATING: &str = "\
function updating(value) {
  const after = (trap) => (...args) => {
    try {
      const result = trap(...args);
      return result instanceof Promise ? result.finally(update) : result;
    } finally {
      update();
    }
  };
  if (typeof value !== 'function') return value;
  return new Proxy(value, { apply: after(Reflect.apply), construct: after(Reflect.construct) });
}
";

/// The exports that can change after initialization. The first `runtime_functions` functions cannot name them.
pub(crate) fn variables(program: &Program, runtime_functions: usize, exports: &[(String, GlobalId)]) -> Vec<String> {
    let steps = OrderedSet::from_iter(program.init.iter().copied());
    let (mut declared, mut assigned) = (OrderedSet::default(), OrderedSet::default());
    // A module that awaits initializes its bindings outside the steps, so the first store into a hole does not count.
    let others = program.functions.keys().skip(runtime_functions).filter(|id| !steps.contains(id));
    for id in steps.iter().copied().chain(others) {
        for (_, inst) in program.functions[id].insts() {
            if let Op::StoreGlobal(global) = inst.op
                && !(declared.insert(global) && program.globals[global].value == Datum::Hole)
                && !steps.contains(&id)
            {
                assigned.insert(global);
            }
        }
    }
    exports.iter().filter(|(_, global)| assigned.contains(global)).map(|(name, _)| name.clone()).collect()
}
