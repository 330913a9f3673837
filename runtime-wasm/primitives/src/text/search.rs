//! Finding, counting and replacing substrings.

use super::{Str, Units, each_byte, or_unbound};
use crate::memory;
use crate::value::Value;

const LOW_BITS: u64 = each_byte(0x01);
const HIGH_BITS: u64 = each_byte(0x80);
/// Comparing up to this many units at every place is still cheap.
const LONG_PART: u32 = 64;

/// The top bit of each byte that is zero.
#[inline(always)]
fn zero_bytes(word: u64) -> u64 {
    !(((word & !HIGH_BITS) + !HIGH_BITS) | word) & HIGH_BITS
}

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

/// Compares only where a rolling hash agrees, so that a text full of near matches still takes linear time.
#[cold]
#[inline(never)]
fn find_by_hash(text: Units, part: Units, mut start: u32, limit: u32) -> i64 {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let roll = |hash: u64, unit: u32| hash.wrapping_mul(BASE).wrapping_add(unit.into());
    let (mut wanted, mut window, mut weight) = (0, 0, 1);
    for index in 0..part.len() {
        (wanted, window, weight) =
            (roll(wanted, part.get(index)), roll(window, text.get(start + index)), roll(weight, 0));
    }
    loop {
        if window == wanted && matches_at(text, part, start) {
            return start.into();
        }
        if start + 1 == limit {
            return -1;
        }
        window = roll(window, text.get(start + part.len())).wrapping_sub(weight.wrapping_mul(text.get(start).into()));
        start += 1;
    }
}

/// Tests the first and the last byte of `part` at eight places at once. The starts are those below `limit`.
#[inline(never)]
fn find_narrow(text: Str, part: Str, mut start: u32, limit: u32) -> i64 {
    let (data, last) = (text.data(), part.len() - 1);
    let (head, tail) = (each_byte(memory::load(part.data())), each_byte(memory::load(part.data() + last)));
    let candidates = |firsts: u64, lasts: u64| zero_bytes(firsts ^ head | lasts ^ tail);
    // Each near match must be paid for by getting this much further.
    let (charge, mut due) = (last / LONG_PART, start);
    while start < limit {
        while start + 8 < limit
            && candidates(memory::load_unaligned(data + start), memory::load_unaligned(data + start + last)) == 0
        {
            start += 8;
        }
        let count = (limit - start).min(8);
        let mut places =
            candidates(memory::load_few(data + start, count), memory::load_few(data + start + last, count));
        while places != 0 {
            let at = start + places.trailing_zeros() / 8;
            if at < limit && memory::equal(data + at, part.data(), last) {
                return at.into();
            }
            due += charge;
            if due > start + part.len() {
                return find_by_hash(text.units(), part.units(), start, limit);
            }
            places &= places - 1;
        }
        start += 8;
    }
    -1
}

#[inline(never)]
fn find_wide(text: Units, part: Units, start: u32, limit: u32) -> i64 {
    if part.len() > LONG_PART && start < limit {
        return find_by_hash(text, part, start, limit);
    }
    (start..limit).find(|&at| part.is_empty() || matches_at(text, part, at)).map_or(-1, i64::from)
}

#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn str_find(text: Str, part: Str, start: i64, stop: i64) -> i64 {
    if start > stop {
        return -1;
    }
    let (start, stop) = (start as u32, stop as u32);
    if text.width() | part.width() != 1 || part.is_empty() {
        return find_wide(text.units(), part.units(), start, start_limit(text, part, stop));
    }
    if part.len() > 1 {
        return find_narrow(text, part, start, (stop + 1).saturating_sub(part.len()));
    }
    let found = find_point(Units::at(text.data(), text.len(), 1), memory::load::<u8>(part.data()).into(), start, stop);
    if found < stop { found.into() } else { -1 }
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

#[inline(always)]
fn is_one_byte(text: Str) -> bool {
    text.len() == 1 && text.width() == 1
}

#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn str_count(text: Str, part: Str, start: i64, stop: i64) -> i64 {
    if text.width() != 1 || !is_one_byte(part) || start >= stop {
        return matches(text, part, start, stop).count() as i64;
    }
    let (first, wanted) = (text.data() + start as u32, each_byte(memory::load(part.data())));
    let (mut left, mut count) = ((stop - start) as u32, 0);
    while left > 8 {
        left -= 8;
        count += zero_bytes(memory::load_unaligned(first + left) ^ wanted).count_ones();
    }
    (count + (zero_bytes(memory::load_unaligned(first + left - 8) ^ wanted) >> (64 - left * 8)).count_ones()).into()
}

/// All three have width 1, and `old` and `new` are one character each.
#[inline(always)]
fn replace_byte(text: Str, old: Str, new: Str) -> Option<Str> {
    let (old, new): (u8, u8) = (memory::load(old.data()), memory::load(new.data()));
    Str::filled(text.len(), 1, |to| {
        let mut offset = text.len() as i32;
        while offset > 0 {
            offset -= 8;
            let word = memory::load_unaligned(text.data().wrapping_add_signed(offset));
            let change = (zero_bytes(word ^ each_byte(old)) >> 7) * u64::from(old ^ new);
            memory::store_unaligned(to.wrapping_add_signed(offset), word ^ change);
        }
    })
}

/// Replaces the first `count` matches, of which there is at least one.
#[inline(always)]
fn replace(text: Str, old: Str, new: Str, count: u32) -> Option<Str> {
    let length = (text.len() - count * old.len()).saturating_add(count.saturating_mul(new.len()));
    let result = Str::uninitialized(length, text.width().max(new.width()))?;
    let (source, target) = (text.units(), result.units());
    let (mut copied, mut written) = (0, 0);
    for found in matches(text, old, 0, text.len().into()).take(count as usize) {
        target.write(written, source.slice(copied, found));
        written += found - copied;
        target.write(written, new.units());
        (copied, written) = (found + old.len(), written + new.len());
    }
    target.write(written, source.slice(copied, text.len()));
    // The widest characters may all be gone.
    if old.width() > new.width() { Str::from_units(target) } else { Some(result) }
}

#[unsafe(no_mangle)]
pub extern "C" fn str_replace(text: Str, old: Str, new: Str, limit: i64) -> Value {
    let stop = text.len().into();
    let count = match usize::try_from(limit) {
        Ok(most) => matches(text, old, 0, stop).take(most).count() as u32,
        Err(_) => str_count(text, old, 0, stop) as u32,
    };
    if count == 0 {
        return text.value();
    }
    let is_bytewise = limit < 0 && text.width() == 1 && is_one_byte(old) && is_one_byte(new);
    or_unbound(if is_bytewise { replace_byte(text, old, new) } else { replace(text, old, new, count) })
}
