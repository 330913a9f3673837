// The WASI preview 1 calls that our modules import, over a disk in memory. `compiler/host` serves the same calls.

import type { Job } from "../protocol.ts";
import { type Descriptor, descriptorCalls, Descriptors } from "./descriptors.ts";
import { Disk } from "./disk.ts";
import { Refusal } from "./errno.ts";
import { Memory, nameOf } from "./memory.ts";
import { pathCalls } from "./paths.ts";
import { Exit, processCalls } from "./process.ts";

const WORKING_FOLDER = "/playground";
/** The output is a terminal that draws no colours. */
const ENVIRONMENT = [`PYDM_WASM_CWD=${WORKING_FOLDER}`, "TERM=dumb"];

export type Sink = (bytes: Uint8Array) => void;

const encode = (text: string) => new TextEncoder().encode(text);

export function input(unread: Uint8Array): Descriptor {
  return {
    read(bytes) {
      const taken = unread.subarray(0, bytes.length);
      bytes.set(taken);
      unread = unread.subarray(taken.length);
      return taken.length;
    },
  };
}

export function output(sink: Sink, isTerminal: boolean): Descriptor {
  return {
    isTerminal,
    write(bytes) {
      sink(bytes);
      return bytes.length;
    },
  };
}

/** Takes a call's 32-bit arguments as unsigned, and gives its errno. */
function served(call: (...parameters: never[]) => void) {
  return (...given: (number | bigint)[]) => {
    try {
      call(...(given.map((number) => (typeof number === "number" ? number >>> 0 : number)) as never[]));
      return 0;
    } catch (error) {
      if (error instanceof Refusal) return error.errno;
      throw error;
    }
  };
}

/** Instantiates the job's module over the three standard streams. The result runs its entry point, and gives the exit status. */
export async function prepare(job: Omit<Job, "stdin">, streams: Descriptor[]): Promise<() => number> {
  const disk = new Disk();
  for (const folder of [WORKING_FOLDER, "/tmp"]) disk.makeFolders(`${folder}/`);
  for (const { name, text } of job.files) disk.put(`${WORKING_FOLDER}/${nameOf(encode(name))}`, encode(text));
  const descriptors = new Descriptors([...streams, { entry: disk.root, grant: "/" }]);
  const memory = new Memory(() => (exports.memory as WebAssembly.Memory).buffer);
  const calls = Object.entries({
    ...processCalls(memory, job.argv, ENVIRONMENT),
    ...descriptorCalls(memory, disk, descriptors),
    ...pathCalls(memory, disk, descriptors),
  });
  const imports = { wasi_snapshot_preview1: Object.fromEntries(calls.map(([name, call]) => [name, served(call)])) };
  const { instance } = await WebAssembly.instantiate(job.module as BufferSource, imports);
  const exports: WebAssembly.Exports = instance.exports;
  const entry = exports[job.entry] as (() => void) | undefined;
  if (!entry) throw new Error(`the module does not export ${job.entry}`);
  return () => {
    try {
      entry();
      return 0;
    } catch (error) {
      if (error instanceof Exit) return error.status;
      throw error;
    }
  };
}
