import { wordsOf } from "../facts/words.js";
import { ABILITY, FIRST_PERSON, NEGATION, OF_THE_TASK, THIRD_PERSON, withoutQuotes } from "./voice.js";

/** What a summary is written from. */
export interface Sources {
  /** What users wrote and tools returned. The assistant's own words are left out: it apologizes, as a refusal does. */
  conversation: string;
  lastSummary: string;
}

/** In characters. A longer text with no trace is a summary in another language. */
const LONGEST_REFUSAL = 400;
const FEWEST_WORDS = 4;
/** Words that are commoner than this stand in any text, so they are no trace of this one. */
const TELLING_WORD = 0.5;
const LONGEST_SOURCE = 60_000;
/** An answer with so many of the last summary's telling words builds on it. One that declines needs this share too. */
const FEWEST_KEPT = 3;
const KEPT_SHARE = 1 / 3;

/** In characters: the room for an apology before "I", and for the denial after it. */
const LONGEST_LEAD = 50;
const LONGEST_DENIAL = 100;
/** So many characters that a user also wrote are a quotation, with or without its marks. */
const QUOTATION = 25;
const NUMBER = /\d+/g;
const NAME_OR_NUMBER = /\p{Lu}\p{Ll}+|\d+/gu;
/** What follows a label is someone else's words: "Cliente: no puedo entrar". */
const AFTER_LABEL = /[:：].*/g;

/**
 * A refusal is known by what it lacks. It keeps little or nothing of the last summary, and either speaks for the model
 * or is short and has no trace of the conversation or its people. It can err either way, and no rate has been measured.
 */
export function isRefusal(text: string, sources: Sources | undefined): boolean {
  const { conversation = "", lastSummary = "" } = sources ?? {};
  const ownWords = withoutQuotes(text.slice(0, LONGEST_REFUSAL)).replace(AFTER_LABEL, "");
  const declines = opensByDeclining(ownWords, conversation);
  if (!declines && (!sources || text.length > LONGEST_REFUSAL)) return false;

  const tellingWords = (source: string): Set<string> =>
    new Set([...wordsOf(source)].flatMap(([stem, rarity]) => (rarity >= TELLING_WORD ? [stem] : [])));
  // Names and numbers are the same in any language.
  const anchorsIn = (source: string): Set<string> => tellingWords(source.match(NAME_OR_NUMBER)?.join(" ") ?? "");
  const words = [...tellingWords(text)];
  const earlier = tellingWords(lastSummary);
  const kept = words.filter((word) => earlier.has(word));
  if (declines) return kept.length < Math.max(FEWEST_KEPT, earlier.size * KEPT_SHARE);

  const anchors = anchorsIn(lastSummary);
  const numbers = tellingWords(conversation.slice(-LONGEST_SOURCE).match(NUMBER)?.join(" ") ?? "");
  if (kept.length >= FEWEST_KEPT || [...anchorsIn(text)].some((word) => anchors.has(word) || numbers.has(word)))
    return false;
  if (wordsOf(text).size < FEWEST_WORDS) return false;

  const denies = NEGATION.test(ownWords);
  const speaksForItself = (denies && ABILITY.test(ownWords)) || FIRST_PERSON.test(ownWords);
  const hasForgotten = [...anchors].some((word) => /\d/.test(word)) && text.length < lastSummary.length;
  if (speaksForItself && (hasForgotten || OF_THE_TASK.test(ownWords))) return true;

  const hasShrunk = lastSummary.length >= 2 * text.length;
  if (THIRD_PERSON.test(text) || (!denies && !hasShrunk)) return false;
  // With no summary to lose, "nothing was agreed" may be all there is to say. Only "it cannot be done" is suspect.
  if (!lastSummary && !ABILITY.test(ownWords)) return false;
  // A long chat shares some word with any text in its language, so that is not enough against both signs.
  if (denies && hasShrunk) return true;
  const said = tellingWords(conversation.slice(-LONGEST_SOURCE));
  return !words.some((word) => earlier.has(word) || said.has(word));
}

/** Whether it denies something in the first person, before it has spoken of anyone else. */
function opensByDeclining(text: string, conversation: string): boolean {
  const start = text.search(FIRST_PERSON);
  if (start < 0 || start > LONGEST_LEAD || THIRD_PERSON.test(text.slice(0, start))) return false;
  if (!NEGATION.test(text.slice(0, start + LONGEST_DENIAL))) return false;
  const words = text.slice(start, start + QUOTATION);
  return words.length < QUOTATION || !conversation.includes(words);
}
