//! Files, the environment, entropy and sleep: one WASI call each.
//!
//! Each gives a count, a position or a descriptor, or else a WASI errno, negated. A `store` is a private
//! `bytes` object that the call fills.

use crate::memory;
use crate::text::Str;
use crate::value::Value;

// These are safe as this file calls them: with the address and at most the length of a live object.
#[link(wasm_import_module = "wasi_snapshot_preview1")]
unsafe extern "C" {
    safe fn environ_get(pointers: u32, text: u32) -> u32;
    safe fn environ_sizes_get(count: &mut u32, bytes: &mut u32) -> u32;
    safe fn fd_close(descriptor: u32) -> u32;
    safe fn fd_fdstat_get(descriptor: u32, record: &mut [u64; 3]) -> u32;
    safe fn fd_filestat_get(descriptor: u32, record: &mut [u64; 8]) -> u32;
    safe fn fd_filestat_set_size(descriptor: u32, size: i64) -> u32;
    safe fn fd_prestat_dir_name(descriptor: u32, name: u32, length: u32) -> u32;
    safe fn fd_prestat_get(descriptor: u32, record: &mut [u32; 2]) -> u32;
    safe fn fd_read(descriptor: u32, vectors: &[u32; 2], count: u32, read: &mut u32) -> u32;
    safe fn fd_readdir(descriptor: u32, buffer: u32, room: u32, cookie: u64, used: &mut u32) -> u32;
    safe fn fd_seek(descriptor: u32, offset: i64, whence: u32, position: &mut i64) -> u32;
    safe fn fd_sync(descriptor: u32) -> u32;
    safe fn fd_write(descriptor: u32, vectors: &[u32; 2], count: u32, written: &mut u32) -> u32;
    safe fn path_create_directory(folder: u32, path: u32, length: u32) -> u32;
    safe fn path_filestat_get(folder: u32, lookup: u32, path: u32, length: u32, record: &mut [u64; 8]) -> u32;
    safe fn path_filestat_set_times(
        folder: u32,
        lookup: u32,
        path: u32,
        length: u32,
        accessed: u64,
        modified: u64,
        flags: u32,
    ) -> u32;
    safe fn path_link(from: u32, lookup: u32, old: u32, old_length: u32, to: u32, new: u32, new_length: u32) -> u32;
    safe fn path_open(
        folder: u32,
        lookup: u32,
        path: u32,
        length: u32,
        flags: u32,
        rights: i64,
        inherited_rights: i64,
        behaviour: u32,
        opened: &mut u32,
    ) -> u32;
    safe fn path_readlink(folder: u32, path: u32, length: u32, buffer: u32, room: u32, used: &mut u32) -> u32;
    safe fn path_remove_directory(folder: u32, path: u32, length: u32) -> u32;
    safe fn path_rename(from: u32, old: u32, old_length: u32, to: u32, new: u32, new_length: u32) -> u32;
    safe fn path_symlink(target: u32, target_length: u32, folder: u32, path: u32, length: u32) -> u32;
    safe fn path_unlink_file(folder: u32, path: u32, length: u32) -> u32;
    safe fn poll_oneoff(subscription: &[u64; 6], event: &mut [u64; 4], count: u32, stored: &mut u32) -> u32;
    safe fn random_get(buffer: u32, length: u32) -> u32;
}

const CHARACTER_DEVICE: u8 = 2;
const SEEK_AND_TELL: u64 = 1 << 2 | 1 << 5;
const MONOTONIC_CLOCK: u64 = 1;
const BOTH_TIMES_GIVEN: u32 = 1 | 4;

fn outcome(errno: u32, value: impl Into<i64>) -> i64 {
    if errno == 0 { value.into() } else { -i64::from(errno) }
}

fn counted(call: impl FnOnce(&mut u32) -> u32) -> i64 {
    let mut count = 0;
    outcome(call(&mut count), count)
}

/// Hosts demand that a record is aligned, which the bytes of a store are not.
fn with_status(store: Str, call: impl FnOnce(&mut [u64; 8]) -> u32) -> i64 {
    let mut record = [0; 8];
    let errno = call(&mut record);
    memory::copy(store.data(), record.as_ptr().expose_provenance() as u32, store.len().min(64));
    outcome(errno, 0)
}

/// The bytes that `environment_read` needs.
#[unsafe(no_mangle)]
pub extern "C" fn environment_size() -> i64 {
    let (mut count, mut bytes) = (0, 0);
    outcome(environ_sizes_get(&mut count, &mut bytes), bytes + 4 * (count + 1))
}

#[unsafe(no_mangle)]
pub extern "C" fn environment_read(store: Str) -> i64 {
    let (mut count, mut bytes) = (0, 0);
    environ_sizes_get(&mut count, &mut bytes);
    outcome(environ_get((store.data() + bytes).next_multiple_of(4), store.data()), bytes)
}

