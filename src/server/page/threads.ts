import { z } from "zod";
import type { Brief } from "../../core/engine/brief.js";
import { storedSummary } from "../../core/engine/stored-summary.js";
import type { StoredThread } from "../../core/state/store.js";
import { refuseWhenBusy } from "../common/busy.js";
import { type Exchange, readJson, readQuery } from "../common/exchange.js";
import { listCallersThreads, loadThread, storedId } from "../common/thread-ids.js";
import { readLines } from "./lines.js";
import { RUN, summarizerFor } from "./settings.js";

const THREADS = z.object({ prefix: z.string().max(256), limit: z.coerce.number().int().min(1).max(10_000) });
const BRIEF = RUN.extend({ thread: z.string(), focus: z.string().optional() });

/** A store lists threads by id, each with its state, so the newest are found among at most this many. */
const MOST_READ = 2000;
const BATCH = 200;

export async function listThreads(exchange: Exchange) {
  const { store, caller } = exchange;
  const { prefix, limit } = readQuery(THREADS, exchange);
  const listed = ({ id, length, updatedAt }: StoredThread) => ({ id, length, updatedAt });
  const exact = prefix ? await store.load(storedId(caller, prefix)) : undefined;
  const found = exact ? [listed({ ...exact, id: prefix })] : [];
  let isWhole = false;
  while (!isWhole && found.length < MOST_READ) {
    const batch = await listCallersThreads(store, caller, { after: found.at(-1)?.id ?? prefix, limit: BATCH });
    const matching = batch.filter(({ id }) => id.startsWith(prefix));
    found.push(...matching.map(listed));
    isWhole = matching.length < BATCH;
  }
  const threads = found.toSorted((a, b) => b.updatedAt - a.updatedAt).slice(0, limit);
  // `among` is how many they are the newest of, if there are too many to read them all.
  return { threads, more: found.length > limit, among: isWhole ? undefined : found.length };
}

export async function readThread({ store, caller, context, summarizers }: Exchange) {
  const thread = await loadThread(store, caller, context.req.query("id") ?? "");
  const { messages, lines } = await readLines(store, thread.id, [0, thread.length], summarizers.withoutModel.settings);
  const { summary = "", pins: _pins, ...rest } = storedSummary(thread);
  const stored = rest.summarizedMessages > 0 || rest.facts.length > 0 ? { summary, ...rest } : undefined;
  const { canContinue } = await import("../../tools/chat/own-sdk.js");
  return { messages, lines, generation: thread.generation, stored, foreign: !canContinue(messages) };
}

/** The REST API's brief has the server's model and settings. This one has the tab's, as a chat does. */
export async function briefThread(exchange: Exchange): Promise<Brief> {
  const { store, caller, controller } = exchange;
  const { thread, focus, ...run } = await readJson(BRIEF, exchange);
  const { id } = await loadThread(store, caller, thread);
  const stored = summarizerFor(exchange, run).thread(id, { store });
  return refuseWhenBusy(controller, (turn) => stored.brief({ focus, ...turn }));
}
