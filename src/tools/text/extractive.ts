import { clip } from "../../core/messages/clip.js";
import type { CountTokens } from "../../core/messages/counter.js";
import { sentences } from "../../core/messages/sentences.js";
import { termsOf } from "../../core/recall/terms.js";
import { maskSecrets } from "../../core/secrets/mask.js";
import { defuse } from "../../core/state/forgery.js";
import { findValues } from "../../core/values/find.js";

const LONGEST_SENTENCE = 400;
const MOST_SENTENCES = 20_000;

/**
 * A summary without a model: whole sentences, one a line, in their order. Each pick is the sentence that adds the most
 * exact values and recurring words for its length. `label` goes before each.
 */
export function pickSentences(source: string, label: string, limit: number, count: CountTokens): string {
  const all = sentences(maskSecrets(source));
  const step = Math.ceil(all.length / MOST_SENTENCES);
  const uses = new Map<string, number>();
  const candidates = all
    .filter((_, index) => index % step === 0)
    .map((one, order) => {
      const text = one.length > LONGEST_SENTENCE ? `${clip(one, 60, count)}…` : one.trim();
      const terms = [...termsOf(text).keys()];
      for (const term of terms) uses.set(term, (uses.get(term) ?? 0) + 1);
      return { line: defuse(label + text), terms, values: findValues(text).map(({ value }) => value), order };
    });

  const said = new Set<string>();
  const gain = ({ line, terms, values }: (typeof candidates)[number]): number =>
    (terms.reduce((sum, term) => sum + (said.has(term) ? 0 : Math.log(1 + (uses.get(term) ?? 0))), 0) +
      8 * values.filter((value) => !said.has(value)).length) /
    Math.sqrt(line.length + 40);
  let pool = candidates.sort((a, b) => gain(b) - gain(a)).slice(0, Math.max(200, limit));
  const picked: typeof candidates = [];
  for (let free = limit; pool.length > 0 && free > 4; ) {
    const best = pool.reduce((a, b) => (gain(b) > gain(a) ? b : a));
    if (gain(best) === 0 && picked.length > 0) break;
    pool = pool.filter((candidate) => candidate !== best);
    const tokens = count(best.line) + 1;
    if (tokens > free) continue;
    free -= tokens;
    picked.push(best);
    for (const known of [...best.terms, ...best.values]) said.add(known);
  }
  const lines = (picked.length > 0 ? picked : candidates.slice(0, 1)).sort((a, b) => a.order - b.order);
  return clip(lines.map(({ line }) => line).join("\n"), limit, count);
}
