//! Format specifications and `%` directives, called as the library calls them.

#![no_main]

#[path = "format/text.rs"]
mod text;

/// Digits are not under test here, so Rust's own serve.
mod numbers {
    pub mod float_text {
        use crate::text::Str;
        use crate::value::Value;

        pub fn float_format(value: f64, style: i64, precision: i64) -> Value {
            match usize::try_from(precision).expect("a precision is not negative") {
                1000.. => Value::UNBOUND,
                precision if style == i64::from(b'f') => Str::new(&format!("{value:.precision$}")).0,
                precision => Str::new(&format!("{value:.precision$e}").replace('e', "e+").replace("+-", "-")).0,
            }
        }

        pub fn float_repr(value: f64) -> Value {
            Str::new(&format!("{value:?}")).0
        }
    }
}

mod memory {
    use std::sync::Mutex;

    pub struct Global<T>(Mutex<T>);

    impl<T: Copy> Global<T> {
        pub const fn new(value: T) -> Self {
            Self(Mutex::new(value))
        }

        pub fn get(&self) -> T {
            *self.0.lock().unwrap()
        }

        pub fn set(&self, value: T) {
            *self.0.lock().unwrap() = value;
        }
    }

    pub fn load_few(bytes: &[u8], count: u32) -> u64 {
        bytes[..count as usize].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
    }
}

mod value {
    /// The number of a text, from 1.
    #[derive(Clone, Copy, PartialEq)]
    #[repr(transparent)]
    pub struct Value(pub usize);

    impl Value {
        pub const UNBOUND: Self = Self(0);
    }
}

use text::Str;
use value::Value;

// The primitives export these from private modules.
unsafe extern "C" {
    safe fn text_spec_error(spec: Str, class_name: Str) -> Value;
    safe fn int_spec_error(spec: Str, class_name: Str) -> Value;
    safe fn real_spec_error(spec: Str, class_name: Str) -> Value;
    safe fn spec_text(text: Str, spec: Str) -> Value;
    safe fn spec_int(digits: Str, spec: Str) -> Value;
    safe fn spec_real(value: f64, spec: Str) -> Value;
    safe fn spec_real_untyped(value: f64, spec: Str) -> Value;
    safe fn percent_scan(template: Str, start: i64) -> i64;
    safe fn percent_text(text: Str, template: Str, start: i64) -> Value;
    safe fn percent_int(digits: Str, template: Str, start: i64) -> Value;
    safe fn percent_real(value: f64, template: Str, start: i64) -> Value;
}

const REALS: [f64; 4] = [-0.0, 12345.678, -1e-9, f64::NAN];

libfuzzer_sys::fuzz_target!(|line: &str| {
    text::forget_all();
    let line = line.trim_end_matches('\n');
    // A width of millions is valid, and only takes long.
    if line.split(|c: char| !c.is_ascii_digit()).any(|run| matches!(run.trim_start_matches('0').len(), 5..=10)) {
        return;
    }
    let [spec, word, digits] = [line, "wörd", "-1234567"].map(Str::new);
    let is_fine = |complaint| Str(complaint).units().len() == 0;
    if is_fine(text_spec_error(spec, word)) {
        spec_text(word, spec);
    }
    if is_fine(int_spec_error(spec, word)) {
        spec_int(digits, spec);
    }
    if is_fine(real_spec_error(spec, word)) {
        let lay_out = if line.ends_with(|c| "efgEFGn%".contains(c)) { spec_real } else { spec_real_untyped };
        REALS.into_iter().for_each(|value| _ = lay_out(value, spec));
    }
    if let Ok(end) = u32::try_from(percent_scan(spec, 0)) {
        match u8::try_from(spec.units().get(end)) {
            Ok(b'd' | b'i' | b'u' | b'o' | b'x' | b'X') => _ = percent_int(digits, spec, 0),
            Ok(b'e'..=b'g' | b'E'..=b'G') => REALS.into_iter().for_each(|value| _ = percent_real(value, spec, 0)),
            _ => _ = percent_text(word, spec, 0),
        }
    }
});
