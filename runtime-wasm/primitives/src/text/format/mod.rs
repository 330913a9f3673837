//! The format mini-language and `%` directives. Both parse to a `Spec`, which lays out the value.

mod number;
mod percent;
mod real;
mod spec;

use super::Units;
use super::basic::pad;
use crate::value::Value;

/// Characters are 0 where the specification has none.
#[derive(Clone, Copy, Default)]
struct Spec {
    fill: u32,
    align: u8,
    sign: u8,
    /// `z`
    unsigned_zero: bool,
    /// `#`
    alternate: bool,
    grouping: u8,
    fraction_grouping: u8,
    /// The presentation type.
    style: u32,
    width: i64,
    /// -1 if there is none.
    precision: i64,
}

impl Spec {
    /// The style, if it is ASCII.
    #[inline(always)]
    fn letter(&self) -> u8 {
        self.style.min(0xff) as u8
    }

    /// The fill before and after this many characters. With `=` there is none outside them.
    fn padding(&self, length: i64) -> (i64, i64) {
        let missing = (self.width - length).max(0);
        match self.align {
            b'<' => (0, missing),
            b'^' => (missing / 2, missing - missing / 2),
            b'=' => (0, 0),
            _ => (missing, 0),
        }
    }

    fn text(&self, text: Units) -> Value {
        let length = if self.precision < 0 { text.len().into() } else { self.precision.min(text.len().into()) };
        let (before, after) = self.padding(length);
        pad(text.slice(0, length as u32), before, after, self.fill)
    }
}

struct Cursor {
    text: Units<'static>,
    index: u32,
}

impl Cursor {
    /// Gives 0 at the end, and 255 for what is not Latin-1.
    #[inline(never)]
    fn peek(&self) -> u8 {
        if self.index < self.text.len() { self.text.get(self.index).min(0xff) as u8 } else { 0 }
    }

    /// Takes the next character if it is one of these; else gives 0.
    #[inline(never)]
    fn take(&mut self, choices: &[u8]) -> u8 {
        let next = self.peek();
        for &choice in choices {
            if choice == next {
                self.index += 1;
                return next;
            }
        }
        0
    }

    /// Gives -1 if there are no digits, and `None` if they do not fit.
    #[inline(never)]
    fn number(&mut self) -> Option<i64> {
        let mut number = -1_i64;
        while let digit @ b'0'..=b'9' = self.peek() {
            if number > i64::MAX / 10 {
                return None;
            }
            number = (number.max(0) * 10).checked_add((digit - b'0').into())?;
            self.index += 1;
        }
        Some(number)
    }
}
