// The cost of a call, beside the same function in JavaScript. It prints a table of CPU time.

import { build, load } from "./built.mjs";

const [{ compute }, lib] = await Promise.all([load(build("compute"), "compute.js"), load(build("values"), "values.js")]);
const texts = ["one", "three"];
const reals = Float64Array.from({ length: 1000 }, (_, index) => index);
const counter = new lib.Counter();
const ownCounter = { value: 0, add(by) { return (this.value += by); } };

const cases = [
  ["`compute(i32, i32, i32)`", 2e7, (n) => compute(n & 255, 4, 10), (n) => ((n & 255) - 4 ? 3 * (n & 255) + 88 : 40)],
  ["`double(int)`", 1e6, (n) => lib.double(n), (n) => 2 * n],
  ["A method of a handle", 1e6, () => counter.add(1), () => ownCounter.add(1)],
  ["Two short strings in, a dict out", 2e5, () => lib.words(texts, []), () => Object.fromEntries(texts.map((text) => [text, text.length]))],
  ["1000 floats in and out", 1e4, () => lib.halves(reals), () => Array.from(reals, (real) => real / 2)],
];

function nanoseconds(count, call) {
  // A function of its own for each case lets the engine specialise the loop.
  const loop = new Function("count", "call", "let last; for (let n = 0; n < count; n++) last = call(n); return last;");
  loop(count / 4, call);
  const before = process.cpuUsage();
  loop(count, call);
  const { user, system } = process.cpuUsage(before);
  return (((user + system) * 1000) / count).toFixed(count > 1e6 ? 1 : 0);
}

console.log("| Call | Library (ns) | JavaScript (ns) |\n|---|---:|---:|");
for (const [name, count, ours, theirs] of cases) console.log(`| ${name} | ${nanoseconds(count, ours)} | ${nanoseconds(count, theirs)} |`);
