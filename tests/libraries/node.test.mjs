// Calls generated packages from Node.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import v8 from "node:v8";
import vm from "node:vm";

import { build, load } from "./built.mjs";

const { deepEqual: same, throws } = assert;
const wrong = (call, message) => throws(call, (error) => (same(error.message, message), error instanceof TypeError));
const raises = (call, type, message) => throws(call, message === undefined ? { type } : { type, message });
const moduleOf = (folder, name) => new WebAssembly.Module(readFileSync(join(folder, `${name}.wasm`)));

v8.setFlagsFromString("--expose-gc");
const collect = vm.runInNewContext("gc");

/** Loads a package through `initSync`, and also gives the instance's own exports. */
async function open(folder, name, stress = false) {
  const library = await import(`${pathToFileURL(join(folder, `${name}.sync.js`))}?${stress}`);
  const { Instance } = WebAssembly;
  let raw;
  WebAssembly.Instance = function (...given) {
    const instance = new Instance(...given);
    raw = instance.exports;
    if (stress) raw.pydm_configure(0, 1);
    return instance;
  };
  try {
    library.initSync(moduleOf(folder, name));
  } finally {
    WebAssembly.Instance = Instance;
  }
  return [library, raw];
}

test("compute with i32 takes at most 512 bytes, and needs no glue", async () => {
  const folder = build("compute", "--strip");
  const size = readFileSync(join(folder, "compute.wasm")).length;
  assert.ok(size <= 512, `${size} bytes`);
  const raw = new WebAssembly.Instance(moduleOf(folder, "compute")).exports;
  same([raw.compute(5, 4, 10), raw.compute(4, 4, 10), raw.pydm_status.value], [103, 40, 0]);
  throws(() => raw.compute(2 ** 30, 0, 0), WebAssembly.RuntimeError);
  same(raw.pydm_status.value, -13);
  same([raw.compute(-5, 4, 10), raw.pydm_status.value], [73, 0]);

  const { compute } = await load(folder, "compute.js");
  same(compute(5n, 4, 10), 103);
  raises(() => compute(2 ** 30, 0, 0), "OverflowError", "compute() result does not fit i32");
  wrong(() => compute(1, "2", 3), "compute() argument 'b' must be i32, not str");
  wrong(() => compute(1, 2), "compute() argument 'c' is missing");
  wrong(() => compute(2 ** 31, 0, 0), "compute() argument 'a' is outside the range of i32");
  assert.doesNotMatch(readFileSync(join(folder, "compute.sync.js"), "utf8"), /fetch|node:|await|import[ .]/);
});

for (const level of ["-O2", "-O0"]) {
  test(`fixed-width types at ${level}`, async () => {
    const folder = build("fixed", level);
    const lib = await load(folder, "fixed.js");
    same([lib.divide(-7, 2), lib.wrapped(65536, 65537), lib.narrow(255, -128, 65535, 2 ** 31)], [-4, 65536, 2 ** 31 + 65662]);
    same([lib.wide(-(2n ** 63n), 2n ** 63n - 1n), lib.wide(1, 2n ** 64n - 1n), lib.wide(1, 3)], [2n ** 64n - 1n, 2n ** 64n - 2n, 2]);
    same([lib.negate(2n ** 62n), lib.negate(-1), lib.negate(2 ** 32)], [-(2n ** 62n), 1, -(2 ** 32)]);
    same([lib.scale(0.1, 2), lib.scale(Infinity, 1), lib.is_even(2 ** 32 - 2, false)], [Math.fround(0.2), Infinity, true]);
    same([lib.bump(), lib.bump(5), lib.depth(200)], [1, 6, 200]);
    same(lib.wraps(), [-56, 255, 4464, -(2 ** 31), 2 ** 32 - 1, -(2n ** 63n), 2n ** 64n - 1n, -3, Math.fround(0.1), Infinity]);
    throws(() => lib.divide(1, 0), { name: "ZeroDivisionError", traceback: /line 9, in divide\n {4}return a \/\/ b/ });
    raises(() => lib.divide(-(2 ** 31), -1), "OverflowError");
    raises(() => lib.wide(1, 0), "OverflowError");
    raises(() => lib.scale(1e38, 10), "OverflowError");
    raises(() => lib.bump(2 ** 31 - 1), "OverflowError");
    raises(() => lib.depth(1e6), "RecursionError");
    wrong(() => lib.lie(1), "lie() result must be i32, not float");
    wrong(() => lib.narrow(256, 0, 0, 0), "narrow() argument 'a' is outside the range of u8");
    same(lib.divide(7, 2), 3);
    if (level === "-O0") return;
    const raw = new WebAssembly.Instance(moduleOf(folder, "fixed")).exports;
    throws(() => raw.divide(1, 0), WebAssembly.RuntimeError);
    same(raw.pydm_status.value, 1);
    throws(() => raw.narrow(256, 0, 0, 0), WebAssembly.RuntimeError);
    same([raw.pydm_status.value, raw.bump(2), raw.bump(2), raw.pydm_status.value], [-9, 2, 4, 0]);
  });
}

