// Stages the files that load on demand, and writes the module that `www/js/assets.d.ts` describes.
import { copyFile, mkdir, rm } from "node:fs/promises";
import { bundleHashed } from "./scripts.js";
import { addHashed, staged, stagedNames, take } from "./staging.js";

/** Where the TypeScript finds the types that wasm-bindgen wrote. */
const BINDINGS = "target/bindings";

/** @returns {Promise<[script: string, wasm: string]>} */
export async function stageModule(/** @type {string} */ name) {
  await mkdir(BINDINGS, { recursive: true });
  await copyFile(staged(`${name}.d.ts`), `${BINDINGS}/${name}.d.ts`);
  const script = await bundleHashed(`${name}.js`, staged(`${name}.js`));
  const wasm = await addHashed(`${name}.wasm`, await take(`${name}_bg.wasm`));
  for (const file of [`${name}.js`, `${name}.d.ts`, `${name}_bg.wasm.d.ts`]) await rm(staged(file), { force: true });
  return [script, wasm];
}

/** Each lesson's file by the lesson's name, and their list under "". */
export async function stageLessons() {
  /** @type {Record<string, string>} */
  const lessons = {};
  for (const file of await stagedNames()) {
    const found = /^lesson(?:s|-(?<name>.+))\.json$/.exec(file);
    if (found) lessons[found.groups?.name ?? ""] = await addHashed(file, await take(file));
  }
  return lessons;
}

/** @typedef {string | string[] | Record<string, string>} Files */

/**
 * Each address is written out in full, because that is what other bundlers look for. `no-inline` keeps Vite from
 * turning a small file into a data: address.
 * @param {Files} files @returns {string}
 */
function addresses(files) {
  if (typeof files === "string") {
    return `new URL("./${files}${files.endsWith(".wasm") ? "" : "?no-inline"}", import.meta.url).href`;
  }
  if (Array.isArray(files)) return `[${files.map(addresses).join(", ")}]`;
  const entries = Object.entries(files).map(([name, file]) => `${JSON.stringify(name)}: ${addresses(file)}`);
  return `{ ${entries.join(", ")} }`;
}

/**
 * A bundle holds only the addresses that it uses, so that those who import the API alone get no lessons.
 * @param {Record<string, Files>} assets @returns {import("esbuild").Plugin}
 */
export function assetsPlugin(assets) {
  const constants = Object.entries(assets).map(
    ([name, files]) => `export const ${name} = /* @__PURE__ */ (() => (${addresses(files)}))();`,
  );
  return {
    name: "assets",
    setup(build) {
      build.onResolve({ filter: /^\.\.?\/assets\.js$/ }, () => ({ path: "assets", namespace: "assets" }));
      build.onLoad({ filter: /./, namespace: "assets" }, () => ({ contents: constants.join("\n") }));
    },
  };
}
