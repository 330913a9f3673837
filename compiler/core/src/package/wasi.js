// The part of WASI that a library needs: output, clocks and entropy. It has no input and no files.

const [BAD_DESCRIPTOR, NOT_SUPPORTED] = [8, 58];
const outputs = new Map([1, 2].map((descriptor) => [descriptor, { decoder: new TextDecoder(), line: "" }]));

function print(descriptor, bytes) {
  const stream = globalThis.process?.[descriptor === 1 ? "stdout" : "stderr"];
  const output = outputs.get(descriptor);
  const text = output.decoder.decode(bytes, { stream: true });
  if (typeof stream?.write === "function") return stream.write(text);
  const lines = (output.line + text).split("\n");
  output.line = lines.pop();
  for (const line of lines) console[descriptor === 1 ? "log" : "error"](line);
}

function storeZeros(...addresses) {
  for (const address of addresses) heapView.setUint32(address, 0, true);
}

const wasiCalls = {
  args_get() {},
  args_sizes_get: storeZeros,
  environ_get() {},
  environ_sizes_get: storeZeros,
  clock_time_get(clock, _precision, place) {
    const milliseconds = clock === 0 ? Date.now() : performance.now();
    heapView.setBigUint64(place, BigInt(Math.round(milliseconds * 1000)) * 1000n, true);
  },
  fd_read(descriptor, _vectors, _count, place) {
    return descriptor === 0 ? storeZeros(place) : BAD_DESCRIPTOR;
  },
  fd_write(descriptor, vectors, count, place) {
    if (!outputs.has(descriptor)) return BAD_DESCRIPTOR;
    let written = 0;
    for (let vector = vectors; vector < vectors + 8 * count; vector += 8) {
      const [first, length] = [heapView.getUint32(vector, true), heapView.getUint32(vector + 4, true)];
      print(descriptor, heap.subarray(first, first + length));
      written += length;
    }
    heapView.setUint32(place, written, true);
  },
  // Only a sleep comes here. A page's main thread cannot wait, and an edge worker's clock stands still.
  poll_oneoff(subscription, event, _count, place) {
    const milliseconds = Number(heapView.getBigUint64(subscription + 24, true)) / 1e6;
    try {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
    } catch {
      const first = performance.now();
      for (let spins = 0; performance.now() < first + milliseconds; spins++) {
        if (spins === 1e7 && performance.now() === first) return NOT_SUPPORTED;
      }
    }
    heap.fill(0, event, event + 32);
    heapView.setUint32(place, 1, true);
  },
  proc_exit(status) {
    throw pythonError("SystemExit", String(status));
  },
  random_get(first, length) {
    for (let done = 0; done < length; done += 65536) {
      crypto.getRandomValues(heap.subarray(first + done, first + Math.min(length, done + 65536)));
    }
  },
};

function wasi(names) {
  const call = (name) => (...given) => {
    refreshViews();
    const unsigned = given.map((number) => (typeof number === "number" ? number >>> 0 : number));
    return name in wasiCalls ? (wasiCalls[name](...unsigned) ?? 0) : BAD_DESCRIPTOR;
  };
  return Object.fromEntries(names.map((name) => [name, call(name)]));
}
