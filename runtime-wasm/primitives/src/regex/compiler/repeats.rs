//! Quantifiers. Each wraps the code of the item before it.

use super::program::{self, Greed, UNLIMITED, counted, op, word};
use super::{Compiler, Fault, Item, Step, Width};

impl Compiler<'_> {
    /// After a `{`, which is a plain character unless counts follow.
    pub(super) fn counted_repeat(&mut self, start: u32) -> Step {
        let least = self.digits(0, 10, u32::MAX);
        let (mut most, mut is_limited) = (least, true);
        if self.accept(b',') {
            let comma = self.at;
            most = self.digits(0, 10, u32::MAX);
            is_limited = self.at != comma;
        }
        if self.at == start + 1 || !self.accept(b'}') {
            self.at = start + 1;
            self.literal(b'{'.into());
            return Ok(());
        }
        if least == UNLIMITED || most == UNLIMITED {
            return Err(self.fail_as(Fault::Overflow, "the repetition number is too large"));
        }
        if is_limited && most < least {
            return Err(self.fail("min repeat greater than max repeat", start + 1));
        }
        self.repeat(start, least, if is_limited { most } else { UNLIMITED })
    }

    pub(super) fn repeat(&mut self, start: u32, least: u32, most: u32) -> Step {
        match self.item {
            Item::Nothing | Item::Anchor => return Err(self.fail("nothing to repeat", start)),
            Item::Repeated => return Err(self.fail("multiple repeat", start)),
            Item::Repeatable => {}
        }
        let greed = if self.accept(b'?') {
            Greed::Lazy
        } else if self.accept(b'+') {
            Greed::Possessive
        } else {
            Greed::Greedy
        };
        if self.is_one_character() {
            self.insert(self.item_start, &[word(op::RUN, greed as u32), least, most, 0, 0, 0, 0]);
        } else if greed == Greed::Possessive {
            // CPython does not go back into a finished round, not even to reach the least count.
            self.make_atomic();
            self.wrap_in_loop(least, most, Greed::Greedy);
            self.make_atomic();
        } else {
            self.wrap_in_loop(least, most, greed);
        }
        let times = |width: u64, count: u32| width.saturating_mul(count.into());
        let Width { least: shortest, most: longest } = self.item_width;
        let is_endless = most == UNLIMITED && longest != 0;
        self.item_width =
            Width { least: times(shortest, least), most: if is_endless { u64::MAX } else { times(longest, most) } };
        self.item = Item::Repeated;
        Ok(())
    }

    /// If so, the item is left as a `SET`.
    fn is_one_character(&mut self) -> bool {
        let length = self.length - self.item_start;
        let first = self.code[self.item_start];
        if length == 1 && program::op_of(first) == op::CHARACTER {
            self.widen_character();
            return true;
        }
        length != 0 && first == word(op::SET, length as u32)
    }

    fn make_atomic(&mut self) {
        let register = self.new_registers();
        self.insert(self.item_start, &[word(op::ENTER, register)]);
        self.emit(op::CUT, register);
    }

    fn wrap_in_loop(&mut self, least: u32, most: u32, greed: Greed) {
        let start = self.item_start;
        let (enter, again) =
            if greed == Greed::Lazy { (op::TRY_JUMP, op::TRY_NEXT) } else { (op::TRY_NEXT, op::TRY_JUMP) };
        // A loop whose rounds all consume something needs no registers to end.
        let is_plain = most == UNLIMITED && self.item_width.least != 0;
        if is_plain && least == 1 {
            let place = self.length;
            self.extend(&[again, 0, 0, 0, 0]);
            return self.aim(place, start);
        }
        let head = if least == 0 && (is_plain || most == 1) {
            self.insert(start, &[enter, 0, 0, 0, 0]);
            start
        } else {
            let register = self.new_registers();
            let mut words = [word(op::RESET, register), op::LOOP, least, most, greed as u32, 0];
            words[1 + counted::ROUND] = word(op::ROUND, register);
            self.insert(start, &words);
            start + 1
        };
        if (least, most) != (0, 1) {
            self.emit(op::JUMP, head.wrapping_sub(self.length) as u32);
        }
        self.aim(head, self.length);
    }
}
