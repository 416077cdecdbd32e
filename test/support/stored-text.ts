import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";

/** The bytes of a folder's files. Another process reads them: closing a file here would drop SQLite's locks on it. */
export function folderBytes(folder: string): string {
  const files = readdirSync(folder).map((name) => join(folder, name));
  return execFileSync("cat", files, { encoding: "utf8", maxBuffer: Infinity });
}

/** Every row of every table. */
export async function postgresRows(url: string): Promise<string> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    const tables = await client.query("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()");
    const rows: unknown[] = [];
    for (const { tablename } of tables.rows) rows.push((await client.query(`SELECT * FROM ${tablename}`)).rows);
    return JSON.stringify(rows);
  } finally {
    await client.end();
  }
}
