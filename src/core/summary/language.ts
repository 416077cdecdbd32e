import { francAll } from "franc";

const LONGEST_SAMPLE = 2000;
/** A score's lead shrinks as the text grows, so it is taken times the text's length. A few words must lead by more. */
const CLEAR_LEADS = [
  { characters: 120, lead: 5 },
  { characters: 50, lead: 8 },
];
/** Scots comes a close second for any English text. */
const OPTIONS = { ignore: ["sco"] };

const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

/** The English name of a text's language, when that is clear. Models follow a named language far better. */
export function detectLanguage(text: string): string | undefined {
  const sample = text.slice(0, LONGEST_SAMPLE);
  const [[code, score] = ["und", 0], second] = francAll(sample, OPTIONS);
  // With no second, its script alone gave it away.
  const lead = second ? (score - second[1]) * sample.length : 0;
  const isClear = !second || CLEAR_LEADS.some((clear) => sample.length >= clear.characters && lead >= clear.lead);
  return code !== "und" && isClear ? names.of(code) : undefined;
}
