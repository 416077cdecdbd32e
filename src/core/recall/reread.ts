import { fingerprintOf, wholeTextOf } from "../messages/cleared.js";
import { clip, sliceWhole } from "../messages/clip.js";
import type { Counter } from "../messages/counter.js";
import type { Conversation } from "../state/conversation.js";
import type { Passage } from "../state/report.js";

/** A range in words must end the request, or "from 2024 invoices" would be one. */
const ENDS = String.raw`\s*(?:$|[)\]]|[,;]\s|cleared:)`;
const UP_TO = String.raw` ?[-–] ?| ?(?:to|\.\.|:) ?(?=\d+${ENDS})|(?<=from \d+)(?=${ENDS})`;
const RANGE = String.raw`[\s,:([]+(?:(?:characters|chars|range):? )?(?:from )?(\d{1,9})(?:${UP_TO})(\d{1,9})?`;
/** A reference, and after it any range of characters: "cleared:12-3fa9c 4000-8000", or "4000-" for the rest. */
const REFERENCE = new RegExp(String.raw`\bcleared:(\d{1,9})-([0-9a-f]{5})\b(?:${RANGE})?`, "g");
const MOST_REFERENCES = 8;
/** How far from its position a message is looked for. */
const REACH = [0, 20, 1000];
const FRAME_TOKENS = 60;

export interface Reread {
  passages: Passage[];
  text: string;
}

export function isReference(query: string): boolean {
  return query.search(REFERENCE) >= 0;
}

/** Several references share `tokens` equally. */
export async function reread(
  conversation: Conversation,
  query: string,
  tokens: number,
  counter: Counter,
): Promise<Reread> {
  const asked = [...query.matchAll(REFERENCE)];
  if (tokens <= FRAME_TOKENS) return { passages: [], text: "There is no room to read it." };
  const most = Math.min(MOST_REFERENCES, Math.max(1, Math.floor(tokens / (2 * FRAME_TOKENS))));
  if (asked.length > most) return { passages: [], text: `Ask for no more references at a time than ${most}.` };
  const share = Math.floor(tokens / asked.length);
  const all = await Promise.all(asked.map((one) => rereadOne(conversation, one, share, counter)));
  return { passages: all.flatMap(({ passages }) => passages), text: all.map(({ text }) => text).join("\n\n") };
}

/** What was cleared, or as much of the range as fits in `tokens`, with how to ask for more. */
async function rereadOne(
  conversation: Conversation,
  [, hint = "", fingerprint, from = "0", to]: RegExpExecArray,
  tokens: number,
  counter: Counter,
): Promise<Reread> {
  const reference = `cleared:${hint}-${fingerprint}`;
  const found = await find(conversation, Number(hint), fingerprint);
  if (!found)
    return { passages: [], text: `Nothing has the reference ${reference}. Copy it exactly, or search by words.` };

  const { whole, ...where } = found;
  const start = Number(from);
  const wanted = sliceWhole(whole, start, to === undefined ? whole.length : Number(to));
  if (!wanted)
    return {
      passages: [],
      text: `${reference} has ${whole.length} characters. Ask for a range such as "${reference} 0-2000".`,
    };
  const text = clip(wanted, Math.max(1, tokens - FRAME_TOKENS), counter.text);
  const end = start + text.length;
  const more = end < whole.length ? ` For more, ask for "${reference} ${end}-${whole.length}".` : "";
  const heading = `[${reference} as it was then, characters ${start}-${end} of ${whole.length}.${more}]`;
  return { passages: [{ ...where, text, whole: text.length === whole.length }], text: `${heading}\n${text}` };
}

async function find(
  conversation: Conversation,
  hint: number,
  fingerprint: string | undefined,
): Promise<(Pick<Passage, "index" | "role"> & { whole: string }) | undefined> {
  for (const reach of REACH) {
    const items = await conversation.read([
      [Math.max(0, hint - reach), Math.min(conversation.length, hint + reach + 1)],
    ]);
    for (const { entry, position } of items.sort((a, b) => Math.abs(a.position - hint) - Math.abs(b.position - hint))) {
      const part = entry.parts.find(
        (one) => /^(call|result|media)$/.test(one.type) && fingerprintOf(one) === fingerprint,
      );
      if (part) return { index: position + conversation.system.length, role: entry.role, whole: wholeTextOf(part) };
    }
  }
  return undefined;
}
