// The runner's WASI, without a browser: the suite's programs about files must print what CPython does.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { input, output, prepare } from "../src/wasi/index.ts";
import { BINARY } from "./command.ts";

for (const name of ["io_files", "os_files", "pathlib_glob"]) {
  test(`${name}.py works on files in memory`, async () => {
    const stem = `../tests/programs/stdlib/${name}`;
    const module = execFileSync(BINARY, ["build", "-O0", `${stem}.py`, "-o", "-"], { maxBuffer: 1 << 28 });
    const stdin = existsSync(`${stem}.in`) ? readFileSync(`${stem}.in`) : new Uint8Array();
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    const outputs = [stdout, stderr].map((pieces) => output((bytes) => pieces.push(Buffer.from(bytes)), false));
    const run = await prepare({ module, entry: "_start", argv: [`${name}.py`], files: [] }, [input(stdin), ...outputs]);
    assert.equal(run(), 0, Buffer.concat(stderr).toString());
    assert.equal(Buffer.concat(stdout).toString(), readFileSync(`${stem}.out`, "utf8"));
  });
}

test("a terminal gets each line at once, and a pipe gets one write", async () => {
  const module = execFileSync(BINARY, ["build", "../examples/exact_ints.py", "-o", "-"]);
  const lines = readFileSync("../examples/exact_ints.out", "utf8").split(/(?<=\n)/);
  assert.ok(lines.length > 1);
  for (const isTerminal of [true, false]) {
    const writes: string[] = [];
    const stdout = output((bytes) => writes.push(Buffer.from(bytes).toString()), isTerminal);
    const run = await prepare({ module, entry: "_start", argv: [], files: [] }, [{}, stdout, {}]);
    assert.equal(run(), 0);
    assert.deepEqual(writes, isTerminal ? lines : [lines.join("")]);
  }
});
