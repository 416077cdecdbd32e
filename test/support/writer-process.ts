// Appends to a SQLite thread and summarizes it, as a process of its own.
// Arguments: file, outputMessagesKey, the writer's name, and how many rounds. It prints each round once it is stored.
import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { sqliteStore } from "../../src/adapters/stores/sqlite.js";
import { createSummarizer } from "../../src/index.js";
import { listRounds, ROUND_SETTINGS, round } from "./rounds.js";

const [file, outputMessagesKey, name, rounds] = process.argv.slice(2) as [string, any, string, string];
const model = (request) => sleep(2, listRounds(request));
const store = sqliteStore(file);
const thread = createSummarizer({ ...ROUND_SETTINGS, model, outputMessagesKey }).thread("ticket", { store });

// Waiting for a word lets the test start several at once.
await new Promise((resolve) => {
  process.once("message", resolve).send?.("ready");
});
for (let number = 0; number < Number(rounds); number++) {
  await thread.append(...round(`${name}#${number}`));
  writeSync(1, `${name}#${number}\n`);
  await thread.prepare();
}
await store.close();
process.disconnect();
