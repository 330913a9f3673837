//! Tests of one character.

use super::matcher::Words;
use super::program::{self, set};
use crate::text::unicode;

#[inline(always)]
fn has_bit(bitmap: Words, index: u32) -> bool {
    bitmap.get(index as usize / 32) >> (index % 32) & 1 != 0
}

#[inline(always)]
pub fn guard_allows(guard: Words, point: u32) -> bool {
    has_bit(guard, point.min(127))
}

#[inline(always)]
pub fn set_contains(words: Words, point: u32) -> bool {
    if point < 0x80 { has_bit(words.skip(set::BITMAP), point) } else { contains_beyond_ascii(words, point) }
}

#[inline(never)]
fn contains_beyond_ascii(words: Words, point: u32) -> bool {
    let traits = words.get(set::TRAITS);
    let (is_negated, is_unicode) = (traits & set::NEGATED != 0, traits & set::UNICODE != 0);
    let is_listed = |point: u32| {
        if point < 0x80 {
            return has_bit(words.skip(set::BITMAP), point) != is_negated;
        }
        let mut ranges = (set::RANGES..program::argument_of(words.get(0)) as usize).step_by(2);
        ranges.any(|range| words.get(range) <= point && point <= words.get(range + 1))
    };
    let in_class = |class: u32, test: fn(u32) -> bool| {
        traits & (class * 3) != 0 && traits & if is_unicode && test(point) { class } else { class << 1 } != 0
    };
    let is_member = is_listed(point)
        || traits & set::CLASSES != 0
            && (in_class(set::WORD, is_alphanumeric)
                || in_class(set::DIGIT, |point| unicode::decimal_value(point).is_some())
                || in_class(set::SPACE, is_wide_space))
        || traits & set::FOLDS != 0 && unicode::any_other_case(point, is_listed);
    is_member != is_negated
}

fn is_alphanumeric(point: u32) -> bool {
    unicode::is_alpha(point) || unicode::is_numeric(point)
}

fn is_wide_space(point: u32) -> bool {
    matches!(point, 0x85 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000)
}

#[inline(always)]
pub fn is_word(point: u32, is_unicode: bool) -> bool {
    if point < 0x80 {
        return (if point < 64 { program::WORDS as u64 } else { (program::WORDS >> 64) as u64 }) >> (point % 64) & 1
            != 0;
    }
    is_unicode && is_alphanumeric(point)
}

/// What a reference to a group compares.
pub fn folded(point: u32, traits: u32) -> u32 {
    match point {
        _ if traits & set::FOLDS == 0 => point,
        0x41..=0x5a => point | 0x20,
        0x80.. if traits & set::UNICODE != 0 => unicode::simple_lower(point),
        _ => point,
    }
}
