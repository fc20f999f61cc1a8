//! The ES module that stands in for a source once it is compiled.

use crate::Output;
use serde_json::json;

impl Output {
    /// A module with the source's exports, which loads them from the file of that name beside it.
    pub fn loader(&self, wasm_name: &str) -> String {
        let url = crate::positions::path_as_url(wasm_name);
        let mut text = format!(
            "import {{ load }} from 'jz/interop';\n\nconst {{ exports }} = await load(new URL('./{url}', import.meta.url));\n"
        );
        for (index, name) in self.export_names.iter().map(|name| json!(name)).enumerate() {
            text += &format!("const ${index} = exports[{name}];\nexport {{ ${index} as {name} }};\n");
        }
        text
    }
}
