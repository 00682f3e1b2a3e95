// The ways in which tables come into the page: pasted, dropped in numbers, as folders, or added by hand.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { csv, drop, expect, expectFinished, paste, test } from "./fixtures.js";
import { ROOT } from "./site.js";

const ORDERS = `+--------+-----------+
|order_id|customer_id|
+--------+-----------+
|       1|        101|
|       2|        101|
|       3|       NULL|
+--------+-----------+
only showing top 3 rows`;
const PEOPLE = ` customer_id | name
-------------+------
         101 | Ari
         101 | Bo
(2 rows)`;

const nameOf = (app, side) => app.table(side).getByLabel(/table name$/);

test("a question's two tables, pasted anywhere, fill both sides", async ({ app, page, context }) => {
  await paste(page, context, `Why four rows?\n\n>>> sales.show()\n${ORDERS}\n\nand this:\n\n${PEOPLE}\n\nThanks`);
  await expect(app.count).toHaveText("4");
  await expect(nameOf(app, "left")).toHaveValue("sales");
  await expect(app.table("left")).toContainText(/only|left out/i);
  await app.button("Undo").click();
  await expect(app.count).toHaveText("5");
});

test("Paste reads the clipboard or asks for the text, and Clear can be undone", async ({ app, page, context }) => {
  await app.button("Paste", app.table("right")).click();
  await expect(page.getByLabel("Paste the table here")).toBeFocused();
  await paste(page, context, PEOPLE);
  await expect(app.table("right")).toContainText("2 rows");
  await page.evaluate((text) => navigator.clipboard.writeText(text), ORDERS);
  await app.button("Paste", app.table("left")).click();
  await expect(app.count).toHaveText("4");
  await app.button("Clear", app.table("right")).click();
  await expect(app.table("right")).toContainText("No rows");
  await app.button("Undo").click();
  await expect(app.count).toHaveText("4");
});

test("a block with a header in the first cell offers to replace the table", async ({ app, page, context }) => {
  await app.cell("right", "customer_id", 1).focus();
  await paste(page, context, "customer_id\ttier\n102\tgold\n");
  await app.button("Replace the table").click();
  await expect(app.cell("right", "tier", 1)).toHaveValue("gold");
  await expect(app.table("right").getByText("1 row", { exact: true })).toBeVisible();
});

test("dropped files are connected from the fact table, and one with no likely key asks", async ({ app, page }) => {
  await drop(page, [
    csv("a.csv", "code,region\nDE,north\nFR,south\n"),
    csv("b.csv", "memo\nhello\nworld\n"),
    csv("c.csv", "shop_id,country\n1,DE\n2,FR\n3,FR\n"),
    csv("d.csv", "shop_id,Amount\n1,5\n1,6\n2,7\n3,8\n9,9\n"),
  ]);
  await expect(app.count).toHaveText("4");
  await expect(nameOf(app, "left")).toHaveValue("d");
  const joins = page.getByRole("list", { name: "Joins" });
  await joins.getByRole("button", { name: /\ba\b/ }).click();
  await expect(page.getByLabel("Left key 1")).toHaveValue("country");
  await joins.getByRole("button", { name: /\bb\b/ }).click();
  await expect(page.getByText(/No key is likely/).first()).toBeVisible();
  await app.button("Remove this join").click();
  await expect(joins.getByRole("button", { name: /\bb\b/ })).toHaveCount(0);

  await drop(page, [csv("e.csv", "region,manager\nnorth,Ari\nsouth,Bo\nsouth,Cy\n")]);
  await app.button("Add it as a join").click();
  await joins.getByRole("button", { name: /\be\b/ }).click();
  await expect(app.count).toHaveText("6");
});

test("a join is added by hand", async ({ app, page }) => {
  await app.button("Add a join").click();
  await expectFinished(page, "the menu of a new join");
  await page.getByLabel("Open files").setInputFiles(csv("notes.csv", "order_id,note\n1001,a\n1001,b\n"));
  await page.getByRole("list", { name: "Joins" }).getByRole("button", { name: /notes/ }).click();
  await expect(page.getByLabel("Right key 1")).toHaveValue("order_id");
  await expect(app.count).toHaveText("4");
});

test("a folder is one table, and outlasts a reload", async ({ app, page }, info) => {
  const folder = info.outputPath("sales");
  const rows = (key) => `customer_id\n${`${key}\n`.repeat(6000)}`;
  const files = { _SUCCESS: "", "day=1/part-0.csv": rows(102), "day=2/part-0.csv": rows(7) };
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
  await page.getByLabel("Open folder as the left table").setInputFiles(folder);
  await expect(app.count).toHaveText("6,000");
  await expect(nameOf(app, "left")).toHaveValue("sales");
  await expect.poll(() => page.evaluate(() => indexedDB.databases())).not.toEqual([]);
  await page.reload();
  await expect(app.cell("left", "day", 1)).toHaveValue("1");
});

test("one drop of a workbook offers its sheets", async ({ app, page }) => {
  const buffer = await readFile(join(ROOT, "tests/files/book.xlsx"));
  await app.open("left", { name: "book.xlsx", mimeType: "application/zip", buffer });
  await page.getByRole("button", { name: /^Join (both|all its) sheets/ }).click();
  const sheetOf = (side) => app.table(side).getByLabel("Sheet");
  await expect(sheetOf("right")).toBeVisible();
  expect(await sheetOf("left").inputValue()).not.toBe(await sheetOf("right").inputValue());
});

test("what a reading set aside or refused is one click away", async ({ app }) => {
  await app.open("left", csv("totals.csv", "customer_id,n\n101,10\n102,20\n102,30\nTotal,60\n"));
  await expect(app.count).toHaveText("4");
  await app.table("left").getByRole("alert").getByRole("button").click();
  await expect(app.table("left")).toContainText("4 rows");

  await app.open("left", csv("bare.csv", "K101,4.50\nK102,12.00\n"));
  await expect(app.cell("left", "_c0", 1)).toHaveValue("K101");
  await app.table("left").getByText("bare.csv").click();
  await app.table("left").getByLabel("The first row is a header").check();
  await expect(app.cell("left", "K101", 1)).toHaveValue("K102");

  await app.open("left", csv("ragged.csv", "customer_id,n\n102,1\n102,2,3,4\n102,5\n102,6\n"));
  await expect(app.alert.filter({ hasText: "ragged.csv was not opened" })).toContainText(/line 3/i);
  await app.button("Skip such lines").click();
  await expect(app.table("left")).toContainText("3 rows");
});

test("the docs are a click away, and their links lead to pages", async ({ app, page, site }) => {
  await expect(app.count).toBeVisible();
  await page.getByRole("link", { name: "Docs" }).click();
  const pages = await page.locator("main a").evaluateAll((links) => links.map((link) => link.href));
  expect(pages.length).toBeGreaterThan(10);
  for (const address of pages.filter((own) => own.startsWith(site))) {
    expect((await page.request.get(address)).status(), address).toBe(200);
  }
  await page.getByRole("link", { name: "Files", exact: true }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Files");
});
