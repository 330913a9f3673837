//! Finds matches with hash chains. Every limit and tie-break is zlib's, since each shows in the output.

use super::blocks::{Output, Token, write_block};
use super::{MAX_MATCH, MIN_MATCH};
use crate::data::{new_state, state_of};
use crate::memory;
use crate::text::Str;
use crate::value::Value;

const MIN_LOOKAHEAD: usize = MAX_MATCH + MIN_MATCH + 1;
/// A shortest match that is further back than this costs more than its literals.
const TOO_FAR: usize = 4096;
const FIRST_LAZY_LEVEL: usize = 4;

const FILTERED: usize = 1;
const HUFFMAN_ONLY: usize = 2;
const RUNS_ONLY: usize = 3;
const FIXED: usize = 4;

const NO_FLUSH: i64 = 0;
const PARTIAL_FLUSH: i64 = 1;
const SYNC_FLUSH: i64 = 2;
const FULL_FLUSH: i64 = 3;
const FINISH: i64 = 4;

/// By level: the match length that quarters the search, the one that ends lazy matching or indexing,
/// the one that ends the search, and the links to follow.
const EFFORTS: [[u16; 4]; 9] = [
    [4, 4, 8, 4],
    [4, 5, 16, 8],
    [4, 6, 32, 32],
    [4, 4, 16, 16],
    [8, 16, 32, 32],
    [8, 16, 128, 128],
    [8, 32, 128, 256],
    [32, 128, 258, 1024],
    [32, 258, 258, 4096],
];

struct Deflater {
    level: usize,
    strategy: usize,
    effort: [u16; 4],
    /// Half of the part of `window` that is in use.
    reach: usize,
    hash_bits: usize,
    position: usize,
    lookahead: usize,
    /// The bytes before `position` that are not in the chains yet.
    unindexed: usize,
    /// Negative once it has left the window.
    block_start: isize,
    match_start: usize,
    match_length: usize,
    /// Whether the byte before `position` is waiting to see if a better match follows it.
    waiting: bool,
    bits: u32,
    bit_count: u32,
    token_count: usize,
    tokens: [Token; 1 << 15],
    heads: [u16; 1 << 16],
    links: [u16; 1 << 15],
    window: [u8; (1 << 16) + MIN_LOOKAHEAD + 8],
}

impl Deflater {
    /// Adds a place to its chain, and gives the one that was first.
    #[inline(always)]
    fn index(&mut self, place: usize) -> usize {
        let shift = self.hash_bits.div_ceil(3);
        let byte = |offset: usize| usize::from(self.window[(place & 0xffff) + offset]);
        let hash = ((byte(0) << shift ^ byte(1)) << shift ^ byte(2)) & ((1 << self.hash_bits) - 1);
        let first = core::mem::replace(&mut self.heads[hash & 0xffff], place as u16);
        self.links[place & (self.reach - 1) & 0x7fff] = first;
        first.into()
    }

    fn fill(&mut self, input: &mut &[u8]) {
        let reach = self.reach;
        loop {
            if self.position >= 2 * reach - MIN_LOOKAHEAD {
                self.window.copy_within(reach..self.position + self.lookahead, 0);
                self.match_start = self.match_start.wrapping_sub(reach);
                self.position -= reach;
                self.block_start -= reach as isize;
                self.unindexed = self.unindexed.min(self.position);
                for place in self.heads[..1 << self.hash_bits].iter_mut().chain(&mut self.links[..reach]) {
                    *place = place.saturating_sub(reach as u16);
                }
            }
            let end = self.position + self.lookahead;
            let (taken, rest) = input.split_at(input.len().min(2 * reach - end));
            self.window[end..end + taken.len()].copy_from_slice(taken);
            self.lookahead += taken.len();
            *input = rest;
            while self.unindexed > 0 && self.lookahead + self.unindexed >= MIN_MATCH {
                self.index(self.position - self.unindexed);
                self.unindexed -= 1;
            }
            if self.lookahead >= MIN_LOOKAHEAD || input.is_empty() {
                return;
            }
        }
    }

