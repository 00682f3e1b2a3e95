/** Runs the full engine in the current thread, which is usually a worker's. */
import { CRASHED, type Failure } from "./error.js";

export interface Call {
  method: string;
  request: unknown;
  file?: { blob: Blob; delimiter?: string };
}

export type Answer = { value: unknown } | { failure: Failure };
export type Progress = (fraction: number) => void;

/** What `crates/engine/src/bindings.rs` exports. */
interface WasmEngine {
  startFile(bytes: number, delimiter?: string): void;
  feed(chunk: Uint8Array): void;
  call(method: string, request: unknown): unknown;
  free(): void;
}

interface WasmModule {
  default(source: { module_or_path: URL | Uint8Array }): Promise<unknown>;
  Engine: new () => WasmEngine;
}

const CHUNK_BYTES = 1 << 20;

let loading: Promise<WasmModule> | undefined;
let loads = 0;

async function loadModule(): Promise<WasmModule> {
  // A module that has crashed or failed to load is replaced by importing it under another address.
  const script = new URL(loads++ ? `engine.js?${loads}` : "engine.js", import.meta.url);
  const wasm = new URL("engine_bg.wasm", import.meta.url);
  const module: WasmModule = await import(script.href);
  const source = wasm.protocol === "file:" ? await (await import("node:fs/promises")).readFile(wasm) : wasm;
  await module.default({ module_or_path: source });
  return module;
}

export class Host {
  #engine?: WasmEngine;
  #queue: Promise<unknown> = Promise.resolve();

  /** Calls are answered in the order in which they were made. */
  call(call: Call, progress?: Progress): Promise<Answer> {
    const answer = this.#queue.then(() => this.#answer(call, progress));
    this.#queue = answer;
    return answer;
  }

  close(): void {
    void this.#queue.then(() => this.#engine?.free());
  }

  async #answer({ method, request, file }: Call, progress?: Progress): Promise<Answer> {
    try {
      this.#engine ??= new (await (loading ??= loadModule())).Engine();
    } catch (error) {
      loading = undefined;
      return { failure: { code: "ENGINE_UNAVAILABLE", message: `The engine could not be loaded (${String(error)}).` } };
    }
    try {
      if (file) await feed(this.#engine, file, progress);
      return { value: this.#engine.call(method, request) };
    } catch (thrown) {
      if (thrown instanceof DOMException) {
        return { failure: { code: "FILE_UNREADABLE", message: "The file could not be read. It may have been moved or changed." } };
      }
      if (!(thrown instanceof Error)) return { failure: thrown as Failure };
      loading = this.#engine = undefined;
      return { failure: CRASHED };
    }
  }
}

async function feed(engine: WasmEngine, { blob, delimiter }: NonNullable<Call["file"]>, progress?: Progress): Promise<void> {
  engine.startFile(blob.size, delimiter);
  for (let start = 0; start < blob.size; start += CHUNK_BYTES) {
    engine.feed(new Uint8Array(await blob.slice(start, start + CHUNK_BYTES).arrayBuffer()));
    progress?.(Math.min(1, (start + CHUNK_BYTES) / blob.size));
  }
}
