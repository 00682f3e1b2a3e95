import { readFile } from "node:fs/promises";
import { expect, expectFinished, test } from "./fixtures.js";

const stored = await readFile(new URL("../stored/profile-1.json", import.meta.url), "utf8");
const file = (text) => ({ name: "profile.json", mimeType: "application/json", buffer: Buffer.from(text) });

test("the job follows the names that are typed", async ({ app, page }) => {
  await page.getByRole("link", { name: "Cluster" }).click();
  const code = page.getByRole("group", { name: "The job's code" });
  await expect(code).toContainText("SELECT customer_id AS left1, NULL AS right1, 1 AS l, 0 AS r FROM orders");
  await page.getByLabel("Right table").fill("shop.my customers");
  await expect(code).toContainText("FROM shop.`my customers`");
  await page.getByLabel("heaviest keys").uncheck();
  await expect(code).not.toContainText("'key'");
  await page.getByLabel("Left key columns").fill("`order date`");
  await page.reload();
  await expect(code).toContainText(/SELECT `order date` AS left1.*FROM shop.`my customers`/s);
  await page.getByLabel("Right table").fill("shop.`a.b`");
  await page.getByLabel("Left key columns").fill("`x, y`");
  await expect(code).toContainText(/SELECT `x, y` AS left1.*FROM shop.`a.b`\s/s);
  await page.getByLabel("Left key columns").fill("a, b");
  await expect(page.getByText("as many key columns")).toBeVisible();
  await expect(app.count).toHaveCount(0);
});

test("a profile opened anywhere gives its report and the lab's statistics; a damaged one changes nothing", async ({
  app,
  page,
}) => {
  await app.open("left", file(stored));
  await expect(app.count).toHaveText("65,456,902");
  await app.how("Anti").check();
  await expect(app.count).toHaveText("4,543,262");
  await expect(page.getByText(/^Anti join on \w+/)).toBeVisible();
  await expect(page.getByRole("region", { name: "Findings" })).toContainText(
    "0 is a hot key: it gives 5,000,041 × 5 = 25,000,205 rows",
  );
  await page.setViewportSize({ width: 360, height: 900 });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expectFinished(page, "a profile");
  await page.getByLabel("Open a profile").setInputFiles(file(stored.slice(0, 500)));
  await expect(app.alert).toContainText("The profile is damaged");
  await page.reload();
  await expect(app.count).toHaveText("65,456,902");
  await app.button("Use as statistics in the lab").click();
  await expect(page.getByLabel("Rows, for events, as text")).toHaveValue("50 million");
  await expect(page.getByRole("region", { name: "As written" })).toContainText("≈ 65.5 million rows");
  await expect(page.getByText("This should be a semi join")).toHaveCount(0);
  await page.getByRole("link", { name: "Playground" }).click();
  await expect(app.count).toHaveText("5");
});
