// The folder in which Trunk stages the site.
import { createHash } from "node:crypto";
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

const folder = process.env.TRUNK_STAGING_DIR;
if (!folder) throw new Error("Trunk runs this script: use `cargo xtask build` or `trunk build`.");

export const STAGING = folder;
export const staged = (/** @type {string} */ name) => join(STAGING, name);
export const stagedNames = async () => (await readdir(STAGING)).toSorted();

/** @param {(string | Uint8Array)[]} contents */
export function hashOf(...contents) {
  const hash = createHash("sha256");
  for (const content of contents) hash.update(content);
  return hash.digest("hex").slice(0, 8);
}

/**
 * Stages a file with its hash in its name, and returns that name.
 * @param {string} name @param {string | Uint8Array} content
 */
export async function addHashed(name, content) {
  const hashed = name.replace(/\.\w+$/, (extension) => `-${hashOf(content)}${extension}`);
  await writeFile(staged(hashed), content);
  return hashed;
}

/** Reads a staged file, and removes it. */
export async function take(/** @type {string} */ name) {
  const content = await readFile(staged(name));
  await rm(staged(name));
  return content;
}
