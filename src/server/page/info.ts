import type { LanguageModelV3 } from "@ai-sdk/provider";
import { DEFAULTS, defaultsFor } from "../../core/defaults.js";
import type { Exchange } from "../common/exchange.js";
import type { Overrides } from "../common/options.js";
import { type PageSettings, SETTINGS } from "./settings.js";

export interface ModelSource {
  provider: (typeof OWN_PACKAGES)[number] | "compatible";
  /** Absent when it may hold a secret. */
  baseURL?: string | undefined;
}

const OWN_PACKAGES = ["openai", "anthropic", "google", "local"] as const;
/** Gateways put keys in a path or a query, so an address is told only if its path is plain words and a version. */
const PLAIN_PATH = /^(\/([a-z]{1,12}|v\d(alpha|beta)?))*\/?$/;
/** A key's last four characters give too much of a shorter one away. */
const SHORTEST_SHOWN = 16;

/** The form starts on the summarizer that costs nothing. */
function formOf(preset: PageSettings["preset"], overrides: Overrides = {}): PageSettings {
  const given: Overrides = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  const all = { ...defaultsFor({ ...given, preset: preset === "none" ? undefined : preset }), ...given };
  const { maxSummaryTokens } = preset === "none" ? all : given;
  const { maxTokens } = given;
  return SETTINGS.parse({ ...all, model: "extractive", preset, maxTokens, maxSummaryTokens, facts: !!all.facts });
}

export function readInfo({ options, upstream, caller: { id, key } }: Exchange) {
  const { model } = options;
  const own = typeof model === "object" ? model : undefined;
  const all = Object.entries({ summaryContextWindow: Object(own).contextWindow, ...options.settings });
  const others = all.filter(
    ([name, value]) =>
      !(name in SETTINGS.shape) &&
      ["string", "number", "boolean"].includes(typeof value) &&
      [DEFAULTS, defaultsFor({ preset: "agent" })].some((usual) => value !== Reflect.get(usual, name)),
  );
  const under = (preset: PageSettings["preset"]) => ({
    settings: formOf(preset, options.settings),
    defaults: formOf(preset),
  });
  const source = own ?? upstream?.base;
  return {
    /** The server's own model, or "extractive". Absent when each request names one of the upstream's. */
    model: typeof model === "object" ? model.modelId : model,
    /** Where the model that writes summaries comes from. */
    source: source ? sourceOf(source) : undefined,
    upstream: !!upstream,
    needsToken: options.accessToken !== undefined,
    /** Whose conversations these are: the id that the log gives, and the end of the key. */
    caller: key ? { id: id.slice(0, 8), ending: key.length >= SHORTEST_SHOWN ? key.slice(-4) : undefined } : undefined,
    /** The server's settings, which the form starts from. */
    settings: formOf(options.settings?.preset ?? "none", options.settings),
    /** Those that the form has no field for, where they are not the library's own. */
    others: Object.fromEntries(others),
    /** For each preset, the server's settings under it, and the library's own, which the code to copy leaves out. */
    presets: { none: under("none"), agent: under("agent") },
    /** For each preset, what an empty Max Tokens stands for. */
    defaultTokens: { none: DEFAULTS.maxTokens, agent: defaultsFor({ preset: "agent" }).maxTokens },
  };
}

/** How a program gets the model that is at this address, or the server's own. */
export function sourceOf(model: LanguageModelV3 | string): ModelSource {
  if (typeof model === "string") return { provider: "compatible", baseURL: plain(model) };
  const provider = OWN_PACKAGES.find((name) => model.provider.split(".")[0] === name) ?? "compatible";
  // The AI SDK's models have no public field for their address.
  const { config } = Object(model);
  return { provider, baseURL: plain(config?.baseURL ?? config?.url?.({ path: "" })) };
}

function plain(address: unknown): string | undefined {
  const url = typeof address === "string" && URL.canParse(address) ? new URL(address) : undefined;
  return url && !url.search && PLAIN_PATH.test(url.pathname) ? url.origin + url.pathname : undefined;
}
