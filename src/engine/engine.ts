import { Queues } from "../base/async.js";
import { createDayOf, type DayOf } from "../base/time.js";
import type { LedgerContext } from "../facts/ledger.js";
import { hashText } from "../messages/hash.js";
import { toGenerate } from "../models/generate.js";
import { ledgerSize } from "../plan/budget.js";
import type { ResolvedSettings, Settings } from "../state/settings.js";
import { ModelStatus } from "../summary/model-status.js";
import { PaidAnswers } from "../summary/paid-answers.js";
import { Writer } from "../summary/writer.js";
import type { Readers, SharedCaches } from "./caches.js";
import { Calibration } from "./calibration.js";
import { Drafts } from "./drafts.js";

/** All that one summarizer keeps between calls. */
export interface Engine extends Readers {
  settings: ResolvedSettings;
  /** Absent for the extractive model. */
  writer: Writer | undefined;
  modelStatus: ModelStatus;
  dayOf: DayOf;
  ledgerContext: LedgerContext;
  calibration: Calibration;
  drafts: Drafts;
  paidAnswers: PaidAnswers;
  /** One queue for each history that is prepared with a store, so that two calls at once share a summary. */
  listQueues: Queues;
  /** Stands for the settings that a stored list's summaries must have been made with. */
  keyPrefix: string;
  shared: SharedCaches;
}

export function createEngine(settings: ResolvedSettings, shared: SharedCaches): Engine {
  const generate = toGenerate(settings.model);
  const id = shared.newId();
  const readers = shared.readers(settings.countTokens, settings.mediaTokens);
  const { counter } = readers;
  const { summaryContextWindow: contextWindow, summaryTimeout: timeout } = settings;
  const modelStatus = new ModelStatus();
  const dayOf = createDayOf(settings.timeZone);
  const factOptions = typeof settings.facts === "object" ? settings.facts : {};
  return {
    dayOf,
    ledgerContext: {
      ...factOptions,
      size: ledgerSize(settings),
      count: counter.text,
      memo: counter.memo,
      dayOf,
    },
    settings,
    ...readers,
    writer:
      generate &&
      new Writer({ generate, model: settings.model, count: counter.text, contextWindow, timeout, status: modelStatus }),
    modelStatus,
    calibration: new Calibration(),
    paidAnswers: new PaidAnswers(shared.answers, id),
    drafts: new Drafts(shared.drafts, id, timeout),
    listQueues: new Queues(),
    keyPrefix: keyPrefixOf(settings),
    shared,
  };
}

/** Summaries made with other prompts or sizes are never found. The scope is already part of each hash. */
function keyPrefixOf(settings: Settings): string {
  const { initialSummarizationPrompt, existingSummarizationPrompt, maxTokens, maxSummaryTokens } = settings;
  const made = [initialSummarizationPrompt, existingSummarizationPrompt, maxTokens, maxSummaryTokens];
  return hashText(
    JSON.stringify([
      made,
      !settings.facts,
      settings.model === "extractive",
      ...(settings.preset ? [settings.preset] : []),
    ]),
  );
}
