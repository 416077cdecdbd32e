import { Hono } from "hono";
import { createIdentifier } from "./caller.js";
import { handlerOf, openApi } from "./endpoint.js";
import { checkSource, hostName } from "./guards.js";
import { pageRoutes } from "./page.js";
import { pageFiles } from "./page-files.js";
import { Refusal, toRefusal } from "./refusal.js";
import { ENDPOINTS } from "./rest.js";
import type { Env, Services } from "./services.js";

/** Order matters: what is added before the access check is open to anyone who can reach the server. */
export function createApp(services: Services): Hono<Env> {
  const { options, store } = services;
  const app = new Hono<Env>();
  const allowed = new Set([options.host, ...(options.allowHosts ?? [])].map(hostName));
  const identify = createIdentifier(options.accessToken);

  app.use((context, next) => {
    checkSource(context.env.incoming, allowed);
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
  app.route("/", pageRoutes(services));
  for (const endpoint of Object.values(ENDPOINTS))
    app.on(endpoint.method, endpoint.path, handlerOf(endpoint, services));

  app.notFound(() => {
    const message = "There is no such route. Use /v1/chat/completions, /v1/messages, or one in /openapi.json.";
    return new Refusal(404, "not_found", message).toResponse();
  });
  app.onError((error) => toRefusal(error).toResponse());
  return app;
}
