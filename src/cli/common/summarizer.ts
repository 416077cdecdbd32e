import { createSummarizer } from "../../adapters/create-summarizer.js";
import { lazyModel } from "../../adapters/models/lazy.js";
import type { Settings, SummarizerOptions } from "../../core/state/settings.js";
import type { Summarizer } from "../../core/summarizer.js";
import { SETTING_NAMES, type SettingFlags } from "./flags.js";
import { chooseModel, EXTRACTIVE, type ResolvedModel, resolveModel, runsLocally } from "./models.js";
import { logProgress } from "./status.js";
import { log } from "./terminal.js";

/** A model on a busy CPU may take minutes to read one chunk. */
const LOCAL_TIMEOUT = 15 * 60_000;

/** The settings among the flags, over the command's own defaults, checked. No model is touched. */
export function readSettings(flags: SettingFlags, defaults: Partial<Settings> = {}): Partial<Settings> {
  const given = SETTING_NAMES.flatMap((name) => (flags[name] === undefined ? [] : [[name, flags[name]]]));
  const settings: Partial<Settings> = { ...defaults, ...Object.fromEntries(given) };
  createSummarizer({ ...settings, model: "extractive" });
  return settings;
}

/** Checks the settings, and only then loads the model. Pass `options` to `createSummarizer`. */
export async function summarizerOptions(
  flags: SettingFlags,
  defaults: Partial<Settings> = {},
): Promise<ResolvedModel & { options: SummarizerOptions }> {
  const settings = readSettings(flags, defaults);
  const resolved = await resolveModel(flags.model, { log });
  return { ...resolved, options: { ...settingsFor(resolved), ...settings, model: resolved.model } };
}

/** A summarizer that logs its progress, and whose model is not downloaded or loaded until a summary is needed. */
export function lazySummarizer(flags: SettingFlags): Summarizer {
  const choice = chooseModel(flags.model, { log });
  const settings = readSettings(flags);
  if (choice === "extractive") {
    return createSummarizer({ ...settings, model: choice, onEvent: (event) => logProgress(event, EXTRACTIVE.label) });
  }
  let label = "";
  const model = lazyModel(async () => {
    const loaded = await choice();
    label = loaded.label;
    return { ...settingsFor(loaded), ...settings, model: loaded.model };
  });
  return createSummarizer({ ...settings, model, onEvent: (event) => logProgress(event, label) });
}

/** What suits this model, where no flag says otherwise. */
function settingsFor({ label, contextWindow }: ResolvedModel): Partial<Settings> {
  return {
    ...(contextWindow && { summaryContextWindow: contextWindow }),
    ...(runsLocally(label) && { summaryTimeout: LOCAL_TIMEOUT }),
  };
}
