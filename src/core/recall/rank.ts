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
  const bestOf = new Uint16Array(total - oldest);
  const touched: number[] = [];
  for (const [term, list] of postings.entries()) {
    const span = list.length < MOST_POSTINGS ? total : total - (list.at(-1)?.[0] ?? 0);
    const rarity = Math.log(1 + (span - list.length + 0.5) / (list.length + 0.5));
    // A term counts once for a message: at its best, there or nearby.
    for (const [position, weight] of list) {
      const first = position - oldest - REACH;
      const end = Math.min(scores.length, first + SPREAD.length);
      for (let at = Math.max(0, first); at < end; at++) {
        const before = bestOf[at] === term ? (best[at] as number) : 0;
        const gain = rarity * weight * (SPREAD[at - first] as number) - before;
        if (gain <= 0) continue;
        if (scores[at] === 0) touched.push(at);
        scores[at] = (scores[at] as number) + gain;
        best[at] = before + gain;
        bestOf[at] = term;
      }
    }
  }
  // A long history has tens of thousands of matches, so only those that can still be among the best are sorted.
  const byScore = (a: number, b: number): number => (scores[b] as number) - (scores[a] as number) || b - a;
  let top: number[] = [];
  let least = 0;
  for (const at of touched) {
    if ((scores[at] as number) < least || top.push(at) < 2 * most) continue;
    top = top.sort(byScore).slice(0, most);
    least = scores[top.at(-1) ?? 0] as number;
  }
  return top
    .sort(byScore)
    .slice(0, most)
    .map((at) => at + oldest);
}
