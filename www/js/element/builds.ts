/** The app's two builds, each fetched once for all the elements of a page. */
import type * as small from "../../../target/bindings/small.js";
import type * as whole from "../../../target/bindings/whole.js";
import { ELEMENT_STYLES, PANEL_STYLES, SMALL_APP, WHOLE_APP } from "../assets.js";
import { LazyModule } from "../lazy.js";
import { fetchText } from "../parts.js";

export type AppLens = small.Lens | whole.Lens;

export interface Build {
  createLens: typeof small.createLens | typeof whole.createLens;
  sheets: CSSStyleSheet[];
}

const smallApp = new LazyModule<typeof small>("interactive version");
const wholeApp = new LazyModule<typeof whole>("interactive version");
const sheets = new Map<string, Promise<CSSStyleSheet>>();

export async function loadBuild(isWhole: boolean): Promise<Build> {
  const app = isWhole ? wholeApp.load(WHOLE_APP) : smallApp.load(SMALL_APP);
  const styles = isWhole ? [ELEMENT_STYLES, PANEL_STYLES] : [ELEMENT_STYLES];
  const [{ createLens }, sheets] = await Promise.all([app, Promise.all(styles.map(styleSheet))]);
  return { createLens, sheets };
}

/** A guess that saves fetching the small build in vain. The app itself has the last word. */
export function likelyNeedsWhole(element: Element): boolean {
  const withPanels = "[lab], [lesson], [panels*=findings], [panels*=code], :not([panels]):is([code], :has(pre))";
  return element.matches(withPanels);
}

/** A sheet that is adopted needs nothing of a policy's `style-src`. */
function styleSheet(address: string): Promise<CSSStyleSheet> {
  let sheet = sheets.get(address);
  if (!sheet) {
    sheet = fetchText(address, { headers: { accept: "text/css" } }).then((text) => new CSSStyleSheet().replace(text));
    sheet.catch(() => sheets.delete(address));
    sheets.set(address, sheet);
  }
  return sheet;
}
