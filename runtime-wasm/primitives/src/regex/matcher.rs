//! A backtracking matcher. Its choices, and the old values of its registers, are on a stack of its own.

use super::classes::{folded, guard_allows, is_word, set_contains};
use super::program::{GUARD_WORDS, Greed, argument_of, counted, header, op, op_of, run, set, word};
use crate::heap;
use crate::memory::{self, Global};
use crate::text::{Units, find_point};
use crate::tuple::Tuple;
use crate::value::Value;

/// The bits of a mode. `re/_matching.py` has the same numbers.
const SEARCH: u32 = 1;
const TO_THE_END: u32 = 2;
/// An empty match at the start does not count.
const ADVANCE: u32 = 4;

const UNSET: u32 = u32::MAX;
const LAST_GROUP: usize = 0;
const NEWLINE: u32 = 0x0a;

/// An entry of the stack is three words. The first is the address of an op or a register, plus its kind.
mod entry {
    /// Go on at the op, from the position in the third word.
    pub const CHOICE: u32 = 0;
    /// Try the `RUN` with another length. The second word is the last position to try, the third the one just tried.
    pub const RUN: u32 = 1;
    /// The old values of a group's register and of `LAST_GROUP`.
    pub const MARK: u32 = 2;
    /// The old values of a loop's registers.
    pub const LOOP: u32 = 3;
    pub const BYTES: u32 = 12;
}

/// Most matches need no more than this for their registers and stack.
static FIRST_SPACE: Global<[u32; 768]> = Global::new([0; _]);

/// The address of some words. The compiler has made every index valid.
#[derive(Clone, Copy, PartialEq)]
pub struct Words(pub u32);

impl Words {
    #[inline(always)]
    pub fn get(self, index: usize) -> u32 {
        memory::load(self.skip(index).0)
    }

    #[inline(always)]
    fn set(self, index: usize, word: u32) {
        memory::store(self.skip(index).0, word);
    }

    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        Self(self.0.wrapping_add((count as u32).wrapping_mul(4)))
    }

    /// Where the op here jumps to.
    #[inline(always)]
    fn target(self) -> Self {
        self.skip(super::program::target_of(self.get(0), 0))
    }

    /// What follows the `SET` here.
    #[inline(always)]
    fn after_set(self) -> Self {
        self.skip(argument_of(self.get(0)) as usize)
    }
}

#[derive(Clone, Copy)]
struct Stack {
    bottom: u32,
    top: u32,
    limit: u32,
}

impl Stack {
    #[inline(always)]
    fn push(&mut self, place: Words, kind: u32, second: u32, third: u32) -> Option<()> {
        if self.top + entry::BYTES > self.limit {
            *self = self.grown()?;
        }
        let top = Words(self.top);
        top.set(0, place.0 + kind);
        top.set(1, second);
        top.set(2, third);
        self.top += entry::BYTES;
        Some(())
    }

    #[inline(never)]
    fn grown(self) -> Option<Self> {
        let height = self.top - self.bottom;
        let bytes = height.checked_mul(2)?.max(8192);
        let bottom = heap::try_buffer(bytes, 1)?;
        memory::copy(bottom, self.bottom, height);
        Some(Self { bottom, top: bottom + height, limit: bottom + bytes })
    }

    /// Drops the choices above a height. Old values stay, for the choices below.
    #[inline(always)]
    fn cut(&mut self, height: u32) {
        let (mut from, stop) = (self.bottom + height, self.top);
        self.top = from;
        while from < stop {
            if Words(from).get(0) & 3 >= entry::MARK {
                memory::store::<[u32; 3]>(self.top, memory::load(from));
                self.top += entry::BYTES;
            }
            from += entry::BYTES;
        }
    }
}

#[inline(always)]
fn point_at(text: Units, index: u32) -> u32 {
    if text.width() == 1 { memory::load::<u8>(text.address(0) + index).into() } else { wide_point_at(text, index) }
}

