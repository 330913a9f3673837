//! CRC-32 and Adler-32.

use crate::memory::{self, Global};
use crate::text::Str;

/// Filled on first use, so that it takes no room in a module.
static CRC_TABLES: Global<[[u32; 256]; 4]> = Global::new([[0; _]; _]);

#[unsafe(no_mangle)]
pub extern "C" fn checksum_crc32(data: Str, start: i64) -> i64 {
    let tables = &mut memory::slice_mut::<[[u32; 256]; 4]>(CRC_TABLES.address(), 1)[0];
    if tables[0][1] == 0 {
        for byte in 0..256 {
            let mut crc = byte as u32;
            for table in tables.iter_mut() {
                crc = (0..8).fold(crc, |crc, _| crc >> 1 ^ (crc & 1).wrapping_neg() & 0xedb8_8320);
                table[byte] = crc;
            }
        }
    }
    let look = |table: usize, byte: u32| tables[table][byte as usize & 255];
    let (words, rest) = data.raw().as_chunks();
    let mut crc = !(start as u32);
    for &word in words {
        crc ^= u32::from_le_bytes(word);
        crc = look(3, crc) ^ look(2, crc >> 8) ^ look(1, crc >> 16) ^ look(0, crc >> 24);
    }
    (!rest.iter().fold(crc, |crc, &byte| look(0, crc ^ u32::from(byte)) ^ crc >> 8)).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn checksum_adler32(data: Str, start: i64) -> i64 {
    const MODULUS: u32 = 65_521;
    /// The most bytes after which the sums still fit.
    const RUN: usize = 5552;
    let (mut low, mut high) = ((start as u32 & 0xffff) % MODULUS, (start as u32 >> 16) % MODULUS);
    for run in data.raw().chunks(RUN) {
        for &byte in run {
            low += u32::from(byte);
            high += low;
        }
        (low, high) = (low % MODULUS, high % MODULUS);
    }
    (high << 16 | low).into()
}
