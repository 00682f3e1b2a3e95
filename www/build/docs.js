// Stages the README and docs/ as pages of the site.
import { copyFile, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { Marked } from "marked";
import { bundle } from "./scripts.js";
import { staged } from "./staging.js";

/** As GitHub names a heading's anchor. */
const anchor = (/** @type {string} */ heading) =>
  heading
    .toLowerCase()
    .replaceAll(/[^\w -]/g, "")
    .replaceAll(" ", "-");

const markdown = new Marked({
  walkTokens(token) {
    if (token.type === "image") token.href = token.href.replace(/^docs\//, "");
  },
  renderer: {
    heading({ tokens, text, depth }) {
      return `<h${depth} id="${anchor(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
    },
    /** A link to another file of the repository is only its text here. */
    link({ href, tokens }) {
      const text = this.parser.parseInline(tokens);
      const address = href.replace(/^(?:docs\/|\.\.\/)?([\w-]+)\.md/, "$1.html");
      return /^(https:|#|[\w-]+\.html)/.test(address) ? `<a href="${address}">${text}</a>` : text;
    },
  },
});

/** @param {string} source @param {string} name */
async function stagePage(source, name) {
  const text = await readFile(source, "utf8");
  const page = (await readFile("www/docs.html", "utf8"))
    .replace("{{title}}", /^# (.*)/.exec(text)?.[1] ?? name)
    .replace("{{content}}", () => markdown.parse(text, { async: false }));
  await writeFile(staged(`docs/${name}.html`), page);
}

export async function stageDocs() {
  await mkdir(staged("docs"), { recursive: true });
  await bundle({ entryPoints: ["www/styles/docs.css"], outdir: staged("docs") });
  await stagePage("README.md", "index");
  await stagePage("CHANGELOG.md", "CHANGELOG");
  for (const file of await readdir("docs")) {
    if (file.endsWith(".md")) await stagePage(`docs/${file}`, file.slice(0, -".md".length));
    else await copyFile(`docs/${file}`, staged(`docs/${file}`));
  }
}
