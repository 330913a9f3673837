//! A module's linear memory. Every access is checked.

use std::path::PathBuf;

use super::errno::{Errno, Result};

pub(super) struct Memory<'a>(pub &'a mut [u8]);

impl Memory<'_> {
    pub fn bytes(&mut self, address: u32, length: usize) -> Result<&mut [u8]> {
        self.0.get_mut(address as usize..).and_then(|rest| rest.get_mut(..length)).ok_or(Errno::Fault)
    }

    pub fn load<const N: usize>(&mut self, address: u32, offset: u64) -> Result<[u8; N]> {
        (*self.bytes(advance(address, offset)?, N)?).try_into().map_err(|_| Errno::Fault)
    }

    pub fn store(&mut self, address: u32, bytes: &[u8]) -> Result {
        self.bytes(address, bytes.len()).map(|place| place.copy_from_slice(bytes))
    }

    pub fn store_size(&mut self, address: u32, size: usize) -> Result {
        self.store(address, &u32::try_from(size).map_err(|_| Errno::Invalid)?.to_le_bytes())
    }

    /// Stores a record whose fields each fill, or are padded to, 64 bits.
    pub fn store_words(&mut self, address: u32, words: &[u64]) -> Result {
        self.store(address, &words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
    }

    /// Stores as much as fits in a buffer, and at `used` how much that was.
    pub fn store_cut(&mut self, buffer: u32, room: u32, bytes: &[u8], used: u32) -> Result {
        let bytes = &bytes[..bytes.len().min(room as usize)];
        self.store(buffer, bytes)?;
        self.store_size(used, bytes.len())
    }

    /// The buffer that an item of an `iovec` array describes.
    pub fn buffer(&mut self, vectors: u32, index: u32) -> Result<&mut [u8]> {
        let address = u32::from_le_bytes(self.load(vectors, u64::from(index) * 8)?);
        let length = u32::from_le_bytes(self.load(vectors, u64::from(index) * 8 + 4)?);
        self.bytes(address, length as usize)
    }

    pub fn path(&mut self, address: u32, length: u32) -> Result<PathBuf> {
        let bytes = self.bytes(address, length as usize)?.to_vec();
        #[cfg(unix)]
        let name = <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes);
        #[cfg(not(unix))]
        let name = String::from_utf8(bytes).map_err(|_| Errno::Invalid)?;
        Ok(name.into())
    }
}

pub(super) fn advance(address: u32, bytes: u64) -> Result<u32> {
    u32::try_from(u64::from(address) + bytes).map_err(|_| Errno::Fault)
}
