/**
 * Loads the panels once the first result has had its time, and passes the scenario to them and their edits back.
 * They are a second Yew app, which must stand beside the first and not in it: each would take the other's events.
 */
import type { Connection } from "./connection.js";
import type * as editor from "./editor.js";
import type { FileStore } from "./ui.js";

const WAIT_MILLIS = 2000;

export class Panels {
  /** As JSON. */
  scenario = "";
  /** Set by the panels. */
  onshow?: (scenario: string) => void;
  /** Set by the site. */
  onedit?: (edit: string) => void;
  #root: HTMLElement;
  #mount: () => Promise<void>;
  #started = false;

  constructor(root: HTMLElement, connection: Connection, files: FileStore) {
    this.#root = root;
    this.#mount = async () => {
      const panels = await import("./panels.js");
      await panels.default({ module_or_path: new URL("panels_bg.wasm", import.meta.url) });
      panels.mountPanels(root, connection, files, this);
    };
    root.querySelector("button")?.addEventListener("click", () => this.#load());
  }

  show(scenario: string): void {
    if (this.#root.hidden) setTimeout(() => this.#load(), WAIT_MILLIS);
    this.#root.hidden = false;
    this.scenario = scenario;
    this.onshow?.(scenario);
  }

  edit(edit: string): void {
    this.onedit?.(edit);
  }

  async editor(...args: ConstructorParameters<typeof editor.Editor>): Promise<editor.Editor> {
    return new (await import("./editor.js")).Editor(...args);
  }

  #load(): void {
    if (this.#started) return;
    this.#started = true;
    this.#mount().catch(() => {
      this.#started = false;
      this.#root.querySelector("button")?.replaceChildren("The findings and the code could not be loaded. Try again, or reload the page.");
    });
  }
}
