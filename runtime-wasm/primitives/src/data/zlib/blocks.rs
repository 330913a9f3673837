//! Writes literals and matches as the shortest of DEFLATE's three kinds of block.

use super::huffman::choose_lengths;
use super::{
    DISTANCE_CODES, END_OF_BLOCK, LENGTH_CODES, LENGTH_ORDER, LITERAL_CODES, assign_codes, code_for, code_range,
    fixed_length, length_range,
};

pub struct Output<'a> {
    pub bytes: &'a mut [u8],
    pub written: usize,
    pub bits: u32,
    pub bit_count: u32,
}

impl Output<'_> {
    /// At most 16 bits.
    #[inline(never)]
    pub fn put(&mut self, value: u32, count: u32) {
        self.bits |= value << self.bit_count;
        self.bit_count += count;
        while self.bit_count >= 8 {
            self.bytes[self.written] = self.bits as u8;
            self.written += 1;
            self.bits >>= 8;
            self.bit_count -= 8;
        }
    }

    pub fn align(&mut self) {
        self.put(0, self.bit_count.wrapping_neg() & 7);
    }

    pub fn stored_block(&mut self, data: &[u8], last: bool) {
        self.put(last.into(), 3);
        self.align();
        self.put(data.len() as u32 & 0xffff, 16);
        self.put(!(data.len() as u32) & 0xffff, 16);
        data.iter().for_each(|&byte| self.put(byte.into(), 8));
    }
}

/// A distance, or 0 for a literal, above a byte that is the literal or the length less three.
pub type Token = u32;

struct Code {
    lengths: [u8; 288],
    codes: [u16; 288],
    used: usize,
}

impl Code {
    #[inline(never)]
    fn best(counts: &[u16], limit: usize) -> Self {
        let mut code = Self { lengths: [0; _], codes: [0; _], used: 0 };
        code.used = choose_lengths(counts, &mut code.lengths, limit);
        assign_codes(&code.lengths[..code.used], &mut code.codes);
        code
    }

    #[inline(never)]
    fn fixed(length: fn(usize) -> u8) -> Self {
        let mut code = Self { lengths: core::array::from_fn(length), codes: [0; _], used: 0 };
        assign_codes(&code.lengths, &mut code.codes);
        code
    }

    fn cost(&self, counts: &[u16]) -> usize {
        counts.iter().zip(&self.lengths).map(|(&count, &bits)| usize::from(count) * usize::from(bits)).sum()
    }

    #[inline(always)]
    fn put(&self, out: &mut Output, symbol: usize) {
        out.put(self.codes[symbol].into(), self.lengths[symbol].into());
    }

    /// Gives each symbol that describes the lengths, with its extra value and the bits of that.
    fn describe(&self, mut emit: impl FnMut(usize, usize, u32)) {
        let mut rest = &self.lengths[..self.used];
        let mut previous = u8::MAX;
        while let Some(&length) = rest.first() {
            let repeats = length == previous;
            let (most, least) =
                if length == 0 { (138, 3) } else { (7 - usize::from(repeats), 4 - usize::from(repeats)) };
            let run = rest.iter().take(most).take_while(|&&other| other == length).count();
            if run < least {
                (0..run).for_each(|_| emit(length.into(), 0, 0));
            } else if length != 0 {
                if !repeats {
                    emit(length.into(), 0, 0);
                }
                emit(16, run - least, 2);
            } else if run <= 10 {
                emit(17, run - 3, 3);
            } else {
                emit(18, run - 11, 7);
            }
            (rest, previous) = (&rest[run..], length);
        }
    }
}

#[inline(always)]
fn match_codes(token: Token) -> (u32, u32) {
    (if token & 255 == 255 { 28 } else { code_for(token & 255, 2) }, code_for((token >> 8) - 1, 1))
}

/// `source` is what the tokens stand for, if it is still in the window.
pub fn write_block(out: &mut Output, tokens: &[Token], source: Option<&[u8]>, last: bool, only_fixed: bool) {
    let (mut literal_counts, mut distance_counts) = ([0_u16; LITERAL_CODES], [0_u16; DISTANCE_CODES]);
    literal_counts[END_OF_BLOCK] = 1;
    let mut extra_bits = 0;
    for &token in tokens {
        if token < 256 {
            literal_counts[token as usize] += 1;
        } else {
            let (length, distance) = match_codes(token);
            literal_counts[END_OF_BLOCK + 1 + length as usize] += 1;
            distance_counts[distance as usize] += 1;
            extra_bits += (length_range(length).1 + code_range(distance, 1).1) as usize;
        }
    }
    let best = [Code::best(&literal_counts, 15), Code::best(&distance_counts, 15)];
    let fixed = [Code::fixed(fixed_length), Code::fixed(|symbol| if symbol < DISTANCE_CODES { 5 } else { 0 })];
    let mut length_counts = [0_u16; LENGTH_CODES];
    let mut header_bits = 0;
    for code in &best {
        code.describe(|symbol, _, bits| {
            length_counts[symbol] += 1;
            header_bits += bits as usize;
        });
    }
    let lengths = Code::best(&length_counts, 7);
    let listed =
        LENGTH_ORDER.iter().rposition(|&symbol| lengths.lengths[usize::from(symbol)] != 0).unwrap_or(0).max(3) + 1;
    header_bits += lengths.cost(&length_counts) + 3 * listed + 14;

    let size = |codes: &[Code; 2], header: usize| {
        (codes[0].cost(&literal_counts) + codes[1].cost(&distance_counts) + extra_bits + header + 10) / 8
    };
    let (best_size, fixed_size) = (size(&best, header_bits), size(&fixed, 0));
    let use_fixed = only_fixed || fixed_size <= best_size;
    if let Some(source) = source.filter(|source| source.len() + 4 <= if use_fixed { fixed_size } else { best_size }) {
        return out.stored_block(source, last);
    }
    out.put(u32::from(last) | if use_fixed { 2 } else { 4 }, 3);
    let [literals, distances] = if use_fixed { &fixed } else { &best };
    if !use_fixed {
        out.put(((literals.used - 257) | (distances.used - 1) << 5 | (listed - 4) << 10) as u32, 14);
        LENGTH_ORDER[..listed].iter().for_each(|&symbol| out.put(lengths.lengths[usize::from(symbol)].into(), 3));
        for code in &best {
            code.describe(|symbol, value, bits| {
                lengths.put(out, symbol);
                out.put(value as u32, bits);
            });
        }
    }
    for &token in tokens {
        if token < 256 {
            literals.put(out, token as usize);
        } else {
            let (length, distance) = match_codes(token);
            literals.put(out, END_OF_BLOCK + 1 + length as usize);
            let (least, bits) = length_range(length);
            out.put((token & 255) - least, bits);
            distances.put(out, distance as usize);
            let (least, bits) = code_range(distance, 1);
            out.put((token >> 8) - 1 - least, bits);
        }
    }
    literals.put(out, END_OF_BLOCK);
}
