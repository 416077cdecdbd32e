import { stemmer } from "stemmer";

const STOP_WORDS = new Set(
  (
    "a about after all also am an and any are as at be been being but by can could did do does doing for from had has " +
    "have he her hers him his how i if in into is it its just me my of on or our she so some than that the their them " +
    "then there these they this those to too us was we were what when where which who whom why will with would you your " +
    "s t m re ve ll d al como con cual cuales cuando de del donde el ella ellos en era es esa ese eso esta este esto " +
    "estan fue ha han hay he la las le les lo los mas mi mis muy ni nos o para pero por que quien se ser si sin son su " +
    "sus te tu tus un una unas unos y ya yo no"
  ).split(" "),
);

const SPANISH_ENDING =
  /(?<=[a-z]{3})(?:a?cion(?:es)?|[ai]miento?s?|(?:a|ie)ndo|[ai]d[ao]s?|(?:ar|er|ir)(?:[aeo]n?|l[aeo]s?|me|se|ias?)?|(?:a|ie)ron|[ai]steis|[ai]ste|[aei]mos|aba[ns]?|i?[ae]n|i?[aeo]s?|i)$/;
const CJK = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}";
const TOKEN = new RegExp(`([${CJK}]+)|(?:(?![${CJK}])[\\p{L}\\p{N}])+`, "gu");

/** How much a word's root counts beside its stem. Roots join more forms, and more that are unrelated. */
const ROOT_WEIGHT = 0.5;

/**
 * The search terms of a text, each with how often it occurs. Accents and case are ignored. A word gives its English stem
 * and a short root that joins Spanish forms, so no language has to be guessed. Chinese gives its pairs of characters.
 */
export function termsOf(text: string): Map<string, number> {
  const terms = new Map<string, number>();
  const add = (term: string, weight: number): void => void terms.set(term, (terms.get(term) ?? 0) + weight);
  const plain = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
  for (const [word, unspaced] of plain.matchAll(TOKEN)) {
    if (unspaced) {
      const characters = [...unspaced];
      for (let at = 0; at < Math.max(1, characters.length - 1); at++) add(characters.slice(at, at + 2).join(""), 1);
    } else if (word.length <= 64 && !STOP_WORDS.has(word)) {
      add(stemmer(word), 1);
      if (word.length > 3 && !/\d/.test(word)) add(`${rootOf(word)}~`, ROOT_WEIGHT);
    }
  }
  return terms;
}

/** Undoes the spelling changes of Spanish verbs too: devuelvo and devolver, ofrezco and ofrecer, pagué and pagar. */
function rootOf(word: string): string {
  const root = word
    .replace(SPANISH_ENDING, "")
    .replace(/ue(?=.)/, "o")
    .replace(/ie(?=.)/, "e");
  return root
    .replace(/zc|qu$|z$/, "c")
    .replace(/gu$/, "g")
    .slice(0, 5);
}
