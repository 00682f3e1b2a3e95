/** Starts the site: loads the app, and lends it the engine's connection and the browser's files. */
import type * as app from "../../target/bindings/whole.js";
import { WHOLE_APP } from "./assets.js";
import { Connection } from "./connection.js";
import { messageOf } from "./error.js";
import { LazyModule } from "./lazy.js";
import { fetchText, Parts } from "./parts.js";
import { SavedFiles } from "./saved-files.js";

/** Keeping a whole release for offline use must not slow the first result. */
const GO_OFFLINE_AFTER_MILLIS = 2000;

let site: app.Site | undefined;

/** Each release's page names another script, since that name is a hash of all the others. */
async function lookForNewRelease(): Promise<void> {
  const ownName = import.meta.url.slice(import.meta.url.lastIndexOf("/") + 1);
  const page = await fetchText("index.html", { cache: "no-cache" }).catch(() => undefined);
  if (page && !page.includes(ownName)) site?.noteNewRelease();
}

async function start(root: Element): Promise<void> {
  const { Site } = await new LazyModule<typeof app>("app").load(WHOLE_APP);
  site = new Site(root, new Connection(lookForNewRelease), new SavedFiles(), new Parts(lookForNewRelease));
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) void lookForNewRelease();
  });
  // Where it is refused, the site needs the network.
  setTimeout(() => navigator.serviceWorker?.register("offline.js").catch(() => {}), GO_OFFLINE_AFTER_MILLIS);
}

const root = document.querySelector("#app")!;
start(root).catch((error: unknown) => {
  const textContent = `JoinLens could not start. ${messageOf(error)} Try reloading the page.`;
  root.replaceChildren(Object.assign(document.createElement("p"), { className: "failed", role: "alert", textContent }));
});
