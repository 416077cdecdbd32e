import type { DayOf } from "../base/time.js";
import { clip, sliceWhole } from "../messages/clip.js";
import type { Counter } from "../messages/counter.js";
import type { Item } from "../messages/item.js";
import { transcribe } from "../messages/transcript.js";
import type { Conversation } from "../state/conversation.js";
import { defuse } from "../state/forgery.js";
import { NO_DAY } from "../state/record.js";
import type { Passage } from "../state/report.js";
import type { Posting } from "../state/store.js";
import { pointsBack } from "./points-back.js";
import { MOST_POSTINGS, rankPositions } from "./rank.js";
import { termsOf } from "./terms.js";

const OPENING = "[Earlier messages that may bear on this, in order:]\n";
const CLOSING = "\n[End of earlier messages.]";
const MOST_QUERY_TERMS = 200;
const MOST_CANDIDATES = 300;

export interface Search {
  query: string;
  /** Only positions below it are searched. */
  before: number;
  /** For all the passages as `writePassages` writes them. */
  tokens: number;
  /** A position that the model sees anyway. */
  skip?: number | undefined;
  /** Nobody asked for this search, so it gives nothing unless the query points to the past. */
  unasked?: boolean;
}

export function writePassages(passages: Passage[]): string {
  const lines = passages.map(({ text, day }, at) =>
    day === passages[at - 1]?.day ? text : `[${day ?? NO_DAY}]\n${text}`,
  );
  return passages.length > 0 ? OPENING + lines.join("\n") + CLOSING : "";
}

/** The messages that best match a query and fit, in their order. */
export async function findPassages(
  conversation: Conversation,
  search: Search,
  { counter, dayOf }: { counter: Counter; dayOf: DayOf },
): Promise<Passage[]> {
  const terms = [...termsOf(search.query.slice(0, 20_000)).keys()].slice(0, MOST_QUERY_TERMS);
  let free = search.tokens - counter.text(OPENING + CLOSING) - 2;
  if (terms.length === 0 || free <= 0 || search.before === 0) return [];
  const postings = await conversation.postings(terms, search.before, MOST_POSTINGS);
  if (search.unasked && !pointsBack(search.query, terms, withoutSkipped(postings, search), search.before)) return [];
  const most = Math.min(MOST_CANDIDATES, Math.ceil(free / 10));
  const ranked = rankPositions(postings, search.before, most).filter((position) => position !== search.skip);
  const found = await conversation.read(ranked.map((position) => [position, position + 1]));
  const items = new Map(found.map((item) => [item.position, item]));

  const passages: Passage[] = [];
  const seen = new Set<string>();
  for (const [rank, position] of ranked.entries()) {
    const item = items.get(position);
    if (!item || free < 8) continue;
    const whole = item.tokens <= free;
    // Only a good match is worth showing in part, and only when it could never be shown whole.
    if (!whole && (rank > 2 || item.tokens <= search.tokens)) continue;
    const text = defuse(whole ? transcribe(item.entry) : excerpt(item, terms, Math.floor(free * 0.6), counter));
    const day = item.entry.time && dayOf(item.entry.time);
    const isNewDay = day && !passages.some((passage) => passage.day === day);
    const tokens = counter.text(`${isNewDay ? `[${day}]\n` : ""}${text}\n`);
    if (!text || tokens > free || seen.has(text)) continue;
    free -= tokens;
    seen.add(text);
    passages.push({
      index: position + conversation.system.length,
      role: item.entry.role,
      ...(day && { day }),
      text,
      whole,
    });
  }
  return passages.sort((a, b) => a.index - b.index);
}

function withoutSkipped(postings: Posting[][], { skip }: Search): Posting[][] {
  return postings.map((list) => list.filter(([position]) => position !== skip));
}

/** The stretch of a long message that holds the most of the query's rarer terms. */
function excerpt(item: Item, terms: string[], tokens: number, counter: Counter): string {
  const text = transcribe(item.entry);
  const size = Math.max(40, tokens);
  const stretches = Array.from({ length: Math.ceil(text.length / size) }, (_, at) => {
    const own = termsOf(text.slice(at * size, (at + 1.5) * size));
    return terms.filter((term) => own.has(term));
  });
  const uses = new Map(terms.map((term) => [term, stretches.filter((held) => held.includes(term)).length]));
  const scores = stretches.map((held) => held.reduce((sum, term) => sum + 1 / (uses.get(term) ?? 1), 0));
  const best = scores.reduce((top, score, at) => (score > (scores[top] ?? 0) ? at : top), 0);
  const speaker = best > 0 ? `${text.slice(0, text.indexOf(": "))}: …` : "";
  return `${speaker}${clip(sliceWhole(text, best * size), tokens, counter.text)}…`;
}
