async function load(url) {
  if (url.protocol === "file:" && globalThis.process?.versions?.node) {
    // A name in a variable keeps bundlers from looking for a module that only Node has.
    const name = "node:fs/promises";
    const files = await import(/* @vite-ignore */ /* webpackIgnore: true */ name);
    return files.readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: status ${response.status}`);
  return response.arrayBuffer();
}
