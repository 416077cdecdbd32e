import type { Steps } from "../base/steps.js";
import type { TextMemo } from "../base/text-memo.js";
import type { DayOf } from "../base/time.js";
import type { CountTokens } from "../messages/counter.js";
import type { Call, Pairing } from "../messages/exchanges.js";
import type { Part } from "../messages/formats/format.js";
import { daysOf, type Item, textOf } from "../messages/item.js";
import { pairExchanges } from "../messages/outcomes.js";
import { splitHostTags, spokenText } from "../messages/user-words.js";
import { followsSecret, labelOfAnswer, readSafely, SECRET_RUN } from "../secrets/answers.js";
import { holdsMask, maskForTool, maskSecrets, namesSecret, withoutTexts } from "../secrets/mask.js";
import type { Ledger, UsedFile } from "../state/ledger.js";
import { holdsRecord } from "../state/record.js";
import type { FactOptions } from "../state/settings.js";
import { addFiles, filesOf } from "./files.js";
import { LedgerBuilder, type LedgerSize, LONGEST_MESSAGE } from "./ledger-builder.js";
import { readResult } from "./lookups.js";
import { type Mention, mentionsInProse } from "./mentions.js";
import { type Arrival, addRequests } from "./requests.js";
import { type Scan, scan } from "./scan.js";
import { VALUE_WORTH } from "./value-list.js";
import { speakerOf } from "./write-quotes.js";

export interface LedgerContext extends FactOptions {
  size: LedgerSize;
  count: CountTokens;
  memo: TextMemo;
  dayOf: DayOf;
}

/** Messages are added this many at a time, with a trim between, so that time grows in proportion to a long backlog. */
const BATCH = 400;
/** A shorter id may equal a real argument by chance. */
const LEAST_CALL_ID = 8;

interface Surroundings {
  /** The few messages that the new ones follow, and the earlier messages with the calls that they answer. */
  before: Item[];
  earlierCalls: Item[];
  /** Whether a message needs no quotes. */
  isNoted(item: Item): boolean;
}

/** The ledger with these messages added. */
export function* extendLedger(
  base: Ledger,
  items: Item[],
  { before, earlierCalls, isNoted }: Surroundings,
  context: LedgerContext,
): Steps<Ledger> {
  const builder = new LedgerBuilder(base, context);
  const days = daysOf(items, context.dayOf, base.day);
  let added = 0;
  let settled = 0;
  const arrivals: Arrival[] = [];
  const files: UsedFile[] = [];
  const { size, count } = context;
  const { secrets } = readSafely(before, []);
  for (const { exchange, pairing } of pairExchanges(items, earlierCalls)) {
    if (pairing && size.files > 0) files.push(...filesIn(pairing));
    for (const item of exchange) {
      const day = days[added];
      const previous = [...before, ...items.slice(Math.max(0, added - SECRET_RUN), added)].slice(-SECRET_RUN);
      builder.nextMessage(day);
      addParts(builder, item, pairing, context);
      addText(builder, item, { previous, isNoted: isNoted(item), secrets }, context);
      added++;
      if (size.requestTokens > 0) arrivals.push({ item, previous, day, message: base.messages + added });
      yield;
    }
    if (added - settled < BATCH) continue;
    yield* builder.settle();
    settled = added;
  }
  const ledger = yield* builder.settle();
  if (size.requestTokens === 0) {
    // Without the newer ones, the user's old messages would mislead.
    const { requests: _requests, files: _files, ...rest } = ledger;
    return rest;
  }
  return {
    ...ledger,
    requests: addRequests(base.requests ?? [], arrivals, size.requestTokens, count),
    files: addFiles(base.files ?? [], files, size.files),
  };
}

function filesIn({ calls }: Pairing): UsedFile[] {
  return [...calls].flatMap(([result, call]) => filesOf(call, result.type === "result" ? result.status : undefined));
}

