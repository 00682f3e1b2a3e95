/** An element's tables and attributes as a scenario, in the form of docs/formats.md. What is thrown is for the author. */
import type { Connection } from "../connection.js";
import { type FileStore, inferType, openLink } from "../ui.js";

export interface Sheet {
  name: string;
  columns: { name: string; type: string }[];
  rows: unknown[];
}

interface Join {
  table: string;
  how: string;
  on: string[][];
  nullSafe?: boolean;
  distinctLeft?: boolean;
  distinctRight?: boolean;
}

export interface Scenario {
  version: 1;
  tables: Sheet[];
  from: string;
  steps: [{ join: Join }];
  code?: Record<string, string>;
}

const JOIN_TYPES = { inner: "inner", left: "left leftouter", right: "right rightouter", full: "full outer fullouter", semi: "semi leftsemi", anti: "anti leftanti", cross: "cross" };
export const LANGUAGES = ["pyspark", "scala", "sql"];

export const words = (text: string | null): string[] => text?.split(/[\s,]+/).filter(Boolean) ?? [];
const columnOf = (sheet: Sheet, name: string) => sheet.columns.find((column) => column.name.toLowerCase() === name.toLowerCase());
export const sides = ({ tables, from, steps }: Scenario): Sheet[] => [from, steps[0].join.table].map((name) => tables.find((sheet) => sheet.name === name)!);
export const keyTypes = (scenario: Scenario): (string | undefined)[][] => scenario.steps[0].join.on.map((pair) => sides(scenario).map((sheet, side) => columnOf(sheet, pair[side]!)?.type));

export function oneOf(attribute: string, value: string, allowed: string[]): string {
  if (allowed.includes(value.toLowerCase())) return value.toLowerCase();
  throw new Error(`${attribute}="${value}" is not one of ${allowed.filter(Boolean).join(", ")}.`);
}

function sheetOf(table: HTMLTableElement, name: string): Sheet {
  // The page's layout adds ASCII blanks. A no-break space is the author's own.
  const text = (cell: Element): string => cell.textContent.replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, "");
  const [header = [], ...cells] = [...table.rows].map((row) => [...row.cells].map(text));
  if (!header.length || header.includes("") || new Set(header.map((name) => name.toLowerCase())).size < header.length) {
    throw new Error(`The first row of the table ${name} must give each column a name of its own.`);
  }
  const ragged = cells.findIndex((row) => row.length !== header.length);
  if (ragged >= 0) throw new Error(`Row ${ragged + 1} of the table ${name} needs ${header.length} cells, as its header has, not ${cells[ragged]!.length}.`);
  const rows = cells.map((row) => row.map((cell) => (cell === "" || cell === "NULL" ? null : cell)));
  return { name, columns: header.map((name, at) => ({ name, type: inferType(JSON.stringify(rows.map((row) => row[at]))) })), rows };
}

async function fetchSheet(address: string, connection: Connection, files: FileStore): Promise<Sheet> {
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok) throw new Error(`${address} could not be fetched${response ? ` (${response.status})` : ""}.`);
  const [blob, id, name] = [await response.blob(), String(Math.random()), new URL(response.url).pathname.split("/").pop()];
  files.hold(id, blob);
  const sheet = await connection.ask("openFile", JSON.stringify({ id, name }), blob, "{}", () => {}).catch(({ message }: Error) => {
    throw new Error(`${address} was not opened. ${message}`);
  });
  return JSON.parse(sheet as string);
}

export async function readTables(element: Element, connection: Connection, files: FileStore): Promise<Sheet[]> {
  const [names, addresses] = [words(element.getAttribute("names")), element.getAttribute("src")?.split(/\s+/).filter(Boolean)];
  const sheets: Sheet[] = [];
  for (const address of addresses ?? []) sheets.push(await fetchSheet(address, connection, files));
  for (const [at, table] of [...element.querySelectorAll("table")].filter((table) => !addresses && !table.querySelector("pre")).entries()) {
    sheets.push(sheetOf(table, names[at] ?? (table.caption?.textContent.trim() || `table_${at + 1}`)));
  }
  sheets.forEach((sheet, at) => (sheet.name = names[at] ?? sheet.name));
  if (new Set(sheets.map(({ name }) => name.toLowerCase())).size < sheets.length) throw new Error('Two tables have one name. Name them with names="a b".');
  return sheets;
}

