import { runNow, type Steps } from "../base/steps.js";
import { LARGE_TEXT, MEMO_CHARACTERS, type TextMemo } from "../base/text-memo.js";
import { largeTextsOf } from "../messages/counter.js";
import type { Reading } from "../messages/item.js";
import { nextSentence } from "../messages/sentences.js";
import { maskSecrets, withoutSecrets } from "../secrets/mask.js";
import { type Table, tablesOf } from "../tables/read.js";
import { isIdentifier, type Mention, mentionsInProse, rowReader } from "./mentions.js";

/** All that code finds in a text. */
export interface Scan {
  /** Absent unless the text is JSON or CSV. */
  tables: Table[] | undefined;
  /** The same without secrets. */
  safeTables: Table[] | undefined;
  /** Its values, without secrets. */
  mentions: Mention[];
}

const ROWS_A_STEP = 200;

export function scan(text: string, patterns: RegExp[], memo: TextMemo): Scan {
  return memo.run(text, nameOf(patterns), scanning(text, patterns));
}

/** The values in any text, without secrets. */
export function mentionsIn(text: string, patterns: RegExp[] = []): Mention[] {
  return runNow(scanning(text, patterns)).mentions;
}

export async function scanAhead(text: string, patterns: RegExp[], memo: TextMemo): Promise<void> {
  await memo.runAhead(text, nameOf(patterns), scanning(text, patterns));
  if (patterns.length === 0) await memo.runAhead(text, "identifiers", ranking(text, memo));
}

/** A text's identifiers, each once. Those under a rare label go first: one among a thousand says less. */
export function identifiersIn(text: string, memo: TextMemo): Steps<Mention[]> {
  return memo.remember(text, "identifiers", ranking(text, memo));
}

function* ranking(text: string, memo: TextMemo): Steps<Mention[]> {
  const distinct = new Map<string, Mention>();
  const uses = new Map<string, number>();
  for (const mention of scan(text, [], memo).mentions) {
    if (!isIdentifier(mention) || distinct.has(mention.value)) continue;
    distinct.set(mention.value, mention);
    uses.set(mention.label, (uses.get(mention.label) ?? 0) + 1);
  }
  yield;
  return [...distinct.values()].sort((a, b) => (uses.get(a.label) ?? 0) - (uses.get(b.label) ?? 0));
}

/** Scans the newest large texts of these messages, as many as the memo can hold beside what is made of them. */
export async function scanMessagesAhead(items: Reading[], patterns: RegExp[], memo: TextMemo): Promise<void> {
  let room = MEMO_CHARACTERS / 2;
  for (const text of items.flatMap(({ entry }) => largeTextsOf(entry)).reverse()) {
    await scanAhead(text, patterns, memo);
    room -= text.length;
    if (room <= 0) return;
  }
}

function nameOf(patterns: RegExp[]): string {
  return `scan ${patterns.join(" ")}`;
}

function* scanning(text: string, patterns: RegExp[]): Steps<Scan> {
  const tables = yield* tablesOf(text);
  if (!tables) return { tables, safeTables: undefined, mentions: yield* scanningProse(text, patterns) };
  const safeTables: Table[] = [];
  const mentions: Mention[][] = [];
  for (const table of tables) {
    const safe = withoutSecrets({ ...table, rows: [] });
    const inRow = rowReader(safe, patterns);
    for (let from = 0; from < table.rows.length; from += ROWS_A_STEP) {
      const { rows } = withoutSecrets({ ...table, rows: table.rows.slice(from, from + ROWS_A_STEP) });
      safe.rows.push(...rows);
      mentions.push(rows.flatMap(inRow));
      yield;
    }
    safeTables.push(safe);
  }
  return { tables, safeTables, mentions: mentions.flat() };
}

function* scanningProse(given: string, patterns: RegExp[]): Steps<Mention[]> {
  if (given.length < LARGE_TEXT) return mentionsInProse(given, patterns);
  // A secret may span lines, so it goes before the text is divided.
  const text = maskSecrets(given);
  const mentions: Mention[][] = [];
  for (let from = 0; from < text.length; ) {
    yield;
    // No value, and no word that says what it is, spans the end of a sentence or a line. "ref. 4812" has no such end.
    let to = nextSentence(text, from + LARGE_TEXT);
    while (/^ \P{Lu}/u.test(text.slice(to - 1, to + 1))) to = nextSentence(text, to);
    mentions.push(mentionsInProse(text.slice(from, to), patterns));
    from = to;
  }
  return mentions.flat();
}
