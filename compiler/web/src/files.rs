//! The host's file system.

use crate::host::{Question, ask};
use oxc_resolver::{FileMetadata, FileSystem, ResolveError};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct HostFiles;

fn ask_text(question: Question, path: &Path) -> io::Result<String> {
    String::from_utf8(ask(question, &path.to_string_lossy())?).map_err(io::Error::other)
}

fn metadata(kind: String) -> FileMetadata {
    FileMetadata::new(kind == "file", kind == "directory", kind == "link")
}

impl FileSystem for HostFiles {
    fn new() -> Self {
        Self
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        ask(Question::Contents, &path.to_string_lossy())
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        ask_text(Question::Contents, path)
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        ask_text(Question::Type, path).map(metadata)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        ask_text(Question::OwnType, path).map(metadata)
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        Ok(ask_text(Question::LinkTarget, path)?.into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        ask_text(Question::RealPath, path).map(PathBuf::from)
    }
}
