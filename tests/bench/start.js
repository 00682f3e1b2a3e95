// Times a first visit. A debugger would add its own start to both sides, so each visit has a new browser without one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchOptions, serve } from "../browser/site.js";

/** The browser's own start must not count. */
const SETTLE_MILLIS = 2500;
const PATIENCE_MILLIS = 60_000;

/** Runs in the page. It reports when the count entered the document, and when the frame that shows it ended. */
function clock() {
  new MutationObserver((_, observer) => {
    if (!document.querySelector("[data-testid=result-count]")) return;
    observer.disconnect();
    const [counted, { port1, port2 }] = [performance.now(), new MessageChannel()];
    port1.addEventListener("message", () => fetch(`times?${counted},${performance.now()}`));
    port1.start();
    requestAnimationFrame(() => port2.postMessage(null));
  }).observe(document, { childList: true, subtree: true });
}

/** Opens `pages["index.html"]` with an empty profile, and gives the clock's two times. */
export async function firstVisit(pages) {
  const own = {
    "index.html": String(pages["index.html"]).replace(/<link|<script/, (tag) => `<script>(${clock})()</script>${tag}`),
    "wait.html": `<script>setTimeout(() => (location = "./"), ${SETTLE_MILLIS})</script>`,
  };
  const reports = new EventTarget();
  const onrequest = ({ pathname, search }) => pathname.endsWith("/times") && reports.dispatchEvent(new MessageEvent("times", { data: search.slice(1) }));
  const [site, profile] = [await serve("", { pages: { ...pages, ...own }, onrequest }), await mkdtemp(join(tmpdir(), "joinlens-"))];
  const flags = ["--headless", "--no-sandbox", "--window-size=1280,800", `--user-data-dir=${profile}`];
  const browser = spawn(launchOptions.executablePath, [...launchOptions.args, ...flags, `${site.url}wait.html`], { stdio: ["ignore", "pipe", "ignore"] });
  // Its children hold the pipe, so this waits for them too.
  const closed = once(browser, "close");
  browser.stdout.resume();
  try {
    const [{ data }] = await once(reports, "times", { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
    return data.split(",").map(Number);
  } finally {
    browser.kill();
    await closed;
    site.close();
    await rm(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
