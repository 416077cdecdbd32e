import { SummarizerError } from "../../core/base/errors.js";
import { decodeText } from "../../tools/files/decode.js";
import { resolveTextSettings, type TextOptions, type TextProgress } from "../../tools/text/options.js";
import { checkText, summarizeText } from "../../tools/text/summarize-text.js";
import type { JsonFlags } from "../common/flags.js";
import { readInput } from "../common/input.js";
import { runsLocally } from "../common/models.js";
import { progressLine } from "../common/progress-line.js";
import { summarizerOptions } from "../common/summarizer.js";
import { count, log, print, printJson } from "../common/terminal.js";

type Flags = Omit<TextOptions, "model"> & JsonFlags & { model?: string; encoding?: string };

export async function text(file: string | undefined, { json, encoding, model, ...settings }: Flags): Promise<void> {
  try {
    resolveTextSettings({ ...settings, model: "extractive" });
  } catch (error) {
    if (!(error instanceof SummarizerError)) throw error;
    const flag = (name: string): string => `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
    const named = error.message.replace(/^[a-z][A-Za-z]+|\bchunkTokens\b/g, flag);
    throw new SummarizerError(error.code, named);
  }
  const source = await readInput(file, { encoding }, decodeText);
  checkText(source);
  const { options, label } = await summarizerOptions({ model });

  const progress = progressLine();
  const onProgress = ({ level, done, total, final }: TextProgress): void =>
    progress.show(final ? "Writing the summary" : `Level ${level}: ${done} of ${count(total, "chunk")} read`);
  // A model on this machine answers one call at a time, and the wait would count toward each call's time-out.
  const concurrency = runsLocally(label) ? 1 : undefined;
  const result = await summarizeText(source, { ...options, concurrency, ...settings, onProgress }).finally(
    progress.clear,
  );

  if (json) printJson({ model: label, ...result });
  else print(result.summary);
  for (const { message } of result.warnings) log(`warning: ${message}`);
  const { tokens, chunks, usage } = result;
  const work = `${count(usage.calls, "call")}, ${count(usage.inputTokens + usage.outputTokens, "token")} in and out`;
  log(`${count(tokens, "token")} from ${count(chunks, "chunk")}. Model: ${label}${usage.calls ? ` (${work})` : ""}`);
}
