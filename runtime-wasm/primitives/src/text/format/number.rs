//! Lays out a number: sign, prefix, grouping and padding.

use super::{Spec, spec};
use crate::text::{Str, Units, width_for};
use crate::value::Value;

/// The pieces are ASCII, in lower case.
#[derive(Default)]
pub(super) struct Number<'a> {
    pub negative: bool,
    /// The letter that follows the `0` of a prefix, or 0.
    pub prefix: u8,
    /// Empty for an infinity or a NaN.
    pub whole: &'a [u8],
    /// Zeros extend `whole` to this length.
    pub least_digits: i64,
    pub point: bool,
    pub fraction: &'a [u8],
    /// An exponent, `inf` or `nan`.
    pub suffix: &'a [u8],
}

/// A new string, and how much of it is written.
struct Output {
    units: Units<'static>,
    length: u32,
    is_upper: bool,
}

impl Output {
    /// Skips a piece that is 0.
    #[inline(never)]
    fn push(&mut self, byte: u8) {
        if byte != 0 {
            self.units.set(self.length, if self.is_upper { byte.to_ascii_uppercase() } else { byte }.into());
            self.length += 1;
        }
    }

    #[inline(never)]
    fn repeat(&mut self, point: u32, count: i64) {
        for _ in 0..count {
            self.units.set(self.length, point);
            self.length += 1;
        }
    }
}

impl Spec {
    #[inline(never)]
    pub(super) fn number(&self, number: &Number) -> Value {
        let style = self.letter();
        let sign = match self.sign {
            _ if number.negative => b'-',
            b'-' => 0,
            sign => sign,
        };
        let fraction = number.fraction.len();
        let others = usize::from(sign != 0)
            + usize::from(number.prefix != 0) * 2
            + usize::from(number.point)
            + fraction
            + if self.fraction_grouping != 0 { fraction.saturating_sub(1) / 3 } else { 0 }
            + number.suffix.len()
            + usize::from(style == b'%');
        let room = self.width - others as i64;

        let given = number.whole.len() as i64;
        let group = if matches!(style, b'b' | b'o' | b'x' | b'X') { 4 } else { 3 };
        let mut digits = given.max(number.least_digits);
        let mut length = digits;
        if self.grouping != 0 && given > 0 {
            // Zeros that pad are grouped too, and the result never starts with a separator.
            if self.align == b'=' && self.fill == b'0'.into() {
                digits = digits.max(room - (room - 1) / (group + 1));
            }
            // No string is this long, and the loop below would not end.
            if digits > i32::MAX.into() {
                return Value::UNBOUND;
            }
            length = digits + (digits - 1) / group;
        }
        let (before, after) = self.padding(length + others as i64);
        let inside = if self.align == b'=' { room - length } else { 0 };

        let padding = before + inside.max(0) + after;
        let total = u32::try_from(padding.saturating_add(length).saturating_add(others as i64)).unwrap_or(u32::MAX);
        let width = if padding > 0 { width_for(self.fill) } else { 1 };
        let Some(text) = Str::uninitialized(total, width) else { return Value::UNBOUND };
        let mut out = Output { units: text.units(), length: 0, is_upper: style.is_ascii_uppercase() };
        out.repeat(self.fill, before);
        out.push(sign);
        if number.prefix != 0 {
            out.push(b'0');
            out.push(number.prefix);
        }
        out.repeat(self.fill, inside);
        for left in (0..digits as u32).rev() {
            out.push(number.whole.iter().nth_back(left as usize).copied().unwrap_or(b'0'));
            if self.grouping != 0 && left > 0 && left % group as u32 == 0 {
                out.push(self.grouping);
            }
        }
        out.push(if number.point { b'.' } else { 0 });
        for (index, &digit) in number.fraction.iter().enumerate() {
            if index > 0 && index % 3 == 0 {
                out.push(self.fraction_grouping);
            }
            out.push(digit);
        }
        number.suffix.iter().for_each(|&byte| out.push(byte));
        out.push(if style == b'%' { style } else { 0 });
        out.repeat(self.fill, after);
        text.value()
    }

    /// A precision, which only `%` allows, is the least number of digits.
    pub(super) fn int(&self, digits: Str) -> Value {
        let (negative, whole) = match digits.raw() {
            [b'-', rest @ ..] => (true, rest),
            all => (false, all),
        };
        let prefix = match self.letter() {
            style @ (b'b' | b'o' | b'x' | b'X') if self.alternate => style,
            _ => 0,
        };
        self.number(&Number { negative, prefix, whole, least_digits: self.precision, ..Number::default() })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn spec_int(digits: Str, source: Str) -> Value {
    let mut spec = Spec::parsed(source, spec::INT);
    if spec.letter() != b'c' {
        return spec.int(digits);
    }
    if spec.align == b'=' {
        spec.align = b'>';
    }
    spec.text(digits.units())
}
