//! The Mersenne Twister, MT19937 (Matsumoto and Nishimura, 1998), with its seeding of 2002.

use super::{new_state, state_of};
use crate::text::Str;
use crate::value::Value;

const WORDS: usize = 624;
const MIDDLE: usize = 397;

/// `_random` reads and writes this as 625 words.
#[repr(C)]
struct Twister {
    words: [u32; WORDS],
    used: u32,
}

impl Twister {
    #[inline(never)]
    fn refill(&mut self) {
        let twist = |word: u32, next: u32, far: u32| {
            far ^ (word & 0x8000_0000 | next & 0x7fff_ffff) >> 1 ^ (next & 1).wrapping_neg() & 0x9908_b0df
        };
        let words = &mut self.words;
        for index in 0..WORDS - MIDDLE {
            words[index] = twist(words[index], words[index + 1], words[index + MIDDLE]);
        }
        for index in WORDS - MIDDLE..WORDS - 1 {
            words[index] = twist(words[index], words[index + 1], words[index + MIDDLE - WORDS]);
        }
        words[WORDS - 1] = twist(words[WORDS - 1], words[0], words[MIDDLE - 1]);
    }

    #[inline(always)]
    fn next(&mut self) -> u32 {
        let mut index = self.used as usize;
        if index >= WORDS {
            self.refill();
            index = 0;
        }
        self.used = index as u32 + 1;
        let mut word = self.words[index];
        word ^= word >> 11;
        word ^= word << 7 & 0x9d2c_5680;
        word ^= word << 15 & 0xefc6_0000;
        word ^ word >> 18
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn twister_new(key: Str) -> Value {
    let Some(store) = new_state::<Twister>() else { return Value::UNBOUND };
    let Twister { words, used } = state_of(store);
    *used = WORDS as u32;
    let spread = |word: u32, factor: u32| (word ^ word >> 30).wrapping_mul(factor);
    words[0] = 19_650_218;
    for index in 1..WORDS {
        words[index] = spread(words[index - 1], 1_812_433_253).wrapping_add(index as u32);
    }
    let key = key.raw().as_chunks::<4>().0;
    let keyed_steps = WORDS.max(key.len());
    let mut parts = key.iter().zip(0..).cycle().take(keyed_steps);
    for step in 0..keyed_steps + WORDS - 1 {
        let index = step % (WORDS - 1) + 1;
        words[index] = match parts.next() {
            Some((&part, place)) => (words[index] ^ spread(words[index - 1], 1_664_525))
                .wrapping_add(u32::from_le_bytes(part))
                .wrapping_add(place),
            None => (words[index] ^ spread(words[index - 1], 1_566_083_941)).wrapping_sub(index as u32),
        };
        if index == WORDS - 1 {
            words[0] = words[index];
        }
    }
    words[0] = 0x8000_0000;
    store.bytes_value()
}

#[unsafe(no_mangle)]
pub extern "C" fn twister_bits(state: Str, count: i64) -> i64 {
    (state_of::<Twister>(state).next() >> (32 - count)).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn twister_float(state: Str) -> f64 {
    let twister: &mut Twister = state_of(state);
    let bits = i64::from(twister.next() >> 5) << 26 | i64::from(twister.next() >> 6);
    bits as f64 / (1_u64 << 53) as f64
}
