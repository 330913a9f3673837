import init from "../generated/playground_app.js";
import { applyTheme } from "./browser.ts";
import { preloadCompiler } from "./compiler.ts";

const loading = document.getElementById("loading");
try {
  applyTheme();
  preloadCompiler();
  await init({ module_or_path: new URL("app.wasm", import.meta.url) });
  loading?.remove();
} catch (error) {
  loading?.replaceChildren(`The playground could not start: ${String(error)}`);
}
