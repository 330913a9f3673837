//! Splitting at white space or at a separator.

use super::basic::slice;
use super::search::{str_count, str_find};
use super::{Str, Units, each_byte};
use crate::abi::header;
use crate::memory::{self, Global};
use crate::tuple::Tuple;
use crate::value::Value;

const REMEMBERED_WORDS: u32 = 64;
static FIRST_WORDS: Global<[(u32, u32); REMEMBERED_WORDS as usize]> = Global::new([(0, 0); _]);

/// The first index from here on of a character that is below `low` or beyond ASCII; else the length.
#[inline(always)]
fn skip_ordinary(text: Units, mut index: u32, low: u8) -> u32 {
    while index < text.len() {
        if text.width() != 1 {
            if !(low.into()..0x80).contains(&text.get(index)) {
                break;
            }
            index += 1;
            continue;
        }
        // Zeros stand for the bytes past the end. A borrow spoils only the bytes after the first that is too low.
        let word = memory::load_few(text.address(0) + index, (text.len() - index).min(8));
        let unusual = (word.wrapping_sub(each_byte(low)) | word) & each_byte(0x80);
        index += unusual.trailing_zeros() / 8;
        if unusual != 0 {
            break;
        }
    }
    index
}

#[unsafe(no_mangle)]
pub extern "C" fn str_skip_printable(text: Str, start: i64) -> i64 {
    skip_ordinary(text.units(), start as u32, b' ').into()
}

#[inline(always)]
fn is_space(point: u32, binary: bool) -> bool {
    point == 0x20 || !(0x21..0x85).contains(&point) && is_other_space(point, binary)
}

#[inline(never)]
fn is_other_space(point: u32, binary: bool) -> bool {
    match point {
        9..=13 => true,
        28..=31 | 0x85 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000 => !binary,
        _ => false,
    }
}

/// The start and end of the next word. They are equal if there is none.
#[inline(always)]
fn next_word(text: Units, mut start: u32, binary: bool) -> (u32, u32) {
    while start < text.len() && is_space(text.get(start), binary) {
        start += 1;
    }
    let mut stop = start;
    while stop < text.len() {
        stop = skip_ordinary(text, stop + 1, b'!');
        if stop == text.len() || is_space(text.get(stop), binary) {
            break;
        }
    }
    (start, stop)
}

/// A tuple of `count` parts of the text. `next` learns whether a part is the last, and gives its bounds.
#[inline(always)]
fn parts_of(text: Str, count: u32, mut next: impl FnMut(bool) -> (u32, u32)) -> Value {
    let Some(parts) = Tuple::uninitialized(count) else { return Value::UNBOUND };
    for index in 0..count {
        let (start, stop) = next(index + 1 == count);
        let part = slice(text, start, stop);
        if part == Value::UNBOUND {
            memory::store(memory::field(parts.0.address(), header::LENGTH), index);
            return part;
        }
        parts.set(index, part);
    }
    parts.value()
}

/// A negative limit is no limit.
#[inline(always)]
fn most_splits(limit: i64) -> u32 {
    (limit as u64).min(i32::MAX as u64) as u32
}

#[unsafe(no_mangle)]
pub extern "C" fn str_split_space(text: Str, limit: i64, binary: bool) -> Value {
    let (units, most) = (text.units(), most_splits(limit));
    // The first words, which are all of most texts, are looked for only once.
    let remembered = memory::slice_mut::<(u32, u32)>(FIRST_WORDS.address(), REMEMBERED_WORDS);
    let (mut count, mut done) = (0, 0);
    while count <= most {
        let (start, stop) = next_word(units, done, binary);
        if start == stop {
            break;
        }
        if let Some(bounds) = remembered.get_mut(count as usize) {
            *bounds = (start, stop);
        }
        (count, done) = (count + 1, stop);
    }
    let mut remembered = remembered.iter().copied();
    parts_of(text, count, |is_last| {
        let (start, stop) = remembered.next().unwrap_or_else(|| next_word(units, done, binary));
        done = stop;
        (start, if is_last && count > most { units.len() } else { stop })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn str_split(text: Str, separator: Str, limit: i64) -> Value {
    let (most, mut done) = (most_splits(limit), 0);
    let find = |start: u32| str_find(text, separator, start.into(), text.len().into());
    let mut splits = 0;
    if limit < 0 {
        splits = str_count(text, separator, 0, text.len().into()) as u32;
    } else {
        // The text may be much longer than the part that is split.
        while splits < most
            && let Ok(found) = u32::try_from(find(done))
        {
            (splits, done) = (splits + 1, found + separator.len());
        }
        done = 0;
    }
    parts_of(text, splits + 1, |is_last| {
        let (start, stop) = (done, if is_last { text.len() } else { find(done) as u32 });
        done = stop + separator.len();
        (start, stop)
    })
}
