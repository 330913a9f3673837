//! The `is...` methods of `str`.

use super::{has_property, is_alpha, is_cased, is_lowercase, is_numeric, is_printable, is_uppercase, tables};
use crate::memory;
use crate::text::{Str, each_byte};

#[inline(always)]
fn all_of_some(text: Str, test: impl Fn(u32) -> bool) -> bool {
    !text.is_empty() && text.units().points().all(test)
}

#[unsafe(no_mangle)]
pub extern "C" fn str_isalpha(text: Str) -> bool {
    // Most words are one load long, and then have no loop whose end is mispredicted.
    if text.width() == 1 && (1..=8).contains(&text.len()) {
        let word = memory::load_unaligned(text.data() + text.len() - 8);
        let lower = word & each_byte(0x7f) | each_byte(0x20);
        let letters = (lower + each_byte(0x80 - b'a')) & !(lower + each_byte(0x7f - b'z')) & !word;
        if (!letters & each_byte(0x80)) >> (64 - text.len() * 8) == 0 {
            return true;
        }
    }
    all_of_some(text, is_alpha)
}

#[unsafe(no_mangle)]
pub extern "C" fn str_isalnum(text: Str) -> bool {
    all_of_some(text, |point| is_alpha(point) || is_numeric(point))
}

#[unsafe(no_mangle)]
pub extern "C" fn str_isdecimal(text: Str) -> bool {
    all_of_some(text, |point| has_property(point, u8::is_ascii_digit, &tables::DECIMAL))
}

#[unsafe(no_mangle)]
pub extern "C" fn str_isdigit(text: Str) -> bool {
    all_of_some(text, |point| has_property(point, u8::is_ascii_digit, &tables::DIGIT))
}

#[unsafe(no_mangle)]
pub extern "C" fn str_isnumeric(text: Str) -> bool {
    all_of_some(text, is_numeric)
}

#[unsafe(no_mangle)]
pub extern "C" fn str_isprintable(text: Str) -> bool {
    text.units().points().all(is_printable)
}

/// Whether there are cased characters, and all of them pass.
#[inline(always)]
fn all_cased(text: Str, test: impl Fn(u32) -> bool) -> bool {
    let mut found = false;
    for point in text.units().points().filter(|&point| is_cased(point)) {
        if !test(point) {
            return false;
        }
        found = true;
    }
    found
}

#[unsafe(no_mangle)]
pub extern "C" fn str_islower(text: Str) -> bool {
    all_cased(text, is_lowercase)
}

#[unsafe(no_mangle)]
pub extern "C" fn str_isupper(text: Str) -> bool {
    all_cased(text, is_uppercase)
}

#[unsafe(no_mangle)]
pub extern "C" fn str_istitle(text: Str) -> bool {
    let mut found = false;
    let mut in_word = false;
    for point in text.units().points() {
        let cased = is_cased(point);
        if cased && is_lowercase(point) != in_word {
            return false;
        }
        in_word = cased;
        found |= cased;
    }
    found
}

#[unsafe(no_mangle)]
pub extern "C" fn str_isidentifier(text: Str) -> bool {
    let starts = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'_';
    let continues = |byte: &u8| starts(byte) || byte.is_ascii_digit();
    let mut points = text.units().points();
    points.next().is_some_and(|first| has_property(first, starts, &tables::IDENTIFIER_START))
        && points.all(|point| has_property(point, continues, &tables::IDENTIFIER_CONTINUE))
}
