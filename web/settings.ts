import { computed, signal } from "@preact/signals";
import { isTimeZone } from "../src/core/base/time.js";
import type { PageFailure, PageInfo, PageSettings } from "../src/server/page/protocol.js";
import { type Scene, scene } from "./scene.js";
import { keptSignal, recall, remember } from "./storage.js";
import { texts } from "./texts/index.js";

export const info = signal<PageInfo>();
/** The server's settings are laid under what the user changed. */
export const edits = keptSignal<Partial<PageSettings>>("settings", {});
export const settings = computed(() => settingsFor(kind.value, needs.value));
const needs = computed(() => scene.value?.needs);
const kind = computed(() => scene.value?.kind);
export const upstreamModel = signal(recall("sessionStorage", "model"));
upstreamModel.subscribe((name) => remember("sessionStorage", "model", name));
/** The name of the model that the server can write summaries with, if there is one. */
export const serverModel = computed(() => {
  const { model = upstreamModel.value || texts.value.upstreamModel } = info.value ?? {};
  return model === "extractive" ? undefined : model;
});
export const canChat = computed(() => Boolean(info.value?.upstream || serverModel.value));
/** What only the server can tell, such as a budget too small for a conversation's system prompt. */
export const refusal = signal<PageFailure>();

/** Until the user chooses, a replay costs nothing, and a chat, whose summary is stored, has the server's model. */
export function settingsFor(use: Scene["kind"] | undefined, needed?: Scene["needs"]): PageSettings {
  const model = use === "chat" && serverModel.value ? "server" : "extractive";
  const { preset = info.value?.settings.preset ?? "none" } = edits.value;
  const chosen = { ...info.value?.presets[preset].settings, ...needed, model, ...edits.value } as PageSettings;
  // The choice may have been made before the server was restarted with no model.
  return serverModel.value ? chosen : { ...chosen, model: "extractive" };
}

/** The number that Max Tokens stands for, also when it is empty. */
export function maxTokensOf({ maxTokens, preset }: PageSettings): number {
  return maxTokens ?? info.value?.defaultTokens[preset] ?? Number.NaN;
}

/** Whether the form now asks for something other than what this replay was played with. */
export function isStale({ kind, settings: used, upstreamModel: named = "" }: Scene): boolean {
  if (kind !== "replay" || !used) return false;
  const now = settings.value;
  const names = Object.keys({ ...used, ...now }) as (keyof PageSettings)[];
  const isOtherModel = now.model === "server" && !info.value?.model && named !== upstreamModel.value;
  return isOtherModel || names.some((name) => used[name] !== now[name]);
}

export function edit(changes: Partial<PageSettings> | undefined): void {
  edits.value = changes ? { ...edits.value, ...changes } : {};
  refusal.value = undefined;
}

export const settingErrors = computed(() => {
  const [t, now, refused] = [texts.value, settings.value, refusal.value];
  const count = (value: number) => !(Number.isSafeInteger(value) && value > 0) && t.wholeNumber;
  const maxTokens = maxTokensOf(now);
  const summary = now.maxSummaryTokens ?? 0;
  const isLeftToPreset = now.preset === "agent" && now.maxSummaryTokens === undefined;
  const holds = (prompt: string, placeholder: string) => !prompt.includes(placeholder) && t.mustContain(placeholder);
  const errors: Partial<Record<string, string | false>> = {
    initialSummarizationPrompt: !now.initialSummarizationPrompt.trim() && t.required,
    existingSummarizationPrompt: holds(now.existingSummarizationPrompt, "{existing_summary}"),
    finalPrompt: holds(now.finalPrompt, "{summary}"),
    maxTokens: count(maxTokens),
    maxSummaryTokens:
      !isLeftToPreset && (count(summary) || (maxTokens > 0 && summary >= maxTokens && t.belowMaxTokens)),
    timeZone: now.timeZone !== undefined && !isTimeZone(now.timeZone) && t.unknownTimeZone,
    recall: now.recall && now.outputMessagesKey === "messages" && t.recallNeedsHistory,
  };
  const least = refused?.setting === "maxTokens" && /to (\d+) or more/.exec(refused.message)?.[1];
  if (least) errors.maxTokens = t.tooSmall(least);
  if (refused?.code === "model_required" && !upstreamModel.value) errors.upstreamModel = t.upstreamNeeded;
  return errors;
});

export const settingsValid = computed(() => !info.value || !Object.values(settingErrors.value).some(Boolean));
