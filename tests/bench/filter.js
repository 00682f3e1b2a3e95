// Times filtering in the page: from the click on a count or a key to the painted rows, on a million rows.
import { chromium } from "@playwright/test";
import { launchOptions, serve } from "../browser/site.js";
import { digits, table } from "./driving.js";
import { WORKLOADS } from "./workloads.js";

const ROUNDS = 9;

/** In the page: clicks, and waits for the frame after the left table has other rows. */
function timeClick(button) {
  const left = document.querySelector(".source.left");
  const rows = () => [...left.querySelectorAll("input")].map(({ value }) => value).join();
  const before = rows();
  const start = performance.now();
  button.click();
  return new Promise((done) => {
    const look = () => (rows() === before ? requestAnimationFrame(look) : done(performance.now() - start));
    requestAnimationFrame(look);
  });
}

const site = await serve();
const browser = await chromium.launch(launchOptions);
const rows = [];
for (const name of ["Dense integer", "Text", "Composite"]) {
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.locator("html[data-ready]").waitFor({ state: "attached" });
  const files = await WORKLOADS[name](1);
  for (const side of ["right", "left"]) {
    const file = { name: `${side}.csv`, mimeType: "text/csv", buffer: Buffer.from(files[side]) };
    await page.getByLabel(`Open file as the ${side} table`).setInputFiles(file);
    await page.locator(`.source.${side}`).getByText(file.name).waitFor({ timeout: 60_000 });
  }
  const findings = page.locator(".findings[aria-busy=false]");
  await findings.getByRole("button", { name: "See rows" }).first().waitFor({ timeout: 60_000 });
  const buttons = [page.locator(".summary").getByRole("button", { name: /dropped/ }), page.locator(".key-table .part")];
  const medians = [];
  for (const button of buttons) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      times.push(await button.first().evaluate(timeClick));
      await page.getByRole("button", { name: /^Clear the filter/ }).evaluate(timeClick);
    }
    medians.push(times[0], times.toSorted((a, b) => a - b)[ROUNDS >> 1]);
  }
  rows.push([name, ...medians.map(digits)]);
  await page.close();
}
table(["Filtering a million rows, ms", "To a fate, first", "Median", "To a key, first", "Median"], rows);
await browser.close();
site.close();
