//! Everything that matches one character.

use super::program::{self, DIGITS, LETTERS, SPACES, WORDS, op, set};
use super::tokens::{END, ESCAPED, Member, byte_of};
use super::{Compiler, Item, Step, Width, flag};

/// The only characters beyond ASCII that equal an ASCII letter when case is ignored.
const ASCII_LOOKALIKES: [(u32, u8); 4] = [(0x130, b'i'), (0x131, b'i'), (0x17f, b's'), (0x212a, b'k')];
/// `str.isspace` also takes the four information separators.
const SEPARATORS: u128 = 0xf << 0x1c;

impl Compiler<'_> {
    pub(super) fn literal(&mut self, point: u32) {
        let may_have_case = if point < 0x80 { byte_of(point).is_ascii_alphabetic() } else { self.is_unicode() };
        if self.has(flag::IGNORECASE) && may_have_case {
            return self.single_member(Member::Character(point));
        }
        self.begin_item(Item::Repeatable, Width::ONE);
        self.emit(op::CHARACTER, point);
    }

    pub(super) fn single_member(&mut self, member: Member) {
        self.begin_set();
        self.add_member(member);
        self.end_set(false, self.has(flag::IGNORECASE));
    }

    pub(super) fn any_character(&mut self) {
        self.begin_set();
        if !self.has(flag::DOTALL) {
            self.add_range(0x0a, 0x0a);
        }
        self.end_set(true, false);
    }

    /// Rewrites the last item, a `CHARACTER`, as a `SET`.
    pub(super) fn widen_character(&mut self) {
        let point = program::argument_of(self.code[self.item_start]);
        (self.length, self.item_width) = (self.item_start, Width::ZERO);
        self.begin_set();
        self.add_range(point, point);
        self.end_set(false, false);
    }

    pub(super) fn bracketed_set(&mut self, start: u32) -> Step {
        self.begin_set();
        let is_negated = self.accept(b'^');
        let first = self.at;
        while self.at == first || !self.accept(b']') {
            self.reserve()?;
            let low_start = self.at;
            let low = self.set_member(start)?;
            let dash = self.at;
            if !self.accept(b'-') || self.peek() == u32::from(b']') {
                self.at = dash;
                self.add_member(low);
                continue;
            }
            match (low, self.set_member(start)?) {
                (Member::Character(low), Member::Character(high)) if low <= high => self.add_range(low, high),
                _ => {
                    // CPython quotes, and steps back by, only the first token of each end.
                    let token_length = |at: u32| 1 + u32::from(self.source.pattern[at as usize] == u32::from(b'\\'));
                    let (low_length, high_length) = (token_length(low_start), token_length(dash + 1));
                    self.error.quoted = super::Span { start: low_start, stop: low_start + low_length };
                    self.error.numbers = [dash, dash + 1 + high_length];
                    return Err(self.fail("bad character range %s%t", self.at - low_length - 1 - high_length));
                }
            }
        }
        self.end_set(is_negated, self.has(flag::IGNORECASE));
        Ok(())
    }

    fn set_member(&mut self, set_start: u32) -> Step<Member> {
        let start = self.at;
        match self.advance() {
            END => Err(self.fail("unterminated character set", set_start)),
            token if token & ESCAPED != 0 => self.escaped_member(token ^ ESCAPED, start),
            point => Ok(Member::Character(point)),
        }
    }

    fn begin_set(&mut self) {
        self.begin_item(Item::Repeatable, Width::ONE);
        self.extend(&[0; set::RANGES]);
    }

    fn add_member(&mut self, member: Member) {
        match member {
            Member::Character(point) => self.add_range(point, point),
            Member::Class(bit) => self.code[self.item_start + set::TRAITS] |= bit,
        }
    }

    #[inline(never)]
    fn add_range(&mut self, low: u32, high: u32) {
        for point in low..(high + 1).min(0x80) {
            self.code[self.item_start + set::BITMAP + point as usize / 32] |= 1 << (point % 32);
        }
        if high >= 0x80 {
            self.extend(&[low, high]);
        }
    }

    #[inline(never)]
    fn end_set(&mut self, is_negated: bool, folds: bool) {
        let is_unicode = self.is_unicode();
        let (words, ranges) = self.code[self.item_start..self.length].split_at_mut(set::RANGES);
        let mut bitmap = program::bits(&words[set::BITMAP..]);
        if folds {
            let mut letters = ((bitmap >> b'A' | bitmap >> b'a') & LETTERS) as u32;
            for (point, letter) in ASCII_LOOKALIKES {
                if is_unicode && ranges.chunks_exact(2).any(|range| range[0] <= point && point <= range[1]) {
                    letters |= 1 << (letter - b'a');
                }
            }
            bitmap |= u128::from(letters) << b'A' | u128::from(letters) << b'a';
        }
        let mut classes = words[set::TRAITS];
        for members in [DIGITS, if is_unicode { SPACES | SEPARATORS } else { SPACES }, WORDS] {
            bitmap |= if classes & 1 != 0 { members } else { 0 } | if classes & 2 != 0 { !members } else { 0 };
            classes >>= 2;
        }
        program::set_bits(&mut words[set::BITMAP..], if is_negated { !bitmap } else { bitmap });
        words[set::TRAITS] |= (u32::from(is_negated) * set::NEGATED)
            | (u32::from(folds && is_unicode) * set::FOLDS)
            | (u32::from(is_unicode) * set::UNICODE);
        words[0] = program::word(op::SET, (set::RANGES + ranges.len()) as u32);
    }
}
