import { sleep } from "../../core/base/async.js";
import { Log } from "../../core/base/events.js";
import type { TurnOptions } from "../../core/engine/options.js";
import { createCounter } from "../../core/messages/counter.js";
import type { Entry } from "../../core/messages/formats/format.js";
import { canonical } from "../../core/messages/hash.js";
import { checkShape, readEntry } from "../../core/messages/item.js";
import { findRecord } from "../../core/state/record.js";
import type { Report } from "../../core/state/report.js";
import type { State } from "../../core/state/stored.js";
import type { Summarizer } from "../../core/summarizer.js";

export interface Recording {
  messages: readonly object[];
  /** A system prompt that is sent beside the messages. */
  system?: string;
  tools?: unknown;
}

/** A run of the conversation's own messages, or the message at `slot` in the `made` list of a turn. */
export type Piece = { from: number; to: number } | { turn: number; slot: number };

export interface Summary {
  /** Empty while the record holds only pins. */
  summary: string;
  source: Report["summarySource"];
  facts: string[];
  /** The same as the agent reads them, under their headings and days. */
  factsText: string;
}

/** What a report says of one turn alone. */
type TurnReport = Omit<Report, "summary" | "summarySource" | "facts" | "record" | "waited">;

/** One call to the agent's model. It is plain JSON, and repeats no text that an earlier turn holds. */
export interface ReplayTurn extends TurnReport {
  /** Counted from 1. */
  turn: number;
  /** How many messages the conversation had by then. */
  at: number;
  /** The tokens of its leading messages that the turn before also had, which a cache can serve. Only a replay gives it. */
  repeated?: number;
  /** The time of the last of its messages, or else of the reply. */
  time?: string | undefined;
  /** What the model received, in order. `inputAt` writes it out. */
  input: Piece[];
  /** The messages that were first shortened, joined or written for this turn. */
  made: object[];
  /** Only when it differs from the turn before. */
  record?: Summary;
  /** The system prompt beside the messages, only when it differs from the turn before. */
  system?: string;
}

const LONGEST_BUSY_MILLISECONDS = 15;

export function entryOf(message: unknown, index: number): Entry {
  checkShape(message, index);
  return readEntry(message, index).entry;
}

/** Parts a report into its record, which many turns share, and what belongs to one turn. */
export function splitReport(
  { summary, summarySource: source, facts, record: text = "", waited: _waited, ...report }: Report,
  finalPrompt: string,
): { record: Summary | undefined; report: TurnReport } {
  const factsText = findRecord(finalPrompt, text, "start")?.facts.trim() ?? "";
  const hasRecord = summary !== undefined || facts.length > 0;
  return { record: hasRecord ? { summary: summary ?? "", source, facts, factsText } : undefined, report };
}

/** The length of the conversation at each call to the model. Assistant items in a row are one reply. */
export function turnPoints(messages: readonly object[]): number[] {
  const points: number[] = [];
  let awaitsReply = false;
  for (const [index, message] of messages.entries()) {
    const { role } = entryOf(message, index);
    if (role === "assistant" && awaitsReply) points.push(index);
    if (role !== "system") awaitsReply = role !== "assistant";
  }
  return awaitsReply ? [...points, messages.length] : points;
}

/** A message, read and counted. */
interface Sized {
  entry: Entry;
  tokens: number;
}

/**
 * The tokens at the end of an input that the next one does not repeat. A cache mark that moved is no change. Thinking
 * that was removed is one, and shows in the size.
 */
function tokensNotRepeated(input: readonly Sized[], next: readonly Sized[]): number {
  const changed = input.findIndex((one, at) => {
    const other = next[at];
    return one !== other && !(one.tokens === other?.tokens && canonical(one.entry) === canonical(other.entry));
  });
  return changed < 0 ? 0 : input.slice(changed).reduce((sum, { tokens }) => sum + tokens, 0);
}

