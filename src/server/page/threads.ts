import { Hono } from "hono";
import { z } from "zod";
import { storedSummary } from "../../core/engine/stored-summary.js";
import type { Store, StoredThread } from "../../core/state/store.js";
import { refuseWhenBusy } from "../common/busy.js";
import type { Env, Services } from "../common/services.js";
import { listCallersThreads, storedId } from "../common/thread-ids.js";
import { check, readJson } from "../http/body.js";
import type { Caller } from "../http/caller.js";
import { untilDisconnect } from "../http/disconnect.js";
import { Refusal } from "../http/refusal.js";
import { readLines } from "./lines.js";
import type { PageThread, PageThreads } from "./protocol.js";
import { RUN, summarizerFor } from "./settings.js";

const THREADS = z.object({ prefix: z.string().max(256), limit: z.coerce.number().int().min(1).max(10_000) });
const BRIEF = RUN.extend({ thread: z.string(), focus: z.string().optional() });

/** A store lists threads by id, each with its state, so the newest are found among at most this many. */
const MOST_READ = 2000;
const BATCH = 200;

async function newestThreads(store: Store, caller: Caller, prefix: string, limit: number): Promise<PageThreads> {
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
  return { threads, more: found.length > limit, among: isWhole ? undefined : found.length };
}

export function threadRoutes(services: Services): Hono<Env> {
  const { options, store, summarizers } = services;
  const app = new Hono<Env>();

  async function load(id: string): Promise<StoredThread> {
    const thread = await store.load(id);
    if (!thread) throw new Refusal(404, "thread_not_found", "This key has no such thread.");
    return thread;
  }

  app.get("/threads", async (context) => {
    const { prefix, limit } = check(THREADS, context.req.query());
    return context.json(await newestThreads(store, context.get("caller"), prefix, limit));
  });
  app.get("/thread", async (context) => {
    const id = storedId(context.get("caller"), context.req.query("id") ?? "");
    const thread = await load(id);
    const { messages, lines } = await readLines(store, id, [0, thread.length], summarizers.withoutModel.settings);
    const { summary = "", ...rest } = storedSummary(thread);
    const stored = rest.summarizedMessages > 0 || rest.facts.length > 0 ? { summary, ...rest } : undefined;
    const { canContinue } = await import("../../tools/chat/own-sdk.js");
    const { generation } = thread;
    const answer: PageThread = { messages, lines, generation, stored, foreign: !canContinue(messages) };
    return context.json<object>(answer);
  });
  // The REST API's brief has the server's model and settings. This one has the tab's, as a chat does.
  app.post("/brief", async (context) => {
    const { thread, focus, ...run } = await readJson(BRIEF, context.env.incoming, options.maxBodyBytes);
    const caller = context.get("caller");
    const id = storedId(caller, thread);
    await load(id);
    const stored = summarizerFor(services, caller, run).thread(id, { store });
    const controller = untilDisconnect(context.env.outgoing);
    return context.json<object>(await refuseWhenBusy(controller, (turn) => stored.brief({ focus, ...turn })));
  });
  return app;
}
