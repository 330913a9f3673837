// Files, folders and symbolic links in memory. Names are as `nameOf` gives them, and errors are Linux's.

import { refuse } from "./errno.ts";
import { nanoseconds } from "./process.ts";

/** A program that writes without end must not take the page down with it. */
const CAPACITY = 256 << 20;
const BYTES_PER_NAME = 512;
const LONGEST_NAME = 255;
const MOST_LINKS_FOLLOWED = 40;

let inodes = 0;

abstract class Inode {
  readonly number = ++inodes;
  /** WASI's file type. */
  abstract readonly kind: number;
  abstract readonly size: number;
  links = 0;
  accessed = nanoseconds();
  modified = this.accessed;
  changed = this.accessed;

  touch(): void {
    this.modified = this.changed = nanoseconds();
  }

  /** The words of WASI's `filestat`. */
  status(): (number | bigint)[] {
    return [1, this.number, this.kind, this.links, this.size, this.accessed, this.modified, this.changed];
  }
}

export class File extends Inode {
  readonly kind = 4;
  size = 0;
  /** Zero beyond `size`. */
  store = new Uint8Array();
  descriptors = 0;
}

export class Folder extends Inode {
  readonly kind = 3;
  readonly size = 0;
  readonly entries = new Map<string, Entry>();
  parent: Folder = this;
}

export class Link extends Inode {
  readonly kind = 7;
  readonly size: number;

  constructor(readonly target: string) {
    super();
    this.size = target.length;
  }
}

export type Entry = File | Folder | Link;

/** Where a path leads. */
export interface Place {
  folder: Folder;
  /** It may be `.` or `..`. */
  name: string;
  entry: Entry | undefined;
  /** The path ends in a slash. */
  wantsFolder: boolean;
}

const isDots = (name: string) => name === "." || name === "..";

export class Disk {
  readonly root = Object.assign(new Folder(), { links: 1 });
  private used = 0;

  /** `follows` says whether to follow a link at the path's end. */
  find(start: Folder, path: string, follows: boolean): Place {
    let [folder, wantsFolder, followed] = [start, path.endsWith("/"), 0];
    const pending: string[] = [];
    const enter = (path: string) => {
      if (!path) refuse("notFound");
      if (path.startsWith("/")) folder = this.root;
      pending.unshift(...path.split("/").filter(Boolean));
    };
    enter(path);
    for (;;) {
      const name = pending.shift() ?? ".";
      if (name.length > LONGEST_NAME) refuse("nameTooLong");
      const entry = name === "." ? folder : name === ".." ? folder.parent : folder.entries.get(name);
      if (entry instanceof Link && (follows || pending.length > 0)) {
        if (++followed > MOST_LINKS_FOLLOWED) refuse("loop");
        wantsFolder ||= pending.length === 0 && entry.target.endsWith("/");
        enter(entry.target);
      } else if (pending.length === 0) {
        return { folder, name, entry, wantsFolder };
      } else {
        folder = entry instanceof Folder ? entry : refuse(entry ? "notFolder" : "notFound");
      }
    }
  }

  existing({ entry, wantsFolder }: Place): Entry {
    if (!entry) refuse("notFound");
    return wantsFolder && !(entry instanceof Folder) ? refuse("notFolder") : entry;
  }

  add<Added extends Entry>(place: Place, entry: Added): Added {
    if (place.entry) refuse("exists");
    if (place.folder.links === 0 || (place.wantsFolder && !(entry instanceof Folder))) refuse("notFound");
    this.claim(BYTES_PER_NAME);
    place.folder.entries.set(place.name, entry);
    place.folder.touch();
    entry.links++;
    if (entry instanceof Folder) entry.parent = place.folder;
    return entry;
  }

  remove(place: Place, isFolder: boolean): void {
    const entry = this.existing(place);
    if (entry instanceof Folder !== isFolder) refuse(isFolder ? "notFolder" : "isFolder");
    if (place.name === ".") refuse("invalid");
    if (place.name === ".." || (entry instanceof Folder && entry.entries.size > 0)) refuse("notEmpty");
    this.detach(place, entry);
  }

  rename(from: Place, to: Place): void {
    const entry = this.existing(from);
    if (isDots(from.name) || isDots(to.name)) refuse("busy");
    if (to.wantsFolder && !(entry instanceof Folder)) refuse("notFolder");
    if (entry === to.entry) return;
    for (let above = to.folder; above !== this.root; above = above.parent) if (above === entry) refuse("invalid");
    if (to.entry) this.remove(to, entry instanceof Folder);
    this.add({ ...to, entry: undefined }, entry);
    this.detach(from, entry);
  }

  resize(file: File, size: number): void {
    this.claim(size - file.size);
    if (size > file.store.length || size < file.store.length / 4) {
      const kept = file.store.subarray(0, Math.min(size, file.size));
      file.store = new Uint8Array(Math.max(size, 2 * kept.length));
      file.store.set(kept);
    }
    file.store.fill(0, size, file.size);
    file.size = size;
    file.touch();
  }

  write(file: File, position: number, bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.resize(file, Math.max(file.size, position + bytes.length));
    file.store.set(bytes, position);
  }

  /** Gives back the space of a file that has neither a name nor a descriptor. */
  release(file: File): void {
    if (file.links + file.descriptors === 0) this.resize(file, 0);
  }

  /** Makes each part of the path that a slash follows. */
  makeFolders(path: string): void {
    for (const { index } of path.matchAll(/\//g)) {
      const place = this.find(this.root, path.slice(0, index + 1), false);
      if (!place.entry) this.add(place, new Folder());
    }
  }

  put(path: string, bytes: Uint8Array): void {
    this.makeFolders(path);
    this.write(this.add(this.find(this.root, path, false), new File()), 0, bytes);
  }

  private detach({ folder, name }: Place, entry: Entry): void {
    folder.entries.delete(name);
    folder.touch();
    this.used -= BYTES_PER_NAME;
    entry.links--;
    if (entry instanceof File) this.release(entry);
  }

  private claim(bytes: number): void {
    if (this.used + bytes > CAPACITY) refuse("noSpace");
    this.used += bytes;
  }
}
