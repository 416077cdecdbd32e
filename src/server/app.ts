import { Hono } from "hono";
import { matchedRoutes } from "hono/route";
import { anthropicMessages } from "./apis/anthropic-messages.js";
import { openAiChat } from "./apis/openai-chat.js";
import { openAiResponses } from "./apis/openai-responses.js";
import { type Env, handlerOf, type Route } from "./common/exchange.js";
import { describeError } from "./common/monitor.js";
import type { Services } from "./common/services.js";
import { checkSource, hostName } from "./guards.js";
import { createIdentifier } from "./http/caller.js";
import { PROVIDER_PREFIXES } from "./http/provider-path.js";
import { Refusal, toRefusal } from "./http/refusal.js";
import { pageFiles } from "./page/files.js";
import { PAGE_ROUTES } from "./page/routes.js";
import { answerChat } from "./proxy/chat.js";
import { listOwnModel } from "./proxy/own-model.js";
import { passThrough } from "./proxy/pass-through.js";
import { routeOf } from "./rest/endpoint.js";
import { ENDPOINTS } from "./rest/endpoints.js";
import { openApi } from "./rest/open-api.js";

const PROVIDER_APIS = [openAiChat, openAiResponses, anthropicMessages];

/** Order matters: what is added before the access check is open to anyone who can reach the server. */
export function createApp(services: Services): Hono<Env> {
  const { options, store, monitor, summarizers } = services;
  const app = new Hono<Env>();
  const allowed = new Set(options.allowHosts?.map(hostName));
  const identify = createIdentifier(options.accessToken);
  const add = (method: string, path: string, route: Route): void =>
    void app.on(method, path, handlerOf(route, services));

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
  for (const one of Object.values(ENDPOINTS)) add(one.method, one.path, routeOf(one));
  for (const [method, path, route] of PAGE_ROUTES) add(method, path, route);
  app.get("/metrics", async (context) =>
    context.body(await monitor.metrics(summarizers.running()), 200, { "content-type": "text/plain; version=0.0.4" }),
  );
  for (const base of PROVIDER_PREFIXES.flatMap((prefix) => [prefix, `${prefix}/deployments/:deployment`])) {
    for (const api of PROVIDER_APIS) add("post", base + api.path, (exchange) => answerChat(exchange, api));
  }
  add("get", "/v1/models", services.upstream ? passThrough : listOwnModel);
  add("all", "*", passThrough);

  app.notFound(() => {
    const paths = PROVIDER_APIS.map(({ path }) => `/v1${path}`).join(", ");
    const message = `There is no such route. Use ${paths}, or one in /openapi.json.`;
    return new Refusal(404, "not_found", message).toResponse();
  });
  app.onError((error, context) => {
    context.set("details", { ...context.get("details"), ...describeError(error) });
    return toRefusal(error).toResponse();
  });
  return app;
}
