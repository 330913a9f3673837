// Runs one program. The page stops it by ending this worker.

import type { Channel, Job, RunEvent } from "../protocol.ts";
import { input, output, prepare, type Sink } from "../wasi/index.ts";

const MOST_CHARACTERS = 200_000;
const MOST_LINES = 5_000;

const send = (event: RunEvent) => postMessage(event);

/** Passes a stream on until it is too long to show. Each has its own limit, so a traceback survives a flood. */
function cappedStream(channel: Channel): Sink {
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

async function run(job: Job): Promise<void> {
  let start = performance.now();
  let status: number | null = null;
  try {
    // A module shows a terminal each line at once.
    const outputs = [cappedStream("stdout"), cappedStream("stderr")].map((sink) => output(sink, true));
    const entry = await prepare(job, [input(new TextEncoder().encode(job.stdin)), ...outputs]);
    start = performance.now();
    status = entry();
  } catch (error) {
    send({ channel: "notice", text: `The module failed: ${String(error)}` });
  }
  send({ status, milliseconds: performance.now() - start });
}

onmessage = (event: MessageEvent<Job>) => void run(event.data);
