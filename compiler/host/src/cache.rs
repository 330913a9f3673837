//! Keeps what is slow to make, such as machine code, in a folder that any number of processes may share.
//!
//! An entry holds its whole key and a checksum, and appears by a rename. So a reader finds all of the right
//! entry or nothing, and a cache that cannot be read or written only costs time.

use std::fs::{self, DirBuilder, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use wasmtime::{Engine, Module};

/// Starts an entry, and gives the format's version.
const MAGIC: &[u8] = b"pydm-wasm cache 1\n";
const EXTENSION: &str = "entry";
/// Past this, the entries that were used longest ago go.
const MAX_BYTES: u64 = 512 << 20;

#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Cache {
    /// The machine code in the folder is run, so whoever can write there is trusted.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    fn path(&self, key: &[u8]) -> PathBuf {
        self.folder.join(format!("{:016x}.{EXTENSION}", digest(key)))
    }

    pub fn get(&self, key: &[u8]) -> Option<Vec<u8>> {
        let path = self.path(key);
        let entry = fs::read(&path).ok()?;
        let (sum, value) = entry.strip_prefix(MAGIC)?.strip_prefix(key)?.split_first_chunk()?;
        _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
        (u64::from_le_bytes(*sum) == digest((key, value))).then(|| value.to_vec())
    }

    pub fn put(&self, key: &[u8], value: &[u8]) {
        _ = self.write(key, value).and_then(|()| self.trim());
    }

    fn write(&self, key: &[u8], value: &[u8]) -> io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)?;
        // With the same extension, `trim` also clears the draft of a process that was killed.
        let mut draft = tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(&self.folder)?;
        [MAGIC, key, &digest((key, value)).to_le_bytes(), value]
            .into_iter()
            .try_for_each(|part| draft.write_all(part))?;
        draft.persist(self.path(key))?;
        Ok(())
    }

    fn trim(&self) -> io::Result<()> {
        let paths = fs::read_dir(&self.folder)?.flatten().map(|entry| entry.path());
        let described = |path: PathBuf| {
            let metadata = path.metadata().ok().filter(|_| path.extension().is_some_and(|found| found == EXTENSION))?;
            Some((metadata.modified().ok()?, metadata.len(), path))
        };
        let (mut entries, mut total): (Vec<_>, _) = (paths.filter_map(described).collect(), 0);
        entries.sort();
        for (_, bytes, path) in entries.into_iter().rev() {
            total += bytes;
            if total > MAX_BYTES {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    pub(crate) fn module(&self, engine: &Engine, wasm: &[u8]) -> wasmtime::Result<Module> {
        let key = [&digest(engine.precompile_compatibility_hash()).to_le_bytes(), wasm].concat();
        // SAFETY: the checksum shows that these are the bytes that `serialize` gave, and wasmtime checks that its
        // version and settings are the same.
        #[allow(unsafe_code)]
        if let Some(module) = self.get(&key).and_then(|code| unsafe { Module::deserialize(engine, code) }.ok()) {
            return Ok(module);
        }
        let module = Module::from_binary(engine, wasm)?;
        if let Ok(code) = module.serialize() {
            self.put(&key, &code);
        }
        Ok(module)
    }
}
