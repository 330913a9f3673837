//! The block functions of MD5, SHA-1, SHA-2 and SHA-3, and the mixing step of scrypt.
//!
//! A chain is the state between blocks, in the byte order of the digest. Padding is left to `hashlib`.

use super::new_bytes;
use crate::heap;
use crate::text::Str;
use crate::value::Value;

macro_rules! block_function {
    ($name:ident, $compress:path, [$word:ty; $count:literal], $read:ident, $write:ident) => {
        #[unsafe(no_mangle)]
        pub extern "C" fn $name(chain: Str, data: Str) -> Value {
            let mut words = [0; $count];
            for (word, &bytes) in words.iter_mut().zip(chain.raw().as_chunks().0) {
                *word = <$word>::$read(bytes);
            }
            $compress(&mut words, data.raw().as_chunks().0);
            new_bytes(words.map(<$word>::$write).as_flattened())
        }
    };
}

block_function!(md5_blocks, md5::block_api::compress, [u32; 4], from_le_bytes, to_le_bytes);
block_function!(sha1_blocks, sha1::block_api::compress, [u32; 5], from_be_bytes, to_be_bytes);
block_function!(sha256_blocks, sha2::block_api::compress256, [u32; 8], from_be_bytes, to_be_bytes);
block_function!(sha512_blocks, sha2::block_api::compress512, [u64; 8], from_be_bytes, to_be_bytes);

#[unsafe(no_mangle)]
pub extern "C" fn keccak_blocks(chain: Str, data: Str, rate: i64) -> Value {
    let mut lanes = [0; 25];
    let absorb = |lanes: &mut [u64; 25], bytes: &[u8]| {
        lanes.iter_mut().zip(bytes.as_chunks().0).for_each(|(lane, &part)| *lane ^= u64::from_le_bytes(part));
    };
    absorb(&mut lanes, chain.raw());
    for block in data.raw().chunks_exact((rate as usize).max(1)) {
        absorb(&mut lanes, block);
        keccak::f1600(&mut lanes);
    }
    new_bytes(lanes.map(u64::to_le_bytes).as_flattened())
}

type SalsaBlock = [u32; 16];

fn xor_into(target: &mut [u32], source: &[u32]) {
    target.iter_mut().zip(source).for_each(|(word, other)| *word ^= other);
}

fn salsa20_8(block: &mut SalsaBlock) {
    const QUARTERS: [[u8; 4]; 8] = [
        [0, 4, 8, 12],
        [5, 9, 13, 1],
        [10, 14, 2, 6],
        [15, 3, 7, 11],
        [0, 1, 2, 3],
        [5, 6, 7, 4],
        [10, 11, 8, 9],
        [15, 12, 13, 14],
    ];
    let mut x = *block;
    for quarter in QUARTERS.iter().cycle().take(32) {
        let at = |index: usize| usize::from(quarter[index] & 15);
        let (a, b, c, d) = (at(0), at(1), at(2), at(3));
        x[b] ^= x[a].wrapping_add(x[d]).rotate_left(7);
        x[c] ^= x[b].wrapping_add(x[a]).rotate_left(9);
        x[d] ^= x[c].wrapping_add(x[b]).rotate_left(13);
        x[a] ^= x[d].wrapping_add(x[c]).rotate_left(18);
    }
    block.iter_mut().zip(x).for_each(|(word, mixed)| *word = word.wrapping_add(mixed));
}

fn block_mix(target: &mut [SalsaBlock], source: &[SalsaBlock]) {
    let Some(mut x) = source.last().copied() else { return };
    for (index, block) in source.iter().enumerate() {
        xor_into(&mut x, block);
        salsa20_8(&mut x);
        target[index / 2 + index % 2 * source.len() / 2] = x;
    }
}

/// RFC 7914's ROMix.
#[unsafe(no_mangle)]
pub extern "C" fn scrypt_mix(data: Str, cost: i64) -> Value {
    let (size, cost) = (data.len() as usize / 64, cost as usize);
    let Some(work) = heap::scratch::<SalsaBlock>(size.saturating_mul(cost + 2)) else { return Value::UNBOUND };
    let (table, rest) = work.split_at_mut(size * cost);
    let (x, spare) = rest.split_at_mut(size);
    for (word, &bytes) in x.as_flattened_mut().iter_mut().zip(data.raw().as_chunks().0) {
        *word = u32::from_le_bytes(bytes);
    }
    for row in table.chunks_exact_mut(size) {
        row.copy_from_slice(x);
        block_mix(x, row);
    }
    for _ in 0..cost {
        let row = x[size - 1][0] as usize & (cost - 1);
        spare.copy_from_slice(&table[row * size..][..size]);
        xor_into(spare.as_flattened_mut(), x.as_flattened());
        block_mix(x, spare);
    }
    new_bytes(crate::memory::slice(crate::memory::address_of(x), data.len()))
}
