import { Hono } from "hono";
import { sportsShop } from "../../tools/samples/index.js";
import type { Env, Services } from "../common/services.js";
import { storedId } from "../common/thread-ids.js";
import { readJson } from "../http/body.js";
import { infoFor } from "./info.js";
import { liveRoutes } from "./live.js";
import { readFileRoutes } from "./read-file.js";
import { replayRoutes } from "./replay.js";
import { CHAT, summarizerFor } from "./settings.js";
import { streamRun } from "./stream.js";
import { threadRoutes } from "./threads.js";

/** What the page needs beyond the REST API. These routes are the page's own, and may change with it. */
export function pageRoutes(services: Services): Hono<Env> {
  const { options, store } = services;
  const app = new Hono<Env>().basePath("/page");

  app.use((context, next) => {
    context.header("cache-control", "no-store");
    return next();
  });

  app.get("/info", (context) => context.json<object>(infoFor(services, context.get("caller"))));

  app.get("/sample", (context) =>
    context.json({ messages: sportsShop(context.req.query("language") === "es" ? "es" : "en") }),
  );

  app.route("/", readFileRoutes(services));
  app.route("/", threadRoutes(services));
  app.route("/", liveRoutes(services));
  app.route("/", replayRoutes(services));

  app.post("/chat", async (context) => {
    const run = await readJson(CHAT, context.env.incoming, options.maxBodyBytes);
    const caller = context.get("caller");
    const threadId = storedId(caller, run.thread);
    const model = await services.chatModel(caller, run.upstreamModel);
    const summarizer = summarizerFor(services, caller, run);
    const { chat } = await import("./chat.js");
    return streamRun(context, (stream) =>
      chat({ ...run, model, summarizer, store, threadId, arrivedAt: caller.arrivedAt }, stream),
    );
  });

  return app;
}
