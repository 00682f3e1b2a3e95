import { createStore, del, get, keys, set } from "idb-keyval";
import { FileStore } from "./files.js";

const lockOf = (id: string): string => `joinlens.file.${id}`;

/** The site's files, in IndexedDB. A tab holds a lock on each that it uses, so that no other tab deletes it. */
export class SavedFiles extends FileStore {
  #store = createStore("joinlens", "files");
  /** Those that came from the store, and so need no saving. */
  #loaded = new Set<string>();

  override hold(id: string, blob: Blob): void {
    const untilTheTabCloses = (): Promise<never> => new Promise(() => {});
    // Pages served over plain HTTP have no locks, and those with blocked storage are refused them.
    if (!this.held.has(id)) navigator.locks?.request(lockOf(id), { mode: "shared" }, untilTheTabCloses).catch(() => {});
    super.hold(id, blob);
  }

  override async save(id: string): Promise<void> {
    const blob = this.held.get(id);
    if (blob && !this.#loaded.has(id)) await set(id, blob, this.#store);
  }

  override async load(id: string): Promise<Blob | undefined> {
    if (this.held.has(id)) return this.held.get(id);
    const blob = await get<Blob>(id, this.#store);
    if (blob) {
      this.#loaded.add(id);
      this.hold(id, blob);
    }
    return blob;
  }

  override async keepOnly(ids: string[]): Promise<void> {
    const locks = (await navigator.locks?.query())?.held ?? [];
    const isInUse = (id: string): boolean =>
      ids.includes(id) || this.held.has(id) || locks.some((lock) => lock.name === lockOf(id));
    for (const id of await keys<string>(this.#store)) {
      if (!isInUse(id)) await del(id, this.#store);
    }
  }
}
