//! The Wasm globals that `global.get` and `global.set` name. Those from `STATUS` on serve only a library.

/// The top of the shadow stack and the depth counter, which every module has.
pub const ALWAYS: u32 = 2;
pub const STATUS: u32 = 2;
pub const REPLY: u32 = 3;
/// Not zero once the top level has started, unless it failed.
pub const READY: u32 = 4;
/// The status with which the top level failed.
pub const FAILED: u32 = 5;
pub const FIRST_REGISTER: u32 = 6;
pub const LIMIT: u32 = 1 << 12;

/// Whether a global is an `i64`, and not an `i32`.
pub const fn is_wide(index: u32) -> bool {
    index == 1 || index >= FIRST_REGISTER
}
