//! The format of a compiled pattern: `u32` words, which only the build that wrote them reads.
//!
//! An op's first word has its code in the low byte and an argument above. Jumps are relative to that word.
//! Registers hold positions and counts: register 0 is the last group closed, and group `n` has `2n` and `2n + 1`.
//!
//! A guard is a set of 128 bits, of which the last stands for every character from 127 up. The code that it
//! guards fails unless the next character is in it, or the text is at its end.

pub mod header {
    /// 0 in a program. The primitive reports errors in the same form, with a `Fault` here.
    pub const STATUS: usize = 0;
    pub const FLAGS: usize = 1;
    pub const GROUPS: usize = 2;
    /// Where the code ends. A group number, and the start and end of its name in the pattern, follow for each name.
    pub const NAMES: usize = 3;
    pub const REGISTERS: usize = 4;
    /// The place of a set, or 0. If no match starts at a character of the set, none starts in the run that follows.
    pub const LEADING_SET: usize = 5;
    pub const GUARD: usize = 6;
    pub const SIZE: usize = GUARD + super::GUARD_WORDS;
}

pub mod op {
    pub const MATCH: u32 = 0;
    pub const FAIL: u32 = 1;
    pub const CHARACTER: u32 = 2;
    /// The argument is its length; see `set`.
    pub const SET: u32 = 3;
    /// Repeats the `SET` that follows; see `run`. The argument is a `Greed`.
    pub const RUN: u32 = 4;
    pub const JUMP: u32 = 5;
    /// Goes on, and jumps if that fails. A guard for going on follows.
    pub const TRY_NEXT: u32 = 6;
    /// Jumps, and goes on if that fails. A guard for the jump follows.
    pub const TRY_JUMP: u32 = 7;
    /// Stores the position in a group's register.
    pub const MARK: u32 = 8;
    /// Clears a loop's two registers: its count, and where its last optional round began.
    pub const RESET: u32 = 9;
    /// Chooses between the `ROUND` that follows and the jump; see `counted`.
    pub const LOOP: u32 = 10;
    pub const ROUND: u32 = 11;
    /// Stores the height of the stack and the position, in two registers.
    pub const ENTER: u32 = 12;
    /// Drops the choices made since the `ENTER`.
    pub const CUT: u32 = 13;
    /// Goes back to the position of the `ENTER`.
    pub const REWIND: u32 = 14;
    /// Steps back by the count in the next word.
    pub const BACK: u32 = 15;
    /// Matches a group's text again. The next word holds `set::FOLDS` and `set::UNICODE`.
    pub const REFERENCE: u32 = 16;
    /// Jumps unless the group in the next word has matched.
    pub const IF_GROUP: u32 = 17;
    /// The anchors. The argument is 1 if words are Unicode's.
    pub const TEXT_START: u32 = 18;
    pub const TEXT_END: u32 = 19;
    pub const LINE_START: u32 = 20;
    pub const LINE_END: u32 = 21;
    pub const LAST_LINE_END: u32 = 22;
    pub const BOUNDARY: u32 = 23;
    pub const NOT_BOUNDARY: u32 = 24;
}

/// The words of a `SET`.
pub mod set {
    /// 128 bits, which decide for ASCII.
    pub const BITMAP: usize = 1;
    /// This and the ranges decide for the other characters.
    pub const TRAITS: usize = 5;
    /// Pairs of a first and a last character.
    pub const RANGES: usize = 6;

    /// Each class is followed by the bit of its complement.
    pub const DIGIT: u32 = 1;
    pub const SPACE: u32 = 4;
    pub const WORD: u32 = 16;
    pub const CLASSES: u32 = 63;
    pub const NEGATED: u32 = 64;
    pub const FOLDS: u32 = 128;
    pub const UNICODE: u32 = 256;
}

/// The words of a `RUN`.
pub mod run {
    pub const LEAST: usize = 1;
    pub const MOST: usize = 2;
    /// For what follows the set.
    pub const GUARD: usize = 3;
    pub const SET: usize = GUARD + super::GUARD_WORDS;
}

/// The words of a `LOOP`.
pub mod counted {
    pub const LEAST: usize = 1;
    pub const MOST: usize = 2;
    pub const GREED: usize = 3;
    pub const ROUND: usize = 4;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Greed {
    Greedy,
    Lazy,
    Possessive,
}

pub const GUARD_WORDS: usize = 4;
pub const UNLIMITED: u32 = u32::MAX;
/// Jumps and registers fit an argument, with room for one more token.
pub const MOST_WORDS: usize = (1 << 23) - 64;

/// The ASCII characters of `\d`, `\s` and `\w`.
pub const DIGITS: u128 = 0x3ff << b'0';
pub const SPACES: u128 = 0x1f << b'\t' | 1 << b' ';
pub const WORDS: u128 = DIGITS | LETTERS << b'A' | 1 << b'_' | LETTERS << b'a';
pub const LETTERS: u128 = (1 << 26) - 1;

#[inline(always)]
pub const fn word(op: u32, argument: u32) -> u32 {
    argument << 8 | op
}

#[inline(always)]
pub const fn op_of(word: u32) -> u32 {
    word & 0xff
}

#[inline(always)]
pub const fn argument_of(word: u32) -> u32 {
    word >> 8
}

/// Where the op at `place` jumps to.
#[inline(always)]
pub const fn target_of(word: u32, place: usize) -> usize {
    place.wrapping_add_signed((word as i32 >> 8) as isize)
}

/// The bitmap or guard that these words start with.
#[inline(never)]
pub fn bits(words: &[u32]) -> u128 {
    words[..GUARD_WORDS].iter().rev().fold(0, |bits, &word| bits << 32 | u128::from(word))
}

#[inline(never)]
pub fn set_bits(words: &mut [u32], mut bits: u128) {
    for word in &mut words[..GUARD_WORDS] {
        *word = bits as u32;
        bits >>= 32;
    }
}
