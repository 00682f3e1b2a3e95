import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "./fixtures.js";
import { DIST, serve, STRICT_POLICY } from "./site.js";

test.use({ serviceWorkers: "allow" });

test("after one visit the site works offline, and a new release replaces it", async ({ page, context }) => {
  const pages = {};
  const site = await serve(STRICT_POLICY, { pages });
  const kept = () => page.evaluate(async () => (navigator.serviceWorker.controller ? caches.keys() : []));
  await page.goto(site.url);
  await expect.poll(kept).toHaveLength(1);

  const read = (file) => readFile(join(DIST, file), "utf8");
  pages["index.html"] = (await read("index.html")).replace("<title>", "<title>New ");
  pages["offline.js"] = (await read("offline.js")).replace(/name:"\w+"/, 'name:"new"');
  await page.reload();
  await expect(page).toHaveTitle(/^New/);
  // The new worker takes over when the old one falls idle, which under a debugger it may never do.
  const debuggerSession = await context.newCDPSession(page);
  await debuggerSession.send("ServiceWorker.enable");
  const keptOnceIdle = async () => {
    const isWaiting = await page.evaluate(async () => Boolean((await navigator.serviceWorker.ready).waiting));
    if (isWaiting) await debuggerSession.send("ServiceWorker.stopAllWorkers");
    return kept();
  };
  await expect.poll(keptOnceIdle, { intervals: [1000] }).toEqual([expect.stringMatching(/ new$/)]);

  site.close();
  await page.goto(`${site.url}?again#/learn/join-order/1`);
  await expect(page).toHaveTitle(/^New/);
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByTestId("run-output")).toContainText("SortMergeJoin");
});
