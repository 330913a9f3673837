// Packs files as npm does: a gzipped tar, with everything under `package/`.

import type { PackageFile } from "./protocol.ts";

const BLOCK = 512;
const NAME_BYTES = 100;
const CHECKSUM_AT = 148;

const encode = (text: string) => new TextEncoder().encode(text);
const octal = (number: number, digits: number) => number.toString(8).padStart(digits, "0") + "\0";

/** A ustar header, the content and its padding. Every time is zero, so equal files give equal archives. */
function member(name: string, kind: string, content: Uint8Array): Uint8Array[] {
  const header = new Uint8Array(BLOCK);
  header.set(encode(name).subarray(0, NAME_BYTES));
  const numbers = octal(0o644, 7) + octal(0, 7) + octal(0, 7) + octal(content.length, 11) + octal(0, 11);
  header.set(encode(numbers + " ".repeat(8) + kind), NAME_BYTES);
  header.set(encode("ustar\x0000"), 257);
  const sum = header.reduce((sum, byte) => sum + byte, 0);
  header.set(encode(octal(sum, 6)), CHECKSUM_AT);
  return [header, content, new Uint8Array(-content.length & (BLOCK - 1))];
}

/** A name that is long, or not ASCII, goes before its file in a pax record, which starts with its own length. */
function longName(path: string): Uint8Array[] {
  if (path.length <= NAME_BYTES && encode(path).length === path.length) return [];
  const rest = ` path=${path}\n`;
  let length = encode(rest).length;
  while (encode(length + rest).length !== length) length++;
  return member("PaxHeader", "x", encode(length + rest));
}

export function tarball(files: PackageFile[]): Promise<ArrayBuffer> {
  const parts = files.flatMap(({ name, bytes }) => [
    ...longName(`package/${name}`),
    ...member(`package/${name}`, "0", bytes),
  ]);
  const tar = new Blob([...parts, new Uint8Array(2 * BLOCK)] as BlobPart[]);
  return new Response(tar.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
}
