//! Checks that the committed `primitives.wasm` was built from the sources beside it.

use std::fs;
use std::path::Path;

fn add_files(root: &Path, relative: &str, files: &mut Vec<String>) {
    if !root.join(relative).is_dir() {
        return files.push(relative.to_owned());
    }
    for entry in fs::read_dir(root.join(relative)).unwrap() {
        add_files(root, &format!("{relative}/{}", entry.unwrap().file_name().to_str().unwrap()), files);
    }
}

/// What POSIX `cksum` prints: a CRC of the bytes and their count, and then that count.
fn cksum(bytes: &[u8]) -> String {
    let count = bytes.len().to_le_bytes();
    let count = &count[..count.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let crc = bytes.iter().chain(count).fold(0_u32, |crc, &byte| {
        (0..8).fold(crc ^ (u32::from(byte) << 24), |crc, _| (crc << 1) ^ ((crc >> 31) * 0x04c1_1db7))
    });
    format!("{} {}", !crc, bytes.len())
}

#[test]
fn primitives_are_up_to_date() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut files = Vec::new();
    for source in ["Cargo.lock", "Cargo.toml", "build.rs", "src"] {
        add_files(root, &format!("primitives/{source}"), &mut files);
    }
    files.push("src/abi.rs".to_owned());
    files.sort();
    let sources: Vec<u8> = files.iter().flat_map(|file| fs::read(root.join(file)).unwrap()).collect();
    let recorded = fs::read_to_string(root.join("primitives.sum")).unwrap();
    assert_eq!(recorded.trim(), cksum(&sources), "primitives.wasm is stale: run runtime-wasm/build-primitives");
}
