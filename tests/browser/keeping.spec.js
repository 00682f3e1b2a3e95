// Nothing that replaces work is without a way back.
import { readFile } from "node:fs/promises";
import { csv, expect, installClock, largeCsv, openCode, openLab, paste, playground, ready, test } from "./fixtures.js";

const name = (app) => app.cell("right", "customer_name", 1);
const yourWork = (page) => page.locator("#examples ul").nth(1).getByRole("listitem");
const storedFiles = (page) =>
  page.evaluate(async () => {
    // Opening a database that is not there yet would make it, without its store.
    if (!(await indexedDB.databases()).length) return 0;
    const result = (request) => new Promise((done) => request.addEventListener("success", () => done(request.result)));
    const database = await result(indexedDB.open("joinlens"));
    return result(database.transaction("files").objectStore("files").count());
  });

test("in a lesson, undo after Reset gives exactly the draft", async ({ app, page, site }) => {
  await page.goto(`${site}#/learn/join-cardinality/1`);
  const editor = page.getByRole("textbox", { name: "Code" });
  await editor.press("Control+a");
  await page.keyboard.insertText("print('my draft')");
  await app.button("Reset").click();
  await expect(editor).toContainText("orders");
  await editor.press("Control+z");
  await expect(editor).toHaveText("print('my draft')");
  await page.reload();
  await expect(editor).toHaveText("print('my draft')");
});

test("two tabs on one lesson step lose neither draft", async ({ app, page, context, site }) => {
  const other = await context.newPage();
  const editor = (tab) => tab.getByRole("textbox", { name: "Code" });
  for (const tab of [page, other]) await tab.goto(`${site}#/learn/join-cardinality/1`);
  for (const [tab, text] of [
    [page, "first = 1"],
    [other, "second = 2"],
  ]) {
    await editor(tab).press("Control+a");
    await tab.keyboard.insertText(text);
    for (const own of [page, other]) await expect(editor(own)).toHaveText(text);
  }
  await app.button("Bring my code back").click();
  await expect(editor(page)).toHaveText("first = 1");
  await app.button("Bring my code back").click();
  await expect(editor(page)).toHaveText("second = 2");
});

for (const how of ["a file", "a paste"]) {
  test(`a pasted table that ${how} replaces is in Your work after a reload`, async ({ app, page, context }) => {
    const pasteTable = async (text) => {
      await app.table("right").getByLabel("Name of column 1").click();
      await paste(page, context, text);
    };
    await pasteTable("customer_id\tnote\n101\tpasted once\n");
    await expect(app.result).toContainText("pasted once");
    if (how === "a file") await app.open("right", csv("later.csv", "customer_id,note\n101,later\n"));
    else await pasteTable("customer_id\tnote\n101\tlater\n");
    await expect(app.result).toContainText("later");
    await page.reload();
    await app.button("Examples").click();
    await yourWork(page).filter({ hasNotText: "open now" }).first().getByRole("button").first().click();
    await expect(app.result).toContainText("pasted once");
  });
}

test("a tab keeps its large file and edits when another tab replaces them", async ({ app, page, context, site }) => {
  await installClock(page);
  await app.open("left", largeCsv);
  await expect(app.count).toHaveText("20,000");
  await app.cell("left", "customer_id", 1).fill("7");
  await expect(app.count).toHaveText("19,999");
  await expect.poll(() => storedFiles(page)).toBe(1);

  const second = await context.newPage();
  await second.goto(site);
  await expect(playground(second).count).toHaveText("19,999");
  await playground(second).open("left", csv("small.csv", "customer_id\n102\n"));
  await expect(playground(second).count).toHaveText("1");
  await second.reload();
  await ready(second);
  // Unused files are deleted a moment after each start.
  await second.clock.runFor(5000);
  await openCode(second);

  await page.reload();
  await expect(app.count).toHaveText("19,999");
});

test("a file that nothing uses any more is deleted", async ({ app, page }) => {
  await app.open("left", largeCsv);
  await expect.poll(() => storedFiles(page)).toBe(1);
  await app.pick("Half a key");
  await app.button("Examples").click();
  await app.button("Delete large and customers").click();
  await app.button("Delete").click();
  await page.reload();
  await expect.poll(() => storedFiles(page)).toBe(0);
});