#[inline(always)]
fn wide_point_at(text: Units, index: u32) -> u32 {
    if text.width() == 2 { memory::load::<u16>(text.address(index)).into() } else { memory::load(text.address(index)) }
}

#[inline(always)]
fn passes(guard: Words, text: Units, at: u32) -> bool {
    at >= text.len() || guard_allows(guard, point_at(text, at))
}

/// Passes over the ASCII bytes whose bits equal those of `wanted`. Out of line, the loop has the registers to itself.
#[inline(never)]
fn skip_ascii(bitmap: Words, wanted: u32, mut address: u32, limit: u32) -> u32 {
    while address < limit {
        let byte = u32::from(memory::load::<u8>(address));
        if byte >= 0x80 || (bitmap.get(byte as usize / 32) ^ wanted) & 1 << (byte % 32) != 0 {
            break;
        }
        address += 1;
    }
    address
}

#[inline(always)]
fn skip_while(bitmap: Words, is_set: bool, text: Units, at: u32, limit: u32) -> u32 {
    let (data, wanted) = (text.address(0), if is_set { u32::MAX } else { 0 });
    if text.width() == 1 { skip_ascii(bitmap, wanted, data + at, data + limit) - data } else { at }
}

/// The end of the characters of a set that start here.
#[inline(always)]
fn run_end(set: Words, text: Units, mut at: u32, limit: u32) -> u32 {
    while at < limit && set_contains(set, point_at(text, at)) {
        at = skip_while(set.skip(set::BITMAP), true, text, at + 1, limit);
    }
    at
}

/// The first position from `at` to `last`, in the run's order, at which what follows the run may match.
#[inline(always)]
fn run_stop(place: Words, text: Units, mut at: u32, last: u32) -> Option<u32> {
    let is_lazy = argument_of(place.get(0)) == Greed::Lazy as u32;
    while !passes(place.skip(run::GUARD), text, at) {
        if at == last || is_lazy && !set_contains(place.skip(run::SET), point_at(text, at)) {
            return None;
        }
        at = if is_lazy { at + 1 } else { at - 1 };
    }
    Some(at)
}

#[inline(always)]
fn is_at_anchor(word: u32, text: Units, at: u32) -> bool {
    let (end, is_unicode) = (text.len(), argument_of(word) != 0);
    // Only `match` starts beyond the end, and there the text still exists.
    let before = if at == 0 { NEWLINE } else { point_at(text, at - 1) };
    let next = if at < end { point_at(text, at) } else { 0 };
    match op_of(word) {
        op::TEXT_START => at == 0,
        op::TEXT_END => at == end,
        op::LINE_START => before == NEWLINE,
        op::LINE_END => at == end || next == NEWLINE,
        op::LAST_LINE_END => at == end || at + 1 == end && next == NEWLINE,
        boundary => (is_word(before, is_unicode) != is_word(next, is_unicode)) == (boundary == op::BOUNDARY),
    }
}

#[inline(always)]
fn has_matched(group: Words) -> bool {
    group.get(0) <= group.get(1) && group.get(1) != UNSET
}

/// The end of a copy of the group's text that starts here.
#[inline(never)]
fn reference_end(group: Words, traits: u32, text: Units, at: u32) -> Option<u32> {
    let (start, stop) = (group.get(0), group.get(1));
    let same = |index: u32| {
        let other = at + index - start;
        other < text.len() && folded(text.get(index), traits) == folded(text.get(other), traits)
    };
    (has_matched(group) && (start..stop).all(same)).then(|| at + stop - start)
}

/// The first position from here on at which a match may start.
#[inline(always)]
fn candidate(code: Words, text: Units, mut at: u32) -> u32 {
    if op_of(code.get(header::SIZE)) == op::CHARACTER {
        return literal_start(code.skip(header::SIZE), text, at);
    }
    let guard = code.skip(header::GUARD);
    while !passes(guard, text, at) {
        at = skip_while(guard, false, text, at + 1, text.len());
    }
    at
}

