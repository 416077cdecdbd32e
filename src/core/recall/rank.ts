import type { Posting } from "../state/store.js";

/** Only a term's newest uses are scored, so that a search costs the same however long the history is. */
export const MOST_POSTINGS = 500;

/**
 * A match also counts for the messages around it, less with distance: a topic runs over several turns. It counts more
 * for those that follow, since an answer seldom repeats the words of its question.
 */
const REACH = 8;
const SPREAD = Array.from({ length: 2 * REACH + 1 }, (_, at) =>
  at === REACH ? 1 : (at > REACH ? 0.55 : 0.4) / Math.sqrt(Math.abs(at - REACH)),
);

/** The best `most` positions below `total`, best first. `postings` holds a list for each term, newest first. */
export function rankPositions(postings: Posting[][], total: number, most: number): number[] {
  const oldest = Math.max(0, Math.min(total, ...postings.map((list) => list.at(-1)?.[0] ?? total)) - REACH);
  const scores = new Float32Array(total - oldest);
  const best = new Float32Array(total - oldest);
  const touched: number[] = [];
  for (const list of postings) {
    const span = list.length < MOST_POSTINGS ? total : total - (list.at(-1)?.[0] ?? 0);
    const rarity = Math.log(1 + (span - list.length + 0.5) / (list.length + 0.5));
    // A term counts once for a message: at its best, there or nearby.
    for (const [position, weight] of list) {
      for (let step = 0, at = position - oldest - REACH; step < SPREAD.length; step++, at++) {
        const gain = rarity * weight * (SPREAD[step] ?? 0) - (best[at] ?? Number.POSITIVE_INFINITY);
        if (gain <= 0) continue;
        if (scores[at] === 0) touched.push(at);
        scores[at] = (scores[at] ?? 0) + gain;
        best[at] = (best[at] ?? 0) + gain;
      }
    }
    for (const [position] of list) best.fill(0, Math.max(0, position - oldest - REACH), position - oldest + REACH + 1);
  }
  const least =
    Float32Array.from(touched, (at) => scores[at] ?? 0)
      .sort()
      .at(-most) ?? 0;
  const top = touched
    .filter((at) => (scores[at] ?? 0) >= least)
    .sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0) || b - a);
  return top.slice(0, most).map((at) => at + oldest);
}
