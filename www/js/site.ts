/** Starts the site: loads the Yew app, and lends it the engine's connection, storage and the address. */
import { createStore, delMany, get, keys, set } from "idb-keyval";
import { Connection } from "./connection.js";
import { Panels, type Surroundings } from "./panel-loader.js";
import init, { type FileStore, mountSite } from "./ui.js";

const PREFETCH_MILLIS = 2000;
/** More than any profile has. */
const PROFILE_BYTES = 4 << 20;

const started = init();
const store = createStore("joinlens", "files");
const held = new Map<string, Blob>();
const isInChain = (id: string): boolean => Object.entries<string>(localStorage).some(([key, json]) => key.startsWith("joinlens.chain.") && json.includes(id));
// Those that store are async, so that blocked storage rejects and never throws.
const files: FileStore = {
  hold: (id, blob) => void held.set(id, blob),
  save: async (id) => (held.has(id) ? set(id, held.get(id), store) : undefined),
  load: async (id) => held.get(id) ?? get(id, store),
  keepOnly: async (ids) => delMany((await keys<string>(store)).filter((id) => !ids.includes(id) && !isInChain(id)), store),
};

/** What storage refused lasts until the tab closes. */
const unsaved = new Map<string, string>();
const around: Surroundings = {
  read(key) {
    try {
      return unsaved.get(key) ?? localStorage.getItem(`joinlens.${key}`) ?? undefined;
    } catch {
      return undefined;
    }
  },
  write(key, value) {
    try {
      localStorage.setItem(`joinlens.${key}`, value);
      unsaved.delete(key);
    } catch {
      unsaved.set(key, value);
    }
    return !unsaved.has(key);
  },
  go: (route) => void (location.hash = `#/${route}`),
  style: ({ href }) => new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }))),
};

function startPanels(section: HTMLElement, connection: Connection): Panels {
  const panels = new Panels(section, connection, files, around);
  const button = section.querySelector("button")!;
  const load = (): void => void panels.load().catch(() => button.replaceChildren("This part could not be loaded. Try again, or reload the page."));
  const follow = (): void => {
    const route = /^#\/((?:order|learn|profile)(?:\/.*)?)$/.exec(location.hash)?.[1] ?? "";
    section.role = route ? "main" : null;
    section.ariaLabel = route ? null : "More on this join";
    button.textContent = route ? "Loading…" : "Show the findings and the code";
    panels.visit(route);
    // The panels draw tables with the page's module.
    if (route) void started.then(load, () => {});
  };
  const dialog = document.querySelector("#share")!;
  dialog.addEventListener("toggle", (event) => {
    panels.dialog = (event as ToggleEvent).newState === "open" ? dialog : undefined;
    panels.visit(panels.route);
    load();
  });
  // No table is read from JSON, so such a file is meant as a profile, wherever it lands.
  const takeProfile = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    const [file] = event instanceof DragEvent ? (event.dataTransfer?.files ?? []) : (input.files ?? []);
    if (!file || !(/\.json$/i.test(file.name) || panels.route === "profile")) return;
    event.preventDefault();
    event.stopPropagation();
    void file.slice(0, PROFILE_BYTES).text().catch(() => "").then((text) => {
      if (event.type === "change") input.value = "";
      panels.dropped = text;
      around.go("profile");
      follow();
    });
  };
  for (const type of ["drop", "change"]) addEventListener(type, takeProfile, { capture: true });
  panels.onfirst = () => {
    section.hidden = false;
    setTimeout(() => {
      load();
      navigator.serviceWorker?.register("offline.js").catch(() => {});
    }, PREFETCH_MILLIS);
  };
  button.addEventListener("click", load);
  addEventListener("hashchange", follow);
  follow();
  return panels;
}

/** Arrows walk the menu of examples, and it closes when the focus leaves it. */
function steerMenu(event: KeyboardEvent | FocusEvent): void {
  const menu = document.querySelector<HTMLElement>("#examples:popover-open");
  if (!menu) return;
  if (event instanceof FocusEvent) return void ((event.target as Element).closest("#examples, [popovertarget=examples]") || menu.hidePopover());
  const entries = [...menu.querySelectorAll<HTMLElement>(".entry:enabled")];
  const at = entries.findIndex((entry) => entry.parentElement!.contains(document.activeElement));
  const to = { ArrowDown: at + 1, ArrowUp: Math.max(at, 0) - 1, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  entries.at(to % entries.length)?.focus();
}

const root = document.querySelector("#app")!;
try {
  const connection = new Connection();
  const panels = startPanels(document.querySelector("#panels")!, connection);
  for (const type of ["keydown", "focusin"] as const) addEventListener(type, steerMenu);
  await started;
  root.parentElement!.classList.remove("starting");
  mountSite(root, connection, files, panels);
} catch (error) {
  root.querySelector(".loading")!.textContent = `JoinLens could not start (${String(error)}). Try reloading the page.`;
}
