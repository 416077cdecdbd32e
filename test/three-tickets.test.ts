import { join } from "node:path";
import { sqliteStore } from "../src/adapters/stores/sqlite.js";
import { temporaryFolder } from "./support/cli-process.js";
import { folderBytes } from "./support/stored-text.js";
import { threeTickets } from "./support/three-tickets.js";

threeTickets("SQLite", async () => {
  const folder = temporaryFolder();
  return { open: () => sqliteStore(join(folder, "threads.db")), search: async () => folderBytes(folder) };
});
