//! The primitives' formatting code, over texts that check their bounds. The real ones need a Wasm memory.

#[path = "../../../../../../runtime-wasm/primitives/src/text/format/mod.rs"]
mod format;

use std::cell::{Cell, RefCell};

use crate::value::Value;

/// A longer result counts as running out of memory.
const LONGEST: i64 = 20_000;

struct Text {
    points: Vec<Cell<u32>>,
    /// The low byte of each point, as it was when the text was made.
    bytes: Vec<u8>,
}

thread_local! {
    static TEXTS: RefCell<Vec<Text>> = RefCell::default();
}

/// No `Str`, and nothing that came from one, may be used afterwards.
pub fn forget_all() {
    TEXTS.take();
}

fn width_for(bits: u32) -> u32 {
    1 << (u32::from(bits > 0xff) + u32::from(bits > 0xffff))
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Str(pub Value);

impl Str {
    pub fn new(text: &str) -> Self {
        Self::of_points(text.chars().map(u32::from).collect())
    }

    fn of_points(points: Vec<u32>) -> Self {
        let bytes = points.iter().map(|&point| point as u8).collect();
        TEXTS.with_borrow_mut(|texts| {
            texts.push(Text { points: points.into_iter().map(Cell::new).collect(), bytes });
            Self(Value(texts.len()))
        })
    }

    fn uninitialized(length: u32, _width: u32) -> Option<Self> {
        (i64::from(length) <= LONGEST).then(|| Self::of_points(vec![0; length as usize]))
    }

    fn parts(self) -> (&'static [Cell<u32>], &'static [u8]) {
        TEXTS.with_borrow(|texts| {
            let Text { points, bytes } = &texts[self.0.0 - 1];
            // SAFETY: the buffers do not move until `forget_all`.
            unsafe { (&*std::ptr::from_ref(&points[..]), &*std::ptr::from_ref(&bytes[..])) }
        })
    }

    pub fn units(self) -> Units<'static> {
        Units(self.parts().0)
    }

    fn raw(self) -> &'static [u8] {
        self.parts().1
    }

    /// Stands for an address.
    fn data(self) -> &'static [u8] {
        self.raw()
    }

    fn width(self) -> u32 {
        width_for(self.units().0.iter().fold(0, |bits, point| bits | point.get()))
    }

    fn empty() -> Self {
        Self::new("")
    }

    fn len(self) -> u32 {
        self.units().len()
    }

    fn value(self) -> Value {
        self.0
    }
}

#[derive(Clone, Copy)]
pub struct Units<'a>(&'a [Cell<u32>]);

impl Units<'_> {
    pub fn len(self) -> u32 {
        self.0.len() as u32
    }

    pub fn get(self, index: u32) -> u32 {
        self.0[index as usize].get()
    }

    fn set(self, index: u32, point: u32) {
        self.0[index as usize].set(point);
    }

    fn slice(self, start: u32, stop: u32) -> Self {
        Self(&self.0[start as usize..stop as usize])
    }
}

#[derive(Default)]
struct Writer {
    points: Vec<u32>,
    has_started: bool,
    is_too_long: bool,
}

impl Writer {
    fn next_pass(&mut self) -> bool {
        !std::mem::replace(&mut self.has_started, true)
    }

    fn push(&mut self, point: u32) {
        self.points.push(point);
    }

    fn repeat(&mut self, point: u32, count: i64) {
        self.is_too_long |= count > LONGEST;
        (0..count.min(LONGEST)).for_each(|_| self.push(point));
    }

    fn extend(&mut self, units: Units) {
        self.points.extend(units.0.iter().map(Cell::get));
    }

    fn latin1(&mut self, bytes: &[u8]) {
        self.points.extend(bytes.iter().copied().map(u32::from));
    }

    fn hex(&mut self, number: u32, digits: u32) {
        self.latin1(format!("{number:0width$x}", width = digits as usize).as_bytes());
    }

    fn finish(self) -> Value {
        if self.is_too_long { Value::UNBOUND } else { Str::of_points(self.points).0 }
    }
}

mod basic {
    pub fn pad(text: super::Units, before: i64, after: i64, fill: u32) -> super::Value {
        let mut out = super::Writer::default();
        out.repeat(fill, before);
        out.extend(text);
        out.repeat(fill, after);
        out.finish()
    }
}
