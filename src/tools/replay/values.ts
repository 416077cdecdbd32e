import { mentionsIn } from "../../core/facts/scan.js";
import type { Entry } from "../../core/messages/formats/format.js";
import { occursIn } from "../../core/values/find.js";
import { entryOf, type ReplayTurn } from "./replay.js";

/** An exact value of the conversation, and what became of it. */
export interface TracedValue {
  value: string;
  /** The value with its JSON key, or with the word before its first mention. */
  context: string;
  role: Entry["role"];
  /** The place of that message in the conversation. */
  message: number;
  /** The turn from which the model never saw it again. Absent when it is in the last input. */
  lostAt?: number;
}

function textsOf({ parts }: Entry): string[] {
  return parts.flatMap((part) => (part.type === "reasoning" ? [] : [part.text]));
}

/** The runs of letters and digits, also as they stand after a JSON escape such as `\n`. */
function wordsOf(text: string): string[] {
  return [...(text.match(/[A-Za-z\d]+/g) ?? []), ...(text.match(/(?<=\\[A-Za-z])[A-Za-z\d]+/g) ?? [])];
}

/** Traces every value that the conversation held by its last turn. Those of the system prompt are never at risk. */
export function traceValues(
  messages: readonly object[],
  turns: readonly ReplayTurn[],
  patterns: RegExp[] = [],
): TracedValue[] {
  const entries = messages.slice(0, turns.at(-1)?.at ?? 0).map(entryOf);
  const values = new Map<string, TracedValue>();
  for (const [message, entry] of entries.entries()) {
    if (entry.role === "system") continue;
    for (const { value, label } of textsOf(entry).flatMap((part) => mentionsIn(part, patterns))) {
      const context = `${label} ${value}`.trim();
      if (!values.has(value)) values.set(value, { value, context, role: entry.role, message });
    }
  }

  // Each value is filed under its rarest word, so that a text is searched only for those that it may hold.
  const filed = new Map<string, string[]>();
  for (const value of values.keys()) {
    const [word = ""] = wordsOf(value).sort((a, b) => (filed.get(a)?.length ?? 0) - (filed.get(b)?.length ?? 0));
    if (!filed.get(word)?.push(value)) filed.set(word, [value]);
  }
  const lastSeen = new Map<string, number>();
  for (const [text, turn] of lastSent(entries, turns)) {
    for (const value of [...new Set(["", ...wordsOf(text)])].flatMap((word) => filed.get(word) ?? [])) {
      if (turn > (lastSeen.get(value) ?? 0) && occursIn(text, value)) lastSeen.set(value, turn);
    }
  }

  return [...values.values()].map((traced) => {
    const seen = lastSeen.get(traced.value);
    if (seen === turns.length) return traced;
    return { ...traced, lostAt: seen ? seen + 1 : turns.find(({ at }) => at > traced.message)?.turn };
  });
}

/** Each text that the model received, with the last turn at which it did. */
function lastSent(entries: Entry[], turns: readonly ReplayTurn[]): [string, number][] {
  const own = new Uint32Array(entries.length);
  const other = new Map<object | undefined, number>();
  let beside: object | undefined;
  for (const { turn, input, system } of turns) {
    if (system !== undefined) beside = { role: "system", content: system };
    other.set(beside, turn);
    for (const piece of input) {
      if ("from" in piece) own.fill(turn, piece.from, piece.to);
      else other.set(turns[piece.turn - 1]?.made[piece.slot], turn);
    }
  }
  const sent = (entry: Entry, turn = 0): [string, number] => [textsOf(entry).join("\n"), turn];
  return [
    ...entries.map((entry, place) => sent(entry, own[place])),
    ...[...other].flatMap(([message, turn]) => (message ? [sent(entryOf(message, 0), turn)] : [])),
  ];
}
