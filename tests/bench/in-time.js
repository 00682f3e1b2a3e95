// Joins on a period and as-of joins: their tables, and their measurements in the browser.
import { startDuckDb } from "./duckdb.js";
import { agree, createEngine, stopwatch } from "./measuring.js";
import { csv, numbers } from "./workloads.js";

const LEFT_ROWS = 1_000_000;
const DAYS = Array.from({ length: 1200 }, (_, day) => new Date(Date.UTC(2022, 0, 1 + day)).toISOString().slice(0, 10));
const TRADING_MILLIS = 8 * 3600 * 1000;
const instant = (millis) => new Date(Date.UTC(2025, 2, 3, 9) + millis).toISOString().slice(0, 23).replace("T", " ");

/** Three versions of each customer, of which the last has no end. Some orders are older than the first. */
async function periods(scale) {
  const next = numbers(3);
  const keys = 100_000 * scale;
  const start = (key, version) => DAYS[version * 400 + ((key * (version + 31)) % 300)];
  const version = (row) => {
    const key = ((row % keys) * 7919) % keys;
    const number = Math.floor(row / keys);
    return `${key},${start(key, number)},${number < 2 ? start(key, number + 1) : ""}`;
  };
  return {
    left: await csv("k,day", LEFT_ROWS * scale, () => `${next(keys)},${DAYS[next(DAYS.length)]}`),
    right: await csv("k,valid_from,valid_to", 3 * keys, version),
    spec: { on: ["k"], within: { at: "day", from: "valid_from", to: "valid_to" } },
    queries: [
      "l JOIN r ON l.k = r.k AND day >= valid_from AND (valid_to IS NULL OR day < valid_to)",
      "l JOIN r ON l.k = r.k AND day >= valid_from AND day < coalesce(valid_to, DATE '9999-12-31')",
    ],
  };
}

/** `band` gives the bounds of each. */
const withoutKey = (count, band) => async (scale) => {
  const next = numbers(4);
  return {
    left: await csv("id,amount", LEFT_ROWS * scale, (row) => `${row},${next(1_100_000)}`),
    right: await csv("low,high", count, band),
    spec: { within: { at: "amount", from: "low", to: "high" } },
    queries: ["l JOIN r ON amount >= low AND amount < high"],
  };
};

/** Trades and quotes of 1,000 symbols, both in no order. No two quotes tie, since DuckDB would take only one. */
async function asOf(scale) {
  const next = numbers(5);
  const rows = LEFT_ROWS * scale;
  const quote = (row) => {
    const place = (row * 7919) % rows;
    const step = Math.floor(TRADING_MILLIS / (rows / 1000));
    return `${place % 1000},${instant(Math.floor(place / 1000) * step + next(step))}`;
  };
  return {
    left: await csv("k,traded", rows, () => `${next(1000)},${instant(next(TRADING_MILLIS))}`),
    right: await csv("k,quoted", rows, quote),
    spec: { on: ["k"], asOf: { left: "traded", right: "quoted" } },
    queries: ["l ASOF JOIN r ON l.k = r.k AND traded >= quoted"],
  };
}

const WORKLOADS = {
  periods,
  bands: withoutKey(1000, (row) => `${row * 1000},${(row + 1) * 1000}`),
  asOf,
  overlapping: withoutKey(10_000, (row) => `${-row},${1_100_000 + row}`),
};

const loaded = (engine, { left, right }) => Promise.all([engine.load("l", left), engine.load("r", right)]);
const specOf = ({ spec }) => ({ left: "l", right: "r", ...spec });

/** Our report against the fastest of DuckDB's counts. */
export async function inTime(name, rounds) {
  const workload = await WORKLOADS[name](1);
  const engine = await createEngine();
  const duckdb = await startDuckDb();
  const { time, medians } = stopwatch();
  await duckdb.load("l", workload.left.slice());
  await duckdb.load("r", workload.right.slice());
  for (let round = 0; round <= rounds; round++) {
    await loaded(engine, workload);
    const { rows } = await time("ours", () => engine.join(specOf(workload)));
    for (const from of workload.queries)
      agree(rows, await time(from, () => duckdb.count(`SELECT count(*) FROM ${from}`)));
  }
  engine.close();
  await duckdb.close();
  const { ours, ...theirs } = medians();
  return { ours, theirs: Math.min(...Object.values(theirs)) };
}

/** The report on a million left rows and on ten million, in turns. */
export async function inTimeGrowth(name, rounds) {
  const { time, medians } = stopwatch();
  const sizes = [];
  for (const scale of [1, 10])
    sizes.push({ scale, engine: await createEngine(), workload: await WORKLOADS[name](scale) });
  for (let round = 0; round <= rounds; round++) {
    for (const { scale, engine, workload } of sizes) {
      await loaded(engine, workload);
      await time(scale, () => engine.join(specOf(workload)));
    }
  }
  for (const { engine } of sizes) engine.close();
  return medians();
}

/** Ten billion pairs: the report, the first window that is not at the top, and later ones. */
export async function overlapping(rounds) {
  const workload = await WORKLOADS.overlapping(1);
  const engine = await createEngine();
  const { time, medians } = stopwatch();
  const next = numbers(6);
  for (let round = 0; round <= rounds; round++) {
    await loaded(engine, workload);
    const { rows } = await time("report", () => engine.join(specOf(workload)));
    agree(rows, LEFT_ROWS * 10_000);
    for (const name of ["first", "later", "later", "later"]) {
      const offset = next(LEFT_ROWS) * 10_000 + next(9000);
      const window = await time(name, () => engine.rows(specOf(workload), { offset, limit: 144 }));
      agree(window.rows[0][0], Math.floor(offset / 10_000));
      agree(window.rows[0][2], -(offset % 10_000));
    }
  }
  engine.close();
  return medians();
}
