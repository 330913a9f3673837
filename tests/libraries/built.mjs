// Builds the libraries in sources/ with the executable that PYDM_WASM names.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const executable = process.env.PYDM_WASM ?? here("../../target/release/pydm-wasm");

export const scratch = mkdtempSync(join(tmpdir(), "pydm-wasm-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Gives the package's folder. */
export function build(name, ...flags) {
  const folder = join(scratch, name + flags.join(""));
  execFileSync(executable, ["build", "--lib", here(`sources/${name}.py`), "-o", folder, ...flags]);
  return folder;
}

export const load = (folder, file) => import(pathToFileURL(join(folder, file)));
