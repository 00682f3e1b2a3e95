// The first example of docs/embedding.md, in sites that real generators build from it.
import { execFileSync } from "node:child_process";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, playground, test } from "./fixtures.js";
import { ROOT, serve } from "./site.js";

const GENERATORS = {
  mdBook: {
    files: (page) => ({
      "book.toml": '[book]\ntitle = "Docs"\n[build]\nbuild-dir = "site"\n',
      "src/SUMMARY.md": "- [Joins](joins.md)\n- [More](more.md)\n",
      "src/joins.md": page,
      "src/more.md": "# More\n",
    }),
    command: ["mdbook", ["build"]],
    async darken(page) {
      await page.getByRole("button", { name: "Change theme" }).or(page.getByLabel("Change theme")).first().click();
      await page.getByRole("menuitem", { name: "Coal" }).click();
    },
  },
  MkDocs: {
    files: (page) => ({
      "mkdocs.yml": "site_name: Docs\ntheme:\n  name: mkdocs\n  highlightjs: false\n",
      "docs/index.md": page,
      "docs/more.md": "# More\n",
    }),
    command: ["python3", ["-m", "mkdocs", "build", "--quiet"]],
    // What its own switch does. That needs highlight.js, which would come from another host.
    darken: (page) => page.evaluate(() => (document.documentElement.dataset.bsTheme = "dark")),
  },
};

for (const [name, { files, command, darken }] of Object.entries(GENERATORS)) {
  test(`the element works in ${name}`, async ({ page }, { outputDir }) => {
    const [, example] = (await readFile(join(ROOT, "docs/embedding.md"), "utf8")).match(/```markdown\n([^]*?)```/);
    for (const [file, text] of Object.entries(files(`# Joins\n\n${example}\n| after |\n|---|\n| not ours |\n`))) {
      await mkdir(dirname(join(outputDir, file)), { recursive: true });
      await writeFile(join(outputDir, file), text);
    }
    execFileSync(...command, { cwd: outputDir, env: { ...process.env, PYTHONPATH: process.env.MKDOCS } });
    const site = await serve("", { root: join(outputDir, "site") });
    await page.goto(site.url);
    const app = playground(page);
    await expect(app.count).toHaveText("4");
    await expect(page.getByRole("cell", { name: "not ours" })).toBeVisible();
    await expect(page.locator("join-lens table", { hasText: "Ari updated" }).first()).toBeHidden();

    // Both generators turn the page, or search, on these keys.
    await app.cell("right", "name", 3).fill("");
    await page.keyboard.type("ns?");
    await page.keyboard.press("ArrowRight");
    await expect(app.cell("right", "name", 3)).toHaveValue("ns?");
    await app.how("Left").press("ArrowRight");
    await expect(app.count).toHaveText("3");
    expect(page.url()).toBe(site.url);
    await darken(page);
    await expect(page.locator("[part=frame]")).toHaveCSS("color-scheme", "dark");
    site.close();
  });
}
