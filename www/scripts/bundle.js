// Writes dist/ from the sources and the generated bindings, and the tests' bundles, since Node 20 reads no TypeScript.

import { createHash } from "node:crypto";
import { copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";

import { build } from "esbuild";

import { takeNames } from "./names.js";

await rm("dist", { recursive: true, force: true });
await mkdir("dist/library", { recursive: true });

/** A name made from the bytes is never stale in a cache, and no host hides it as it might `_x`, or runs it as `x.py`. */
async function publish(bytes, extension) {
  const file = `${createHash("sha256").update(bytes).digest("hex").slice(0, 12)}.${extension}`;
  await writeFile(`dist/library/${file}`, bytes);
  return { file, size: bytes.length };
}

const modules = {};
for (const path of (await readdir("generated/library", { recursive: true })).sort()) {
  if (path.endsWith(".py")) modules[path] = await publish(await readFile(`generated/library/${path}`), "txt");
}
await copyFile("generated/library/CPYTHON-LICENSE.txt", "dist/library/CPYTHON-LICENSE.txt");

const compiler = await readFile("generated/playground_compiler_bg.wasm");
const { address, bytes } = await takeNames(compiler);
await writeFile("dist/compiler.wasm", compiler);
const names = { address, ...(await publish(bytes, "bin")) };
await writeFile("generated/library.json", JSON.stringify({ modules, names }));

await build({
  entryPoints: [
    { in: "src/main.ts", out: "main" },
    { in: "src/workers/compiler.ts", out: "compiler" },
    { in: "src/workers/runner.ts", out: "runner" },
    { in: "styles/main.css", out: "main" },
  ],
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  // wasm-bindgen names the bridge once for each import from it.
  logOverride: { "duplicate-object-key": "silent" },
});
await copyFile("generated/playground_app_bg.wasm", "dist/app.wasm");
for (const name of ["index.html", "icon.svg"]) await copyFile(name, `dist/${name}`);

await build({
  entryPoints: ["playground", "wasi", "benchmark", "screenshots", "serve"].map((name) => `tests/${name}.ts`),
  outdir: "generated/tests",
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
});
