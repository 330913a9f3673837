//! A view of code points of any width.

use core::marker::PhantomData;

use crate::memory;

/// Unlike a `Str`, it may be wider than its code points need.
#[derive(Clone, Copy)]
pub struct Units<'a> {
    data: u32,
    length: u32,
    width: u32,
    owner: PhantomData<&'a [u8]>,
}

impl<'a> Units<'a> {
    #[inline(always)]
    pub(super) fn at(data: u32, length: u32, width: u32) -> Self {
        Self { data, length, width, owner: PhantomData }
    }

    #[inline(always)]
    pub fn latin1(bytes: &'a [u8]) -> Self {
        Self::at(memory::address_of(bytes), bytes.len() as u32, 1)
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.length
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    #[inline(always)]
    pub fn width(self) -> u32 {
        self.width
    }

    #[inline(always)]
    pub fn address(self, index: u32) -> u32 {
        self.data + index * self.width
    }

    /// The index must be in bounds.
    #[inline(always)]
    pub fn get(self, index: u32) -> u32 {
        if self.width == 1 {
            memory::load::<u8>(self.data + index).into()
        } else {
            wide_point(self.address(index), self.width)
        }
    }

    #[inline]
    pub(super) fn set(self, index: u32, point: u32) {
        match self.width {
            1 => memory::store(self.data + index, point as u8),
            2 => memory::store(self.data + index * 2, point as u16),
            _ => memory::store(self.data + index * 4, point),
        }
    }

    /// Needs `start <= stop <= len`.
    #[inline(always)]
    pub fn slice(self, start: u32, stop: u32) -> Self {
        Self::at(self.address(start), stop - start, self.width)
    }

    #[inline(always)]
    pub fn points(self) -> impl DoubleEndedIterator<Item = u32> + use<'a> {
        (0..self.length).map(move |index| self.get(index))
    }

    /// A number that needs the same width as the widest code point.
    #[inline]
    pub(super) fn bits(self) -> u32 {
        let mut bits = 0;
        let mut index = 0;
        while super::width_for(bits) < self.width && index < self.length {
            bits |= self.get(index);
            index += 1;
        }
        bits
    }

    pub fn is_ascii(self) -> bool {
        self.points().all(|point| point < 0x80)
    }

    /// Copies code points, which must fit this width, into a new string.
    #[inline]
    pub(super) fn write(self, at: u32, source: Units) {
        if self.width == source.width {
            copy_bytes(self.address(at), source.data, source.length * source.width);
        } else {
            self.write_converted(at, source);
        }
    }

    #[inline(never)]
    fn write_converted(self, at: u32, source: Units) {
        for index in 0..source.length {
            self.set(at + index, source.get(index));
        }
    }
}

#[inline]
fn wide_point(address: u32, width: u32) -> u32 {
    if width == 2 { memory::load::<u16>(address).into() } else { memory::load(address) }
}

/// If the ranges overlap, `to` must be the lower.
pub(super) fn copy_bytes(to: u32, from: u32, bytes: u32) {
    // Engines make `memory.copy` a call, which costs more than a short loop.
    if bytes > 96 {
        return memory::copy(to, from, bytes);
    }
    if bytes < 8 {
        return (0..bytes).for_each(|index| memory::store::<u8>(to + index, memory::load(from + index)));
    }
    // The last word may overlap the one before it.
    let (last, mut done) = (memory::load_unaligned(from + bytes - 8), 0);
    while done + 8 < bytes {
        memory::store_unaligned(to + done, memory::load_unaligned(from + done));
        done += 8;
    }
    memory::store_unaligned(to + bytes - 8, last);
}
