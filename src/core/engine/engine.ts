import { Queues } from "../base/async.js";
import { createDayOf, type DayOf } from "../base/time.js";
import type { LedgerContext } from "../facts/ledger.js";
import { hashText } from "../messages/hash.js";
import { ledgerSize } from "../plan/budget.js";
import type { Generate, Model } from "../state/model.js";
import type { ResolvedSettings, Settings } from "../state/settings.js";
import type { Store } from "../state/store.js";
import { ModelStatus } from "../summary/model-status.js";
import { Writer } from "../summary/writer.js";
import type { Readers, SharedCaches } from "./caches.js";
import { Calibration } from "./calibration.js";
import { Drafts } from "./drafts.js";
import { ReadLimit } from "./read-limit.js";

/** All that one summarizer keeps between calls. */
export interface Engine extends Readers, Adapters {
  settings: ResolvedSettings;
  /** Absent for the extractive model. */
  writer: Writer | undefined;
  modelStatus: ModelStatus;
  dayOf: DayOf;
  ledgerContext: LedgerContext;
  calibration: Calibration;
  readLimit: ReadLimit;
  drafts: Drafts;
  /** Keeps its work apart from other summarizers' in the shared caches. */
  id: number;
  /** One queue for each history that is prepared with a store, so that two calls at once share a summary. */
  listQueues: Queues;
  /** Stands for the settings that a stored list's summaries must have been made with. */
  keyPrefix: string;
  shared: SharedCaches;
}

/** What the core is given of the outside. */
export interface Adapters {
  /** The store for a caller that gives none. */
  memory: Store;
  toGenerate(model: Model): Generate | undefined;
  /** For a model that is loaded at its first use: the settings that are known only then. */
  loadIfLazy(model: Model): Promise<Partial<Settings> | undefined>;
}

export function createEngine(settings: ResolvedSettings, shared: SharedCaches, adapters: Adapters): Engine {
  const id = shared.newId();
  const readers = shared.readers(settings.countTokens)(settings.mediaTokens);
  const { counter } = readers;
  const modelStatus = new ModelStatus();
  const dayOf = createDayOf(settings.timeZone);
  return {
    dayOf,
    ledgerContext: {
      ...(typeof settings.facts === "object" && settings.facts),
      size: ledgerSize(settings),
      count: counter.text,
      memo: counter.memo,
      dayOf,
    },
    settings,
    ...readers,
    writer: createWriter({ ...adapters, settings, counter, modelStatus }),
    modelStatus,
    calibration: new Calibration(),
    readLimit: new ReadLimit(),
    id,
    drafts: new Drafts(shared.drafts, id, settings.summaryTimeout),
    listQueues: new Queues(),
    keyPrefix: keyPrefixOf(settings),
    shared,
    ...adapters,
  };
}

function createWriter(parts: Pick<Engine, "settings" | "counter" | "modelStatus" | "toGenerate">): Writer | undefined {
  const { settings, counter, modelStatus, toGenerate } = parts;
  const { model, summaryContextWindow: contextWindow, summaryTimeout: timeout } = settings;
  const generate = toGenerate(model);
  return generate && new Writer({ generate, model, count: counter.text, contextWindow, timeout, status: modelStatus });
}

/** The writer, and the settings that it works by. A lazy model is loaded first, since only then is its window known. */
export async function loadWriter(engine: Engine): Promise<Pick<Engine, "settings" | "writer">> {
  const loaded = await engine.loadIfLazy(engine.settings.model);
  if (!loaded) return engine;
  const settings = { ...engine.settings, ...loaded };
  return { settings, writer: createWriter({ ...engine, settings }) };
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
