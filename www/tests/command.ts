// The command line that the playground is compared with. PYDM_WASM names another.

import { spawnSync } from "node:child_process";
import { dirname, resolve } from "node:path";

export const BINARY = resolve(process.env.PYDM_WASM ?? "../target/release/pydm-wasm");

export function shell(command: string, cwd = "../examples") {
  const env = { ...process.env, PATH: `${dirname(BINARY)}:${process.env.PATH}` };
  return spawnSync("sh", ["-c", command], { cwd, env, maxBuffer: 1 << 28 });
}
