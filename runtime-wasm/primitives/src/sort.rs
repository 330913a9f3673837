//! Sorts by keys that need no Python to compare: small ints, floats, strs, and flat tuples or lists of these.
//!
//! Such keys have one stable order, so the method cannot show. A key is read as a series of 64-bit digits that
//! order as it does. A radix sort orders the first digits, and each group of ties goes on to its next ones.

use crate::abi::{code, list};
use crate::heap;
use crate::list::List;
use crate::memory::{self, Global};
use crate::text::Str;
use crate::value::Value;

const SIGN: u64 = 1 << 63;
/// The digit of a tuple that has no more items. Every other digit is larger.
const END: u64 = 0;
/// The low byte of a str's digit, if characters follow it. Otherwise that is one more than the digit holds.
const CONTINUES: u8 = 0xff;
/// Keys that tie for more digits than this are left to the merge sort, which needs no stack for them.
const MOST_DIGITS: u32 = 32;
const INSERTION_LENGTH: usize = 24;

/// The kinds of value in a group, as bits.
const INTS: u32 = 1;
const FLOATS: u32 = 2;
const NARROW: u32 = 4;
const WIDE: u32 = 8;

static COUNTS: Global<[u32; 256]> = Global::new([0; 256]);

#[repr(C, packed(4))]
#[derive(Clone, Copy)]
struct Entry {
    digit: u64,
    index: u32,
}

/// The type code of the keys, if they are tuples or lists.
type Rows = Option<u32>;

/// Where in its keys a group of ties has got to.
#[derive(Clone, Copy)]
struct Cursor {
    item: u32,
    character: u32,
    depth: u32,
}

#[inline(always)]
fn at(entry: u32) -> &'static mut Entry {
    &mut memory::slice_mut(entry, 1)[0]
}

const STEP: u32 = size_of::<Entry>() as u32;

/// The end of the entries from `start` on whose digits, less `base` and shifted, are equal.
#[inline(always)]
fn run_end(start: u32, end: u32, base: u64, shift: u32) -> u32 {
    let (first, mut next) = ((at(start).digit - base) >> shift, start + STEP);
    while next < end && (at(next).digit - base) >> shift == first {
        next += STEP;
    }
    next
}

/// Orders the entries between two addresses, stably. Each call takes five to eight more bits, which bounds the depth.
fn sort_digits(start: u32, end: u32, spare: u32) {
    let entries = memory::slice_mut::<Entry>(start, (end - start) / STEP);
    if entries.len() <= INSERTION_LENGTH {
        let mut next = start + STEP;
        while next < end {
            let (entry, mut place) = (*at(next), next);
            while place > start && at(place - STEP).digit > entry.digit {
                *at(place) = *at(place - STEP);
                place -= STEP;
            }
            *at(place) = entry;
            next += STEP;
        }
        return;
    }
    let (mut least, mut most) = (u64::MAX, 0);
    for &Entry { digit, .. } in &*entries {
        (least, most) = (least.min(digit), most.max(digit));
    }
    if least == most {
        return;
    }
    let shift = (most - least).ilog2().saturating_sub(entries.len().ilog2().min(7));
    let counts = memory::slice_mut::<u32>(COUNTS.address(), 256);
    let bucket = |entry: &Entry| usize::from(((entry.digit - least) >> shift) as u8);
    counts.fill(0);
    for entry in &*entries {
        counts[bucket(entry)] += STEP;
    }
    let mut place = spare;
    for count in counts.iter_mut().take(((most - least) >> shift) as usize + 1) {
        place += core::mem::replace(count, place);
    }
    for entry in &*entries {
        *at(counts[bucket(entry)]) = *entry;
        counts[bucket(entry)] += STEP;
    }
    memory::copy(start, spare, end - start);
    let mut from = start;
    while shift != 0 && from < end {
        let to = run_end(from, end, least, shift);
        if to - from > STEP {
            sort_digits(from, to, spare);
        }
        from = to;
    }
}

