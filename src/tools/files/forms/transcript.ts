import { type Conversation, EVERYONE_ELSE } from "../common/conversation.js";
import { fold, names } from "../common/names.js";
import { fail, quote } from "../common/problem.js";
import { type Reading, tally } from "../common/reading.js";
import { givenRoles } from "../common/speakers.js";
import { findLabels, isProperName, type Label, SENTENCE } from "./transcript-labels.js";

/** Labels that open a sentence without being anyone's name. */
const NOTES = names(`note important warning tip example summary reason subject question answer status error ps
  nota importante aviso atencion consejo ejemplo resumen motivo asunto pregunta respuesta estado pd`);
/** The name of a form's field. One with an emoji or a mention is a message's own text. */
const FIELD = /^[\p{L}+][\p{L}\p{M}\p{N} .'_@+-]*$/u;
export const TITLE_LINES = 10;

/** The names of the labels that could as well be a speaker as a line of the message above. */
function doubtfulNames(labels: Label[], turns: Label[], givenRole: (name: string) => unknown): Set<string> {
  const timed = turns.some((turn) => turn.stamped);
  const oneSided = !turns.some(({ role }) => role === "user") || !turns.some(({ role }) => role === "assistant");
  const firstNames = new Map(turns.toReversed().map(({ role, name }) => [role, fold(name)]));
  const details = new Set(labels.filter(({ role, name }) => !role && FIELD.test(name)).map(({ index }) => index));
  const doubtful = new Set<string>();
  let next = 0;
  for (const { index, name, role, text, stamped, terse } of labels) {
    if (role) {
      next++;
      if (stamped || !terse) continue;
      // "Usuario: jperez" in a chat with "Cliente", or "Sistema: Android 14".
      const isOdd = next > 1 && (role === "system" || fold(name) !== firstNames.get(role));
      // "Cliente: Ana Ruiz" in a list of an order's details.
      const isListed = details.has(index - 1) && (details.has(index + 1) || turns[next]?.role === role);
      if (isOdd && !givenRole(name)) doubtful.add(name);
      else if (isListed && doubtful.size === 0) fail("listedLabel", [quote(name)], { line: index + 1 });
    } else if (timed || stamped) {
      if (stamped && (timed || oneSided)) doubtful.add(name);
    } else if (text && !NOTES.has(fold(name)) && !(terse && /\d/.test(text))) {
      const fillsGap = oneSided || (next > 0 && turns[next - 1]?.role === turns[next]?.role);
      const speaks = isProperName(name) && (next > 0 ? !terse : SENTENCE.test(text));
      if (speaks || (fillsGap && (name.split(" ").length <= 3 || isProperName(name)))) doubtful.add(name);
    }
  }
  return doubtful;
}

/** What stands above the first speaker is a title, but a sentence there may be the end of a message. */
export function countTitle(lines: string[], reading: Reading): void {
  for (const line of lines) if (SENTENCE.test(line.trim())) tally(reading, "unreadText", { values: [quote(line)] });
}

export function readTranscript(text: string, reading: Reading): Conversation[] {
  const { options } = reading;
  const lines = text.split("\n");
  const all = findLabels(lines, options);
  // A name with a timestamp is surely a speaker, so "everyone else" can stand for it.
  const others = options.roles?.[EVERYONE_ELSE];
  const labels = all
    .map((label) => (label.stamped && !label.role ? { ...label, role: others } : label))
    .filter(({ role }) => role !== "text");
  const turns = labels.filter(({ role }) => role);
  const givenRole = givenRoles(options.roles);
  const doubtful = doubtfulNames(labels, turns, givenRole);
  const [first] = turns;
  if (doubtful.size === 0) {
    if (!first) fail("unknownForm", [], { line: 1, setting: all.length > 0 ? "roles" : undefined });
    if (lines.slice(0, first.index).filter((line) => line.trim()).length > TITLE_LINES)
      fail("longTitle", [], { line: first.index + 1, setting: all[0]?.role ? undefined : "roles" });
  }

  countTitle(lines.slice(0, first?.index ?? 0), reading);
  const ends = new Map(turns.map(({ index }, at) => [index, turns[at + 1]?.index]));
  const messages: object[] = [];
  for (const { index, name, role, text, time = "", stamped } of all) {
    if (!ends.has(index) && !role && !doubtful.has(name)) continue;
    const rest = ends.has(index) ? lines.slice(index + 1, ends.get(index)).map((line) => line.trimEnd()) : [];
    const message = { role: undefined, content: [text, ...rest].join("\n").trim() };
    const mayBeText = role === "text" || (!stamped && (doubtful.has(name) || givenRole(name) !== undefined));
    reading.entries.push({ message, name, place: { line: index + 1 }, times: time ? [time] : [], mayBeText });
    if (ends.has(index)) messages.push(message);
  }
  return [{ messages }];
}
