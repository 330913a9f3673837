//! The Rust layer of a pydm-wasm module: heap, containers, numbers, text and WASI.
//!
//! A primitive never calls compiled code, never collects and never traps. So an object that it was
//! given, or has allocated, stays valid until it returns, which is what makes the handles here safe.

#![no_std]

#[path = "../../src/abi.rs"]
pub mod abi;
mod bind;
mod boot;
mod boundary;
mod call_stack;
mod class;
mod data;
pub mod dict;
mod failure;
mod hash;
pub mod heap;
mod identity;
pub mod list;
pub mod memory;
mod numbers;
mod process;
mod regex;
pub mod set;
mod sort;
mod stream;
mod system;
pub mod text;
mod traceback;
pub mod tuple;
pub mod value;
pub mod wasi;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
