// Runs a module on Node's WASI, and reports the size of its memory, which never shrinks.

import { readFileSync } from "node:fs";
import process from "node:process";
import { WASI } from "node:wasi";

const wasi = new WASI({ version: "preview1", args: ["program"] });
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), wasi.getImportObject());
process.exitCode = wasi.start(instance);
process.stderr.write(`${instance.exports.memory.buffer.byteLength}\n`);
