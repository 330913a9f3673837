//! Decoding, the adapter between the lexer and the parser, and the rest of the front end.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pydm_wasm_fuzz::read("input.py", bytes));
