//! JSON's strings.

use super::{Str, Units, Writer, each_byte, or_unbound};
use crate::memory;
use crate::value::Value;

const QUOTE: u32 = b'"' as u32;
const BACKSLASH: u32 = b'\\' as u32;
const LAST_PRINTABLE: u32 = 0x7e;
/// The letter after a backslash, and the character that the two stand for.
const ESCAPES: [[u8; 2]; 8] = [*b"\"\"", *b"\\\\", *b"n\n", *b"r\r", *b"t\t", *b"b\x08", *b"f\x0c", *b"//"];

/// The low bits of what `json_scan` gives. `json/_scanning.py` has the same numbers.
const PLAIN: u32 = 0;
const ESCAPED: u32 = 1;
const UNTERMINATED: u32 = 2;
const BAD_CONTROL: u32 = 3;
const BAD_ESCAPE: u32 = 4;
const BAD_CODE: u32 = 5;

/// The first index from here on of a quote, a backslash, a control character or one above `highest`; else the length.
/// `highest` is `LAST_PRINTABLE`, or no character is above it.
#[inline(always)]
fn plain_end(text: Units, mut index: u32, highest: u32) -> u32 {
    let is_plain = |point: u32| point >= 0x20 && point != QUOTE && point != BACKSLASH && point <= highest;
    if text.width() == 1 {
        // A borrow spoils only the bytes after the first that is found. Zeros stand for those past the end.
        let below = |word: u64, bound: u8| word.wrapping_sub(each_byte(bound)) & !word;
        while index < text.len() {
            let word = memory::load_few(text.address(0) + index, (text.len() - index).min(8));
            let high = if highest == LAST_PRINTABLE { word | ((word & each_byte(0x7f)) + each_byte(1)) } else { 0 };
            let special = below(word, 0x20) | below(word ^ each_byte(b'"'), 1) | below(word ^ each_byte(b'\\'), 1);
            let found = (special | high) & each_byte(0x80);
            index += found.trailing_zeros() / 8;
            if found != 0 {
                break;
            }
        }
    } else {
        while index < text.len() && is_plain(text.get(index)) {
            index += 1;
        }
    }
    index
}

fn escaped(letter: u32) -> Option<u32> {
    ESCAPES.iter().find(|pair| u32::from(pair[0]) == letter).map(|pair| pair[1].into())
}

/// The value of the `\uXXXX` that starts here.
fn code_at(text: Units, index: u32) -> Option<u32> {
    if index + 6 > text.len() || text.get(index) != BACKSLASH || text.get(index + 1) != u32::from(b'u') {
        return None;
    }
    (index + 2..index + 6).try_fold(0, |code, index| Some(code * 16 + char::from_u32(text.get(index))?.to_digit(16)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn json_scan(text: Str, start: i64, strict: bool) -> i64 {
    let text = text.units();
    let (mut index, mut found) = (start as u32, PLAIN);
    let outcome = loop {
        index = plain_end(text, index, u32::MAX);
        if index >= text.len() {
            break UNTERMINATED;
        }
        match text.get(index) {
            QUOTE => break found,
            BACKSLASH if index + 1 == text.len() => break UNTERMINATED,
            BACKSLASH => {
                let letter = text.get(index + 1);
                if letter != u32::from(b'u') && escaped(letter).is_none() {
                    break BAD_ESCAPE;
                }
                index += 1;
                if letter == u32::from(b'u') && code_at(text, index - 1).is_none() {
                    break BAD_CODE;
                }
                found = ESCAPED;
            }
            _ if strict => break BAD_CONTROL,
            _ => {}
        }
        index += 1;
    };
    i64::from(index) << 3 | i64::from(outcome)
}

#[unsafe(no_mangle)]
pub extern "C" fn json_unescape(text: Str, start: i64, stop: i64) -> Value {
    let text = text.units().slice(start as u32, stop as u32);
    let mut out = Writer::default();
    while out.next_pass() {
        let mut index = 0;
        loop {
            let end = plain_end(text, index, u32::MAX);
            out.extend(text.slice(index, end));
            if end == text.len() {
                break;
            }
            let (point, length) = match code_at(text, end) {
                Some(code) => match (code, code_at(text, end + 6)) {
                    (0xd800..0xdc00, Some(low @ 0xdc00..0xe000)) => {
                        (0x10000 + ((code & 0x3ff) << 10 | low & 0x3ff), 12)
                    }
                    _ => (code, 6),
                },
                None if text.get(end) == BACKSLASH => (escaped(text.get(end + 1)).unwrap_or(0), 2),
                None => (text.get(end), 1),
            };
            out.push(point);
            index = end + length;
        }
    }
    out.finish()
}

fn write_code(out: &mut Writer, code: u32) {
    out.latin1(b"\\u");
    out.hex(code, 4);
}

#[inline(always)]
fn between_quotes(text: Str) -> Option<Str> {
    let (length, width) = (text.len() + 2, text.width());
    Str::filled(length, width, |data| {
        text.write_before(data + (length - 1) * width, width);
        let target = Units::at(data, length, width);
        target.set(0, QUOTE);
        target.set(length - 1, QUOTE);
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn json_quote(source: Str, ascii_only: bool) -> Value {
    let (text, highest) = (source.units(), if ascii_only { LAST_PRINTABLE } else { u32::MAX });
    if plain_end(text, 0, highest) == text.len() {
        return or_unbound(between_quotes(source));
    }
    let mut out = Writer::default();
    while out.next_pass() {
        out.push(QUOTE);
        let mut index = 0;
        loop {
            let end = plain_end(text, index, highest);
            out.extend(text.slice(index, end));
            if end == text.len() {
                break;
            }
            let point = text.get(end);
            if let Some(pair) = ESCAPES.iter().find(|pair| u32::from(pair[1]) == point) {
                out.latin1(&[b'\\', pair[0]]);
            } else if point > 0xffff {
                write_code(&mut out, 0xd800 + ((point - 0x10000) >> 10));
                write_code(&mut out, 0xdc00 + (point & 0x3ff));
            } else {
                write_code(&mut out, point);
            }
            index = end + 1;
        }
        out.push(QUOTE);
    }
    out.finish()
}
