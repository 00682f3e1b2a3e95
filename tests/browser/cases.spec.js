// Joins that went wrong for people, from tests/cases.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { createEngine } from "../../dist/joinlens.js";

const CASES = new URL("../cases/", import.meta.url);

for (const name of readdirSync(CASES)) {
  const read = (file) => readFileSync(new URL(`${name}/${file}`, CASES));
  test(name, async () => {
    const { on, how, rows } = JSON.parse(read("case.json"));
    const engine = await createEngine();
    await engine.load("right", read("right.csv"));
    if (name === "semicolon-decimal-comma") {
      // Its left file is Windows-1252.
      await expect(engine.load("left", read("left.csv"))).rejects.toThrow("Line 2 is not UTF-8");
    } else {
      await engine.load("left", read("left.csv"));
      expect((await engine.join({ left: "left", right: "right", on, how })).rows).toBe(BigInt(rows));
    }
    engine.close();
  });
}
