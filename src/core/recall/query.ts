import { SummarizerError } from "../base/errors.js";
import { checkOptions, isCount } from "../base/options.js";
import type { DayOf } from "../base/time.js";
import type { Counter } from "../messages/counter.js";
import { groupExchanges, pairCalls } from "../messages/exchanges.js";
import { tokensOf } from "../messages/item.js";
import type { Conversation } from "../state/conversation.js";
import type { Passage } from "../state/report.js";
import { inputLimit, type ResolvedSettings, recallUnavailable } from "../state/settings.js";
import { isReference, reread } from "./reread.js";
import { findPassages, writePassages } from "./search.js";
import { NOTHING_FOUND, recallTool } from "./tool.js";

export interface SearchOptions {
  /** The most that the result may take. By default, a third of the summarizer's `maxTokens`, up to 2000; for a reference, half of the room. */
  maxTokens?: number;
}

export interface SearchResult {
  passages: Passage[];
  /** The passages written out, to return from a tool. */
  text: string;
}

/** What is taken to be left of `contextWindow` beside tools and the reply, which a search does not know. */
const INPUT_SHARE = 0.7;

export async function searchConversation(
  { settings, counter, dayOf }: { settings: ResolvedSettings; counter: Counter; dayOf: DayOf },
  conversation: Conversation,
  query: string,
  options: SearchOptions,
): Promise<SearchResult> {
  const { maxTokens } = checkOptions(options, { maxTokens: isCount(1) }, "search");
  if (settings.outputMessagesKey === "messages" || conversation.replaced) throw recallUnavailable();
  if (typeof query !== "string") throw new SummarizerError("invalid_input", "The query must be a text.");
  if (isReference(query)) {
    const { contextWindow = Number.POSITIVE_INFINITY } = settings;
    const systemTokens = tokensOf(conversation.system);
    const room = Math.min(inputLimit(settings, systemTokens), contextWindow * INPUT_SHARE) - systemTokens;
    // An answer that the next turn had to shorten would not hold the range that it names.
    return reread(conversation, query, maxTokens ?? Math.floor(room / 2), counter);
  }
  // The call that asks for this search holds the query itself, and would be its best match.
  const { length } = conversation;
  const last = groupExchanges(await conversation.read([[Math.max(0, length - 8), length]])).at(-1) ?? [];
  const asking = [...pairCalls(last).unanswered].some((call) => "name" in call && call.name === recallTool.name);
  const before = asking ? (last[0]?.position ?? length) : length;
  const tokens = maxTokens ?? Math.min(2000, Math.floor(settings.maxTokens / 3));
  const passages = await findPassages(conversation, { query, before, tokens }, { counter, dayOf });
  return { passages, text: writePassages(passages) || NOTHING_FOUND };
}
