import { readFile } from "node:fs/promises";
import { createEngine } from "../../dist/joinlens.js";
import { expect, test as base } from "./fixtures.js";
import { serve, STRICT_POLICY } from "./site.js";

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  engine: async ({}, use) => {
    const engine = await createEngine();
    await engine.load("l", "v,k\na,1\nb,1\nc,2\nd,\n");
    await engine.load("r", [{ k: 1, w: 0.5 }, { k: 1, w: -0 }, { k: 3n }]);
    await use(engine);
    engine.close();
  },
});
const spec = { left: "l", right: "r", on: ["k"] };
const all = { offset: 0, limit: 100 };

test("join reports counts as bigints", async ({ engine }) => {
  expect(await engine.join({ ...spec, how: "left_outer" })).toEqual({
    rows: 6n,
    relationship: "many-to-many",
    left: { rows: 4n, unmatched: 2n, multiplied: 2n, nullKeys: 1n },
    right: { rows: 3n, unmatched: 1n, multiplied: 2n, nullKeys: 0n },
    keys: [
      { key: [1n], left: 2n, right: 2n, rows: 4n },
      { key: [2n], left: 1n, right: 0n, rows: 1n },
      { key: [null], left: 1n, right: 0n, rows: 1n },
      { key: [3n], left: 0n, right: 1n, rows: 0n },
    ],
  });
});

test("within and asOf match in time", async ({ engine }) => {
  await engine.load("l", "k,day\n1,2025-01-05\n1,2025-02-01\n2,2025-02-01\n");
  await engine.load("r", "k,since,until\n1,2025-01-01,2025-02-01\n1,2025-02-01,\n");
  const within = { at: "day", from: "since", to: "until" };
  const starts = async (more) => (await engine.rows({ ...spec, ...more }, all)).rows.map((row) => row[2]);
  expect(await starts({ within, how: "left" })).toEqual(["2025-01-01", "2025-02-01", null]);
  expect(await starts({ asOf: { left: "day", right: "since" } })).toEqual(["2025-01-01", "2025-02-01"]);
  expect(await starts({ asOf: { left: "day", right: "since", direction: "forward" } })).toEqual([
    "2025-02-01",
    "2025-02-01",
  ]);
  const { rows, left } = await engine.join({ ...spec, within: { ...within, includeEnd: true } });
  expect([rows, left]).toEqual([3n, { rows: 3n, unmatched: 1n, multiplied: 1n, nullKeys: 0n }]);
  expect((await engine.join({ left: "l", right: "r", within })).rows).toBe(3n);

  for (const wrong of [
    { within: { ...within, end: "until" } },
    { within: { from: "since" } },
    { asOf: { left: "day", right: "since", direction: "nearest" } },
    { within, asOf: { left: "day", right: "since" } },
  ]) {
    await expect(engine.join({ ...spec, ...wrong })).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  }
  await expect(engine.join({ ...spec, within: { at: "k", from: "since" } })).rejects.toThrow("does not compare");
});

test("rows gives a window, and a pair keeps both keys", async ({ engine }) => {
  expect(await engine.rows({ ...spec, how: "full" }, { offset: 3n, limit: 9 })).toEqual({
    columns: ["k", "v", "w"],
    rows: [
      [1n, "b", -0],
      [2n, "c", null],
      [null, "d", null],
      [3n, null, null],
    ],
  });
  expect((await engine.rows({ ...spec, on: [["k", "k"]] }, all)).columns).toEqual(["v", "k", "k", "w"]);
});

test("every type keeps its value", async ({ engine }) => {
  const text = "i,b,x,m,s,t,d,ts\n1,9007199254740993,NaN,1.50, 07,true,2025-03-01,2025-03-01T10:00:00+01:00\n";
  const { columns } = await engine.load("t", new TextEncoder().encode(text), {
    types: { i: "int", m: "decimal(5,2)" },
  });
  expect(columns.map(({ type }) => type).join(" ")).toBe(
    "int bigint double decimal(5,2) string boolean date timestamp",
  );
  const { rows } = await engine.rows({ left: "t", right: "r", how: "semi" }, all);
  expect(rows).toEqual([[1, 9007199254740993n, NaN, "1.50", " 07", true, "2025-03-01", "2025-03-01 09:00:00"]]);
});

test("calls are answered in order, and a failed edit changes nothing", async ({ engine }) => {
  const [, edited] = await Promise.all([engine.edit("r", 2, { k: 2 }), engine.join(spec)]);
  expect(edited.rows).toBe(5n);
  await expect(engine.edit("r", 2, { k: 1, w: "heavy" })).rejects.toMatchObject({ code: "CAST_INVALID_INPUT" });
  expect((await engine.join(spec)).rows).toBe(5n);
});

