import type { Fields } from "../base/fields.js";
import { emptyHeld, noRepeats } from "../state/held.js";
import { emptyLedger } from "../state/ledger.js";
import { count, listOf, number, optional, shape, text } from "../state/shape.js";
import { VALUES_1 } from "./record.js";

/** A value, with its JSON key or the words around it. `loose` marks an amount or a date. */
interface Fact {
  value: string;
  text: string;
  key?: string;
  row?: string;
  source: string;
  at: number;
  score: number;
  loose?: boolean;
}

/** A checkpoint as format version 1 stores it. A draft is stored without `view`. */
interface StoredV1 {
  covers: number;
  hash: string;
  read: number;
  summary: string;
  standIn?: string;
  source: "model" | "extractive";
  messages: number;
  tokens: number;
  facts: Fact[];
  forgotten: number;
  request?: number;
  note?: number;
  forced?: boolean;
  view?: {
    summary: string;
    facts: string;
    omitted: number;
    carries: boolean;
    since: number;
    hash: string;
    shape: string;
  };
}

const hasFields = shape({
  covers: count,
  read: count,
  messages: count,
  tokens: count,
  forgotten: count,
  request: optional(count),
  note: optional(count),
  hash: text,
  summary: text,
  standIn: optional(text),
  facts: listOf(shape({ value: text, text, source: text, at: count, score: number })),
  view: optional(shape({ summary: text, facts: text, since: count, hash: text, omitted: count })),
});

/** A state that is damaged stays as it is, and is refused. */
export function fromVersion1(state: Fields): Fields {
  const { checkpoints } = state;
  if (!Array.isArray(checkpoints) || !checkpoints.every(isStoredV1)) return state;
  return { ...state, version: 2, checkpoints: checkpoints.map(readV1) };
}

function isStoredV1(value: unknown): value is StoredV1 {
  if (!hasFields(value)) return false;
  const { covers, request = -1, note = -1 } = value as StoredV1;
  return Math.max(request, note) < covers;
}

/** As format 2 held it. */
function readV1({ covers, read, request, note, view, facts, forgotten, ...same }: StoredV1): Fields {
  const ledger = { ...ledgerOf(facts), ...(forgotten > 0 && { overflowed: true }) };
  const repeats = {
    asked: request === undefined ? [] : [request],
    added: note === undefined ? [] : [note],
    standing: [],
  };
  const digest = {
    ...same,
    firstKept: covers,
    firstUnread: read,
    held: { ...emptyHeld(), ...repeats },
    ledger,
    edition: 0,
  };
  if (!view) return { kind: "draft", digest };
  const { since, shape: settingsKey, carries, ...shown } = view;
  const record = { facts: view.facts && VALUES_1 + view.facts, version: 1 as const };
  return {
    kind: "checkpoint",
    digest,
    view: { ...shown, ...record, fixedAt: since, settingsKey, repeats: carries ? repeats : noRepeats() },
  };
}

function ledgerOf(facts: Fact[]): Fields {
  const ledger = emptyLedger();
  const fragments = new Set<string>();
  for (const { value, text, key, row, source, score, loose } of facts) {
    if (source === "pinned") {
      ledger.pinned.push(text);
      continue;
    }
    if (!loose)
      ledger.values.push({ text: value, label: key ?? "", source, message: 0, worth: Math.min(8, score / 3) });
    if (!loose && text === value) continue;
    const fragment = `${source}: ${[loose && row && `(${row})`, key, text].filter(Boolean).join(" ")}`;
    fragments.add(fragment);
  }
  return { ...ledger, fragments: Array.from(fragments, (text) => ({ text })) };
}
