// esbuild, as this site uses it.
import { build } from "esbuild";
import { addHashed, STAGING } from "./staging.js";

export const IS_RELEASE = process.env.TRUNK_PROFILE === "release";

/** @param {import("esbuild").BuildOptions} options */
export function bundle(options) {
  return build({
    outdir: STAGING,
    bundle: true,
    format: "esm",
    target: ["es2022", "chrome123", "firefox125", "safari17.5"],
    minify: IS_RELEASE,
    logLevel: "warning",
    ...options,
  });
}

/**
 * Bundles one script or style sheet under a hashed name, and returns that name.
 * @param {string} name @param {string} source @param {import("esbuild").BuildOptions} [options]
 */
export async function bundleHashed(name, source, options) {
  const { outputFiles: [output] = [] } = await bundle({ entryPoints: [source], write: false, ...options });
  if (!output) throw new Error(`${source} gave no file.`);
  return addHashed(name, output.contents);
}
