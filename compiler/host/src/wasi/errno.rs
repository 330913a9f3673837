//! WASI's error numbers.

use std::io::{self, ErrorKind};

pub(super) type Result<T = ()> = std::result::Result<T, Errno>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Errno {
    Access = 2,
    Again = 6,
    BadDescriptor = 8,
    Busy = 10,
    Quota = 19,
    Exists = 20,
    Fault = 21,
    TooLarge = 22,
    Interrupted = 27,
    Invalid = 28,
    Io = 29,
    IsDirectory = 31,
    Loop = 32,
    TooManyOpen = 33,
    TooManyLinks = 34,
    NameTooLong = 37,
    NotFound = 44,
    NoSpace = 51,
    NotDirectory = 54,
    NotEmpty = 55,
    NotSupported = 58,
    NotPermitted = 63,
    Pipe = 64,
    ReadOnly = 69,
    NotSeekable = 70,
    CrossesDevices = 75,
    /// The path leads out of the folder that it starts from.
    NotCapable = 76,
}

/// The system's numbers for errors that `ErrorKind` does not tell apart.
const EPERM: i32 = 1;
const EBADF: i32 = 9;
const EMFILE: i32 = 24;
const ELOOP: i32 = if cfg!(target_os = "linux") { 40 } else { 62 };

impl From<io::Error> for Errno {
    fn from(error: io::Error) -> Self {
        match (error.kind(), error.raw_os_error()) {
            (_, Some(EPERM)) if cfg!(unix) => Self::NotPermitted,
            (_, Some(EBADF)) if cfg!(unix) => Self::BadDescriptor,
            (_, Some(EMFILE)) if cfg!(unix) => Self::TooManyOpen,
            (_, Some(ELOOP)) if cfg!(unix) => Self::Loop,
            // This refusal is cap-std's own, not the system's.
            (ErrorKind::PermissionDenied, None) => Self::NotCapable,
            (ErrorKind::PermissionDenied, _) => Self::Access,
            (ErrorKind::AlreadyExists, _) => Self::Exists,
            (ErrorKind::BrokenPipe, _) => Self::Pipe,
            (ErrorKind::CrossesDevices, _) => Self::CrossesDevices,
            (ErrorKind::DirectoryNotEmpty, _) => Self::NotEmpty,
            (ErrorKind::FileTooLarge, _) => Self::TooLarge,
            (ErrorKind::Interrupted, _) => Self::Interrupted,
            (ErrorKind::InvalidFilename, _) => Self::NameTooLong,
            (ErrorKind::InvalidInput, _) => Self::Invalid,
            (ErrorKind::IsADirectory, _) => Self::IsDirectory,
            (ErrorKind::NotADirectory, _) => Self::NotDirectory,
            (ErrorKind::NotFound, _) => Self::NotFound,
            (ErrorKind::NotSeekable, _) => Self::NotSeekable,
            (ErrorKind::QuotaExceeded, _) => Self::Quota,
            (ErrorKind::ReadOnlyFilesystem, _) => Self::ReadOnly,
            (ErrorKind::ResourceBusy, _) => Self::Busy,
            (ErrorKind::StorageFull, _) => Self::NoSpace,
            (ErrorKind::TooManyLinks, _) => Self::TooManyLinks,
            (ErrorKind::Unsupported, _) => Self::NotSupported,
            (ErrorKind::WouldBlock, _) => Self::Again,
            _ => Self::Io,
        }
    }
}
