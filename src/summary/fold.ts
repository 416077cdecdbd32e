import { type Checkpoint, summaryOf } from "../checkpoint.js";
import type { Conversation } from "../conversation.js";
import type { Engine } from "../engine.js";
import { collectFacts } from "../facts/collect.js";
import { mergeFacts } from "../facts/ledger.js";
import { type Item, textOf, tokensOf } from "../history/item.js";
import type { Budget } from "../window/budget.js";
import { hasNote, isRequest } from "../window/exchanges.js";
import type { Task } from "./caller.js";
import { extendSummary } from "./extend.js";
import { pickSentences, type Source } from "./extractive.js";

export interface Fold extends Task {
  engine: Engine;
  conversation: Conversation;
  budget: Budget;
  focus?: string | undefined;
  background?: boolean;
}

/** More facts are remembered than shown, since which of them matter changes with the conversation. */
const LEAST_LEDGER = 200;

/** Moves the cut to `covers`: the only step that calls a model. It changes nothing, and returns the next checkpoint. */
export async function fold(base: Checkpoint, covers: number, work: Fold): Promise<Checkpoint> {
  const { engine, conversation, budget, log, background = false } = work;
  const { settings, counter, writer } = engine;
  const resting = writer?.resting && settings.onModelError === "fallback";
  const unread = await conversation.read([[resting ? base.covers : base.read, covers]]);
  const leaving = unread.filter(({ position }) => position >= base.covers);
  const messages = base.messages + leaving.length;
  const fresh = settings.facts
    ? collectFacts(leaving, base.messages, settings.facts === true ? {} : settings.facts)
    : [];
  const { facts, dropped } = mergeFacts(
    base.facts,
    fresh,
    messages,
    Math.max(LEAST_LEDGER, Math.floor(budget.facts / 3)),
  );
  log.emit({ type: "start", messages: unread.length, background });

  let { summary, read } = base;
  let standIn: string | undefined;
  if (!writer) {
    summary = pickSentences([{ label: "", text: summary }, ...sourcesOf(unread)], budget.summary, counter.text);
    read = covers;
  } else if (!resting) {
    const extended = await extendSummary(summary, unread, {
      ...work,
      settings,
      counter,
      writer,
      limit: budget.summary,
    });
    summary = extended.summary;
    read += extended.read;
  }
  if (read < covers) {
    const sources = sourcesOf(leaving.filter(({ position }) => position >= read));
    const free = budget.summary - counter.text(summary) - 2;
    standIn = free > 0 ? pickSentences([{ label: "", text: base.standIn ?? "" }, ...sources], free, counter.text) : "";
  }

  const request = leaving.findLast(isRequest)?.position ?? base.request;
  const note = leaving.findLast(hasNote)?.position ?? base.note;
  const checkpoint: Checkpoint = {
    covers,
    hash: conversation.hash(covers),
    read,
    summary,
    ...(standIn && { standIn }),
    source: writer ? "model" : "extractive",
    messages,
    tokens: base.tokens + tokensOf(leaving),
    facts,
    forgotten: base.forgotten + dropped,
    ...(request !== undefined && { request }),
    ...(note !== undefined && note > (request ?? -1) && { note }),
    ...(base.forced && { forced: true }),
  };
  if (read === covers || leaving.length > 0) log.emit({ type: "summary", summary: summaryOf(checkpoint), background });
  return checkpoint;
}

function sourcesOf(items: Item[]): Source[] {
  return items.map(({ entry }) => ({
    label: entry.role === "assistant" ? "Assistant: " : "User: ",
    text: textOf(entry),
  }));
}
