/** What makes one `<join-lens>` live. It has its own engine, files and storage, and shares only code and styles. */
import { Connection } from "../connection.js";
import { Panels } from "../panel-loader.js";
import type { Report } from "../types.js";
import init, { type FileStore, type Listener, Mount } from "../ui.js";
import { readReport } from "./report.js";
import { apply, chainOf, keyTypes, LANGUAGES, linkedScenario, oneOf, readTables, type Scenario, scenarioOf, words } from "./scenario.js";

const PARTS = ["controls", "summary", "tables", "result", "keys", "findings", "code"];
const USUAL_PARTS = PARTS.slice(0, 4);
const JOIN_ATTRIBUTES = ["on", "how", "null-safe", "distinct", "code"];
/** A change of these starts from the author's tables again. The others keep the reader's edits. */
const DATA_ATTRIBUTES = ["src", "link", "names", "lab", "lesson"];

const sheets = new Map<string, Promise<CSSStyleSheet>>();
let starting: Promise<CSSStyleSheet> | undefined;

/** A sheet that is adopted needs nothing of a policy's `style-src`. */
function styleSheet({ href }: URL): Promise<CSSStyleSheet> {
  const load = async (): Promise<CSSStyleSheet> => {
    const response = await fetch(href, { headers: { accept: "text/css" } });
    if (!response.ok) throw new Error(`${href}: ${response.status}`);
    return new CSSStyleSheet().replace(await response.text());
  };
  if (!sheets.has(href)) sheets.set(href, load().catch((error: unknown) => (sheets.delete(href), Promise.reject(error))));
  return sheets.get(href)!;
}

/** Fetches the wasm and the styles, once for all elements. */
export function prepare(): Promise<CSSStyleSheet> {
  const load = () => Promise.all([styleSheet(new URL("./element.css?no-inline", import.meta.url)), init({ module_or_path: new URL("./ui_bg.wasm", import.meta.url) })]);
  return (starting ??= load().then(([sheet]) => sheet, (error: unknown) => ((starting = undefined), Promise.reject(error))));
}

function child<Name extends keyof HTMLElementTagNameMap>(parent: ParentNode, name: Name, className: string): HTMLElementTagNameMap[Name] {
  return parent.appendChild(Object.assign(document.createElement(name), { className }));
}

/**
 * Python-Markdown puts an unknown tag into a paragraph of its own, whose end closes the element before its tables.
 * The closing tag then leaves an empty paragraph after them.
 */
function takeBackTables(element: HTMLElement): void {
  const [paragraph, blocks] = [element.parentElement, [] as Element[]];
  if (paragraph?.localName !== "p" || element.childElementCount || element.nextElementSibling) return;
  let next = paragraph.nextElementSibling;
  for (; next?.matches("table, pre, :has(table, pre)"); next = next.nextElementSibling) blocks.push(next);
  if (next?.matches("p:empty")) element.append(...blocks);
}

export class Lens {
  #report?: Report;
  #element: HTMLElement;
  #root: ShadowRoot;
  #say: (problem?: string) => void;
  #frame: HTMLElement;
  #probe: HTMLElement;
  #back: HTMLElement;
  #connection = new Connection();
  #blobs = new Map<string, Blob>();
  #files: FileStore = { hold: (id, blob) => void this.#blobs.set(id, blob), save: async () => {}, load: async (id) => this.#blobs.get(id), keepOnly: async () => {} };
  #stored = new Map<string, string>();
  #children = new MutationObserver(() => this.update("src"));
  #live?: { mount: Mount; panels: Panels; listener: Listener };
  /** As the tables or the link give it, and with the attributes and the reader's edits. */
  #plain?: Scenario;
  #scenario?: Scenario;
  #route = "";
  #changed = new Set(DATA_ATTRIBUTES);
  #updating = Promise.resolve();

