import type { LanguageModelV3 } from "@ai-sdk/provider";
import type { HttpBindings } from "@hono/node-server";
import { withOutputLimitRetry } from "../../adapters/models/output-limit.js";
import type { Store } from "../../core/state/store.js";
import { CallersChats } from "../chats/chats.js";
import type { Caller } from "../http/caller.js";
import { Refusal } from "../http/refusal.js";
import { type Details, Monitor } from "./monitor.js";
import { SERVER_DEFAULTS, type ServerOptions } from "./options.js";
import { Summarizers } from "./summarizers.js";
import { Upstream } from "./upstream.js";

/** What the routes share. */
export interface Services {
  options: ServerOptions & typeof SERVER_DEFAULTS;
  store: Store;
  upstream: Upstream | undefined;
  summarizers: Summarizers;
  chats: CallersChats;
  monitor: Monitor;
  /** The upstream's model of this name, called with the caller's key, or else the configured one. */
  chatModel(caller: Caller, name?: string): Promise<LanguageModelV3>;
}

export interface Env {
  Bindings: HttpBindings;
  Variables: { caller: Caller; details: Details | undefined };
}

export function createServices(given: ServerOptions): Services {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  const options = { ...SERVER_DEFAULTS, ...Object.fromEntries(defined) } as Services["options"];
  const upstream = options.upstream === undefined ? undefined : new Upstream(options.upstream);
  const monitor = new Monitor(options.log);
  const summarizers = new Summarizers(options, upstream, monitor.onEvent);
  return {
    options,
    monitor,
    store: options.store,
    upstream,
    summarizers,
    chats: new CallersChats(options.store, summarizers.withoutModel, options),
    async chatModel({ key }, name) {
      if (upstream && name) {
        const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
        return createOpenAICompatible({
          name: "upstream",
          baseURL: upstream.base,
          apiKey: key,
          queryParams: upstream.defaultQuery,
          fetch: withOutputLimitRetry((url, request) => fetch(url, { ...request, redirect: "error" })),
        })(name);
      }
      if (typeof options.model === "object") return options.model;
      const fix = upstream
        ? "Name one of the upstream's models."
        : "Start the server with --upstream or another --model.";
      throw new Refusal(400, "model_required", `There is no model to write replies. ${fix}`);
    },
  };
}
