/** What `crates/ui/src/main.rs` exports, as wasm-bindgen wraps it. */
import type { Connection } from "./connection.js";
import type { Panels } from "./panel-loader.js";

export interface FileStore {
  /** Keeps a file until the page closes. */
  hold(id: string, blob: Blob): void;
  /** Keeps a held file for the next visit. */
  save(id: string): Promise<void>;
  load(id: string): Promise<Blob | undefined>;
  /** Deletes every file but these. */
  keepOnly(ids: string[]): Promise<void>;
}

export default function init(): Promise<unknown>;
export function mountSite(root: Element, connection: Connection, files: FileStore, panels: Panels): void;
