//! Writes outputs so that a failure leaves the old ones whole.

use anyhow::{Context, bail};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// `sources` are real paths, none of which may be overwritten.
pub fn write_all(outputs: &[(PathBuf, Vec<u8>)], sources: &[String]) -> anyhow::Result<()> {
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    let mut staged = Vec::new();
    for (path, bytes) in outputs {
        // Renaming onto a link would replace the link and not its target.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.clone());
        if sources.iter().any(|source| Path::new(source) == target) {
            bail!("{}: it is one of the sources", cannot_write(path));
        }
        let temporary = stage(&target, bytes).with_context(|| cannot_write(path))?;
        staged.extend(temporary.map(|temporary| (temporary, target)));
    }
    for (temporary, target) in staged {
        temporary.persist(&target).map_err(|failed| failed.error).with_context(|| cannot_write(&target))?;
    }
    Ok(())
}

/// Writes a temporary file beside the target. A device or a pipe is written directly.
fn stage(target: &Path, bytes: &[u8]) -> io::Result<Option<NamedTempFile>> {
    let existing = fs::metadata(target).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fs::write(target, bytes).map(|()| None);
    }
    // Creating it by hand gives it the usual permissions, where a temporary file's are private.
    let create = |path: &Path| fs::File::create_new(path);
    let mut temporary = tempfile::Builder::new().make_in(target.parent().unwrap_or(Path::new("")), create)?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    Ok(Some(temporary))
}
