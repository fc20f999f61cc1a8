//! WASI preview 1 for either engine, from `wasi-common`.
//!
//! A function that an artifact has ever imported stays in this list for good.

use anyhow::{Context as _, anyhow};
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use wasmi_wasi::wasi_common::snapshots::preview_1::wasi_snapshot_preview1 as preview1;
use wasmi_wasi::{WasiCtx, WasmiGuestMemory as GuestMemory};

/// The arguments of a call, as wide integers, and then zeros.
pub type Arguments = [i64; 9];

/// Returns WASI's error number.
type Call = fn(&mut WasiCtx, &mut [u8], Arguments) -> anyhow::Result<i32>;

#[derive(Clone, Copy)]
pub enum Function {
    /// `wasi-common` refuses a status above 125, so the engines end the run themselves.
    Exit,
    Call(Call),
}

macro_rules! calls {
    ($($name:ident($($index:literal)*))*) => {
        &[$((stringify!($name), |context, memory, args| {
            finish(preview1::$name(context, &mut GuestMemory::Unshared(memory), $(args[$index] as _),*))
        })),*]
    };
}

const CALLS: &[(&str, Call)] = calls! {
    args_get(0 1)
    args_sizes_get(0 1)
    clock_time_get(0 1 2)
    environ_get(0 1)
    environ_sizes_get(0 1)
    fd_close(0)
    fd_fdstat_get(0 1)
    fd_filestat_get(0 1)
    fd_pread(0 1 2 3 4)
    fd_prestat_dir_name(0 1 2)
    fd_prestat_get(0 1)
    fd_pwrite(0 1 2 3 4)
    fd_read(0 1 2 3)
    fd_readdir(0 1 2 3 4)
    fd_sync(0)
    fd_write(0 1 2 3)
    path_create_directory(0 1 2)
    path_filestat_get(0 1 2 3 4)
    path_open(0 1 2 3 4 5 6 7 8)
    path_remove_directory(0 1 2)
    path_rename(0 1 2 3 4 5)
    path_unlink_file(0 1 2)
    poll_oneoff(0 1 2 3)
    random_get(0 1)
};

pub fn find(module: &str, name: &str) -> anyhow::Result<Function> {
    let call = || CALLS.iter().find(|call| call.0 == name).map(|call| Function::Call(call.1));
    let found = if name == "proc_exit" { Some(Function::Exit) } else { call() };
    let found = found.filter(|_| module == "wasi_snapshot_preview1");
    found.with_context(|| format!("it imports `{name}` from `{module}`, which `jz run` does not have"))
}

pub fn arguments(values: impl Iterator<Item = Option<i64>>) -> Arguments {
    let mut arguments = Arguments::default();
    arguments.iter_mut().zip(values).for_each(|(argument, value)| *argument = value.unwrap_or(0));
    arguments
}

/// The calls are asynchronous only in name: they block.
fn finish(call: impl Future<Output = anyhow::Result<i32>>) -> anyhow::Result<i32> {
    match pin!(call).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => Err(anyhow!("a call of WASI did not complete")),
    }
}
