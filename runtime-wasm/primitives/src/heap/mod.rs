//! The allocator. A page holds cells of one size class, or is part of one large object.
//!
//! Allocation never collects: it sets `COLLECT_FLAG`, and compiled code calls `collect` at its next poll.

mod collect;
mod pages;
mod reachability;
mod sweep;

pub use collect::{CALLS_ROOT, INPUT_ROOT, TRACE_ROOT};

use crate::abi::{address, code, header, kind};
use crate::memory::{self, Global};
use crate::value::Value;
use crate::{stream, wasi};

/// Up to this many words every size has a class; after that there are four per doubling.
const EXACT_WORDS: u32 = address::EXACT_CELL_WORDS;
const LARGEST_CELL: u32 = pages::BYTES / 2;
const CLASSES: usize = size_class(LARGEST_CELL) as usize + 1;
/// Sizes stay below 2^31, so that sums of two never wrap.
const LARGEST_BODY: usize = i32::MAX as usize - pages::BYTES as usize;
/// While little is alive, collecting this often keeps the new objects in the processor's second cache.
const LEAST_ALLOWANCE: u32 = 512 << 10;

/// The bytes to hand out before the next collection.
static ALLOWANCE: Global<u32> = Global::new(0);
static EXHAUSTED: Global<bool> = Global::new(false);
/// Collect at every poll, and poison what is freed.
static STRESS: Global<bool> = Global::new(false);

/// A small object, whose body is not zeroed. Near the limit it comes from the reserve.
#[inline]
pub fn alloc(kind: u8, extra: u8, length: u32, body_bytes: usize) -> u32 {
    allocate(header_word(kind, extra, length), body_bytes, true)
}

/// An object of any size, whose body is not zeroed. `None` if there is no room before a collection.
#[inline]
pub fn try_alloc(kind: u8, extra: u8, length: u32, body_bytes: usize) -> Option<u32> {
    Some(allocate(header_word(kind, extra, length), body_bytes, false)).filter(|&object| object != 0)
}

/// `alloc` without a call.
#[inline(always)]
pub fn alloc_inline(kind: u8, extra: u8, length: u32, body_bytes: usize) -> u32 {
    allocate_inline(header_word(kind, extra, length), body_bytes, true)
}

/// `try_alloc` without a call, for the few places that make most objects.
#[inline(always)]
pub fn try_alloc_inline(kind: u8, extra: u8, length: u32, body_bytes: usize) -> Option<u32> {
    Some(allocate_inline(header_word(kind, extra, length), body_bytes, false)).filter(|&object| object != 0)
}

/// The address of the first item of a new `RAW` buffer.
#[inline]
pub fn try_buffer(count: u32, item_bytes: u32) -> Option<u32> {
    Some(try_alloc(kind::RAW, 0, 0, count.saturating_mul(item_bytes) as usize)? + header::SIZE)
}

/// Working space for plain numbers. It is not zeroed, and is garbage once the primitive returns.
#[inline]
pub fn scratch<T>(count: usize) -> Option<&'static mut [T]> {
    Some(memory::slice_mut(try_buffer(count as u32, size_of::<T>() as u32)?, count as u32))
}

/// Gives up working space that started with these items. If it is large, its pages are free at once.
pub fn release_scratch<T>(items: &[T]) {
    let page = (items.as_ptr() as u32 - header::SIZE) >> pages::SHIFT;
    if pages::entry(page) == pages::LARGE {
        pages::release_run(page);
    }
}

/// Makes the next poll raise `MemoryError`, for a primitive that has no way to report failure.
pub fn note_exhausted() {
    EXHAUSTED.set(true);
    request_collection();
}

/// Whether a `MemoryError` is waiting for the next poll.
pub fn is_exhausted() -> bool {
    EXHAUSTED.get()
}

fn request_collection() {
    memory::store(address::COLLECT_FLAG, 1_u32);
}

#[inline(always)]
const fn header_word(kind: u8, extra: u8, length: u32) -> u64 {
    (kind as u64) << (header::KIND * 8)
        | (extra as u64) << (header::EXTRA * 8)
        | (length as u64) << (header::LENGTH * 8)
}

