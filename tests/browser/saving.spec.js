import { csv, expect, largeCsv, playground, test } from "./fixtures.js";

const name = (app) => app.cell("right", "customer_name", 1);

test("a link opens the same join elsewhere", async ({ app, browser }) => {
  await name(app).fill("<img src=x> 😀");
  await app.how("Left").check();
  const page = await browser.newPage();
  await page.goto(await app.link());
  await expect(playground(page).count).toHaveText("8");
  await expect(name(playground(page))).toHaveValue("<img src=x> 😀");

  await name(playground(page)).fill("changed");
  await expect(page).not.toHaveURL(/#/);
  await page.reload();
  await expect(name(playground(page))).toHaveValue("changed");
  await page.close();
});

test("a link says when a table is too large for it", async ({ app, page }) => {
  await app.open("left", largeCsv);
  await expect(app.count).toHaveText("20,000");
  const link = await app.link();
  await expect(page.getByRole("dialog")).toContainText("Too large to include: large.");
  await page.goto(link);
  await expect(page.getByText("large was too large to include in the link")).toBeVisible();
  await expect(app.count).toHaveCount(0);
});

test("neither an example nor a link destroys work", async ({ app, page }) => {
  const link = await app.link();
  await name(app).fill("mine");
  await app.pick("NULL keys");
  await app.how("Anti").check();
  await page.goto(link);
  await name(app).fill("theirs");
  await page.reload();
  await expect(name(app)).toHaveValue("theirs");
  await app.button("Examples").click();
  await page
    .getByRole("button", { name: /^orders and customers/ })
    .last()
    .click();
  await expect(name(app)).toHaveValue("mine");
  await app.pick(/^devices and contracts/);
  await expect(app.how("Anti")).toBeChecked();
});

test("an untouched example comes back after a reload, and an edited one is saved", async ({ app, page }) => {
  await name(app).fill("mine");
  await app.pick("Half a key");
  await expect(page).toHaveURL(/#\/example\/half-a-key$/);
  await page.reload();
  await expect(app.count).toHaveText("10");
  await app.how("Cross").check();
  await expect(page).not.toHaveURL(/#/);
  await page.reload();
  await expect(app.how("Cross")).toBeChecked();
});

test("Back leads from an example to your work, and the other screens keep the example", async ({ app, page }) => {
  await name(app).fill("mine");
  await app.pick("Half a key");
  await expect(app.count).toHaveText("10");
  await page.goBack();
  await expect(name(app)).toHaveValue("mine");
  await page.goForward();
  await expect(app.count).toHaveText("10");
  for (const screen of ["Learn", "Playground"]) await page.getByRole("link", { name: screen, exact: true }).click();
  await expect(page).toHaveURL(/half-a-key/);
  await page.reload();
  await expect(app.count).toHaveText("10");
  await page.goto(page.url().replace("half-a-key", "nope"));
  await expect(app.alert).toContainText("No example has that name.");
});

test("files that replace typed tables leave those saved, once", async ({ app, page }) => {
  await name(app).fill("mine");
  for (const [at, side] of ["right", "left", "right"].entries()) {
    await app.open(side, csv(`file${at}.csv`, `customer_id,n${at}\n101,7\n`));
    await expect(app.cell(side, `n${at}`, 1)).toHaveValue("7");
  }
  await page.reload();
  await expect(app.cell("right", "n2", 1)).toHaveValue("7");
  await app.button("Examples").click();
  await expect(page.getByRole("button", { name: /^Delete/ })).toHaveCount(1);
  await page.getByRole("button", { name: /^orders and customers/ }).click();
  await expect(name(app)).toHaveValue("mine");
});

test("a file that is still being read goes into no other document", async ({ app, context }) => {
  const held = new Promise((resolve) => context.route("**/engine-*.wasm", resolve));
  await app.open("left", largeCsv);
  await app.pick("Half a key");
  await expect(app.count).toHaveText("10");
  await (await held).continue();
  await expect(app.alert).toContainText("you went on to other tables");
  await expect(app.count).toHaveText("10");
});

test("a tab finds its work when storage had no room to note the latest", async ({ app, page }) => {
  await name(app).fill("mine");
  await page.evaluate(() => localStorage.removeItem("joinlens.current"));
  await page.reload();
  await expect(name(app)).toHaveValue("mine");
});

test("arrows walk the examples, and the menu closes when the focus leaves", async ({ app, page }) => {
  await app.button("Examples").click();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
  await expect(page.getByRole("button", { name: "Exact duplicates" })).toBeFocused();
  await page.keyboard.press("End");
  await page.keyboard.press("Tab");
  await expect(page.getByLabel("Open a saved document")).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(page.locator("#examples")).toBeHidden();
});

test("two tabs do not overwrite each other", async ({ app, page, context, site }) => {
  await name(app).fill("both");
  const second = await context.newPage();
  await second.goto(site);
  await name(playground(second)).fill("second tab");
  await name(app).fill("first tab");
  const saved = await page.evaluate(() => Object.values(localStorage).join());
  expect([saved.includes("first tab"), saved.includes("second tab")]).toEqual([true, true]);
  await second.reload();
  await expect(name(playground(second))).toHaveValue("second tab");
});

test("a damaged link or autosave gets a message and loses nothing", async ({ app, page, site }) => {
  await name(app).fill("mine");
  const cut = (await app.link()).slice(0, -20);
  await page.goto("about:blank");
  await page.goto(cut);
  await expect(app.alert).toContainText("The link is damaged");
  await expect(name(app)).toHaveValue("mine");

  await page.goto(`${site}icon.svg`);
  await page.evaluate(() =>
    localStorage.setItem(`joinlens.scenario.${localStorage.getItem("joinlens.current")}`, "{half"),
  );
  await page.goto(site);
  await expect(app.alert).toContainText("Your saved work was not opened");
  await name(app).fill("new");
  expect(await page.evaluate(() => Object.values(localStorage))).toContain("{half");
});

for (const [state, script] of Object.entries({
  full: "Storage.prototype.setItem = IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }",
  blocked:
    "for (const name of ['localStorage', 'indexedDB']) Object.defineProperty(window, name, { get() { throw new DOMException('', 'SecurityError') } })",
})) {
  test(`${state} storage is reported, and the work stays`, async ({ app, page }) => {
    await page.addInitScript(script);
    await page.reload();
    await name(app).fill("mine");
    await expect(app.alert).toContainText("not being saved");
    await app.pick("NULL keys");
    await app.pick(/^orders and customers/);
    await expect(name(app)).toHaveValue("mine");
    await app.open("left", largeCsv);
    await expect(app.count).toHaveText("20,000");
    await expect(app.alert.first()).toContainText("has not kept your file");
  });
}
