// Joins that went wrong for people, from tests/cases.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { createEngine } from "../../dist/joinlens.js";

const CASES = new URL("../cases/", import.meta.url);
/** The effects of a case's causes, which it does not list. */
const ALSO_TRUE = {
  "duplicate-lookup-rows": ["changed_total", "many_to_many"],
  "scd2-history-lookup": ["many_to_many"],
};

for (const name of readdirSync(CASES)) {
  const read = (file) => readFileSync(new URL(`${name}/${file}`, CASES));
  test(name, async () => {
    const { on, how, rows, findings } = JSON.parse(read("case.json"));
    const engine = await createEngine();
    await engine.load("right", read("right.csv"));
    await engine.load("left", read("left.csv"));
    const spec = { left: "left", right: "right", on, how };
    expect((await engine.join(spec)).rows).toBe(BigInt(rows));
    const found = (await engine.diagnose(spec)).map(({ kind }) => kind);
    expect(found.toSorted()).toEqual([...findings, ...(ALSO_TRUE[name] ?? [])].toSorted());
    engine.close();
  });
}
