//! The standard streams.

use crate::abi::header;
use crate::heap::{self, INPUT_ROOT};
use crate::memory::{self, Global};
use crate::text::Str;
use crate::value::Value;
use crate::{system, wasi};

const OUTPUT_BYTES: u32 = 8192;
/// The most that one code point becomes: `\udc80`.
const LONGEST_POINT: u32 = 6;
const INPUT_BYTES: u32 = 8192;

static OUTPUT: Global<[u8; OUTPUT_BYTES as usize]> = Global::new([0; OUTPUT_BYTES as usize]);
static OUTPUT_LENGTH: Global<u32> = Global::new(0);
/// 0 until the host has been asked; then 1 for a file or a pipe, and 2 for a terminal.
static OUTPUT_KIND: Global<u32> = Global::new(0);

/// Input that is read but not yet handed out lies from start to end, in a buffer that stops at the limit.
static INPUT_START: Global<u32> = Global::new(0);
static INPUT_END: Global<u32> = Global::new(0);
static INPUT_LIMIT: Global<u32> = Global::new(0);

#[inline(never)]
fn flush(descriptor: u32) -> u32 {
    wasi::write_all(descriptor, memory::slice(OUTPUT.address(), OUTPUT_LENGTH.replace(0)))
}

fn is_output_a_terminal() -> bool {
    if OUTPUT_KIND.get() == 0 {
        OUTPUT_KIND.set(1 + u32::from(system::file_is_terminal(wasi::STDOUT.into())));
    }
    OUTPUT_KIND.get() == 2
}

#[inline(always)]
fn put(byte: u32) {
    memory::store(OUTPUT.address() + OUTPUT_LENGTH.replace(OUTPUT_LENGTH.get() + 1), byte as u8);
}

const fn is_surrogate(point: u32) -> bool {
    point >> 11 == 0xd800 >> 11
}

fn put_point(point: u32) {
    if point < 0x80 {
        put(point);
    } else if is_surrogate(point) {
        put(b'\\'.into());
        put(b'u'.into());
        for digit in (0..4).rev().map(|position| point >> (position * 4) & 15) {
            put(digit + u32::from(if digit < 10 { b'0' } else { b'a' - 10 }));
        }
    } else {
        let mut following = 1 + u32::from(point >= 0x800) + u32::from(point >= 0x1_0000);
        put(0xff80 >> following | point >> (following * 6));
        while following != 0 {
            following -= 1;
            put(0x80 | point >> (following * 6) & 0x3f);
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn stream_write(descriptor: i64, text: Value) -> i64 {
    let (descriptor, text) = (descriptor as u32, Str(text));
    if heap::is_exhausted() {
        return 0;
    }
    if descriptor != wasi::STDOUT {
        // A closed stdout must not silence the report of it.
        flush(wasi::STDOUT);
    } else if text.width() > 1
        && let Some(index) = (0..text.len()).find(|&index| is_surrogate(text.point(index)))
    {
        return -1 - i64::from(index);
    }
    let mut ends_line = false;
    for index in 0..text.len() {
        if OUTPUT_LENGTH.get() > OUTPUT_BYTES - LONGEST_POINT
            && let errno @ 1.. = flush(descriptor)
        {
            return errno.into();
        }
        let point = text.point(index);
        ends_line |= point == u32::from(b'\n') || point == u32::from(b'\r');
        put_point(point);
    }
    // As in CPython, a terminal sees each line at once.
    if descriptor != wasi::STDOUT || ends_line && is_output_a_terminal() { flush(descriptor).into() } else { 0 }
}

#[unsafe(no_mangle)]
pub extern "C" fn stream_write_bytes(descriptor: i64, data: Str) -> i64 {
    let descriptor = descriptor as u32;
    if heap::is_exhausted() {
        return 0;
    }
    if descriptor == wasi::STDOUT && data.len() <= OUTPUT_BYTES - OUTPUT_LENGTH.get() {
        let start = OUTPUT_LENGTH.replace(OUTPUT_LENGTH.get() + data.len());
        memory::copy(OUTPUT.address() + start, data.data(), data.len());
        return 0;
    }
    match flush(wasi::STDOUT) {
        errno @ 1.. if descriptor == wasi::STDOUT => errno.into(),
        _ => wasi::write_all(descriptor, data.raw()).into(),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn stream_flush() -> i64 {
    flush(wasi::STDOUT).into()
}

/// Reads once more from stdin. False at its end; `None` if there is no memory.
fn read_more() -> Option<bool> {
    if INPUT_END.get() == INPUT_LIMIT.get() {
        let waiting = INPUT_END.get() - INPUT_START.get();
        let capacity = waiting.saturating_mul(2).saturating_add(INPUT_BYTES);
        let buffer = heap::try_buffer(capacity, 1)?;
        memory::copy(buffer, INPUT_START.replace(buffer), waiting);
        INPUT_ROOT.set(buffer - header::SIZE);
        INPUT_END.set(buffer + waiting);
        INPUT_LIMIT.set(buffer + capacity);
    }
    // Only a read that may block needs the prompt on the screen.
    flush(wasi::STDOUT);
    let count = wasi::read(wasi::STDIN, memory::slice_mut(INPUT_END.get(), INPUT_LIMIT.get() - INPUT_END.get()));
    INPUT_END.set(INPUT_END.get() + count);
    Some(count != 0)
}

fn take_input(limit: u64, one_line: bool) -> Option<Str> {
    let mut length = 0;
    while u64::from(length) < limit && (INPUT_START.get() + length < INPUT_END.get() || read_more()?) {
        length += 1;
        if one_line && memory::load::<u8>(INPUT_START.get() + length - 1) == b'\n' {
            break;
        }
    }
    let bytes = Str::copied(INPUT_START.get(), length)?;
    INPUT_START.set(INPUT_START.get() + length);
    Some(bytes)
}

#[unsafe(no_mangle)]
pub extern "C" fn stdin_waiting() -> Value {
    let filled = if INPUT_START.get() == INPUT_END.get() { read_more() } else { Some(true) };
    let bytes = filled.and_then(|_| Str::copied(INPUT_START.get(), INPUT_END.get() - INPUT_START.get()));
    bytes.map_or(Value::UNBOUND, Str::bytes_value)
}

#[unsafe(no_mangle)]
pub extern "C" fn stdin_read(limit: i64, one_line: bool) -> Value {
    take_input(limit as u64, one_line).map_or(Value::UNBOUND, Str::bytes_value)
}
