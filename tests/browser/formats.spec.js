// One table in every form that it is saved in. tests/files/write.py made the binary ones.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { createEngine } from "../../dist/joinlens.js";

const saved = (name) => readFileSync(new URL(`../files/${name}`, import.meta.url));
const CLEAN = `zip,n,x,name,day,at,ok
00501,7,1204.75,"Möhre, ""roh""",2025-03-25,2025-03-01 10:20:30,true
00501,-3,0.5,NA,1969-12-31,2024-02-29 00:00:00,false
7,,,,,,
`;
const GERMAN = `Bestand 2025\r\n\r\n zip ;n;x;name;day;at;ok\r
00501;7;1.204,75;"Möhre, ""roh""";25.03.2025;01.03.2025 10:20:30;TRUE\r
;;;;;;\r
00501;-3;0,5;NA;31.12.1969;29.02.2024 00:00;FALSE\r
7;;;;;;\r
`;
const FORMS = {
  "Windows-1252": Buffer.from(GERMAN, "latin1"),
  "UTF-16 with tabs": Buffer.from(`\ufeff${GERMAN.replaceAll(";", "\t")}`, "utf16le"),
  ...Object.fromEntries(
    ["book.xlsx", "spark-snappy.parquet", "pandas-gzip.parquet", "pandas-zstd-v2.parquet", "duckdb-zstd.parquet"].map(
      (name) => [name, saved(name)],
    ),
  ),
};

let engine;
test.beforeEach(async () => void (engine = await createEngine()));
test.afterEach(() => engine.close());

async function report(data) {
  const { columns } = await engine.load("t", data);
  const spec = { left: "t", right: "t", on: ["zip"] };
  return [
    columns,
    await engine.join(spec),
    await engine.diagnose(spec),
    await engine.rows(spec, { offset: 0, limit: 9 }),
  ];
}

for (const [name, bytes] of Object.entries(FORMS)) {
  test(`${name} gives the report of the clean file`, async () => {
    expect(await report(bytes)).toEqual(await report(CLEAN));
  });
}

test("Parquet keeps its keys exact, and names what it skips", async () => {
  const { columns, notes } = await engine.load("t", saved("odd.parquet"));
  expect(columns.map(({ type }) => type)).toEqual(["string", "decimal(20,0)", "decimal(30,2)", "string"]);
  expect(notes).toEqual(["Nested columns are skipped: tags, point."]);
  expect(
    (await engine.rows({ left: "t", right: "t", on: ["text"], how: "semi" }, { offset: 0, limit: 2 })).rows,
  ).toEqual([
    ["1", "18446744073709551615", "-0.05", "1970-01-01 00:00:00.000000001"],
    ["", "9007199254740993", "12345678901234567890.10", "1970-01-01 00:00:00.000000002"],
  ]);
});

test("a sheet and an encoding can be chosen, and a late accent is still found", async () => {
  expect(await engine.load("t", saved("book.xlsx"), { sheet: "Customers" })).toMatchObject({
    rows: 2,
    sheets: ["Stock", "Customers"],
  });
  expect((await engine.load("t", Buffer.from([0xe4, 10]), { encoding: "windows-1251" })).columns[0].name).toBe("д");
  await engine.load("t", Buffer.from(`k\n${"a\n".repeat(900_000)}Käse\n`, "latin1"));
  expect((await engine.run("SELECT max(k) FROM t WHERE k > 'A' AND k < 'a'", { language: "sql" })).output).toContain(
    "Käse",
  );
});

test("a bad file names its cause, and the tables stay", async () => {
  await engine.load("t", CLEAN);
  for (const [bytes, cause] of [
    [saved("book.xlsx").subarray(0, 2000), "workbook is damaged or truncated"],
    [saved("odd.parquet").subarray(0, 900), "Parquet file is damaged or truncated"],
    [Buffer.from("d0cf11e0a1b11ae10000", "hex"), "workbook is damaged or truncated"],
    [Buffer.from("PARE\0\0"), "encrypted"],
    [gzipSync(CLEAN).subarray(0, 60), "gzip"],
    [Buffer.from("89504e470d0a1a0a0000000d", "hex"), "binary"],
    [Buffer.from("\ufeffa,b\n1,2\n", "utf16le").subarray(0, -3), "Line 2"],
    [Buffer.from("a,b\né,1\n2,é").subarray(0, -1), "Line 3"],
  ]) {
    await expect(engine.load("t", bytes)).rejects.toThrow(cause);
  }
  for (const name of ["book.xlsx", "spark-snappy.parquet", "duckdb-zstd.parquet"]) {
    for (let at = 4; at < saved(name).length; at += 11) {
      await engine
        .load("other", saved(name).fill(0xff, at, at + 1))
        .catch((error) => expect(error.code).not.toBe("ENGINE_CRASHED"));
    }
  }
  expect((await engine.join({ left: "t", right: "t", on: ["zip"] })).rows).toBe(5n);
});