#[inline(always)]
const fn size_class(bytes: u32) -> u32 {
    let last = (bytes - 1) / 8;
    if last < EXACT_WORDS {
        return last + 1;
    }
    let shift = last.ilog2() - 2;
    shift * 4 + (last >> shift) + 5
}

const fn cell_bytes(class: u32) -> u32 {
    if class <= EXACT_WORDS { class * 8 } else { ((class - 1) % 4 + 5) << ((class - 1) / 4 + 1) }
}

const _: () = {
    let mut bytes = 1;
    while bytes <= LARGEST_CELL {
        assert!(cell_bytes(size_class(bytes) - 1) < bytes && bytes <= cell_bytes(size_class(bytes)));
        bytes += 1;
    }
};

#[inline(always)]
fn free_list(class: u32) -> u32 {
    address::FREE_CELLS + class * 4
}

/// The fast path. Gives 0 on failure, which an `urgent` request never sees.
#[inline(always)]
fn allocate_inline(header: u64, body_bytes: usize, urgent: bool) -> u32 {
    if body_bytes <= (EXACT_WORDS * 8 - header::SIZE) as usize {
        let list = free_list((body_bytes as u32 + header::SIZE).div_ceil(8));
        let cell: u32 = memory::load(list);
        if cell != 0 {
            memory::store(list, memory::length(cell));
            memory::store(cell, header);
            return cell;
        }
    }
    allocate_slowly(header, body_bytes, urgent)
}

#[inline(never)]
fn allocate(header: u64, body_bytes: usize, urgent: bool) -> u32 {
    allocate_inline(header, body_bytes, urgent)
}

#[inline(never)]
fn allocate_slowly(header: u64, body_bytes: usize, urgent: bool) -> u32 {
    match find_room(body_bytes, urgent) {
        Some(object) => {
            memory::store(object, header);
            object
        }
        None if urgent => heap_abort(),
        None => 0,
    }
}

fn find_room(body_bytes: usize, urgent: bool) -> Option<u32> {
    if body_bytes > LARGEST_BODY {
        return None;
    }
    let bytes = body_bytes as u32 + header::SIZE;
    if bytes > LARGEST_CELL {
        let object = pages::take(bytes.div_ceil(pages::BYTES), pages::LARGE, urgent)?;
        charge(bytes);
        return Some(object);
    }
    let class = size_class(bytes);
    loop {
        let cell: u32 = memory::load(free_list(class));
        if cell != 0 {
            memory::store(free_list(class), memory::length(cell));
            return Some(cell);
        }
        charge(sweep::refill(class, urgent)?);
    }
}

fn charge(bytes: u32) {
    ALLOWANCE.set(ALLOWANCE.get().saturating_sub(bytes));
    if ALLOWANCE.get() == 0 {
        request_collection();
    }
}

/// Lays out the heap from this address on.
pub fn init(start: u32, stress: bool) {
    pages::init(start);
    ALLOWANCE.set(LEAST_ALLOWANCE);
    STRESS.set(stress);
    memory::store(address::COLLECT_FLAG, u32::from(stress));
}

/// Ends a program that has no room to start, or that ignores every `MemoryError` until the reserve is gone.
#[cold]
#[inline(never)]
#[unsafe(no_mangle)]
pub extern "C" fn heap_abort() -> ! {
    stream::stream_flush();
    wasi::write_all(wasi::STDERR, b"MemoryError\n");
    wasi::exit(1)
}

#[unsafe(no_mangle)]
pub extern "C" fn alloc_words(count: u32, raw_bytes: u32) -> u32 {
    allocate_inline(header_word(kind::WORDS, 0, count), (count * 8 + raw_bytes) as usize, true)
}

#[unsafe(no_mangle)]
pub extern "C" fn float_box(value: f64) -> Value {
    Value::from_f64(value)
}

#[unsafe(no_mangle)]
pub extern "C" fn i64_box(value: i64) -> Value {
    Value::boxed(code::I64, value as u64)
}