/// Where the `CHARACTER` ops that start here first occur, or else the end.
#[inline(never)]
fn literal_start(literal: Words, text: Units, mut at: u32) -> u32 {
    loop {
        at = find_point(text, argument_of(literal.get(0)), at, text.len());
        let mut length = 0;
        while at + length < text.len()
            && literal.get(length as usize) == word(op::CHARACTER, point_at(text, at + length))
        {
            length += 1;
        }
        if at == text.len() || op_of(literal.get(length as usize)) != op::CHARACTER {
            return at;
        }
        at += 1;
    }
}

/// The start and end of each group and then the last group closed, with -1 for none; empty if nothing matches.
/// `None` if there is no memory.
pub fn search(code: Words, text: Units, first: u32, mode: u32) -> Option<Tuple> {
    let bytes = code.get(header::REGISTERS) * 4;
    let (mut space, mut room) = (FIRST_SPACE.address(), size_of_val(&FIRST_SPACE) as u32);
    if bytes > room {
        (space, room) = (heap::try_buffer(bytes, 1)?, bytes);
    }
    let (registers, marks) = (Words(space), 2 * code.get(header::GROUPS) + 2);
    (0..marks as usize).for_each(|index| registers.set(index, UNSET));
    let stack = Stack { bottom: space + bytes, top: space + bytes, limit: space + room };
    let Some((start, stop)) = find(code, text, first, mode, registers, stack)? else { return Tuple::uninitialized(0) };
    let spans = Tuple::uninitialized(marks + 1)?;
    let last_group = registers.get(LAST_GROUP);
    registers.set(0, start);
    registers.set(1, stop);
    for index in 0..marks {
        let group = registers.skip(index as usize & !1);
        let position = if has_matched(group) { registers.get(index as usize).into() } else { -1 };
        spans.set(index, Value::small(position));
    }
    spans.set(marks, Value::small((last_group as i32).into()));
    Some(spans)
}

