// One stored thread in a process of its own. Each message from the parent is an order, and gets one reply.
import { loadData, type Message } from "./data.js";
import { LongChat } from "./long-chat.js";
import { createSummarizer, memoryStore, sqliteStore } from "./product.js";
import { writeNotes } from "./write-notes.js";

export interface ThreadJob {
  folder: string;
  messages: number;
  /** Threads of any length end here in the long chat, so that they have the same tail and take the same turns. */
  end: number;
  recall: false | "auto";
  /** A SQLite file, or none for memory. */
  file: string | undefined;
}

export type Order = "fill" | "turns" | "memory" | "peak";

const TURNS = 20;
const BATCH = 5000;

const job: ThreadJob = JSON.parse(process.argv[2] ?? "");
const chat = new LongChat(loadData(job.folder));
const store = job.file ? sqliteStore(job.file) : memoryStore();
const thread = createSummarizer({ model: writeNotes, recall: job.recall }).thread<Message>("bench", { store });
let end = chat.find("assistant", job.end);

const orders: Record<Order, () => Promise<number>> = {
  async fill() {
    for (let from = chat.find("user", end - job.messages); from < end; from += BATCH) {
      await thread.appendAll(chat.slice(from, Math.min(end, from + BATCH)));
    }
    await thread.prepare();
    if (job.recall) await thread.search("Builds the index.");
    if (job.file) await store.close();
    return 0;
  },

  /** The mean milliseconds of a turn: append, then prepare. Turns that summarize are among them. */
  async turns() {
    let spent = 0;
    for (let turn = 0; turn < TURNS; turn++) {
      const added = chat.slice(end, chat.find("assistant", end + 1));
      end += added.length;
      const started = performance.now();
      await thread.appendAll(added);
      await thread.prepare();
      spent += performance.now() - started;
    }
    return spent / TURNS;
  },

  async memory() {
    globalThis.gc?.();
    return process.memoryUsage.rss() / 2 ** 20;
  },

  async peak() {
    return process.resourceUsage().maxRSS / 2 ** 10;
  },
};

process.on("message", async (order: Order) => process.send?.(await orders[order]()));
process.on("disconnect", () => process.exit());
process.send?.(0);
