// Messages: arguments and results of any type, handles, and calls of the host.

const [ABSENT, NONE, FALSE, TRUE, INT, BIG_INT, FLOAT, STR, BYTES, LIST, TUPLE, SET] = Array(12).keys();
const [DICT, RECORD, FLOATS, DECIMAL, DATE, DATETIME, TIME, TIMEDELTA] = [12, 13, 14, 15, 16, 17, 18, 19];
const [HANDLE, CALLBACK, OPAQUE] = [20, 21, 22];
const [RETURNED, RAISED] = [0, 1];
const [HOST_REQUEST, FORGET_REQUEST] = [0, 2];
const KEPT_CAPACITY = 1 << 20;
const MOMENT = /^(.{19})(\.\d+)?(?:([+-])(\d\d):(\d\d)(?::([\d.]+))?)?$/;
const dispose = Symbol.dispose ?? Symbol.for("Symbol.dispose");
const encoder = new TextEncoder();

/** A message is written here and then copied, since a getter may make a call of its own on the way. */
let draft = new Uint8Array(1024);
let draftView = new DataView(draft.buffer);
let end = 0;
const classes = [];
const handles = new WeakMap();
// Some edge runtimes have no registry. There an instance lives until it is disposed of.
const collected = typeof FinalizationRegistry === "function" ? new FinalizationRegistry(release) : undefined;
const callbacks = new Map();
let lastCallback = 0;

function reserve(count) {
  if (end + count > draft.length) {
    const larger = new Uint8Array(Math.ceil((end + count) * 1.5));
    larger.set(draft.subarray(0, end));
    [draft, draftView] = [larger, new DataView(larger.buffer)];
  }
  end += count;
  return end - count;
}

function writeByte(byte) {
  const place = reserve(1);
  draft[place] = byte;
}

function writeHead(tag, count) {
  const place = reserve(5);
  draft[place] = tag;
  draftView.setUint32(place + 1, count, true);
  return place + 1;
}

function writeBytes(tag, count, bytes) {
  writeHead(tag, count);
  const place = reserve(bytes.length);
  draft.set(bytes, place);
}

function writeText(tag, text) {
  const head = writeHead(tag, 0);
  let place = reserve(3 * text.length);
  if (text.length > 32 && text.isWellFormed?.()) {
    place += encoder.encodeInto(text, draft.subarray(place)).written;
  } else {
    for (let index = 0; index < text.length; index++) {
      const point = text.codePointAt(index);
      let following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      if (following === 3) index++;
      draft[place++] = following === 0 ? point : (0xff80 >> following) | (point >> (6 * following));
      while (following-- > 0) draft[place++] = 0x80 | ((point >> (6 * following)) & 0x3f);
    }
  }
  end = place;
  draftView.setUint32(head, end - head - 4, true);
}

function writeNumber(value) {
  const place = reserve(9);
  if (Number.isSafeInteger(value) && !Object.is(value, -0)) {
    draft[place] = INT;
    draftView.setInt32(place + 1, value | 0, true);
    draftView.setInt32(place + 5, Math.floor(value / 2 ** 32), true);
  } else {
    draft[place] = FLOAT;
    draftView.setFloat64(place + 1, value, true);
  }
}

function writeBigInt(value) {
  if (typeof exactInt(value) === "number") return writeNumber(Number(value));
  const length = (value.toString(16).length >> 1) + 1;
  const digits = BigInt.asUintN(8 * length, value).toString(16).padStart(2 * length, "0");
  writeHead(BIG_INT, length);
  for (let index = length; index-- > 0; ) writeByte(parseInt(digits.slice(2 * index, 2 * index + 2), 16));
}

function writeItems(tag, items) {
  const count = items.length;
  writeHead(tag, count);
  for (let index = 0; index < count; index++) write(items[index]);
}

function writeEntries(tag, entries) {
  writeHead(tag, entries.length);
  for (const [key, value] of entries) {
    write(key);
    write(value);
  }
}