#[inline(always)]
fn find(
    code: Words,
    text: Units,
    first: u32,
    mode: u32,
    registers: Words,
    mut stack: Stack,
) -> Option<Option<(u32, u32)>> {
    let (end, entrance) = (text.len(), code.skip(header::SIZE));
    let is_search = mode & SEARCH != 0;
    let is_anchored = !is_search || op_of(entrance.get(0)) == op::TEXT_START;
    let mut start = first;
    while start <= end || !is_search {
        if !is_anchored {
            start = candidate(code, text, start);
        }
        let (mut place, mut at) = (entrance, start);
        'attempt: loop {
            let word = place.get(0);
            let register = registers.skip(argument_of(word) as usize);
            let mut next = place.skip(1);
            let goes_on = match op_of(word) {
                op::CHARACTER => {
                    at += 1;
                    at <= end && point_at(text, at - 1) == argument_of(word)
                }
                op::SET => {
                    (at, next) = (at + 1, place.after_set());
                    at <= end && set_contains(place, point_at(text, at - 1))
                }
                op::RUN => 'run: {
                    let (set, greed) = (place.skip(run::SET), argument_of(word));
                    if at > end || place.get(run::LEAST) > end - at {
                        break 'run false;
                    }
                    let (nearest, farthest) = (at + place.get(run::LEAST), at + place.get(run::MOST).min(end - at));
                    let is_lazy = greed == Greed::Lazy as u32;
                    (at, next) = (run_end(set, text, at, if is_lazy { nearest } else { farthest }), set.after_set());
                    if at < nearest || greed == Greed::Possessive as u32 {
                        break 'run at >= nearest;
                    }
                    let last = if is_lazy { farthest } else { nearest };
                    let Some(stop) = run_stop(place, text, at, last) else { break 'run false };
                    at = stop;
                    if at != last {
                        stack.push(place, entry::RUN, last, at)?;
                    }
                    true
                }
                op::JUMP => {
                    next = place.target();
                    true
                }
                choice @ (op::TRY_NEXT | op::TRY_JUMP) => {
                    let (following, target) = (place.skip(1 + GUARD_WORDS), place.target());
                    let (best, other) = if choice == op::TRY_NEXT { (following, target) } else { (target, following) };
                    next = other;
                    if passes(place.skip(1), text, at) {
                        stack.push(other, entry::CHOICE, 0, at)?;
                        next = best;
                    }
                    true
                }
                op::MARK => {
                    stack.push(register, entry::MARK, register.get(0), registers.get(LAST_GROUP))?;
                    register.set(0, at);
                    if argument_of(word) % 2 == 1 {
                        registers.set(LAST_GROUP, argument_of(word) / 2);
                    }
                    true
                }
                step @ (op::RESET | op::ROUND) => {
                    let count = register.get(0);
                    stack.push(register, entry::LOOP, count, register.get(1))?;
                    let least = place.skip(counted::LEAST.wrapping_sub(counted::ROUND));
                    register.set(0, if step == op::RESET { 0 } else { count + 1 });
                    register.set(1, if step == op::RESET || count < least.get(0) { UNSET } else { at });
                    true
                }
                op::LOOP => {
                    let (round, exit) = (place.skip(counted::ROUND), place.target());
                    let state = registers.skip(argument_of(round.get(0)) as usize);
                    next = round;
                    if state.get(0) >= place.get(counted::LEAST) {
                        next = exit;
                        // An optional round that consumed nothing is the last.
                        if state.get(0) < place.get(counted::MOST) && state.get(1) != at {
                            let is_lazy = place.get(counted::GREED) == Greed::Lazy as u32;
                            stack.push(if is_lazy { round } else { exit }, entry::CHOICE, 0, at)?;
                            next = if is_lazy { exit } else { round };
                        }
                    }
                    true
                }
                op::ENTER => {
                    register.set(0, stack.top - stack.bottom);
                    register.set(1, at);
                    true
                }
                op::CUT => {
                    stack.cut(register.get(0));
                    true
                }
                op::REWIND => {
                    at = register.get(1);
                    true
                }
                op::BACK => {
                    let has_room = at >= place.get(1);
                    (at, next) = (at.wrapping_sub(place.get(1)), place.skip(2));
                    has_room
                }
                op::REFERENCE => {
                    let stop = reference_end(register, place.get(1), text, at);
                    (at, next) = (stop.unwrap_or(at), place.skip(2));
                    stop.is_some()
                }
                op::IF_GROUP => {
                    let group = registers.skip(place.get(1) as usize);
                    next = if has_matched(group) { place.skip(2) } else { place.target() };
                    true
                }
                op::MATCH if (mode & TO_THE_END == 0 || at == end) && (mode & ADVANCE == 0 || at != first) => {
                    return Some(Some((start, at)));
                }
                op::MATCH | op::FAIL => false,
                _ => is_at_anchor(word, text, at),
            };
            if goes_on {
                place = next;
                continue;
            }
            while stack.top != stack.bottom {
                stack.top -= entry::BYTES;
                let top = Words(stack.top);
                let (kind, second) = (top.get(0) & 3, top.get(1));
                (place, at) = (Words(top.get(0) - kind), top.get(2));
                match kind {
                    entry::CHOICE => continue 'attempt,
                    entry::RUN => {
                        let set = place.skip(run::SET);
                        let is_lazy = at < second;
                        if is_lazy && !set_contains(set, point_at(text, at)) {
                            continue;
                        }
                        if let Some(stop) = run_stop(place, text, if is_lazy { at + 1 } else { at - 1 }, second) {
                            if stop != second {
                                top.set(2, stop);
                                stack.top += entry::BYTES;
                            }
                            (place, at) = (set.after_set(), stop);
                            continue 'attempt;
                        }
                    }
                    _ => {
                        place.set(0, second);
                        (if kind == entry::MARK { registers.skip(LAST_GROUP) } else { place.skip(1) }).set(0, at);
                    }
                }
            }
            break;
        }
        if is_anchored {
            break;
        }
        if let leading @ 1.. = code.get(header::LEADING_SET) {
            start = run_end(code.skip(leading as usize), text, start, end);
        }
        start += 1;
    }
    Some(None)
}
