//! Everything that runs inside a pydm-wasm module, as data for the compiler.

pub mod abi;

/// The Rust primitives, compiled to Wasm with their relocations.
pub const PRIMITIVES: &[u8] = include_bytes!("../primitives.wasm");

/// The library's Python files, as `(path, source)`, sorted by path.
pub const LIBRARY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));