function addParts(
  builder: LedgerBuilder,
  item: Item,
  pairing: Pairing | undefined,
  { patterns = [], pin, memo }: LedgerContext,
): void {
  const scanText = (text: string): Scan => scan(text, patterns, memo);
  const { entry } = item;
  const speaker = speakerOf(entry);
  const text = textOf(entry);
  const pinnable = pin && (text || entry.parts.find(({ type }) => type === "result")?.text);
  if (pinnable && pin({ role: entry.role, text: pinnable }))
    builder.addPinned(`${entry.role === "tool" ? "tool" : speaker}: ${pinnable}`);

  for (const part of entry.parts) {
    if (part.type === "call") {
      const input = inputOf(part);
      builder.addArguments(part.name, input, scanText(maskForTool(part.name, input)).mentions);
    } else if (part.type === "media") builder.addValues(attachmentsOf(part), entry.role === "tool" ? "tool" : speaker);
    else if (part.type === "other") builder.addValues(scanText(part.text).mentions, speaker, VALUE_WORTH.other);
    else if (part.type === "result") {
      const call = pairing?.calls.get(part);
      const use = {
        name: part.name ?? call?.name ?? "tool",
        input: call ? inputOf(call) : "",
        output: part.text,
        status: part.status,
      };
      builder.addResult(use.name, readResult(use, patterns, scanText));
    }
  }
}

/** n8n's agent writes a call's own id among its arguments, where it would pass for a value and make each call a new one. */
function inputOf({ text, id = "" }: Call): string {
  return id.length < LEAST_CALL_ID ? text : text.replace(`,"id":"${id}"}`, "}").replace(`{"id":"${id}"}`, "{}");
}

/** `secrets` gathers those that have been said, since a later message may repeat one. */
function addText(
  builder: LedgerBuilder,
  item: Item,
  { previous, isNoted, secrets }: { previous: Item[]; isNoted: boolean; secrets: string[] },
  { patterns = [], memo }: LedgerContext,
): void {
  const { entry } = item;
  const speaker = speakerOf(entry);
  const whole = textOf(entry);
  const mentionsIn = (text: string): Mention[] => scan(text, patterns, memo).mentions;
  // A host may append our own record as a message. It is no speaker's words.
  if (entry.role === "system" || holdsRecord(whole)) {
    builder.addValues(mentionsIn(whole), speaker);
    return;
  }
  const spoken = spokenText(entry);
  const text = withoutTexts(spoken, secrets);
  if (entry.role !== "assistant" && spoken !== whole) {
    const attached = text ? splitHostTags(whole).blocks.join("\n") : whole;
    builder.addValues(mentionsIn(attached), "attached", VALUE_WORTH.result);
  }
  if (!text) return;

  const isSecret = followsSecret(item, previous);
  if (entry.role === "user" && (isSecret || namesSecret(text))) secrets.push(...readSafely([item], previous).secrets);
  const isQuoted = !isNoted && !isSecret && text.length <= LONGEST_MESSAGE;
  if (isQuoted) builder.addSaid(speaker, text);
  else if (isNoted) builder.skipTurn();
  else builder.addUnquotable(speaker);
  if (isSecret) return;
  if (!isQuoted) builder.addUnquoted(speaker, text, mentionsIn(text));
  const label = labelOfAnswer(item, previous.at(-1));
  if (label) builder.addValues(mentionsInProse(label + text, patterns), speaker);
}

function attachmentsOf({ kind, text, address }: Part & { type: "media" }): Mention[] {
  // A signed URL is a key. Without its query it still says which file is meant.
  const url =
    address && holdsMask(maskSecrets(address)) ? address.replace(/\/\/[^/]*@/, "//").replace(/\?.*/s, "") : address;
  const values = [text.slice(0, 200), url].flatMap((value) => value?.replace(/\s+/g, " ") || []);
  return values.map((value) => ({ kind: "link", value, label: kind }));
}
