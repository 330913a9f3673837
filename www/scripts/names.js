// The parser's table of character names is a fifth of the compiler's download, and only `\N{...}` reads it.

import { readFile } from "node:fs/promises";

const LINKED = "../playground/target/wasm32-unknown-unknown/release/playground_compiler";
const CRATE = "libunicode_names2-";

/** Zeroes that crate's constants in the compiler's module, and gives them with their address in its memory. */
export async function takeNames(module) {
  const map = await readFile(`${LINKED}.map`, "utf8");
  const constants = [...map.matchAll(/^ *(\w+) +(\w+) +(\w+) +(.*):\(\.rodata.*$/gm)].map((columns) => {
    const [address, offset, size] = columns.slice(1, 4).map((digits) => parseInt(digits, 16));
    return { address, offset, size, isWanted: columns[4].includes(CRATE) };
  });
  const isWanted = (constant) => constant.isWanted;
  const run = constants.slice(constants.findIndex(isWanted), constants.findLastIndex(isWanted) + 1);
  if (run.length === 0 || !run.every(isWanted)) throw new Error(`the linker's map has no one run of ${CRATE} data`);

  const [first, last] = [run[0], run.at(-1)];
  const bytes = (await readFile(`${LINKED}.wasm`)).subarray(first.offset, last.offset + last.size);
  // wasm-bindgen has moved the data within the file.
  const start = module.indexOf(bytes);
  if (start < 0) throw new Error("the character names are not in the compiler's module");
  module.fill(0, start, start + bytes.length);
  return { address: first.address, bytes };
}
