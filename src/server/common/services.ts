import type { LanguageModelV3 } from "@ai-sdk/provider";
import { CallersChats } from "../chats/chats.js";
import { Refusal } from "../http/refusal.js";
import { createMonitor } from "./monitor.js";
import { SERVER_DEFAULTS, type ServerOptions } from "./options.js";
import { createSummarizers } from "./summarizers.js";
import { createUpstream } from "./upstream.js";

/** What the routes share. */
export type Services = ReturnType<typeof createServices>;

export function createServices(given: ServerOptions) {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  const options = { ...SERVER_DEFAULTS, ...Object.fromEntries(defined) } as ServerOptions & typeof SERVER_DEFAULTS;
  const { store } = options;
  const upstream = options.upstream === undefined ? undefined : createUpstream(options.upstream);
  const monitor = createMonitor(options.log);
  const summarizers = createSummarizers(options, upstream, monitor.onEvent);
  const chats = new CallersChats(store, summarizers.withoutModel, options);
  return { options, store, upstream, monitor, summarizers, chats };
}

/** The configured model, for replies that no upstream writes. */
export function ownModel({ options, upstream }: Services): LanguageModelV3 {
  if (typeof options.model === "object") return options.model;
  const fix = upstream ? "Name one of the upstream's models." : "Start the server with --upstream or another --model.";
  throw new Refusal(400, "model_required", `There is no model to write replies. ${fix}`);
}
