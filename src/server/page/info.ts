import { DEFAULTS, defaultsFor } from "../../core/defaults.js";
import type { Overrides } from "../common/options.js";
import type { Services } from "../common/services.js";
import type { Caller } from "../http/caller.js";
import { sourceOf } from "./model-source.js";
import type { PageInfo, PageSettings } from "./protocol.js";
import { SETTINGS } from "./settings.js";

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

export function infoFor({ options, upstream }: Services, { id, key }: Caller): PageInfo {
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
    model: typeof model === "object" ? model.modelId : model,
    source: source ? sourceOf(source) : undefined,
    upstream: !!upstream,
    needsToken: options.accessToken !== undefined,
    caller: key ? { id: id.slice(0, 8), ending: key.length >= SHORTEST_SHOWN ? key.slice(-4) : undefined } : undefined,
    settings: formOf(options.settings?.preset ?? "none", options.settings),
    others: Object.fromEntries(others),
    presets: { none: under("none"), agent: under("agent") },
    defaultTokens: { none: DEFAULTS.maxTokens, agent: defaultsFor({ preset: "agent" }).maxTokens },
  };
}
