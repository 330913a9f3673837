// A module's memory, as WASI calls read and write it.

import { refuse } from "./errno.ts";

/** A name may hold any bytes, so it is kept as a string with one character for each. */
export const nameOf = (bytes: Uint8Array) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
export const bytesOf = (name: string) => Uint8Array.from(name, (character) => character.charCodeAt(0));

const LONGEST_PATH = 4095;

export class Memory {
  /** Growing the memory replaces its buffer. */
  constructor(private readonly buffer: () => ArrayBuffer) {}

  bytes(address: number, length: number): Uint8Array {
    if (address + length > this.buffer().byteLength) refuse("fault");
    return new Uint8Array(this.buffer(), address, length);
  }

  view(address: number, length: number): DataView {
    return new DataView(this.bytes(address, length).buffer, address, length);
  }

  path(address: number, length: number): string {
    return length > LONGEST_PATH ? refuse("nameTooLong") : nameOf(this.bytes(address, length));
  }

  storeSize(address: number, size: number): void {
    this.view(address, 4).setUint32(0, size, true);
  }

  storeWords(address: number, words: (number | bigint)[]): void {
    const view = this.view(address, 8 * words.length);
    words.forEach((word, index) => view.setBigUint64(8 * index, BigInt(word), true));
  }

  /** Stores as much as there is room for, and how much that was. */
  storeCut(address: number, room: number, bytes: Uint8Array, used: number): void {
    this.bytes(address, room).set(bytes.subarray(0, room));
    this.storeSize(used, Math.min(room, bytes.length));
  }

  /** Gives `move` each buffer of a list, and stores the sum of the counts that it gives back. */
  transfer(vectors: number, count: number, total: number, move: (bytes: Uint8Array) => number): void {
    const list = this.view(vectors, 8 * count);
    let moved = 0;
    for (let at = 0; at < 8 * count; at += 8) {
      moved += move(this.bytes(list.getUint32(at, true), list.getUint32(at + 4, true)));
    }
    this.storeSize(total, moved);
  }
}
