// Writes dist/ from the sources and the generated bindings, and the tests' bundles, since Node 20 reads no TypeScript.

import { copyFile, rm } from "node:fs/promises";

import { build } from "esbuild";

await rm("dist", { recursive: true, force: true });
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
await copyFile("generated/playground_compiler_bg.wasm", "dist/compiler.wasm");
for (const name of ["index.html", "icon.svg"]) await copyFile(name, `dist/${name}`);

await build({
  entryPoints: ["tests/playground.ts", "tests/benchmark.ts", "tests/screenshots.ts", "tests/serve.ts"],
  outdir: "generated/tests",
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
});