const valuesFolder = build("values");

for (const [mode, folder] of [["-O2", valuesFolder], ["-O0", build("values", "-O0")]]) {
  const [lib, raw] = await open(folder, "values");

  describe(`values at ${mode}`, () => {
    test("the top level runs once, and not as a program", () => {
      same([lib.state(), lib.state(), lib.hidden], [["values"], ["values"], undefined]);
    });

    test("numbers", () => {
      const ints = [0, -1, 2 ** 31, 2 ** 52 - 1, 2 ** 52, -(2n ** 61n), 2n ** 62n, 2n ** 63n, -(2n ** 63n), 7n ** 200n, -(7n ** 200n)];
      const exact = (big) => (Number.isSafeInteger(Number(big)) ? Number(big) : big);
      for (const int of ints) same(lib.double(int), exact(2n * BigInt(int)));
      for (const real of [-0, 1, 0.1, 1e300, NaN, -Infinity, 5e-324]) same(lib.same_float(real), real);
      same(lib.double(-0), 0);
      wrong(() => lib.double(1.5), "double() argument 'n' must be int, not float");
      wrong(() => lib.double(2 ** 60), "double() argument 'n' must be int, not float");
      wrong(() => lib.double(true), "double() argument 'n' must be int, not bool");
      wrong(() => lib.double(Symbol()), "double() argument 'n' must be int, not symbol");
      wrong(() => lib.double(), "double() argument 'n' is missing");
      wrong(() => lib.delete(1), "delete() result must be int, not str");
    });

    test("text and bytes", () => {
      for (const text of ["", "a\0b", "\ufeffé€😀", "\ud800x", "é€😀\ufeff".repeat(5000), "y\udc00".repeat(40)]) {
        same(lib.points(text), [[...text].length, [...text].reverse().join("")]);
      }
      const bytes = Uint8Array.of(1, 2, 3, 255);
      same([lib.reverse(bytes.subarray(1)), lib.reverse(bytes.buffer)], [Uint8Array.of(255, 3, 2), bytes.toReversed()]);
      same(lib.reverse(new Uint8Array(3 << 20)).length, 3 << 20);
      wrong(() => lib.reverse("text"), "reverse() argument 'data' must be bytes, not str");
    });

    test("containers", () => {
      for (const Kind of [Array, Float64Array, Float32Array, Int16Array, Uint8Array]) same(lib.halves(Kind.of(1, 3)), [0.5, 1.5]);
      same(Object.entries(lib.words(["ab", "__proto__"], Int32Array.of(1, 2))), [["ab", 5], ["__proto__", 12]]);
      same([lib.invert(new Map([[1, ["a", true]]])), lib.invert({ 2: ["b", false] })].map((map) => [...map]), [
        [[["a", true], 1]],
        [[["b", false], 2]],
      ]);
      same(lib.unique([1, 4, 5]), new Set([1, 2]));
      same(lib.echo({ a: [1, 2.5, null, { b: "c" }], d: true }), { a: [1, 2.5, null, { b: "c" }], d: true });
      wrong(() => lib.halves([1, "x"]), "halves() argument 'xs'[1] must be float, not str");
      wrong(() => lib.invert({ 1: ["a"] }), "invert() argument 'table'[1] must have 2 items");
      const cycle = [];
      cycle.push(cycle);
      throws(() => lib.echo(cycle), RangeError);
      same(lib.echo([]), []);
    });

    test("defaults, keywords and unions", () => {
      same([lib.maybe(null), lib.maybe(1), lib.maybe(1, "down"), lib.maybe(1, 3)], [null, 2, "1 down", "1 3"]);
      same([lib.join("a"), lib.join("a", undefined, "-"), lib.join("a", "c", undefined, { end: "!", twice: true })], ["a+b", "a-b", "a+c!a+c!"]);
      same([lib.total(), lib.total(1, 2, 3), lib.options({ a: 1, b: 2 })], [0, 6, ["a=1", "b=2"]]);
      same([{ id: 1 }, { name: "x" }, [1], ["x"]].map((value) => lib.either(value)), ["dict", "Item", "list", "list"]);
      wrong(() => lib.maybe(1, "left"), "maybe() argument 'mode' must be one of 'up', 'down', 3");
      wrong(() => lib.join("a", "b", "c", { ends: "" }), "join() got an unexpected keyword argument 'ends'");
      wrong(() => lib.either(5), "either() argument 'value' must be Row | Item | list[int] | list[str], not int");
    });

    test("records and enums", () => {
      const item = lib.discount({ name: "tea" });
      same(item, { name: "tea", price: 0.5, color: "green", tags: ["sale"], label: "TEA" });
      same(lib.discount({ ...item, color: null }, lib.Color.RED).color, "red");
      same([lib.enums(lib.Level.LOW, lib.Access.WRITE), lib.enums("HIGH", 0)], [[2, 3, "LOW"], [1, 1, "HIGH"]]);
      same(lib.rows([{ id: 1 }, { id: 2, note: "n" }], [1]), [[{ id: 8 }, { id: 9, note: "n" }], { left: 1, right: 7 }]);
      same(lib.grow({ value: 1, children: [{ value: 2, children: [] }] }), { value: 2, children: [{ value: 3, children: [] }] });
      wrong(() => lib.discount({}), "discount() argument 'item'.name is missing");
      wrong(() => lib.discount({ name: "x", prize: 1 }), "discount() argument 'item' has the unknown field 'prize'");
      wrong(() => lib.rows([{ id: 1, note: 2 }], [1]), "rows() argument 'given'[0].note must be str, not int");
      wrong(() => lib.enums(1, 8), "enums() argument 'access' is not a valid Access");
    });

    test("exceptions leave the instance usable", () => {
      throws(() => lib.fail(1), { type: "Empty", message: "nothing left", traceback: /^Traceback.*in fail.*raise Empty.*\nEmpty: nothing left\n$/s });
      throws(() => lib.fail(0), lib.PythonError);
      throws(() => lib.double("x"), lib.PythonError);
      raises(() => lib.fail(1e6), "RecursionError");
      raises(() => lib.fail(200), "Empty");
    });

    test("handles", () => {
      const counter = new lib.Counter(1, { name: "n" });
      const doubler = lib.Counter.parse("5");
      same([counter.add(), counter.add(2), doubler.add(), counter.merge(doubler).value], [2, 4, 7, 11]);
      same([doubler instanceof lib.Doubler, doubler instanceof lib.Counter, counter instanceof lib.Doubler], [true, true, false]);
      counter.name += "!";
      same(counter.name, "n!");
      wrong(() => counter.merge({}), "Counter.merge() argument 'other' must be Counter, not dict");
      doubler[Symbol.dispose]();
      doubler[Symbol.dispose]();
      wrong(() => counter.merge(doubler), "Counter.merge() argument 'other' must be Counter, not an instance that has been freed");
      throws(() => doubler.add(), TypeError);
    });

    test("host functions", () => {
      assert.match(lib.price("a"), /^NotImplementedError: the host has not supplied lookup/);
      const prices = { a: () => 2, b: () => "x", c: () => new Array(-1), d: () => assert.fail("no"), e: async () => 1 };
      lib.setHost({ lookup: (key) => prices[key]() });
      same([..."abcde"].map((key) => lib.price(key)), [
        "2.0",
        "TypeError: lookup() result must be float, not str",
        "ValueError: Invalid array length",
        "HostError: no",
        "TypeError: lookup() result must be float, not Promise",
      ]);
    });

    test("callbacks may call back in", () => {
      const nested = (index, text) => lib.apply((_, inner) => lib.points(text + inner)[1], 2).join() + index;
      same(lib.apply(nested, 2), ["000000,110011000", "001100,111111111"]);
      same(lib.catch(() => lib.fail(2)), "caught nothing left");
      const cause = new Error("mine");
      throws(() => lib.catch(() => { throw cause; }), { type: "HostError", message: "mine", cause });
      const forever = () => lib.catch(forever);
      raises(forever, "RecursionError");
      same(lib.keep((n) => n * 10), 100);
      for (let round = 0; round < 600; round++) same(lib.keep(() => round), round * 10);
    });

    if (folder !== valuesFolder) return;

    test("a million calls leave memory flat", () => {
      const sizes = [1e5, 9e5].map((count) => {
        for (let round = 0; round < count; round++) lib.words(["one", `n${round}`], [round, 2]);
        return raw.memory.buffer.byteLength;
      });
      same(sizes[1], sizes[0]);
    });

    test("instances and callbacks that are let go are freed", async () => {
      let freed = 0;
      const registry = new FinalizationRegistry(() => freed++);
      const name = "x".repeat(1 << 20);
      const before = raw.memory.buffer.byteLength;
      for (let round = 0; round < 20; round++) {
        for (let count = 0; count < 10; count++) new lib.Counter(0, { name });
        for (let count = 0; count < 100; count++) {
          const callback = () => count;
          registry.register(callback);
          lib.keep(callback);
        }
        collect();
        await new Promise((resolve) => setTimeout(resolve));
      }
      assert.ok(raw.memory.buffer.byteLength < before + (60 << 20));
      assert.ok(freed > 1000, `${freed} callbacks were freed`);
    });
  });
}

