/**
 * Loads the panels, and passes the scenario and the route to them and their edits back.
 */
import type { Connection } from "./connection.js";
import type * as editor from "./editor.js";
import { LESSONS } from "./lessons.js";
import type { Mounted } from "./panels.js";
import { type FileStore, Mount } from "./ui.js";

/** What only the site may touch. An element stands in for it. */
export interface Surroundings {
  read(key: string): string | undefined;
  /** Returns whether it was stored. */
  write(key: string, value: string): boolean;
  go(route: string): void;
  /** Resolves once the styles at this address apply. */
  style(address: URL): Promise<unknown>;
}

let starting: Promise<typeof import("./panels.js")> | undefined;

async function start(): Promise<typeof import("./panels.js")> {
  const panels = await import("./panels.js");
  await panels.default({ module_or_path: new URL("./panels_bg.wasm", import.meta.url) });
  return panels;
}

export class Panels {
  /** As JSON. */
  scenario = "";
  /** What follows `#/` in the site's address. */
  route = "";
  parts = ["findings", "code"];
  /** The Share dialog, while it is open. */
  dialog?: Element;
  /** The text of the last JSON file that was dropped or picked, which may be a profile. */
  dropped?: string;
  /** Set by the panels. */
  onshow?: (scenario: string) => void;
  /** Set by the scenario's owner. */
  onedit?: (edit: string) => void;
  onfirst?: () => void;
  read: Surroundings["read"];
  write: Surroundings["write"];
  go: Surroundings["go"];
  mount: (root: Element, changed: (scenario: string) => void) => Pick<Mount, "show" | "free">;
  #mount: () => Promise<Mounted>;
  #mounting?: Promise<Mounted>;

  constructor(root: Element, connection: Connection, files: FileStore, around: Surroundings) {
    ({ read: this.read, write: this.write, go: this.go } = around);
    this.mount = (root, changed) => {
      let isFreed = false;
      const mount = new Mount(root, connection, files, { changed: (scenario) => isFreed || changed(scenario), counted() {} });
      return { show: (...content) => mount.show(...content), free: () => ((isFreed = true), mount.free()) };
    };
    this.#mount = async () => {
      const [panels] = await Promise.all([(starting ??= start()), around.style(new URL("./panels.css?no-inline", import.meta.url))]);
      return panels.mountPanels(root, connection, files, this);
    };
  }

  show(scenario: string): void {
    if (!this.scenario) this.onfirst?.();
    this.scenario = scenario;
    this.onshow?.(scenario);
  }

  visit(route: string): void {
    this.route = route;
    this.onshow?.(this.scenario);
  }

  edit(edit: string): void {
    this.onedit?.(edit);
  }

  shows(part: string): boolean {
    return this.parts.includes(part);
  }

  address(file: string): string {
    return new URL(file, location.href).href;
  }

  download(name: string, text: string): void {
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  async lesson(name: string): Promise<string> {
    return (await fetch(LESSONS[name]!)).text();
  }

  async editor(...args: ConstructorParameters<typeof editor.Editor>): Promise<editor.Editor> {
    return new (await import("./editor.js")).Editor(...args);
  }

  /** After a failure it can be tried again. */
  async load(): Promise<void> {
    await (this.#mounting ??= this.#mount()).catch((error: unknown) => {
      starting = this.#mounting = undefined;
      throw error;
    });
  }

  close(): void {
    this.onshow = undefined;
    this.#mounting?.then((mounted) => mounted.free(), () => {});
    this.#mounting = undefined;
  }
}
