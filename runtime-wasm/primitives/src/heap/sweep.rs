//! Turns unmarked objects into free cells and free pages.
//!
//! A page with no marked object is released whole, unread. Any other is swept when its size class
//! next runs out of cells, so that it is in the cache when they are handed out.

use super::{CLASSES, STRESS, cell_bytes, free_list, header_word, pages};
use crate::abi::{header, kind};
use crate::memory::{self, Global};

/// A word of these bytes is a reference far outside memory.
const POISON: u8 = 0xdd;

/// For each class, the page at which the search for an unswept one goes on.
static CURSORS: Global<[u32; CLASSES]> = Global::new([0; CLASSES]);

/// Adds one page's free cells to a class, and gives their bytes, which may be none.
pub fn refill(class: u32, urgent: bool) -> Option<u32> {
    let cursor = CURSORS.address() + class * 4;
    let mut page = pages::all().start.max(memory::load(cursor));
    while page < pages::all().end && pages::entry(page) != class as u8 | pages::LIVE {
        page += 1;
    }
    memory::store(cursor, page);
    if page < pages::all().end {
        return Some(sweep(page));
    }
    let start = pages::take(1, class as u8, urgent)?;
    let size = cell_bytes(class);
    let last = start + pages::BYTES - size;
    let mut cell = start;
    while cell + size <= last {
        memory::store(cell, header_word(kind::FREE, 0, cell + size));
        cell += size;
    }
    memory::store(cell, header_word(kind::FREE, 0, 0));
    memory::store(free_list(class), start);
    Some(pages::BYTES)
}

/// Sweeps every page that still waits. Then no object is marked, and each dead one says that it is free.
#[inline(never)]
pub fn finish() {
    for page in pages::all() {
        if pages::entry(page) & pages::LIVE != 0 {
            sweep(page);
        }
    }
}

/// Called after marking. Releases the dead pages, and gives the number of the others.
pub fn begin() -> u32 {
    memory::fill(free_list(0), 0, CLASSES as u32 * 4);
    CURSORS.set([0; CLASSES]);
    let mut kept = 0;
    let mut live = false;
    for page in pages::all() {
        let entry = pages::entry(page);
        if entry != pages::TAIL {
            live = entry & pages::LIVE != 0;
        }
        if entry == pages::LARGE | pages::LIVE {
            pages::set_entry(page, pages::LARGE);
            memory::store((page << pages::SHIFT) + header::MARK, 0_u8);
        }
        if live {
            kept += 1;
        } else if entry != pages::FREE {
            pages::release(page);
            if STRESS.get() {
                memory::fill(page << pages::SHIFT, POISON, pages::BYTES);
            }
        }
    }
    if STRESS.get() {
        finish();
    }
    kept
}

#[inline(never)]
fn sweep(page: u32) -> u32 {
    let class = pages::entry(page) & pages::USE;
    pages::set_entry(page, class);
    let (size, list, stress) = (cell_bytes(class.into()), free_list(class.into()), STRESS.get());
    let start = page << pages::SHIFT;
    let mut cell = start + pages::BYTES - pages::BYTES.checked_rem(size).unwrap_or(0);
    let mut next: u32 = memory::load(list);
    let mut freed = 0;
    while cell != start {
        cell -= size;
        if memory::load::<u8>(memory::field(cell, header::MARK)) != 0 {
            memory::store(memory::field(cell, header::MARK), 0_u8);
            continue;
        }
        if stress && memory::load::<u8>(memory::field(cell, header::KIND)) != kind::FREE {
            memory::fill(cell, POISON, size);
        }
        memory::store(cell, header_word(kind::FREE, 0, next));
        next = cell;
        freed += size;
    }
    memory::store(list, next);
    freed
}
