//! The parser of IR text, and the verifier.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pydm_wasm_fuzz::read("input.mlir", bytes));
