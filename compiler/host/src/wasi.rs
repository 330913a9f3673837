//! The WASI preview 1 calls that our modules import: three streams, arguments, clocks, entropy and exit.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Write};
use std::time::{Instant, SystemTime};

use wasmtime::{Caller, Extern, Linker, StoreLimits};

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
    streams: Streams,
    started: Instant,
    pub(crate) limits: StoreLimits,
}

impl State {
    pub(crate) fn new(arguments: Vec<Vec<u8>>, streams: Streams, limits: StoreLimits) -> Self {
        Self { arguments, streams, started: Instant::now(), limits }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Errno {
    Again = 6,
    BadDescriptor = 8,
    Fault = 21,
    Invalid = 28,
    Io = 29,
    IsDirectory = 31,
    NoSpace = 51,
    Pipe = 64,
}

impl From<io::Error> for Errno {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::WouldBlock => Self::Again,
            ErrorKind::IsADirectory => Self::IsDirectory,
            ErrorKind::StorageFull => Self::NoSpace,
            ErrorKind::BrokenPipe => Self::Pipe,
            _ => Self::Io,
        }
    }
}

type Result<T = ()> = std::result::Result<T, Errno>;

/// A module's linear memory. Every access is checked.
struct Memory<'a>(&'a mut [u8]);

impl Memory<'_> {
    fn bytes(&mut self, address: u32, length: usize) -> Result<&mut [u8]> {
        self.0.get_mut(address as usize..).and_then(|rest| rest.get_mut(..length)).ok_or(Errno::Fault)
    }

    fn store(&mut self, address: u32, bytes: &[u8]) -> Result {
        self.bytes(address, bytes.len()).map(|place| place.copy_from_slice(bytes))
    }

    fn store_size(&mut self, address: u32, size: usize) -> Result {
        self.store(address, &u32::try_from(size).map_err(|_| Errno::Invalid)?.to_le_bytes())
    }

    /// The buffer that an item of an `iovec` array describes.
    fn buffer(&mut self, vectors: u32, index: u32) -> Result<&mut [u8]> {
        let item = self.bytes(advance(vectors, u64::from(index) * 8)?, 8)?;
        let word = |at: usize| u32::from_le_bytes([item[at], item[at + 1], item[at + 2], item[at + 3]]);
        let (address, length) = (word(0), word(4));
        self.bytes(address, length as usize)
    }
}

fn advance(address: u32, bytes: u64) -> Result<u32> {
    u32::try_from(u64::from(address) + bytes).map_err(|_| Errno::Fault)
}

/// Runs one call, and gives its errno.
fn call(mut caller: Caller<State>, body: impl FnOnce(&mut Memory, &mut State) -> Result) -> u32 {
    let Some(Extern::Memory(memory)) = caller.get_export("memory") else { return Errno::Fault as u32 };
    let (bytes, state) = memory.data_and_store_mut(&mut caller);
    body(&mut Memory(bytes), state).map_or_else(|errno| errno as u32, |()| 0)
}

pub(crate) fn define(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    linker.func_wrap(NAMESPACE, "fd_write", |caller: Caller<State>, descriptor, vectors, count, written| {
        call(caller, |memory, state| fd_write(memory, &mut state.streams, descriptor, vectors, count, written))
    })?;
    linker.func_wrap(NAMESPACE, "fd_read", |caller: Caller<State>, descriptor, vectors, count, read| {
        call(caller, |memory, state| fd_read(memory, &mut state.streams, descriptor, vectors, count, read))
    })?;
    linker.func_wrap(NAMESPACE, "args_sizes_get", |caller: Caller<State>, count, size| {
        call(caller, |memory, state| store_string_sizes(memory, &state.arguments, count, size))
    })?;
    linker.func_wrap(NAMESPACE, "args_get", |caller: Caller<State>, pointers, buffer| {
        call(caller, |memory, state| store_strings(memory, &state.arguments, pointers, buffer))
    })?;
    linker.func_wrap(NAMESPACE, "environ_sizes_get", |caller: Caller<State>, count, size| {
        call(caller, |memory, _| store_string_sizes(memory, &[], count, size))
    })?;
    linker.func_wrap(NAMESPACE, "environ_get", |_pointers: u32, _buffer: u32| 0_u32)?;
    linker.func_wrap(NAMESPACE, "clock_time_get", |caller: Caller<State>, clock, _precision: u64, time| {
        call(caller, |memory, state| memory.store(time, &nanoseconds(state.started, clock)?.to_le_bytes()))
    })?;
    linker.func_wrap(NAMESPACE, "random_get", |caller: Caller<State>, buffer, length: u32| {
        call(caller, |memory, _| memory.bytes(buffer, length as usize).map(fill_randomly))
    })?;
    linker.func_wrap(NAMESPACE, "proc_exit", |status: i32| -> wasmtime::Result<()> { Err(Exit { status }.into()) })?;
    Ok(())
}

