//! Compiled code, kept between launches.
//!
//! - wasmtime runs an entry as machine code, so entries come only from a folder that no other user can write to.
//! - An entry is the code, the caller's notes, the length of the code, and a hash of all that and of the entry's key.
//! - An entry is written whole under another name and then renamed, and is never changed, so launches need no lock.
//! - Nothing here is an error: what cannot be read is compiled again, and what cannot be written is not kept.

use crate::{Code, Engine, Module};
use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

/// Past this, the entries that were used least recently go.
const MAX_BYTES: u64 = 256 << 20;
/// How stale the time of an entry's last use may be, so that most launches write nothing.
const USE_RESOLUTION: Duration = Duration::from_secs(3600);
const TRAILER_BYTES: u64 = 8 + blake3::OUT_LEN as u64;

/// One entry of the user's cache.
pub struct Cache<'a> {
    engine: &'a Engine,
    directory: PathBuf,
    key: blake3::Hash,
}

impl<'a> Cache<'a> {
    /// The entry for what `subject` names, on this engine and processor. None if the user has no private folder.
    pub fn open(engine: &'a Engine, subject: &[u8]) -> Option<Self> {
        let directory = dirs::cache_dir().filter(|directory| directory.is_absolute())?.join("jz");
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let metadata = fs::metadata(&directory).or_else(|_| {
            builder.recursive(true).create(&directory)?;
            fs::metadata(&directory)
        });
        let mut machine = DefaultHasher::new();
        if let Engine::Wasmtime(engine) = engine {
            engine.precompile_compatibility_hash().hash(&mut machine);
        }
        let key = blake3::Hasher::new().update(&machine.finish().to_le_bytes()).update(subject).finalize();
        is_private(&metadata.ok()?).then_some(Self { engine, directory, key })
    }

    fn path(&self) -> PathBuf {
        self.directory.join(self.key.to_hex().as_str())
    }

    /// The module and its notes, if the entry is whole and `is_current` says so of the notes.
    pub fn load(&self, is_current: impl FnOnce(&[u8]) -> bool) -> Option<(Module, Vec<u8>)> {
        let mut file = File::open(self.path()).ok()?;
        let metadata = file.metadata().ok().filter(is_private)?;
        let (code_length, notes) = self.verify(&mut file, metadata.len()).ok()??;
        if !is_current(&notes) {
            return None;
        }
        if metadata.modified().ok()?.elapsed().is_ok_and(|age| age > USE_RESOLUTION) {
            _ = file.set_modified(SystemTime::now());
        }
        let module = match self.engine {
            // SAFETY: `store` wrote this very file, as its hash, its owner and its permissions show, and nothing
            // changes an entry in place.
            #[expect(unsafe_code)]
            Engine::Wasmtime(engine) => {
                Module(Code::Native(unsafe { wasmtime::Module::deserialize_open_file(engine, file) }.ok()?))
            }
            Engine::Wasmi(_) => {
                let mut wasm = vec![0; code_length as usize];
                file.rewind().and_then(|()| file.read_exact(&mut wasm)).ok()?;
                self.engine.compile(wasm).ok()?
            }
        };
        Some((module, notes))
    }

    /// The length of the code, and the notes.
    fn verify(&self, file: &mut File, length: u64) -> io::Result<Option<(u64, Vec<u8>)>> {
        let Some(content_length) = length.checked_sub(TRAILER_BYTES) else { return Ok(None) };
        let mut hasher = blake3::Hasher::new_keyed(self.key.as_bytes());
        hasher.update_reader(Read::take(&*file, content_length))?;
        let (mut code_length, mut hash) = ([0; 8], [0; blake3::OUT_LEN]);
        file.read_exact(&mut code_length)?;
        file.read_exact(&mut hash)?;
        if hasher.update(&code_length).finalize() != hash {
            return Ok(None);
        }
        let code_length = u64::from_le_bytes(code_length);
        let mut notes = vec![0; (content_length - code_length) as usize];
        file.seek(io::SeekFrom::Start(code_length))?;
        file.read_exact(&mut notes)?;
        Ok(Some((code_length, notes)))
    }

    pub fn store(&self, module: &Module, notes: &[u8]) {
        let code = match &module.0 {
            Code::Native(module) => module.serialize().ok(),
            Code::Interpreted(_, wasm) => Some(wasm.clone()),
        };
        if let Some(code) = code {
            _ = self.write(code, notes);
        }
    }

    fn write(&self, mut entry: Vec<u8>, notes: &[u8]) -> io::Result<()> {
        let code_length = entry.len() as u64;
        entry.extend(notes.iter().chain(&code_length.to_le_bytes()));
        entry.extend(blake3::keyed_hash(self.key.as_bytes(), &entry).as_bytes());
        let Some(room) = MAX_BYTES.checked_sub(entry.len() as u64) else { return Ok(()) };
        self.shrink_to(room)?;
        let mut temporary = tempfile::NamedTempFile::new_in(&self.directory)?;
        temporary.write_all(&entry)?;
        temporary.persist(self.path())?;
        Ok(())
    }

    /// What a launch that was killed left half written counts too, and goes in its turn.
    fn shrink_to(&self, room: u64) -> io::Result<()> {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry.ok()?;
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut entries = Vec::from_iter(fs::read_dir(&self.directory)?.filter_map(describe));
        entries.sort();
        let mut kept = 0;
        for (_, size, path) in entries.into_iter().rev() {
            kept += size;
            if kept > room {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

#[cfg(unix)]
fn is_private(metadata: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    // SAFETY: it takes nothing and cannot fail.
    #[expect(unsafe_code)]
    let user = unsafe { libc::geteuid() };
    metadata.uid() == user && metadata.mode() & 0o022 == 0
}

/// The folder is in the user's profile, whose permissions it inherits.
#[cfg(not(unix))]
fn is_private(_: &Metadata) -> bool {
    true
}
