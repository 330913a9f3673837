//! Tells the linker where the primitives' data and stack go.

#[allow(dead_code)]
#[path = "../src/abi.rs"]
mod abi;

/// The addresses below hold the fixed words of `abi::address`.
const DATA_START: u32 = 1024;
const STACK_BYTES: u32 = 16 * 1024;

fn main() {
    println!("cargo::rerun-if-changed=../src/abi.rs");
    for argument in [
        "--emit-relocs".to_owned(),
        "--no-stack-first".to_owned(),
        format!("--global-base={DATA_START}"),
        format!("-zstack-size={STACK_BYTES}"),
        // The link fails if data and stack do not fit in this.
        format!("--initial-memory={}", abi::address::STATIC_DATA),
    ] {
        println!("cargo::rustc-link-arg-cdylib={argument}");
    }
}
