import { readFile } from "node:fs/promises";
import axe from "axe-core";
import { expect, largeCsv, test } from "./fixtures.js";

async function expectFinished(page, state) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)), state).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${state} fits the width`).toBe(true);
}

for (const [colorScheme, width] of [["light", 1360], ["dark", 1360], ["light", 360], ["dark", 360]]) {
  test(`no axe violations: ${colorScheme}, ${width} px`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 900 });
    await expectFinished(page, "opening");
    await app.how("Full").check();
    await app.cell("right", "customer_id", 3).fill("x");
    await expectFinished(page, "a misfit");
    await app.button("Examples").click();
    await expectFinished(page, "the menu");
    await page.keyboard.press("Escape");
    await app.link();
    await expectFinished(page, "sharing");
    await page.keyboard.press("Escape");
    await app.button("Run").click({ timeout: 20_000 });
    await page.getByRole("list", { name: "Steps" }).getByRole("button").click();
    await expect(page.getByTestId("step-count")).toHaveText("9");
    await expectFinished(page, "a run");
    await app.open("left", largeCsv);
    await expect(app.count).toHaveText("20,003");
    await expectFinished(page, "a large file");
  });
}

test("changes animate unless reduced motion is asked for", async ({ app, page }) => {
  const animation = () => app.count.evaluate((count) => getComputedStyle(count).animationName);
  expect(await animation()).not.toBe("none");
  await page.emulateMedia({ reducedMotion: "reduce" });
  expect(await animation()).toBe("none");
});

test("the theme is remembered", async ({ app, page }) => {
  await app.button("Theme: system").click();
  await app.button("Theme: light").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("the size budget counts all that the first result needs", async ({ page, site }) => {
  const fetched = new Set();
  page.on("request", (request) => fetched.add(request.url().slice(site.length) || "index.html"));
  await page.goto(site);
  await expect(page.getByTestId("result-count")).toHaveText("5");
  const budgeted = (await readFile(new URL("first-result.txt", import.meta.url), "utf8")).trim().split("\n");
  expect([...fetched].filter((file) => !budgeted.includes(file))).toEqual([]);
  expect(fetched).toContain("ui_bg.wasm");
});
