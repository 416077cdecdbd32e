import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { sqliteStore } from "../src/adapters/stores/sqlite.js";
import { customersStayApart } from "./support/customers.js";

const root = mkdtempSync(join(tmpdir(), "summarizer-customers-"));
afterAll(() => rmSync(root, { recursive: true }));

async function create() {
  const path = join(mkdtempSync(join(root, "test-")), "threads.db");
  return { open: () => sqliteStore(path) };
}

customersStayApart("SQLite", create, [1, 2, 3]);
