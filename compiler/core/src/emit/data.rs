//! Writes memory contents as data segments, leaving out what is zero anyway.

use wasm_encoder::{ConstExpr, DataSection};

/// Fewer zeros than this compress to less than the header of another segment.
const LONG_GAP: usize = 64;
/// Half of what browsers allow, since a module has two regions.
const MOST_SEGMENTS: usize = 50_000;

pub fn add_region(section: &mut DataSection, address: u32, bytes: &[u8]) {
    let long_gap = LONG_GAP.max(bytes.len().div_ceil(MOST_SEGMENTS));
    let mut filled = (0..bytes.len()).filter(|&offset| bytes[offset] != 0).peekable();
    while let Some(start) = filled.next() {
        let mut last = start;
        while let Some(next) = filled.next_if(|&next| next - last <= long_gap) {
            last = next;
        }
        let offset = ConstExpr::i32_const((address as usize + start) as i32);
        section.active(0, &offset, bytes[start..=last].iter().copied());
    }
}
