//! Builds a string whose length and width are not known in advance.

use super::{Str, Units, width_for};
use crate::value::Value;

/// Takes the same output twice: the first pass measures it and the second writes it.
///
/// ```ignore
/// let mut out = Writer::default();
/// while out.next_pass() {
///     out.push(point);
/// }
/// out.finish()
/// ```
pub struct Writer {
    /// Saturates, at a length that no allocation can have.
    length: u32,
    bits: u32,
    passes: u32,
    target: Units<'static>,
    result: Value,
}

impl Default for Writer {
    #[inline(always)]
    fn default() -> Self {
        Self { length: 0, bits: 0, passes: 0, target: Units::at(0, 0, 0), result: Value::UNBOUND }
    }
}

impl Writer {
    #[inline(never)]
    pub fn next_pass(&mut self) -> bool {
        self.passes += 1;
        if self.passes == 2
            && let Some(text) = Str::uninitialized(self.length, width_for(self.bits))
        {
            self.target = text.units();
            self.result = text.value();
            self.length = 0;
            return true;
        }
        self.passes == 1
    }

    /// The `str`, or `UNBOUND` if there was no memory.
    #[inline(always)]
    pub fn finish(self) -> Value {
        self.result
    }

    #[inline(always)]
    fn is_writing(&self) -> bool {
        self.passes == 2
    }

    #[inline(never)]
    pub fn push(&mut self, point: u32) {
        if self.is_writing() {
            self.target.set(self.length, point);
        }
        self.bits |= point;
        self.length = self.length.saturating_add(1);
    }

    /// Does nothing unless the count is positive.
    #[inline(never)]
    pub fn repeat(&mut self, point: u32, count: i64) {
        if self.is_writing() {
            (0..count).for_each(|_| self.push(point));
        } else if count > 0 {
            self.bits |= point;
            self.length = self.length.saturating_add(u32::try_from(count).unwrap_or(u32::MAX));
        }
    }

    #[inline(never)]
    pub fn extend(&mut self, units: Units) {
        if self.is_writing() {
            self.target.write(self.length, units);
        } else {
            self.bits |= units.bits();
        }
        self.length = self.length.saturating_add(units.len());
    }

    pub fn latin1(&mut self, bytes: &[u8]) {
        self.extend(Units::latin1(bytes));
    }

    /// Writes the low digits of a number in lower-case hexadecimal.
    pub fn hex(&mut self, number: u32, digits: u32) {
        for place in (0..digits).rev() {
            let digit = number >> (place * 4) & 15;
            self.push(digit + if digit < 10 { u32::from(b'0') } else { u32::from(b'a') - 10 });
        }
    }
}
