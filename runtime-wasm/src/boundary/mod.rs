//! What a library module and its host agree on. `docs/abi.md` specifies it.

mod interface;
mod section;
mod show;

pub use interface::*;
pub use section::{SECTION, VERSION, seal};

/// The names of a library's own exports and of its one import.
pub mod name {
    pub const INITIALIZE: &str = "_initialize";
    pub const STATUS: &str = "pydm_status";
    pub const REPLY: &str = "pydm_reply";
    pub const BUFFER: &str = "pydm_buffer";
    pub const RELEASE: &str = "pydm_release";
    /// Starts the export of each function that takes a message.
    pub const CALL_PREFIX: &str = "pydm_call:";
    /// Starts every export that fails by returning 0 instead of trapping.
    pub const OWN_PREFIX: &str = "pydm_";
    pub const HOST_MODULE: &str = "pydm";
    pub const CALL_HOST: &str = "call_host";
}

/// The statuses that a failure without a reply can have, besides those of `abi::status`.
pub mod status {
    /// A plain argument is outside its type's range.
    pub const BAD_ARGUMENT: i32 = -9;
    /// A plain result is.
    pub const BAD_RESULT: i32 = -13;
    /// The program went on after every `MemoryError`, until no memory was left to raise another. It cannot go on.
    pub const NO_RESERVE: i32 = -14;
}

/// The byte that starts a value. `modules/_wire.py` and `package/wire.js` have the same numbers.
pub mod tag {
    pub const ABSENT: u8 = 0;
    pub const NONE: u8 = 1;
    pub const FALSE: u8 = 2;
    pub const TRUE: u8 = 3;
    pub const INT: u8 = 4;
    pub const BIG_INT: u8 = 5;
    pub const FLOAT: u8 = 6;
    pub const STR: u8 = 7;
    pub const BYTES: u8 = 8;
    pub const LIST: u8 = 9;
    pub const TUPLE: u8 = 10;
    pub const SET: u8 = 11;
    pub const DICT: u8 = 12;
    pub const RECORD: u8 = 13;
    pub const FLOATS: u8 = 14;
    pub const DECIMAL: u8 = 15;
    pub const DATE: u8 = 16;
    pub const DATETIME: u8 = 17;
    pub const TIME: u8 = 18;
    pub const TIMEDELTA: u8 = 19;
    pub const HANDLE: u8 = 20;
    pub const CALLBACK: u8 = 21;
    pub const OPAQUE: u8 = 22;
}

/// The byte that starts a reply.
pub mod reply {
    pub const RETURNED: u8 = 0;
    pub const RAISED: u8 = 1;
    /// The exception is the one that the other side last raised.
    pub const PASSED_ON: u8 = 2;
}

/// The byte that starts a request to the host.
pub mod request {
    pub const HOST: u8 = 0;
    pub const CALLBACK: u8 = 1;
    pub const FORGET: u8 = 2;
}