function writeObject(value) {
  if (Array.isArray(value)) return writeItems(LIST, value);
  const handle = handles.get(value);
  if (handle !== undefined) return writeHandle(handle);
  // Unlike `instanceof`, this also knows the objects of another realm.
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  switch (kind) {
    case "Object":
      return writeEntries(RECORD, Object.entries(value).filter((entry) => entry[1] !== undefined));
    case "Map":
      return writeEntries(DICT, [...value]);
    case "Set":
      return writeItems(SET, [...value]);
    case "Date":
      return Number.isNaN(value.getTime()) ? writeText(OPAQUE, "an invalid Date") : writeText(DATETIME, value.toISOString());
    case "ArrayBuffer":
    case "SharedArrayBuffer":
      return writeBytes(BYTES, value.byteLength, new Uint8Array(value));
    case "Uint8Array":
    case "Uint8ClampedArray":
    case "DataView":
      return writeBytes(BYTES, value.byteLength, bytesOf(value));
    case "Float32Array":
      return writeBytes(FLOATS, value.length, bytesOf(Float64Array.from(value)));
    case "Float64Array":
      return writeBytes(FLOATS, value.length, bytesOf(value));
    default:
      return ArrayBuffer.isView(value) ? writeItems(LIST, value) : writeText(OPAQUE, kind);
  }
}

function writeHandle({ kind, number }) {
  writeHead(HANDLE, kind);
  const place = reserve(4);
  draftView.setUint32(place, number, true);
}

function write(value) {
  switch (typeof value) {
    case "number":
      return writeNumber(value);
    case "string":
      return writeText(STR, value);
    case "boolean":
      return writeByte(value ? TRUE : FALSE);
    case "bigint":
      return writeBigInt(value);
    case "undefined":
      return writeByte(ABSENT);
    case "function":
      do lastCallback = (lastCallback + 1) >>> 0;
      while (callbacks.has(lastCallback));
      callbacks.set(lastCallback, value);
      return writeHead(CALLBACK, lastCallback);
    case "object":
      return value === null ? writeByte(NONE) : writeObject(value);
    default:
      return writeText(OPAQUE, typeof value);
  }
}

/** Moves the draft from `first` on into the module. False if that has no room. */
function deliver(first) {
  const size = end - first;
  const address = size < 2 ** 31 ? wasm.pydm_buffer(size) >>> 0 : 0;
  if (address !== 0) {
    refreshViews();
    if (size > 64) heap.set(draft.subarray(first, end), address);
    else for (let index = 0; index < size; index++) heap[address + index] = draft[first + index];
  }
  if (first === 0 && draft.length > KEPT_CAPACITY && size < draft.length / 16) {
    draft = new Uint8Array(1024);
    draftView = new DataView(draft.buffer);
  }
  end = first;
  return address !== 0;
}

function readInt() {
  at += 8;
  const value = heapView.getInt32(at - 4, true) * 2 ** 32 + heapView.getUint32(at - 8, true);
  return Number.isSafeInteger(value) ? value : heapView.getBigInt64(at - 8, true);
}

function readBytes() {
  const length = readCount();
  return heap.slice(at, (at += length));
}

function readItems(count) {
  const items = [];
  for (let index = 0; index < count; index++) items.push(read());
  return items;
}

function readMoment() {
  const [, start, fraction = "0", sign, hours = 0, minutes = 0, seconds = 0] = MOMENT.exec(readText());
  const offset = (sign === "-" ? -1000 : 1000) * (hours * 3600 + minutes * 60 + Number(seconds));
  return new Date(Date.parse(`${start}Z`) + Math.floor(Math.round(fraction * 1e6) / 1000) - offset);
}

