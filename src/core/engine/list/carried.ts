import { ledgerOfRecord } from "../../facts/read-record.js";
import { defaultFormat } from "../../messages/formats/detect.js";
import { hashText } from "../../messages/hash.js";
import { checkShape, readEntry, tokensOf } from "../../messages/item.js";
import { findAnyRecord } from "../../migrations/record.js";
import { type Checkpoint, type Digest, emptyDigest, summaryOf } from "../../state/checkpoint.js";
import type { MessageList } from "../../state/conversation.js";
import { emptyHeld, noRepeats } from "../../state/held.js";
import { factLines, hashOfRecord, type RecordText, writeRecord } from "../../state/record.js";
import type { Memory } from "../../state/stored.js";
import { compactionLength } from "../assemble.js";
import type { Engine } from "../engine.js";

/** A record of ours that a host carried forward, and the checkpoint in the state that it was written from. */
export interface CarriedRecord {
  record: RecordText;
  origin: Checkpoint | undefined;
  cacheMark?: object | undefined;
}

/** What can show that a record in a user's turn is ours, and not something that a customer typed. */
export interface Sender {
  /** Whose list it is, as far as is known. */
  author: string;
  /** The state that came with it. */
  state?: Memory | undefined;
}

/** How far to look for the end of the results that follow a provider's compaction. */
const LONGEST_LEAD = 100;

interface Unwrapped {
  system: object[];
  body: unknown[];
  carried?: CarriedRecord;
}

/**
 * Splits off the system prompt, and takes out our own record if the host has carried it forward, so that summaries
 * extend one another and never stack.
 */
export function unwrap(messages: readonly unknown[], sender: Sender, engine: Engine): Unwrapped {
  const { settings, counter } = engine;
  const read = (index: number): ReturnType<typeof readEntry> => {
    const message = messages[index];
    checkShape(message, index);
    return readEntry(message, index);
  };
  let start = 0;
  while (start < messages.length && read(start).entry.role === "system") start++;
  const plain = { system: messages.slice(0, start) as object[], body: messages.slice(start) };

  const opensCompacted = start < messages.length && read(start).entry.standing === "compaction";
  const lead = opensCompacted
    ? compactionLength(plain.body.slice(0, LONGEST_LEAD).map((_, at) => read(start + at)))
    : 0;

  for (const side of ["start", "end"] as const) {
    const index = side === "start" ? start + lead : start - 1;
    if (index < 0 || index >= messages.length) continue;
    const { entry, format = defaultFormat } = read(index);
    const part = entry.parts.at(side === "start" ? 0 : -1);
    const record = part?.type === "text" ? findAnyRecord(settings.finalPrompt, part.text, side) : undefined;
    if (!record || entry.role !== (side === "start" ? "user" : "system")) continue;
    const origin = originOf(record, sender.state);
    // A user can type something that looks like a record. It must gain no authority, and lose no text, by that.
    const elevated = side === "start" && settings.summaryRole === "system";
    if (!origin && (elevated || counter.text(record.summary) > settings.maxSummaryTokens)) continue;
    const isReply = (_: unknown, at: number): boolean => read(index + at).entry.role === "assistant";
    const isAnswered = (): boolean => messages.slice(index).some(isReply);
    if (!origin && side === "start" && !isOurs(record, isAnswered, sender, engine)) continue;
    const rest = format.removeText(messages[index] as object, writeRecord(settings.finalPrompt, record), side);
    const kept = rest ? [rest] : [];
    const keepsMark = side === "end" || (rest && readEntry(rest, index).entry.cacheMark);
    const carried = { record, origin, cacheMark: keepsMark ? undefined : entry.cacheMark };
    return side === "start"
      ? { system: plain.system, body: plain.body.toSpliced(lead, 1, ...kept), carried }
      : { system: plain.system.toSpliced(-1, 1, ...kept), body: plain.body, carried };
  }
  return plain;
}

/** The same for a system prompt that is sent beside the messages. */
export function unwrapSystemOption(
  system: string | undefined,
  { state }: Sender,
  { settings: { finalPrompt } }: Engine,
): { systemOption: string | undefined; carried?: CarriedRecord } {
  const record = system && findAnyRecord(finalPrompt, system, "end");
  if (!record) return { systemOption: system };
  const systemOption = system.slice(0, -writeRecord(finalPrompt, record).length).replace(/\n\n$/, "");
  return { systemOption, carried: { record, origin: originOf(record, state) } };
}

