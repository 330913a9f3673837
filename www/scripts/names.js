// The parser's table of character names is a fifth of the compiler's download, and only `\N{...}` reads it.

import { Buffer } from "node:buffer";
import { readFile } from "node:fs/promises";

const MAP = "../playground/target/wasm32-unknown-unknown/release/playground_compiler.map";
const CRATE = "libunicode_names2-";
const [HEADER_BYTES, DATA_SECTION] = [8, 11];

/** The bytes of a module that fill its memory from `start` to `end`. */
function dataAt(module, start, end) {
  let at = HEADER_BYTES;
  function number() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (module[at] & 127) * scale;
      if (!(module[at++] & 128)) return value;
    }
  }
  while (at < module.length && module[at++] !== DATA_SECTION) {
    const size = number();
    at += size;
  }
  number();
  for (let count = number(); count > 0; count--) {
    // A segment starts with its mode, `i32.const`, its address and `end`.
    const [mode, , address, , size] = Array.from({ length: 5 }, number);
    if (mode !== 0) break;
    if (address <= start && end <= address + size) return module.subarray(at + start - address, at + end - address);
    at += size;
  }
  throw new Error("no data segment of the compiler's module holds the character names");
}

/** Zeroes that crate's constants in the compiler's module, and gives them with their address in its memory. */
export async function takeNames(module) {
  const lines = (await readFile(MAP, "utf8")).matchAll(/^ *(\w+) +\w+ +(\w+) +(.*):\(\.rodata.*$/gm);
  const constants = [...lines].map(([, address, size, file]) => ({
    address: parseInt(address, 16),
    size: parseInt(size, 16),
    file,
  }));
  const isWanted = ({ file }) => file.includes(CRATE);
  const run = constants.slice(constants.findIndex(isWanted), constants.findLastIndex(isWanted) + 1);
  if (run.length === 0 || !run.every(isWanted)) throw new Error(`the linker's map has no one run of ${CRATE} data`);

  const [{ address }, last] = [run[0], run.at(-1)];
  const data = dataAt(module, address, last.address + last.size);
  const bytes = Buffer.from(data);
  data.fill(0);
  return { address, bytes };
}
