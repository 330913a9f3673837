//! Hands out runs of pages, and decides when memory has run out.
//!
//! A table holds one byte per page, so free neighbours form a run with no work. A host caps memory
//! by refusing to grow it, which gives no warning; so some pages are always kept free in advance.

use core::arch::wasm32::{memory_grow, memory_size};

use crate::memory::{self, Global};

pub const SHIFT: u32 = 14;
pub const BYTES: u32 = 1 << SHIFT;
const PER_WASM_PAGE: u32 = (1 << 16) / BYTES;
/// The last Wasm page of the address space stays unused, so that no object ends at address 0.
const MOST: u32 = (1 << (32 - SHIFT)) - PER_WASM_PAGE;

/// A table entry is one of these or a size class, with flags.
pub const FREE: u8 = 0;
/// The first page of a large object, and its others.
pub const LARGE: u8 = 62;
pub const TAIL: u8 = 63;
pub const USE: u8 = 63;
/// The page holds a marked object, and has not been swept since.
pub const LIVE: u8 = 64;
/// The page holds an object that is marked but not yet traced.
pub const PENDING: u8 = 128;

/// The pages that are kept free while memory can grow.
const RESERVE: u32 = 128;
/// With fewer free pages than this, even a handler for `MemoryError` is given no more time.
const LAST_RESERVE: u32 = 8;
/// Growing is slow in some engines, so it takes a part of the heap more than it needs, up to a multiple of
/// this many pages. That is 2 MiB, which a host can back with one huge page.
const GROWTH: u32 = 128;

static TABLE: Global<u32> = Global::new(0);
static FIRST: Global<u32> = Global::new(0);
static END: Global<u32> = Global::new(0);
static FREE_COUNT: Global<u32> = Global::new(0);
/// With fewer free pages than this a collection is due; with half as many, `take` refuses.
static FLOOR: Global<u32> = Global::new(0);
/// A collection that leaves fewer free pages than this raises `MemoryError`.
static REQUIRED: Global<u32> = Global::new(0);
/// Where the search for a run goes on, by the number of leading zeros of its length.
static CURSORS: Global<[u32; 32]> = Global::new([0; 32]);

/// The table goes at `table`, and the pages follow it.
pub fn init(table: u32) {
    let first = (table + MOST).div_ceil(BYTES);
    TABLE.set(table);
    FIRST.set(first);
    END.set(first);
    if !grow(1) {
        super::heap_abort();
    }
    restore_reserve();
}

#[inline(always)]
pub fn all() -> core::ops::Range<u32> {
    FIRST.get()..END.get()
}

#[inline(always)]
pub fn entry(page: u32) -> u8 {
    memory::load(TABLE.get() + page)
}

#[inline(always)]
pub fn set_entry(page: u32, entry: u8) {
    memory::store(TABLE.get() + page, entry);
}

/// The number of pages that are not free.
pub fn used() -> u32 {
    END.get() - FIRST.get() - FREE_COUNT.get()
}

pub fn release(page: u32) {
    set_entry(page, FREE);
    FREE_COUNT.set(FREE_COUNT.get() + 1);
}

/// Releases a large object between collections, so that the next one can take its place.
pub fn release_run(first: u32) {
    release(first);
    (first + 1..END.get()).take_while(|&page| entry(page) == TAIL).for_each(release);
    CURSORS.set([0; 32]);
}

/// The address of `count` pages, whose first gets this entry. Only an `urgent` request may take the last ones.
pub fn take(count: u32, first_entry: u8, urgent: bool) -> Option<u32> {
    if !keep_free(FLOOR.get() + count) {
        super::request_collection();
        if !urgent && FREE_COUNT.get() < FLOOR.get() / 2 + count {
            return None;
        }
    }
    let cursor = CURSORS.address() + count.leading_zeros() * 4;
    let mut page = FIRST.get().max(memory::load(cursor));
    let mut from_start = page == FIRST.get();
    let mut run = 0;
    while run < count {
        if page == END.get() && !grow(count - run) {
            if from_start {
                return None;
            }
            (page, run, from_start) = (FIRST.get(), 0, true);
        }
        run = if entry(page) == FREE { run + 1 } else { 0 };
        page += 1;
    }
    memory::store(cursor, page);
    FREE_COUNT.set(FREE_COUNT.get() - count);
    page -= count;
    memory::fill(TABLE.get() + page, TAIL, count);
    set_entry(page, first_entry);
    Some(page << SHIFT)
}

/// Called after a sweep. False if so little is free that the program must be told.
pub fn restore_reserve() -> bool {
    CURSORS.set([0; 32]);
    if keep_free(RESERVE) {
        FLOOR.set(RESERVE);
        REQUIRED.set(RESERVE / 2);
        return true;
    }
    // Each step toward the limit leaves half of what remains, so a handler has room to run.
    let half = (FREE_COUNT.get() / 2).max(LAST_RESERVE);
    FLOOR.set(half);
    let enough = FREE_COUNT.get() >= REQUIRED.get();
    if !enough {
        REQUIRED.set(half);
    }
    enough
}

fn keep_free(count: u32) -> bool {
    FREE_COUNT.get() >= count || grow(count - FREE_COUNT.get())
}

#[inline(never)]
fn grow(count: u32) -> bool {
    for (count, unit) in [(count + END.get() / 16, GROWTH), (count, PER_WASM_PAGE)] {
        let end = (END.get() + count + unit - 1) & !(unit - 1);
        let missing = ((end / PER_WASM_PAGE) as usize).saturating_sub(memory_size::<0>());
        if end <= MOST && memory_grow::<0>(missing) != usize::MAX {
            FREE_COUNT.set(FREE_COUNT.get() + end - END.replace(end));
            return true;
        }
    }
    false
}