/** Notes that a list was given this record, so that it is known if the host carries it forward with no state. */
export function noteRecord({ author }: Sender, record: RecordText | undefined, { shared }: Engine): void {
  if (record?.summary || record?.facts) shared.records.set(keyOf(author, record), true);
}

function keyOf(author: string, record: RecordText): string {
  return hashText(`${author} ${hashOfRecord(record)}`);
}

/**
 * A history that we replace has been through `prepare` before its first reply, and a record that its customer typed was
 * marked as their words then. So one that is unmarked and answered is ours, unless a state says that nothing was summarized.
 */
function isOurs(record: RecordText, isAnswered: () => boolean, { author, state }: Sender, engine: Engine): boolean {
  if (engine.shared.records.get(keyOf(author, record))) return true;
  return engine.settings.outputMessagesKey === "messages" && state?.checkpoints.length !== 0 && isAnswered();
}

/** Whether a list still opens with a record after `unwrap`, because nothing showed it to be ours. */
export function opensWithRecord(list: MessageList, { settings }: Engine): boolean {
  const entry = list.slice(0, Math.min(1, list.length))[0]?.entry;
  const part = entry?.role === "user" ? entry.parts[0] : undefined;
  return part?.type === "text" && findAnyRecord(settings.finalPrompt, part.text, "start") !== undefined;
}

/** Where an edit has left no checkpoint, a summary that a person wrote still holds. It covers none of the messages. */
export function fromEdited({ summary, edition }: NonNullable<Memory["edited"]>, list: MessageList): Checkpoint {
  const hash = list.hash(0);
  const view = { summary, facts: "", fixedAt: 0, hash, repeats: noRepeats() };
  return { kind: "checkpoint", digest: { ...emptyDigest(), summary, edition, messages: 1, hash }, view };
}

function originOf(record: RecordText, state: Memory | undefined): Checkpoint | undefined {
  return state?.checkpoints.findLast(({ digest, view }) => {
    if (view.corrected?.sentAs.includes(hashOfRecord(record))) return true;
    return [view.summary, summaryOf(digest)].some((summary) => summary + view.facts === record.summary + record.facts);
  });
}

/** The checkpoint that a carried record stands for. It covers none of the messages that are left. */
export function inherit(
  { record, origin }: CarriedRecord,
  list: MessageList,
  settingsKey: string,
  engine: Engine,
): Checkpoint {
  const hash = list.hash(0);
  const { standIn: _standIn, ...known } = origin?.digest ?? digestOf(record, engine);
  // What was repeated after the record now opens the list, and must not count twice.
  const { asked, standing, leftOut } = origin?.view.repeats ?? noRepeats();
  const repeated = list.slice(
    0,
    Math.max(0, Math.min(asked.length + standing.length, known.messages - 1, list.length)),
  );
  const digest = {
    ...known,
    summary: origin ? summaryOf(origin.digest) : record.summary,
    messages: known.messages - repeated.length,
    tokens: Math.max(0, known.tokens - tokensOf(repeated)),
    held: { ...emptyHeld(), ...(known.held.hadSource && { hadSource: true }), days: known.held.days },
    firstKept: 0,
    firstUnread: 0,
    hash,
  };
  const view = {
    ...record,
    ...(origin?.view ?? { settingsKey }),
    // A correction has since changed what the host still holds.
    ...(origin?.view.corrected?.rightFor ? {} : record),
    fixedAt: 0,
    hash,
    repeats: { ...noRepeats(), ...(leftOut && { leftOut }) },
  };
  return { kind: "checkpoint", digest, view };
}

function digestOf(record: RecordText, { ledgerContext }: Engine): Digest {
  const ledger = ledgerOfRecord(record, ledgerContext);
  const usesForm = ledger.notes.some(({ isEarlier }) => !isEarlier) && !record.asSent;
  return { ...emptyDigest(), messages: factLines(record.facts).length + 1, ledger, authorship: { usesForm } };
}
