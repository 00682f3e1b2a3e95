/** What `crates/ui/src/main.rs` exports, as wasm-bindgen wraps it. */
import type { Connection } from "./connection.js";

export interface FileStore {
  save(id: string, blob: Blob): Promise<void>;
  load(id: string): Promise<Blob | undefined>;
  /** Deletes every file but these. */
  keepOnly(ids: string[]): Promise<void>;
}

export default function init(): Promise<unknown>;
export function mountSite(root: Element, connection: Connection, files: FileStore): void;