    #[inline(always)]
    fn word(&self, place: usize) -> u64 {
        self.window[place..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes))
    }

    #[inline(always)]
    fn common_length(&self, earlier: usize) -> usize {
        let mut length = 0;
        while length < MAX_MATCH {
            let difference = self.word(earlier + length) ^ self.word(self.position + length);
            length += difference.trailing_zeros() as usize / 8;
            if difference != 0 {
                break;
            }
        }
        length.min(MAX_MATCH)
    }

    fn longest_match(&mut self, mut candidate: usize, mut best: usize) -> usize {
        let [good, _, enough, links] = self.effort.map(usize::from);
        let oldest = self.position.saturating_sub(self.reach - MIN_LOOKAHEAD);
        for _ in 0..if best >= good { links / 4 } else { links } {
            if self.window[candidate + best] == self.window[self.position + best] {
                let length = self.common_length(candidate);
                if length > best {
                    (self.match_start, best) = (candidate, length);
                    if length >= enough.min(self.lookahead) {
                        break;
                    }
                }
            }
            candidate = self.links[candidate & (self.reach - 1) & 0x7fff].into();
            if candidate <= oldest {
                break;
            }
        }
        best.min(self.lookahead)
    }

    /// Indexes the current place, and gives the first in its chain if that is in reach.
    fn candidate(&mut self) -> Option<usize> {
        let first = if self.lookahead >= MIN_MATCH { self.index(self.position) } else { 0 };
        (first != 0 && self.position - first <= self.reach - MIN_LOOKAHEAD).then_some(first)
    }

    fn push(&mut self, distance: usize, byte: usize) {
        self.tokens[self.token_count & 0x7fff] = (distance << 8 | byte) as Token;
        self.token_count += 1;
    }

    fn advance(&mut self, count: usize) {
        self.position += count;
        self.lookahead -= count;
    }

    /// Passes over the rest of a match, of which the current place is already in its chain.
    fn index_and_advance(&mut self, count: usize) {
        for offset in 1..count.min(self.lookahead.saturating_sub(MIN_MATCH - 1)) {
            self.index(self.position + offset);
        }
        self.advance(count);
    }

    fn step_greedily(&mut self) {
        let length = match self.strategy {
            HUFFMAN_ONLY => 0,
            RUNS_ONLY if self.position == 0 => 0,
            RUNS_ONLY => {
                self.match_start = self.position - 1;
                self.common_length(self.match_start).min(self.lookahead)
            }
            _ => self.candidate().map_or(0, |first| self.longest_match(first, MIN_MATCH - 1)),
        };
        if length < MIN_MATCH {
            self.push(0, self.window[self.position].into());
            return self.advance(1);
        }
        self.push(self.position - self.match_start, length - MIN_MATCH);
        if length <= self.effort[1].into() && self.lookahead - length >= MIN_MATCH {
            self.index_and_advance(length);
        } else {
            self.advance(length);
        }
    }

    fn step_lazily(&mut self) {
        let (earlier_start, earlier_length) = (self.match_start, self.match_length.max(MIN_MATCH - 1));
        self.match_length = 0;
        if let Some(first) = self.candidate().filter(|_| earlier_length < self.effort[1].into()) {
            let length = self.longest_match(first, earlier_length);
            let is_poor = length <= 5 && self.strategy == FILTERED
                || length == MIN_MATCH && self.position.wrapping_sub(self.match_start) > TOO_FAR;
            self.match_length = if is_poor { 0 } else { length };
        }
        if earlier_length >= MIN_MATCH && self.match_length <= earlier_length {
            self.push((self.position - 1).wrapping_sub(earlier_start), earlier_length - MIN_MATCH);
            self.index_and_advance(earlier_length - 1);
            (self.waiting, self.match_length) = (false, 0);
        } else {
            self.push_waiting();
            self.waiting = true;
            self.advance(1);
        }
    }

    fn push_waiting(&mut self) {
        if core::mem::take(&mut self.waiting) {
            self.push(0, self.window[self.position - 1].into());
        }
    }

    fn end_block(&mut self, out: &mut Output, last: bool) {
        let end = self.position - usize::from(self.waiting);
        let source = usize::try_from(self.block_start).ok().map(|start| &self.window[start..end]);
        write_block(out, &self.tokens[..self.token_count], source, last, self.strategy == FIXED);
        (self.block_start, self.token_count) = (end as isize, 0);
    }

    fn run(&mut self, mut input: &[u8], out: &mut Output, flush: i64) {
        let is_lazy = self.level >= FIRST_LAZY_LEVEL && !matches!(self.strategy, HUFFMAN_ONLY | RUNS_ONLY);
        let wanted = match self.strategy {
            HUFFMAN_ONLY => 1,
            RUNS_ONLY => MAX_MATCH + 1,
            _ => MIN_LOOKAHEAD,
        };
        loop {
            if self.lookahead < wanted {
                self.fill(&mut input);
                if self.lookahead < wanted && flush == NO_FLUSH {
                    return;
                }
                if self.lookahead == 0 {
                    break;
                }
            }
            if is_lazy {
                self.step_lazily()
            } else {
                self.step_greedily()
            }
            if self.token_count == (1 << (self.hash_bits - 1)) - 1 {
                self.end_block(out, false);
            }
        }
        self.push_waiting();
        self.unindexed = self.position.min(MIN_MATCH - 1);
        if flush == FINISH || self.token_count != 0 {
            self.end_block(out, flush == FINISH);
        }
        match flush {
            FINISH => out.align(),
            // An empty block with the fixed code.
            PARTIAL_FLUSH => out.put(2, 10),
            SYNC_FLUSH | FULL_FLUSH => out.stored_block(&[], false),
            _ => {}
        }
        if flush == FULL_FLUSH {
            self.heads.fill(0);
            (self.position, self.block_start, self.unindexed) = (0, 0, 0);
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn deflate_new(level: i64, window_bits: i64, memory_level: i64, strategy: i64, known: Str) -> Value {
    let Some(store) = new_state::<Deflater>() else { return Value::UNBOUND };
    let state: &mut Deflater = state_of(store);
    (state.level, state.strategy, state.effort) = (level as usize, strategy as usize, EFFORTS[level as usize - 1]);
    (state.reach, state.hash_bits) = (1 << window_bits, memory_level as usize + 7);
    let known = &known.raw()[known.raw().len().saturating_sub(state.reach)..];
    state.window[..known.len()].copy_from_slice(known);
    (state.position, state.block_start, state.unindexed) = (known.len(), known.len() as isize, known.len());
    store.bytes_value()
}

/// No block is longer than it is with the fixed code: 31 bits for a match, and 9 for a literal.
#[unsafe(no_mangle)]
pub extern "C" fn deflate_bound(store: Str, count: i64) -> i64 {
    let state: &mut Deflater = state_of(store);
    (count + state.lookahead as i64) * 3 / 2 + state.token_count as i64 * 4 + 64
}

#[unsafe(no_mangle)]
pub extern "C" fn deflate_run(store: Str, data: Str, flush: i64, target: Str) -> i64 {
    let state: &mut Deflater = state_of(store);
    let bytes = memory::slice_mut(target.data(), target.len());
    let mut out = Output { bytes, written: 0, bits: state.bits, bit_count: state.bit_count };
    state.run(data.raw(), &mut out, flush);
    (state.bits, state.bit_count) = (out.bits, out.bit_count);
    out.written as i64
}
