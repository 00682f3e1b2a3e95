import type { ModuleFiles } from "./assets.js";
import type { Failure } from "./error.js";

/** The comments are for the bundlers of those who install the package: they must leave this address alone. */
export function importAsIs<Exports>(address: string): Promise<Exports> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ address);
}

interface Bindings {
  default(source: { module_or_path: Response | BufferSource }): Promise<unknown>;
}

/** A wasm-bindgen module, fetched when it is first needed. */
export class LazyModule<Exports extends Bindings> {
  #name: string;
  #loading?: Promise<Exports>;
  #loads = 0;

  constructor(name: string) {
    this.#name = name;
  }

  load(files: ModuleFiles): Promise<Exports> {
    this.#loading ??= this.#import(files).catch((error: unknown) => {
      this.forget();
      const message = `The ${this.#name} could not be loaded (${String(error)}).`;
      throw { code: "ENGINE_UNAVAILABLE", message } satisfies Failure;
    });
    return this.#loading;
  }

  /** After a crash: the next load starts a fresh instance. */
  forget(): void {
    this.#loading = undefined;
  }

  async #import([script, wasm]: ModuleFiles): Promise<Exports> {
    const address = new URL(script);
    // Only under another address is a module imported anew.
    if (this.#loads++) address.searchParams.set("load", String(this.#loads));
    const [module, bytes] = await Promise.all([importAsIs<Exports>(address.href), read(wasm)]);
    await module.default({ module_or_path: bytes });
    return module;
  }
}

/** Node cannot fetch a file. */
async function read(address: string): Promise<Response | BufferSource> {
  if (!address.startsWith("file:")) return fetch(address);
  const files = await importAsIs<typeof import("node:fs/promises")>("node:fs/promises");
  return files.readFile(new URL(address));
}