test("options overrule the guesses about a text file", async ({ engine }) => {
  const text = "K1,10\nK2,-\nK3,20,x\nK4,20\nTotal,30\n";
  const load = (options) => engine.load("t", text, { skipRagged: true, ...options });
  expect(await load({ header: false, nulls: ["-"] })).toMatchObject({
    rows: 3,
    columns: [{ name: "_c0" }, { name: "_c1", type: "bigint" }],
    notes: expect.arrayContaining([expect.stringContaining("Total, 30"), expect.stringContaining("line 3")]),
  });
  expect((await load({ header: false, keepAllRows: true, quotes: "none" })).rows).toBe(4);
  expect((await load({ edition: 1 })).columns[0].name).toBe("K1");
});

test("failures have codes and leave the engine usable", async ({ engine }) => {
  for (const [call, expected] of [
    [() => engine.load("l", 'a\n"x\n'), { code: "MALFORMED_CSV_RECORD", line: 2, column: 1 }],
    [() => engine.load("l", "a,b\n1,2,3\n"), { code: "MALFORMED_CSV_RECORD", line: 2, column: 3 }],
    [() => engine.load("l", [{ a: 1 }, { a: "x" }]), { code: "CANNOT_MERGE_TYPE" }],
    [() => engine.load("l", 7), { code: "INVALID_ARGUMENT" }],
    [() => engine.load("l", "a\n1", { delimiter: "ab" }), { code: "INVALID_ARGUMENT" }],
    [() => engine.join({ ...spec, right: "nope" }), { code: "TABLE_OR_VIEW_NOT_FOUND" }],
    [() => engine.join({ ...spec, on: ["v"] }), { code: "UNRESOLVED_USING_COLUMN_FOR_JOIN" }],
    [() => engine.join({ ...spec, on: [["v", "k"]] }), { code: "CAST_INVALID_INPUT" }],
    [() => engine.join({ ...spec, how: "left outer" }), { code: "UNSUPPORTED_JOIN_TYPE" }],
    [() => engine.join({ ...spec, on: [] }), { code: "INVALID_ARGUMENT" }],
    [() => engine.join({ ...spec, on: [7] }), { code: "INVALID_ARGUMENT" }],
    [() => engine.join({ ...spec, nullsafe: true }), { code: "INVALID_ARGUMENT" }],
    [() => engine.rows(spec, { offset: -1, limit: 1 }), { code: "INVALID_ARGUMENT" }],
    [() => engine.edit("r", 3, { k: 1 }), { code: "INVALID_ARGUMENT" }],
  ]) {
    await expect(call(), String(call)).rejects.toMatchObject(expected);
  }
  expect((await engine.join(spec)).rows).toBe(4n);
  engine.close();
  await expect(engine.join(spec)).rejects.toMatchObject({ code: "ENGINE_CLOSED" });
});

test("the example in docs/api.md prints what it says", async () => {
  const [, code] = (await readFile(new URL("../../docs/api.md", import.meta.url), "utf8")).match(/```js\n([^]*?)```/);
  const printed = [];
  const run = new (async () => {}).constructor("createEngine", "console", code.replace(/^import .*/m, ""));
  await run(createEngine, { log: (value) => printed.push(String(value)) });
  expect(printed).toEqual(
    [...code.matchAll(/console\.log.*\/\/ (.*)/g)].map(([, said]) => said.replace(/(?<=\d)n$/, "")),
  );
  expect(printed.length).toBeGreaterThan(1);
});

for (const [place, policy, crossOrigin, workers] of [
  ["in a worker", STRICT_POLICY, false, 1],
  ["from another origin", "", true, 1],
  ["where workers are forbidden", `${STRICT_POLICY}; worker-src 'none'`, false, 0],
]) {
  test(`the API runs ${place}`, async ({ page, site }) => {
    const host = await serve(policy);
    await page.goto(host.url);
    const rows = await page.evaluate(
      async (script) => {
        const engine = await (await import(script)).createEngine();
        await engine.load("t", new Blob(["k\n1\n1\n"]));
        return (await engine.join({ left: "t", right: "t", on: ["k"] })).rows;
      },
      `${crossOrigin ? site : host.url}joinlens.js`,
    );
    host.close();
    expect([rows, page.workers().length]).toEqual([4n, workers]);
  });
}

test("audit reports on each join behind the last result", async ({ engine }) => {
  const code = "WITH x AS (SELECT * FROM l JOIN r USING (k))\nSELECT * FROM x LEFT JOIN r ON x.k < r.k";
  const { joins } = await engine.audit(code, { language: "sql" });
  const [report, findings] = [await engine.join(spec), await engine.diagnose(spec)];
  expect(joins[0]).toEqual({ tables: ["l", "r"], how: "inner", line: 1, report, findings });
  const keys = [{ key: [], left: 4n, right: 3n, rows: 4n }];
  expect(joins[1]).toMatchObject({ tables: ["x", "r"], line: 2, report: { rows: 4n, keys } });
  expect(joins[1].note).toBeUndefined();
  await expect(engine.audit("l.join(nowhere)", { language: "pyspark" })).rejects.toMatchObject({ code: "NAME_ERROR" });
});
