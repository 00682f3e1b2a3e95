import { test as base, expect } from "@playwright/test";
import axe from "axe-core";
import { serve } from "./site.js";

export { expect };

/** The playground, by the names that a user sees. */
export function playground(page) {
  const table = (side) => page.getByRole("region", { name: side === "left" ? "Left table" : "Right table" });
  return {
    table,
    result: page.getByRole("region", { name: "Result" }),
    count: page.getByTestId("result-count"),
    alert: page.getByRole("alert"),
    cell: (side, column, row) => table(side).getByLabel(`${column}, row ${row}`, { exact: true }),
    button: (name, within = page) => within.getByRole("button", { name, exact: true }),
    how: (name) => page.getByRole("radio", { name, exact: true }),
    open: (side, file) => page.getByLabel(`Open file as the ${side} table`).setInputFiles(file),
    async pick(entry) {
      await page.getByRole("button", { name: "Examples" }).click();
      await page.getByRole("button", { name: entry }).first().click();
    },
    async link() {
      await page.getByRole("button", { name: "Share" }).click();
      return page.getByLabel("Share link").inputValue();
    },
  };
}

export async function expectFinished(page, state) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)), state).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${state} fits the width`).toBe(true);
}

export const csv = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

/** Too large to become typed rows. Every row has the key 102. */
export const largeCsv = csv("large.csv", `customer_id,n\n${Array.from({ length: 20_000 }, (_, n) => `102,${n}`).join("\n")}`);

/** Every test also checks that the page raises no error, breaks no rule of the strict CSP and asks no other host. */
export const test = base.extend({
  site: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const site = await serve();
      await use(site.url);
      site.close();
    },
    { scope: "worker" },
  ],
  app: async ({ page, context, site }, use) => {
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    context.on("request", (request) => request.url().replace(/^blob:.*/, site).startsWith(site) || problems.push(request.url()));
    await page.goto(site);
    const app = playground(page);
    await expect(app.count).toHaveText("5");
    await use(app);
    expect(problems).toEqual([]);
  },
});
