import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "./fixtures.js";
import { DIST, serve, STRICT_POLICY } from "./site.js";

test.use({ serviceWorkers: "allow" });

test("after one visit the site works offline, and a new release replaces it", async ({ page }) => {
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
  await expect.poll(kept).toEqual([expect.stringMatching(/ new$/)]);

  site.close();
  await page.goto(`${site.url}?again#/learn/join-order/1`);
  await expect(page).toHaveTitle(/^New/);
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByTestId("run-output")).toContainText("SortMergeJoin");
});
