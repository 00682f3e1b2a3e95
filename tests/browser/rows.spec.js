import { readFile } from "node:fs/promises";
import { createEngine } from "../../dist/joinlens.js";
import { csv, expect, expectFinished, test } from "./fixtures.js";

async function saved(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFile(await file.path());
}

const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");

test("a count leads to its rows, which sort, search and download", async ({ app, page }) => {
  await app.open("left", csv("sales.csv", `customer_id,n\n${lines(12_000, (n) => `${101 + (n % 4)},${n}`)}`));
  await page.getByRole("button", { name: "6,000 are dropped" }).click();
  const left = app.table("left");
  await expect(left).toContainText("6,000 of 12,000 rows");
  await left.getByRole("searchbox").fill("1199");
  await expect(left).toContainText("8 of 12,000 rows");
  await app.button("Sort by n", left).click();
  await app.button("Sort by n", left).click();
  await left.getByRole("button", { name: /^Download/ }).click();
  const file = await saved(page, app.button("CSV", left));
  expect(file.toString()).toBe(
    "customer_id,n\r\n104,11999\r\n103,11998\r\n104,11995\r\n103,11994\r\n104,11991\r\n103,11990\r\n104,11199\r\n104,1199\r\n",
  );
  await expectFinished(page, "filtered rows");

  await left.getByRole("searchbox").fill("");
  await page.getByRole("button", { name: /^Clear the filter/ }).click();
  await page.getByRole("region", { name: "Per key" }).getByText("101", { exact: true }).click();
  await expect(app.result).toContainText("6,000 of 9,000 rows");
});

test("each format opens again with the values that it was saved with", async ({ app, page }) => {
  const text = "phone,big,amount,day\n+4915112345,9007199254740993,12345678.5,2025-03-01\n007,1,,1850-01-01\n";
  await app.open("left", csv("calls.csv", text));
  await app.open("right", csv("phones.csv", "phone,owner\n+4915112345,=1+1\n007,12\n"));
  await expect(app.count).toHaveText("2");
  const engine = await createEngine();
  await engine.load("one", "one\nx\n");
  for (const format of ["Parquet", "Excel (xlsx)", "CSV"]) {
    await app.result.locator("[aria-expanded]").click();
    await engine.load("t", await saved(page, app.button(format, app.result)));
    expect((await engine.rows({ left: "t", right: "one" }, { offset: 0, limit: 9 })).rows, format).toEqual([
      ["+4915112345", 9007199254740993n, 12345678.5, "2025-03-01", "=1+1", "x"],
      ["007", 1n, null, "1850-01-01", "12", "x"],
    ]);
  }
  engine.close();
  await expect(app.alert).toContainText("2 cells got an apostrophe");
  await expect(app.button("Download Parquet")).toBeVisible();
});

test("of a thousand columns only those in view are drawn", async ({ app }) => {
  const row = (cell) => `customer_id,${lines(999, cell).replaceAll("\n", ",")}`;
  await app.open("left", csv("wide.csv", `${row((n) => `c${n}`)}\n${row(String).replace("customer_id", "102")}\n`));
  await expect(app.count).toHaveText("1");
  expect(await app.table("left").locator("input").count()).toBeLessThan(100);
  await app
    .table("left")
    .locator(".pane")
    .evaluate((pane) => pane.scrollTo(1e6, 0));
  await app.cell("left", "c998", 1).fill("7");
  await expect(app.cell("left", "c998", 1)).toHaveValue("7");
});

test("the API lists the keys behind a count, and proposes keys", async () => {
  const engine = await createEngine();
  for (const name of ["flights", "planes", "airports", "weather"])
    await engine.load(name, await readFile(`${process.env.NYCFLIGHTS}/${name}.csv`));
  const best = async (right) => (await engine.suggestKeys("flights", right))[0].on.join(" ");
  expect([await best("planes"), await best("airports"), await best("weather")]).toEqual([
    "tailnum,tailnum",
    "dest,faa",
    "origin,origin time_hour,time_hour",
  ]);
  expect(await engine.suggestKeys("planes", "airports")).toEqual([]);
  const spec = { left: "flights", right: "planes", on: ["tailnum"] };
  expect(await engine.keys(spec, { side: "left", fate: "unmatched", offset: 1, limit: 1 })).toEqual({
    total: 722n,
    keys: [{ key: ["N725MQ"], left: 575n, right: 0n }],
  });
  const [first] = await engine.diagnose(spec);
  expect([first.kind, first.message]).toEqual(["dropped_rows", expect.stringMatching(/15\.6%.*47,955.*MQ.*AA.*NA/)]);
  engine.close();
});
