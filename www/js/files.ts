/** Where the files that the user has opened stay. The engine reads them again whenever it has been restarted. */
import { type Listed, listFiles } from "./dropped.js";
import { folderOf } from "./folder.js";

/** An element's: they last as long as it does. */
export class FileStore {
  protected readonly held = new Map<string, Blob>();

  /** Several files, each with its path, as the one Blob of a table. */
  folder(paths: string[], files: Blob[]): Blob {
    return folderOf(Object.fromEntries(paths.map((path, at) => [path, files[at]!])));
  }

  list(source: DataTransfer | HTMLInputElement): Promise<Listed[]> {
    return listFiles(source);
  }

  /** Keeps a file until the page closes. */
  hold(id: string, blob: Blob): void {
    this.held.set(id, blob);
  }

  /** Keeps a held file for the next visit. */
  async save(_id: string): Promise<void> {}

  async load(id: string): Promise<Blob | undefined> {
    return this.held.get(id);
  }

  /** Deletes the saved files but these. */
  async keepOnly(_ids: string[]): Promise<void> {}
}
