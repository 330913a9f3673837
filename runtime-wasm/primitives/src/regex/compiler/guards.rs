//! Finds the characters with which each choice can go on, so that the matcher skips the choices that must fail.

use super::program::{self, GUARD_WORDS, Greed, argument_of, counted, header, op, op_of, run, set, target_of};

const EVERYTHING: u128 = u128::MAX;
const BEYOND_ASCII: u128 = 1 << 127;
/// The ops to visit for one guard. The limit keeps compiling linear, and ends loops that consume nothing.
const BUDGET: usize = 64;

/// The place of the op that follows in the code.
fn after(code: &[u32], place: usize) -> usize {
    place
        + match op_of(code[place]) {
            op::SET => argument_of(code[place]) as usize,
            op::RUN => run::SET + argument_of(code[place + run::SET]) as usize,
            op::TRY_NEXT | op::TRY_JUMP => 1 + GUARD_WORDS,
            op::LOOP => counted::ROUND,
            op::BACK | op::REFERENCE | op::IF_GROUP => 2,
            _ => 1,
        }
}

fn guard_of_set(words: &[u32]) -> u128 {
    let is_ascii = words[set::TRAITS] & !set::UNICODE == 0 && argument_of(words[0]) as usize == set::RANGES;
    program::bits(&words[set::BITMAP..]) | if is_ascii { 0 } else { BEYOND_ASCII }
}

#[inline(never)]
fn guard_from(code: &[u32], start: usize, budget: usize) -> u128 {
    let (mut guard, mut pending, mut count) = (0, [start; 16], 1);
    for _ in 0..budget {
        if count == 0 {
            return guard;
        }
        count -= 1;
        let place = pending[count];
        let word = code[place];
        let (jumps, goes_on) = match op_of(word) {
            op::CHARACTER => {
                guard |= 1 << argument_of(word).min(127);
                (false, false)
            }
            op::SET => {
                guard |= guard_of_set(&code[place..]);
                (false, false)
            }
            op::RUN => {
                guard |= guard_of_set(&code[place + run::SET..]);
                (false, code[place + run::LEAST] == 0)
            }
            op::JUMP => (true, false),
            op::TRY_NEXT | op::TRY_JUMP | op::LOOP | op::IF_GROUP => (true, true),
            // Failing after a `CUT` is not the same as failing before it.
            op::MATCH | op::CUT | op::BACK | op::REFERENCE => break,
            _ => (false, true),
        };
        for (is_taken, next) in [(jumps, target_of(word, place)), (goes_on, after(code, place))] {
            if is_taken {
                let Some(slot) = pending.get_mut(count) else { return EVERYTHING };
                *slot = next;
                count += 1;
            }
        }
    }
    EVERYTHING
}

pub fn fill(code: &mut [u32], has_references: bool) {
    let guard = guard_from(code, header::SIZE, code.len() + BUDGET);
    program::set_bits(&mut code[header::GUARD..], guard);
    code[header::LEADING_SET] = 0;
    // A reference makes what follows a run depend on where the run began.
    let mut is_leading = !has_references;
    let mut place = header::SIZE;
    while place < code.len() {
        let (word, next) = (code[place], after(code, place));
        let is_greedy_run = op_of(word) == op::RUN && argument_of(word) != Greed::Lazy as u32;
        if is_leading && is_greedy_run && code[place + run::MOST] == program::UNLIMITED {
            code[header::LEADING_SET] = (place + run::SET) as u32;
        }
        is_leading &= op_of(word) == op::MARK;
        let guarded = match op_of(word) {
            op::RUN => Some((run::GUARD, next)),
            op::TRY_NEXT => Some((1, next)),
            op::TRY_JUMP => Some((1, target_of(word, place))),
            _ => None,
        };
        if let Some((offset, start)) = guarded {
            let guard = guard_from(code, start, BUDGET);
            program::set_bits(&mut code[place + offset..], guard);
        }
        place = next;
    }
}
