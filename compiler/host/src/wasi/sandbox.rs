//! What a module may see: the granted folders and environment variables.
//!
//! Every path is opened by cap-std, beneath a folder's handle, so neither `..` nor a link can leave the folder.

use std::ffi::OsStr;
use std::path::{self, Component, Path, PathBuf};
use std::{env, io};

use cap_std::ambient_authority;
use cap_std::fs::Dir;

use super::errno::{Errno, Result};
use crate::{Error, Options};

/// WASI has no working folder. The library reads it from this variable, which it keeps out of `os.environ`.
const WORKING_FOLDER: &str = "PYDM_WASM_CWD";

pub(super) struct Folder {
    pub handle: Dir,
    /// What `fd_readdir` hands out: each entry's record, as of the last call that started from the first.
    pub listing: Vec<Vec<u8>>,
    pub grant: Option<Grant>,
}

pub(super) struct Grant {
    /// The absolute path by which the module knows the folder.
    pub name: Vec<u8>,
    canonical: PathBuf,
}

impl Folder {
    pub fn new(handle: Dir) -> Self {
        Self { handle, listing: Vec::new(), grant: None }
    }

    /// Does something to a path beneath the folder. `follows` says whether it follows a link at the path's end.
    pub fn beneath<T>(&self, path: &Path, follows: bool, action: impl Fn(&Dir, &Path) -> io::Result<T>) -> Result<T> {
        match action(&self.handle, path).map_err(Errno::from) {
            Err(Errno::NotCapable) => {
                let direct = self.without_links(path, follows).ok_or(Errno::NotCapable)?;
                Ok(action(&self.handle, &direct)?)
            }
            result => result,
        }
    }

    /// cap-std refuses every absolute link, even to a place inside the folder. This gives the direct path to such
    /// a place. It is only a proposal, which cap-std checks again.
    fn without_links(&self, path: &Path, follows: bool) -> Option<PathBuf> {
        let root = &self.grant.as_ref()?.canonical;
        let path = root.join(path);
        let whole = follows.then(|| path.canonicalize().ok()).flatten();
        let resolved = whole.or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))?;
        Some(Path::new(".").join(resolved.strip_prefix(root).ok()?))
    }
}

/// A folder that the user named through a link is granted under both of its names.
pub(super) fn granted_folders(options: &Options) -> std::result::Result<Vec<Folder>, Error> {
    let mut folders = Vec::new();
    for path in &options.folders {
        let refusal = |error: io::Error| Error::Folder { path: path.clone(), reason: error.to_string() };
        let (canonical, written) = (path.canonicalize().map_err(refusal)?, path::absolute(path).map_err(refusal)?);
        let is_alias = written != canonical && written.components().all(|part| part != Component::ParentDir);
        for name in [Some(&canonical), is_alias.then_some(&written)].into_iter().flatten() {
            let handle = Dir::open_ambient_dir(&canonical, ambient_authority()).map_err(refusal)?;
            let grant = Some(Grant { name: module_path(name), canonical: canonical.clone() });
            folders.push(Folder { grant, ..Folder::new(handle) });
        }
    }
    Ok(folders)
}

/// Each variable as `NAME=VALUE`.
pub(super) fn granted_environment(options: &Options) -> Vec<Vec<u8>> {
    let entry = |name: &OsStr, value: &[u8]| [name.as_encoded_bytes(), b"=", value].concat();
    let variables = options.environment.iter().map(|(name, value)| entry(name, value.as_encoded_bytes()));
    let working = env::current_dir().and_then(|path| path.canonicalize()).ok().filter(|_| !options.folders.is_empty());
    working.map(|path| entry(WORKING_FOLDER.as_ref(), &module_path(&path))).into_iter().chain(variables).collect()
}

/// An absolute path as a module spells it: with slashes, and without a Windows drive.
fn module_path(path: &Path) -> Vec<u8> {
    let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    let names: Vec<_> = names.map(|part| part.as_os_str().as_encoded_bytes()).collect();
    [b"/", &*names.join(&b'/')].concat()
}
