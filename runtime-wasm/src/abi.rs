//! Value encodings and memory layouts, shared by the compiler and the Rust primitives.
//!
//! Offsets are in bytes from an object's address. Every object is 8-aligned and starts with a
//! header: a kind byte, a byte for the collector, a byte that the kind defines, a spare byte, and
//! a `u32` length.

/// A variant is one 64-bit word. Its low bits say what it holds:
/// `0` a 63-bit int, `11` a float, `01` a type code (bits 2-31) and a payload (the high half).
pub mod variant {
    use super::code;

    pub const TAG_CODED: u64 = 0b01;
    pub const TAG_FLOAT: u64 = 0b11;
    /// A float is stored as `rotl(bits + FLOAT_BIAS, FLOAT_ROTATION)` if that ends in `11`.
    pub const FLOAT_BIAS: u64 = 7 << 59;
    pub const FLOAT_ROTATION: u32 = 4;
    pub const SMALL_MIN: i64 = -(1 << 62);
    pub const SMALL_MAX: i64 = (1 << 62) - 1;

    /// Marks an empty variable, slot or entry. Python programs never see it.
    pub const UNBOUND: u64 = coded(code::UNBOUND, 0);
    pub const NONE: u64 = coded(code::NONE, 0);
    pub const FALSE: u64 = coded(code::BOOL, 0);
    pub const TRUE: u64 = coded(code::BOOL, 1);

    pub const fn coded(code: u32, payload: u32) -> u64 {
        (payload as u64) << 32 | (code as u64) << 2 | TAG_CODED
    }

    pub const fn small(value: i64) -> u64 {
        (value << 1) as u64
    }

    /// `None` if the float needs a heap object.
    pub const fn float(value: f64) -> Option<u64> {
        let word = value.to_bits().wrapping_add(FLOAT_BIAS).rotate_left(FLOAT_ROTATION);
        if word & 3 == TAG_FLOAT { Some(word) } else { None }
    }
}

/// Type codes. They index the type table, in which both forms of `int` and of `float` name one class.
pub mod code {
    pub const UNBOUND: u32 = 0;
    pub const NONE: u32 = 1;
    pub const TUPLE: u32 = 2;
    pub const LIST: u32 = 3;
    pub const STR: u32 = 4;
    pub const BYTES: u32 = 5;
    pub const TYPE: u32 = 7;
    pub const DICT: u32 = 8;
    pub const SET: u32 = 9;
    pub const FROZENSET: u32 = 10;
    /// The three kinds of function share a layout and have consecutive codes.
    pub const FUNCTION: u32 = 11;
    pub const BUILTIN_FUNCTION: u32 = 12;
    pub const METHOD_DESCRIPTOR: u32 = 13;
    pub const BOOL: u32 = 0x40;
    pub const INT: u32 = 0x44;
    /// PyDM's fixed-width numbers. `I32` and `F32` keep their bits in the payload.
    pub const I32: u32 = 78;
    pub const I64: u32 = 79;
    pub const F32: u32 = 90;
    pub const BIG_INT: u32 = 0x50;
    pub const FLOAT: u32 = 0x54;
    pub const HEAP_FLOAT: u32 = 0x5b;
    /// Built-in classes without a fixed code are numbered from here.
    pub const FIRST_BUILTIN: u32 = 96;
    pub const OBJECT: u32 = 256;
    pub const FIRST_USER: u32 = 257;
}

/// What a function that can raise returns beside its value. -1 to -10 are PyDM's codes.
pub mod status {
    pub const OK: i32 = 0;
    pub const RUNTIME_ERROR: i32 = -3;
    /// Raised by compiled code without an exception object; the handler makes one.
    pub const OUT_OF_MEMORY: i32 = -11;
    pub const TOO_DEEP: i32 = -12;
}

pub mod header {
    pub const KIND: u32 = 0;
    pub const MARK: u32 = 1;
    pub const EXTRA: u32 = 2;
    pub const LENGTH: u32 = 4;
    pub const SIZE: u32 = 8;
}

/// The header's kind byte, which tells the collector how to trace an object.
pub mod kind {
    pub const FREE: u8 = 0;
    /// `length` variants, then any untraced bytes: tuples, instances and generator frames.
    pub const WORDS: u8 = 1;
    /// Nothing to trace: buffers, heap floats and `I64` (value at offset 8), and big ints.
    pub const RAW: u8 = 2;
    pub const TEXT: u8 = 3;
    pub const LIST: u8 = 4;
    pub const DICT: u8 = 5;
    pub const SET: u8 = 6;
}

/// `length` little-endian `u32` limbs of the magnitude; `header::EXTRA` is 1 if negative.
/// A value that fits a small int is never a big one.
pub mod big {
    pub const LIMBS: u32 = 8;
}

