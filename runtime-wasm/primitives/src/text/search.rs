//! Finding, counting and replacing substrings.

use super::{Str, Units, Writer};
use crate::memory;
use crate::value::Value;

const LOW_BITS: u64 = u64::from_ne_bytes([0x01; 8]);
const HIGH_BITS: u64 = u64::from_ne_bytes([0x80; 8]);

/// The first index in `start..stop` that holds this code point, or `stop`.
#[inline(always)]
pub fn find_point(text: Units, point: u32, mut start: u32, stop: u32) -> u32 {
    if text.width() == 1 {
        while start < stop {
            let count = (stop - start).min(8);
            let word = memory::load_few(text.address(start), count) ^ LOW_BITS.wrapping_mul(point.into());
            let zeros = word.wrapping_sub(LOW_BITS) & !word & HIGH_BITS;
            if zeros != 0 {
                return stop.min(start + zeros.trailing_zeros() / 8);
            }
            start += count;
        }
    } else {
        while start < stop && text.get(start) != point {
            start += 1;
        }
    }
    start
}

/// `part` is not empty, and fits.
#[inline(always)]
fn matches_at(text: Units, part: Units, at: u32) -> bool {
    // Testing the last unit first makes long runs of one character cheap.
    let last = part.len() - 1;
    if text.get(at + last) != part.get(last) {
        return false;
    }
    if text.width() == part.width() {
        return memory::equal(text.address(at), part.address(0), last * part.width());
    }
    (0..last).all(|index| text.get(at + index) == part.get(index))
}

/// One more than the last index at which a match could start.
#[inline(always)]
fn start_limit(text: Str, part: Str, stop: u32) -> u32 {
    if part.width() > text.width() { 0 } else { (stop + 1).saturating_sub(part.len()) }
}

#[inline(never)]
fn find(text: Str, part: Str, mut start: u32, stop: u32) -> i64 {
    let limit = start_limit(text, part, stop);
    let (text, part) = (text.units(), part.units());
    if part.is_empty() {
        return if start < limit { start.into() } else { -1 };
    }
    let first = part.get(0);
    loop {
        start = find_point(text, first, start, limit);
        if start >= limit {
            return -1;
        }
        if part.len() == 1 || matches_at(text, part, start) {
            return start.into();
        }
        start += 1;
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn str_find(text: Str, part: Str, start: i64, stop: i64) -> i64 {
    if start > stop {
        return -1;
    }
    if text.width() | part.width() | part.len() == 1 && !part.is_empty() {
        let bytes = Units::at(text.data(), text.len(), 1);
        let found = find_point(bytes, memory::load::<u8>(part.data()).into(), start as u32, stop as u32);
        return if found < stop as u32 { found.into() } else { -1 };
    }
    find(text, part, start as u32, stop as u32)
}

#[unsafe(no_mangle)]
pub extern "C" fn str_rfind(text: Str, part: Str, start: i64, stop: i64) -> i64 {
    let mut places = start as u32..start_limit(text, part, stop as u32);
    places.rfind(|&at| part.is_empty() || matches_at(text.units(), part.units(), at)).map_or(-1, i64::from)
}

/// The starts of the matches that do not overlap, from the left.
fn matches(text: Str, part: Str, mut start: i64, stop: i64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let found = u32::try_from(str_find(text, part, start, stop)).ok()?;
        start = (found + part.len().max(1)).into();
        Some(found)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn str_count(text: Str, part: Str, start: i64, stop: i64) -> i64 {
    if text.width() == 1 && part.width() == 1 && part.len() == 1 {
        let pattern = LOW_BITS * u64::from(memory::load::<u8>(part.data()));
        let (mut at, mut total) = (start, 0);
        while at < stop {
            let count = (stop - at).min(8) as u32;
            let word = memory::load_few(text.data() + at as u32, count) ^ pattern;
            let zeros = !(((word & !HIGH_BITS) + !HIGH_BITS) | word) & HIGH_BITS;
            (at, total) = (at + 8, total + i64::from((zeros << (64 - count * 8)).count_ones()));
        }
        return total;
    }
    matches(text, part, start, stop).count() as i64
}

#[unsafe(no_mangle)]
pub extern "C" fn str_replace(text: Str, old: Str, new: Str, limit: i64) -> Value {
    let units = text.units();
    let first = str_find(text, old, 0, units.len().into());
    if first < 0 || limit == 0 {
        return text.value();
    }
    let mut out = Writer::default();
    while out.next_pass() {
        let mut copied = 0;
        for found in matches(text, old, first, units.len().into()).take(usize::try_from(limit).unwrap_or(usize::MAX)) {
            out.extend(units.slice(copied, found));
            out.extend(new.units());
            copied = found + old.len();
        }
        out.extend(units.slice(copied, units.len()));
    }
    out.finish()
}