/** Plays a conversation through a summarizer, as an agent would have: one `prepare` before each reply. */
export async function* replay(
  summarizer: Summarizer,
  { messages, system, tools }: Recording,
  { signal, onEvent }: Pick<TurnOptions, "signal" | "onEvent"> = {},
): AsyncGenerator<ReplayTurn> {
  // The whole history is counted here, since a replaced one has lost its old thinking before `prepare` sees it.
  const counter = createCounter(summarizer.settings.countTokens, summarizer.settings.mediaTokens);
  const sizes = new WeakMap<object, Sized>();
  function sized(message: object, index: number): Sized {
    const known = sizes.get(message);
    if (known) return known;
    const entry = entryOf(message, index);
    const read = { entry, tokens: counter.entry(entry) };
    sizes.set(message, read);
    return read;
  }
  const beside = (content?: string): Sized[] => (content === undefined ? [] : [sized({ role: "system", content }, 0)]);
  let tokensBefore = beside(system)[0]?.tokens ?? 0;
  let previous = { input: [] as Sized[], tokens: 0 };
  const places = new Map<object, number>();
  let known = new Map<string, Piece>();
  let history: object[] = [];
  let state: State | undefined;
  let last: { at: number; record?: string; system?: string } = { at: 0 };
  let rested = Date.now();
  // A report holds a background summary's calls only once it is used. One that never is has been paid for all the same,
  // so the last turn is given all that was heard and that no earlier turn reported.
  const log = new Log(onEvent);
  const unreported = log.usage;
  const listen = log.emit.bind(log);

  const points = turnPoints(messages);
  for (const [index, at] of points.entries()) {
    const fresh = messages.slice(last.at, at);
    for (const [step, message] of fresh.entries()) {
      places.set(message, last.at + step);
      tokensBefore += sized(message, last.at + step).tokens;
    }
    const prepared = await summarizer.prepare(history.concat(fresh), { state, system, tools, signal, onEvent: listen });
    ({ history, state } = prepared);

    const turn = index + 1;
    const input: Piece[] = [];
    const made: object[] = [];
    const sent = new Map<string, Piece>();
    for (const message of prepared.messages) {
      const open = input.at(-1);
      const from = places.get(message);
      if (open && "to" in open && open.to < at && messages[open.to] === message) open.to++;
      else if (from !== undefined) input.push({ from, to: from + 1 });
      else {
        const key = JSON.stringify(message);
        const piece = known.get(key) ?? { turn, slot: made.push(message) - 1 };
        sent.set(key, piece);
        input.push(piece);
      }
    }
    known = sent;

    const { record, report } = splitReport(prepared.report, summarizer.settings.finalPrompt);
    const received = [...beside(prepared.system), ...prepared.messages.map(sized)];
    const repeated = Math.max(0, previous.tokens - tokensNotRepeated(previous.input, received));
    previous = { input: received, tokens: report.tokensAfter };
    const [asked, replied] = messages.slice(at - 1, at + 1).map((message, step) => sized(message, at - 1 + step));
    const time = asked?.entry.time ?? replied?.entry.time;
    const now = { at, record: JSON.stringify(record), system: prepared.system };
    const isLast = turn === points.length;
    if (isLast) await summarizer.idle();
    yield {
      turn,
      at,
      ...report,
      usage: isLast && unreported.calls > report.usage.calls ? { ...unreported } : report.usage,
      tokensBefore,
      repeated,
      ...(time && { time }),
      input,
      made,
      ...(record && now.record !== last.record && { record }),
      ...(now.system !== last.system && { system: now.system }),
    };
    last = now;
    for (const key of ["calls", "inputTokens", "outputTokens"] as const) unreported[key] -= report.usage[key];

    // A background summary is given the time that a real reply would take, so that every run is the same.
    await summarizer.idle();
    if (Date.now() - rested > LONGEST_BUSY_MILLISECONDS) {
      await sleep(0, signal);
      rested = Date.now();
    }
  }
}
