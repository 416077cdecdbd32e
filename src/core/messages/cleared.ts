// A large tool result or argument as one line, with a reference by which the recall tool reads it again.

import { isFields } from "../base/fields.js";
import { remembering } from "../base/remembering.js";
import { sliceWhole } from "./clip.js";
import type { Counter } from "./counter.js";
import { edgesOf } from "./edges.js";
import { type Call, groupExchanges, type Pairing, pairCalls } from "./exchanges.js";
import type { Part } from "./formats/format.js";
import { hashText } from "./hash.js";
import { type Item, rewrite } from "./item.js";

/** In characters. A shorter text is hardly longer than its line. */
export const LEAST_CLEARED = 300;
/** An argument up to this long stays in a call that is cleared: a path, a query, a number. */
const LONGEST_KEPT = 160;
const LONGEST_SUBJECT = 80;

/** The message's position is only a hint: a framework may show its tools a list that is not quite the model's. */
export function referenceOf(part: Part, position: number): string {
  return `cleared:${position}-${fingerprintOf(part)}`;
}

export const fingerprintOf = remembering(
  (part: Part) => hashText(`${part.type} ${wholeTextOf(part)}`).slice(0, 5),
  new WeakMap(),
);

export function wholeTextOf(part: Part): string {
  return (part.type === "media" && part.contents) || part.text;
}

/** Which results and arguments are sent as lines: all before a position, but for those that `spared` names by `keyOf`. */
export interface Clearing {
  before: number;
  spared: string[];
}

export function keyOf({ position, entry }: Item, part: Part): string {
  return `${position}.${entry.parts.indexOf(part)}`;
}

/** A message that has nothing to clear stays the same object. */
export function clearItems(items: Item[], { before, spared }: Clearing, counter: Counter): Item[] {
  if ((items[0]?.position ?? before) >= before) return items;
  const stays = new Set(spared);
  return groupExchanges(items).flatMap((exchange) => {
    if ((exchange[0] as Item).position >= before) return exchange;
    const pairing = pairCalls(exchange);
    return exchange.map((item) => {
      const lines = linesOf(item, pairing, stays);
      if (!lines.some(Boolean)) return item;
      // An edit is shown the same parts as a reading was, in the same order.
      let next = 0;
      return rewrite(item, counter, (format, message) => format.edit(message, () => lines[next++])) ?? item;
    });
  });
}

/** For each part of a message, the line that can stand for it. */
export function linesOf(item: Item, pairing: Pairing, spared?: Set<string>): (string | undefined)[] {
  const { role, parts, standing, approvals, citable } = item.entry;
  // The provider reads these itself, or later messages point into them.
  if (standing || approvals || citable || (role === "assistant" && parts.some(({ type }) => type === "result")))
    return [];
  return parts.map((part) => (spared?.has(keyOf(item, part)) ? undefined : lineFor(part, item, pairing)));
}

function lineFor(part: Part, { entry, position }: Item, pairing: Pairing): string | undefined {
  if (part.type === "media" && entry.role === "tool") {
    const what = [part.kind, part.text].filter(Boolean).join(" ");
    return `[Cleared to save room: ${what}${part.contents ? `. Reference ${referenceOf(part, position)}` : ""}]`;
  }
  if (part.text.length < LEAST_CLEARED) return undefined;
  if (part.type === "call") return pairing.unanswered.has(part) ? undefined : clearedArguments(part, position);
  if (part.type !== "result" || part.status === "running" || part.status === "denied") return undefined;
  const call = pairing.calls.get(part);
  const what = [
    part.status === "failed" ? "the error of" : "the result of",
    part.name ?? call?.name ?? "a tool",
    subjectOf(call),
  ];
  return `[Cleared to save room: ${what.filter(Boolean).join(" ")}, ${part.text.length} characters: ${edgesOfResult(part)}. Reference ${referenceOf(part, position)}]`;
}

/** Every turn writes the lines of all the cleared results again. */
const edgesOfResult = remembering((part: Part) => edgesOf(part.text), new WeakMap());

export function argumentsOf(call: Call | undefined): [string, unknown][] | undefined {
  try {
    const parsed: unknown = JSON.parse(call?.text ?? "");
    return isFields(parsed) ? Object.entries(parsed) : undefined;
  } catch {
    return undefined;
  }
}

/** Its first argument that is a text, such as a path or a command. */
function subjectOf(call: Call | undefined): string | undefined {
  const text = argumentsOf(call)?.find(([, value]) => typeof value === "string")?.[1] as string | undefined;
  const line = text?.slice(0, 2 * LONGEST_SUBJECT).replace(/\s+/g, " ");
  return line && line.length > LONGEST_SUBJECT ? `${sliceWhole(line, 0, LONGEST_SUBJECT)}…` : line;
}

/** Large arguments go with their keys. A note in their place would teach the model to write notes into files. */
function clearedArguments(call: Call, position: number): string | undefined {
  const size = `${call.text.length} characters. Reference ${referenceOf(call, position)}`;
  const all = argumentsOf(call);
  if (!all) return JSON.stringify({ _cleared: `The input, ${size}` });
  const isLarge = ([, value]: [string, unknown]): boolean => JSON.stringify(value).length > LONGEST_KEPT;
  const [kept, gone] = [all.filter((one) => !isLarge(one)), all.filter(isLarge)];
  if (gone.length === 0) return undefined;
  const start = kept.length === 0 ? subjectOf(call) : undefined;
  const names = gone.map(([key]) => key).join(", ") + (start ? ` (${start})` : "");
  return JSON.stringify({ ...Object.fromEntries(kept), _cleared: `${names}, ${size}` });
}
