/** JavaScript values as the text and the Spark types that the engine takes. */
import { invalid, JoinLensError } from "./error.js";

interface TextColumn {
  name: string;
  type: string;
  cells: (string | null)[];
}

/** A value as text that reads back exactly. */
export function cellText(value: unknown): string | null {
  if (value === null || value === undefined) return null;
  if (Object.is(value, -0)) return "-0";
  if (value instanceof Date && !Number.isNaN(value.getTime())) return value.toISOString();
  if (["string", "number", "bigint", "boolean"].includes(typeof value)) return String(value);
  throw invalid("A cell must be null, a boolean, a number, a bigint, a string or a valid Date.");
}

export function toColumns(rows: unknown[]): TextColumn[] {
  const columns = new Map<string, unknown[]>();
  for (const [index, row] of rows.entries()) {
    if (typeof row !== "object" || row === null || Array.isArray(row)) throw invalid(`Row ${index} is not an object.`);
    for (const [name, value] of Object.entries(row)) {
      const values = columns.get(name) ?? Array.from({ length: rows.length });
      values[index] = value;
      columns.set(name, values);
    }
  }
  if (rows.length > 0 && columns.size === 0) throw invalid("The rows have no columns.");
  return [...columns].map(([name, values]) => ({ name, cells: values.map(cellText), type: columnType(name, values) }));
}

function columnType(name: string, cells: unknown[]): string {
  const values = cells.filter((value) => value !== null && value !== undefined);
  const isInteger = (value: unknown): value is number | bigint =>
    typeof value === "bigint" || (Number.isSafeInteger(value) && !Object.is(value, -0));
  const isDouble = (value: unknown): boolean =>
    typeof value === "number" || (typeof value === "bigint" && Number.isSafeInteger(Number(value)));

  if (values.every((value) => typeof value === "string")) return "string";
  if (values.every((value) => typeof value === "boolean")) return "boolean";
  if (values.every((value) => value instanceof Date)) return "timestamp";
  if (values.every(isInteger)) {
    return values.every((value) => value >= -(2n ** 63n) && value < 2n ** 63n) ? "bigint" : "decimal(38,0)";
  }
  if (values.every(isDouble)) return "double";
  throw new JoinLensError({
    code: "CANNOT_MERGE_TYPE",
    message: `No one type holds all the values of column \`${name}\`.`,
  });
}
