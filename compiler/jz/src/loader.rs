//! An output as JavaScript tools take it: the ES module that stands in for its source, and its source map.

use crate::Output;
use crate::positions::{append_url, path_as_url};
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
        for (index, name) in self.export_names.iter().map(|name| json!(name)).enumerate() {
            text += &format!("const ${index} = exports[{name}];\nexport {{ ${index} as {name} }};\n");
        }
        text
    }
}
