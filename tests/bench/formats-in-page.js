// The measurements of `formats.js`, which run in the browser on the files that it has put into the page's input.
import { parquetRead } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import startParquetWasm, { ParquetFile } from "parquet-wasm/esm";
import { startDuckDb } from "./duckdb.js";
import { agree, createEngine, stopwatch } from "./measuring.js";

const ROUNDS = 7;
const chosen = () => [...document.querySelector("input").files];

async function report(engine, [left, right], on) {
  await Promise.all([engine.load("l", left), engine.load("r", right)]);
  return engine.join({ left: "l", right: "r", on: [on] });
}

/** From two files, or their bytes, to our report; and the peers' time to only decode the two key columns. */
async function parquet(on, asBytes) {
  const files = chosen();
  const sources = asBytes ? await Promise.all(files.map((file) => file.bytes())) : files;
  const engine = await createEngine();
  const { time, medians } = stopwatch();
  await startParquetWasm({ module_or_path: "parquet.wasm" });
  const peers = {
    // Its `readParquet` takes bytes, but decodes every column.
    async "parquet-wasm"(source, column) {
      const file = await ParquetFile.fromFile(asBytes ? new Blob([source]) : source);
      const table = await file.read({ columns: [column], batchSize: 65_536 });
      const batches = table.recordBatches();
      const rows = batches.reduce((sum, batch) => sum + batch.numRows, 0);
      for (const held of [...batches, table, file]) held.free();
      return rows;
    },
    async hyparquet(source, column) {
      const slice = (start, end) => source.slice(start, end).arrayBuffer();
      const file = asBytes ? source.buffer : { byteLength: source.size, slice };
      let rows = 0;
      await parquetRead({
        file,
        columns: [column],
        compressors,
        onChunk: (chunk) => (rows += chunk.columnData.length),
      });
      return rows;
    },
  };
  let ours;
  for (let round = 0; round <= ROUNDS; round++) ours = await time("ours", () => report(engine, sources, on));
  for (const [name, read] of files[0].name.endsWith(".parquet") ? Object.entries(peers) : []) {
    for (let round = 0; round <= ROUNDS; round++) {
      const [rows] = await time(name, () => Promise.all(sources.map((source, side) => read(source, on[side]))));
      agree(ours.left.rows, rows);
    }
  }
  engine.close();
  return { ...medians(), rows: String(ours.rows) };
}

/** `duckdbOptions` are those of `read_csv`, where DuckDB-Wasm reads the format with no extension. */
async function format(duckdbOptions) {
  const files = chosen();
  const engine = await createEngine();
  const { time, medians } = stopwatch();
  const { rows } = await time("ours", () => report(engine, files, "customer"));
  const memory = await window.probe();
  for (let round = 0; round < 3; round++) await time("ours", () => report(engine, files, "customer"));
  engine.close();
  if (duckdbOptions !== undefined) {
    const duckdb = await startDuckDb();
    await duckdb.query("SET autoinstall_known_extensions = false; SET autoload_known_extensions = false");
    for (let round = 0; round <= 3; round++) {
      const theirs = await time("DuckDB", async () => {
        await duckdb.load("l", await files[0].bytes(), files[0].name, duckdbOptions);
        await duckdb.load("r", await files[1].bytes());
        return duckdb.count("SELECT count(*) FROM l JOIN r USING (customer)");
      });
      agree(rows, theirs);
    }
    await duckdb.close();
  }
  return { ...medians(), memory, rows: String(rows) };
}

/** The time of each step in turn, with the memory after it. */
async function wide(on) {
  const engine = await createEngine();
  const spec = { left: "l", right: "r", on: [on] };
  const steps = {
    "Open and join": () => report(engine, chosen(), on),
    "100 rows from the middle": async () =>
      engine.rows(spec, { offset: (await engine.join(spec)).rows / 2n, limit: 100 }),
    Findings: () => engine.diagnose(spec),
  };
  const found = [];
  for (const [name, step] of Object.entries(steps)) {
    const start = performance.now();
    await step();
    found.push([name, performance.now() - start, await window.probe()]);
  }
  engine.close();
  return found;
}

window.bench = { parquet, format, wide };
