// Fetches what the compiler's Wasm leaves out, when a program first needs it. Failures have a message for the visitor.

import { modules, names } from "../../generated/library.json";

interface Published {
  /** Under `library/`. */
  file: string;
  size: number;
}

const TIMEOUT_MS = 30_000;
const MODULES = new Map<string, Published>(Object.entries(modules));
/** `\N{`, where the backslash is not itself escaped. */
const NAMED_CHARACTER = /(?:^|[^\\])(?:\\\\)*\\N\{/;

/** The compiler's memory, until it has the character names. */
let lacksNames: WebAssembly.Memory | undefined;

/** The compiler cannot pause, and a worker may wait for a request. */
function fetchNow({ file, size }: Published, what: string): Uint8Array {
  const failure = (reason: string) => new Error(`${what} could not be fetched: ${reason}`);
  const request = new XMLHttpRequest();
  request.open("GET", `library/${file}`, false);
  request.responseType = "arraybuffer";
  request.timeout = TIMEOUT_MS;
  try {
    request.send();
  } catch {
    throw failure("the site did not answer");
  }
  if (request.status === 404) throw failure("the site does not have it; if it has been updated, reload this page");
  if (request.status !== 200) throw failure(`the site answered with status ${request.status}`);
  const bytes = new Uint8Array(request.response as ArrayBuffer);
  // Some hosts answer every address with a page of their own.
  if (bytes.length !== size) throw failure("the site sent something else");
  return bytes;
}

export function keepNamesIn(memory: WebAssembly.Memory): void {
  lacksNames = memory;
}

/** Puts back the table that `scripts/names.js` took, if parsing this source would read it. */
export function fetchNamesFor(source: string): void {
  if (!lacksNames || !NAMED_CHARACTER.test(source)) return;
  new Uint8Array(lacksNames.buffer).set(fetchNow(names, "the table of character names"), names.address);
  lacksNames = undefined;
}

/** Gives nothing for a path that the library lacks. */
export function fetchModule(path: string): string | undefined {
  const published = MODULES.get(path);
  if (!published) return undefined;
  const source = new TextDecoder("utf-8", { ignoreBOM: true }).decode(
    fetchNow(published, `the library's file ${path}`),
  );
  fetchNamesFor(source);
  return source;
}
