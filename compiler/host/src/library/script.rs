//! Runs a program that is not trusted, and tells how it ended.

use std::io::{self, Cursor, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use super::{CallError, Exception, Instance, Library, Settings};
use crate::{Error, HOST_STACK, Streams};

const STACK: usize = 64 << 20;

/// What a program may use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// For running it.
    pub time: Duration,
    /// For compiling it.
    pub compile_time: Duration,
    /// In bytes.
    pub memory: usize,
    /// The bytes of stdout and stderr together.
    pub output: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(10),
            compile_time: Duration::from_secs(60),
            memory: 256 << 20,
            output: 1 << 20,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    Memory,
    Output,
}

pub enum Ending {
    Exited(i32),
    Raised(Exception),
    TimedOut,
    OverLimit(Limit),
}

pub struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

struct Captured {
    streams: [Vec<u8>; 2],
    room: usize,
}

struct Capture {
    index: usize,
    captured: Arc<Mutex<Captured>>,
    is_full: Arc<AtomicBool>,
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut captured = self.captured.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = bytes.len().min(captured.room);
        captured.streams[self.index].extend(&bytes[..kept]);
        captured.room -= kept;
        self.is_full.fetch_or(kept < bytes.len(), Ordering::Relaxed);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Runs the top level of a library that was compiled as a script.
pub fn run_script(library: &Library, stdin: Vec<u8>, limits: &Limits) -> Result<Finished, Error> {
    let captured = Arc::new(Mutex::new(Captured { streams: Default::default(), room: limits.output }));
    let is_full = Arc::new(AtomicBool::new(false));
    let capture = |index| Box::new(Capture { index, captured: captured.clone(), is_full: is_full.clone() });
    let streams = Streams { stdin: Box::new(Cursor::new(stdin)), stdout: capture(0), stderr: capture(1) };
    let (max_memory, time_limit) = (Some(limits.memory), Some(limits.time));
    let settings = Settings { streams, max_memory, time_limit, stack: STACK, ..Settings::default() };
    let run = || Instance::new(library, settings, Some(is_full.clone()))?.start();
    let outcome = thread::scope(|scope| {
        let spawned = thread::Builder::new().stack_size(STACK + HOST_STACK).spawn_scoped(scope, run);
        let thread = spawned.map_err(|error| Error::Host(format!("cannot reserve a stack: {error}")))?;
        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    });
    let ending = match outcome {
        _ if is_full.load(Ordering::Relaxed) => Ending::OverLimit(Limit::Output),
        Ok(()) => Ending::Exited(0),
        Err(CallError::Exited(status)) => Ending::Exited(status),
        Err(CallError::Raised(exception)) if exception.class == "MemoryError" => Ending::OverLimit(Limit::Memory),
        Err(CallError::Raised(exception)) => Ending::Raised(exception),
        Err(CallError::TimedOut) => Ending::TimedOut,
        Err(CallError::Failed(Error::MemoryLimit { .. })) => Ending::OverLimit(Limit::Memory),
        Err(CallError::Failed(error)) => return Err(error),
    };
    let [stdout, stderr] = std::mem::take(&mut captured.lock().unwrap_or_else(PoisonError::into_inner).streams);
    Ok(Finished { ending, stdout, stderr })
}

/// Turns a script into native code, which takes time that `run_script` would not count.
pub fn prepare_script(library: &Library) -> Result<(), Error> {
    library.native((STACK, true)).map(drop)
}
