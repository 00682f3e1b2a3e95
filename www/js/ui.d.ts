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

export interface Listener {
  /** After each edit, with the scenario's JSON. */
  changed(scenario: string): void;
  counted(report: string): void;
  /** Set by the playground. It takes the panels' edits. */
  onedit?: (edit: string) => void;
}

export class Mount {
  constructor(root: Element, connection: Connection, files: FileStore, listener: Listener);
  /** Throws a message if the JSON is damaged. */
  show(json: string, isScene: boolean, readonly: boolean): void;
  free(): void;
}

export default function init(source?: { module_or_path: URL }): Promise<unknown>;
/** Gives a scenario's JSON, or throws a message. */
export function openLink(fragment: string): string;
export function inferType(cells: string): string;
export function mountSite(root: Element, connection: Connection, files: FileStore, panels: Panels): void;
