//! Chooses a float's digits for each presentation type.

use super::number::Number;
use super::{Spec, spec};
use crate::numbers::float_text::{float_format, float_repr};
use crate::text::Str;
use crate::value::Value;

/// No float has more significant digits than this.
const MOST_DIGITS: i64 = 800;

fn ascii(text: Value) -> Option<&'static [u8]> {
    (text != Value::UNBOUND).then(|| Str(text).raw())
}

fn printed(magnitude: f64, style: u8, precision: i64) -> Option<&'static [u8]> {
    ascii(float_format(magnitude, style.into(), precision))
}

fn split_digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at_checked(text.iter().take_while(|byte| byte.is_ascii_digit()).count()).unwrap_or_default()
}

fn split_number(text: &[u8]) -> Number<'_> {
    let (whole, rest) = split_digits(text);
    let (fraction, suffix) = split_digits(if let [b'.', after @ ..] = rest { after } else { rest });
    Number { whole, fraction, suffix, ..Number::default() }
}

fn exponent(suffix: &[u8]) -> i64 {
    let [_, sign, digits @ ..] = suffix else { return 0 };
    let size = digits.iter().fold(0, |size, digit| size * 10 + i64::from(digit - b'0'));
    if *sign == b'-' { -size } else { size }
}

impl Spec {
    /// `g`, `n`, and no type with a precision.
    fn general(&self, magnitude: f64, precision: i64) -> Option<Number<'static>> {
        let decimals = if self.alternate { precision } else { precision.min(MOST_DIGITS) }.max(1) - 1;
        let mut number = split_number(printed(magnitude, b'e', decimals)?);
        let exponent = exponent(number.suffix);
        // Without a type, fixed notation must leave room for one decimal.
        let untyped = self.style == 0;
        let fixed = (-4..=decimals - i64::from(untyped)).contains(&exponent);
        if fixed {
            number = split_number(printed(magnitude, b'f', decimals - exponent)?);
        }
        let least = usize::from(fixed && untyped);
        while !self.alternate
            && let [kept @ .., b'0'] = number.fraction
            && kept.len() >= least
        {
            number.fraction = kept;
        }
        Some(number)
    }

    fn digits(&self, magnitude: f64) -> Option<Number<'static>> {
        let precision = if self.precision < 0 { 6 } else { self.precision };
        let style = match self.letter() {
            _ if !magnitude.is_finite() => return Some(split_number(if magnitude.is_nan() { b"nan" } else { b"inf" })),
            b'f' | b'F' | b'%' => b'f',
            b'e' | b'E' => b'e',
            _ => return self.general(magnitude, precision),
        };
        Some(split_number(printed(magnitude, style, precision)?))
    }

    fn signed(&self, value: f64, number: Option<Number>) -> Value {
        let Some(mut number) = number else { return Value::UNBOUND };
        let has_digits = !number.whole.is_empty();
        let is_zero = || has_digits && number.whole.iter().chain(number.fraction).all(|&digit| digit == b'0');
        number.negative = value.is_sign_negative() && !value.is_nan() && !(self.unsigned_zero && is_zero());
        number.point = !number.fraction.is_empty() || self.alternate && has_digits;
        self.number(&number)
    }

    pub(super) fn real(&self, value: f64) -> Value {
        // The commonest kind, such as `.3f`, is the digits as they are.
        let is_plain = self.grouping | self.fraction_grouping == 0 && !self.alternate && !self.unsigned_zero;
        let is_fixed = self.letter() == b'f' && self.precision >= 0 && value.is_finite();
        if is_plain && is_fixed && self.width <= 0 && matches!(self.sign, 0 | b'-') {
            return float_format(value, b'f'.into(), self.precision);
        }
        let scale = if self.letter() == b'%' { 100.0 } else { 1.0 };
        self.signed(value, self.digits(value.abs() * scale))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn spec_real(value: f64, source: Str) -> Value {
    Spec::parsed(source, spec::REAL).real(value)
}

#[unsafe(no_mangle)]
pub extern "C" fn spec_real_untyped(value: f64, source: Str) -> Value {
    let spec = Spec::parsed(source, spec::REAL);
    if spec.precision >= 0 || !value.is_finite() {
        return spec.real(value);
    }
    spec.signed(value, ascii(float_repr(value.abs())).map(split_number))
}
