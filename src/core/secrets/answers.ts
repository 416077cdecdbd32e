// What a message means only after the ones before it: a secret, or an identifier, with no word beside it to say so.
import { type Item, textOf } from "../messages/item.js";
import { spokenText } from "../messages/user-words.js";
import { identifierNoun } from "../values/find.js";
import { asksForPassword, holdsMask, holdsPasswordShape, MASK, maskSecrets, namesSecret } from "./mask.js";

const SHORT_ANSWER = /^\S{1,200}(?:\s\S{1,200}){0,11}$/;
const QUESTION_LENGTH = 120;
/** A message that leads up to a secret names it among so many last words, as "mi contraseña es la siguiente" does. */
const LAST_WORDS = 4;
/** How many messages a secret may be spread over. */
export const SECRET_RUN = 5;

/** What the assistant last asked the user for. */
function questionOf({ entry }: Item, previous: Item | undefined): string {
  if (entry.role !== "user" || previous?.entry.role !== "assistant") return "";
  const sentences = textOf(previous.entry)
    .slice(-QUESTION_LENGTH)
    .split(/(?<=[.!。！])\s+/);
  const question = sentences.findLast((sentence) => /[?？]/.test(sentence));
  return question ?? sentences.findLast((sentence) => namesSecret(sentence) || identifierNoun(sentence)) ?? "";
}

/** A few words that do not say what they are. */
function isBare({ entry }: Item): boolean {
  const answer = textOf(entry).trim();
  return SHORT_ANSWER.test(answer) && !identifierNoun(answer);
}

/** Whether a message answers a request for a password or the like, or goes on with a user's own that names or holds one. */
export function followsSecret(item: Item, before: Item[]): boolean {
  const text = textOf(item.entry).trim();
  if (item.entry.role !== "user" || !(isBare(item) || holdsPasswordShape(text))) return false;
  const recent = before.slice(-SECRET_RUN);
  const reply = recent.findLastIndex(({ entry }) => entry.role !== "user");
  const own = recent.slice(reply + 1).map(({ entry }) => textOf(entry).slice(-QUESTION_LENGTH));
  if (own.length > 0 && !/\d|^\S+$/.test(text)) return false;
  const isAsked = asksForPassword(questionOf(item, recent[reply]));
  return isAsked || own.some((said) => announces(said) || holdsMask(maskSecrets(said)));
}

function announces(said: string): boolean {
  const clause = said.split(/[,.;] /).at(-1) ?? "";
  return asksForPassword(clause.trim().split(/\s+/).slice(-LAST_WORDS).join(" "));
}

/** What a user or the assistant wrote, without secrets. */
export function safeText(item: Item, before: Item[]): string {
  return followsSecret(item, before) ? MASK : maskSecrets(spokenText(item.entry));
}

/** What each of the messages says in the open, and the secrets that a model could copy from them. */
export function readSafely(items: Item[], before: Item[]): { texts: string[]; secrets: string[] } {
  const all = [...before, ...items];
  const texts = items.map((item, at) => {
    const place = before.length + at;
    return item.entry.role === "system" ? "" : safeText(item, all.slice(Math.max(0, place - SECRET_RUN), place));
  });
  return { texts, secrets: items.flatMap((item, at) => secretsIn(item, texts[at] ?? "")) };
}

/** What `safeText` hides: as a whole, and those of its words that could not be everyday words. */
function secretsIn(item: Item, safe: string): string[] {
  if (!holdsMask(safe)) return [];
  const words = spokenText(item.entry).trim().split(/\s+/);
  const hidden = words
    .map((word) => word.replace(/^["'(¿¡]+|["'),.;:!?]+$/g, ""))
    .filter((word) => !safe.includes(word));
  const whole = hidden.join(" ");
  return [...(whole.length >= 6 ? [whole] : []), ...hidden.filter((word) => word.length >= 3 && /\d/.test(word))];
}

/** What a bare answer is the answer to: "pedido: " for "4812", after "¿Cuál es tu número de pedido?". */
export function labelOfAnswer(item: Item, previous: Item | undefined): string {
  const noun = item.entry.role === "user" && isBare(item) && identifierNoun(questionOf(item, previous));
  return noun ? `${noun}: ` : "";
}
