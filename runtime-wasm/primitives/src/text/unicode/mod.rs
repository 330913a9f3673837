//! Unicode properties. Each table is a symbol of its own, so a module holds only those that it reads.
//!
//! A set is the lengths, in LEB128, of the runs of code points that are alternately outside and
//! inside it. A case mapping is described at `case::Mapping`.

mod case;
mod classes;
mod tables;

pub use case::{any_other_case, simple_lower};

use crate::memory::{self, Global};

/// Consecutive code points that are all inside a set, or all outside it.
#[derive(Clone, Copy)]
struct Run {
    set: u32,
    start: u32,
    stop: u32,
    inside: bool,
}

/// Sets are read from their start, so the last few runs that were found are kept.
static RECENT: [Global<Run>; 32] = [const { Global::new(Run { set: 0, start: 0, stop: 0, inside: false }) }; _];

#[inline(never)]
fn run_at(set: &'static [u8], point: u32) -> Run {
    let address = memory::address_of(set);
    let slot = &RECENT[(address + (point >> 5)) as usize % RECENT.len()];
    let recent = slot.get();
    if recent.set == address && (recent.start..recent.stop).contains(&point) {
        return recent;
    }
    let mut run = Run { set: address, start: 0, stop: 0, inside: false };
    let mut shift = 0;
    for &byte in set {
        run.stop += u32::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            if point < run.stop {
                break;
            }
            run = Run { start: run.stop, inside: !run.inside, ..run };
            shift = 0;
        }
    }
    slot.set(run);
    run
}

#[inline(never)]
fn contains(set: &'static [u8], point: u32) -> bool {
    run_at(set, point).inside
}

/// Uses `ascii` where it can, and the set elsewhere.
#[inline(always)]
fn has_property(point: u32, ascii: impl Fn(&u8) -> bool, set: &'static [u8]) -> bool {
    if point < 0x80 { ascii(&(point as u8)) } else { contains(set, point) }
}

pub fn is_printable(point: u32) -> bool {
    has_property(point, |byte| (0x20..0x7f).contains(byte), &tables::PRINTABLE)
}

#[inline(always)]
pub fn is_alpha(point: u32) -> bool {
    has_property(point, u8::is_ascii_alphabetic, &tables::ALPHA)
}

#[inline(always)]
pub fn is_numeric(point: u32) -> bool {
    has_property(point, u8::is_ascii_digit, &tables::NUMERIC)
}

pub fn is_lowercase(point: u32) -> bool {
    has_property(point, u8::is_ascii_lowercase, &tables::LOWERCASE)
}

pub fn is_uppercase(point: u32) -> bool {
    has_property(point, u8::is_ascii_uppercase, &tables::UPPERCASE)
}

/// Lower, upper or title case.
pub fn is_cased(point: u32) -> bool {
    has_property(point, u8::is_ascii_alphabetic, &tables::CASED)
}

/// Whether a character beyond ASCII can be at this place in an identifier.
pub fn is_identifier(point: u32, is_first: bool) -> bool {
    contains(if is_first { &tables::IDENTIFIER_START } else { &tables::IDENTIFIER_CONTINUE }, point)
}

/// The value of a decimal digit of any script.
pub fn decimal_value(point: u32) -> Option<u32> {
    // Unicode keeps each script's digits together and in order.
    let run = run_at(&tables::DECIMAL, point);
    run.inside.then(|| (point - run.start) % 10)
}