test("neither a lesson nor a profile overwrites the lab's work or its code", async ({ app, page, site }) => {
  await page.goto(`${site}#/learn/join-order/1`);
  await app.button("Open in the lab").click();
  await (await openCode(page)).write("print('from the first step')");
  await page.goto(`${site}#/learn/join-order/2`);
  await app.button("Open in the lab").click();
  await (await openCode(page)).write("print('from the second step')");

  const profile = JSON.parse(await readFile(new URL("../stored/profile-1.json", import.meta.url), "utf8"));
  for (const how of ["Inner", "Left"]) {
    await page.getByRole("link", { name: "Cluster" }).click();
    await page.getByLabel("Open a profile").setInputFiles(csv("profile.json", JSON.stringify(profile)));
    await app.how(how).check();
    await app.button("Use as statistics in the lab").click();
    await expect(page.getByRole("textbox", { name: "Code" })).toContainText(`"${how.toLowerCase()}"`);
    await (await openCode(page)).write(`print('from the ${how} profile')`);
  }
  const saved = await page.evaluate(() => Object.values(localStorage).join());
  for (const words of ["first step", "second step", "Inner profile", "Left profile"]) expect(saved).toContain(words);
});

test("self-join on and off keeps the key and the fixes", async ({ app, page }) => {
  await app.pick("Lost leading zeros");
  await page.getByRole("button", { name: "Clean the key" }).first().click();
  await expect(app.count).toHaveText("5");
  await page.getByLabel("Self-join").check();
  await page.reload();
  await page.getByLabel("Self-join").uncheck();
  await expect(app.button("Remove the step: pad zip to 5")).toHaveCount(1);
  await expect(app.count).toHaveText("5");
});

test("a double click deletes no work, and deleted work can be brought back", async ({ app, page }) => {
  await name(app).fill("mine");
  await app.pick("Half a key");
  await app.button("Examples").click();
  const isSaved = () => page.evaluate(() => Object.values(localStorage).join().includes("mine"));
  await app.button("Delete orders and customers").dblclick();
  expect(await isSaved()).toBe(true);
  await app.button("Delete orders and customers").click();
  await app.button("Delete").click();
  expect(await isSaved()).toBe(false);
  await app.button("Bring back").click();
  expect(await isSaved()).toBe(true);
});

test("with storage full, leaving the page asks first", async ({ app, page }) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await name(app).click();
  await page.keyboard.type("mine");
  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
  await expect(name(app)).toHaveValue("mine");
});

test("Ctrl+Z in another text field leaves the tables alone", async ({ app, page }) => {
  await name(app).fill("mine");
  await app.button("Share").click();
  await page.getByLabel("Share link").press("Control+z");
  await page.keyboard.press("Escape");
  await openLab(page, "Your tables");
  await page.getByLabel("Filter of orders").pressSequentially("total");
  for (let press = 0; press < 6; press++) await page.keyboard.press("Control+z");
  await expect(page.getByLabel("Filter of orders")).toHaveValue("");
  await expect(name(app)).toHaveValue("mine");
});

test("the browser is asked to keep its storage once there is work, and not before", async ({ app, page }) => {
  await page.evaluate(() => {
    window.requests = 0;
    navigator.storage.persist = async () => Boolean(++window.requests);
  });
  await app.how("Left").check();
  expect(await page.evaluate(() => window.requests)).toBe(0);
  for (const text of ["m", "mine"]) await name(app).fill(text);
  expect(await page.evaluate(() => window.requests)).toBe(1);
});

test("a document is saved to a file, with its large table, and opens in another browser", async ({
  app,
  page,
  browser,
  site,
}) => {
  await app.open("left", largeCsv);
  await expect(app.count).toHaveText("20,000");
  await app.cell("left", "customer_id", 1).fill("7");
  await expect(app.count).toHaveText("19,999");
  await app.button("Share").click();
  const download = page.waitForEvent("download");
  await app.button("Save to a file").click();
  expect((await download).suggestedFilename()).toBe("large and customers.joinlens");
  const saved = await readFile(await (await download).path());

  const other = await browser.newPage();
  await other.goto(site);
  await playground(other).open("left", csv("cut.joinlens", saved.subarray(0, -10)));
  await expect(playground(other).alert).toContainText("cut.joinlens was not opened");
  await playground(other).button("Examples").click();
  await other.getByLabel("Open a saved document").setInputFiles(csv("whole.joinlens", saved));
  await expect(playground(other).count).toHaveText("19,999");
  await expect.poll(() => storedFiles(other)).toBe(1);
  await other.reload();
  await expect(playground(other).count).toHaveText("19,999");
  await other.close();
});

test("the playground and the lab share one undo", async ({ app, page }) => {
  await name(app).fill("mine");
  await openLab(page, "Your tables");
  await page.getByLabel("Add files").setInputFiles(csv("tiers.csv", "customer_name,tier\nmine,gold\n"));
  await expect(page.getByLabel("Name of table 3")).toHaveValue("tiers");
  await page.getByRole("link", { name: "Playground" }).click();
  await page.getByRole("list", { name: "Joins" }).getByRole("button", { name: "tiers" }).click();
  await expect(app.count).toHaveText("2");
  await app.button("Undo").click();
  await expect(page.getByRole("list", { name: "Joins" })).toHaveCount(0);
  await expect(name(app)).toHaveValue("mine");
});
