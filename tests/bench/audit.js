// The audit of four joins on a million rows, beside DuckDB-Wasm counting the same steps. It runs in the browser.
import { csv, numbers } from "./workloads.js";

/** Each lookup's key, the keys that sales draw from, and the lookup's rows and distinct keys. */
const LOOKUPS = {
  customers: { key: "customer_id", drawn: 110_000, rows: 100_000, distinct: 100_000, spell: (key) => key },
  products: { key: "sku", drawn: 20_000, rows: 20_400, distinct: 20_000, spell: (key) => `SKU-${key * 37}` },
  shops: { key: "shop_id", drawn: 500, rows: 500, distinct: 500, spell: (key) => key + 1000 },
  couriers: { key: "courier", drawn: 50, rows: 49, distinct: 49, spell: (key) => `courier ${key}` },
};

/** A million sales and four lookups: two drop rows, one multiplies some, and one is sound. */
async function tables() {
  const next = numbers(3);
  const lookups = Object.values(LOOKUPS);
  const sale = (row) => [row, ...lookups.map(({ spell, drawn }) => spell(next(drawn))), next(100_000) / 100].join();
  const all = { sales: await csv(`sale_id,${lookups.map(({ key }) => key)},amount`, 1e6, sale) };
  for (const [name, { key, rows, distinct, spell }] of Object.entries(LOOKUPS))
    all[name] = await csv(`${key},${name}_label`, rows, (row) => `${spell(row % distinct)},label ${row}`);
  return all;
}

const joins = Object.entries(LOOKUPS).map(([name, { key }]) => `JOIN ${name} USING (${key})`);
const upTo = (step) => `FROM sales ${joins.slice(0, step).join(" ")}`;

/** The rows out of a step, and the rows that it drops and multiplies, in one query. */
function fates(step) {
  const [name, { key }] = Object.entries(LOOKUPS)[step];
  return `SELECT sum(n)::BIGINT, count(*) - count(n), count(*) FILTER (n > 1) ${upTo(step)}
    LEFT JOIN (SELECT ${key}, count(*) n FROM ${name} GROUP BY ALL) USING (${key})`;
}

export async function measureAudit(engine, duckdb, { time, medians }, agree) {
  const files = Object.entries(await tables());
  for (let round = 0; round <= 9; round++) {
    // Loaded again, so that neither engine can remember anything.
    for (const [name, bytes] of files) await Promise.all([engine.load(name, bytes), duckdb.load(name, bytes.slice())]);
    const ours = await time("ours", () => engine.audit(`SELECT * ${upTo(4)}`, { language: "sql" }));
    const inTurn = async (ask) => {
      const answers = [];
      for (const step of joins.keys()) answers.push(await ask(step));
      return answers;
    };
    const rows = await time("rows", () => inTurn((step) => duckdb.count(`SELECT count(*) ${upTo(step + 1)}`)));
    const theirs = await time("fates", () => inTurn((step) => duckdb.query(fates(step))));
    for (const [step, { report }] of ours.joins.entries()) {
      agree(report.rows, rows[step]);
      for (const [at, count] of [report.rows, report.left.unmatched, report.left.multiplied].entries())
        agree(count, theirs[step].getChildAt(at).get(0));
    }
  }
  return medians();
}