test("what a caller holds survives collections inside its callback", async () => {
  const [lib] = await open(valuesFolder, "values", true);
  const nested = (index, text) => lib.apply((_, inner) => lib.points(text + inner)[1], 2).join() + index;
  same(lib.apply(nested, 2), ["000000,110011000", "001100,111111111"]);
});

test("printing and host calls keep their order, and docstrings stay text", () => {
  const script = `import { say, setHost } from "${pathToFileURL(join(valuesFolder, "values.js"))}";
    setHost({ log: (...given) => console.log(JSON.stringify(given)) });
    say("é");
    console.log("end");`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
  same(output, 'é\n["é",20,{"loud":true}]\nend\n');
  assert.match(JSON.parse(readFileSync(join(valuesFolder, "package.json"), "utf8")).description, /\*\/ throw.*<\/script>$/);
  assert.doesNotMatch(readFileSync(join(valuesFolder, "values.sync.js"), "utf8"), /fetch|node:|await|escaped/);
});

test("without marks or annotations", async () => {
  const lib = await load(build("unmarked"), "unmarked.js");
  const value = [1, 2.5, "a", null, 2n ** 70n, Uint8Array.of(1), new Set([1]), new Map([[1, { a: [true] }]])];
  same([lib.echo(value), lib.origin(), lib._private], [value, [{ x: 0, y: 0 }, new Map([[1, Uint8Array.of(120)]])], undefined]);
  same(lib.echo(new lib.Stack()).push(1), 1);
  wrong(() => lib.opaque(), "opaque() result must be a value that can cross, not list_iterator");
});

