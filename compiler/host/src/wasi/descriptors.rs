//! The table of descriptors, and the calls that take one.

use std::io::{self, ErrorKind, IsTerminal, Read, Seek, SeekFrom, Write};

use cap_std::fs::{File, Metadata};

use super::errno::{Errno, Result};
use super::sandbox::{Folder, Grant};
use super::{Call, Streams, status};

/// No right is ever withheld: what a descriptor can do follows from how it was opened.
const ALL_RIGHTS: u64 = (1 << 30) - 1;
/// A character device without these two rights is a terminal.
const SEEK_AND_TELL: u64 = 1 << 2 | 1 << 5;

pub(super) enum Descriptor {
    Input(Box<dyn Read + Send>),
    Output(Box<dyn Write + Send>),
    File(File),
    Folder(Folder),
}

pub(super) struct Descriptors(Vec<Option<Descriptor>>);

impl Descriptors {
    pub fn new(streams: Streams, folders: Vec<Folder>) -> Self {
        let Streams { stdin, stdout, stderr } = streams;
        let standard = [Descriptor::Input(stdin), Descriptor::Output(stdout), Descriptor::Output(stderr)];
        Self(standard.into_iter().chain(folders.into_iter().map(Descriptor::Folder)).map(Some).collect())
    }

    /// Takes the lowest free number after those of the standard streams.
    pub fn add(&mut self, descriptor: Descriptor) -> usize {
        let number = (3..self.0.len()).find(|&number| self.0[number].is_none()).unwrap_or(self.0.len());
        self.0.resize_with(self.0.len().max(number + 1), || None);
        self.0[number] = Some(descriptor);
        number
    }

    fn get(&mut self, number: u32) -> Result<&mut Descriptor> {
        self.0.get_mut(number as usize).and_then(Option::as_mut).ok_or(Errno::BadDescriptor)
    }

    fn file(&mut self, number: u32, otherwise: Errno) -> Result<&mut File> {
        if let Descriptor::File(file) = self.get(number)? { Ok(file) } else { Err(otherwise) }
    }

    pub fn folder(&self, number: u32) -> Result<&Folder> {
        match self.0.get(number as usize) {
            Some(Some(Descriptor::Folder(folder))) => Ok(folder),
            Some(Some(_)) => Err(Errno::NotDirectory),
            _ => Err(Errno::BadDescriptor),
        }
    }

    fn grant(&self, number: u32) -> Result<&Grant> {
        self.folder(number).ok().and_then(|folder| folder.grant.as_ref()).ok_or(Errno::BadDescriptor)
    }
}

