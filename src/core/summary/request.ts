import type { Counter } from "../messages/counter.js";
import type { Item } from "../messages/item.js";
import { sentences } from "../messages/sentences.js";
import { userWords } from "../messages/user-words.js";
import type { Settings } from "../state/settings.js";
import type { Source } from "./chunks.js";
import { detectLanguage } from "./language.js";
import { lengthIn } from "./length.js";
import type { Notebook } from "./notebook.js";
import { hasDefaultPrompts, ownPromptOf, type PromptTexts, type Rules, systemPrompt, userPrompt } from "./prompts.js";
import type { Prompt, Writer } from "./writer.js";

/** `sizes` spares counting a long transcript again: the tokens of the prompt without it, and its own. */
type PromptFor = (request: PromptTexts, sizes?: { fixed: number; chunk: number }) => Prompt;

export interface Purpose {
  focus?: string | undefined;
  isBrief?: boolean;
}

/** In tokens. Beside notes, and unless a prompt asks for more, the summary only says who is talking and what about. */
const SHORT_SUMMARY = 80;

export function createPrompts(
  { items, days, notebook, summary }: Source & { summary: string; notebook: Notebook | undefined },
  work: Purpose & { settings: Settings; counter: Counter; writer: Writer; limit: number },
): PromptFor {
  const { settings, counter, writer, limit, focus, isBrief = false } = work;
  const sample = sampleOf(items);
  const language = detectLanguage(sample) ?? detectLanguage(summary);

  return (request, sizes) => {
    const isForm = writer.asksForForm;
    const room = isForm ? notebook?.roomFor(sizes?.chunk) : undefined;
    const isShort = room && !isBrief && hasDefaultPrompts(settings);
    const rules: Rules = {
      length: lengthIn(isShort ? Math.min(limit, SHORT_SUMMARY) : limit, sample, counter.text),
      language,
      focus,
      isBrief,
      dated: days.some(Boolean),
      isForm,
      notes: room && { ...room, hasEarlier: request.notes !== "" },
      ownPrompt: request.summary ? ownPromptOf(settings) : undefined,
    };
    const system = systemPrompt(rules);
    const user = userPrompt(settings, { ...request, notes: room ? request.notes : "" }, rules);
    const tokens = sizes ? sizes.fixed + sizes.chunk : counter.text(system) + counter.text(user);
    return { system, user, tokens, isForm, notesTokens: room?.tokens };
  };
}

/** The user's latest words, each sentence once. */
function sampleOf(items: Item[]): string {
  const said = items.slice(-80).flatMap((item) => sentences(userWords(item).slice(0, 2000)));
  return [...new Set(said.map((sentence) => sentence.trim()))].join(" ").trim();
}
