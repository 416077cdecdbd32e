// What a person means by a text that they ask to remove.
import { SummarizerError } from "../base/errors.js";
import { withoutTexts } from "../secrets/mask.js";
import type { Checkpoint } from "../state/checkpoint.js";
import { ledgerOf } from "../state/checks.js";
import { emptyLedger, type Ledger } from "../state/ledger.js";
import { factLines } from "../state/record.js";
import { occursIn } from "../values/find.js";
import { isIdentifier, mentionsInProse } from "./mentions.js";
import { forNextTime, keyIn, removalKey, STRUCK, textsOf } from "./remove.js";
import { readQuotes } from "./write-quotes.js";

export interface Named {
  keys: string[];
  /** Where it is only a part of a note: that part. */
  part?: string;
}

/** It may be a line of the record, a value, the sentence behind a note, or any other part of one text. */
export function keysOf(given: string, checkpoint: Checkpoint | undefined, removed: string[]): Named {
  const line = given.trim();
  const key = removalKey(line);
  const ledger = checkpoint ? ledgerOf(checkpoint.digest) : emptyLedger();
  const texts = textsOf(ledger);
  const values = mentionsInProse(line, []);
  const holding = [...new Set(texts.filter((text) => occursIn(text, line)))];
  const isValue = values[0]?.value === line || ledger.values.some(({ text }) => text === line);
  if ((isValue && holding.length > 0) || removed.includes(key)) {
    const sources = ledger.notes.flatMap(({ text, sources }) => (holding.includes(text) ? sources : []));
    return { keys: [key, ...(values[0]?.kind === "amount" ? sources.map((source) => keyIn(source, line)) : [])] };
  }

  const said = readQuotes([`- ${line}`]).said.map(({ text }) => text);
  const whole = texts.filter((text) => text === line || said.some((one) => occursIn(one, text)));
  const shown = checkpoint?.view.listed?.lineKeys[factLines(checkpoint.view.facts).indexOf(given)];
  if (!shown && whole.length === 0 && holding.length > 1) {
    refuse(`${quoted(line)} is in ${holding.length} places in the record. Pass the whole line.`);
  }
  const found = shown ?? (whole.length > 0 ? whole : holding).map(removalKey);
  const notes = ledger.notes.filter(({ text, sources }) => found.includes(removalKey(text)) || sources.includes(key));
  if (found.length + notes.length === 0) {
    refuse(`The record holds no ${quoted(line)}. Pass one of its lines, sentences or values as it stands.`);
  }

  // An identifier that nothing else holds goes too, or it would be listed bare in its place.
  const identifiers = values.filter(isIdentifier).map(({ value }) => value);
  const others = texts.filter((text) => !identifiers.includes(text) && !found.includes(removalKey(text)));
  const own = identifiers.filter((value) => !others.some((text) => occursIn(text, value))).map(removalKey);
  const keys = [key, ...own, ...notes.flatMap(({ sources }) => sources.map(forNextTime))];
  const isPart = !shown && whole.length === 0 && found.length > 0 && notes.length > 0;
  return isPart ? { keys, part: line } : { keys: [...found, ...keys] };
}

export function withPartStruck(ledger: Ledger, part: string): Ledger {
  const struck = (text: string): string => (occursIn(text, part) ? withoutTexts(text, [part], STRUCK) : text);
  return { ...ledger, notes: ledger.notes.map((note) => ({ ...note, text: struck(note.text) })) };
}

function quoted(line: string): string {
  return JSON.stringify(line.slice(0, 80));
}

function refuse(message: string): never {
  throw new SummarizerError("invalid_input", message, { setting: "remove" });
}
