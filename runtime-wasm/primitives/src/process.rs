//! Arguments, the clock and exit.

use crate::text::Str;
use crate::value::Value;
use crate::{stream, wasi};

#[unsafe(no_mangle)]
pub extern "C" fn argument_count() -> i64 {
    wasi::argument_sizes().0.into()
}

#[unsafe(no_mangle)]
pub extern "C" fn argument_at(index: i64) -> Value {
    let bytes = wasi::argument(index as u32).and_then(|(start, length)| Str::copied(start, length));
    bytes.map_or(Value::UNBOUND, Str::bytes_value)
}

#[unsafe(no_mangle)]
pub extern "C" fn process_exit(code: i64) -> ! {
    stream::stream_flush();
    wasi::exit(code as u32)
}

#[unsafe(no_mangle)]
pub extern "C" fn process_abandon(code: i64) -> ! {
    wasi::exit(code as u32)
}

#[unsafe(no_mangle)]
pub extern "C" fn clock_nanoseconds(monotonic: bool) -> Value {
    Value::from_i64(wasi::nanoseconds(monotonic) as i64)
}
