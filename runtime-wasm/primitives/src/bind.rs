//! Matches a call's arguments to a function's parameters, as its code object describes them.
//!
//! It only says whether they fit; the library works out the message if they do not.

use crate::abi::{code, dict, function, header, signature};
use crate::dict::{Dict, dict_new, name_add, name_get};
use crate::identity::same_key;
use crate::memory::{load, store};
use crate::tuple::Tuple;
use crate::value::Value;
use crate::{heap, memory};

/// Where a call's arguments lie. A keyword whose name is unbound is skipped.
struct Arguments {
    positional: u32,
    positional_count: u32,
    names: u32,
    values: u32,
    keyword_count: u32,
    /// From one name, or value, to the next.
    stride: u32,
}

/// Writes the parameters at `out`, which may be where the positional arguments are, and gives their number.
#[inline(never)]
fn match_arguments(callee: Value, call: &Arguments, out: u32) -> Option<u32> {
    let description = callee.word(function::CODE);
    let number = |field| description.word(field).to_small() as u32;
    let has = |flag| number(signature::FLAGS) & flag as u32 != 0;
    let positional = number(signature::POSITIONAL);
    let named = positional + number(signature::KEYWORD_ONLY);
    let name_of = |index| description.word(signature::PARAMETERS).word(index);
    let place = |index: u32| out + index * 8;

    let given = call.positional_count.min(positional);
    let mut total = named;
    let mut append = |value: Value| {
        store(place(total), value);
        total += 1;
    };
    memory::copy_words(out, call.positional, given);
    if has(signature::VAR_POSITIONAL) {
        let rest = Tuple::from_slice(memory::slice(call.positional + given * 8, call.positional_count - given));
        append(rest.or_else(exhausted)?.value());
    } else if call.positional_count > positional {
        return None;
    }
    let others = has(signature::VAR_KEYWORD).then(|| dict_new());
    if let Some(others) = others {
        append(others.0);
    }
    if has(signature::CAPTURES) {
        append(callee);
    }
    for index in given..named {
        store(place(index), Value::UNBOUND);
    }

    for keyword in 0..call.keyword_count {
        let name: Value = load(call.names + keyword * call.stride);
        let value = load(call.values + keyword * call.stride);
        if name == Value::UNBOUND {
            continue;
        }
        match (number(signature::POSITIONAL_ONLY)..named).find(|&index| same_key(name_of(index), name) == Some(true)) {
            Some(index) if load::<Value>(place(index)) == Value::UNBOUND => store(place(index), value),
            None if name.has_code(code::STR) => name_add(others?, name, value).then_some(()).or_else(exhausted)?,
            _ => return None,
        }
    }

    let defaults = callee.word(function::DEFAULTS);
    for index in (given..named).filter(|&index| load::<Value>(place(index)) == Value::UNBOUND) {
        let default = if index >= positional {
            // A built-in function takes a keyword that it is not given as unbound.
            let default = name_get(Dict(callee.word(function::KEYWORD_DEFAULTS)), name_of(index));
            (default != Value::UNBOUND || !callee.has_code(code::FUNCTION)).then_some(default)?
        } else if defaults.has_code(code::TUPLE) {
            defaults.word((Tuple(defaults).len() + index).checked_sub(positional)?)
        } else {
            return None;
        };
        store(place(index), default);
    }
    Some(total)
}

/// The call then counts as one that does not fit, and the code that reports it polls.
fn exhausted<T>() -> Option<T> {
    heap::note_exhausted();
    None
}

#[unsafe(no_mangle)]
pub extern "C" fn bind(callee: Value, arguments: u32, count: u32, keywords: Value) -> i32 {
    let keyword_count = if keywords == Value::NONE { 0 } else { Tuple(keywords).len() };
    let positional_count = count - keyword_count;
    // The keywords' values move clear of every parameter, of which three have no name.
    let description = callee.word(function::CODE);
    let named =
        description.word(signature::POSITIONAL).to_small() + description.word(signature::KEYWORD_ONLY).to_small();
    let values = arguments + count.max(named as u32 + 3) * 8;
    memory::copy_words(values, arguments + positional_count * 8, keyword_count);
    let names = keywords.address() + header::SIZE;
    let call = Arguments { positional: arguments, positional_count, names, values, keyword_count, stride: 8 };
    match_arguments(callee, &call, arguments).map_or(-1, |total| total as i32)
}

#[unsafe(no_mangle)]
pub extern "C" fn bind_unpacked(callee: Value, positional: Tuple, keywords: Dict, out: u32) -> i32 {
    let (entries, keyword_count) =
        if keywords.0 == Value::NONE { (0, 0) } else { (keywords.entry(0), keywords.used()) };
    let call = Arguments {
        positional: memory::address_of(positional.items()),
        positional_count: positional.len(),
        names: entries + dict::ENTRY_KEY,
        values: entries + dict::ENTRY_VALUE,
        keyword_count,
        stride: dict::ENTRY_SIZE,
    };
    match_arguments(callee, &call, out).map_or(-1, |total| total as i32)
}
