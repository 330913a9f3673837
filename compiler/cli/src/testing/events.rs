//! Talks to a running instance through its standard streams. The library's `_testing.events` is the other end.
//!
//! The instance writes messages to stderr, between marks, so that they stay in order with the tests' own output.
//! After the message `collected` it reads one line from stdin: the numbers of the tests to run.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::Instant;

use pydm_wasm_host::{Error, Native, Options, Streams};

const FIELD: &str = "\0\x1bpydm-wasm test\0,";
const END: &str = "\0\x1bpydm-wasm test\0;";
/// An instance that gets this far ahead of its reader waits.
const BACKLOG: usize = 256;

pub enum Event {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    /// Its kind, and three fields.
    Message([String; 4]),
    Ended(Result<i32, Error>),
    TimedOut,
}

pub struct Instance {
    events: Receiver<Event>,
    choice: Sender<Vec<u8>>,
}

impl Instance {
    pub fn start(native: &Native, options: &Options, shares_stdin: bool) -> Self {
        let ((sender, events), (choice, chosen)) = (mpsc::sync_channel(BACKLOG), mpsc::channel());
        let is_collected = Arc::new(AtomicBool::new(false));
        let rest: Box<dyn Read + Send> = if shares_stdin { Box::new(io::stdin()) } else { Box::new(io::empty()) };
        let streams = Streams {
            stdin: Box::new(Stdin { is_collected: is_collected.clone(), chosen, line: None, rest }),
            stdout: Box::new(Stdout(sender.clone())),
            stderr: Box::new(Stderr { events: sender.clone(), is_collected, pending: Vec::new(), searched: 0 }),
        };
        let (native, options, ended) = (native.clone(), options.clone(), sender.clone());
        if let Err(error) =
            thread::Builder::new().spawn(move || ended.send(Event::Ended(native.run(&options, streams))))
        {
            let _ = sender.send(Event::Ended(Err(Error::Host(format!("cannot start a thread: {error}")))));
        }
        Self { events, choice }
    }

    pub fn next(&self, deadline: Option<Instant>) -> Event {
        let event = match deadline.map(|deadline| deadline.checked_duration_since(Instant::now())) {
            // A test that prints without end always has another event.
            Some(None) => Err(RecvTimeoutError::Timeout),
            Some(Some(left)) => self.events.recv_timeout(left),
            None => self.events.recv().map_err(Into::into),
        };
        event.unwrap_or_else(|error| match error {
            RecvTimeoutError::Timeout => Event::TimedOut,
            RecvTimeoutError::Disconnected => Event::Ended(Err(Error::Host("the instance was lost".into()))),
        })
    }

    pub fn choose(&self, tests: &[usize]) {
        let line: String = tests.iter().map(|test| format!("{test} ")).chain(["\n".into()]).collect();
        // If the instance has ended, its next event says so.
        let _ = self.choice.send(line.into());
    }
}

struct Stdin {
    is_collected: Arc<AtomicBool>,
    chosen: Receiver<Vec<u8>>,
    line: Option<io::Cursor<Vec<u8>>>,
    rest: Box<dyn Read + Send>,
}

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_collected.load(Ordering::Relaxed) {
            return Ok(0);
        }
        let choice = || io::Cursor::new(self.chosen.recv().unwrap_or_else(|_| b"\n".into()));
        match self.line.get_or_insert_with(choice).read(buffer)? {
            0 => self.rest.read(buffer),
            count => Ok(count),
        }
    }
}

fn send(events: &SyncSender<Event>, event: Event) -> io::Result<()> {
    events.send(event).map_err(|_| io::ErrorKind::BrokenPipe.into())
}

struct Stdout(SyncSender<Event>);

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        send(&self.0, Event::Stdout(bytes.into())).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Stderr {
    events: SyncSender<Event>,
    is_collected: Arc<AtomicBool>,
    /// The start of a message, or what may be the start of a mark.
    pending: Vec<u8>,
    /// How much of that is known to hold no `END`.
    searched: usize,
}

impl Write for Stderr {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend(bytes);
        loop {
            let may_be_mark = |rest: &[u8]| rest.starts_with(FIELD.as_bytes()) || FIELD.as_bytes().starts_with(rest);
            let start = (0..=self.pending.len()).find(|&start| may_be_mark(&self.pending[start..])).unwrap_or(0);
            if start > 0 {
                send(&self.events, Event::Stderr(self.pending.drain(..start).collect()))?;
                self.searched = 0;
            }
            let Some(end) = self.pending[self.searched..].windows(END.len()).position(|found| found == END.as_bytes())
            else {
                self.searched = self.pending.len().saturating_sub(END.len());
                return Ok(bytes.len());
            };
            let end = std::mem::take(&mut self.searched) + end;
            let text = String::from_utf8_lossy(&self.pending[..end]).into_owned();
            self.pending.drain(..end + END.len());
            let mut fields = text.split(FIELD).skip(1);
            let message: [String; 4] = std::array::from_fn(|_| fields.next().unwrap_or_default().into());
            self.is_collected.fetch_or(message[0] == "collected", Ordering::Relaxed);
            send(&self.events, Event::Message(message))?;
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
