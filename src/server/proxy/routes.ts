import { type Context, Hono } from "hono";
import { PROVIDER_APIS } from "../apis/index.js";
import type { Env, Services } from "../common/services.js";
import { PROVIDER_PREFIXES } from "../http/provider-path.js";
import { answerChat } from "./chat.js";
import { passThrough } from "./pass-through.js";

/** Add these last: they take every path under a provider's prefix that is left. */
export function proxyRoutes(services: Services): Hono<Env> {
  const app = new Hono<Env>();
  for (const base of PROVIDER_PREFIXES.flatMap((prefix) => [prefix, `${prefix}/deployments/:deployment`])) {
    for (const api of PROVIDER_APIS) app.post(base + api.path, (context) => answerChat(context, api, services));
  }
  app.get("/v1/models", (context) => (services.upstream ? passThrough : listOwnModel)(context, services));
  app.all("*", (context) => passThrough(context, services));
  return app;
}

/** One list with the fields of both OpenAI's and Anthropic's. */
async function listOwnModel(context: Context<Env>, { options }: Services): Promise<Response> {
  const data = (typeof options.model === "object" ? [options.model.modelId] : []).map((id) => {
    const openai = { object: "model", created: 0, owned_by: "summarizer-node" };
    return { id, ...openai, type: "model", display_name: id, created_at: new Date(0).toISOString() };
  });
  return context.json({ object: "list", data, has_more: false });
}
