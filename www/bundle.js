// Trunk's hook: bundles the scripts and styles into the site that it is staging.
import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const outdir = process.env.TRUNK_STAGING_DIR;
if (!outdir) throw new Error("Trunk runs this script: use `cargo xtask build` or `trunk build`.");

await build({
  entryPoints: {
    site: "www/js/site.ts",
    joinlens: "www/js/joinlens.ts",
    worker: "www/js/worker.ts",
    editor: "www/js/editor.ts",
    styles: "www/styles/site.css",
    ui: `${outdir}/ui.js`,
    panels: `${outdir}/panels.js`,
    readers: `${outdir}/readers.js`,
    engine: `${outdir}/engine.js`,
  },
  outdir,
  allowOverwrite: true,
  bundle: true,
  format: "esm",
  target: ["es2022", "chrome123", "firefox125", "safari17.5"],
  minify: process.env.TRUNK_PROFILE === "release",
  external: ["./ui.js", "./panels.js", "./editor.js", "node:*"],
  logLevel: "warning",
});
// Node reads .js files as modules only under such a package.json.
await writeFile(`${outdir}/package.json`, '{ "type": "module" }\n');
// Trunk leaves its own link behind when it injects no script.
const page = `${outdir}/index.html`;
await writeFile(page, (await readFile(page, "utf8")).replace(/\s*<link data-trunk[^>]*>\s*/, "\n  "));
