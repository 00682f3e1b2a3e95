/** Runs the full engine in the current thread, which is usually a worker's. */
import type * as engineModule from "../../target/bindings/engine.js";
import type * as readersModule from "../../target/bindings/readers.js";
import type { ModuleFiles } from "./assets.js";
import { CRASHED, type Failure, isFailure } from "./error.js";
import { LazyModule } from "./lazy.js";

/** A file's bytes. They are asked for a chunk at a time, or all at once. */
export interface Source {
  size: number;
  slice(start: number, end: number): Promise<Uint8Array> | Uint8Array;
}

export interface Modules {
  engine: ModuleFiles;
  readers: ModuleFiles;
}

export interface Call {
  /** The page's requests are JSON text; the API's are objects. `crates/engine` has the types of both. */
  request: string | object;
  /** The options are JSON. */
  file?: { content: Blob | Uint8Array | Source; options: string };
}

export type Answer = { value: unknown } | { failure: Failure };
export type Progress = (fraction: number) => void;

export const CHUNK_BYTES = 1 << 20;
const DAMAGED: Failure = {
  code: "FILE_DAMAGED",
  message: "The file is damaged, or needs more memory than the browser allows.",
};
const UNREADABLE: Failure = {
  code: "FILE_UNREADABLE",
  message: "The file could not be read. It may have been moved or changed.",
};

const engines = new LazyModule<typeof engineModule>("engine");
const readers = new LazyModule<typeof readersModule>("readers");

export class Host {
  #engine?: engineModule.Engine;
  #queue: Promise<unknown> = Promise.resolve();
  #modules: Modules;

  constructor(modules: Modules) {
    this.#modules = modules;
  }

  /** Calls are answered in the order in which they were made. */
  call(call: Call, progress?: Progress): Promise<Answer> {
    const answer = this.#queue.then(() => this.#answer(call, progress));
    this.#queue = answer;
    return answer;
  }

  close(): void {
    void this.#queue.then(() => this.#engine?.free());
  }

  async #answer({ request, file }: Call, progress?: Progress): Promise<Answer> {
    try {
      const engine = (this.#engine ??= new (await engines.load(this.#modules.engine)).Engine());
      const serve = (): unknown => (typeof request === "string" ? engine.ask(request) : engine.call(request));
      return { value: file ? await serveFile(engine, this.#modules.readers, file, serve, progress) : serve() };
    } catch (thrown) {
      if (thrown instanceof DOMException) return { failure: UNREADABLE };
      if (isFailure(thrown)) return { failure: thrown };
      this.#engine = undefined;
      engines.forget();
      return { failure: CRASHED };
    }
  }
}

function sourceOf(content: Blob | Uint8Array | Source): Source {
  if (content instanceof Blob)
    return {
      size: content.size,
      slice: async (start, end) => new Uint8Array(await content.slice(start, end).arrayBuffer()),
    };
  return content instanceof Uint8Array
    ? { size: content.length, slice: (start, end) => content.subarray(start, end) }
    : content;
}

async function serveFile(
  engine: engineModule.Engine,
  readerFiles: ModuleFiles,
  { content, options }: NonNullable<Call["file"]>,
  serve: () => unknown,
  progress?: Progress,
): Promise<unknown> {
  const { size: bytes, slice: own } = sourceOf(content);
  async function feed(size: number, slice: Source["slice"], conversion: string): Promise<unknown> {
    engine.startFile(bytes, options, conversion);
    // The browser reads the next chunk while the engine parses this one.
    for (let start = 0, next = slice(0, CHUNK_BYTES); start < size; start += CHUNK_BYTES) {
      const chunk = await next;
      if (start + CHUNK_BYTES < size) {
        next = slice(start + CHUNK_BYTES, start + 2 * CHUNK_BYTES);
        // If the engine refuses this chunk, nothing waits for the next.
        Promise.resolve(next).catch(() => {});
      }
      engine.feed(chunk);
      progress?.(Math.min(1, (start + CHUNK_BYTES) / size));
    }
    return serve();
  }

  try {
    return await feed(bytes, own, "null");
  } catch (thrown) {
    if (!isFailure(thrown) || thrown.code !== "NEEDS_READER") throw thrown;
  }
  progress?.(1);
  const converted = await convert(readerFiles, await own(0, bytes), options);
  try {
    return await feed(converted.size(), (start, end) => converted.slice(start, end), converted.conversion());
  } finally {
    converted.free();
  }
}

async function convert(files: ModuleFiles, bytes: Uint8Array, options: string): Promise<readersModule.Converted> {
  const module = await readers.load(files);
  try {
    return new module.Converted(bytes, options);
  } catch (thrown) {
    if (typeof thrown === "string") throw JSON.parse(thrown);
    readers.forget();
    throw DAMAGED;
  }
}
