// Large Parquet files stay in their Blob or bytes, which only a real worker and Node can show.
import { readFileSync } from "node:fs";
import { createEngine } from "../../dist/joinlens.js";
import { expect, test } from "./fixtures.js";
import { ROOT } from "./site.js";

const LARGE = `${ROOT}tests/files/parquet/large.parquet`;

/** It runs in Node and in the page. */
async function lastRows([module, numbers]) {
  const engine = await (await import(module)).createEngine();
  const bytes = Uint8Array.from(numbers);
  await engine.load("bytes", bytes);
  await engine.load("blob", new Blob([bytes]));
  await engine.load("folder", { files: { "day=1/a": bytes, "day=2/b": new Blob([bytes]), _SUCCESS: new Blob([]) } });
  bytes.fill(0);
  const found = [];
  for (const left of ["bytes", "blob", "folder"]) {
    const spec = { left, right: "blob", on: ["customer_id"], how: "semi" };
    const { rows } = await engine.join(spec);
    found.push(`${rows}: ${(await engine.rows(spec, { offset: rows - 1n, limit: 1 })).rows}`);
  }
  engine.close();
  return found;
}

test("columns are read after the load, from bytes that the caller has reused", async ({ page, site }) => {
  await page.goto(site);
  const numbers = [...readFileSync(LARGE)];
  const expected = ["60000: 102,last", "60000: 102,last", "120000: 102,last,2"];
  expect(await lastRows([`${ROOT}dist/joinlens.js`, numbers])).toEqual(expected);
  expect(await page.evaluate(lastRows, [`${site}joinlens.js`, numbers])).toEqual(expected);
});

test("a damaged page fails the call that needs it, and no other", async () => {
  const engine = await createEngine();
  await engine.load("t", readFileSync(LARGE).fill(0xff, 4, 12));
  const join = (key) => engine.join({ left: "t", right: "t", on: [key], how: "semi" });
  await expect(join("customer_id")).rejects.toMatchObject({ code: "FILE_DAMAGED" });
  await expect(join("customer_id")).rejects.toMatchObject({ code: "FILE_DAMAGED" });
  expect((await join("note")).rows).toBe(60_000n);
  engine.close();
});

test("a large Parquet file is shown to its end, edited and saved", async ({ app, page }) => {
  await app.open("left", LARGE);
  await expect(app.count).toHaveText("90,000");
  await app.cell("left", "customer_id", 1).click();
  await page.keyboard.press("Control+End");
  await expect(app.cell("left", "note", 60_000)).toHaveValue("last");
  await page.keyboard.type("101");
  await expect(app.count).toHaveText("90,001");
  await page.reload();
  await expect(app.count).toHaveText("90,001");
});
