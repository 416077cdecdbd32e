// For long runs: the user's messages, whole. They are few beside the tools' output, and they are the task.

import { clipAtSentence } from "../messages/clip.js";
import type { CountTokens } from "../messages/counter.js";
import { type Item, tokensOf } from "../messages/item.js";
import { fold, lookAlikeTest, spellings } from "../messages/look-alike.js";
import { userWords } from "../messages/user-words.js";
import { followsSecret } from "../secrets/answers.js";
import { maskSecrets } from "../secrets/mask.js";
import { defuse } from "../state/forgery.js";
import type { UserMessage } from "../state/ledger.js";
import { DAY_LINE, holdsRecord, REQUEST_BULLET } from "../state/record.js";
import { type Line, speakerOf, writeText } from "./write-quotes.js";

/** Of the room for the user's messages: what the first ones keep when not all fit, and the most that a later one takes. */
const FIRST_SHARE = 0.4;
/** The most that the task takes, even where that is more than the first ones' share. */
const TASK_SHARE = 0.65;
const LONGEST_SHARE = 0.08;
const LEAST_LONGEST = 200;
/** The task is often the longest message, and may follow a greeting of up to this many tokens. */
const GREETING_TOKENS = 100;
/** What a line's bullet and speaker take, and its day. */
const LINE_TOKENS = 4;
const DAY_TOKENS = 9;
/** What the section's heading and its lines for gaps take. */
const FRAME_TOKENS = 40;
const CUT = " (…the rest is left out)";
const GAP = /^\(\d+ left out\)$/;
const SPEAKERS = ["user", "assistant", "tool", "pinned"];
/** Whether a line of a message could pass for another speaker's. */
const namesSpeaker = lookAlikeTest(SPEAKERS, () => {
  const speakers = SPEAKERS.map(spellings).join("|");
  return `(?:^|[\\p{Sm}\\p{So}])\\P{L}*(?:${speakers})(?:\\s*\\([^)]*\\)|,[^:]{0,20})?[^\\p{L}\\p{N}]{0,8}[:\\p{Lm}]`;
});

export interface Arrival {
  item: Item;
  previous: Item[];
  message: number;
  day: string | undefined;
}

/** The list with the user's words among these messages added, trimmed to `tokens`. */
export function addRequests(
  known: UserMessage[],
  arrivals: Arrival[],
  tokens: number,
  count: CountTokens,
): UserMessage[] {
  const all = [...known];
  for (const { item, previous, message, day } of arrivals) {
    const words = userWords(item);
    if (!words || holdsRecord(words)) continue;
    const number = (all.at(-1)?.number ?? 0) + 1;
    const isEarly = tokensOf(all) < GREETING_TOKENS;
    const most = Math.floor(isEarly ? tokens * TASK_SHARE : Math.max(LEAST_LONGEST, tokens * LONGEST_SHARE));
    const whole = followsSecret(item, previous)
      ? "(left out: it may hold a secret)"
      : maskSecrets(words.slice(0, most * 20));
    const kept = clipAtSentence(whole, most, count);
    const text = kept === whole && words.length <= most * 20 ? kept : kept + CUT;
    const size = count(text) + LINE_TOKENS + (day ? DAY_TOKENS : 0);
    all.push({
      number,
      message,
      speaker: speakerOf({ ...item.entry, role: "user" }),
      text,
      ...(day && { day }),
      tokens: size,
    });
  }
  const staying = new Set(rankRequests(all, tokens));
  return all.filter((one) => staying.has(one));
}

/** Where the room has shrunk below the task, the task is cut to its share of it, so that it is not left out. */
export function withTaskFitted(all: UserMessage[], tokens: number, count: CountTokens): UserMessage[] {
  const opening = openingOf(all);
  const task = opening.at(-1);
  if (!task || task.tokens < GREETING_TOKENS || tokensOf(opening) + FRAME_TOKENS <= tokens) return all;
  const textTokens = count(task.text);
  const beside = tokensOf(opening) - textTokens + count(CUT);
  const most = Math.floor((tokens - FRAME_TOKENS) * TASK_SHARE) - beside;
  const kept = most > 0 ? clipAtSentence(task.text.replace(CUT, ""), most, count) : "";
  if (!kept) return all;
  const text = kept + CUT;
  return all.with(opening.length - 1, { ...task, text, tokens: task.tokens - textTokens + count(text) });
}

/** The task, and any greeting before it. */
function openingOf(all: UserMessage[]): UserMessage[] {
  let end = 0;
  while (end < all.length && tokensOf(all.slice(0, end)) < GREETING_TOKENS) end++;
  return all.slice(0, end);
}

/** Those that fit: the first ones, which set the task, and then back from the newest with no gap, so that none lacks its correction. */
export function rankRequests(all: UserMessage[], tokens: number): UserMessage[] {
  const ranked: UserMessage[] = [];
  let used = 0;
  const take = (candidates: UserMessage[], limit: number): void => {
    for (const one of candidates) {
      if (used + one.tokens > limit) return;
      used += one.tokens;
      ranked.push(one);
    }
  };
  take(all, Math.min(tokens, Math.max(tokensOf(openingOf(all)), tokens * FIRST_SHARE)));
  take(all.slice(ranked.length).reverse(), tokens);
  return ranked;
}

/** Whether these facts have a message of the user's only in part. */
export function cutsRequest(facts: string): boolean {
  return facts.includes(CUT);
}

/** `shown` are in order. `all` are those that the ledger has from before the cut. */
export function writeRequests(shown: UserMessage[], all: UserMessage[]): Line[] {
  const gap = (missing: number): Line[] =>
    missing > 0 ? [{ text: `${REQUEST_BULLET}(${missing} left out)`, shows: [`(${missing} left out)`] }] : [];
  const lines = shown.flatMap(({ number, speaker, day, text }, at) => [
    ...gap(number - (shown[at - 1]?.number ?? 0) - 1),
    {
      text: `${REQUEST_BULLET}${speaker}${day ? `, ${day}` : ""}: ${writeLines(text)}`,
      // A task that was cut to fit is removed by the text that the ledger has.
      shows: [(text.endsWith(CUT) && all.find((one) => one.number === number)?.text) || text],
    },
  ]);
  return shown.length > 0 ? [...lines, ...gap((all.at(-1)?.number ?? 0) - (shown.at(-1)?.number ?? 0))] : [];
}

/** Its line breaks stay, since the message is the task. */
function writeLines(text: string): string {
  const lines = defuse(text).split("\n");
  const isLikeOurs = (line: string): boolean => /^\s*»/m.test(fold(line)) || namesSpeaker(line);
  return lines.map((line) => (isLikeOurs(line) ? `> ${writeText(line)}` : line)).join("\n");
}

/** Undoes `writeRequests`, given its lines without their bullets. */
export function readRequests(lines: string[], count: CountTokens): UserMessage[] {
  let number = 0;
  return lines.flatMap((line) => {
    number += GAP.test(line) ? Number.parseInt(line.slice(1), 10) : 1;
    const [, speaker, day, text] = /^(user(?: \([^()\n]*\))?)(?:, ([^:\n]*))?: (.*)$/s.exec(line) ?? [];
    if (!speaker || !text) return [];
    return { number, message: 0, speaker, text, ...(day && DAY_LINE.test(day) && { day }), tokens: count(line) + 1 };
  });
}
