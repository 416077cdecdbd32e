import { type Exchange, groupExchanges, isRequest, pairCalls } from "../messages/exchanges.js";
import { type Item, tokensOf } from "../messages/item.js";
import type { PlanContext } from "./budget.js";
import { presetOf } from "./presets.js";
import { continues, livePositions } from "./request.js";
import { KEEP_BESIDE_NOTES, LEAST_FACTS, READ_AHEAD_SHARE } from "./shares.js";
import { recordTokens } from "./view.js";
import type { Candidate } from "./window.js";

export function tokensToKeep({ digest, view }: Candidate, context: PlanContext): number {
  const { room, keep } = context.budget;
  if (!view || digest.ledger.notes.length === 0) return keep;
  return Math.min(keep, Math.floor((room - recordTokens(view, context)) * KEEP_BESIDE_NOTES));
}

/**
 * The first message to keep, so that about `keep` tokens of messages stay. The cut stays where it is when only the live
 * request would go, since that is repeated anyway.
 */
export function nextCut(
  { digest, tail }: Pick<Candidate, "digest" | "tail">,
  keep: number,
  context: PlanContext,
  isLastResort = false,
): number {
  const { settings, budget } = context;
  const opener = settings.summaryRole === "system" ? "user" : "assistant";
  const live = livePositions(digest, tail);
  const request = tail.filter((item) => isRequest(item) && live.includes(item.position));
  const wanted = firstToKeep(tail, tokensOf(request) > budget.keep ? 0 : keep, opener);
  const cut = isLastResort ? wanted : withQuestion(wanted, tail, request, context);
  const leaving = tail.filter(({ position }) => position < cut);
  const isRepeatedAnyway =
    leaving.every((item) => request.includes(item)) && (leaving.length <= 1 || tokensOf(request) <= budget.room / 2);
  return isRepeatedAnyway ? digest.firstKept : cut;
}

/** "2" or "yes" means nothing without the message that it answers, so that stays too while there is room. */
function withQuestion(cut: number, tail: Item[], [first]: Item[], { budget }: PlanContext): number {
  if (!first || first.position < cut) return cut;
  const [head] = uncuttable(tail.filter(({ position }) => position < first.position)).at(-1) ?? [];
  if (head?.entry.role !== "assistant" || head.position >= cut) return cut;
  const room = budget.room - budget.frame - budget.summary - budget.facts * LEAST_FACTS;
  return tokensOf(tail.filter(({ position }) => position >= head.position)) <= room ? head.position : cut;
}

/**
 * The newest exchange always stays, and older ones while they fit in `keep`. The cut prefers to leave `opener` first: the
 * assistant when the summary is a user turn, so that no message of the caller's has to be joined to it.
 */
function firstToKeep(items: readonly Item[], keep: number, opener: "assistant" | "user"): number {
  const exchanges = uncuttable(items);
  let first = exchanges.length - 1;
  let tokens = tokensOf(exchanges[first] ?? []);
  for (; first > 1; first--) {
    tokens += tokensOf(exchanges[first - 1] ?? []);
    if (tokens > keep) break;
  }
  const heads = exchanges.slice(first).flatMap((exchange) => exchange.slice(0, 1));
  const live = heads.findLastIndex(isRequest);
  const preferred = heads.slice(0, live + 1).find((head) => head.entry.role === opener);
  return (preferred ?? heads[0])?.position ?? 0;
}

/** Exchanges, each with any user message that only goes on from it. */
function uncuttable(items: readonly Item[]): Exchange[] {
  const runs: Exchange[] = [];
  for (const exchange of groupExchanges(items)) {
    const last = runs.at(-1);
    if (last && continues(last, exchange[0] as Item)) last.push(...exchange);
    else runs.push(exchange);
  }
  return runs;
}

/**
 * Whether the newest exchange holds results so large that it will have to go at the next step. The model then reads it
 * with the rest, which saves that step a call. A replaced history has no way to say that a message was read, and
 * a run clears the results instead.
 */
export function shouldReadAhead(tail: Item[], { settings, budget, conversation }: PlanContext): boolean {
  if (settings.outputMessagesKey === "messages" || conversation.replaced || presetOf(settings).clears) return false;
  const last = groupExchanges(tail).at(-1) ?? [];
  const answered = last.at(-1)?.entry.role === "tool" && pairCalls(last).unanswered.size === 0;
  return answered && tokensOf(last) > budget.room * READ_AHEAD_SHARE;
}
