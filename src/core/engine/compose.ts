import { SummarizerError } from "../base/errors.js";
import { isRequest, opensWithUser } from "../messages/exchanges.js";
import { defaultFormat } from "../messages/formats/detect.js";
import type { Format } from "../messages/formats/format.js";
import { loadLangChain } from "../messages/formats/langchain.js";
import { addText, type Item, rereadItem, textOf, tokensOf } from "../messages/item.js";
import { dropCitations } from "../messages/references.js";
import { dropBoundThinking } from "../messages/thinking.js";
import { isTyped } from "../messages/user-words.js";
import type { PlanContext } from "../plan/budget.js";
import { recordTokens } from "../plan/view.js";
import { type Candidate, messageRoom, type Window } from "../plan/window.js";
import { findPassages, writePassages } from "../recall/search.js";
import type { Conversation } from "../state/conversation.js";
import { writeRecord } from "../state/record.js";
import type { Passage } from "../state/report.js";
import { assemble, type Parts } from "./assemble.js";

type Context = PlanContext & { conversation: Conversation };

export async function formatFor(items: Item[], known?: Format): Promise<Format> {
  const format = known ?? items.find((item) => item.format)?.format ?? defaultFormat;
  if (format.name === "langchain") await loadLangChain();
  return format;
}

/** Writes out all that the model receives. `system` is the system prompt, whether it came among the messages or beside them. */
export async function compose(
  window: Window,
  { system, cacheMark, dates }: Pick<Parts, "system" | "cacheMark"> & Pick<Candidate, "dates">,
  context: Context,
): Promise<{ items: Item[]; recalled: Passage[] }> {
  const { settings, counter, conversation } = context;
  const { view } = window;
  const { firstKept } = window.digest;
  const format = await formatFor([...conversation.system, ...window.items], conversation.format);
  if (settings.summaryRole === "system" && system.length === 0 && /^(anthropic|bedrock|gemini)$/.test(format.name)) {
    throw new SummarizerError(
      "invalid_setting",
      `summaryRole "system" needs the system prompt. Pass it as prepare's system option ("" if there is none), ` +
        "and send the system that comes back.",
      { setting: "summaryRole" },
    );
  }
  const live = window.items.findLast(isTyped) ?? window.items.findLast(isRequest);
  const recalls = settings.recall === "auto" && firstKept > 0 && live !== undefined;
  const recalled = recalls ? await recallPassages(window, live, context) : [];

  // Thinking from before the view was fixed is already gone. Later thinking is invalid too if what precedes it changes:
  // shortening does that, and so do passages, which change with each request and again when its tool loop starts.
  const isShortened = window.items.some((item, at) => item !== window.originals[at]);
  const stale =
    window.squeezed || (!view.listed && isShortened) ? conversation.length : recalls ? live.position + 2 : 0;
  const kept = settings.keepThinking ? window.items : dropBoundThinking(window.items, stale, counter);
  const sourceChanged = window.originals.some((item, at) => item.entry.citable && item !== window.items[at]);
  const cited = sourceChanged ? dropCitations(kept, conversation.length, counter) : kept;
  const dated = cited.map((item) => {
    const date = dates?.get(item.position);
    return date ? addText(item, date, "start", counter) : item;
  });
  const request = live && dated[cited.indexOf(live)];
  const { items, freedMark } = withPassages(dated, request, writePassages(recalled), { ...context, format });
  // Even an empty record is written when nothing else would open the window with a user turn.
  const opens = firstKept > 0 && !opensWithUser(items);
  const record = view.summary || view.facts || opens ? writeRecord(settings.finalPrompt, view) : "";
  const parts = { system, record, role: settings.summaryRole, items, format, cacheMark: cacheMark ?? freedMark };
  return { items: assemble(parts, counter), recalled };
}

/** A new request gets all the room that is free. Its tool loop needs that room, so passages then keep to their share. */
function recallPassages(window: Window, live: Item, context: Context): Promise<Passage[]> {
  const { budget, conversation } = context;
  const left = budget.room - recordTokens(window.view, context);
  const most = live.position === conversation.length - 1 ? 2 * budget.recall : left - messageRoom(window, context);
  const tokens = Math.min(left - tokensOf(window.items), most);
  const search = { query: textOf(live.entry), before: window.digest.firstKept, tokens, skip: live.position };
  return findPassages(conversation, { ...search, unasked: true }, context);
}

/** The caller's messages, and apart from them the system prompt if it was `given` as an option. It is `items[at]`. */
export function splitSystem(
  items: Item[],
  at: number,
  given: string | undefined,
): { messages: object[]; system: string | undefined } {
  const apart = given === undefined ? undefined : items[at];
  const messages = items.filter((item) => item !== apart).map(({ message }) => message);
  const text = apart && textOf(apart.entry);
  return { messages, system: given ? text : text?.replace(/^\n\n/, "") };
}

interface WithPassages {
  items: Item[];
  /** The request's cache mark, where only the record is there to take it. */
  freedMark?: object;
}

/**
 * Puts recalled passages at the start of the live request. They are gone on the next turn, so a cache that is written up
 * to a mark after them is never read. The request's mark therefore moves to the nearest message before that can take it.
 */
function withPassages(
  given: Item[],
  live: Item | undefined,
  passages: string,
  { counter, settings, format }: Pick<PlanContext, "counter" | "settings"> & { format: Format },
): WithPassages {
  const at = live ? given.indexOf(live) : -1;
  if (!live || at < 0 || !passages) return { items: given };
  const request = addText(live, passages, "start", counter);
  const items = given.with(at, request);
  const mark = live.entry.cacheMark;
  const bare = mark && (request.format ?? format).unmark?.(request.message);
  if (!mark || !bare) return { items };
  const unmarked = items.with(at, rereadItem(bare, request.position, counter));

  for (let before = at - 1; before >= 0; before--) {
    const { entry, message, position, format: own = format } = items[before] as Item;
    if (entry.cacheMark) return { items: unmarked };
    const marked = own.markEnd?.(message, mark) ?? message;
    if (marked !== message) return { items: unmarked.with(before, rereadItem(marked, position, counter)) };
  }
  return settings.summaryRole === "user" ? { items: unmarked, freedMark: mark } : { items };
}