test("decimals and dates", async () => {
  const lib = await load(build("dated"), "dated.js");
  same([lib.third("10.00"), lib.third(2)], ["3.33", "0.67"]);
  same([lib.later(new Date("2024-02-28"), 2 * 864e5), lib.later("2023-02-28", 864e5)], [new Date("2024-03-01"), new Date("2023-03-01")]);
  const when = new Date("2020-01-02T03:04:05.678Z");
  same(lib.moment(when), [when, "03:04:05.678000", "2020-01-02T03:04:05.678000+00:00", 1500]);
  same([lib.moment("2020-01-02T05:34:05.678+02:30")[0], lib.moment("2020-01-02T03:04:05.678")[0]], [when, when]);
  wrong(() => lib.third("ten"), "third() argument 'amount' is not a valid Decimal");
  wrong(() => lib.third(0.1), "third() argument 'amount' must be Decimal, not float");
  wrong(() => lib.later("2023-02-30", 0), "later() argument 'day' is not a valid date");
});

test("a top level may call the host, and its failure lasts", async () => {
  const folder = build("failing");
  const [good, bad] = await Promise.all(["a", "b"].map((copy) => import(`${pathToFileURL(join(folder, "failing.sync.js"))}?${copy}`)));
  throws(() => good.limit(), /initSync/);
  good.initSync(moduleOf(folder, "failing"));
  good.setHost({ setting: () => 4 });
  same(good.limit(), 25);
  raises(() => bad.initSync(moduleOf(folder, "failing"), { setting: () => 0 }), "ZeroDivisionError");
  raises(() => bad.limit(), "ZeroDivisionError");
});
