//! Access to linear memory. The other modules build their typed handles on this one.
//!
//! Addresses come from the allocator or from compiled code, which lays objects out as `abi` says.

use core::cell::Cell;
use core::ptr::{with_exposed_provenance, with_exposed_provenance_mut};

use crate::abi::header;

#[inline(always)]
pub fn load<T: Copy>(address: u32) -> T {
    // SAFETY: callers pass the aligned address of a field of this type.
    unsafe { with_exposed_provenance::<T>(address as usize).read() }
}

#[inline(always)]
pub fn store<T: Copy>(address: u32, value: T) {
    // SAFETY: as for `load`.
    unsafe { with_exposed_provenance_mut::<T>(address as usize).write(value) }
}

/// The address of a field. Knowing that the sum cannot wrap, LLVM makes the offset part of the load or store.
#[inline(always)]
pub fn field(object: u32, offset: u32) -> u32 {
    // SAFETY: the field is in memory.
    unsafe { object.unchecked_add(offset) }
}

/// The ranges may overlap.
#[inline(always)]
pub fn copy(to: u32, from: u32, bytes: u32) {
    let (to, from) = (with_exposed_provenance_mut::<u8>(to as usize), with_exposed_provenance(from as usize));
    // SAFETY: callers pass ranges inside objects.
    unsafe { to.copy_from(from, bytes as usize) }
}

/// Copies 8-byte words. If the ranges overlap, `to` must be the lower.
pub fn copy_words(to: u32, from: u32, count: u32) {
    // Engines make `memory.copy` a call, which costs more than a short loop.
    if count > 12 {
        return copy(to, from, count * 8);
    }
    for index in 0..count {
        store::<u64>(to + index * 8, load(from + index * 8));
    }
}

#[inline(always)]
pub fn load_unaligned(address: u32) -> u64 {
    // SAFETY: callers pass the address of 8 bytes of an object.
    unsafe { with_exposed_provenance::<u64>(address as usize).read_unaligned() }
}

#[inline(always)]
pub fn store_unaligned(address: u32, word: u64) {
    // SAFETY: as for `load_unaligned`.
    unsafe { with_exposed_provenance_mut::<u64>(address as usize).write_unaligned(word) }
}

/// The `bytes` bytes at an address in an object, from 1 to 8 of them. It reads backward, where there is a header.
#[inline(always)]
pub fn load_few(address: u32, bytes: u32) -> u64 {
    load_unaligned(address + bytes - 8) >> (64 - bytes * 8)
}

/// Copies from one object to another in whole words, from the end. It spoils up to 8 bytes before `to`.
#[inline(always)]
pub fn copy_spoiling(to: u32, from: u32, bytes: u32) {
    if bytes > 128 {
        return copy(to, from, bytes);
    }
    let mut offset = bytes as i32;
    loop {
        offset -= 8;
        store_unaligned(to.wrapping_add_signed(offset), load_unaligned(from.wrapping_add_signed(offset)));
        if offset <= 0 {
            return;
        }
    }
}

/// Whether two ranges in objects hold the same bytes.
#[inline(always)]
pub fn equal(left: u32, right: u32, mut bytes: u32) -> bool {
    while bytes > 8 {
        bytes -= 8;
        if load_unaligned(left + bytes) != load_unaligned(right + bytes) {
            return false;
        }
    }
    bytes == 0 || load_few(left, bytes) == load_few(right, bytes)
}

#[inline(always)]
pub fn fill(to: u32, byte: u8, bytes: u32) {
    // SAFETY: as for `copy`.
    unsafe { with_exposed_provenance_mut::<u8>(to as usize).write_bytes(byte, bytes as usize) }
}

/// Items that nothing writes while the slice is in use. The address must not be 0.
#[inline(always)]
pub fn slice<T>(address: u32, count: u32) -> &'static [T] {
    // SAFETY: nothing is collected while a primitive runs.
    unsafe { core::slice::from_raw_parts(with_exposed_provenance(address as usize), count as usize) }
}

/// Items that nothing else touches while the slice is in use, such as those of a new object.
#[inline(always)]
pub fn slice_mut<T>(address: u32, count: u32) -> &'static mut [T] {
    // SAFETY: as for `slice`.
    unsafe { core::slice::from_raw_parts_mut(with_exposed_provenance_mut(address as usize), count as usize) }
}

#[inline(always)]
pub fn address_of<T>(items: &[T]) -> u32 {
    items.as_ptr().expose_provenance() as u32
}

/// The length in an object's header.
#[inline(always)]
pub fn length(object: u32) -> u32 {
    load(field(object, header::LENGTH))
}

/// The header byte that an object's kind defines.
#[inline(always)]
pub fn extra(object: u32) -> u8 {
    load(field(object, header::EXTRA))
}

/// A static variable. One that starts as zeros takes no room in a module.
#[repr(transparent)]
pub struct Global<T>(Cell<T>);

// SAFETY: a module has one thread.
unsafe impl<T> Sync for Global<T> {}

impl<T: Copy> Global<T> {
    pub const fn new(value: T) -> Self {
        Self(Cell::new(value))
    }

    #[inline(always)]
    pub fn get(&self) -> T {
        self.0.get()
    }

    #[inline(always)]
    pub fn set(&self, value: T) {
        self.0.set(value);
    }

    #[inline(always)]
    pub fn replace(&self, value: T) -> T {
        self.0.replace(value)
    }

    #[inline(always)]
    pub fn address(&self) -> u32 {
        self.0.as_ptr().expose_provenance() as u32
    }
}
