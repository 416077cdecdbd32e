// What is known of a whole conversation, up to its last message. Nothing is saved, so the agent's window stays as it is.
import { Log, type Warning } from "../base/events.js";
import { isText, type Rules } from "../base/options.js";
import { planBudget } from "../plan/budget.js";
import { BRIEF_FACTS } from "../plan/shares.js";
import { listFacts } from "../plan/view.js";
import { type Digest, emptyDigest, endOf, hasBacklog } from "../state/checkpoint.js";
import type { Conversation } from "../state/conversation.js";
import { factLines, HEADINGS, NO_DAY } from "../state/record.js";
import type { Engine } from "./engine.js";
import { TURN_RULES, type TurnOptions } from "./options.js";
import { extendDigest, type Work } from "./summarize.js";

export interface BriefOptions extends Pick<TurnOptions, "signal" | "onEvent"> {
  /** What to give most room to. */
  focus?: string;
}

export interface Brief {
  /** The summary, and then the notes under their days. */
  text: string;
  summary: string;
  /** A line to an item, as in `report.facts`. */
  notes: string[];
  warnings: Warning[];
}

export const BRIEF_RULES: Rules<keyof BriefOptions> = {
  focus: isText,
  signal: TURN_RULES.signal,
  onEvent: TURN_RULES.onEvent,
};

export interface Told {
  digest: Digest;
  /** Its own facts as a record would list them, without those of earlier conversations. */
  facts: string;
}

export type Telling = Omit<Work, "budget" | "spent"> & {
  /** The model reads only the messages from here on. Quotes stand for the others. */
  readFrom?: number;
};

export async function brief(engine: Engine, conversation: Conversation, options: BriefOptions): Promise<Brief> {
  const { focus, signal, onEvent } = options;
  signal?.throwIfAborted();
  const log = new Log(engine.settings.onEvent, onEvent);
  // The model must not tell of other conversations here.
  const start = withOwnNotes(conversation.checkpoint?.digest ?? emptyDigest());
  const { digest, facts } = await tell(start, { engine, conversation, log, signal, focus, isBrief: true });
  const { summary } = digest;
  if (hasBacklog(digest)) log.warn("stand_in", "The summary model did not read the last messages, so quotes stand in.");
  return {
    text: withoutEnglish(summary + facts).trim(),
    summary,
    notes: factLines(facts),
    warnings: log.warnings,
  };
}

/** Reads on from a digest to the last message. */
export async function tell(start: Digest, telling: Telling): Promise<Told> {
  const { engine, conversation, readFrom = 0 } = telling;
  const { settings, counter } = engine;
  const usual = planBudget(settings, counter, { systemTokens: 0, tools: undefined, replyTokens: 0, scale: 1 });
  const room = Math.floor(usual.facts * BRIEF_FACTS);
  const work = { ...telling, budget: { ...usual, facts: room, factsWithoutTools: room }, spent: [], isAside: true };
  const withoutModel: Engine = { ...engine, settings: { ...settings, model: "extractive" }, writer: undefined };

  let digest = start;
  for (const [end, reader] of [[readFrom, withoutModel] as const, [conversation.length, engine] as const]) {
    const cut = { firstKept: Math.max(end, endOf(digest)), readUpTo: Math.max(end, endOf(digest)) };
    if (end <= digest.firstUnread) continue;
    const next = await extendDigest(digest, cut, { ...work, engine: reader });
    digest = reader.writer || !engine.writer ? next : { ...next, summary: digest.summary };
  }
  const shown = { ...withOwnNotes(digest), firstKept: endOf(digest) };
  const context = { ...engine, conversation, budget: work.budget };
  return {
    digest,
    facts: listFacts(shown, { summary: telling.isBrief ? digest.summary : "", items: [] }, room, context).text,
  };
}

function withOwnNotes(digest: Digest): Digest {
  const notes = digest.ledger.notes.filter(({ isEarlier }) => !isEarlier);
  return { ...digest, ledger: { ...digest.ledger, notes } };
}

/** The record's headings and weekdays are for the agent. */
function withoutEnglish(facts: string): string {
  const { pins: _pins, ...headings } = HEADINGS;
  const bare = Object.values(headings).reduce((text, heading) => text.replace(heading, "\n\n"), facts);
  return bare.replace(/^\w{3} (?=\d{4}-\d\d-\d\d$)/gm, "").replaceAll(`\n${NO_DAY}\n`, "\n\n");
}
