//! Reads a pattern: tokens, names, numbers and escapes.

use super::program::{op, set};
use super::{Compiler, Failed, Fault, Span, Step, flag};

/// A token is a character, with this bit if a backslash comes before it.
pub const ESCAPED: u32 = 1 << 24;
pub const END: u32 = 1 << 25;

const BACKSLASH: u32 = b'\\' as u32;

/// What an escape stands for.
#[derive(Clone, Copy)]
pub enum Member {
    Character(u32),
    /// A bit of `set::CLASSES`.
    Class(u32),
}

/// The token as a byte to match on; 0 if it is no plain Latin-1 character.
pub fn byte_of(token: u32) -> u8 {
    u8::try_from(token).unwrap_or(0)
}

impl Compiler<'_> {
    #[inline(never)]
    pub(super) fn peek(&self) -> u32 {
        match self.source.pattern.get(self.at as usize..) {
            Some([BACKSLASH, point, ..]) => point | ESCAPED,
            Some([point, ..]) => *point,
            _ => END,
        }
    }

    #[inline(never)]
    pub(super) fn advance(&mut self) -> u32 {
        let token = self.peek();
        self.at += u32::from(token != END) + u32::from(token & ESCAPED != 0);
        token
    }

    #[inline(never)]
    pub(super) fn accept(&mut self, byte: u8) -> bool {
        let found = self.peek() == u32::from(byte);
        self.at += u32::from(found);
        found
    }

    /// Appends at most `limit` digits to a value, which saturates.
    #[inline(never)]
    pub(super) fn digits(&mut self, mut value: u32, base: u32, limit: u32) -> u32 {
        for _ in 0..limit {
            let digit = match byte_of(self.peek()) {
                digit @ b'0'..=b'9' => digit - b'0',
                letter @ (b'a'..=b'f' | b'A'..=b'F') => (letter | 0x20) - b'a' + 10,
                _ => break,
            };
            if u32::from(digit) >= base {
                break;
            }
            value = value.saturating_mul(base).saturating_add(digit.into());
            self.at += 1;
        }
        value
    }

    /// Reads through the terminator. Later errors quote the name.
    pub(super) fn name_until(&mut self, terminator: u8) -> Step<Span> {
        let start = self.at;
        let mut is_terminated = false;
        while !is_terminated && self.peek() != END {
            is_terminated = self.advance() == u32::from(terminator);
        }
        let name = Span { start, stop: self.at - u32::from(is_terminated) };
        self.error.quoted = name;
        let message = match terminator {
            b'}' if name.stop == start => "missing character name",
            _ if name.stop == start => "missing group name",
            _ if is_terminated => return Ok(name),
            b'}' => "missing }, unterminated name",
            b'>' => "missing >, unterminated name",
            _ => "missing ), unterminated name",
        };
        Err(self.fail(message, start))
    }

    /// An escape outside a set. The letter has been read.
    pub(super) fn escape(&mut self, letter: u32, start: u32) -> Step {
        match byte_of(letter) {
            b'A' => self.anchor(op::TEXT_START),
            b'Z' | b'z' => self.anchor(op::TEXT_END),
            b'b' => self.anchor(op::BOUNDARY),
            b'B' => self.anchor(op::NOT_BOUNDARY),
            b'1'..=b'9' if !self.has_three_octal_digits(start + 1) => {
                let number = self.digits(letter - u32::from(b'0'), 10, 1);
                if number >= self.groups {
                    return Err(self.fail_quoting("invalid group reference %d", start + 1));
                }
                self.reference(number, start)?;
            }
            _ => match self.escaped_member(letter, start)? {
                Member::Character(point) => self.literal(point),
                class => self.single_member(class),
            },
        }
        Ok(())
    }

    fn has_three_octal_digits(&self, start: u32) -> bool {
        let digits = self.source.pattern.get(start as usize..start as usize + 3);
        digits.is_some_and(|digits| digits.iter().all(|&digit| matches!(byte_of(digit), b'0'..=b'7')))
    }

    pub(super) fn escaped_member(&mut self, letter: u32, start: u32) -> Step<Member> {
        let is_text = !self.has(flag::BYTES);
        let class = |bit: u32| Ok(Member::Class(if letter & 0x20 == 0 { bit << 1 } else { bit }));
        Ok(Member::Character(match byte_of(letter) {
            b'd' | b'D' => return class(set::DIGIT),
            b's' | b'S' => return class(set::SPACE),
            b'w' | b'W' => return class(set::WORD),
            b'a' => 7,
            b'b' => 8,
            b't' => 9,
            b'n' => 10,
            b'v' => 11,
            b'f' => 12,
            b'r' => 13,
            b'x' => self.hexadecimal(2, start)?,
            b'u' if is_text => self.hexadecimal(4, start)?,
            b'U' if is_text => self.hexadecimal(8, start)?,
            b'N' if is_text => self.named_character(start)?,
            b'0'..=b'7' => match self.digits(letter - u32::from(b'0'), 8, 2) {
                point @ ..=0o377 => point,
                _ => return Err(self.fail_quoting("octal escape value %s outside of range 0-0o377", start)),
            },
            other if other.is_ascii_alphanumeric() => return Err(self.bad_escape(start)),
            _ => letter,
        }))
    }

    fn bad_escape(&mut self, start: u32) -> Failed {
        self.fail_quoting("bad escape %s", start)
    }

    fn hexadecimal(&mut self, count: u32, start: u32) -> Step<u32> {
        let point = self.digits(0, 16, count);
        if self.at != start + 2 + count {
            return Err(self.fail_quoting("incomplete escape %s", start));
        }
        if point > u32::from(char::MAX) { Err(self.bad_escape(start)) } else { Ok(point) }
    }

    fn named_character(&mut self, start: u32) -> Step<u32> {
        if !self.accept(b'{') {
            return Err(self.fail("missing {", self.at));
        }
        self.name_until(b'}')?;
        let Some((&point, rest)) = self.source.named.split_first() else {
            self.error.position = start;
            return Err(self.fail_as(Fault::Name, "undefined character name %r"));
        };
        self.source.named = rest;
        Ok(point)
    }
}
