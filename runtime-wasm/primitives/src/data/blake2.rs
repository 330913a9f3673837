//! The block functions of BLAKE2b and BLAKE2s (RFC 7693). The crates for them keep theirs private.

use super::new_bytes;
use crate::text::Str;
use crate::value::Value;

const START: [u64; 8] = [
    0x6a09_e667_f3bc_c908,
    0xbb67_ae85_84ca_a73b,
    0x3c6e_f372_fe94_f82b,
    0xa54f_f53a_5f1d_36f1,
    0x510e_527f_ade6_82d1,
    0x9b05_688c_2b3e_6c1f,
    0x1f83_d9ab_fb41_bd6b,
    0x5be0_cd19_137e_2179,
];

/// The order of the message's words in each round, a hex digit each.
const ORDERS: [u64; 10] = [
    0x0123_4567_89ab_cdef,
    0xea48_9fd6_1c02_b753,
    0xb8c0_52fd_ae36_7194,
    0x7931_dcbe_265a_40f8,
    0x9057_24af_e1bc_683d,
    0x2c6a_0b83_4d75_fe19,
    0xc51f_ed4a_0763_928b,
    0xdb7e_c139_50f4_862a,
    0x6fe9_b308_c2d7_14a5,
    0xa284_7615_fb9e_3cd0,
];

macro_rules! block_function {
    ($name:ident, $word:ty, $rounds:literal, $turns:expr) => {
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(chain: Str, data: Str, counted: i64, flags: i64) -> Value {
            const SIZE: usize = size_of::<$word>();
            let mut h: [$word; 8] = [0; 8];
            h.iter_mut()
                .zip(chain.raw().as_chunks().0)
                .for_each(|(word, &bytes)| *word = <$word>::from_le_bytes(bytes));
            let mut count = counted as u128;
            for block in data.raw().as_chunks::<SIZE>().0.as_chunks::<16>().0 {
                let mut v: [$word; 16] = [0; 16];
                for index in 0..8 {
                    (v[index], v[index + 8]) = (h[index], (START[index] >> (64 - SIZE * 8)) as $word);
                }
                v[12] ^= count as $word;
                v[13] ^= (count >> (SIZE * 8)) as $word;
                v[14] ^= ((flags & 1) as $word).wrapping_neg();
                v[15] ^= ((flags >> 1) as $word).wrapping_neg();
                for mut order in ORDERS.iter().copied().cycle().take($rounds) {
                    for step in 0..8 {
                        // Four columns, then four diagonals.
                        let (a, slant) = (step & 3, step >> 2);
                        let (b, c, d) = (4 + (a + slant) % 4, 8 + (a + 2 * slant) % 4, 12 + (a + 3 * slant) % 4);
                        for (first, second) in $turns {
                            order = order.rotate_left(4);
                            let word = <$word>::from_le_bytes(block[order as usize & 15]);
                            v[a] = v[a].wrapping_add(v[b]).wrapping_add(word);
                            v[d] = (v[d] ^ v[a]).rotate_right(first);
                            v[c] = v[c].wrapping_add(v[d]);
                            v[b] = (v[b] ^ v[c]).rotate_right(second);
                        }
                    }
                }
                (0..8).for_each(|index| h[index] ^= v[index] ^ v[index + 8]);
                count += 16 * SIZE as u128;
            }
            new_bytes(h.map(<$word>::to_le_bytes).as_flattened())
        }
    };
}

block_function!(blake2b_blocks, u64, 12, [(32, 24), (16, 63)]);
block_function!(blake2s_blocks, u32, 10, [(16, 12), (8, 7)]);
