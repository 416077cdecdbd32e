import { DEFAULTS } from "../../defaults.js";
import type { Settings } from "../../state/settings.js";
import type { Services } from "../common/services.js";
import type { Caller } from "../http/caller.js";
import { sourceOf } from "./model-source.js";
import type { PageInfo, PageSettings } from "./protocol.js";
import { SETTINGS } from "./settings.js";

/** A key's last four characters give too much of a shorter one away. */
const SHORTEST_SHOWN = 16;

/** The form starts on the summarizer that costs nothing. */
function formOf(given: Omit<Settings, "model">): PageSettings {
  return SETTINGS.parse({ ...given, model: "extractive", facts: !!given.facts, recall: given.recall && "auto" });
}

export function infoFor({ options, summarizers, upstream }: Services, { id, key }: Caller): PageInfo {
  const { model } = options;
  const own = typeof model === "object" ? model : undefined;
  const all = Object.entries({ summaryContextWindow: Object(own).contextWindow, ...options.settings });
  const others = all.filter(
    ([name, value]) =>
      !(name in SETTINGS.shape) &&
      ["string", "number", "boolean"].includes(typeof value) &&
      value !== Reflect.get(DEFAULTS, name),
  );
  const source = own ?? upstream?.base;
  return {
    model: typeof model === "object" ? model.modelId : model,
    source: source ? sourceOf(source) : undefined,
    upstream: !!upstream,
    needsToken: options.accessToken !== undefined,
    caller: key ? { id: id.slice(0, 8), ending: key.length >= SHORTEST_SHOWN ? key.slice(-4) : undefined } : undefined,
    settings: formOf(summarizers.withoutModel.settings),
    others: Object.fromEntries(others),
    defaults: formOf(DEFAULTS),
  };
}