function read() {
  const tag = heap[at++];
  switch (tag) {
    case NONE:
      return null;
    case FALSE:
    case TRUE:
      return tag === TRUE;
    case INT:
      return readInt();
    case BIG_INT: {
      const digits = Array.from(readBytes().reverse(), (byte) => byte.toString(16).padStart(2, "0"));
      return exactInt(BigInt.asIntN(8 * digits.length, BigInt(`0x${digits.join("")}`)));
    }
    case FLOAT:
      at += 8;
      return heapView.getFloat64(at - 8, true);
    case STR:
    case DECIMAL:
    case TIME:
      return readText();
    case BYTES:
      return readBytes();
    case LIST:
    case TUPLE:
      return readItems(readCount());
    case SET:
      return new Set(readItems(readCount()));
    case DICT: {
      const table = new Map();
      for (let count = readCount(); count > 0; count--) table.set(read(), read());
      return table;
    }
    case RECORD: {
      const record = {};
      for (let count = readCount(); count > 0; count--) {
        const [key, value] = [read(), read()];
        if (key !== "__proto__") record[key] = value;
        else Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
      }
      return record;
    }
    case FLOATS: {
      const items = [];
      for (let count = readCount(); count > 0; count--, at += 8) items.push(heapView.getFloat64(at, true));
      return items;
    }
    case DATE:
      return new Date(`${readText()}T00:00:00Z`);
    case DATETIME:
      return readMoment();
    case TIMEDELTA:
      return Number(readInt()) / 1000;
    case HANDLE: {
      const handle = { kind: readCount(), number: readCount() };
      const object = Object.create(classes[handle.kind].prototype);
      handles.set(object, handle);
      collected?.register(object, handle, handle);
      return object;
    }
    default:
      throw new Error(`the module wrote the unknown tag ${tag}`);
  }
}

function call(name, values) {
  const target = (wasm ?? start())[name];
  const first = end;
  try {
    for (const value of values) write(value);
  } catch (error) {
    end = first;
    throw error;
  }
  if (!deliver(first)) throw pythonError("MemoryError", "");
  let address;
  try {
    address = target() >>> 0;
  } catch (error) {
    throw explained(error);
  }
  if (address === 0) throw statusError();
  refreshViews();
  if (heap[address] !== RETURNED) throw readError(address);
  at = address + 1;
  return read();
}

/** The values of the keyword-only parameters, and then any others if the function takes them. */
function keywords(path, options = {}, names, takesOthers) {
  if (Object.prototype.toString.call(options) !== "[object Object]") {
    throw pythonError("TypeError", `${path}() takes its keyword arguments in an object`);
  }
  const others = Object.entries(options).filter(([name]) => !names.includes(name));
  if (others.length > 0 && !takesOthers) {
    throw pythonError("TypeError", `${path}() got an unexpected keyword argument '${others[0][0]}'`);
  }
  const values = names.map((name) => (Object.hasOwn(options, name) ? options[name] : undefined));
  return takesOthers ? [...values, Object.fromEntries(others)] : values;
}

function release(handle) {
  if (handle === undefined || handle.number === 0 || wasm === undefined) return;
  collected?.unregister(handle);
  const first = end;
  writeHandle(handle);
  handle.number = 0;
  if (deliver(first)) wasm.pydm_release();
}

function register(kind, type, name) {
  classes[kind] = Object.defineProperty(type, "name", { value: name });
  const value = function () {
    release(handles.get(this));
  };
  Object.defineProperty(type.prototype, dispose, { value, writable: true, configurable: true });
}

function serve(kind, target, values) {
  if (kind === FORGET_REQUEST) return values.forEach((number) => callbacks.delete(number));
  if (kind !== HOST_REQUEST) return callbacks.get(target)(...values);
  const name = HOST_NAMES[target];
  if (name in host) return host[name](...values);
  throw pythonError("NotImplementedError", `the host has not supplied ${name}(); pass it to setHost`);
}

function describe(error) {
  try {
    if (error?.message === undefined) return ["Error", String(error)];
    return [error.name === "RangeError" ? "ValueError" : String(error.name), String(error.message)];
  } catch {
    return ["Error", "an error that has no text"];
  }
}

function callHost(address) {
  refreshViews();
  at = address >>> 0;
  const first = end;
  const [kind, target, wantsResult] = [heap[at++], readCount(), heap[at++]];
  try {
    const result = serve(kind, target, readItems(readCount()));
    writeByte(RETURNED);
    write(wantsResult ? result : null);
  } catch (error) {
    end = first;
    sentError = error;
    writeByte(error !== undefined && error === receivedError ? PASSED_ON : RAISED);
    for (const text of [...describe(error), ""]) write(text);
  }
  return deliver(first) ? 0 : 1;
}
