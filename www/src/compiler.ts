// The page's side of the compiler's worker: one question at a time, and a new worker after a fault.

import type { Answer, Compiled, CompilerCalls, Question } from "./protocol.ts";

/** An edit waits this long for earlier work, before ending the worker that does it. */
const PATIENCE_MS = 4000;

interface Pending extends Question {
  settle(answer: Answer | null): void;
}

let queue: Pending[] = [];
let current: Pending | undefined;
let deadline: ReturnType<typeof setTimeout> | undefined;
let worker: Worker | undefined;
/** A worker that is still being downloaded is slow through no fault of the program. */
let hasAnswered = false;
/** The last request that compiled, which a new worker needs before it can answer questions about it. */
let lastGood: string | undefined;
let knowsLastGood = true;

/** Each is called when a compilation has succeeded. */
export const compileListeners = new Set<() => void>();

function startWorker(): Worker {
  const started = new Worker(new URL("compiler.js", import.meta.url), { type: "module", name: "compiler" });
  started.onmessage = (event: MessageEvent<Answer>) => finish(event.data);
  started.onerror = (event) => finish({ fault: event.message || "the compiler could not be loaded" });
  return started;
}

/** Starts the download, which is the largest part of the first view. */
export function preloadCompiler(): void {
  worker ??= startWorker();
}

/** `null` abandons the question. */
function finish(answer: Answer | null): void {
  clearTimeout(deadline);
  deadline = undefined;
  hasAnswered = answer !== null && "value" in answer;
  if (!hasAnswered) {
    if (worker) worker.onmessage = null;
    worker?.terminate();
    [worker, knowsLastGood] = [undefined, false];
  } else if (answer && "value" in answer && current?.method === "compile" && (answer.value as Compiled).summary) {
    [lastGood, knowsLastGood] = [current.parameters[0] as string, true];
  }
  current?.settle(answer);
  current = undefined;
  sendNext();
}

function sendNext(): void {
  if (current || !queue[0]) return;
  if (!knowsLastGood && lastGood !== undefined && queue[0].method !== "compile") {
    current = { method: "compile", parameters: [lastGood], settle: () => undefined };
    lastGood = undefined;
  }
  current ??= queue.shift();
  worker ??= startWorker();
  worker.postMessage({ method: current?.method, parameters: current?.parameters });
}

function enqueue(question: Question): Promise<Answer | null> {
  return new Promise((settle) => {
    queue.push({ ...question, settle });
    sendNext();
  });
}

/** Gives `null` if an edit overtakes the question, and fails if the compiler does. */
export async function ask<Method extends keyof CompilerCalls>(
  method: Method,
  ...parameters: Parameters<CompilerCalls[Method]>
): Promise<ReturnType<CompilerCalls[Method]> | null> {
  const answer = await enqueue({ method, parameters });
  if (answer && "fault" in answer) throw new Error(`internal compiler error: ${answer.fault}`);
  return answer && (answer.value as ReturnType<CompilerCalls[Method]>);
}

/** Gives a `Compiled` as JSON, or `null` if a later request overtakes this one. */
export async function compile(request: string): Promise<string | null> {
  const overtaken = queue.filter((pending) => pending.method === "compile");
  queue = queue.filter((pending) => !overtaken.includes(pending));
  for (const pending of overtaken) pending.settle(null);
  if (current && hasAnswered) deadline ??= setTimeout(() => finish(null), PATIENCE_MS);
  try {
    const compiled = await ask("compile", request);
    if (compiled?.summary) for (const listener of compileListeners) listener();
    return compiled && JSON.stringify(compiled);
  } catch (error) {
    const title = (error as Error).message;
    const report = `error: ${title}\n  = help: this is a fault in pydm-wasm, not in your program; editing starts afresh`;
    const compiled: Compiled = { problems: [{ title, report, isFault: true, place: null }], milliseconds: 0 };
    return JSON.stringify(compiled);
  }
}
