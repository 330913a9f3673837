// The page's side of a program's worker.

import { ask } from "./compiler.ts";
import type { Channel, Ending, Job, RunEvent } from "./protocol.ts";

/** Output is gathered for this long, so that a chatty program costs few redraws. */
const BATCH_MS = 40;

let stopCurrent: (() => void) | undefined;

export function stop(): void {
  stopCurrent?.();
}

/** Runs the last module that compiled, after stopping any other. Gives an `Ending` as JSON. */
export function run(settings: string, onOutput: (channel: Channel, text: string) => void): Promise<string> {
  stop();
  const worker = new Worker(new URL("runner.js", import.meta.url), { type: "module", name: "runner" });
  const start = performance.now();
  const batch: { channel: Channel; text: string }[] = [];
  const flush = () => batch.splice(0).forEach(({ channel, text }) => onOutput(channel, text));
  const timer = setInterval(flush, BATCH_MS);

  return new Promise((resolve) => {
    const interrupt = () => end({ status: null, milliseconds: performance.now() - start });
    function end(ending: Ending): void {
      if (stopCurrent !== interrupt) return;
      stopCurrent = undefined;
      worker.onmessage = null;
      worker.terminate();
      clearInterval(timer);
      flush();
      resolve(JSON.stringify(ending));
    }
    function fail(text: string): void {
      batch.push({ channel: "notice", text });
      interrupt();
    }
    stopCurrent = interrupt;
    worker.onerror = () => fail("The program's worker could not be started.");
    worker.onmessage = ({ data }: MessageEvent<RunEvent>) => {
      const last = batch.at(-1);
      if ("status" in data) end(data);
      else if (last?.channel === data.channel && data.channel !== "notice") last.text += data.text;
      else batch.push(data);
    };
    ask("module").then(
      (module) => (module ? worker.postMessage({ ...(JSON.parse(settings) as Job), module }) : interrupt()),
      (error: Error) => fail(error.message),
    );
  });
}
