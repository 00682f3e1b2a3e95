import type { Report, Side, Value } from "../types.js";

type Texts = (string | null)[];

/** A key's text in the type in which its two columns are compared. */
function value(text: string | null, types: (string | undefined)[] = []): Value {
  if (text === null) return null;
  if (types.includes("double") || types.every((type) => type === "int")) return Number(text);
  if (types.includes("boolean")) return text === "true";
  const isWhole = types.some((type) => type?.endsWith("int")) && !types.some((type) => type?.startsWith("decimal"));
  return isWhole ? BigInt(text) : text;
}

/** From what `crates/ui/src/view.rs` writes. */
export function readReport(json: string, keyTypes: (string | undefined)[][]): Report {
  const [[rows, relationship], left, right, ...keys] = JSON.parse(json) as [[string, Report["relationship"]], Texts, Texts, ...Texts[]];
  const count = (texts: Texts, at: number): bigint => BigInt(texts[at]!);
  const side = (texts: Texts): Side => ({ rows: count(texts, 0), unmatched: count(texts, 1), multiplied: count(texts, 2), nullKeys: count(texts, 3) });
  const key = (counts: Texts, at: number) => ({ key: keys[2 * at + 1]!.map((text, part) => value(text, keyTypes[part])), left: count(counts, 0), right: count(counts, 1), rows: count(counts, 2) });
  return { rows: BigInt(rows), relationship, left: side(left), right: side(right), keys: keys.filter((_, at) => at % 2 === 0).map(key) };
}
