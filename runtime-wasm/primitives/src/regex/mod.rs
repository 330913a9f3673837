//! Regular expressions.

mod classes;
mod compiler;
mod matcher;

use compiler::{Error, Fault, Source, Workspace, program};

use crate::text::Str;
use crate::value::Value;
use crate::{heap, memory};

fn points_of(text: Str) -> Option<&'static [u32]> {
    let points = heap::scratch(text.len() as usize)?;
    points.iter_mut().zip(text.units().points()).for_each(|(place, point)| *place = point);
    Some(points)
}

fn filled<T: Copy + Default>(count: usize) -> Option<&'static mut [T]> {
    let items = heap::scratch(count)?;
    items.fill(T::default());
    Some(items)
}

/// Six words and then the message.
fn report(error: &Error) -> Option<Str> {
    let [first, second] = error.numbers;
    let words = [error.fault as u32, error.position, error.quoted.start, error.quoted.stop, first, second];
    let (head, message) = (size_of_val(&words) as u32, error.message.as_bytes());
    let result = Str::uninitialized(head + message.len() as u32, 1)?;
    memory::copy(result.data(), memory::address_of(&words), head);
    memory::copy(result.data() + head, memory::address_of(message), message.len() as u32);
    Some(result)
}

fn compile(pattern: Str, flags: u32, named: Str) -> Option<Str> {
    let (pattern, named) = (points_of(pattern)?, points_of(named)?);
    let source = Source { pattern, flags, named };
    let mut work = Workspace {
        code: heap::scratch(source.likely_words())?,
        levels: filled(source.most_groups())?,
        captures: filled(source.most_groups())?,
    };
    loop {
        match compiler::compile(source, &mut work) {
            Ok(length) => return Str::copied(memory::address_of(work.code), length as u32 * 4),
            Err(Error { fault: Fault::Full, .. }) => work.code = heap::scratch(work.code.len() * 2)?,
            Err(error) => return report(&error),
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn regex_compile(pattern: Str, flags: i64, named: Str) -> Value {
    compile(pattern, flags as u32, named).map_or(Value::UNBOUND, Str::bytes_value)
}

#[unsafe(no_mangle)]
pub extern "C" fn regex_search(program: Str, text: Str, start: i64, stop: i64, mode: i64) -> Value {
    let (code, text) = (matcher::Words(program.data()), text.units().slice(0, stop as u32));
    matcher::search(code, text, start as u32, mode as u32).map_or(Value::UNBOUND, |spans| spans.value())
}
