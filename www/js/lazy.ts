import type { Failure } from "./error.js";

/** A wasm-bindgen module beside this script, fetched when it is first needed. */
export class LazyModule<Exports> {
  #name: string;
  #loading?: Promise<Exports>;
  #loads = 0;

  constructor(name: string) {
    this.#name = name;
  }

  load(): Promise<Exports> {
    this.#loading ??= this.#import().catch((error: unknown) => {
      this.forget();
      throw { code: "ENGINE_UNAVAILABLE", message: `The ${this.#name} could not be loaded (${String(error)}).` } satisfies Failure;
    });
    return this.#loading;
  }

  /** After a crash: the next load starts a fresh instance. */
  forget(): void {
    this.#loading = undefined;
  }

  async #import(): Promise<Exports> {
    // Only under another address is a module imported anew.
    const script = new URL(`${this.#name}.js${this.#loads++ ? `?${this.#loads}` : ""}`, import.meta.url);
    const wasm = new URL(`${this.#name}_bg.wasm`, import.meta.url);
    const module = await import(script.href);
    const source = wasm.protocol === "file:" ? await (await import("node:fs/promises")).readFile(wasm) : wasm;
    await module.default({ module_or_path: source });
    return module;
  }
}