/// `str` and `bytes`: `length` units of `header::EXTRA` (1, 2 or 4) bytes, the narrowest that fits.
pub mod text {
    /// `u32`: the cached `hash`, or 0.
    pub const HASH: u32 = 8;
    /// `u32`: the address of the first unit. Unless it is that of `INLINE`, the units are in a
    /// buffer that several strings share, which makes `s += x` amortised O(1).
    pub const DATA: u32 = 12;
    pub const INLINE: u32 = 16;

    /// FNV-1a over code points, but 0 for none, as on CPython. Stored IR text depends on these values.
    pub fn hash(units: impl Iterator<Item = u32>) -> u32 {
        const BASIS: u32 = 0x811c_9dc5;
        let hash = units.fold(BASIS, |hash, unit| (hash ^ unit).wrapping_mul(0x0100_0193));
        if hash == BASIS { 0 } else { hash ^ hash >> 15 }
    }
}

/// `length` items, stored as `header::EXTRA` says. A list keeps its storage for life.
pub mod list {
    /// `u32`: the address of the first item, which follows the list itself or the header of a `RAW` buffer.
    pub const ITEMS: u32 = 8;
    /// `u32`, in items.
    pub const CAPACITY: u32 = 12;
    pub const SIZE: u32 = 16;

    pub const VARIANTS: u8 = 0;
    pub const FLOATS: u8 = 1;
    /// One byte each.
    pub const BOOLS: u8 = 2;
}

/// `length` live entries, in insertion order. A removed entry's key is `UNBOUND`.
pub mod dict {
    /// `u32`: the address of the first entry, which follows the header of a `RAW` buffer.
    pub const ENTRIES: u32 = 8;
    /// `u32`: the entries written so far, removed ones included.
    pub const USED: u32 = 12;
    /// `u32`, in entries.
    pub const CAPACITY: u32 = 16;
    /// `u32`: the hash index, which is private to the primitives; 0 until it is needed.
    pub const INDEX: u32 = 20;
    pub const SIZE: u32 = 24;
    /// In `header::EXTRA` of a static dict, whose `str` keys are stored with hash 0 (it compresses).
    pub const UNHASHED: u8 = 1;

    /// The hash is a raw `u64`: the low 63 bits of Python's, sign-extended.
    pub const ENTRY_HASH: u32 = 0;
    pub const ENTRY_KEY: u32 = 8;
    pub const ENTRY_VALUE: u32 = 16;
    pub const ENTRY_SIZE: u32 = 24;
}

/// Sets and frozensets.
pub mod set {
    /// The address of the first slot, which follows the header of a `RAW` buffer.
    pub const TABLE: u32 = 8;
    pub const MASK: u32 = 12;
    /// The slots that hold a key or once did.
    pub const FILL: u32 = 16;
    /// Where `pop` goes on.
    pub const FINGER: u32 = 20;
    /// A frozenset's hash, or 0 until that is asked for.
    pub const HASH: u32 = 24;
    pub const SIZE: u32 = 32;

    pub const SLOT_HASH: u32 = 0;
    /// Unbound in a slot with no key, whose hash is 0 if it never had one.
    pub const SLOT_KEY: u32 = 8;
    pub const SLOT_SIZE: u32 = 16;
}

/// Word indices in a class. `pydmrtl/classes.py` declares the same fields in the same order.
pub mod class {
    pub const NAME: u32 = 0;
    /// A tuple of classes.
    pub const MRO: u32 = 1;
    pub const DICT: u32 = 2;
    /// A dict from attribute name to word index in an instance.
    pub const SLOTS: u32 = 3;
    /// The words in an instance.
    pub const SIZE: u32 = 4;
    pub const CODE: u32 = 5;
    pub const FLAGS: u32 = 6;
    pub const BASES: u32 = 7;
    pub const QUALNAME: u32 = 8;
    /// The nearest built-in class that declares fields: every subclass starts with those.
    pub const LAYOUT: u32 = 9;
    pub const MODULE: u32 = 10;

    /// Declared by the core library, so its dict never changes.
    pub const BUILTIN: i64 = 1;
    /// Cannot be subclassed.
    pub const FINAL: i64 = 2;
    /// Defined by a library module.
    pub const LIBRARY: i64 = 4;
}

/// Word indices in a function.
pub mod function {
    pub const CODE: u32 = 0;
    /// A tuple, or `None`.
    pub const DEFAULTS: u32 = 1;
    /// A dict, or `None`.
    pub const KEYWORD_DEFAULTS: u32 = 2;
    /// A function that returns the annotations, or `None`.
    pub const ANNOTATE: u32 = 3;
    /// A dict of assigned `__name__`, `__doc__` and the like, or `UNBOUND`.
    pub const OVERRIDES: u32 = 4;
    /// `__dict__`, or `UNBOUND`.
    pub const DICT: u32 = 5;
    /// The captured cells follow.
    pub const CELLS: u32 = 6;
}

