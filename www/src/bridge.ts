// All that the Leptos app calls. `playground/app/src/bridge.rs` declares the same names.

export * from "./browser.ts";
export { compile } from "./compiler.ts";
export { Editor } from "./editor.ts";
export { functionNames, GraphView } from "./graph.ts";
export { onReveal } from "./pointing.ts";
export { run, stop } from "./runner.ts";
export { Viewer } from "./viewer.ts";
