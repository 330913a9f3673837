// The WASI calls that take a path beneath a folder.

import { type Descriptors, openFile } from "./descriptors.ts";
import { type Disk, File, Folder, Link } from "./disk.ts";
import { refuse } from "./errno.ts";
import { bytesOf, type Memory } from "./memory.ts";
import { nanoseconds } from "./process.ts";

const FOLLOW = 1;
const [CREATE, ONLY_FOLDER, EXCLUSIVE, TRUNCATE] = [1, 2, 4, 8];
const APPEND = 1;
const [RIGHT_TO_READ, RIGHT_TO_WRITE] = [1n << 1n, 1n << 6n];

/** There are two bits for each time: take the one given, or take the present. */
function chosenTime(bits: number, given: bigint, old: bigint): bigint {
  return bits & 2 ? nanoseconds() : bits & 1 ? BigInt.asUintN(64, given) : old;
}

export function pathCalls(memory: Memory, disk: Disk, descriptors: Descriptors) {
  const find = (folder: number, path: number, length: number, lookup = 0) =>
    disk.find(descriptors.folder(folder), memory.path(path, length), (lookup & FOLLOW) !== 0);
  /** A slash at the end makes even a call that spares links follow one. */
  const existing = (folder: number, path: number, length: number, lookup = 0) =>
    disk.existing(find(folder, path, length, memory.path(path, length).endsWith("/") ? FOLLOW : lookup));
  return {
    path_open(
      folder: number,
      lookup: number,
      path: number,
      length: number,
      flags: number,
      rights: bigint,
      _inheritedRights: bigint,
      behaviour: number,
      opened: number,
    ) {
      const [creates, writes] = [(flags & CREATE) !== 0, (rights & RIGHT_TO_WRITE) !== 0n];
      const isNew = creates && (flags & EXCLUSIVE) !== 0;
      const place = find(folder, path, length, isNew ? 0 : lookup);
      if (creates && place.wantsFolder) refuse("isFolder");
      const entry = isNew || (creates && !place.entry) ? disk.add(place, new File()) : disk.existing(place);
      if (flags & ONLY_FOLDER && !(entry instanceof Folder)) refuse("notFolder");
      if (entry instanceof Link) refuse("loop");
      if (entry instanceof Folder) {
        return memory.storeSize(opened, descriptors.add(creates || writes ? refuse("isFolder") : { entry }));
      }
      if (writes && flags & TRUNCATE) disk.resize(entry, 0);
      const reads = (rights & RIGHT_TO_READ) !== 0n || !writes;
      memory.storeSize(opened, descriptors.add(openFile(disk, entry, reads, writes, (behaviour & APPEND) !== 0)));
    },
    path_filestat_get(folder: number, lookup: number, path: number, length: number, record: number) {
      memory.storeWords(record, existing(folder, path, length, lookup).status());
    },
    path_filestat_set_times(
      folder: number,
      lookup: number,
      path: number,
      length: number,
      accessed: bigint,
      modified: bigint,
      flags: number,
    ) {
      const entry = existing(folder, path, length, lookup);
      entry.accessed = chosenTime(flags, accessed, entry.accessed);
      entry.modified = chosenTime(flags >> 2, modified, entry.modified);
      entry.changed = nanoseconds();
    },
    path_create_directory(folder: number, path: number, length: number) {
      disk.add(find(folder, path, length), new Folder());
    },
    path_remove_directory(folder: number, path: number, length: number) {
      disk.remove(find(folder, path, length), true);
    },
    path_unlink_file(folder: number, path: number, length: number) {
      disk.remove(find(folder, path, length), false);
    },
    path_rename(from: number, old: number, oldLength: number, to: number, path: number, length: number) {
      disk.rename(find(from, old, oldLength), find(to, path, length));
    },
    path_link(from: number, lookup: number, old: number, oldLength: number, to: number, path: number, length: number) {
      const entry = existing(from, old, oldLength, lookup);
      disk.add(find(to, path, length), entry instanceof Folder ? refuse("notPermitted") : entry);
    },
    path_symlink(target: number, targetLength: number, folder: number, path: number, length: number) {
      disk.add(find(folder, path, length), new Link(memory.path(target, targetLength) || refuse("notFound")));
    },
    path_readlink(folder: number, path: number, length: number, buffer: number, room: number, used: number) {
      const entry = existing(folder, path, length);
      memory.storeCut(buffer, room, bytesOf(entry instanceof Link ? entry.target : refuse("invalid")), used);
    },
  };
}