#[unsafe(no_mangle)]
pub extern "C" fn random_fill(store: Str) -> i64 {
    outcome(random_get(store.data(), store.len()), 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn clock_pause(nanoseconds: i64) -> i64 {
    counted(|stored| poll_oneoff(&[0, 0, MONOTONIC_CLOCK, nanoseconds as u64, 0, 0], &mut [0; 4], 1, stored))
}

#[unsafe(no_mangle)]
pub extern "C" fn granted_name(descriptor: i64, store: Str) -> i64 {
    let mut record = [0; 2];
    match fd_prestat_get(descriptor as u32, &mut record) {
        0 => {
            let length = record[1].min(store.len());
            outcome(fd_prestat_dir_name(descriptor as u32, store.data(), length), length)
        }
        errno => outcome(errno, 0),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn file_open(folder: i64, path: Str, follows: bool, flags: i64, rights: i64, appends: bool) -> i64 {
    let (folder, lookup, flags) = (folder as u32, follows.into(), flags as u32);
    counted(|opened| path_open(folder, lookup, path.data(), path.len(), flags, rights, 0, appends.into(), opened))
}

#[unsafe(no_mangle)]
pub extern "C" fn file_read(descriptor: i64, store: Str, count: i64) -> i64 {
    counted(|read| fd_read(descriptor as u32, &[store.data(), store.len().min(count as u32)], 1, read))
}

#[unsafe(no_mangle)]
pub extern "C" fn file_write(descriptor: i64, data: Str) -> i64 {
    counted(|written| fd_write(descriptor as u32, &[data.data(), data.len()], 1, written))
}

#[unsafe(no_mangle)]
pub extern "C" fn file_seek(descriptor: i64, offset: i64, whence: i64) -> i64 {
    let mut position = 0;
    // A folder's end is at the largest offset, which is not a small int.
    outcome(fd_seek(descriptor as u32, offset, whence as u32, &mut position), position.min(i64::MAX >> 1))
}

#[unsafe(no_mangle)]
pub extern "C" fn file_close(descriptor: i64) -> i64 {
    outcome(fd_close(descriptor as u32), 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn file_sync(descriptor: i64) -> i64 {
    outcome(fd_sync(descriptor as u32), 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn file_resize(descriptor: i64, size: i64) -> i64 {
    outcome(fd_filestat_set_size(descriptor as u32, size), 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn file_status(descriptor: i64, store: Str) -> i64 {
    with_status(store, |record| fd_filestat_get(descriptor as u32, record))
}

#[unsafe(no_mangle)]
pub extern "C" fn file_is_terminal(descriptor: i64) -> bool {
    let mut record = [0; 3];
    fd_fdstat_get(descriptor as u32, &mut record) == 0
        && record[0] as u8 == CHARACTER_DEVICE
        && record[1] & SEEK_AND_TELL == 0
}

#[unsafe(no_mangle)]
pub extern "C" fn folder_read(descriptor: i64, store: Str) -> i64 {
    counted(|used| fd_readdir(descriptor as u32, store.data(), store.len(), 0, used))
}

#[unsafe(no_mangle)]
pub extern "C" fn entry_status(folder: i64, path: Str, follows: bool, store: Str) -> i64 {
    with_status(store, |record| path_filestat_get(folder as u32, follows.into(), path.data(), path.len(), record))
}

#[unsafe(no_mangle)]
pub extern "C" fn entry_set_times(folder: i64, path: Str, follows: bool, accessed: Value, modified: Value) -> i64 {
    let (folder, lookup, accessed, modified) =
        (folder as u32, follows.into(), accessed.low_bits(), modified.low_bits());
    outcome(path_filestat_set_times(folder, lookup, path.data(), path.len(), accessed, modified, BOTH_TIMES_GIVEN), 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn entry_make_folder(folder: i64, path: Str) -> i64 {
    outcome(path_create_directory(folder as u32, path.data(), path.len()), 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn entry_remove_folder(folder: i64, path: Str) -> i64 {
    outcome(path_remove_directory(folder as u32, path.data(), path.len()), 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn entry_remove(folder: i64, path: Str) -> i64 {
    outcome(path_unlink_file(folder as u32, path.data(), path.len()), 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn entry_rename(from: i64, old: Str, to: i64, new: Str) -> i64 {
    outcome(path_rename(from as u32, old.data(), old.len(), to as u32, new.data(), new.len()), 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn entry_link(from: i64, old: Str, to: i64, new: Str) -> i64 {
    outcome(path_link(from as u32, 0, old.data(), old.len(), to as u32, new.data(), new.len()), 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn entry_make_link(target: Str, folder: i64, path: Str) -> i64 {
    outcome(path_symlink(target.data(), target.len(), folder as u32, path.data(), path.len()), 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn entry_read_link(folder: i64, path: Str, store: Str) -> i64 {
    counted(|used| path_readlink(folder as u32, path.data(), path.len(), store.data(), store.len(), used))
}
