/** What `crates/panels/src/main.rs` exports, as wasm-bindgen wraps it. */
import type { Connection } from "./connection.js";
import type { Panels } from "./panel-loader.js";
import type { FileStore } from "./ui.js";

export interface Mounted {
  free(): void;
}

export default function init(source: { module_or_path: URL }): Promise<unknown>;
export function mountPanels(root: Element, connection: Connection, files: FileStore, host: Panels): Mounted;
