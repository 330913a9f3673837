//! The calls that take a path beneath a folder.

#![expect(clippy::too_many_arguments, reason = "WASI fixes the signatures")]

use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, OpenOptions};

use super::descriptors::Descriptor;
use super::errno::{Errno, Result};
use super::sandbox::Folder;
use super::{Call, status};

const FOLLOW: u32 = 1;
const CREATE: u32 = 1;
const ONLY_DIRECTORY: u32 = 2;
const EXCLUSIVE: u32 = 4;
const TRUNCATE: u32 = 8;
const APPEND: u32 = 1;
const RIGHT_TO_READ: u64 = 1 << 1;
const RIGHT_TO_WRITE: u64 = 1 << 6;

impl Call<'_> {
    fn place(&mut self, folder: u32, path: u32, length: u32) -> Result<(&Folder, PathBuf)> {
        Ok((self.state.descriptors.folder(folder)?, self.memory.path(path, length)?))
    }

    /// The folder that holds the last name of a path, and that name.
    fn parent(&mut self, folder: u32, path: u32, length: u32) -> Result<(Dir, PathBuf)> {
        let (folder, path) = self.place(folder, path, length)?;
        // `Path` drops a last `.`, which would name the folder itself.
        let is_named = !path.as_os_str().as_encoded_bytes().ends_with(b"/.");
        let (parent, name) = path.parent().zip(path.file_name()).filter(|_| is_named).ok_or(Errno::Busy)?;
        Ok((folder.beneath(&Path::new(".").join(parent), true, |root, path| root.open_dir(path))?, name.into()))
    }

    pub fn path_open(
        &mut self,
        folder: u32,
        lookup: u32,
        path: u32,
        length: u32,
        flags: u32,
        rights: u64,
        _inherited_rights: u64,
        behaviour: u32,
        opened: u32,
    ) -> Result {
        let (folder, path) = self.place(folder, path, length)?;
        if lookup & FOLLOW == 0 && folder.beneath(&path, false, |root, path| root.read_link_contents(path)).is_ok() {
            return Err(Errno::Loop);
        }
        let (creates, writes) = (flags & CREATE != 0, rights & RIGHT_TO_WRITE != 0);
        let is_new = creates && flags & EXCLUSIVE != 0;
        let mut options = OpenOptions::new();
        options
            .read(rights & RIGHT_TO_READ != 0 || !writes)
            .write(writes || creates)
            .create(creates)
            .create_new(is_new);
        options.append(writes && behaviour & APPEND != 0);
        let descriptor = if flags & ONLY_DIRECTORY != 0 {
            Descriptor::Folder(Folder::new(folder.beneath(&path, true, |root, path| root.open_dir(path))?))
        } else {
            let file = folder.beneath(&path, !is_new, |root, path| root.open_with(path, &options))?;
            let metadata = file.metadata()?;
            // `OpenOptions` refuses to both truncate and append.
            if writes && flags & TRUNCATE != 0 && metadata.is_file() {
                file.set_len(0)?;
            }
            if metadata.is_dir() {
                Descriptor::Folder(Folder::new(Dir::from_std_file(file.into_std())))
            } else {
                Descriptor::File(file)
            }
        };
        self.memory.store_size(opened, self.state.descriptors.add(descriptor))
    }

    pub fn path_filestat_get(&mut self, folder: u32, lookup: u32, path: u32, length: u32, record: u32) -> Result {
        let (folder, path) = self.place(folder, path, length)?;
        let follows = lookup & FOLLOW != 0;
        let read = |root: &Dir, path: &Path| if follows { root.metadata(path) } else { root.symlink_metadata(path) };
        let metadata = folder.beneath(&path, follows, read)?;
        self.memory.store_words(record, &status::record(&metadata))
    }

    pub fn path_filestat_set_times(
        &mut self,
        folder: u32,
        lookup: u32,
        path: u32,
        length: u32,
        accessed: u64,
        modified: u64,
        flags: u32,
    ) -> Result {
        let (folder, path) = self.place(folder, path, length)?;
        if lookup & FOLLOW == 0 && folder.beneath(&path, false, |root, path| root.read_link_contents(path)).is_ok() {
            return Err(Errno::NotSupported);
        }
        let file = folder.beneath(&path, true, |root, path| root.open(path))?;
        Ok(file.into_std().set_times(status::new_times(accessed, modified, flags))?)
    }

    pub fn path_create_directory(&mut self, folder: u32, path: u32, length: u32) -> Result {
        let (folder, path) = self.place(folder, path, length)?;
        folder.beneath(&path, false, |root, path| root.create_dir(path))
    }

    pub fn path_remove_directory(&mut self, folder: u32, path: u32, length: u32) -> Result {
        let (folder, path) = self.place(folder, path, length)?;
        folder.beneath(&path, false, |root, path| root.remove_dir(path))
    }

    pub fn path_unlink_file(&mut self, folder: u32, path: u32, length: u32) -> Result {
        let (folder, path) = self.place(folder, path, length)?;
        folder.beneath(&path, false, |root, path| root.remove_file(path))
    }

    pub fn path_readlink(&mut self, folder: u32, path: u32, length: u32, buffer: u32, room: u32, used: u32) -> Result {
        let (folder, path) = self.place(folder, path, length)?;
        let target = folder.beneath(&path, false, |root, path| root.read_link_contents(path))?;
        self.memory.store_cut(buffer, room, target.as_os_str().as_encoded_bytes(), used)
    }

    pub fn path_rename(
        &mut self,
        old_folder: u32,
        old: u32,
        old_length: u32,
        new_folder: u32,
        new: u32,
        new_length: u32,
    ) -> Result {
        let names_folder = self.memory.bytes(old, old_length as usize)?.ends_with(b"/")
            || self.memory.bytes(new, new_length as usize)?.ends_with(b"/");
        let (from, old) = self.parent(old_folder, old, old_length)?;
        let (to, new) = self.parent(new_folder, new, new_length)?;
        if names_folder && !from.symlink_metadata(&old)?.is_dir() {
            return Err(Errno::NotDirectory);
        }
        Ok(from.rename(old, &to, new)?)
    }

    pub fn path_link(
        &mut self,
        old_folder: u32,
        lookup: u32,
        old: u32,
        old_length: u32,
        new_folder: u32,
        new: u32,
        new_length: u32,
    ) -> Result {
        if lookup & FOLLOW != 0 {
            return Err(Errno::Invalid);
        }
        let (from, old) = self.parent(old_folder, old, old_length)?;
        let (to, new) = self.parent(new_folder, new, new_length)?;
        Ok(from.hard_link(old, &to, new)?)
    }

    /// A link may name any place. It is following one that is checked.
    #[cfg(unix)]
    pub fn path_symlink(&mut self, target: u32, target_length: u32, folder: u32, path: u32, length: u32) -> Result {
        let target = self.memory.path(target, target_length)?;
        let (folder, path) = self.place(folder, path, length)?;
        folder.beneath(&path, false, |root, path| root.symlink_contents(&target, path))
    }

    #[cfg(not(unix))]
    pub fn path_symlink(&mut self, _: u32, _: u32, _: u32, _: u32, _: u32) -> Result {
        Err(Errno::NotSupported)
    }
}
