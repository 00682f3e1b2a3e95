import { AsyncDuckDB, VoidLogger } from "@duckdb/duckdb-wasm";

export async function startDuckDb() {
  const database = new AsyncDuckDB(new VoidLogger(), new Worker("duckdb-worker.js"));
  await database.instantiate(new URL("duckdb.wasm", location.href).href);
  const connection = await database.connect();
  return {
    query: (sql) => connection.query(sql),
    count: async (sql) => BigInt((await connection.query(sql)).getChildAt(0).get(0)),
    /** It takes the bytes away. The file's name tells how it is packed, and the options are `read_csv`'s. */
    async load(name, bytes, file = `${name}.csv`, options = "") {
      await database.registerFileBuffer(file, bytes);
      await connection.query(`CREATE OR REPLACE TABLE ${name} AS SELECT * FROM read_csv('${file}'${options})`);
      await database.dropFile(file);
    },
    close: () => database.terminate(),
  };
}
