/**
 * The files that load on demand. Each address is written out in full, because that is what bundlers look for;
 * `no-inline` keeps Vite from turning a small script into a data: address.
 */

/** A wasm-bindgen module's script, and its wasm. */
export type ModuleFiles = [script: string, wasm: string];

export interface Modules {
  engine: ModuleFiles;
  readers: ModuleFiles;
}

export const WORKER = new URL("./worker.js?no-inline", import.meta.url);

export const MODULES: Modules = {
  engine: [new URL("./engine.js?no-inline", import.meta.url).href, new URL("./engine_bg.wasm", import.meta.url).href],
  readers: [new URL("./readers.js?no-inline", import.meta.url).href, new URL("./readers_bg.wasm", import.meta.url).href],
};
