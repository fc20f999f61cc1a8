//! The imports.

use std::io;

/// All but the first are about a path.
#[derive(Clone, Copy)]
pub enum Question {
    /// What the export that is running should do, as JSON.
    Request,
    Contents,
    /// The answer is `file`, `directory`, `link` or `other`.
    Type,
    /// The same, without following a link.
    OwnType,
    LinkTarget,
    RealPath,
}

mod imports {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// Returns the size of the answer, or the complement of the size of an error's code.
        pub fn ask(question: u32, subject: *const u8, length: usize) -> i32;
        pub fn answer(buffer: *mut u8);
        pub fn emit(bytes: *const u8, length: usize);
        pub fn panic(message: *const u8, length: usize);
        pub safe fn clock() -> f64;
    }
}

pub fn ask(question: Question, subject: &str) -> io::Result<Vec<u8>> {
    // SAFETY: the host reads `length` bytes at `subject`.
    let size = unsafe { imports::ask(question as u32, subject.as_ptr(), subject.len()) };
    let mut answer = vec![0; size.max(!size) as usize];
    // SAFETY: the host writes as many bytes as it announced.
    unsafe { imports::answer(answer.as_mut_ptr()) };
    match &answer[..] {
        _ if size >= 0 => Ok(answer),
        b"ENOENT" | b"ENOTDIR" => Err(io::ErrorKind::NotFound.into()),
        b"EISDIR" => Err(io::ErrorKind::IsADirectory.into()),
        b"EACCES" | b"EPERM" => Err(io::ErrorKind::PermissionDenied.into()),
        code => Err(io::Error::other(String::from_utf8_lossy(code))),
    }
}

/// Hands the host one part of the result.
pub fn emit(bytes: &[u8]) {
    // SAFETY: the host copies `length` bytes at `bytes`.
    unsafe { imports::emit(bytes.as_ptr(), bytes.len()) }
}

pub fn panic(message: &str) {
    // SAFETY: the host reads `length` bytes at `message`.
    unsafe { imports::panic(message.as_ptr(), message.len()) }
}

pub fn clock() -> f64 {
    imports::clock()
}
