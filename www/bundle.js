// Trunk's hook: bundles the scripts and styles into the site that it is staging.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFile, readdir, readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const outdir = process.env.TRUNK_STAGING_DIR;
if (!outdir) throw new Error("Trunk runs this script: use `cargo xtask build` or `trunk build`.");

const minify = process.env.TRUNK_PROFILE === "release";
const inject = ["www/js/timers.ts"];
/** These stay files of their own, wherever the source that imports them is. */
const APART = /^\.\.?\/(ui|panels|editor|element)\.js$/;

const lessons = (await readdir(outdir)).filter((file) => /^lesson.*\.json$/.test(file));
const lessonEntries = lessons.map((file) => `"${file.replace(/^lesson.|\.json$/g, "")}": new URL("./${file}?no-inline", import.meta.url)`);

/** @param {import("esbuild").PluginBuild} build */
function setup(build) {
  build.onResolve({ filter: APART }, ({ path }) => ({ path: path.replace("../", "./"), external: true }));
  build.onResolve({ filter: /^\.\/lessons\.js$/ }, ({ path }) => ({ path, namespace: "lessons" }));
  build.onLoad({ filter: /./, namespace: "lessons" }, () => ({ contents: `export const LESSONS = { ${lessonEntries.join(", ")} };` }));
}

/** @param {Record<string, string>} entryPoints @param {import("esbuild").BuildOptions} [options] */
const bundle = (entryPoints, options) =>
  build({
    entryPoints,
    outdir,
    allowOverwrite: true,
    bundle: true,
    format: "esm",
    target: ["es2022", "chrome123", "firefox125", "safari17.5"],
    minify,
    plugins: [{ name: "site", setup }],
    logLevel: "warning",
    ...options,
  });
/** @param {string[]} names @param {(name: string) => string} path */
const entries = (names, path) => Object.fromEntries(names.map((name) => [name, path(name)]));

/** @param {string} source */
const withPureModes = (source) => source.replace(/^(export const \w+ =) ((?:clike|sql)\(\{[^]*?^\}\));?$/gm, "$1 /* @__PURE__ */ (() => $2)();");

/** Each import's name ends in 16 random digits, which do not compress. A serial number as long takes their place. */
async function numberImports(/** @type {string} */ module) {
  /** @type {string[]} */
  const seen = [];
  for (const file of [`${outdir}/${module}_bg.wasm`, `${outdir}/${module}.js`]) {
    const numbered = (await readFile(file, "latin1")).replaceAll(/(__wbg_\w+?_)[\da-f]{16}/g, (name, start) => {
      if (!seen.includes(name)) seen.push(name);
      return start + String(seen.filter((other) => other.slice(0, -16) === start).indexOf(name)).padStart(16, "0");
    });
    await writeFile(file, numbered, "latin1");
  }
}

await Promise.all(["ui", "panels"].map(numberImports));
await bundle({ ui: `${outdir}/ui.js` }, { inject });
await Promise.all([
  // With its own copy of ui.js, the site starts after one request less. The banner has Chrome compile it off the main thread.
  bundle({ site: "www/js/site.ts" }, { banner: { js: "//# allFunctionsCalledOnLoad" }, plugins: [{ name: "ui", setup: (build) => build.onResolve({ filter: /\/ui\.js$/ }, () => ({ path: `${outdir}/ui.js` })) }, { name: "site", setup }] }),
  bundle(entries(["worker", "frame", "joinlens", "embed", "element"], (name) => `www/js/${name}.ts`)),
  // The files of our three languages define thirty others, which are left out once they are marked as pure.
  bundle({ editor: "www/js/editor.ts" }, { plugins: [{ name: "pure", setup: (build) => build.onLoad({ filter: /legacy-modes/ }, async ({ path }) => ({ contents: withPureModes(await readFile(path, "utf8")) })) }] }),
  bundle(entries(["readers", "engine"], (name) => `${outdir}/${name}.js`)),
  // Yew marks the DOM with these properties. Under other names, two Yew modules can stand one inside the other.
  bundle({ panels: `${outdir}/panels.js` }, { inject, mangleProps: /^__yew_/, mangleCache: Object.fromEntries(["listener_id", "subtree_id", "subtree_cache_key"].map((name) => [`__yew_${name}`, `__panels_${name}`])) }),
  bundle({ styles: "www/styles/site.css", ...entries(["panels", "element"], (name) => `www/styles/${name}.css`) }),
  copyFile("www/frame.html", `${outdir}/frame.html`),
]);

// Other people's bundlers read these two, and must leave the import of a computed address alone.
for (const file of [`${outdir}/joinlens.js`, `${outdir}/element.js`]) {
  await writeFile(file, (await readFile(file, "utf8")).replaceAll(/\bimport\((?!")/g, "$&/* @vite-ignore */ /* webpackIgnore: true */"));
}

execSync("tsc --declaration --emitDeclarationOnly --rootDir www --outDir target/types", { stdio: "inherit" });
for (const name of ["joinlens", "embed", "types"]) await copyFile(`target/types/js/${name}.d.ts`, `${outdir}/${name}.d.ts`);
// Node reads .js files as modules only under such a package.json.
await writeFile(`${outdir}/package.json`, '{ "type": "module" }\n');
// Trunk leaves its own link behind when it injects no script.
const page = `${outdir}/index.html`;
await writeFile(page, (await readFile(page, "utf8")).replace(/\s*<link data-trunk[^>]*>\s*/, "\n  "));

const files = (await readdir(outdir)).filter((file) => /\.(html|js|css|wasm|svg|json)$/.test(file) && file !== "offline.js").toSorted();
const hash = createHash("sha256");
for (const file of files) hash.update(await readFile(`${outdir}/${file}`));
await bundle({ offline: "www/js/offline.ts" }, { format: "iife", define: { RELEASE: JSON.stringify({ name: hash.digest("hex").slice(0, 16), files }) } });
