import { expect, test } from "./fixtures.js";
import { hashed } from "./site.js";

test("loading the same tables again and again takes no more memory than the second time", async ({ page, site }) => {
  await page.goto(`${site}icon.svg`);
  await page.evaluate(async () => {
    window.engine = await (await import(new URL("joinlens.js", location.href))).createEngine();
    const lines = Array.from({ length: 1_000_000 }, (_, row) => `${row},${row % 1000},${row % 997}.25\n`).join("");
    window.files = { left: `id,k,amount\n${lines.repeat(3)}`, right: `k,name\n${"7,a name\n".repeat(300_000)}` };
  });
  const sizes = [];
  for (let round = 0; round < 8; round++) {
    await page.evaluate(async () => {
      for (const [name, text] of Object.entries(window.files)) await window.engine.load(name, text);
      await window.engine.join({ left: "left", right: "right", on: ["k"] });
    });
    sizes.push(
      await page
        .workers()[0]
        .evaluate(
          async (script) =>
            (await (await import(new URL(`${script}?no-inline`, location.href))).default()).memory.buffer.byteLength,
          hashed("engine.js"),
        ),
    );
  }
  expect(sizes.at(-1)).toBe(sizes[1]);
});
