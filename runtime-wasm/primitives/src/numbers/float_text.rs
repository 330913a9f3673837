//! Floats to and from text, always correctly rounded.

use super::decimal::{self, EXACT_DIGITS, Scaled};
use super::double::Double;
use super::numeral::{self, Numeral};
use super::{big, binary, int_text, limbs};
use crate::memory::{self, Global};
use crate::text::Str;
use crate::value::Value;

/// Room for a float's digits. On the stack it would be cleared for each.
static DIGITS: Global<[u8; EXACT_DIGITS as usize + 6]> = Global::new([0; _]);

/// Lays out `digits`, the first of which stands for `10^exponent`, with this many places after the point.
#[inline(never)]
fn layout(negative: bool, digits: &[u8], exponent: i32, places: u32, scientific: bool) -> Value {
    let leading = if scientific { 0 } else { exponent };
    let whole = leading.max(0) as u32 + 1;
    let sign = u32::from(negative);
    let mark = sign + whole + places + u32::from(places != 0);
    let suffix = if scientific { 4 + u32::from(exponent.unsigned_abs() >= 100) } else { 0 };
    let Some((text, out)) = numeral::blank(mark + suffix) else { return Value::UNBOUND };
    if scientific {
        int_text::write_word(out, out.len(), exponent.unsigned_abs().into(), 0);
    }
    // What lies beyond the text is not wanted.
    let mut put = |index: u32, character: u8| {
        if let Some(place) = out.get_mut(index as usize) {
            *place = character;
        }
    };
    if negative {
        put(0, b'-');
    }
    put(sign + whole, b'.');
    for (position, &digit) in ((-leading).max(0) as u32..).zip(digits) {
        put(sign + position + u32::from(position >= whole), digit);
    }
    put(mark, b'e');
    put(mark + 1, if exponent < 0 { b'-' } else { b'+' });
    text
}

#[unsafe(no_mangle)]
pub extern "C" fn float_repr(value: f64) -> Value {
    let negative = value.is_sign_negative();
    let text = if value.is_finite() {
        let (word, tens) = if value == 0.0 { (0, 0) } else { decimal::shortest(value) };
        let mut buffer = [0; 24];
        let start = int_text::write_word(&mut buffer, 24, word, 1);
        let after_first = 23 - start as i32;
        let exponent = tens + after_first;
        let scientific = !(-4..16).contains(&exponent);
        let places = if scientific { after_first } else { (-tens).max(1) };
        layout(negative, &buffer[start..], exponent, places as u32, scientific)
    } else {
        numeral::ascii(if value.is_nan() { b"nan" } else { &b"-inf"[usize::from(!negative)..] })
    };
    if text == Value::UNBOUND {
        big::exhausted();
        return Str::empty().value();
    }
    text
}

#[unsafe(no_mangle)]
pub extern "C" fn float_format(value: f64, style: i64, precision: i64) -> Value {
    let scientific = style == i64::from(b'e');
    let places = precision.min(i32::MAX.into()) as i32;
    // Beyond the digits of the exact value there are only zeros, which `layout` supplies.
    let exact = places.min(if scientific { EXACT_DIGITS as i32 } else { (-binary::split(value).1).max(0) });
    let mut tens = exact;
    if scientific && value != 0.0 {
        tens -= decimal::decimal_exponent(binary::magnitude(value) - 1);
    }
    let mut number = Scaled::new();
    let buffer = memory::slice_mut(DIGITS.address(), EXACT_DIGITS + 6);
    loop {
        number.assign_rounded(value, tens);
        let start = int_text::write_limbs(buffer, limbs::trim(number.limbs()));
        let after_first = (buffer.len() - start) as i32 - 1;
        // The exponent was one too low, or rounding carried into a new digit.
        if scientific && after_first > exact {
            tens -= 1;
            continue;
        }
        let exponent = if value == 0.0 { 0 } else { after_first - tens };
        return layout(value.is_sign_negative(), &buffer[start..], exponent, places as u32, scientific);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn float_round(value: f64, places: i64) -> f64 {
    if (0..=22).contains(&places) {
        let unit = decimal::power_of_ten(places as u32);
        let Double { high, low } = Double::product(value, unit);
        if high.abs() < 1e15 {
            let nearest = high + binary::ROUNDER - binary::ROUNDER;
            // Only the part that the product lost can tell a near tie from a true one.
            let is_near_tie = (high - nearest).abs() == 0.5 && low != 0.0;
            return (if is_near_tie { high + 0.5_f64.copysign(low) } else { nearest } / unit).copysign(value);
        }
    }
    let mut number = Scaled::new();
    number.assign_rounded(value, places as i32);
    number.nearest_float(-places).copysign(value)
}

fn starts_with(text: Numeral, start: u32, word: &[u8]) -> bool {
    (start..).zip(word).all(|(index, &letter)| text.at(index) == letter)
}

/// Visits each digit, saying whether it follows the point. Gives the exponent and the end, if there is a digit.
#[inline(never)]
fn read(text: Numeral, start: u32, visit: &mut dyn FnMut(u32, bool)) -> Option<(i64, u32)> {
    let point = text.digits(start, 10, &mut |digit| visit(digit, false));
    let has_point = text.at(point) == b'.';
    let end = if has_point { text.digits(point + 1, 10, &mut |digit| visit(digit, true)) } else { point };
    if end == start + u32::from(has_point) {
        return None;
    }
    let (negative, first) = text.sign(end + 1);
    let mut exponent = 0_i64;
    let last = text.digits(first, 10, &mut |digit| exponent = (exponent * 10 + i64::from(digit)).min(1 << 40));
    Some(if text.at(end) == b'e' && last > first {
        (if negative { -exponent } else { exponent }, last)
    } else {
        (0, end)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn float_scan(text: Numeral, start: i64) -> i64 {
    if start == 0 && text.plain_fraction().is_some() {
        return text.len().into();
    }
    let (_, body) = text.sign(start as u32);
    if let Some((_, end)) = read(text, body, &mut |_, _| ()) {
        return end.into();
    }
    let word = [&b"infinity"[..], b"inf", b"nan"].into_iter().find(|word| starts_with(text, body, word));
    word.map_or(start, |word| i64::from(body) + word.len() as i64)
}

#[unsafe(no_mangle)]
pub extern "C" fn float_parse(text: Numeral, start: i64) -> f64 {
    let (negative, body) = text.sign(start as u32);
    let mut number = Scaled::new();
    if start == 0
        && let Some((digits, places)) = text.plain_fraction()
    {
        number.set(digits);
        let size = number.nearest_float(-i64::from(places));
        return if negative { -size } else { size };
    }
    let (mut significant, mut tens) = (0, 0_i64);
    let found = read(text, body, &mut |digit, in_fraction| {
        if significant < EXACT_DIGITS {
            number.multiply_add(10, digit);
            significant += u32::from(significant != 0 || digit != 0);
            tens -= i64::from(in_fraction);
        } else {
            number.inexact |= digit != 0;
            tens += i64::from(!in_fraction);
        }
    });
    let size = match found {
        Some((exponent, _)) => number.nearest_float(tens + exponent),
        None if text.at(body) == b'i' => f64::INFINITY,
        None => f64::NAN,
    };
    if negative { -size } else { size }
}
