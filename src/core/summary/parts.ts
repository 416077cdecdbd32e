// Shown a summary to extend, the smallest models copy it. They are then asked for the new part alone, and code joins the two.
import { wordsOf } from "../facts/words.js";
import type { CountTokens } from "../messages/counter.js";

const LATEST = "Latest part: ";
const EARLIER = "\nEarlier part, maybe since changed: ";
/** An answer repeats the last summary when it has at least so many of its words, and fewer than so many new ones from the transcript. */
const FEWEST_REPEATED = 8;
const FEWEST_NEW = 5;
/** The least and the most of the summary's length that a new part gets. */
const LEAST_SHARE = 0.25;
const MOST_SHARE = 0.5;

export interface Joined {
  text: string;
  dropped: boolean;
}

export function onlyRepeats(answer: string, summary: string, transcript: string): boolean {
  const earlier = wordsOf(summary);
  const said = wordsOf(transcript);
  const words = [...wordsOf(answer).keys()];
  const repeated = words.filter((word) => earlier.has(word));
  const added = words.filter((word) => !earlier.has(word) && said.has(word));
  return repeated.length >= FEWEST_REPEATED && added.length < FEWEST_NEW;
}

/** The tokens that a new part may take. It is 0 beside a full summary in one piece, which is worth more than any part. */
export function roomForPart(summary: string, limit: number, count: CountTokens): number {
  const most = Math.floor(limit * MOST_SHARE);
  const free = limit - count(LATEST) - count(EARLIER + partsOf(summary)[0]) - 1;
  if (free >= limit * LEAST_SHARE) return Math.min(most, free);
  return summary.startsWith(LATEST) ? most : 0;
}

/**
 * The newest part comes first, and the oldest are dropped whole. So whatever is kept, here or by a later cut of the
 * text's end, comes with all that was written after it.
 */
export function joinParts(part: string, summary: string, limit: number, count: CountTokens): Joined {
  let text = LATEST + part;
  for (const earlier of partsOf(summary)) {
    if (count(text + EARLIER + earlier) > limit) return { text, dropped: true };
    text += EARLIER + earlier;
  }
  return { text, dropped: false };
}

function partsOf(summary: string): string[] {
  return summary.startsWith(LATEST) ? summary.slice(LATEST.length).split(EARLIER) : [summary];
}