/// Word indices in a code object: what all functions made by one `def` share.
///
/// The compiled function takes, in order: the positional parameters, the keyword-only ones, the
/// `*args` tuple, the `**kwargs` dict, and the function object itself if it captures cells.
pub mod signature {
    /// The compiled function's table index, as a small int.
    pub const ENTRY: u32 = 0;
    /// The number of positional parameters if there are no others, plus `EXACT_CAPTURES` if it
    /// captures cells; else -1. A call with just that many arguments needs no binder.
    pub const EXACT: u32 = 1;
    pub const POSITIONAL: u32 = 2;
    pub const POSITIONAL_ONLY: u32 = 3;
    pub const KEYWORD_ONLY: u32 = 4;
    pub const FLAGS: u32 = 5;
    /// A tuple of the parameters' names.
    pub const PARAMETERS: u32 = 6;
    pub const NAME: u32 = 7;
    pub const QUALNAME: u32 = 8;
    pub const MODULE: u32 = 9;
    pub const DOC: u32 = 10;
    pub const FIELDS: u32 = 11;

    pub const EXACT_CAPTURES: i64 = 1 << 16;
    pub const VAR_POSITIONAL: i64 = 1;
    pub const VAR_KEYWORD: i64 = 2;
    pub const CAPTURES: i64 = 4;
    pub const YIELDS: i64 = 8;
    pub const ASYNC: i64 = 16;
    /// The bits of `FLAGS` from this one up hold the line of the definition.
    pub const LINE_SHIFT: u32 = 8;
}

/// Word indices in a generator or coroutine. Its saved values follow.
pub mod generator {
    /// The table index of its resume function, as a small int.
    pub const ENTRY: u32 = 0;
    /// A small int: one of the states below, or the positive number of the `yield` it waits at.
    pub const STATE: u32 = 1;
    /// What the body returned; `None` until then.
    pub const RESULT: u32 = 2;
    pub const QUALNAME: u32 = 3;
    /// For the library's use; starts as `UNBOUND`.
    pub const EXTRA: u32 = 4;
    pub const FIELDS: u32 = 5;

    pub const UNSTARTED: i64 = 0;
    pub const RUNNING: i64 = -1;
    pub const FINISHED: i64 = -2;
}

/// A traceback line in static data: five `u32`s.
pub mod site {
    pub const LINE: u32 = 0;
    /// Addresses of `str` objects. `FUNCTION` and `TEXT` are 0 in a stripped module.
    pub const FILE: u32 = 4;
    pub const FUNCTION: u32 = 8;
    pub const TEXT: u32 = 12;
    /// The site of the call that this code was inlined into, or 0.
    pub const CALLER: u32 = 16;
    pub const SIZE: u32 = 20;
}

/// The record, of `u32`s, that the compiler hands to the `init` primitive.
pub mod boot {
    /// The static objects that can change lie side by side between these two: `WORDS` objects with
    /// no untraced bytes, lists and dicts. They are the collector's roots.
    pub const ROOTS_START: u32 = 0;
    pub const ROOTS_END: u32 = 4;
    /// The address of a list of classes, indexed by type code. It is one of the roots.
    pub const TYPE_TABLE: u32 = 8;
    /// The shadow stack and then the heap start here.
    pub const STATIC_END: u32 = 12;
    /// Shadow-stack bytes needed by the functions that charge nothing to the stack budget.
    pub const SHADOW_SLACK: u32 = 16;
    pub const SIZE: u32 = 20;
}

/// Fixed addresses. Memory holds, in order: these words, the primitives' stack and data, the
/// program's static data, the shadow stack (which grows upward) and the heap.
pub mod address {
    /// `u32`: not zero when the next poll should call `collect`.
    pub const COLLECT_FLAG: u32 = 8;
    /// `u64`: added to the depth counter (frames in the low half, stack bytes in the high half).
    /// The call is too deep if the sum has a bit of `DEPTH_MASK`.
    pub const DEPTH_BIAS: u32 = 16;
    /// A `u32` for each size class: its first free cell, or 0. A free cell keeps the next in place of its length.
    pub const FREE_CELLS: u32 = 24;
    /// Up to this many words, header included, the size class of a cell is its number of words.
    pub const EXACT_CELL_WORDS: u32 = 16;
    pub const STATIC_DATA: u32 = 0x3_0000;
}

pub const DEPTH_MASK: u64 = 0x8000_0000_8000_0000;
/// The stack that a module assumes unless its host grants more.
pub const DEFAULT_STACK_BUDGET: u32 = 400_000;
/// A function charges at least this many times its shadow frame, so the budget bounds both stacks.
pub const SHADOW_RATIO: u32 = 8;
/// An export that a host may call before any other: `(stack budget in bytes: i32, gc stress: i32)`.
pub const CONFIGURE_EXPORT: &str = "pydm_configure";
/// Starts the name of each entry point's export. It takes its arguments, as literals, from argv.
pub const INVOKE_PREFIX: &str = "pydm_invoke:";
