//! Raw DEFLATE streams (RFC 1951) and checksums. The `zlib` module adds headers and trailers.
//!
//! The crates for this make other choices than zlib does, and programs print what they compress.

mod blocks;
mod checksum;
mod deflate;
mod huffman;
mod inflate;

const END_OF_BLOCK: usize = 256;
const LITERAL_CODES: usize = 286;
const DISTANCE_CODES: usize = 30;
const LENGTH_CODES: usize = 19;
const MIN_MATCH: usize = 3;
const MAX_MATCH: usize = 258;
/// The order in which a block's header gives the lengths of the code for code lengths.
const LENGTH_ORDER: [u8; LENGTH_CODES] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/// The least value of a length or distance code, counted from zero, and its extra bits. Lengths have
/// 2^2 codes for each count of extra bits, and distances 2^1.
#[inline(always)]
fn code_range(code: u32, group_bits: u32) -> (u32, u32) {
    let extra = (code >> group_bits).saturating_sub(1);
    ((code - (extra << group_bits)) << extra, extra)
}

/// The inverse of `code_range`.
#[inline(always)]
fn code_for(value: u32, group_bits: u32) -> u32 {
    let extra = (32 - value.leading_zeros()).saturating_sub(group_bits + 1);
    (extra << group_bits) + (value >> extra)
}

#[inline(always)]
fn length_range(code: u32) -> (u32, u32) {
    if code == 28 { (255, 0) } else { code_range(code, 2) }
}

fn fixed_length(symbol: usize) -> u8 {
    match symbol {
        144..256 => 9,
        256..280 => 7,
        _ => 8,
    }
}

/// Gives each symbol that has a length its canonical code, with the first bit lowest.
fn assign_codes(lengths: &[u8], codes: &mut [u16]) {
    let mut next = 0_u32;
    for bits in 1..16 {
        next <<= 1;
        for (code, _) in codes.iter_mut().zip(lengths).filter(|&(_, &length)| length == bits) {
            *code = (next as u16).reverse_bits() >> (16 - bits);
            next += 1;
        }
    }
}
