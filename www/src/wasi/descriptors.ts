// The table of descriptors, and the WASI calls that take one.

import { type Disk, File, Folder } from "./disk.ts";
import { refuse } from "./errno.ts";
import { bytesOf, type Memory } from "./memory.ts";

const FIRST_GRANT = 3;
const [UNKNOWN, CHARACTER_DEVICE] = [0, 2];
const ALL_RIGHTS = (1 << 30) - 1;
/** A character device without these two rights is a terminal. */
const SEEK_AND_TELL = (1 << 2) | (1 << 5);
const DIRENT_BYTES = 24;

export interface Descriptor {
  /** The standard streams have none. */
  entry?: File | Folder;
  /** Each gives the count of bytes that it moved. */
  read?(bytes: Uint8Array): number;
  write?(bytes: Uint8Array): number;
  position?: number;
  isTerminal?: boolean;
  /** The name of a preopened folder. */
  grant?: string;
}

export class Descriptors {
  constructor(private readonly table: (Descriptor | undefined)[]) {}

  get(number: number): Descriptor {
    return this.table[number] ?? refuse("badDescriptor");
  }

  folder(number: number): Folder {
    const { entry } = this.get(number);
    return entry instanceof Folder ? entry : refuse("notFolder");
  }

  /** Takes the lowest free number after those of the standard streams. */
  add(descriptor: Descriptor): number {
    let number = FIRST_GRANT;
    while (this.table[number]) number++;
    this.table[number] = descriptor;
    return number;
  }

  take(number: number): Descriptor {
    const descriptor = this.get(number);
    this.table[number] = undefined;
    return descriptor;
  }
}

export function openFile(disk: Disk, file: File, reads: boolean, writes: boolean, appends: boolean): Descriptor {
  const opened: Descriptor & { position: number } = { entry: file, position: 0 };
  function read(bytes: Uint8Array): number {
    const taken = file.store.subarray(opened.position, Math.min(file.size, opened.position + bytes.length));
    bytes.set(taken);
    opened.position += taken.length;
    return taken.length;
  }
  function write(bytes: Uint8Array): number {
    if (appends) opened.position = file.size;
    disk.write(file, opened.position, bytes);
    opened.position += bytes.length;
    return bytes.length;
  }
  file.descriptors++;
  return Object.assign(opened, reads && { read }, writes && { write });
}

/** WASI's `dirent` records, from the entry at this index. */
function listing(folder: Folder, first: number): Uint8Array {
  const entries = [...folder.entries].slice(first);
  const bytes = new Uint8Array(entries.reduce((total, [name]) => total + DIRENT_BYTES + name.length, 0));
  let at = 0;
  for (const [index, [name, entry]] of entries.entries()) {
    const record = new DataView(bytes.buffer, at);
    record.setUint32(0, first + index + 1, true);
    record.setUint32(8, entry.number, true);
    record.setUint32(16, name.length, true);
    record.setUint8(20, entry.kind);
    bytes.set(bytesOf(name), at + DIRENT_BYTES);
    at += DIRENT_BYTES + name.length;
  }
  return bytes;
}

export function descriptorCalls(memory: Memory, disk: Disk, descriptors: Descriptors) {
  const grant = (number: number) => bytesOf(descriptors.get(number).grant ?? refuse("badDescriptor"));
  const kindOf = ({ entry, isTerminal }: Descriptor) => entry?.kind ?? (isTerminal ? CHARACTER_DEVICE : UNKNOWN);
  return {
    fd_read(number: number, vectors: number, count: number, total: number) {
      const { entry, read } = descriptors.get(number);
      memory.transfer(vectors, count, total, read ?? refuse(entry instanceof Folder ? "isFolder" : "badDescriptor"));
    },
    fd_write(number: number, vectors: number, count: number, total: number) {
      memory.transfer(vectors, count, total, descriptors.get(number).write ?? refuse("badDescriptor"));
    },
    fd_seek(number: number, offset: bigint, whence: number, result: number) {
      const descriptor = descriptors.get(number);
      if (!(descriptor.entry instanceof File)) refuse("notSeekable");
      const position = ([0, descriptor.position, descriptor.entry.size][whence] ?? refuse("invalid")) + Number(offset);
      if (position < 0 || !Number.isSafeInteger(position)) refuse("invalid");
      memory.storeWords(result, [(descriptor.position = position)]);
    },
    fd_close(number: number) {
      const { entry } = descriptors.take(number);
      if (entry instanceof File) {
        entry.descriptors--;
        disk.release(entry);
      }
    },
    fd_sync(number: number) {
      if (!descriptors.get(number).entry) refuse("invalid");
    },
    fd_filestat_set_size(number: number, size: bigint) {
      const { entry, write } = descriptors.get(number);
      disk.resize(entry instanceof File && write && size >= 0 ? entry : refuse("invalid"), Number(size));
    },
    fd_filestat_get(number: number, record: number) {
      const descriptor = descriptors.get(number);
      memory.storeWords(record, descriptor.entry?.status() ?? [0, 0, kindOf(descriptor), 1, 0, 0, 0, 0]);
    },
    fd_fdstat_get(number: number, record: number) {
      const descriptor = descriptors.get(number);
      const rights = descriptor.isTerminal ? ALL_RIGHTS & ~SEEK_AND_TELL : ALL_RIGHTS;
      memory.storeWords(record, [kindOf(descriptor), rights, rights]);
    },
    fd_prestat_get(number: number, record: number) {
      memory.storeWords(record, [BigInt(grant(number).length) << 32n]);
    },
    fd_prestat_dir_name(number: number, buffer: number, room: number) {
      const name = grant(number);
      memory.bytes(buffer, room).set(name.length > room ? refuse("nameTooLong") : name);
    },
    fd_readdir(number: number, buffer: number, room: number, first: bigint, used: number) {
      memory.storeCut(buffer, room, listing(descriptors.folder(number), Number(BigInt.asUintN(64, first))), used);
    },
  };
}
