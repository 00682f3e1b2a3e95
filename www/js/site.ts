/** Starts the site: loads the Yew app, and lends it the engine's connection and a store for files. */
import { createStore, delMany, get, keys, set } from "idb-keyval";
import { Connection } from "./connection.js";
import { Panels } from "./panel-loader.js";
import init, { type FileStore, mountSite } from "./ui.js";

const store = createStore("joinlens", "files");
const held = new Map<string, Blob>();
// Those that store are async, so that blocked storage rejects and never throws.
const files: FileStore = {
  hold: (id, blob) => void held.set(id, blob),
  save: async (id) => (held.has(id) ? set(id, held.get(id), store) : undefined),
  load: async (id) => held.get(id) ?? get(id, store),
  keepOnly: async (ids) => delMany((await keys<string>(store)).filter((id) => !ids.includes(id)), store),
};

const root = document.querySelector("#app")!;
try {
  await init();
  const connection = new Connection();
  mountSite(root, connection, files, new Panels(document.querySelector("#panels")!, connection, files));
} catch (error) {
  root.querySelector(".loading")!.textContent = `JoinLens could not start (${String(error)}). Try reloading the page.`;
}
