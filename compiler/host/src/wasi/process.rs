//! Arguments, the environment, clocks and entropy.

use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::Call;
use super::errno::{Errno, Result};
use super::memory::{Memory, advance};
use crate::library::TICK;

impl Call<'_> {
    pub fn args_sizes_get(&mut self, count: u32, size: u32) -> Result {
        store_string_sizes(&mut self.memory, &self.state.arguments, count, size)
    }

    pub fn args_get(&mut self, pointers: u32, buffer: u32) -> Result {
        store_strings(&mut self.memory, &self.state.arguments, pointers, buffer)
    }

    pub fn environ_sizes_get(&mut self, count: u32, size: u32) -> Result {
        store_string_sizes(&mut self.memory, &self.state.environment, count, size)
    }

    pub fn environ_get(&mut self, pointers: u32, buffer: u32) -> Result {
        store_strings(&mut self.memory, &self.state.environment, pointers, buffer)
    }

    pub fn clock_time_get(&mut self, clock: u32, _precision: u64, time: u32) -> Result {
        let elapsed = match clock {
            0 => SystemTime::UNIX_EPOCH.elapsed().map_err(|_| Errno::Invalid)?,
            // The two CPU clocks get the monotonic one: a module has one thread, which rarely waits.
            1..=3 => self.state.started.elapsed(),
            _ => return Err(Errno::Invalid),
        };
        self.memory.store_words(time, &[u64::try_from(elapsed.as_nanos()).map_err(|_| Errno::Invalid)?])
    }

    /// Serves only a sleep: one subscription, to a clock, with a relative time.
    pub fn poll_oneoff(&mut self, subscriptions: u32, events: u32, count: u32, stored: u32) -> Result {
        let ([kind], [is_absolute]) = (self.memory.load(subscriptions, 8)?, self.memory.load(subscriptions, 40)?);
        if count != 1 || kind != 0 || is_absolute != 0 {
            return Err(Errno::NotSupported);
        }
        let asked = Duration::from_nanos(u64::from_le_bytes(self.memory.load(subscriptions, 24)?));
        // A sleep past the deadline lasts until the clock has noticed, so that the module stops at its next check.
        let left = self.state.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()) + 3 * TICK);
        thread::sleep(asked.min(left.unwrap_or(asked)));
        let label = u64::from_le_bytes(self.memory.load(subscriptions, 0)?);
        self.memory.store_words(events, &[label, 0, 0, 0])?;
        self.memory.store_size(stored, 1)
    }

    pub fn random_get(&mut self, buffer: u32, length: u32) -> Result {
        getrandom::fill(self.memory.bytes(buffer, length as usize)?).map_err(|_| Errno::Io)
    }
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
