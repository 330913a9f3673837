//! The WASI preview 1 calls that the primitives use. Errors are WASI's errno values.

use crate::heap;
use crate::memory::{address_of, load};

pub const STDIN: u32 = 0;
pub const STDOUT: u32 = 1;
pub const STDERR: u32 = 2;
const INTERRUPTED: u32 = 27;
const TRY_AGAIN: u32 = 6;

mod import {
    #[link(wasm_import_module = "wasi_snapshot_preview1")]
    unsafe extern "C" {
        pub fn fd_write(descriptor: u32, vectors: &[u32; 2], count: u32, written: &mut u32) -> u32;
        pub fn fd_read(descriptor: u32, vectors: &[u32; 2], count: u32, read: &mut u32) -> u32;
        pub fn args_get(pointers: u32, text: u32) -> u32;
        pub safe fn args_sizes_get(count: &mut u32, bytes: &mut u32) -> u32;
        pub safe fn clock_time_get(clock: u32, precision: u64, time: &mut u64) -> u32;
        pub safe fn proc_exit(code: u32) -> !;
    }
}

/// Gives 0 or an errno.
pub fn write_all(descriptor: u32, bytes: &[u8]) -> u32 {
    let mut rest = [address_of(bytes), bytes.len() as u32];
    while rest[1] != 0 {
        let mut written = 0;
        // SAFETY: the vector describes a part of `bytes`.
        match unsafe { import::fd_write(descriptor, &rest, 1, &mut written) } {
            0 => rest = [rest[0] + written, rest[1] - written],
            // Node leaves its pipes non-blocking.
            TRY_AGAIN | INTERRUPTED => {}
            errno => return errno,
        }
    }
    0
}

/// How many bytes were read; 0 at the end, or on an error.
pub fn read(descriptor: u32, buffer: &mut [u8]) -> u32 {
    let vector = [buffer.as_mut_ptr().expose_provenance() as u32, buffer.len() as u32];
    let mut count = 0;
    loop {
        // SAFETY: the vector describes `buffer`.
        match unsafe { import::fd_read(descriptor, &vector, 1, &mut count) } {
            0 => return count,
            TRY_AGAIN | INTERRUPTED => {}
            _ => return 0,
        }
    }
}

/// The number of arguments, and their bytes with a terminator each.
pub fn argument_sizes() -> (u32, u32) {
    let (mut count, mut bytes) = (0, 0);
    import::args_sizes_get(&mut count, &mut bytes);
    (count, bytes)
}

/// The address and length of an argument that exists; `None` if there is no memory.
pub fn argument(index: u32) -> Option<(u32, u32)> {
    let (count, bytes) = argument_sizes();
    let starts = heap::try_buffer(count, 4)?;
    let text = heap::try_buffer(bytes, 1)?;
    // SAFETY: the buffers have the sizes that the host asked for.
    unsafe { import::args_get(starts, text) };
    let start: u32 = load(starts + index * 4);
    Some((start, (start..text + bytes).take_while(|&place| load::<u8>(place) != 0).count() as u32))
}

pub fn nanoseconds(monotonic: bool) -> u64 {
    let mut time = 0;
    import::clock_time_get(monotonic.into(), 1, &mut time);
    time
}

pub fn exit(code: u32) -> ! {
    import::proc_exit(code)
}
