import { csv, expect, largeCsv, test } from "./fixtures.js";
import { launchOptions } from "./site.js";

// A browser whose wasm modules get 32 MiB each.
test.use({ launchOptions: { ...launchOptions, args: [...launchOptions.args, "--js-flags=--wasm-max-mem-pages=512"] } });

test("running out of memory is a message, and the tables are still there", async ({ app }) => {
  await app.open("left", largeCsv);
  await expect(app.count).toHaveText("20,000");
  await app.open("right", csv("huge.csv", `a,b,c\n${"1,2,3\n".repeat(4_000_000)}`));
  await expect(app.alert).toContainText("lack of memory");
  await app.how("Left").check();
  await app.cell("right", "customer_id", 1).fill("102");
  await expect(app.count).toHaveText("40,000");
});
