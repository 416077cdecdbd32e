import { type Counter, textsOf } from "../messages/counter.js";
import { hashWithDetails } from "../messages/files.js";
import type { Entry, Format } from "../messages/formats/format.js";
import { addText, canonical, type Hasher, hashText, hexOf, outline, startHash } from "../messages/hash.js";
import { checkShape, type Reading, readEntry } from "../messages/item.js";
import { marksOf, type ResultMark } from "../messages/results.js";
import { sizeOfSnapshot, takeSnapshot } from "../messages/snapshot.js";
import { TermIndex } from "../recall/term-index.js";
import type { MessageList } from "../state/conversation.js";
import { type CachedHistory, filingKeys, HistoryCache } from "./history-cache.js";

/** A reading, with totals over the messages up to and including it. */
interface Row extends Reading {
  /** Where its part of the snapshot ends. */
  end: number;
  bytes: number;
  firstFormat: Format | undefined;
  details: string | undefined;
  /** Those of this message alone. */
  marks: ResultMark[] | undefined;
  hashed: Hashed | undefined;
  outlined: Hashed | undefined;
}

interface Hashed {
  hasher: Hasher;
  hash: string;
}

const UNHASHED = { hashed: undefined, outlined: undefined, details: undefined, marks: undefined };
const HASHED_TEXT = { hashed: canonical, outlined: outline };

interface History extends CachedHistory {
  rows: Row[];
  index: TermIndex;
}

/** `offset` is the place of the first message in the caller's list, for errors. `seed` starts every hash. */
export type ListReader = (messages: unknown[], offset: number, seed: string) => Promise<MessageList>;

const ROW_BYTES = 600;
const EDITED_MESSAGES = 8;
const SAMPLE_CHARACTERS = 100;

/**
 * Most hosts resend the whole history on each turn. The reader remembers recent histories, so that a turn reads,
 * counts, hashes and indexes only what is new. It is only a cache: every message is compared before it is trusted.
 */
export function createListReader(counter: Counter): { readList: ListReader; forgetLists(): void } {
  const cache = new HistoryCache<History>();

  const readList: ListReader = async (messages, offset, seed) => {
    const read = (position: number) => {
      const message = messages[position];
      checkShape(message, position + offset);
      return readEntry(message, position + offset);
    };
    const keys = filingKeys(messages.length, seed, (position) => {
      const { parts } = read(position).entry;
      return parts.map(({ text }) => text.slice(0, SAMPLE_CHARACTERS) + text.length).join();
    });
    const findNew = () => {
      const found = cache.find(messages, keys);
      return { ...found, added: messages.slice(found.same).map((_, step) => read(found.same + step)) };
    };
    const first = findNew();
    const counting = counter.countAhead(first.added.flatMap(({ entry }) => textsOf(entry)));
    if (counting) await counting;
    // While it waited, another call may have added to the cache.
    const { known, same, added } = counting ? findNew() : first;
    const old = known?.rows ?? [];

    // Rows only ever grow in place, so a call that is still working on a shorter list is not disturbed.
    const rows = same === old.length ? old : old.slice(0, same);
    const snapshot = (rows === old ? known?.snapshot : known?.snapshot.slice(0, rows.at(-1)?.end ?? 0)) ?? [];
    for (const [step, { entry, format }] of added.entries()) {
      const tokens = counter.entry(entry);
      const own = takeSnapshot(messages[same + step] as object);
      for (const value of own) snapshot.push(value);
      const last = rows.at(-1);
      const bytes = (last?.bytes ?? 0) + ROW_BYTES + sizeOfSnapshot(own) + sizeOfContents(entry);
      const firstFormat = last?.firstFormat ?? format;
      const end = snapshot.length;
      rows.push({ entry, format, tokens, end, bytes, firstFormat, ...UNHASHED });
    }
    // A change near the end is the same conversation, edited. An earlier one may be another that only opens alike.
    const takesOver = known !== undefined && (rows === old || old.length - same <= Math.min(EDITED_MESSAGES, same / 4));
    const history = {
      id: takesOver ? known.id : cache.newId(),
      rows,
      snapshot,
      index: takesOver ? known.index : new TermIndex(),
    };
    cache.keep(history, keys);

    return {
      length: messages.length,
      format: rows[messages.length - 1]?.firstFormat,
      postings: (terms, before, limit) => {
        const found = history.index.cover(rows, before).find(terms, before, limit);
        cache.keep(history, keys);
        return found;
      },
      slice: (from, to) =>
        rows.slice(from, to).map(({ entry, format, tokens }, step) => {
          return { entry, format, tokens, message: messages[from + step] as object, position: from + step };
        }),
      hash: (count) => hashRows(rows, count, seed, "hashed"),
      outline: (count) => hashRows(rows, count, seed, "outlined"),
      exact(count) {
        const [hash, details] = [hashRows(rows, count, seed, "hashed"), detailsOf(history, count)];
        return details ? hashText(`${hash} ${details}`) : hash;
      },
      marks(count) {
        const all: ResultMark[] = [];
        for (const row of rows.slice(0, count)) {
          row.marks ??= marksOf(row.entry);
          for (const mark of row.marks) all.push(mark);
        }
        return all;
      },
      canCutAt: (position, lengthThen) =>
        position < messages.length
          ? rows[position]?.entry.role !== "tool"
          : position === messages.length && lengthThen === position,
    };
  };
  return { readList, forgetLists: () => cache.clear() };
}

/** The text of attachments is decoded, and so is not in the snapshot. */
function sizeOfContents({ parts }: Entry): number {
  const texts = parts.flatMap((part) => ("contents" in part ? [part.contents, part.rest] : []));
  return texts.reduce((sum, text = "") => sum + text.length * 2, 0);
}

function detailsOf({ rows, snapshot }: History, count: number): string {
  let from = count;
  while (from > 0 && rows[from - 1]?.details === undefined) from--;
  for (const [step, row] of rows.slice(from, count).entries()) {
    const before = rows[from + step - 1];
    row.details = hashWithDetails(before?.details ?? "", row.entry, () => snapshot.slice(before?.end ?? 0, row.end));
  }
  return rows[count - 1]?.details ?? "";
}

function hashRows(rows: Row[], count: number, seed: string, kind: keyof typeof HASHED_TEXT): string {
  const last = rows[count - 1];
  if (!last) return hexOf(startHash(seed));
  if (last[kind]) return last[kind].hash;
  let from = count - 1;
  while (from > 0 && !rows[from - 1]?.[kind]) from--;
  const hasher = rows[from - 1]?.[kind]?.hasher.clone() ?? startHash(seed);
  for (const row of rows.slice(from, count)) addText(hasher, HASHED_TEXT[kind](row.entry));
  last[kind] = { hasher, hash: hexOf(hasher) };
  return last[kind].hash;
}
