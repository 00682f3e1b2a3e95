// Serves dist/ from a subfolder on loopback, and starts the browser that `cargo xtask` found.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";

const DIST = new URL("../../dist/", import.meta.url);
const FOLDER = "/some/folder/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml" };
export const STRICT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

export const launchOptions = {
  executablePath: process.env.CHROME,
  args: ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
};

export async function serve(policy = STRICT_POLICY) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const file = pathname.slice(FOLDER.length) || "index.html";
    const body = pathname.startsWith(FOLDER) && /^[\w.]+$/.test(file) && (await readFile(new URL(file, DIST)).catch(() => null));
    const headers = { "content-type": TYPES[extname(file)] ?? "text/plain", "content-security-policy": policy, "access-control-allow-origin": "*" };
    response.writeHead(body ? 200 : 404, headers).end(body || "");
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}${FOLDER}`, close };
}