fn fd_write(memory: &mut Memory, streams: &mut Streams, descriptor: u32, vectors: u32, count: u32, out: u32) -> Result {
    let stream = match descriptor {
        1 => &mut streams.stdout,
        2 => &mut streams.stderr,
        _ => return Err(Errno::BadDescriptor),
    };
    let mut written = 0;
    for index in 0..count {
        let buffer = memory.buffer(vectors, index)?;
        stream.write_all(buffer)?;
        written += buffer.len();
    }
    // The module does its own buffering, so it means these bytes to be seen now.
    stream.flush()?;
    memory.store_size(out, written)
}

fn fd_read(memory: &mut Memory, streams: &mut Streams, descriptor: u32, vectors: u32, count: u32, out: u32) -> Result {
    if descriptor != 0 {
        return Err(Errno::BadDescriptor);
    }
    // Only one buffer is filled: a second read could block while the module already has something to act on.
    for index in 0..count {
        let buffer = memory.buffer(vectors, index)?;
        while !buffer.is_empty() {
            match streams.stdin.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                read => return memory.store_size(out, read?),
            }
        }
    }
    memory.store_size(out, 0)
}

fn store_string_sizes(memory: &mut Memory, strings: &[Vec<u8>], count: u32, size: u32) -> Result {
    memory.store_size(count, strings.len())?;
    memory.store_size(size, strings.iter().map(|string| string.len() + 1).sum())
}

fn store_strings(memory: &mut Memory, strings: &[Vec<u8>], mut pointer: u32, mut buffer: u32) -> Result {
    for string in strings {
        let end = advance(buffer, string.len() as u64)?;
        memory.store(pointer, &buffer.to_le_bytes())?;
        memory.store(buffer, string)?;
        memory.store(end, &[0])?;
        (pointer, buffer) = (advance(pointer, 4)?, advance(end, 1)?);
    }
    Ok(())
}

fn nanoseconds(started: Instant, clock: u32) -> Result<u64> {
    let elapsed = match clock {
        0 => SystemTime::UNIX_EPOCH.elapsed().map_err(|_| Errno::Invalid)?,
        // The two CPU clocks get the monotonic one: a module has one thread, which rarely waits.
        1..=3 => started.elapsed(),
        _ => return Err(Errno::Invalid),
    };
    u64::try_from(elapsed.as_nanos()).map_err(|_| Errno::Invalid)
}

/// SipHash in counter mode, under a key that the standard library draws from the operating system.
fn fill_randomly(buffer: &mut [u8]) {
    let key = RandomState::new();
    for (index, chunk) in buffer.chunks_mut(8).enumerate() {
        chunk.copy_from_slice(&key.hash_one(index).to_le_bytes()[..chunk.len()]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn streams(stdin: &'static [u8]) -> Streams {
        Streams { stdin: Box::new(stdin), stdout: Box::new(io::sink()), stderr: Box::new(io::sink()) }
    }

    #[test]
    fn buffers_outside_memory_are_faults() {
        let mut bytes = [0; 32];
        let mut memory = Memory(&mut bytes);
        memory.store(0, &[30, 0, 0, 0, 3, 0, 0, 0]).unwrap();
        for vectors in [0, 28, u32::MAX] {
            assert_eq!(fd_write(&mut memory, &mut streams(b""), 1, vectors, 1, 8), Err(Errno::Fault));
            assert_eq!(fd_read(&mut memory, &mut streams(b"abc"), 0, vectors, 1, 8), Err(Errno::Fault));
        }
        assert_eq!(store_strings(&mut memory, &[b"ab".to_vec()], 0, 30), Err(Errno::Fault));
    }

    #[test]
    fn only_the_standard_streams_are_open() {
        let mut memory = Memory(&mut [0; 8]);
        assert_eq!(fd_write(&mut memory, &mut streams(b""), 3, 0, 0, 0), Err(Errno::BadDescriptor));
        assert_eq!(fd_read(&mut memory, &mut streams(b""), 1, 0, 0, 0), Err(Errno::BadDescriptor));
    }

    #[test]
    fn a_read_fills_the_first_buffer_that_has_room() {
        let mut bytes = [0; 24];
        bytes[8..16].copy_from_slice(&[20, 0, 0, 0, 4, 0, 0, 0]);
        fd_read(&mut Memory(&mut bytes), &mut streams(b"abc"), 0, 0, 2, 16).unwrap();
        assert_eq!(&bytes[16..], b"\x03\0\0\0abc\0");
    }

    #[test]
    fn arguments_end_in_zero_bytes() {
        let mut bytes = [0xff; 12];
        store_strings(&mut Memory(&mut bytes), &[b"ab".to_vec(), Vec::new()], 0, 8).unwrap();
        assert_eq!(&bytes, b"\x08\0\0\0\x0b\0\0\0ab\0\0");
    }
}
