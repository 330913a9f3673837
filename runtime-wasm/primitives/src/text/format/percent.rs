//! Parses the part of a `%` directive that follows its key: `[flags][width][.precision][hlL]type`.

use super::{Cursor, Spec};
use crate::text::Str;
use crate::value::Value;

const INCOMPLETE: i64 = -1;
const WIDTH_TOO_BIG: i64 = -2;
const PRECISION_TOO_BIG: i64 = -3;

impl Cursor {
    /// The library replaces each `*` before it formats.
    fn number_or_star(&mut self) -> Option<i64> {
        if self.take(b"*") != 0 { Some(0) } else { self.number() }
    }
}

impl Spec {
    /// Gives what `percent_scan` does. Only a number is padded with zeros.
    #[inline(never)]
    fn parse_directive(&mut self, template: Str, start: i64, is_number: bool) -> i64 {
        let mut cursor = Cursor { text: template.units(), index: start as u32 };
        loop {
            match cursor.take(b"-+ #0") {
                0 => break,
                b'-' => self.align = b'<',
                b'#' => self.alternate = true,
                b'0' if is_number && self.align == 0 => self.align = b'=',
                sign @ (b'+' | b' ') if self.sign != b'+' => self.sign = sign,
                _ => {}
            }
        }
        self.fill = if self.align == b'=' { b'0' } else { b' ' }.into();
        let Some(width) = cursor.number_or_star() else { return WIDTH_TOO_BIG };
        self.width = width;
        self.precision = -1;
        if cursor.take(b".") != 0 {
            match cursor.number_or_star() {
                Some(precision) if precision <= i32::MAX.into() => self.precision = precision.max(0),
                _ => return PRECISION_TOO_BIG,
            }
        }
        cursor.take(b"hlL");
        if cursor.index >= template.len() {
            return INCOMPLETE;
        }
        self.style = cursor.text.get(cursor.index);
        cursor.index.into()
    }

    #[inline(always)]
    fn directive(template: Str, start: i64, is_number: bool) -> Self {
        let mut spec = Self::default();
        spec.parse_directive(template, start, is_number);
        spec
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn percent_scan(template: Str, start: i64) -> i64 {
    Spec::default().parse_directive(template, start, false)
}

#[unsafe(no_mangle)]
pub extern "C" fn percent_text(text: Str, template: Str, start: i64) -> Value {
    let mut spec = Spec::directive(template, start, false);
    if spec.letter() == b'c' {
        spec.precision = -1;
    }
    if spec.width < 0 && spec.precision < 0 { text.value() } else { spec.text(text.units()) }
}

#[unsafe(no_mangle)]
pub extern "C" fn percent_int(digits: Str, template: Str, start: i64) -> Value {
    Spec::directive(template, start, true).int(digits)
}

#[unsafe(no_mangle)]
pub extern "C" fn percent_real(value: f64, template: Str, start: i64) -> Value {
    Spec::directive(template, start, true).real(value)
}
