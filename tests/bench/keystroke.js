// Keystroke to paint on the opening tables: from the key event to the end of the frame that shows its result.
import { cpus } from "node:os";
import { chromium } from "@playwright/test";
import { launchOptions, serve } from "../browser/site.js";

const KEYSTROKES = 200;
const site = await serve();
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
await page.goto(site.url);
await page.getByRole("region", { name: "Right table" }).getByLabel("customer_id, row 3").click();
await page.keyboard.press("F2");

await page.evaluate(() => {
  window.samples = [];
  const count = () => document.querySelector("[data-testid=result-count]").textContent;
  addEventListener("keydown", ({ timeStamp }) => {
    const before = count();
    requestAnimationFrame(() => {
      const [frameStart, updated] = [performance.now(), count() !== before];
      // A message posted from a frame callback arrives once that frame has been painted.
      const channel = new MessageChannel();
      channel.port1.onmessage = () => {
        window.samples.push({
          updated,
          total: performance.now() - timeStamp,
          work: window.script + performance.now() - frameStart,
        });
      };
      channel.port2.postMessage(0);
    });
    addEventListener("input", () => (window.script = performance.now() - timeStamp), { once: true });
  });
});
for (let stroke = 0; stroke < KEYSTROKES; stroke++) {
  await page.keyboard.press(stroke % 2 ? "1" : "Backspace");
  await page.waitForTimeout(120);
}

const samples = await page.evaluate(() => window.samples);
const spread = (name) => {
  const sorted = samples.map((sample) => sample[name]).toSorted((a, b) => a - b);
  const at = (share) => `${sorted[Math.floor(sorted.length * share)].toFixed(1)} ms`;
  return `median ${at(0.5)}, 95th percentile ${at(0.95)}`;
};
console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}`);
console.log(
  `The count had changed by the next frame after ${samples.filter(({ updated }) => updated).length} of ${samples.length} keystrokes`,
);
console.log(`Script, style, layout and paint: ${spread("work")}`);
console.log(`With the wait for the frame:     ${spread("total")}`);
await browser.close();
site.close();
