//! Prints tracebacks as CPython does.

use crate::abi::site;
use crate::failure::SITE_BYTES;
use crate::memory::{self, load};
use crate::text::Str;
use crate::value::Value;

/// A frame is printed this many times in a row before the rest are counted.
const REPEATS_SHOWN: u32 = 3;

/// The address of an `abi::site`.
#[derive(Clone, Copy)]
struct Site(u32);

impl Site {
    fn at(trace: Str, index: u32) -> Self {
        Self(u32::from_le_bytes(load(trace.data() + index * SITE_BYTES)))
    }

    fn get(self, field: u32) -> u32 {
        load(self.0 + field)
    }

    /// Static strings are interned, so their addresses can be compared.
    fn repeats(self, other: Self) -> bool {
        const { assert!(site::LINE == 0 && site::FILE < site::TEXT && site::FUNCTION < site::TEXT) };
        memory::equal(self.0, other.0, site::TEXT)
    }
}

/// Measures the text while `width` is 0, and writes it otherwise.
struct Writer {
    data: u32,
    width: u32,
    length: u32,
    all_bits: u32,
}

impl Writer {
    #[inline(never)]
    fn unit(&mut self, unit: u32) {
        for byte in 0..self.width {
            memory::store(self.data + self.length * self.width + byte, (unit >> (byte * 8)) as u8);
        }
        self.length = self.length.saturating_add(1);
        self.all_bits |= unit;
    }

    #[inline(never)]
    fn ascii(&mut self, text: &str) {
        text.bytes().for_each(|byte| self.unit(byte.into()));
    }

    /// Writes nothing if a stripped module lacks the text.
    #[inline(never)]
    fn text(&mut self, prefix: &str, text: u32) {
        if text != 0 && !Str::at(text).is_empty() {
            self.ascii(prefix);
            (0..Str::at(text).len()).for_each(|index| self.unit(Str::at(text).point(index)));
        }
    }

    #[inline(never)]
    fn number(&mut self, number: u32) {
        if number >= 10 {
            self.number(number / 10);
        }
        self.unit(u32::from(b'0') + number % 10);
    }

    #[inline(never)]
    fn traceback(&mut self, trace: Str) {
        let mut run = 0;
        for index in (0..trace.len() / SITE_BYTES).rev() {
            let site = Site::at(trace, index);
            run += 1;
            if run <= REPEATS_SHOWN {
                self.text("  File \"", site.get(site::FILE));
                self.ascii("\", line ");
                self.number(site.get(site::LINE));
                self.text(", in ", site.get(site::FUNCTION));
                self.text("\n    ", site.get(site::TEXT));
                self.unit(b'\n'.into());
            }
            if index != 0 && site.repeats(Site::at(trace, index - 1)) {
                continue;
            }
            if run > REPEATS_SHOWN {
                self.ascii("  [Previous line repeated ");
                self.number(run - REPEATS_SHOWN);
                self.ascii(" more time");
                self.ascii(if run == REPEATS_SHOWN + 1 { "]\n" } else { "s]\n" });
            }
            run = 0;
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn trace_format(trace: Value) -> Value {
    let mut writer = Writer { data: 0, width: 0, length: 0, all_bits: 0 };
    writer.traceback(Str(trace));
    let width = match writer.all_bits {
        ..0x100 => 1,
        0x100..0x1_0000 => 2,
        _ => 4,
    };
    let Some(text) = Str::uninitialized(writer.length, width) else { return Value::UNBOUND };
    Writer { data: text.data(), width, length: 0, all_bits: 0 }.traceback(Str(trace));
    text.value()
}

#[unsafe(no_mangle)]
pub extern "C" fn trace_line(trace: Value, index: i64) -> i64 {
    Site::at(Str(trace), index as u32).get(site::LINE).into()
}

fn site_text(trace: Value, index: i64, field: u32) -> Value {
    match Site::at(Str(trace), index as u32).get(field) {
        0 => Str::empty().value(),
        text => Str::at(text).value(),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn trace_file(trace: Value, index: i64) -> Value {
    site_text(trace, index, site::FILE)
}

#[unsafe(no_mangle)]
pub extern "C" fn trace_function(trace: Value, index: i64) -> Value {
    site_text(trace, index, site::FUNCTION)
}

#[unsafe(no_mangle)]
pub extern "C" fn trace_source(trace: Value, index: i64) -> Value {
    site_text(trace, index, site::TEXT)
}
