import { sentences } from "../messages/sentences.js";

const REPEATED_PHRASE = /(?<![\p{L}\p{N}])(\p{L}[^\n]{2,80}?)\1{4,}/gu;
const LIST_NUMBER = /^\W*\d+[.)]\s/;

/**
 * Drops what a model says over and over. A sentence that only comes back in another place stays: "Status: delivered" may
 * stand under each of several orders.
 */
export function withoutLoops(text: string): string {
  const kept: string[] = [];
  const seen = new Set<string>();
  let repeats: string[] = [];
  function endRepeats(): void {
    if (repeats.length > 0 && !isLoop(wordsOf(repeats), wordsOf(kept.slice(-2 * repeats.length - 1))))
      kept.push(...repeats);
    repeats = [];
  }
  for (const sentence of sentences(text)) {
    const [words] = wordsOf([sentence]);
    if (words === undefined || seen.has(words)) repeats.push(sentence);
    else {
      endRepeats();
      seen.add(words);
      kept.push(sentence);
    }
  }
  endRepeats();
  return kept.join("").replace(REPEATED_PHRASE, "$1");
}

/** The sentences without their list numbers, which go on rising in a loop. */
function wordsOf(list: string[]): string[] {
  return list.map((sentence) => sentence.replace(LIST_NUMBER, "").trim()).filter(Boolean);
}

/** Whether a run of repeated sentences goes round, or only says again what came just before it. */
function isLoop(run: string[], before: string[]): boolean {
  if (run.length === 0) return false;
  return new Set(run).size * 2 <= run.length || run.join() === before.slice(-run.length).join();
}
