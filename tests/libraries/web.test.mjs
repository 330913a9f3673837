// Uses a generated package from Chromium, Vite and TypeScript. It needs www/node_modules.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { delimiter, extname, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { build, scratch } from "./built.mjs";

const www = fileURLToPath(new URL("../../www/", import.meta.url));
const tool = (name) => join(www, "node_modules/.bin", name);
const write = (name, text) => writeFileSync(join(scratch, name), text);
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

cpSync(build("values"), join(scratch, "node_modules/values"), { recursive: true });
build("compute", "--strip");
write("package.json", '{"type": "module"}');

const server = createServer((request, response) => {
  const file = join(scratch, new URL(request.url, "http://localhost").pathname);
  if (!(extname(file) in TYPES && existsSync(file))) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[extname(file)] }).end(readFileSync(file));
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const names = ["chromium", "chromium-browser", "google-chrome"];
const places = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
const { chromium } = createRequire(www)("playwright-core");
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? places.find(existsSync) });
after(() => browser.close().then(() => server.close()));

/** What a page logs, up to its last line. */
async function logOf(path) {
  const page = await browser.newPage();
  const lines = [];
  const ended = new Promise((resolve, reject) => {
    page.on("pageerror", reject);
    page.on("console", (line) => (line.text() === "end" ? resolve(lines) : line.type() === "log" && lines.push(line.text())));
  });
  await page.goto(`http://127.0.0.1:${server.address().port}/${path}`);
  return ended;
}

const page = (values) => `<!doctype html><script type="module">
  import { compute } from "./compute--strip/compute.js";
  import { Counter, say, setHost } from "${values}";
  setHost({ log: (text) => console.log("host", text) });
  say("hello");
  const counter = new Counter(compute(5, 4, 10));
  console.log(String(counter.add()));
  counter[Symbol.dispose]();
  console.log("end");
</script>`;
const LOG = ["hello", "host hello", "104"];

test("in Chromium", { timeout: 120_000 }, async () => {
  write("plain.html", page("./node_modules/values/values.js"));
  assert.deepEqual(await logOf("plain.html"), LOG);
});

test("after vite build", { timeout: 120_000 }, async () => {
  write("index.html", page("values"));
  execFileSync(tool("vite"), ["build", "--base", "./"], { cwd: scratch });
  assert.deepEqual(await logOf("dist/index.html"), LOG);
});

test("tsc --strict accepts a consumer and rejects wrong calls", () => {
  const imports = 'import * as lib from "values";\nimport { initSync } from "values/sync";\n';
  write(
    "good.ts",
    `${imports}
    initSync(new Uint8Array(), { lookup: (key) => key.length });
    const item: lib.Item = lib.discount({ name: "tea" }, lib.Color.RED);
    const text: string = lib.join("a", undefined, "-", { twice: true }) + lib.discount(item).label;
    const halves: number[] = lib.halves(new Float64Array(2));
    using counter = new lib.Doubler(1n, { name: text });
    const sum: number | bigint = lib.Counter.parse("1").merge(counter).add(halves.length);
    lib.apply((index, word) => word.repeat(Number(index)), sum);
    lib.delete(lib.total(1, 2));
    lib.echo(lib.echo({ a: [null] }));`,
  );
  const wrong = ['lib.double("1");', "lib.double();", 'lib.maybe(1, "left");', "lib.discount({ price: 1 });", 'lib.join("a", "b", "c", { ends: "" });'];
  write("bad.ts", imports + wrong.join("\n"));
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "--lib", "es2022"];
  const { stdout } = spawnSync(tool("tsc"), [...flags, "good.ts", "bad.ts"], { cwd: scratch, encoding: "utf8" });
  const places = [...stdout.matchAll(/^(\S+)\((\d+),/gm)].map(([, file, line]) => `${file}:${line}`);
  assert.deepEqual(places, wrong.map((_, index) => `bad.ts:${index + 3}`), stdout);
});
