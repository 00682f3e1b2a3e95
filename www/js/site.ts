/** Starts the site: loads the Yew app, and lends it the engine's connection and a store for files. */
import { createStore, delMany, get, keys, set } from "idb-keyval";
import { Connection } from "./connection.js";
import init, { type FileStore, mountSite } from "./ui.js";

const store = createStore("joinlens", "files");
// Each is async, so that blocked storage rejects and never throws.
const files: FileStore = {
  save: async (id, blob) => set(id, blob, store),
  load: async (id) => get(id, store),
  keepOnly: async (ids) => delMany((await keys<string>(store)).filter((id) => !ids.includes(id)), store),
};

const root = document.querySelector("#app")!;
try {
  await init();
  mountSite(root, new Connection(), files);
} catch (error) {
  root.querySelector(".loading")!.textContent = `JoinLens could not start (${String(error)}). Try reloading the page.`;
}
