import { type Context, Hono } from "hono";
import { z } from "zod";
import { DEFAULTS } from "../../defaults.js";
import { storedSummary } from "../../engine/thread/stored-summary.js";
import { sportsShop } from "../../samples/index.js";
import type { Settings } from "../../state/settings.js";
import type { Env, Services } from "../common/services.js";
import { listCallersThreads, storedId } from "../common/thread-ids.js";
import { check, parseJson, readBody } from "../http/body.js";
import { Refusal } from "../http/refusal.js";
import { readLines } from "./lines.js";
import type { PageInfo, PageSettings, PageThread, PageThreads } from "./protocol.js";
import { readFileRoutes } from "./read-file.js";
import { replayRoutes } from "./replay.js";
import { RUN, SETTINGS, summarizerFor } from "./settings.js";
import { streamRun } from "./stream.js";

const CHAT = RUN.extend({ thread: z.string(), text: z.string(), turn: z.int().min(1), from: z.int().min(0) });
const THREADS = z.object({ prefix: z.string(), limit: z.coerce.number().int().min(1).max(10_000) });

/** The form starts on the summarizer that costs nothing. */
function formOf(given: Omit<Settings, "model">): PageSettings {
  return SETTINGS.parse({ ...given, model: "extractive", facts: !!given.facts, recall: given.recall && "auto" });
}

/** What the page needs beyond the REST API. These routes are the page's own, and may change with it. */
export function pageRoutes(services: Services): Hono<Env> {
  const { options, store, summarizers, upstream } = services;
  const serverSettings = summarizers.withoutModel.settings;
  const bodyOf = ({ env }: Context<Env>): Promise<Buffer> => readBody(env.incoming, options.maxBodyBytes);
  const app = new Hono<Env>().basePath("/page");

  app.use((context, next) => {
    context.header("cache-control", "no-store");
    return next();
  });

  app.get("/info", (context) => {
    const model = typeof options.model === "object" ? options.model.modelId : options.model;
    return context.json<PageInfo>({
      model,
      upstream: !!upstream,
      settings: formOf(serverSettings),
      defaults: formOf(DEFAULTS),
    });
  });

  app.get("/sample", (context) =>
    context.json({ messages: sportsShop(context.req.query("language") === "es" ? "es" : "en") }),
  );

  app.route("/", readFileRoutes(services));

  app.get("/threads", async (context) => {
    const { prefix, limit } = check(THREADS, context.req.query());
    const caller = context.get("caller");
    const exact = prefix ? await store.load(storedId(caller, prefix)) : undefined;
    const later = await listCallersThreads(store, caller, { after: prefix, limit: limit + 1 });
    const found = [...(exact ? [{ ...exact, id: prefix }] : []), ...later.filter(({ id }) => id.startsWith(prefix))];
    const threads = found.slice(0, limit).map(({ id, length, updatedAt }) => ({ id, length, updatedAt }));
    return context.json<PageThreads>({ threads, more: found.length > limit });
  });

  app.get("/thread", async (context) => {
    const id = storedId(context.get("caller"), context.req.query("id") ?? "");
    const thread = await store.load(id);
    if (!thread) throw new Refusal(404, "thread_not_found", "This thread no longer exists.");
    const { messages, lines } = await readLines(store, id, [0, thread.length], serverSettings);
    const { summary, ...rest } = storedSummary(thread);
    const stored = summary === undefined ? undefined : { summary, ...rest };
    const { canContinue } = await import("../../agent/agent-format.js");
    return context.json<object>({ messages, lines, stored, foreign: !canContinue(messages) } satisfies PageThread);
  });

  app.route("/", replayRoutes(services));

  app.post("/chat", async (context) => {
    const { thread, text, turn, from, ...run } = check(CHAT, parseJson(await bodyOf(context)));
    const caller = context.get("caller");
    const threadId = storedId(caller, thread);
    const model = await services.chatModel(caller, run.upstreamModel);
    const summarizer = summarizerFor(services, caller, run);
    const { chat } = await import("./chat.js");
    return streamRun(context, (stream) => chat({ model, summarizer, store, threadId, text, turn, from }, stream));
  });

  return app;
}
