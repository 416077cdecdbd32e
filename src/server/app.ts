import { Hono } from "hono";
import { matchedRoutes } from "hono/route";
import { createIdentifier } from "./caller.js";
import { answerChat, listModels } from "./chat.js";
import { handlerOf, openApi } from "./endpoint.js";
import { checkSource, hostName } from "./guards.js";
import { describeError } from "./monitor.js";
import { pageRoutes } from "./page.js";
import { pageFiles } from "./page-files.js";
import { Refusal, toRefusal } from "./refusal.js";
import { ENDPOINTS } from "./rest.js";
import type { Env, Services } from "./services.js";

/** Order matters: what is added before the access check is open to anyone who can reach the server. */
export function createApp(services: Services): Hono<Env> {
  const { options, store, monitor, summarizers } = services;
  const app = new Hono<Env>();
  const allowed = new Set(options.allowHosts?.map(hostName));
  const identify = createIdentifier(options.accessToken);

  app.use((context, next) => {
    const { outgoing } = context.env;
    const started = performance.now();
    outgoing.on("close", () => {
      const ms = Math.round((performance.now() - started) * 10) / 10;
      const caller = context.get("caller")?.id.slice(0, 8) || undefined;
      const route = matchedRoutes(context).find(({ method }) => method !== "ALL")?.path ?? "other";
      monitor.request(outgoing, { route, caller, ms, ...context.get("details") });
    });
    checkSource(context.env.incoming, options.host, allowed);
    return next();
  });
  app.get("/healthz", async (context) => {
    await store.load("healthz");
    return context.json({ status: "ok" });
  });
  app.get("/openapi.json", (context) => context.json(openApi(ENDPOINTS)));
  app.route("/", pageFiles());

  app.use((context, next) => {
    context.set("caller", identify(context.env.incoming.headers));
    return next();
  });
  app.post("/v1/chat/completions", (context) => answerChat(context, "openai", services));
  app.post("/v1/messages", (context) => answerChat(context, "anthropic", services));
  app.get("/v1/models", (context) => listModels(context, services));
  app.get("/metrics", (context) =>
    context.body(monitor.metrics(summarizers.running), 200, { "content-type": "text/plain; version=0.0.4" }),
  );
  app.route("/", pageRoutes(services));
  for (const endpoint of Object.values(ENDPOINTS))
    app.on(endpoint.method, endpoint.path, handlerOf(endpoint, services));

  app.notFound(() => {
    const message = "There is no such route. Use /v1/chat/completions, /v1/messages, or one in /openapi.json.";
    return new Refusal(404, "not_found", message).toResponse();
  });
  app.onError((error, context) => {
    context.set("details", { ...context.get("details"), ...describeError(error) });
    return toRefusal(error).toResponse();
  });
  return app;
}
