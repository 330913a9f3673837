// The instance, its errors, and the exports that take plain numbers.

const STATUS_ERRORS = new Map([
  [-11, ["MemoryError", ""]],
  [-12, ["RecursionError", "maximum recursion depth exceeded"]],
]);
const [BAD_RESULT, NO_RESERVE] = [-13, -14];
const PASSED_ON = 2;
const pythonErrors = new WeakSet();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

let instance;
/** The exports, once the module's top level has started. */
let wasm;
let startError;
let heap = new Uint8Array(0);
let heapView;
/** Where reading goes on. */
let at = 0;
const host = Object.create(null);
/** The error that last came out of the module, and the one that last went in. */
let receivedError, sentError;

export class PythonError extends Error {
  static [Symbol.hasInstance](value) {
    return pythonErrors.has(value) || super[Symbol.hasInstance](value);
  }
}

function pythonError(type, message, traceback = `${type}: ${message}\n`, options = undefined) {
  const error = type === "TypeError" ? new TypeError(message, options) : new PythonError(message, options);
  Object.defineProperty(error, "name", { value: type, writable: true, configurable: true });
  pythonErrors.add(error);
  return Object.assign(error, { type, traceback });
}

export function setHost(functions) {
  for (const name of HOST_NAMES) {
    const given = functions[name];
    if (given === undefined) continue;
    if (typeof given !== "function") throw new TypeError(`the host's ${name} is not a function`);
    host[name] = given.bind(functions);
  }
}

export function initSync(module, functions = undefined) {
  if (functions !== undefined) setHost(functions);
  if (instance !== undefined) return;
  const compiled = module instanceof WebAssembly.Module ? module : new WebAssembly.Module(module);
  instance = new WebAssembly.Instance(compiled, imports()).exports;
  // The top level may call the host, so it waits for the first call unless the host is known.
  if (HOST_NAMES.length === 0 || functions !== undefined) start();
}

function start() {
  if (startError !== undefined) throw startError;
  if (instance === undefined) throw new Error("call initSync(module) first");
  wasm = instance;
  try {
    wasm._initialize();
  } catch (error) {
    startError = explained(error);
    wasm = undefined;
    throw startError;
  }
  return wasm;
}

/** Growing the memory empties the old views. */
function refreshViews() {
  if (heap.length !== 0) return;
  heap = new Uint8Array(instance.memory.buffer);
  heapView = new DataView(heap.buffer);
}

function readCount() {
  at += 4;
  return heapView.getUint32(at - 4, true);
}

function readText() {
  const length = readCount();
  const first = at;
  at += length;
  if (length > 32) {
    try {
      return decoder.decode(heap.subarray(first, at));
    } catch {
      // It has a lone surrogate, which the loop below keeps.
    }
  }
  let text = "";
  for (let index = first; index < at; ) {
    let point = heap[index++];
    const following = point < 0x80 ? 0 : point < 0xe0 ? 1 : point < 0xf0 ? 2 : 3;
    if (following > 0) point &= 0x3f >> following;
    for (let count = 0; count < following; count++) point = (point << 6) | (heap[index++] & 0x3f);
    text += point < 0x10000 ? String.fromCharCode(point) : String.fromCodePoint(point);
  }
  return text;
}

function readError(address) {
  refreshViews();
  const options = heap[address] === PASSED_ON ? { cause: sentError } : undefined;
  at = address + 1;
  const [type, message, traceback] = [0, 1, 2].map(() => (at++, readText()));
  return (receivedError = pythonError(type, message, traceback, options));
}

/** The error that the module's status stands for. */
function statusError(overflow = "") {
  const status = instance.pydm_status.value;
  const address = instance.pydm_reply.value >>> 0;
  instance.pydm_status.value = 0;
  if (status === NO_RESERVE) {
    wasm = undefined;
    return (startError = pythonError("MemoryError", "the module has no memory left"));
  }
  if (address !== 0) return readError(address);
  if (status === BAD_RESULT) return pythonError("OverflowError", overflow);
  return pythonError(...(STATUS_ERRORS.get(status) ?? ["MemoryError", ""]));
}

function explained(error, overflow) {
  const hasStatus = error instanceof WebAssembly.RuntimeError && instance.pydm_status.value !== 0;
  return hasStatus ? statusError(overflow) : error;
}

function wrongArgument(value, subject, type) {
  const names = { number: "float", bigint: "int", string: "str", boolean: "bool" };
  const got = value === null ? "None" : Number.isSafeInteger(value) ? "int" : (names[typeof value] ?? typeof value);
  return pythonError("TypeError", value === undefined ? `${subject} is missing` : `${subject} must be ${type}, not ${got}`);
}

function wideArgument(value, subject, type, least, most) {
  if (typeof value !== "bigint" && !Number.isSafeInteger(value)) throw wrongArgument(value, subject, type);
  if (value < least || value > most) throw pythonError("TypeError", `${subject} is outside the range of ${type}`);
  return BigInt(value);
}

function narrowArgument(value, subject, type, least, most) {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  return Number(wideArgument(value, subject, type, least, most));
}

function realArgument(value, subject, type) {
  if (typeof value === "number") return value;
  if (typeof value !== "bigint") throw wrongArgument(value, subject, type);
  return Number(value);
}

function boolArgument(value, subject, type) {
  if (typeof value !== "boolean") throw wrongArgument(value, subject, type);
  return value ? 1 : 0;
}

function exactInt(big) {
  return big >= Number.MIN_SAFE_INTEGER && big <= Number.MAX_SAFE_INTEGER ? Number(big) : big;
}
