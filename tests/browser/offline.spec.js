import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { csv, expect, playground, ready, test } from "./fixtures.js";
import { DIST, hashed, serve, STRICT_POLICY } from "./site.js";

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

for (const [state, answer] of Object.entries({
  failing: (response) => response.writeHead(503).end(),
  stalled: () => {},
})) {
  test(`a ${state} server leaves the kept release to answer`, async ({ page }) => {
    let isDown = false;
    const intercept = (response) => {
      if (isDown) answer(response);
      return isDown;
    };
    const site = await serve(STRICT_POLICY, { intercept });
    await page.goto(site.url);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    isDown = true;
    await page.reload();
    await playground(page).how("Left").check();
    await expect(playground(page).count).toHaveText("8");
    site.close();
  });
}

test.describe(() => {
  test.use({ serviceWorkers: "block" });

  test("a tab that outlives its release says to reload", async ({ page }) => {
    const pages = {};
    const site = await serve(STRICT_POLICY, { pages });
    const notice = page.getByText("JoinLens has been updated since this page was loaded");
    await page.goto(site.url);
    await ready(page);
    const asked = page.waitForResponse("**/index.html");
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await asked;
    await expect(notice).toHaveCount(0);

    const oldPage = await readFile(join(DIST, "index.html"), "utf8");
    pages["index.html"] = oldPage.replace(hashed("site.js"), "site-00000000.js");
    pages[hashed("readers.wasm")] = "";
    await playground(page).open("left", csv("utf16.csv", Buffer.from("\ufeffk\n1\n", "utf16le")));
    await expect(notice).toBeVisible();
    site.close();
  });
});
