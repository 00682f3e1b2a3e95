// The benchmark's CSV files, made in the page from a fixed sequence of numbers.

export function numbers(state) {
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

export async function csv(header, rows, line) {
  const parts = [`${header}\n`];
  for (let start = 0; start < rows; start += 50_000) {
    parts.push(
      new Blob([Array.from({ length: Math.min(50_000, rows - start) }, (_, at) => `${line(start + at)}\n`).join("")]),
    );
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

const sparse = (key) => key * 1_000_003 + ((key * 7919) % 1_000_003);
const text = (key) => `user-${(Math.imul(key, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0")}`;

/** A tenth of the left rows match nothing. `spell` gives a key's cells, and `pick` a left row's key. */
const lookup =
  (spell, { on = ["k"], pick = (next, keys) => next(keys / 0.9), distinct } = {}) =>
  async (scale) => {
    const [next, rows] = [numbers(1), 100_000 * scale];
    const keys = distinct ?? rows;
    return {
      on,
      left: await csv(
        `id,${on},amount`,
        10 * rows,
        (row) => `${row},${spell(pick(next, keys))},${(next(100_000) / 100).toFixed(2)}`,
      ),
      right: await csv(`${on},name`, rows, (row) => `${spell((row * 7919) % keys)},name ${row}`),
      edit: (row) =>
        Object.fromEntries(
          String(spell(row % keys))
            .split(",")
            .map((cell, part) => [on[part], cell]),
        ),
    };
  };

async function flights(scale) {
  const [left, right] = await Promise.all(
    ["flights.csv", "planes.csv"].map(async (file) => (await fetch(file)).text()),
  );
  const [header, body] = [left.slice(0, left.indexOf("\n") + 1), left.slice(left.indexOf("\n") + 1)];
  const bytes = async (parts) => new Uint8Array(await new Blob(parts).arrayBuffer());
  return {
    on: ["tailnum"],
    left: await bytes([header, ...Array(scale).fill(body)]),
    right: await bytes([right]),
    edit: (row) => ({ tailnum: `N${row}` }),
  };
}

export const WORKLOADS = {
  "Dense integer": lookup((key) => key),
  "Sparse integer": lookup(sparse),
  Text: lookup(text),
  "Many-to-many": lookup((key) => key, { distinct: 1000, pick: (next, keys) => next(keys) }),
  Composite: lookup((key) => `${key >> 5},day ${key & 31}`, { on: ["k", "d"] }),
  Skewed: lookup(sparse, { pick: (next, keys) => Math.floor(keys ** (next(1e9) / 1e9)) }),
  "Long text": lookup((key) => `${text(key)}@customers.example`),
  nycflights13: flights,
};

/** A fact table of a million rows, and four lookups: two thin it out, one keeps it, and one triples it. */
export async function star() {
  const [next, sizes] = [
    numbers(2),
    { a: [1000, 3000], b: [100_000, 100_000], c: [50_000, 25_000], d: [10_000, 1000] },
  ];
  const tables = {
    fact: await csv("a,b,c,d", 1e6, () =>
      Object.values(sizes)
        .map(([keys]) => next(keys))
        .join(),
    ),
  };
  for (const [name, [keys, rows]] of Object.entries(sizes))
    tables[`dim_${name}`] = await csv(`${name},value_${name}`, rows, (row) => `${row % keys},${row}`);
  return tables;
}
