import type { Posting } from "../state/store.js";
import { termsOf } from "./terms.js";

/**
 * The share of a request's rare words that one old passage must hold. A question is taken to point back on less, since a
 * wrong answer costs more than the passages do.
 */
const LEAST_SHARE = { question: 0.25, statement: 0.45 };
/** A passage is a message with its neighbours. */
const NEIGHBOURS = 1;
/** With fewer words, and no number, what is not a question is an acknowledgement, in whatever language. */
const LEAST_WORDS = 2;
/** People leave the mark out when they chat, so the words that open a question count too. */
const QUESTION =
  /[?¿？؟]|(?<!\p{L})(?:qué|cuál|cuándo|cuánt|dónde|quién|cómo)|^\W*(?:what|when|where|who|which|why|how|did|tell|remind|que|cual|cuando|cuant[oa]s?|donde|quien|dime|recu[eé]rdame)\b|什么|哪|多少|吗/iu;
/** Greetings, thanks and assent recur word for word, and ask for nothing. */
const COURTESIES = termsOf(
  "thanks thank ok okay yes great perfect fine good please hello hi bye goodbye much lot very " +
    "gracias muchas muchísimas mil perfecto genial bien bueno buenos buenas claro acuerdo favor hola adiós luego " +
    "谢谢 好的 你好 您好 再见",
);

/** Whether a request is about something among the `total` old messages. `postings` holds a list for each of its `terms`. */
export function pointsBack(request: string, terms: string[], postings: Posting[][], total: number): boolean {
  const isQuestion = QUESTION.test(request);
  const asked = terms.flatMap((term, at) => (COURTESIES.has(term) ? [] : { term, list: postings[at] ?? [] }));
  const words = asked.filter(({ term }) => !term.endsWith("~"));
  // A number or code that was said before is reason enough, however much else the request says.
  if (words.some(({ term, list }) => list.length > 0 && /\d/.test(term) && term.length >= 4)) return true;
  if (!isQuestion && words.length < LEAST_WORDS) return false;

  const held = new Map<number, number>();
  let whole = 0;
  for (const { list } of asked) {
    const rarity = Math.log(1 + total / Math.max(1, list.length));
    whole += rarity;
    // Newest first, so what two uses have in common is counted once by going on below the last.
    let at = Number.POSITIVE_INFINITY;
    for (const [position] of list) {
      for (at = Math.min(at, position + NEIGHBOURS); at >= position - NEIGHBOURS; at--)
        held.set(at, (held.get(at) ?? 0) + rarity);
    }
  }
  const least = whole * (isQuestion ? LEAST_SHARE.question : LEAST_SHARE.statement);
  return [...held.values()].some((rarity) => rarity >= least);
}