#[inline(always)]
fn kind_of(value: Value) -> Option<u32> {
    Some(match value.code() {
        code::UNBOUND => 0,
        code::INT | code::BOOL => INTS,
        code::FLOAT | code::HEAP_FLOAT if !value.to_f64().is_nan() => FLOATS,
        code::STR if Str(value).width() == 1 => NARROW,
        code::STR => WIDE,
        _ => return None,
    })
}

#[inline(always)]
fn text_digit(text: Str, start: u32, count: u32, bits: u32) -> u64 {
    let left = text.len() - start;
    let mut digit = if left > count { CONTINUES.into() } else { u64::from(left) + 1 };
    let (mut unit, mut shift) = (text.units().address(start), 64);
    for _ in 0..left.min(count) {
        (unit, shift) = (unit + text.width(), shift - bits);
        digit |= memory::load_few(unit - text.width(), text.width()) << shift;
    }
    digit
}

/// `None` if two keys need Python, which then also reports the ones that cannot be compared.
fn sort_group(keys: List, rows: Rows, start: u32, end: u32, spare: u32, cursor: Cursor) -> Option<()> {
    let entries = memory::slice_mut::<Entry>(start, (end - start) / STEP);
    let mut kinds = 0;
    for entry in &mut *entries {
        let is_boxed = keys.storage() == list::VARIANTS;
        let mut value = if is_boxed { memory::load(keys.place(entry.index)) } else { keys.try_get(entry.index)? };
        if let Some(row_code) = rows {
            let length = memory::length(value.has_code(row_code).then_some(value.address())?);
            value = match row_code {
                _ if cursor.item >= length => Value::UNBOUND,
                code::TUPLE => value.word(cursor.item),
                _ => List(value).try_get(cursor.item)?,
            };
        }
        kinds |= kind_of(value)?;
        entry.digit = value.0;
    }
    if kinds > FLOATS && kinds & (INTS | FLOATS) != 0 || cursor.depth == MOST_DIGITS {
        return None;
    }
    let (count, bits) = if kinds & WIDE == 0 { (7, 8) } else { (2, 21) };
    for entry in &mut *entries {
        let value = Value(entry.digit);
        entry.digit = match kinds {
            _ if value == Value::UNBOUND => END,
            INTS => (if value.is_coded() { Value::small(value.address().into()) } else { value }).0 ^ SIGN | 1,
            FLOATS => {
                // Adding zero makes the two zeros one.
                let bits = (value.to_f64() + 0.0).to_bits();
                bits ^ ((bits as i64 >> 63) as u64 | SIGN)
            }
            _ => text_digit(Str(value), cursor.character, count, bits),
        };
    }
    sort_digits(start, end, spare);
    let mut from = start;
    while from < end {
        let (digit, to, depth) = (at(from).digit, run_end(from, end, 0, 0), cursor.depth + 1);
        let continues = kinds >= NARROW && digit as u8 == CONTINUES;
        if to - from > STEP && (continues || rows.is_some() && digit != END) {
            let (item, character) =
                if continues { (cursor.item, cursor.character + count) } else { (cursor.item + 1, 0) };
            sort_group(keys, rows, from, to, spare, Cursor { item, character, depth })?;
        }
        from = to;
    }
    Some(())
}

fn sort(items: List, keys: List) -> Option<()> {
    let length = keys.len();
    let start = heap::try_buffer(length, 2 * STEP)?;
    let (end, entries) = (start + length * STEP, memory::slice_mut::<Entry>(start, length));
    (0..).zip(&mut *entries).for_each(|(index, entry)| entry.index = index);
    let rows = Some(keys.try_get(0)?.code()).filter(|&found| matches!(found, code::TUPLE | code::LIST));
    sort_group(keys, rows, start, end, end, Cursor { item: 0, character: 0, depth: 0 })?;
    for entry in &mut *entries {
        entry.digit = memory::load(items.place(entry.index));
    }
    for (index, entry) in (0..).zip(entries) {
        memory::store(items.place(index), entry.digit);
    }
    Some(())
}

#[unsafe(no_mangle)]
pub extern "C" fn list_sort_plain(items: List, keys: List) -> bool {
    items.storage() != list::BOOLS && sort(items, keys).is_some()
}
