//! The compiler of regular expressions. The first character gives the flags.

#![no_main]

#[expect(dead_code)]
#[path = "../../../../../runtime-wasm/primitives/src/regex/compiler/mod.rs"]
mod regex;

/// The run time's tables need a Wasm memory.
mod text {
    pub mod unicode {
        pub fn is_alpha(point: u32) -> bool {
            char::from_u32(point).is_some_and(char::is_alphabetic)
        }

        pub fn is_identifier(point: u32, is_first: bool) -> bool {
            is_alpha(point) || !is_first && char::from_u32(point).is_some_and(char::is_numeric)
        }
    }
}

use regex::{Error, Fault, Source, Workspace, compile, flag};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let points: Vec<u32> = text.chars().map(u32::from).collect();
    let [flags, pattern @ ..] = &points[..] else { return };
    let is_bytes = flags & 1 != 0 && pattern.iter().all(|&point| point < 256);
    let source =
        Source { pattern, flags: flags & 0x17e | if is_bytes { flag::BYTES } else { 0 }, named: &[0x20ac, 0x41] };
    let mut words = source.likely_words();
    loop {
        let mut work = Workspace {
            code: &mut vec![0; words],
            levels: &mut vec![Default::default(); source.most_groups()],
            captures: &mut vec![Default::default(); source.most_groups()],
        };
        match compile(source, &mut work) {
            Ok(length) => return assert!(length <= words),
            Err(Error { fault: Fault::Full, .. }) => words *= 2,
            Err(error) => return assert!(error.position.max(error.quoted.stop) as usize <= pattern.len()),
        }
    }
});
