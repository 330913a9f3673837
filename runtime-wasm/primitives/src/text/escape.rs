//! `repr` and `ascii`.

use super::{Str, Writer, unicode};
use crate::value::Value;

const BACKSLASH: u32 = b'\\' as u32;
const QUOTE: u32 = b'\'' as u32;
const DOUBLE_QUOTE: u32 = b'"' as u32;

/// Writes `\xhh`, `\uhhhh` or `\Uhhhhhhhh`.
pub(super) fn write_escape(out: &mut Writer, point: u32) {
    let (letter, digits) = match point {
        ..=0xff => (b'x', 2),
        0x100..=0xffff => (b'u', 4),
        _ => (b'U', 8),
    };
    out.push(BACKSLASH);
    out.push(letter.into());
    out.hex(point, digits);
}

/// `is_printable` judges the code points beyond ASCII.
fn quoted(text: Str, prefix: &[u8], is_printable: impl Fn(u32) -> bool) -> Value {
    let units = text.units();
    let has = |wanted| units.points().any(|point| point == wanted);
    let quote = if has(QUOTE) && !has(DOUBLE_QUOTE) { DOUBLE_QUOTE } else { QUOTE };
    let mut out = Writer::default();
    while out.next_pass() {
        prefix.iter().for_each(|&byte| out.push(byte.into()));
        out.push(quote);
        for point in units.points() {
            let escaped = match point {
                0x09 => b't'.into(),
                0x0a => b'n'.into(),
                0x0d => b'r'.into(),
                _ if point == quote || point == BACKSLASH => point,
                _ => {
                    let plain = if point < 0x80 { (0x20..0x7f).contains(&point) } else { is_printable(point) };
                    if plain {
                        out.push(point)
                    } else {
                        write_escape(&mut out, point)
                    }
                    continue;
                }
            };
            out.push(BACKSLASH);
            out.push(escaped);
        }
        out.push(quote);
    }
    out.finish()
}

#[unsafe(no_mangle)]
pub extern "C" fn str_repr(text: Str) -> Value {
    quoted(text, b"", unicode::is_printable)
}

#[unsafe(no_mangle)]
pub extern "C" fn bytes_repr(data: Str) -> Value {
    quoted(data, b"b", |_| false)
}

#[unsafe(no_mangle)]
pub extern "C" fn str_escape(text: Str) -> Value {
    let mut out = Writer::default();
    while out.next_pass() {
        for point in text.units().points() {
            if point < 0x80 { out.push(point) } else { write_escape(&mut out, point) }
        }
    }
    out.finish()
}
