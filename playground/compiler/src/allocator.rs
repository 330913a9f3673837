//! Free lists for small blocks, in front of the standard allocator.
//!
//! The compiler makes and drops small vectors by the million, and the standard allocator splits and joins blocks
//! for each. Here a block keeps its size for good, which suits a worker that compiles much the same program again.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

/// The alignment of small blocks, and the step between their sizes.
const GRAIN: usize = 16;
const LARGEST: usize = 1024;
const SLAB_BYTES: usize = 16 << 10;

/// The first free block of each size. Each free block starts with the address of the next.
struct FreeLists([Cell<*mut u8>; LARGEST / GRAIN]);

// SAFETY: this is compiled only for Wasm without threads.
unsafe impl Sync for FreeLists {}

#[global_allocator]
static ALLOCATOR: FreeLists = FreeLists([const { Cell::new(ptr::null_mut()) }; LARGEST / GRAIN]);

/// The index of the list that serves this size, if one does.
fn class_of(size: usize, alignment: usize) -> Option<usize> {
    let class = size.wrapping_sub(1) / GRAIN;
    (class < LARGEST / GRAIN && alignment <= GRAIN).then_some(class)
}

impl FreeLists {
    /// # Safety
    ///
    /// The block is unused, and has the size and alignment of this class.
    unsafe fn push(&self, class: usize, block: *mut u8) {
        // SAFETY: the smallest block has room for an address.
        unsafe { block.cast::<*mut u8>().write(self.0[class].replace(block)) }
    }

    /// Gives a block of a new slab, and puts the others on the list. Null if there is no memory.
    #[cold]
    fn refill(&self, class: usize) -> *mut u8 {
        let size = (class + 1) * GRAIN;
        // SAFETY: the layout is valid and not empty, and the blocks lie apart inside the slab.
        unsafe {
            let slab = System.alloc(Layout::from_size_align_unchecked(SLAB_BYTES, GRAIN));
            if !slab.is_null() {
                (1..SLAB_BYTES / size).rev().for_each(|index| self.push(class, slab.add(index * size)));
            }
            slab
        }
    }
}

// SAFETY: a block's layout always picks the same list, or else `System`, and a list holds only unused blocks.
unsafe impl GlobalAlloc for FreeLists {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises hold for `System` too.
        let Some(class) = class_of(layout.size(), layout.align()) else { return unsafe { System.alloc(layout) } };
        let block = self.0[class].get();
        if block.is_null() {
            return self.refill(class);
        }
        // SAFETY: `push` wrote this address.
        self.0[class].set(unsafe { block.cast::<*mut u8>().read() });
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: `alloc` gave this block for the same layout.
        unsafe {
            match class_of(layout.size(), layout.align()) {
                Some(class) => self.push(class, block),
                None => System.dealloc(block, layout),
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: `alloc` gave this block for `layout`, and the caller vouches for the new size.
        unsafe {
            match (class_of(layout.size(), layout.align()), class_of(size, layout.align())) {
                (None, None) => System.realloc(block, layout, size),
                (old, new) if old == new => block,
                _ => {
                    let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                    if !moved.is_null() {
                        ptr::copy_nonoverlapping(block, moved, size.min(layout.size()));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}