  constructor(element: HTMLElement, root: ShadowRoot, say: (problem?: string) => void) {
    [this.#element, this.#root, this.#say] = [element, root, say];
    this.#probe = child(root, "span", "probe");
    this.#frame = Object.assign(child(root, "div", "joinlens"), { part: "frame", hidden: true });
    this.#back = Object.assign(child(this.#frame, "button", "back"), { textContent: "Back", hidden: true, onclick: () => this.#go(this.#route) });
    this.#probe.addEventListener("transitionend", (event) => (event.stopPropagation(), this.#followTheme()));
    // The page's shortcuts would take the typing for their own: they cannot see into a shadow root.
    for (const type of ["keydown", "keypress", "keyup"]) this.#frame.addEventListener(type, (event) => event.stopPropagation());
    for (const type of ["dragover", "drop"]) this.#frame.addEventListener(type, (event) => event.preventDefault());
  }

  get report(): Report | undefined {
    return this.#scenario && this.#report;
  }

  start(): void {
    if (this.#live) return;
    takeBackTables(this.#element);
    const listener: Listener = { changed: (json) => this.#edited(json), counted: (json) => this.#counted(json) };
    const mount = new Mount(child(this.#frame, "div", "view"), this.#connection, this.#files, listener);
    const panels = new Panels(child(this.#frame, "div", "panels"), this.#connection, this.#files, {
      read: (key) => this.#stored.get(key),
      write: (key, value) => Boolean(this.#stored.set(key, value)),
      go: (route) => this.#go(route),
      style: async (address) => this.#adopt(await styleSheet(address)),
    });
    panels.onedit = (edit) => listener.onedit?.(edit);
    this.#live = { mount, panels, listener };
    this.#children.observe(this.#element, { childList: true, subtree: true, characterData: true });
    this.update("language");
  }

  /** Frees all but the reader's edits, which are there again if the element comes back. */
  stop(): void {
    this.#live?.mount.free();
    this.#live?.panels.close();
    this.#live = undefined;
    this.#children.disconnect();
    this.#connection.stop();
    this.#frame.replaceChildren(this.#back);
  }

  update(attribute: string): void {
    if (attribute === "theme" && !this.#frame.hidden && /^(|light|dark)$/.test(this.#element.getAttribute("theme") ?? "")) return this.#followTheme();
    this.#changed.add(attribute);
    this.#updating = this.#updating.then(() => this.#refresh()).catch((error: unknown) => {
      this.#frame.hidden = true;
      this.#say(error instanceof Error ? error.message : String(error));
    });
  }

  async #refresh(): Promise<void> {
    const [element, changed] = [this.#element, [...this.#changed]];
    if (!this.#live || !changed.length) return;
    const get = (name: string): string | null => element.getAttribute(name);
    const asked = get("panels") === null ? USUAL_PARTS : words(get("panels")).map((part) => oneOf("panels", part, PARTS));
    const parts = get("panels") === null && (get("code") !== null || element.querySelector("pre")) ? [...asked, "code"] : asked;
    oneOf("theme", get("theme") ?? "", ["", "light", "dark"]);
    const isNew = changed.some((name) => DATA_ATTRIBUTES.includes(name));
    this.#changed.clear();
    try {
      if (isNew) await this.#read();
      const [scenario, plain] = [this.#scenario, this.#plain];
      const touched = JOIN_ATTRIBUTES.filter((name) => isNew || changed.includes(name));
      if (scenario && plain) touched.forEach((name) => apply(scenario, plain, element, name));
      if (changed.includes("language") && get("language")) this.#stored.set("language", JSON.stringify(oneOf("language", get("language")!, LANGUAGES)));
      this.#adopt(await prepare());
      await this.#show(parts, isNew);
    } catch (error) {
      // They are tried again with the next change, which may be the one that mends them.
      changed.forEach((name) => this.#changed.add(name));
      throw error;
    }
  }

  async #read(): Promise<void> {
    const [link, lab, lesson] = ["link", "lab", "lesson"].map((name) => this.#element.getAttribute(name) ?? undefined);
    this.#plain = this.#scenario = undefined;
    const tables = link === undefined && lesson === undefined ? await readTables(this.#element, this.#connection, this.#files) : [];
    if (lesson !== undefined) {
      this.#route = `learn/${lesson}`;
    } else if (lab !== undefined && tables.length && !lab) {
      this.#stored.set("chain.lesson", JSON.stringify(chainOf(tables)));
      this.#route = "order/lesson";
    } else if (lab !== undefined) {
      this.#route = `order/${oneOf("lab", lab, ["", "terabytes", "events", "projects"]).replace("terabytes", "")}`;
    } else {
      this.#plain = link === undefined ? scenarioOf(tables) : linkedScenario(link);
      [this.#route, this.#scenario] = ["", structuredClone(this.#plain)];
    }
  }

  async #show(parts: string[], isNew: boolean): Promise<void> {
    if (!this.#live) return;
    const { mount, panels } = this.#live;
    const json = this.#scenario ? JSON.stringify(this.#scenario) : "";
    if (json) mount.show(json, false, this.#element.hasAttribute("readonly"));
    if (isNew) panels.close();
    panels.parts = parts;
    panels.show(json);
    if (isNew || !panels.route) this.#go(this.#route);
    if (this.#route) await panels.load();
    this.#frame.dataset.parts = this.#route ? "screen" : parts.join(" ");
    this.#frame.hidden = false;
    this.#followTheme();
    this.#say();
    if (parts.includes("findings") || parts.includes("code")) await panels.load();
  }

  #go(route: string): void {
    this.#back.hidden = route.split("/")[0] === this.#route.split("/")[0];
    this.#live?.panels.visit(route);
  }

  #edited(json: string): void {
    this.#scenario = JSON.parse(json);
    this.#live?.panels.show(json);
  }

  #counted(json: string): void {
    if (!this.#scenario) return;
    this.#report = readReport(json, keyTypes(this.#scenario));
    // After Yew has finished, so that a listener may change the element.
    const event = new CustomEvent("change", { detail: this.#report, bubbles: true });
    queueMicrotask(() => this.#element.dispatchEvent(event));
  }

  #adopt(sheet: CSSStyleSheet): void {
    if (!this.#root.adoptedStyleSheets.includes(sheet)) this.#root.adoptedStyleSheets = [...this.#root.adoptedStyleSheets, sheet];
  }

  /** Sites switch themes in many ways, but all change the text's colour, and the probe's transition reports that. */
  #followTheme(): void {
    const [red = 0, green = 0, blue = 0] = getComputedStyle(this.#probe).caretColor.match(/[\d.]+(e-\d+)?/g)?.map(Number) ?? [];
    this.#frame.style.colorScheme = this.#element.getAttribute("theme") || (0.3 * red + 0.6 * green + 0.1 * blue > 0.55 ? "dark" : "light");
  }
}
