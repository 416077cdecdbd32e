import { Hono } from "hono";
import { z } from "zod";
import { storedSummary } from "../../core/engine/stored-summary.js";
import type { Store, StoredThread } from "../../core/state/store.js";
import type { Env, Services } from "../common/services.js";
import { listCallersThreads, storedId } from "../common/thread-ids.js";
import { check } from "../http/body.js";
import type { Caller } from "../http/caller.js";
import { Refusal } from "../http/refusal.js";
import { readLines } from "./lines.js";
import type { PageThread, PageThreads } from "./protocol.js";

const THREADS = z.object({ prefix: z.string().max(256), limit: z.coerce.number().int().min(1).max(10_000) });
/** A store lists threads by id, each with its state, so the newest are found among at most this many. */
const MOST_READ = 2000;
const BATCH = 200;

async function newestThreads(store: Store, caller: Caller, prefix: string, limit: number): Promise<PageThreads> {
  const brief = ({ id, length, updatedAt }: StoredThread): PageThreads["threads"][number] => ({
    id,
    length,
    updatedAt,
  });
  const exact = prefix ? await store.load(storedId(caller, prefix)) : undefined;
  const found = exact ? [brief({ ...exact, id: prefix })] : [];
  let isWhole = false;
  while (!isWhole && found.length < MOST_READ) {
    const batch = await listCallersThreads(store, caller, { after: found.at(-1)?.id ?? prefix, limit: BATCH });
    const matching = batch.filter(({ id }) => id.startsWith(prefix));
    found.push(...matching.map(brief));
    isWhole = matching.length < BATCH;
  }
  const threads = found.toSorted((a, b) => b.updatedAt - a.updatedAt).slice(0, limit);
  return { threads, more: found.length > limit, among: isWhole ? undefined : found.length };
}

export function threadRoutes({ store, summarizers }: Services): Hono<Env> {
  return new Hono<Env>()
    .get("/threads", async (context) => {
      const { prefix, limit } = check(THREADS, context.req.query());
      return context.json(await newestThreads(store, context.get("caller"), prefix, limit));
    })
    .get("/thread", async (context) => {
      const id = storedId(context.get("caller"), context.req.query("id") ?? "");
      const thread = await store.load(id);
      if (!thread) throw new Refusal(404, "thread_not_found", "This key has no such thread.");
      const { messages, lines } = await readLines(store, id, [0, thread.length], summarizers.withoutModel.settings);
      const { summary = "", ...rest } = storedSummary(thread);
      const stored = rest.summarizedMessages > 0 || rest.facts.length > 0 ? { summary, ...rest } : undefined;
      const { canContinue } = await import("../../tools/chat/own-sdk.js");
      const { generation } = thread;
      const answer: PageThread = { messages, lines, generation, stored, foreign: !canContinue(messages) };
      return context.json<object>(answer);
    });
}
