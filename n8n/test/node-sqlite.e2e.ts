import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { TABLES } from "../../src/adapters/stores/sql-schema.js";
import { sqliteDriver } from "../../src/adapters/stores/sql-sqlite.js";
import { sqlStore } from "../../src/adapters/stores/sql-store.js";
import { storeConformance } from "../../test/support/store-conformance.js";
import { NodeSqlite } from "../src/node-sqlite.js";

const root = mkdtempSync(join(tmpdir(), "summarizer-node-sqlite-"));
afterAll(() => rmSync(root, { recursive: true }));
const newPath = () => join(root, `${crypto.randomUUID()}.db`);
const open = (path: string) => sqlStore(sqliteDriver(path, NodeSqlite));

storeConformance("the store on node:sqlite", () => {
  const path = newPath();
  const counts = TABLES.map((table) => `(SELECT count(*) FROM ${table})`).join(" + ");
  const countRows = async () => Object(new NodeSqlite(path).prepare(`SELECT ${counts} - 1 AS n`).all([])[0]).n;
  return { store: open(path), peer: open(path), countRows };
});

it("names a file that is not a database", async () => {
  const path = newPath();
  writeFileSync(path, "not a database ".repeat(100));
  await expect(open(path).load("t")).rejects.toMatchObject({ code: "invalid_state" });
});
