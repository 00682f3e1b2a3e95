// The npm package, installed outside the checkout.
import { execFileSync } from "node:child_process";
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, createServer } from "vite";
import { expect, test } from "./fixtures.js";
import { DIST, ROOT, serve, STRICT_POLICY } from "./site.js";

const SCRIPT = `
import { createEngine, type Report } from "joinlens";
import "joinlens/embed";
const engine = await createEngine();
await engine.load("t", new Uint8Array([0xff, 0xfe, ...[..."k\\n1\\n1\\n"].flatMap((letter) => [letter.charCodeAt(0), 0])]));
const report: Report = await engine.join({ left: "t", right: "t", on: ["k"] });
document.title = String(report.rows ?? document.querySelector("join-lens")?.report?.rows);`;
const PAGE = `<!doctype html><script type="module" src="main.ts"></script><join-lens lesson="join-cardinality/1"></join-lens>`;

test("it runs a join in Node, has types, and works in Vite's build and its dev server", async ({ page }) => {
  const folder = await mkdtemp(join(tmpdir(), "joinlens-"));
  const [source, app] = ["source", "app"].map((name) => join(folder, name));
  const run = (cwd, ...words) => execFileSync(words[0], words.slice(1), { cwd, encoding: "utf8" }).trim();
  // Packed from a copy with no scripts, which would build dist/ again under the other tests.
  await cp(DIST, join(source, "dist"), { recursive: true });
  await writeFile(
    join(source, "package.json"),
    JSON.stringify({ ...JSON.parse(await readFile(join(ROOT, "package.json"), "utf8")), scripts: {} }),
  );
  await mkdir(app);
  for (const [file, text] of Object.entries({
    "package.json": '{ "type": "module" }',
    "index.html": PAGE,
    "main.ts": SCRIPT,
  }))
    await writeFile(join(app, file), text);
  run(app, "npm", "install", "--offline", "--no-audit", join(source, run(source, "npm", "pack", "--silent")));

  const inNode =
    'import "joinlens/embed"; const e = await (await import("joinlens")).createEngine(); await e.load("t", "k\\n1\\n1"); console.log(String((await e.join({ left: "t", right: "t", on: ["k"] })).rows))';
  expect(run(app, process.execPath, "--input-type=module", "--eval", inNode)).toBe("4");
  run(
    app,
    join(ROOT, "node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "--target",
    "es2022",
    "--module",
    "nodenext",
    "main.ts",
  );

  await build({ root: app, base: "./", logLevel: "silent" });
  const [built, dev] = [
    await serve(STRICT_POLICY, { root: join(app, "dist") }),
    await createServer({ root: app, logLevel: "silent", server: { host: "127.0.0.1", port: 0 } }),
  ];
  for (const url of [built.url, (await dev.listen()).resolvedUrls.local[0]]) {
    await page.goto(url);
    await expect(page).toHaveTitle("4");
    await expect(page.getByTestId("result-count")).toHaveText("5");
    await page.getByRole("button", { name: "Run", exact: true }).click();
    await expect(page.getByTestId("feedback")).toContainText("13 rows are extra");
    expect(page.workers()).toHaveLength(2);
  }
  built.close();
  await dev.close();
  await rm(folder, { recursive: true });
});
