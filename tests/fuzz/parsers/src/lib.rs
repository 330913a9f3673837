//! What the targets that call the compiler share.

#![cfg(feature = "compiler")]

use pydm_wasm_core::{Cause, Options, Source, Sources, Stage, compile};

struct OneFile(Source);

impl Sources for OneFile {
    fn main(&self) -> &Source {
        &self.0
    }

    fn sibling(&self, _: &str) -> Option<Source> {
        None
    }
}

/// Reads a file. It may be refused, with messages that can be shown and that do not blame the compiler.
pub fn read(name: &str, bytes: &[u8]) {
    let mut options = Options::default();
    // Linking would allow only a few runs in a second.
    options.stage = Stage::Parsed;
    let file = OneFile(Source { name: name.into(), bytes: bytes.into() });
    for diagnostic in compile(&file, &options).err().unwrap_or_default() {
        let message = diagnostic.to_string();
        assert_ne!(diagnostic.cause, Cause::Internal, "{message}");
    }
}
