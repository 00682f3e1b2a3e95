// Only the release build, in a real worker, shows whether the limits on nesting keep within the stack.
import { expect, test } from "./fixtures.js";

/** The language; then the start, what repeats before the middle, the middle, what repeats after it, and the end. */
const SHAPES = [
  ["pyspark", "print(", "(", "1", ")", ")"],
  ["pyspark", "print(", "-", "1", "", ")"],
  ["pyspark", "print(", "f'{", "1", "}'", ")"],
  ["pyspark", "lt.select(lt.v", "", "", " + 1", ").show()"],
  ["pyspark", "lt.select(", "coalesce(", "lt.v", ", lit(1))", ").show()"],
  ["pyspark", "lt", "", "", ".withColumn('v', col('v') + 1)", ".show()"],
  ["pyspark", "lt", "", "", ".join(rt, 'k', 'semi')", ".show()"],
  ["pyspark", "print(", "[", "1", " for x in [1]][0]", ")"],
  ["scala", "println(", "{", "1", "}", ")"],
  ["scala", "println(", "if (true) ", "1", " else 2", ")"],
  ["scala", "println(", "Seq(1).map(x => ", "x", ").head", ")"],
  ["scala", "lt", "", "", '.distinct.sort($"k")', ".show"],
  ["sql", "SELECT ", "(", "1", ")", ""],
  ["sql", "SELECT 1", "", "", " + 1", ""],
  ["sql", "SELECT ", "NOT ", "true", "", ""],
  ["sql", "SELECT ", "CASE WHEN true THEN ", "1", " END", ""],
  ["sql", "SELECT * FROM ", "(SELECT * FROM ", "lt", ")", ""],
  ["sql", "SELECT * FROM lt", " WHERE k IN (SELECT k FROM lt", "", ")", ""],
  ["sql", "SELECT 1", "", "", " UNION SELECT 1", ""],
  ["sql", "SELECT k FROM lt", "", "", " SEMI JOIN rt USING (k)", ""],
];

test("nested code runs, or is refused, at every depth", async ({ app, page }) => {
  await expect(app.count).toHaveText("5");
  const outcomes = await page.evaluate(async (shapes) => {
    const engine = await (await import("./joinlens.js")).createEngine();
    const load = () => Promise.all([engine.load("lt", "k,v\n1,2\n"), engine.load("rt", "k,b\n1,x\n")]);
    const found = [];
    for (const [language, start, open, middle, close, end] of shapes) {
      const seen = new Set();
      await load();
      for (const depth of [8, 15, 22, 45, 48, 70, 95, 145, 195, 290, 5000]) {
        const code = start + open.repeat(depth) + middle + close.repeat(depth) + end;
        seen.add(
          await engine.run(code, { language }).then(
            () => "ran",
            (error) => error.code,
          ),
        );
      }
      found.push(`${open}${close}: ${[...seen].join(" ")}`);
    }
    return found;
  }, SHAPES);
  expect(outcomes).toEqual(SHAPES.map(([, , open, , close]) => `${open}${close}: ran LIMIT_EXCEEDED`));
});