/** The first column name that both have, or better one that ends in id. */
function sharedKey(left: Sheet, right: Sheet): string[][] {
  const shared = right.columns.map(({ name }) => name).filter((name) => columnOf(left, name));
  const name = shared.findLast((name) => /id$/i.test(name) && name.toLowerCase() !== "id") ?? shared[0];
  return name ? [[columnOf(left, name)!.name, name]] : [];
}

export function scenarioOf(tables: Sheet[]): Scenario {
  const [left, right] = tables;
  if (!left || !right || tables.length > 2) throw new Error(`It needs two tables, inside it or in src, and has ${tables.length}. In Markdown, leave a blank line before and after each table.`);
  return { version: 1, tables, from: left.name, steps: [{ join: { table: right.name, how: "inner", on: sharedKey(left, right) } }] };
}

export function linkedScenario(link: string): Scenario {
  return JSON.parse(openLink(link.trim().replace(/^[^#]*/, "")));
}

/** For the lab: each table is inner-joined to the first earlier one with which it shares a column name. */
export function chainOf(tables: Sheet[]): object {
  if (tables.length < 2 || tables.length > 8) throw new Error(`The lab needs 2 to 8 tables, or none, and has ${tables.length}.`);
  const ties = (sheet: Sheet, at: number) => tables.slice(0, at).flatMap((earlier) => sharedKey(earlier, sheet).map((columns) => ({ table: earlier.name, columns })));
  return { version: 1, members: tables.map((sheet, at) => ({ sheet, on: ties(sheet, at).slice(0, 1) })) };
}

/** Sets what one attribute says. Where it is absent, what `plain` has. */
export function apply(scenario: Scenario, plain: Scenario, element: Element, attribute: string): void {
  const [value, { join }, usual] = [element.getAttribute(attribute), scenario.steps[0], plain.steps[0].join];
  const key = (text: string): string[] => {
    const names = text.split("=").map((name) => name.trim());
    return sides(scenario).map((sheet, side) => {
      const name = side ? names.slice(Math.min(1, names.length - 1)).join("=") : names[0]!;
      const column = columnOf(sheet, name);
      if (!column) throw new Error(`on="${value}": ${sheet.name} has no column “${name}”. It has ${sheet.columns.map(({ name }) => name).join(", ")}.`);
      return column.name;
    });
  };
  if (attribute === "on") join.on = value === null ? usual.on : value.split(",").map(key);
  if (attribute === "null-safe") join.nullSafe = value === null ? usual.nullSafe : oneOf(attribute, value, ["", "true", "false"]) !== "false";
  if (attribute === "how") {
    const spelt = Object.entries(JOIN_TYPES).find(([, spellings]) => words(spellings).includes(value?.toLowerCase().replaceAll("_", "") ?? ""));
    join.how = value === null ? usual.how : (spelt?.[0] ?? oneOf(attribute, value, Object.keys(JOIN_TYPES)));
  }
  if (attribute === "distinct") {
    const side = value === null ? undefined : oneOf(attribute, value, ["", "left", "right", "both"]) || "right";
    [join.distinctLeft, join.distinctRight] = side ? [side !== "right", side !== "left"] : [usual.distinctLeft, usual.distinctRight];
  }
  if (attribute === "code") {
    const code = value ?? (element.querySelector("pre code") ?? element.querySelector("pre"))?.textContent;
    scenario.code = code ? { [oneOf("language", element.getAttribute("language") ?? "pyspark", LANGUAGES)]: code } : plain.code;
  }
}
