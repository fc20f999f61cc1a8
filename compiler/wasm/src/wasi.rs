//! The functions of WASI preview 1 that the runtime calls, as `$host('wasi NAME', …)` with numbers.

use jz_ir::Ty::{self, I32, I64, Void};

pub const MODULE: &str = "wasi_snapshot_preview1";

#[derive(Clone, Copy)]
pub struct Import {
    pub name: &'static str,
    pub params: &'static [Ty],
    pub result: Ty,
}

const PARAMS: &[(&str, &[Ty])] = &[
    ("args_get", &[I32, I32]),
    ("args_sizes_get", &[I32, I32]),
    ("clock_time_get", &[I32, I64, I32]),
    ("environ_get", &[I32, I32]),
    ("environ_sizes_get", &[I32, I32]),
    ("fd_close", &[I32]),
    ("fd_fdstat_get", &[I32, I32]),
    ("fd_filestat_get", &[I32, I32]),
    ("fd_pread", &[I32, I32, I32, I64, I32]),
    ("fd_prestat_dir_name", &[I32, I32, I32]),
    ("fd_prestat_get", &[I32, I32]),
    ("fd_pwrite", &[I32, I32, I32, I64, I32]),
    ("fd_read", &[I32, I32, I32, I32]),
    ("fd_readdir", &[I32, I32, I32, I64, I32]),
    ("fd_sync", &[I32]),
    ("fd_write", &[I32, I32, I32, I32]),
    ("path_create_directory", &[I32, I32, I32]),
    ("path_filestat_get", &[I32, I32, I32, I32, I32]),
    ("path_open", &[I32, I32, I32, I32, I32, I64, I64, I32, I32]),
    ("path_remove_directory", &[I32, I32, I32]),
    ("path_rename", &[I32, I32, I32, I32, I32, I32]),
    ("path_unlink_file", &[I32, I32, I32]),
    ("poll_oneoff", &[I32, I32, I32, I32]),
    ("proc_exit", &[I32]),
    ("random_get", &[I32, I32]),
];

/// None for a call of the JavaScript host.
pub fn import(call: &str) -> Option<Import> {
    let wanted = call.strip_prefix("wasi ")?;
    let &(name, params) = PARAMS.iter().find(|known| known.0 == wanted).expect("a function of WASI");
    Some(Import { name, params, result: if name == "proc_exit" { Void } else { I32 } })
}
