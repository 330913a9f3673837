//! The `filestat` record, and changing a file's times.

use std::fs::FileTimes;
use std::time::{Duration, SystemTime};

use cap_std::fs::{FileType, Metadata};

pub(super) const UNKNOWN: u8 = 0;
pub(super) const CHARACTER_DEVICE: u8 = 2;
pub(super) const DIRECTORY: u8 = 3;
const REGULAR_FILE: u8 = 4;
const SYMBOLIC_LINK: u8 = 7;

pub(super) fn file_type(kind: FileType) -> u8 {
    match kind {
        _ if kind.is_dir() => DIRECTORY,
        _ if kind.is_file() => REGULAR_FILE,
        _ if kind.is_symlink() => SYMBOLIC_LINK,
        #[cfg(unix)]
        _ if cap_std::fs::FileTypeExt::is_char_device(&kind) => CHARACTER_DEVICE,
        _ => UNKNOWN,
    }
}

pub(super) fn record(metadata: &Metadata) -> [u64; 8] {
    let nanoseconds = |time: std::io::Result<cap_std::time::SystemTime>| {
        let since = time.ok().and_then(|time| time.into_std().duration_since(SystemTime::UNIX_EPOCH).ok());
        since.map_or(0, |since| since.as_nanos() as u64)
    };
    let (accessed, modified) = (nanoseconds(metadata.accessed()), nanoseconds(metadata.modified()));
    #[cfg(unix)]
    let (device, inode, links, changed) = {
        use cap_std::fs::MetadataExt;
        let changed = (metadata.ctime() as u64).wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec() as u64);
        (metadata.dev(), metadata.ino(), metadata.nlink(), changed)
    };
    #[cfg(not(unix))]
    let (device, inode, links, changed) = (0, 0, 1, nanoseconds(metadata.created()));
    [device, inode, file_type(metadata.file_type()).into(), links, metadata.len(), accessed, modified, changed]
}

/// `flags` has two bits for each time: take the one given, or take the present.
pub(super) fn new_times(accessed: u64, modified: u64, flags: u32) -> FileTimes {
    let chosen = |nanoseconds, bits: u32| match bits & 3 {
        0 => None,
        1 => SystemTime::UNIX_EPOCH.checked_add(Duration::from_nanos(nanoseconds)),
        _ => Some(SystemTime::now()),
    };
    let times = chosen(accessed, flags).map_or(FileTimes::new(), |time| FileTimes::new().set_accessed(time));
    chosen(modified, flags >> 2).map_or(times, |time| times.set_modified(time))
}
