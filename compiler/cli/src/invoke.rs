//! `run MODULE --invoke NAME` for a library: Python literals in, and the `repr` of the result out.

use std::io::{self, Write};
use std::{panic, thread};

use pydm_wasm_core::{Literal, read_argument};
use pydm_wasm_host::library::{CallError, Instance, Library, Settings, Value};
use pydm_wasm_host::{Error, Options, Streams};

use crate::arguments::Run;
use crate::failure::Failure;
use crate::files;

const STACK: usize = 128 << 20;

pub fn invoke(command: &Run, wasm: &[u8], options: &Options) -> Result<u8, Failure> {
    let fail = |error: Error| Failure::running(&command.file, &error, false);
    let library = Library::new(wasm).map_err(fail)?;
    let available: Vec<String> = library.interface().callables().map(|found| found.0).collect();
    let Some(path) = command.invoke.as_ref().filter(|path| available.contains(path)) else {
        return Err(fail(Error::NoEntry { wanted: command.invoke.clone(), available }));
    };
    let (mut positional, mut named) = (Vec::new(), Vec::new());
    for argument in &command.args {
        let refuse =
            || Failure::input(format_args!("not a Python literal: {} (a string needs quotes)", argument.display()));
        match argument.to_str().and_then(read_argument).ok_or_else(refuse)? {
            (None, literal) => positional.push(value_of(literal)),
            (Some(name), literal) => named.push((name, value_of(literal))),
        }
    }
    let named: Vec<(&str, Value)> = named.iter().map(|(name, value)| (&**name, value.clone())).collect();
    let mut settings = Settings::default();
    (settings.streams, settings.stack, settings.gc_stress) = (Streams::inherit(), STACK, command.gc_stress);
    let call = || Instance::granted(&library, settings, options)?.call_with_keywords(path, &positional, &named);
    let outcome = thread::scope(|scope| match thread::Builder::new().stack_size(2 * STACK).spawn_scoped(scope, call) {
        Ok(thread) => thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)),
        Err(error) => Err(Error::Host(format!("cannot reserve a stack: {error}")).into()),
    });
    match outcome {
        Ok(result) => files::write_stdout(format!("{}\n", repr(&result)).as_bytes()).map(|()| 0),
        Err(CallError::Raised(exception)) => {
            Ok(io::stderr().write_all(exception.traceback.as_bytes()).map_or(1, |()| 1))
        }
        Err(CallError::Exited(status)) => Ok(status as u8),
        Err(CallError::Failed(error)) => Err(fail(error)),
        Err(other) => Err(Failure::internal(other)),
    }
}

fn value_of(literal: Literal) -> Value {
    let all = |items: Vec<Literal>| items.into_iter().map(value_of).collect();
    match literal {
        Literal::None => Value::None,
        Literal::Bool(truth) => truth.into(),
        Literal::Int(int) => int.into(),
        Literal::Float(real) => real.into(),
        Literal::Str(points) => Value::from_text(points.into_iter().flat_map(encoded).collect()),
        Literal::Bytes(bytes) => Value::Bytes(bytes),
        Literal::List(items) => Value::List(all(items)),
        Literal::Tuple(items) => Value::Tuple(all(items)),
        Literal::Set(items) => Value::Set(all(items)),
        Literal::Dict(entries) => Value::Dict(entries.into_iter().map(|it| (value_of(it.0), value_of(it.1))).collect()),
    }
}

/// UTF-8, even of a surrogate.
fn encoded(point: u32) -> Vec<u8> {
    let surrogate = || vec![0xed, 0x80 | (point >> 6 & 0x3f) as u8, 0x80 | (point & 0x3f) as u8];
    char::from_u32(point).map_or_else(surrogate, |c| c.to_string().into())
}

fn decoded(bytes: &[u8]) -> Vec<u32> {
    let sequences = bytes.chunk_by(|_, next| next & 0xc0 == 0x80);
    let first = |sequence: &[u8]| {
        u32::from(sequence[0]) & if sequence.len() == 1 { 0xff } else { 0x7f >> sequence.len().min(7) }
    };
    sequences.map(|it| it[1..].iter().fold(first(it), |point, byte| point << 6 | u32::from(byte & 0x3f))).collect()
}

fn quoted(points: &[u32], is_bytes: bool) -> String {
    let has = |quote: char| points.contains(&quote.into());
    let quote = if has('\'') && !has('"') { '"' } else { '\'' };
    // Rust prints what Python does, and escapes a combining mark only at the start of a string.
    let is_printable =
        |c: char| c.is_ascii_graphic() || c == ' ' || !is_bytes && format!("a{c}").escape_debug().count() == 2;
    let escape = |&point: &u32| match char::from_u32(point) {
        Some(c @ ('\t' | '\n' | '\r' | '\\')) => c.escape_default().to_string(),
        Some(c) if c == quote => format!("\\{c}"),
        Some(c) if is_printable(c) => c.into(),
        _ if point < 0x100 => format!("\\x{point:02x}"),
        _ if point < 0x1_0000 => format!("\\u{point:04x}"),
        _ => format!("\\U{point:08x}"),
    };
    format!("{quote}{}{quote}", points.iter().map(escape).collect::<String>())
}

fn float_repr(real: f64) -> String {
    let scientific = format!("{real:e}");
    let Some((digits, exponent)) = scientific.split_once('e') else { return scientific.to_lowercase() };
    match exponent.parse().unwrap_or(0) {
        -4..16 if real.fract() == 0.0 => format!("{real}.0"),
        -4..16 => real.to_string(),
        exponent => format!("{digits}e{exponent:+03}"),
    }
}

fn repr(value: &Value) -> String {
    let listed = |items: &[Value]| items.iter().map(repr).collect::<Vec<_>>().join(", ");
    match value {
        Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
        Value::Int(int) => int.to_string(),
        Value::BigInt(int) => int.to_string(),
        Value::Float(real) => float_repr(*real),
        Value::Str(text) => quoted(&decoded(text.as_bytes()), false),
        Value::Surrogates(bytes) => quoted(&decoded(bytes), false),
        Value::Bytes(bytes) => format!("b{}", quoted(&bytes.iter().copied().map(u32::from).collect::<Vec<_>>(), true)),
        Value::List(items) => format!("[{}]", listed(items)),
        Value::Tuple(items) => format!("({}{})", listed(items), if items.len() == 1 { "," } else { "" }),
        Value::Set(items) if items.is_empty() => "set()".into(),
        Value::Set(items) => format!("{{{}}}", listed(items)),
        Value::Dict(entries) => {
            let entries: Vec<_> = entries.iter().map(|(key, item)| format!("{}: {}", repr(key), repr(item))).collect();
            format!("{{{}}}", entries.join(", "))
        }
        Value::Decimal(text) => format!("Decimal('{text}')"),
        Value::Date(text) => format!("date.fromisoformat('{text}')"),
        Value::DateTime(text) => format!("datetime.fromisoformat('{text}')"),
        Value::Time(text) => format!("time.fromisoformat('{text}')"),
        Value::TimeDelta(microseconds) => format!("timedelta(microseconds={microseconds})"),
        Value::Handle(handle) => format!("<{} object>", handle.class()),
        _ => "None".into(),
    }
}
