import type { ModuleFiles } from "./assets.js";
import type { Failure } from "./error.js";

/** `bundle.js` marks this import, so that other bundlers leave it alone. */
const importAsIs = (address: string) => import(address);

/** A wasm-bindgen module, fetched when it is first needed. */
export class LazyModule<Exports> {
  #name: string;
  #loading?: Promise<Exports>;
  #loads = 0;

  constructor(name: string) {
    this.#name = name;
  }

  load(files: ModuleFiles): Promise<Exports> {
    this.#loading ??= this.#import(files).catch((error: unknown) => {
      this.forget();
      throw { code: "ENGINE_UNAVAILABLE", message: `The ${this.#name} could not be loaded (${String(error)}).` } satisfies Failure;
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
    const source = wasm.startsWith("file:") ? importAsIs("node:fs/promises").then((fs) => fs.readFile(new URL(wasm))) : fetch(wasm);
    const [module, bytes] = await Promise.all([importAsIs(address.href), source]);
    await module.default({ module_or_path: bytes });
    return module;
  }
}
