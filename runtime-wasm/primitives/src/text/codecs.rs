//! UTF-8, ASCII and Latin-1. `pydmrtl/codecs.py` numbers the codecs and the error handlers.

use core::ops::RangeInclusive;

use super::basic::{bytes_as_latin1, str_isascii};
use super::escape::write_escape;
use super::{Str, Writer};
use crate::value::Value;

/// A codec is known by the first code point that it lacks.
const LATIN1: u32 = 0x100;
const UTF8: u32 = 0x11_0000;

const IGNORE: i64 = 1;
const REPLACE: i64 = 2;
const SURROGATE_ESCAPE: i64 = 3;
const BACKSLASH_REPLACE: i64 = 4;
const SURROGATE_PASS: i64 = 5;
const XML_REPLACE: i64 = 6;

const SURROGATES: RangeInclusive<u32> = 0xd800..=0xdfff;
const ESCAPED_BYTE: u32 = 0xdc00;
const REPLACEMENT: u32 = 0xfffd;

/// Whether the encoded form is the units as they are.
fn is_verbatim(text: Str, codec: i64) -> bool {
    text.width() == 1 && codec == LATIN1.into() || str_isascii(text)
}

fn write_utf8(out: &mut Writer, point: u32) {
    let tail = 1 + u32::from(point >= 0x800) + u32::from(point >= 0x1_0000);
    out.push(0xff80 >> tail & 0xff | point >> (6 * tail));
    (0..tail).rev().for_each(|place| out.push(0x80 | point >> (6 * place) & 0x3f));
}

fn write_decimal(out: &mut Writer, number: u32) {
    let mut place = 1;
    while place * 10 <= number {
        place *= 10;
    }
    while let Some(leading) = number.checked_div(place) {
        out.push(u32::from(b'0') + leading % 10);
        place /= 10;
    }
}

/// Gives the index of the first character that cannot be written, or -1.
fn encode(out: &mut Writer, text: Str, codec: u32, handler: i64) -> i64 {
    for (index, point) in text.units().points().enumerate() {
        if point < 0x80 || point < codec && codec != UTF8 {
            out.push(point);
        } else if codec == UTF8 && (!SURROGATES.contains(&point) || handler == SURROGATE_PASS) {
            write_utf8(out, point);
        } else {
            match handler {
                IGNORE => {}
                REPLACE => out.push(b'?'.into()),
                SURROGATE_ESCAPE if (0xdc80..=0xdcff).contains(&point) => out.push(point - ESCAPED_BYTE),
                BACKSLASH_REPLACE => write_escape(out, point),
                XML_REPLACE => {
                    out.latin1(b"&#");
                    write_decimal(out, point);
                    out.push(b';'.into());
                }
                _ => return index as i64,
            }
        }
    }
    -1
}

#[unsafe(no_mangle)]
pub extern "C" fn encode_failure(text: Str, codec: i64, handler: i64) -> i64 {
    if is_verbatim(text, codec) { -1 } else { encode(&mut Writer::default(), text, codec as u32, handler) }
}

#[unsafe(no_mangle)]
pub extern "C" fn encode_checked(text: Str, codec: i64, handler: i64) -> Value {
    if is_verbatim(text, codec) {
        return text.bytes_value();
    }
    let mut out = Writer::default();
    while out.next_pass() {
        encode(&mut out, text, codec as u32, handler);
    }
    match out.finish() {
        Value::UNBOUND => Value::UNBOUND,
        encoded => Str(encoded).bytes_value(),
    }
}

#[derive(Clone, Copy)]
enum Malformed {
    Start,
    Continuation,
    End,
}

/// Reads a sequence whose first byte is not ASCII. Gives the number of bytes that it takes up.
fn read_utf8(first: u8, rest: &[u8], surrogates: bool) -> (usize, Result<u32, Malformed>) {
    // The second byte's range rules out overlong forms, surrogates and values past U+10FFFF.
    let (tail, mut allowed) = match first {
        0xc2..=0xdf => (1, 0x80..=0xbf),
        0xe0 => (2, 0xa0..=0xbf),
        0xed if !(surrogates && matches!(rest, [_, 0x80..=0xbf, ..])) => (2, 0x80..=0x9f),
        0xe1..=0xef => (2, 0x80..=0xbf),
        0xf0 => (3, 0x90..=0xbf),
        0xf1..=0xf3 => (3, 0x80..=0xbf),
        0xf4 => (3, 0x80..=0x8f),
        _ => return (1, Err(Malformed::Start)),
    };
    let mut point = u32::from(first) & 0x3f >> tail;
    for taken in 0..tail {
        match rest.get(taken) {
            Some(byte) if allowed.contains(byte) => point = point << 6 | u32::from(byte & 0x3f),
            Some(_) => return (taken + 1, Err(Malformed::Continuation)),
            None => return (taken + 1, Err(Malformed::End)),
        }
        allowed = 0x80..=0xbf;
    }
    (tail + 1, Ok(point))
}

/// Gives what `decode_failure` does. The codec is UTF-8 or ASCII.
fn decode(out: &mut Writer, data: &[u8], codec: u32, handler: i64) -> i64 {
    let mut index = 0;
    while let Some([first, rest @ ..]) = data.get(index..) {
        let (length, read) = match *first {
            ..0x80 => (1, Ok(u32::from(*first))),
            _ if codec == UTF8 => read_utf8(*first, rest, handler == SURROGATE_PASS),
            _ => (1, Err(Malformed::Start)),
        };
        let bytes = data.iter().skip(index).take(length).map(|&byte| u32::from(byte));
        match (read, handler) {
            (Ok(point), _) => out.push(point),
            (_, IGNORE) => {}
            (_, REPLACE) => out.push(REPLACEMENT),
            (_, SURROGATE_ESCAPE) => bytes.for_each(|byte| out.push(ESCAPED_BYTE + byte)),
            (_, BACKSLASH_REPLACE) => bytes.for_each(|byte| write_escape(out, byte)),
            (Err(reason), _) => return (index as i64) << 4 | (length as i64) << 2 | reason as i64,
        }
        index += length;
    }
    -1
}

#[unsafe(no_mangle)]
pub extern "C" fn decode_failure(data: Str, codec: i64, handler: i64) -> i64 {
    if is_verbatim(data, codec) { -1 } else { decode(&mut Writer::default(), data.raw(), codec as u32, handler) }
}

#[unsafe(no_mangle)]
pub extern "C" fn decode_checked(data: Str, codec: i64, handler: i64) -> Value {
    if is_verbatim(data, codec) {
        return bytes_as_latin1(data);
    }
    let mut out = Writer::default();
    while out.next_pass() {
        decode(&mut out, data.raw(), codec as u32, handler);
    }
    out.finish()
}
