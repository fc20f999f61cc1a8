//! What a compile asked of the disk, and whether the disk still gives the same answers.
//!
//! A compile is a function of its options and of those answers. Asking again therefore notices all that can matter: a
//! changed text, a new file or `package.json` that shadows an old one, a link that moved, a missing module that came.

use jz::{DiskLoader, Loader, Request, Source};
use serde::{Deserialize, Serialize};
use std::sync::Mutex;

#[derive(Default, Serialize, Deserialize)]
pub struct Reads(Vec<Read>);

#[derive(Serialize, Deserialize)]
enum Read {
    Resolve { specifier: String, importer: Option<String>, is_require: bool, answer: Result<String, String> },
    Load { name: String, digest: Result<String, String> },
}

impl Reads {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn are_current(&self) -> bool {
        // A loader remembers what it has seen.
        let disk = DiskLoader::default();
        self.0.iter().all(|read| match read {
            Read::Resolve { specifier, importer, is_require, answer } => {
                let request = if *is_require { Request::Require } else { Request::Import };
                disk.resolve(specifier, importer.as_deref(), request) == *answer
            }
            Read::Load { name, digest: known } => digest(&disk.load(name)) == *known,
        })
    }
}

fn digest(source: &Result<Source, String>) -> Result<String, String> {
    let Source { text, format } = source.as_ref()?;
    Ok(format!("{} {format:?}", blake3::hash(text.as_bytes())))
}

/// The disk's loader, with a record of its answers.
#[derive(Default)]
pub struct Recorder {
    disk: DiskLoader,
    reads: Mutex<Reads>,
}

impl Recorder {
    pub fn into_reads(self) -> Reads {
        self.reads.into_inner().expect("nothing panics with the lock")
    }

    fn record(&self, read: Read) {
        self.reads.lock().expect("nothing panics with the lock").0.push(read);
    }
}

impl Loader for Recorder {
    fn resolve(&self, specifier: &str, importer: Option<&str>, request: Request) -> Result<String, String> {
        let answer = self.disk.resolve(specifier, importer, request);
        let (importer, is_require) = (importer.map(str::to_owned), request == Request::Require);
        self.record(Read::Resolve { specifier: specifier.into(), importer, is_require, answer: answer.clone() });
        answer
    }

    fn load(&self, name: &str) -> Result<Source, String> {
        let source = self.disk.load(name);
        self.record(Read::Load { name: name.into(), digest: digest(&source) });
        source
    }
}
