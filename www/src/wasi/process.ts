// The WASI calls for arguments, the environment, clocks, sleep and entropy.

import { refuse } from "./errno.ts";
import type { Memory } from "./memory.ts";

/** The most that `getRandomValues` fills at once. */
const ENTROPY_BYTES = 65536;

export class Exit extends Error {
  constructor(readonly status: number) {
    super();
  }
}

/** Since 1970, or else since the worker started. */
export function nanoseconds(isMonotonic = false): bigint {
  const origin = isMonotonic ? 0n : BigInt(Math.round(performance.timeOrigin * 1e3)) * 1000n;
  return origin + BigInt(Math.round(performance.now() * 1e6));
}

/** Without special headers `SharedArrayBuffer` is hidden, but a shared Wasm memory still has one to wait on. */
function sleep(milliseconds: number): void {
  const end = performance.now() + milliseconds;
  try {
    const cell = new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);
    Atomics.wait(cell, 0, 0, milliseconds);
  } catch {
    // The loop below does all the waiting.
  }
  // The clock is coarse, and a program may check that the time has passed.
  while (performance.now() < end);
}

/** The pair of calls that hands over a list of strings. */
function stringCalls(memory: Memory, texts: string[]) {
  const strings = texts.map((text) => new TextEncoder().encode(text + "\0"));
  const total = strings.reduce((total, string) => total + string.length, 0);
  return {
    sizes(count: number, size: number) {
      memory.storeSize(count, strings.length);
      memory.storeSize(size, total);
    },
    get(pointers: number, text: number) {
      for (const [index, string] of strings.entries()) {
        memory.storeSize(pointers + 4 * index, text);
        memory.bytes(text, string.length).set(string);
        text += string.length;
      }
    },
  };
}

export function processCalls(memory: Memory, argv: string[], environment: string[]) {
  const [words, variables] = [stringCalls(memory, argv), stringCalls(memory, environment)];
  return {
    args_sizes_get: words.sizes,
    args_get: words.get,
    environ_sizes_get: variables.sizes,
    environ_get: variables.get,
    clock_time_get(clock: number, _precision: bigint, time: number) {
      memory.storeWords(time, [nanoseconds(clock !== 0)]);
    },
    /** Serves only a sleep: one subscription, to a clock, with a relative time. */
    poll_oneoff(subscriptions: number, events: number, count: number, stored: number) {
      const subscription = memory.view(subscriptions, 48);
      if (count !== 1 || subscription.getUint8(8) !== 0 || subscription.getUint8(40) !== 0) refuse("notSupported");
      sleep(Number(subscription.getBigUint64(24, true)) / 1e6);
      memory.storeWords(events, [subscription.getBigUint64(0, true), 0, 0, 0]);
      memory.storeSize(stored, 1);
    },
    random_get(buffer: number, length: number) {
      const bytes = memory.bytes(buffer, length);
      for (let at = 0; at < length; at += ENTROPY_BYTES) crypto.getRandomValues(bytes.subarray(at, at + ENTROPY_BYTES));
    },
    proc_exit(status: number) {
      throw new Exit(status & 0xff);
    },
  };
}
