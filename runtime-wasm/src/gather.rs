//! Lists the library's files on disk. The build script embeds them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Where each file is, by its path in the library: ours, and those of CPython that `long-tail.txt` names.
pub fn gather(ours: &Path, cpythons: &Path) -> io::Result<BTreeMap<String, PathBuf>> {
    let mut files = BTreeMap::new();
    let list = fs::read_to_string(ours.join("long-tail.txt"))?;
    for path in list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        add(&cpythons.join(path), format!("cpython/{path}"), &mut files)
            .map_err(|error| io::Error::other(format!("long-tail.txt names {path}: {error}")))?;
    }
    for folder in ["pydmrtl", "modules"] {
        add(&ours.join(folder), folder.into(), &mut files)?;
    }
    Ok(files)
}

fn add(place: &Path, name: String, files: &mut BTreeMap<String, PathBuf>) -> io::Result<()> {
    if place.metadata()?.is_dir() {
        for entry in fs::read_dir(place)? {
            let entry = entry?;
            add(&entry.path(), format!("{name}/{}", entry.file_name().to_string_lossy()), files)?;
        }
    } else if name.ends_with(".py") {
        files.insert(name, place.into());
    }
    Ok(())
}
