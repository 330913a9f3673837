//! Parentheses of every kind, alternatives, inline flags and references to groups.

use super::program::{self, op, set, word};
use super::tokens::{END, byte_of};
use super::{Capture, Compiler, Failed, Item, Level, Span, Step, Width, flag};
use crate::text::unicode;

/// CPython's `MAXGROUPS`.
const MOST_GROUPS: u32 = (1 << 30) - 1;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Plain,
    Capture,
    Atomic,
    Look {
        behind: bool,
        negated: bool,
        /// Whether this look-behind is inside no other.
        outermost: bool,
    },
    Conditional,
}

fn flag_of(token: u32) -> u32 {
    match byte_of(token) {
        b'i' => flag::IGNORECASE,
        b'L' => flag::LOCALE,
        b'm' => flag::MULTILINE,
        b's' => flag::DOTALL,
        b'u' => flag::UNICODE,
        b'x' => flag::VERBOSE,
        b'a' => flag::ASCII,
        _ => 0,
    }
}

impl Compiler<'_> {
    pub(super) fn open_group(&mut self, start: u32) -> Step {
        if !self.accept(b'?') {
            self.open_capture(start, Span::default());
            return Ok(());
        }
        let token = self.advance();
        match byte_of(token) {
            b':' => self.descend(Kind::Plain, start, 0, &[]),
            b'>' => {
                let register = self.new_registers();
                self.descend(Kind::Atomic, start, register, &[word(op::ENTER, register)]);
            }
            b'=' | b'!' => self.open_look(start, false, token),
            b'<' => match self.advance() {
                token @ (0x3d | 0x21) => self.open_look(start, true, token),
                token => return Err(self.unknown_extension(token, start)),
            },
            b'P' => self.named_extension(start)?,
            b'(' => self.open_conditional(start)?,
            b'#' => {
                while !self.accept(b')') {
                    if self.advance() == END {
                        return Err(self.fail("missing ), unterminated comment", start));
                    }
                }
            }
            byte if byte == b'-' || flag_of(token) != 0 => self.inline_flags(token, start)?,
            _ => return Err(self.unknown_extension(token, start)),
        }
        Ok(())
    }

    fn unknown_extension(&mut self, token: u32, start: u32) -> Failed {
        if token == END {
            return self.fail("unexpected end of pattern", self.at);
        }
        self.fail_quoting("unknown extension %s", start + 1)
    }

    #[inline(never)]
    fn descend(&mut self, kind: Kind, opened_at: u32, number: u32, opening: &[u32]) {
        self.begin_item(Item::Nothing, Width::ZERO);
        self.outer[self.depth] = self.level;
        self.depth += 1;
        let start = self.length;
        self.extend(opening);
        let flags = self.level.flags;
        self.level = Level { kind, flags, opened_at, number, start, branch: self.length, ..Level::default() };
    }

    fn open_capture(&mut self, start: u32, name: Span) {
        let number = self.groups;
        self.groups += 1;
        self.captures[number as usize] = Capture { name, ..Capture::default() };
        self.descend(Kind::Capture, start, number, &[word(op::MARK, 2 * number)]);
    }

    fn open_look(&mut self, start: u32, behind: bool, sign: u32) {
        let (negated, register) = (sign == u32::from(b'!'), self.new_registers());
        let outermost = behind && self.groups_before_behind == 0;
        if outermost {
            self.groups_before_behind = self.groups;
        }
        self.descend(Kind::Look { behind, negated, outermost }, start, register, &[word(op::ENTER, register)]);
        if negated {
            self.extend(&[op::TRY_NEXT, 0, 0, 0, 0]);
        }
        self.level.branch = self.length;
    }

    /// After `(?P`.
    fn named_extension(&mut self, start: u32) -> Step {
        let token = self.advance();
        match byte_of(token) {
            b'<' => {
                let name = self.name_until(b'>')?;
                if let Some(earlier) = self.find_group(name)? {
                    self.error.numbers = [self.groups, earlier];
                    return Err(self.fail("redefinition of group name %r as group %1; was group %2", name.start));
                }
                self.open_capture(start, name);
                Ok(())
            }
            b'=' => {
                let name = self.name_until(b')')?;
                let number = self.known_group(name)?;
                self.reference(number, name.start)
            }
            _ => Err(self.unknown_extension(token, start)),
        }
    }

    /// Also checks that the name is valid.
    fn find_group(&mut self, name: Span) -> Step<Option<u32>> {
        let source = self.source;
        let text = |span: Span| &source.pattern[span.start as usize..span.stop as usize];
        for (index, &point) in text(name).iter().enumerate() {
            let is_valid = match point {
                0x30..=0x39 => index != 0,
                ..0x80 => point == u32::from(b'_') || byte_of(point).is_ascii_alphabetic(),
                _ => !self.has(flag::BYTES) && unicode::is_identifier(point, index == 0),
            };
            if !is_valid {
                return Err(self.fail("bad character in group name %r", name.start));
            }
        }
        Ok((1..self.groups).find(|&number| text(self.captures[number as usize].name).iter().eq(text(name))))
    }

    fn known_group(&mut self, name: Span) -> Step<u32> {
        self.find_group(name)?.ok_or_else(|| self.fail("unknown group name %r", name.start))
    }

    fn is_closed(&self, number: u32) -> bool {
        number < self.groups && self.captures[number as usize].is_closed
    }

    fn check_use_behind(&mut self, number: u32) -> Step {
        match self.groups_before_behind {
            0 => Ok(()),
            _ if !self.is_closed(number) => Err(self.fail("cannot refer to an open group", self.at)),
            first if number < first => Ok(()),
            _ => Err(self.fail("cannot refer to group defined in the same lookbehind subpattern", self.at)),
        }
    }

    pub(super) fn reference(&mut self, number: u32, position: u32) -> Step {
        if !self.is_closed(number) {
            return Err(self.fail("cannot refer to an open group", position));
        }
        self.check_use_behind(number)?;
        self.has_references = true;
        self.begin_item(Item::Repeatable, self.captures[number as usize].width);
        let traits =
            (u32::from(self.has(flag::IGNORECASE)) * set::FOLDS) | (u32::from(self.is_unicode()) * set::UNICODE);
        self.extend(&[word(op::REFERENCE, 2 * number), traits]);
        Ok(())
    }

    fn open_conditional(&mut self, start: u32) -> Step {
        let name = self.name_until(b')')?;
        self.at = name.start;
        let mut number = self.digits(0, 10, u32::MAX);
        let is_number = self.at == name.stop;
        self.at = name.stop + 1;
        if !is_number {
            number = self.known_group(name)?;
        } else if number == 0 {
            return Err(self.fail("bad group number", name.start));
        } else if number >= MOST_GROUPS.min(self.known_groups) {
            return Err(self.fail("invalid group reference %d", name.start));
        }
        self.check_use_behind(number)?;
        self.highest_condition = self.highest_condition.max(number);
        self.has_references = true;
        self.descend(Kind::Conditional, start, 0, &[op::IF_GROUP, 2 * number]);
        Ok(())
    }

    /// The first letter, or the `-`, has been read.
    fn inline_flags(&mut self, mut token: u32, start: u32) -> Step {
        let (mut on, mut off) = (0, 0);
        while flag_of(token) != 0 {
            let flag = flag_of(token);
            on |= flag;
            let message = match flag {
                flag::LOCALE if !self.has(flag::BYTES) => "bad inline flags: cannot use 'L' flag with a str pattern",
                flag::UNICODE if self.has(flag::BYTES) => "bad inline flags: cannot use 'u' flag with a bytes pattern",
                _ if flag & flag::ALPHABETS != 0 && on & flag::ALPHABETS != flag => {
                    "bad inline flags: flags 'a', 'u' and 'L' are incompatible"
                }
                _ => {
                    token = self.flag_or(b")-:", "missing -, : or )")?;
                    continue;
                }
            };
            return Err(self.fail(message, self.at));
        }
        if token == u32::from(b')') {
            if self.depth != 0 || self.level.exits != 0 || self.item != Item::Nothing {
                return Err(self.fail("global flags not at the start of the expression", start));
            }
            self.level.flags |= on;
            return Ok(());
        }
        if token == u32::from(b'-') {
            token = self.flag_or(b"", "missing flag")?;
            while flag_of(token) != 0 {
                if flag_of(token) & flag::ALPHABETS != 0 {
                    return Err(self.fail("bad inline flags: cannot turn off flags 'a', 'u' and 'L'", self.at));
                }
                off |= flag_of(token);
                token = self.flag_or(b":", "missing :")?;
            }
        }
        if on & off != 0 {
            return Err(self.fail("bad inline flags: flag turned on and off", self.at - 1));
        }
        self.descend(Kind::Plain, start, 0, &[]);
        let replaced = if on & flag::ALPHABETS != 0 { flag::ALPHABETS } else { 0 };
        self.level.flags = (self.level.flags & !replaced | on) & !off;
        Ok(())
    }

    fn flag_or(&mut self, others: &[u8], complaint: &'static str) -> Step<u32> {
        let start = self.at;
        let token = self.advance();
        if flag_of(token) != 0 || others.iter().any(|&other| other == byte_of(token)) {
            return Ok(token);
        }
        let is_letter = token <= u32::from(char::MAX) && unicode::is_alpha(token);
        Err(self.fail(if is_letter { "unknown flag" } else { complaint }, start))
    }

    /// Gives the width of all the alternatives so far.
    fn end_alternative(&mut self) -> Width {
        self.begin_item(Item::Nothing, Width::ZERO);
        if self.level.exits == 0 { self.level.width } else { self.level.earlier.or(self.level.width) }
    }

    pub(super) fn next_alternative(&mut self, position: u32) -> Step {
        self.level.earlier = self.end_alternative();
        let Level { kind, start, branch, exits, .. } = self.level;
        if kind != Kind::Conditional {
            self.insert(branch, &[op::TRY_NEXT, 0, 0, 0, 0]);
        } else if exits != 0 {
            return Err(self.fail("conditional backref with more than two branches", position));
        }
        self.level.exits = self.length;
        self.emit(op::JUMP, exits as u32);
        self.aim(if kind == Kind::Conditional { start } else { branch }, self.length);
        (self.level.branch, self.level.width) = (self.length, Width::ZERO);
        Ok(())
    }

    pub(super) fn join_alternatives(&mut self) -> Width {
        let mut exit = self.level.exits;
        while exit != 0 {
            let earlier = program::argument_of(self.code[exit]) as usize;
            self.aim(exit, self.length);
            exit = earlier;
        }
        self.end_alternative()
    }

    pub(super) fn close_group(&mut self) {
        let mut width = self.join_alternatives();
        let Level { kind, number, start, exits, .. } = self.level;
        match kind {
            Kind::Capture => {
                let capture = &mut self.captures[number as usize];
                (capture.width, capture.is_closed) = (width, true);
                self.emit(op::MARK, 2 * number + 1);
            }
            Kind::Atomic => self.emit(op::CUT, number),
            Kind::Conditional if exits == 0 => {
                self.aim(start, self.length);
                width.least = 0;
            }
            Kind::Look { behind, negated, outermost } => {
                if behind {
                    self.step_back(start + if negated { 2 + program::GUARD_WORDS } else { 1 }, width);
                }
                if outermost {
                    self.groups_before_behind = 0;
                }
                self.emit(op::CUT, number);
                self.emit(if negated { op::FAIL } else { op::REWIND }, number);
                if negated {
                    self.aim(start + 1, self.length);
                }
                width = Width::ZERO;
            }
            Kind::Plain | Kind::Conditional => {}
        }
        self.depth -= 1;
        self.level = self.outer[self.depth];
        (self.item, self.item_start, self.item_width) = (Item::Repeatable, start, width);
    }

    fn step_back(&mut self, place: usize, width: Width) {
        if width.least > u32::MAX.into() {
            self.behind_error.get_or_insert("looks too much behind");
        } else if width.least != width.most {
            self.behind_error.get_or_insert("look-behind requires fixed-width pattern");
        }
        self.insert(place, &[op::BACK, width.least as u32]);
    }
}
