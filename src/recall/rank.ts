import type { Posting } from "../threads/store.js";

/** Only a term's newest uses are scored, so that a search costs the same however long the history is. */
export const MOST_POSTINGS = 500;

/**
 * What a message gains from the one so many places before or after it. An answer seldom repeats the words of its
 * question, and a topic runs over several turns.
 */
const FROM_BEFORE = [0.45, 0.35, 0.12, 0.1];
const FROM_AFTER = [0.25, 0.25, 0.1, 0.08];

/** Positions below `total`, best first. `postings` holds a list for each term of the query. */
export function rankPositions(postings: Posting[][], total: number): { position: number; score: number }[] {
  const scores = new Map<number, number>();
  for (const list of postings) {
    const span = list.length < MOST_POSTINGS ? total : total - (list.at(-1)?.[0] ?? 0);
    const rarity = Math.log(1 + (span - list.length + 0.5) / (list.length + 0.5));
    // A term counts once for a message: at its best, there or nearby.
    const best = new Map<number, number>();
    const offer = (position: number, weight: number): void => {
      if (position >= 0 && position < total && weight > (best.get(position) ?? 0)) best.set(position, weight);
    };
    for (const [position, weight] of list) {
      offer(position, weight);
      for (const [step, share] of FROM_BEFORE.entries()) offer(position + step + 1, weight * share);
      for (const [step, share] of FROM_AFTER.entries()) offer(position - step - 1, weight * share);
    }
    for (const [position, weight] of best) scores.set(position, (scores.get(position) ?? 0) + rarity * weight);
  }
  return [...scores]
    .map(([position, score]) => ({ position, score }))
    .sort((a, b) => b.score - a.score || b.position - a.position);
}
