// What earlier releases left in a browser opens whole.
import { readFile } from "node:fs/promises";
import { expect, openCode, test } from "./fixtures.js";

const stored = (name) => readFile(new URL(`../stored/${name}`, import.meta.url), "utf8");
const FILE_ID = "1798758000000-1";

/** Fills the browser's storage, and starts the site on it. */
async function startWith(page, address, entries, files = {}) {
  await page.goto(new URL("icon.svg", address).href);
  await page.evaluate(
    async (all) => {
      for (const [key, value] of Object.entries(all.entries)) localStorage.setItem(key, value);
      const opening = indexedDB.open("joinlens");
      opening.addEventListener("upgradeneeded", () => opening.result.createObjectStore("files"));
      await new Promise((done) => opening.addEventListener("success", done));
      const transaction = opening.result.transaction("files", "readwrite");
      for (const [id, text] of Object.entries(all.files)) transaction.objectStore("files").put(new Blob([text]), id);
      await new Promise((done) => transaction.addEventListener("complete", done));
    },
    { entries, files },
  );
  await page.goto(address);
}

test("a version 1 scenario opens with its file, its edits and its code", async ({ app, page, site }) => {
  const scenario = {
    version: 1,
    tables: [
      {
        name: "flights",
        columns: [{ name: "plane", type: "string", fileColumn: 0 }],
        rows: [{ fileRow: 0, count: 2 }, { fileRow: 3, cells: ["N2"] }, ["N1"]],
        file: { id: FILE_ID, name: "flights.csv", options: {} },
      },
      { name: "planes", columns: [{ name: "tail", type: "string" }], rows: [["n1"], ["n1"], ["n2"]] },
    ],
    from: "flights",
    steps: [
      {
        join: {
          table: "planes",
          how: "left",
          on: [["plane", "tail"]],
          distinctRight: true,
          prepare: [[{ clean: ["plane", "lower"] }], []],
        },
      },
    ],
    code: { pyspark: "print(flights.count())" },
  };
  const entries = { "joinlens.current": "1-1", "joinlens.scenario.1-1": JSON.stringify(scenario) };
  await startWith(page, site, entries, { [FILE_ID]: `plane\nN1\nN9\ndeleted\nedited\n${"deleted\n".repeat(20_000)}` });
  await expect(app.count).toHaveText("4");
  await expect(app.button("Remove the step: lower-case plane")).toBeVisible();
  await expect((await openCode(page)).editor).toHaveText("print(flights.count())");
  await app.how("Inner").check();
  await page.reload();
  await expect(app.count).toHaveText("3");
});

test("a version 1 link opens", async ({ app, page, site }) => {
  await page.goto(site + (await stored("link-1.txt")).trim());
  await expect(app.how("Full")).toBeChecked();
  await expect(app.cell("right", "tail", 1)).toHaveValue("N1");
});

for (const [place, route] of [
  ["", "order"],
  ["own", "order/own"],
  ["profile", "order/profile"],
  ["lesson", "order/lesson"],
]) {
  test(`a version 1 chain opens at #/${route}, and is in Your work`, async ({ app, page, site }) => {
    await startWith(page, `${site}#/${route}`, { [`joinlens.chain.${place}`]: await stored("chain-1.json") });
    await expect(page.getByLabel("Filter of sessions")).toHaveValue("duration > 5");
    await expect(app.button("Add tags again")).toBeVisible();
    await expect((await openCode(page)).editor).toHaveText("SELECT 1");
    await page.reload();
    await expect(page.getByLabel("Filter of sessions")).toHaveValue("duration > 5");
    await app.button("Examples").click();
    await expect(page.getByRole("button", { name: /^events.*2 joins/ })).toHaveCount(1);
  });
}
