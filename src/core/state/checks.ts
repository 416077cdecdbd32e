import { SummarizerError } from "../base/errors.js";
import type { Digest, Saved } from "./checkpoint.js";
import { positionsOf } from "./held.js";
import type { Ledger } from "./ledger.js";
import { count, listOf, number, optional, shape, text } from "./shape.js";

const day = optional(text);
const texts = listOf(text);
const positions = listOf(count);
const repeats = { asked: positions, added: positions, standing: positions };
export const isRepeats = shape(repeats);
const quote = shape({
  message: count,
  sentence: count,
  turn: count,
  speaker: text,
  text,
  day,
  needs: texts,
  later: listOf((link) => Array.isArray(link) && text(link[0]) && number(link[1])),
  worth: number,
  tokens: count,
});
const table = shape({
  name: text,
  columns: texts,
  shared: texts,
  rows: listOf(shape({ cells: texts, mentioned: listOf(count) })),
  total: count,
});
const ledger = shape({
  messages: count,
  turns: count,
  day,
  quotes: Array.isArray,
  lookups: Array.isArray,
  values: Array.isArray,
  pinned: texts,
  notes: Array.isArray,
});
const hasWholeEntries = shape({
  quotes: listOf(quote),
  lookups: listOf(shape({ message: count, day, heading: text, call: text, tables: listOf(table) })),
  values: listOf(shape({ text, label: text, source: text, message: count, worth: number })),
  notes: listOf(shape({ text, day, sources: texts, from: optional(texts) })),
  requests: optional(listOf(shape({ number: count, message: count, speaker: text, text, day, tokens: count }))),
  files: optional(listOf(shape({ tool: text, path: text }))),
});
const digest = shape({
  firstKept: count,
  firstUnread: count,
  hash: text,
  summary: text,
  standIn: optional(text),
  messages: count,
  tokens: count,
  ledger,
  edition: count,
  authorship: optional(shape({ refused: optional(listOf(count)) })),
  held: shape({
    ...repeats,
    stage: text,
    marked: positions,
    steering: optional(positions),
    long: optional(listOf(Array.isArray)),
    days: optional(texts),
  }),
});
const view = shape({
  summary: text,
  facts: text,
  fixedAt: count,
  hash: text,
  clearing: optional(shape({ before: count, spared: texts })),
  listed: optional(shape({ lineKeys: Array.isArray, quotes: texts, lost: texts })),
  corrected: optional(shape({ sentAs: texts })),
  repeats: isRepeats,
});
const proof = optional(shape({ exact: text, outline: text, viewOutline: text, results: Array.isArray }));

const isCheckpoint = shape({ kind: (kind) => kind === "checkpoint", digest, view, proof });
const isDraft = shape({ kind: (kind) => kind === "draft", digest, proof });

export function isSaved(value: unknown): value is Saved {
  if (!isCheckpoint(value) && !isDraft(value)) return false;
  const { firstKept, held } = (value as Saved).digest;
  return positionsOf(held).every((position) => position < firstKept);
}

export function damaged(where: string): SummarizerError {
  return new SummarizerError(
    "invalid_state",
    `${where} is not a state that prepare returned, or it is damaged. Nothing was changed. ` +
      "Restore it as it was (parsed, if you stored it as JSON), or start again from the full history without it.",
  );
}

/** Most turns never look inside a ledger, which is most of a state. So its entries are checked by those that do. */
export function ledgerOf({ ledger }: Digest): Ledger {
  if (hasWholeEntries(ledger)) return ledger;
  throw damaged("The conversation's state");
}
