// Times a first visit. A debugger would add its own start to both sides, so each visit has a new browser without one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { launchOptions, serve } from "../browser/site.js";

/** The browser's own start must not count. */
const SETTLE_MILLIS = 2500;
const PATIENCE_MILLIS = 120_000;
const PACKET_BYTES = 4096;
const TIMER_SLACK_MILLIS = 5;

/** Runs in the page. It reports when the frame with the first count ended, and the first frame that takes input. */
function clock() {
  const frameWith = (selector) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(selector)) return;
        observer.disconnect();
        // A message posted from a frame callback arrives once that frame has been painted.
        const { port1, port2 } = new MessageChannel();
        port1.addEventListener("message", () => resolve(performance.now()));
        port1.start();
        requestAnimationFrame(() => port2.postMessage(null));
      });
      observer.observe(document, { childList: true, subtree: true, attributeFilter: ["data-ready"] });
    });
  const frames = ["[data-testid=result-count]", "html[data-ready]"].map(frameWith);
  Promise.all(frames).then((times) => fetch(`times?${times}`));
}

/** Sends gzipped files through one link, whose bandwidth all of them share, after a round trip each. */
function slowLink(pages, { bitsPerSecond, roundTripMillis }) {
  const packed = Object.fromEntries(Object.entries(pages).map(([name, body]) => [name, gzipSync(body)]));
  let freeAt = 0;
  return async (response, file, headers) => {
    const body = packed[file];
    if (!body) return false;
    await sleep(roundTripMillis);
    response.writeHead(200, { ...headers, "content-encoding": "gzip" });
    for (let start = 0; start < body.length; start += PACKET_BYTES) {
      const packet = body.subarray(start, start + PACKET_BYTES);
      // A timer that fires late must not slow the link.
      freeAt = Math.max(freeAt, performance.now() - TIMER_SLACK_MILLIS) + (8000 * packet.length) / bitsPerSecond;
      await sleep(freeAt - performance.now());
      response.write(packet);
    }
    response.end();
    return true;
  };
}

/** Opens `pages["index.html"]` with an empty profile, and gives the clock's two times. With no `network`, over loopback. */
export async function firstVisit(pages, network) {
  const own = {
    "index.html": String(pages["index.html"]).replace(/<link|<script/, (tag) => `<script>(${clock})()</script>${tag}`),
    "wait.html": `<script>setTimeout(() => (location = "./"), ${SETTLE_MILLIS})</script>`,
  };
  const reports = new EventTarget();
  const onrequest = ({ pathname, search }) =>
    pathname.endsWith("/times") && reports.dispatchEvent(new MessageEvent("times", { data: search.slice(1) }));
  const all = { ...pages, ...own };
  const site = await serve("", { pages: all, onrequest, intercept: network && slowLink(all, network) });
  const profile = await mkdtemp(join(tmpdir(), "joinlens-"));
  const flags = ["--headless", "--no-sandbox", "--window-size=1280,800", `--user-data-dir=${profile}`];
  const browser = spawn(launchOptions.executablePath, [...launchOptions.args, ...flags, `${site.url}wait.html`], {
    stdio: ["ignore", "pipe", "ignore"],
  });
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
