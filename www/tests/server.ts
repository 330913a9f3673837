// A plain static host for dist/, on this machine only.

import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Port 0 takes any free one. `folder` is the site's path, with a slash at each end. */
export function serve(port: number, folder: string): Promise<{ server: Server; url: string }> {
  const server = createServer((request, response) => {
    const path = request.url?.split("?")[0] ?? "";
    const name = path.slice(folder.length) || "index.html";
    if (!path.startsWith(folder) || !/^(library\/)?[\w-]+\.\w+$/.test(name)) return void response.writeHead(404).end();
    readFile(`dist/${name}`).then(
      (bytes) => response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  return new Promise((resolve, reject) => {
    server.on("error", reject).listen(port, "127.0.0.1", () => {
      resolve({ server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${folder}` });
    });
  });
}