impl Call<'_> {
    pub fn fd_write(&mut self, number: u32, vectors: u32, count: u32, written: u32) -> Result {
        let mut total = 0;
        match self.state.descriptors.get(number)? {
            Descriptor::Output(stream) => {
                for index in 0..count {
                    let buffer = self.memory.buffer(vectors, index)?;
                    stream.write_all(buffer)?;
                    total += buffer.len();
                }
                // The module does its own buffering, so it means these bytes to be seen now.
                stream.flush()?;
            }
            // One write, which may be short, lets the module know exactly how much reached a full disk.
            Descriptor::File(file) => {
                for index in 0..count {
                    if total == 0 {
                        total = file.write(self.memory.buffer(vectors, index)?)?;
                    }
                }
            }
            Descriptor::Input(_) | Descriptor::Folder(_) => return Err(Errno::BadDescriptor),
        }
        self.memory.store_size(written, total)
    }

    pub fn fd_read(&mut self, number: u32, vectors: u32, count: u32, read: u32) -> Result {
        let source: &mut dyn Read = match self.state.descriptors.get(number)? {
            Descriptor::Input(stream) => stream,
            Descriptor::File(file) => file,
            Descriptor::Output(_) => return Err(Errno::BadDescriptor),
            Descriptor::Folder(_) => return Err(Errno::IsDirectory),
        };
        // Only one buffer is filled: a second read could block while the module already has something to act on.
        for index in 0..count {
            let buffer = self.memory.buffer(vectors, index)?;
            while !buffer.is_empty() {
                match source.read(buffer) {
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    result => return self.memory.store_size(read, result?),
                }
            }
        }
        self.memory.store_size(read, 0)
    }

    pub fn fd_seek(&mut self, number: u32, offset: i64, whence: u32, position: u32) -> Result {
        let file = self.state.descriptors.file(number, Errno::NotSeekable)?;
        let target = match whence {
            0 => SeekFrom::Start(u64::try_from(offset).map_err(|_| Errno::Invalid)?),
            1 => SeekFrom::Current(offset),
            2 => SeekFrom::End(offset),
            _ => return Err(Errno::Invalid),
        };
        self.memory.store_words(position, &[file.seek(target)?])
    }

    pub fn fd_close(&mut self, number: u32) -> Result {
        self.state.descriptors.0.get_mut(number as usize).and_then(Option::take).map(drop).ok_or(Errno::BadDescriptor)
    }

    pub fn fd_sync(&mut self, number: u32) -> Result {
        match self.state.descriptors.get(number)? {
            Descriptor::File(file) => Ok(file.sync_all()?),
            Descriptor::Folder(folder) => Ok(folder.handle.open(".")?.sync_all()?),
            Descriptor::Input(_) | Descriptor::Output(_) => Err(Errno::Invalid),
        }
    }

    pub fn fd_filestat_set_size(&mut self, number: u32, size: u64) -> Result {
        Ok(self.state.descriptors.file(number, Errno::Invalid)?.set_len(size)?)
    }

    pub fn fd_filestat_get(&mut self, number: u32, record: u32) -> Result {
        let words = self.metadata(number)?.map_or([0; 8], |metadata| status::record(&metadata));
        self.memory.store_words(record, &words)
    }

    pub fn fd_fdstat_get(&mut self, number: u32, record: u32) -> Result {
        let kind = self.metadata(number)?.map_or(status::UNKNOWN, |metadata| status::file_type(metadata.file_type()));
        let terminals = [io::stdin().is_terminal(), io::stdout().is_terminal(), io::stderr().is_terminal()];
        if self.state.inherits_streams && terminals.get(number as usize) == Some(&true) {
            return self.memory.store_words(record, &[status::CHARACTER_DEVICE.into(), ALL_RIGHTS & !SEEK_AND_TELL, 0]);
        }
        self.memory.store_words(record, &[kind.into(), ALL_RIGHTS, ALL_RIGHTS])
    }

    fn metadata(&mut self, number: u32) -> Result<Option<Metadata>> {
        Ok(match self.state.descriptors.get(number)? {
            Descriptor::File(file) => Some(file.metadata()?),
            Descriptor::Folder(folder) => Some(folder.handle.dir_metadata()?),
            _ if self.state.inherits_streams => inherited_metadata(number),
            _ => None,
        })
    }

    pub fn fd_prestat_get(&mut self, number: u32, record: u32) -> Result {
        self.memory.store_words(record, &[(self.state.descriptors.grant(number)?.name.len() as u64) << 32])
    }

    pub fn fd_prestat_dir_name(&mut self, number: u32, buffer: u32, room: u32) -> Result {
        let name = &self.state.descriptors.grant(number)?.name;
        if name.len() > room as usize { Err(Errno::NameTooLong) } else { self.memory.store(buffer, name) }
    }

    pub fn fd_readdir(&mut self, number: u32, buffer: u32, room: u32, first: u64, used: u32) -> Result {
        let Descriptor::Folder(folder) = self.state.descriptors.get(number)? else { return Err(Errno::NotDirectory) };
        if first == 0 {
            folder.listing.clear();
            for (next, entry) in (1_u64..).zip(folder.handle.entries()?) {
                let entry = entry?;
                let name = entry.file_name().into_encoded_bytes();
                let kind = entry.file_type().map_or(status::UNKNOWN, status::file_type);
                let words = [next, 0, name.len() as u64 | u64::from(kind) << 32];
                folder.listing.push([words.map(u64::to_le_bytes).concat(), name].concat());
            }
        }
        let rest = usize::try_from(first).ok().and_then(|first| folder.listing.get(first..)).unwrap_or_default();
        let bytes: Vec<u8> = rest.iter().flatten().copied().take(room as usize).collect();
        self.memory.store_cut(buffer, room, &bytes, used)
    }
}

/// Programs ask for the size of a redirected stdin, to read it in one call.
#[cfg(unix)]
fn inherited_metadata(number: u32) -> Option<Metadata> {
    use std::os::fd::AsFd;
    let copy = match number {
        0 => io::stdin().as_fd().try_clone_to_owned(),
        1 => io::stdout().as_fd().try_clone_to_owned(),
        _ => io::stderr().as_fd().try_clone_to_owned(),
    };
    Metadata::from_file(&copy.ok()?.into()).ok()
}

#[cfg(not(unix))]
fn inherited_metadata(_: u32) -> Option<Metadata> {
    None
}
