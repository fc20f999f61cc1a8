//! Where in the sources the code of a module comes from, and the source map that says so.

use jz_ir::{Pos, SourceFile};
use serde_json::json;
use std::collections::BTreeMap;
use std::path::Path;
use wasm_encoder::{CustomSection, Encode, Section};

#[derive(Clone, Debug, Default)]
pub struct Positions {
    /// The name and the text of each source that has code.
    pub files: Vec<(String, String)>,
    /// Where the code from each offset of the module on comes from, in order. The runtime's own code has no place,
    /// unless it was inlined, and then it has its caller's.
    pub rows: Vec<(u32, Option<Place>)>,
}

/// As in a source map, all count from 0 and columns are in UTF-16 units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

impl Positions {
    pub(crate) fn new(rows: &[(u32, Pos)], sources: &[SourceFile], directory: Option<&Path>) -> Self {
        let mut places: BTreeMap<_, _> = rows.iter().map(|&(_, pos)| (pos, None)).collect();
        let mut files = Vec::new();
        for source in sources {
            let text = &source.text;
            let mut wanted = places.range_mut(source.start..=Pos(source.start.0 + text.len() as u32)).peekable();
            if wanted.peek().is_none() {
                continue;
            }
            let line_starts = line_starts(text);
            // Columns are counted on from the last place, as a minified file is one line.
            let (mut counted, mut column) = (0, 0);
            for (pos, place) in wanted {
                let offset = text.floor_char_boundary((pos.0 - source.start.0) as usize);
                let line = line_starts.partition_point(|&start| start <= offset) - 1;
                if counted < line_starts[line] {
                    (counted, column) = (line_starts[line], 0);
                }
                column += text[std::mem::replace(&mut counted, offset)..offset].encode_utf16().count() as u32;
                *place = Some(Place { file: files.len() as u32, line: line as u32, column });
            }
            files.push((shown_name(source, directory).to_owned(), text.clone()));
        }
        let mut rows: Vec<_> = rows.iter().map(|(offset, pos)| (*offset, places[pos])).collect();
        rows.dedup_by_key(|row| row.1);
        Self { files, rows }
    }

    /// The place of the instruction at this offset of the module, which is what a stack trace gives.
    pub fn at(&self, offset: u32) -> Option<Place> {
        self.rows[..self.rows.partition_point(|row| row.0 <= offset)].last()?.1
    }

    /// A source map of version 3. To it, a module is one line whose columns are bytes.
    pub fn source_map(&self) -> String {
        let (mut mappings, mut last) = (Vec::new(), [0; 4]);
        // Node misreads a last segment that has no source, so one past the end of any module follows it.
        let closing = self.rows.iter().rev().find_map(|row| row.1).map(|place| (1 << 30, Some(place)));
        for (offset, place) in self.rows.iter().copied().chain(closing) {
            mappings.extend((!mappings.is_empty()).then_some(b','));
            let fields = place.into_iter().flat_map(|place| [place.file, place.line, place.column]);
            for (field, last) in [offset].into_iter().chain(fields).map(i64::from).zip(&mut last) {
                vlq::encode(field - std::mem::replace(last, field), &mut mappings).expect("a vector takes any write");
            }
        }
        let (sources, texts): (Vec<_>, Vec<_>) =
            self.files.iter().map(|(name, text)| (path_as_url(name), text)).unzip();
        let mappings = String::from_utf8_lossy(&mappings);
        json!({ "version": 3, "sources": sources, "sourcesContent": texts, "names": [], "mappings": mappings })
            .to_string()
    }
}

pub(crate) fn append_url(module: &mut Vec<u8>, url: &str) {
    let mut data = Vec::new();
    url.encode(&mut data);
    CustomSection { name: "sourceMappingURL".into(), data: data.into() }.append_to(module);
}

/// A path whose separator is `/`, as a relative URL.
pub fn path_as_url(path: &str) -> String {
    let escape = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"-._/@".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(escape).collect()
}

pub(crate) fn shown_name<'a>(source: &'a SourceFile, directory: Option<&Path>) -> &'a str {
    let relative = directory.and_then(|directory| Path::new(&source.name).strip_prefix(directory).ok()?.to_str());
    relative.unwrap_or(&source.name)
}

/// What ends a line in JavaScript.
pub(crate) const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

pub(crate) fn line_starts(text: &str) -> Vec<usize> {
    let ends = text.match_indices(LINE_ENDS).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
    [0].into_iter().chain(ends.map(|(at, end)| at + end.len())).collect()
}
