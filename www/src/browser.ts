// Links, storage, files and the theme.

import { ask } from "./compiler.ts";
import { tarball } from "./tarball.ts";

/** Raised whenever a link that an earlier playground made would be misread. */
const LINK_VERSION = "v1";
const MOST_BYTES = 16 << 20;
const STORAGE_PREFIX = "pydm-wasm.";

/** Gzip has a checksum, so a link that lost or changed a character is known to be damaged. */
export async function makeLink(json: string): Promise<string> {
  const packed = new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const fragment = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  history.replaceState(null, "", `#${LINK_VERSION}:${fragment}`);
  return location.href;
}

/** What the address holds, if anything. Fails with a message for the visitor. */
export async function readLink(): Promise<string | undefined> {
  if (location.hash.length <= 1) return undefined;
  const [version = "", fragment = ""] = location.hash.slice(1).split(":");
  if (/^v\d+$/.test(version) && version !== LINK_VERSION) {
    throw new Error("This link was made by another version of the playground, and cannot be opened.");
  }
  try {
    const bytes = Uint8Array.from(atob(fragment.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
    let size = 0;
    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, output) => ((size += chunk.length) > MOST_BYTES ? output.error() : output.enqueue(chunk)),
    });
    const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return await new Response(unpacked.pipeThrough(limit)).text();
  } catch {
    throw new Error("This link is damaged: part of it may have been cut off.");
  }
}

export function forgetLink(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(STORAGE_PREFIX + key) ?? undefined;
  } catch {
    return undefined;
  }
}

/** False if storage is full or forbidden. */
export function remember(key: string, value: string): boolean {
  try {
    localStorage.setItem(STORAGE_PREFIX + key, value);
    return true;
  } catch {
    return false;
  }
}

export async function stageText(stage: string): Promise<string> {
  const listing = await ask("listing", stage);
  if (!listing) throw new Error(`This input has no stage “${stage}”.`);
  return listing.text;
}

async function packageArchive(): Promise<ArrayBuffer> {
  const files = (await ask("package")) ?? "an edit came first";
  if (typeof files === "string") throw new Error(`No package was made: ${files}`);
  return tarball(files);
}

/** Saves a stage's text; or for `wasm`, the module; or for `package`, the program as a JavaScript package. */
export async function download(stage: string, name: string): Promise<void> {
  const content = await (stage === "wasm" ? ask("module") : stage === "package" ? packageArchive() : stageText(stage));
  if (!content) throw new Error("There is no module to download.");
  const link = document.createElement("a");
  [link.href, link.download] = [URL.createObjectURL(new Blob([content as BlobPart])), name];
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function readFile(file: File): Promise<{ name: string; text: string }> {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is too large to open.`);
  const bytes = await file.arrayBuffer();
  try {
    return { name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n") };
  } catch {
    throw new Error(`${file.name} is not UTF-8 text.`);
  }
}

/** Asks for local files, and gives their names and texts as JSON. */
export async function pickFiles(): Promise<string> {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  await new Promise((resolve) => {
    input.onchange = input.oncancel = resolve;
    input.click();
  });
  return JSON.stringify(await Promise.all(Array.from(input.files ?? [], readFile)));
}

export function applyTheme(): void {
  const theme = recall("theme");
  if (theme) document.documentElement.dataset.theme = theme;
}

export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  remember("theme", dataset.theme);
}
