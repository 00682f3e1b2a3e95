// Joins that went wrong for people, from tests/cases.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { createEngine } from "../../dist/joinlens.js";

const CASES = new URL("../cases/", import.meta.url);
/** The effects of a case's causes, which it does not list. */
const ALSO_TRUE = {
  "dst-repeated-hour": ["conflicting_duplicates", "changed_total", "many_to_many"],
  "duplicate-lookup-rows": ["changed_total", "many_to_many"],
  "overlapping-validity-ranges": ["many_to_many"],
  "scd2-history-lookup": ["many_to_many"],
};

for (const name of readdirSync(CASES)) {
  const files = readdirSync(new URL(name, CASES));
  const read = (stem) => readFileSync(new URL(`${name}/${files.find((file) => file.startsWith(stem))}`, CASES));
  test(name, async () => {
    const { on, how, rows, findings } = JSON.parse(read("case"));
    const engine = await createEngine();
    await engine.load("right", read("right"));
    await engine.load("left", read("left"));
    const spec = { left: "left", right: "right", on, how };
    expect((await engine.join(spec)).rows).toBe(BigInt(rows));
    const found = (await engine.diagnose(spec)).map(({ kind }) => kind);
    expect(found.toSorted()).toEqual([...findings, ...(ALSO_TRUE[name] ?? [])].toSorted());
    engine.close();
  });
}
