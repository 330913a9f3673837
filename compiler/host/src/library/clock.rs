//! Time limits. Native code that can be interrupted checks a counter in its loops, which a thread here advances.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, Thread};
use std::time::Duration;

use wasmtime::Engine;

use crate::Error;

pub const TICK: Duration = Duration::from_millis(5);

/// Its thread sleeps between calls, and ends when this is dropped.
pub struct Clock {
    is_running: Option<Arc<AtomicBool>>,
    thread: Thread,
}

impl Clock {
    pub fn new(engine: Engine) -> Result<Self, Error> {
        let is_running = Arc::new(AtomicBool::new(false));
        let watched = Arc::downgrade(&is_running);
        let tick = move || {
            while let Some(is_running) = watched.upgrade().map(|flag| flag.load(Ordering::Acquire)) {
                if is_running {
                    thread::sleep(TICK);
                    engine.increment_epoch();
                } else {
                    thread::park_timeout(100 * TICK);
                }
            }
        };
        let spawned = thread::Builder::new().spawn(tick);
        let thread = spawned.map_err(|error| Error::Host(format!("cannot start a thread: {error}")))?.thread().clone();
        Ok(Self { is_running: Some(is_running), thread })
    }

    pub fn set_running(&self, is_running: bool) {
        self.is_running.iter().for_each(|flag| flag.store(is_running, Ordering::Release));
        if is_running {
            self.thread.unpark();
        }
    }
}

impl Drop for Clock {
    fn drop(&mut self) {
        self.is_running = None;
        self.thread.unpark();
    }
}
