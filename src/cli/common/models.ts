import type { LanguageModelV3 } from "@ai-sdk/provider";
import { messageOf, SummarizerError } from "../../core/base/errors.js";
import { MODEL_FORMS } from "./flags.js";
import { showProgress } from "./model-progress.js";
import { type Environment, invalidModel, providers, serverModel } from "./model-providers.js";

export interface ResolvedModel {
  model: LanguageModelV3 | "extractive";
  /** For display. It holds no credentials. */
  label: string;
  contextWindow?: number;
}

type LanguageModel = ResolvedModel & { model: LanguageModelV3 };

export const EXTRACTIVE: ResolvedModel = { model: "extractive", label: "extractive (no model: picks sentences)" };

export function runsLocally(label: string): boolean {
  return /^(local|ollama):/.test(label);
}

interface ResolveModelOptions {
  log(line: string): void;
  env?: Environment;
}

/** Makes the model that `--model` names, or else `SUMMARIZER_MODEL`, or else the default local one. */
export async function resolveModel(spec: string | undefined, options: ResolveModelOptions): Promise<ResolvedModel> {
  const choice = chooseModel(spec, options);
  return choice === "extractive" ? EXTRACTIVE : choice();
}

/** Refuses a name of the wrong form at once. Nothing is loaded or contacted until the result is called. */
export function chooseModel(
  spec: string | undefined,
  options: ResolveModelOptions,
): "extractive" | (() => Promise<LanguageModel>) {
  const { env = process.env } = options;
  const chosen = spec?.trim() || env.SUMMARIZER_MODEL?.trim() || "local";
  if (chosen === "extractive") return chosen;
  if (/^https?:\/\//i.test(chosen)) return () => serverModel(chosen, env);

  const [prefix = "", ...rest] = chosen.split(":");
  const name = rest.join(":");
  if (prefix === "local") return () => local(name || undefined, options);
  const provider = providers.get(prefix);
  if (!provider) {
    // What was typed may be a key or a URL with a password, so only a short plain word is repeated.
    const typed = /^[\w.-]{1,24}$/.test(prefix) && !chosen.includes("@") ? ` "${prefix}"` : "";
    throw invalidModel(`Unknown model${typed}. Set --model or SUMMARIZER_MODEL to ${MODEL_FORMS}.`);
  }
  if (!name) throw invalidModel(`The model's name is missing. Write ${prefix}:NAME.`);
  return async () => ({ ...(await provider(name, env)), label: chosen });
}

async function local(source: string | undefined, { log }: ResolveModelOptions): Promise<LanguageModel> {
  const { localModel } = await import("../../tools/local-model/index.js");
  const progress = showProgress({ log, terminal: process.stderr });
  try {
    const model = await localModel(source, { onProgress: progress.update });
    return { model, label: `local:${model.modelId}`, contextWindow: model.contextWindow };
  } catch (cause) {
    if (source) throw cause;
    const message = `${messageOf(cause)}\nTo use another model, set --model or SUMMARIZER_MODEL to ${MODEL_FORMS}.`;
    throw new SummarizerError("model_unavailable", message, { cause, setting: "model" });
  } finally {
    progress.clear();
  }
}
