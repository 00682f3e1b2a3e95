import { fileURLToPath } from "node:url";
import { expect, expectFinished, openLab, playground, test } from "./fixtures.js";
import { serve, STRICT_POLICY } from "./site.js";

const CASE = new URL("../cases/overlapping-validity-ranges/", import.meta.url);
const region = (page, name) => page.getByRole("region", { name, exact: true });

test("a history is joined on its periods, and an edit mends their overlap", async ({ app, page }) => {
  await expect(page.getByRole("group", { name: "Condition in time" })).toHaveCount(0);
  for (const side of ["left", "right"]) await app.open(side, fileURLToPath(new URL(`${side}.csv`, CASE)));
  await expect(app.count).toHaveText("7");
  const findings = region(page, "Findings");
  await expect(findings).toContainText("Keeping the latest would give 1 row of left another plan");
  await findings.getByRole("button", { name: /^Join on the period that holds visited_on → 5 rows/ }).click();
  await expect(page.getByLabel("End included")).toBeChecked();
  await expect(findings).toContainText("overlap for member_id 2 from 2025-03-01 to 2025-04-30");
  await findings.getByLabel("No overlaps").check();
  await expect(findings).toContainText("Fail Rows of left match several of right for member_id 2.");
  await expect(findings.getByText("A guard for your pipeline")).toBeVisible();

  const timeline = region(page, "Timeline");
  await expect(timeline.getByRole("img", { name: /^basic: .* Row 3, at 2025-03-15, has 2 matches/ })).toBeVisible();
  await page.setViewportSize({ width: 360, height: 800 });
  await expectFinished(page, "the timeline");
  await app.cell("right", "valid_from", 4).fill("2025-06-01");
  await expect(app.count).toHaveText("4");
  await expect(timeline).toContainText("Has a gap between 2025-04-30 and 2025-06-01.");
  await expect(findings).toContainText("Pass No row of left matches several of right.");

  await page.goto(await app.link());
  await page.reload();
  await expect(page.getByLabel("Start of the period")).toHaveValue("valid_from");
  await expect(app.count).toHaveText("4");
});

test("the controls are suggested, and follow a join into the strip and the lab", async ({ app, page }) => {
  await app.pick("Versions of a record");
  await app.button("Join on valid_from ≤ opened_on < valid_to").press("Enter");
  await expect(app.count).toHaveText("4");
  await expect(page.getByLabel("Time to look up")).toBeFocused();
  await page.getByLabel("Rule in time").selectOption("first at or after");
  await expect(page.getByRole("status").first()).toContainText("1 matches once and 3 are kept with no match");

  await openLab(page, "Your tables");
  await page.getByLabel("Rule in time of teams").selectOption("latest at or before");
  await expect(page.locator(".outlook")).toContainText("It gives 4 rows");
  await app.button("Add a table").click();
  const first = page.getByRole("list", { name: "Joins" }).getByRole("button").first();
  await expect(first).toHaveAttribute("title", /the latest valid_from at or before opened_on/);
  await expect(first).not.toContainText("multiplied");
});

test("an element takes a period or an as-of from its attributes", async ({ page }) => {
  const html = `<!doctype html><script type="module" src="joinlens/embed.js"></script>
    <join-lens within="low <= grams <= high">
      <table><tr><th>grams<tr><td>5<tr><td>10<tr><td>99</table>
      <table><tr><th>low<th>high<tr><td>0<td>10<tr><td>10<td>20</table>
    </join-lens>`;
  const site = await serve(STRICT_POLICY, { pages: { "index.html": html } });
  await page.goto(site.url);
  const element = page.locator("join-lens");
  await expect(playground(page).count).toHaveText("3");
  await expect(region(page, "Timeline")).toContainText("Has a shared end at 10.");
  await element.evaluate((own) => {
    own.removeAttribute("within");
    own.setAttribute("as-of", "grams <= low");
  });
  await expect(playground(page).count).toHaveText("2");
  await element.evaluate((own) => own.setAttribute("as-of", "grams >= top"));
  await expect(element).toContainText("table_2 has no column “top”. It has low, high.");
  site.close();
});
