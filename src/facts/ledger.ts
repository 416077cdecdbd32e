import type { Fact } from "./fact.js";

/** How much a fact is worth once the conversation has reached message `now`. Age takes half of it at most. */
export function worth({ score, at }: Fact, now: number): number {
  return score * (0.5 + 0.5 / (1 + Math.max(0, now - at) / 20));
}

function identity({ value, loose, key, text, row }: Fact): string {
  return loose ? `${value}\n${key ?? ""}\n${text}\n${row ?? ""}` : value;
}

/**
 * Adds facts to those already known, and keeps the `most` worthiest, in order of message. A value keeps the words of its
 * weightiest mention, and each mention adds a little to its score.
 */
export function mergeFacts(
  known: Fact[],
  fresh: Fact[],
  now: number,
  most: number,
): { facts: Fact[]; dropped: number } {
  const ledger = new Map(known.map((fact) => [identity(fact), fact]));
  for (const fact of fresh) {
    const key = identity(fact);
    const old = ledger.get(key);
    const best = old && old.weight > fact.weight ? old : fact;
    const sum = old ? Math.max(old.score, fact.score) + 0.3 * Math.min(old.score, fact.score) : fact.score;
    if (best !== old) ledger.delete(key);
    ledger.set(key, { ...best, score: Math.round(Math.min(sum, 2 * best.weight) * 1000) / 1000 });
  }
  const all = [...ledger.values()];
  if (all.length <= most) return { facts: all, dropped: 0 };
  const kept = new Set(all.toSorted((a, b) => worth(b, now) - worth(a, now)).slice(0, most));
  return { facts: all.filter((fact) => kept.has(fact)), dropped: all.length - most };
}
