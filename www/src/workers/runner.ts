// Runs one program, under the few WASI calls that modules import. The page stops it by ending this worker.

import type { Channel, Job, RunEvent } from "../protocol.ts";

const MOST_CHARACTERS = 200_000;
const MOST_LINES = 5_000;
const ERRNO = { success: 0, badDescriptor: 8, notSupported: 52 };

class Exit extends Error {
  constructor(readonly status: number) {
    super();
  }
}

const send = (event: RunEvent) => postMessage(event);

/** Passes a stream on until it is too long to show. Each has its own limit, so a traceback survives a flood. */
function cappedStream(channel: Channel): (bytes: Uint8Array) => void {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let [characters, lines, isFull] = [MOST_CHARACTERS, MOST_LINES, false];
  return (bytes) => {
    if (isFull) return;
    const text = decoder.decode(bytes, { stream: true });
    let end = 0;
    for (; end < text.length && characters > 0 && lines > 0; end++, characters--) {
      if (text[end] === "\n") lines--;
    }
    if (end > 0) send({ channel, text: text.slice(0, end) });
    isFull = end < text.length;
    if (isFull) send({ channel: "notice", text: `Too much output: the rest of ${channel} is not shown.` });
  };
}

function wasi(job: Job, memory: () => ArrayBuffer): WebAssembly.ModuleImports {
  const encoder = new TextEncoder();
  const argv = job.argv.map((argument) => encoder.encode(argument + "\0"));
  const streams = [undefined, cappedStream("stdout"), cappedStream("stderr")];
  let stdin = encoder.encode(job.stdin);

  // Addresses arrive signed.
  const load = (address: number) => new DataView(memory()).getUint32(address >>> 0, true);
  const store = (address: number, value: number) => new DataView(memory()).setUint32(address >>> 0, value, true);
  const bytesAt = (address: number, length: number) => new Uint8Array(memory(), address >>> 0, length);
  function transfer(vectors: number, count: number, total: number, each: (bytes: Uint8Array) => number): number {
    let moved = 0;
    for (let at = vectors; at < vectors + 8 * count; at += 8) moved += each(bytesAt(load(at), load(at + 4)));
    store(total, moved);
    return ERRNO.success;
  }

  const calls: WebAssembly.ModuleImports = {
    args_sizes_get(count: number, size: number) {
      store(count, argv.length);
      store(
        size,
        argv.reduce((total, argument) => total + argument.length, 0),
      );
      return ERRNO.success;
    },
    args_get(pointers: number, text: number) {
      for (const [index, argument] of argv.entries()) {
        store(pointers + 4 * index, text);
        bytesAt(text, argument.length).set(argument);
        text += argument.length;
      }
      return ERRNO.success;
    },
    fd_write(descriptor: number, vectors: number, count: number, written: number) {
      const write = streams[descriptor];
      if (!write) return ERRNO.badDescriptor;
      return transfer(vectors, count, written, (bytes) => {
        write(bytes);
        return bytes.length;
      });
    },
    fd_read(descriptor: number, vectors: number, count: number, read: number) {
      if (descriptor !== 0) return ERRNO.badDescriptor;
      return transfer(vectors, count, read, (bytes) => {
        const taken = stdin.subarray(0, bytes.length);
        bytes.set(taken);
        stdin = stdin.subarray(taken.length);
        return taken.length;
      });
    },
    clock_time_get(clock: number, _precision: bigint, time: number) {
      const milliseconds = performance.now() + (clock === 0 ? performance.timeOrigin : 0);
      new DataView(memory()).setBigUint64(time >>> 0, BigInt(Math.round(milliseconds * 1e6)), true);
      return ERRNO.success;
    },
    proc_exit(status: number) {
      throw new Exit(status);
    },
  };
  return new Proxy(calls, { get: (known, name: string) => known[name] ?? (() => ERRNO.notSupported) });
}

async function run(job: Job): Promise<void> {
  let start = performance.now();
  let status: number | null = 0;
  try {
    const imports = { wasi_snapshot_preview1: wasi(job, () => (exports.memory as WebAssembly.Memory).buffer) };
    const exports: WebAssembly.Exports = (await WebAssembly.instantiate(job.module as BufferSource, imports)).instance
      .exports;
    const entry = exports[job.entry] as (() => void) | undefined;
    if (!entry) throw new Error(`the module does not export ${job.entry}`);
    start = performance.now();
    entry();
  } catch (error) {
    status = error instanceof Exit ? error.status & 0xff : null;
    if (status === null) send({ channel: "notice", text: `The module failed: ${String(error)}` });
  }
  send({ status, milliseconds: performance.now() - start });
}

onmessage = (event: MessageEvent<Job>) => void run(event.data);
