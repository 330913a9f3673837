//! The WASI preview 1 calls that our modules import.

mod descriptors;
mod errno;
mod memory;
mod paths;
mod process;
mod sandbox;
mod status;
#[cfg(test)]
mod tests;

use std::fmt;
use std::io::{self, Read, Write};
use std::time::Instant;

use wasmtime::{Caller, Extern, Linker, StoreLimits};

use self::descriptors::Descriptors;
use self::errno::Errno;
use self::memory::Memory;
use crate::{Error, Options};

const NAMESPACE: &str = "wasi_snapshot_preview1";

/// What descriptors 0, 1 and 2 lead to.
pub struct Streams {
    pub stdin: Box<dyn Read + Send>,
    pub stdout: Box<dyn Write + Send>,
    pub stderr: Box<dyn Write + Send>,
}

impl Streams {
    /// This process's own streams.
    pub fn inherit() -> Self {
        Self { stdin: Box::new(io::stdin()), stdout: Box::new(io::stdout()), stderr: Box::new(io::stderr()) }
    }
}

pub(crate) struct State {
    arguments: Vec<Vec<u8>>,
    environment: Vec<Vec<u8>>,
    descriptors: Descriptors,
    inherits_streams: bool,
    started: Instant,
    pub(crate) limits: StoreLimits,
    /// When a library's call runs out of time.
    pub(crate) deadline: Option<Instant>,
}

impl State {
    pub(crate) fn new(options: &Options, streams: Streams, limits: StoreLimits) -> Result<Self, Error> {
        Ok(Self {
            arguments: options.arguments.clone(),
            environment: sandbox::granted_environment(options),
            descriptors: Descriptors::new(streams, sandbox::granted_folders(options)?),
            inherits_streams: options.inherits_streams,
            started: Instant::now(),
            limits,
            deadline: None,
        })
    }
}

/// Unwinds the module when it calls `proc_exit`.
#[derive(Debug)]
pub(crate) struct Exit {
    pub(crate) status: i32,
}

impl fmt::Display for Exit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "exit with status {}", self.status)
    }
}

impl std::error::Error for Exit {}

/// What a call works on. Each WASI call is a method of this, under the same name.
struct Call<'a> {
    memory: Memory<'a>,
    state: &'a mut State,
}

/// Runs one call, and gives its errno.
fn run(mut caller: Caller<State>, body: impl FnOnce(&mut Call) -> errno::Result) -> u32 {
    let Some(Extern::Memory(memory)) = caller.get_export("memory") else { return Errno::Fault as u32 };
    let (bytes, state) = memory.data_and_store_mut(&mut caller);
    body(&mut Call { memory: Memory(bytes), state }).map_or_else(|errno| errno as u32, |()| 0)
}

pub(crate) fn define(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    macro_rules! calls {
        ($($name:ident($($argument:ident),*);)*) => {$(
            linker.func_wrap(NAMESPACE, stringify!($name), |caller: Caller<State>, $($argument),*| {
                run(caller, |call| call.$name($($argument),*))
            })?;
        )*};
    }
    calls! {
        args_get(pointers, buffer);
        args_sizes_get(count, size);
        clock_time_get(clock, precision, time);
        environ_get(pointers, buffer);
        environ_sizes_get(count, size);
        fd_close(number);
        fd_fdstat_get(number, record);
        fd_filestat_get(number, record);
        fd_filestat_set_size(number, size);
        fd_prestat_dir_name(number, buffer, room);
        fd_prestat_get(number, record);
        fd_read(number, vectors, count, read);
        fd_readdir(number, buffer, room, first, used);
        fd_seek(number, offset, whence, position);
        fd_sync(number);
        fd_write(number, vectors, count, written);
        path_create_directory(folder, path, length);
        path_filestat_get(folder, lookup, path, length, record);
        path_filestat_set_times(folder, lookup, path, length, accessed, modified, flags);
        path_link(old_folder, lookup, old, old_length, new_folder, new, new_length);
        path_open(folder, lookup, path, length, flags, rights, inherited_rights, behaviour, opened);
        path_readlink(folder, path, length, buffer, room, used);
        path_remove_directory(folder, path, length);
        path_rename(old_folder, old, old_length, new_folder, new, new_length);
        path_symlink(target, target_length, folder, path, length);
        path_unlink_file(folder, path, length);
        poll_oneoff(subscriptions, events, count, stored);
        random_get(buffer, length);
    }
    linker.func_wrap(NAMESPACE, "proc_exit", |status: i32| -> wasmtime::Result<()> { Err(Exit { status }.into()) })?;
    Ok(())
}
