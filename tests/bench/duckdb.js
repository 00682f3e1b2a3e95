import { AsyncDuckDB, VoidLogger } from "@duckdb/duckdb-wasm";

export async function startDuckDb() {
  const database = new AsyncDuckDB(new VoidLogger(), new Worker("duckdb-worker.js"));
  await database.instantiate(new URL("duckdb.wasm", location.href).href);
  const connection = await database.connect();
  return {
    query: (sql) => connection.query(sql),
    count: async (sql) => BigInt((await connection.query(sql)).getChildAt(0).get(0)),
    /** It takes the bytes away. */
    async load(name, bytes) {
      await database.registerFileBuffer(`${name}.csv`, bytes);
      await connection.query(`CREATE OR REPLACE TABLE ${name} AS SELECT * FROM read_csv('${name}.csv')`);
      await database.dropFile(`${name}.csv`);
    },
    close: () => database.terminate(),
  };
}
