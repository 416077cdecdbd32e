import { SummarizerError } from "../base/errors.js";
import type { Log } from "../base/events.js";
import { cutsRequest } from "../facts/requests.js";
import { isRequest } from "../messages/exchanges.js";
import { canonical } from "../messages/hash.js";
import { type Item, tokensOf } from "../messages/item.js";
import type { PlanContext } from "../plan/budget.js";
import { recordTokens } from "../plan/view.js";
import type { Cleared, Window } from "../plan/window.js";
import { writePassages } from "../recall/search.js";
import { hasBacklog, summaryOf } from "../state/checkpoint.js";
import type { Conversation } from "../state/conversation.js";
import { factLines, writeRecord } from "../state/record.js";
import type { Passage, Report } from "../state/report.js";
import { inputLimit } from "../state/settings.js";

type Context = PlanContext & { conversation: Pick<Conversation, "system"> };

const MOST_NAMED = 50;

interface Sent extends Pick<Report, "summarized" | "waited"> {
  window: Window;
  system: Item[];
  items: Item[];
  recalled: Passage[];
  cleared: Cleared | undefined;
}

export function describeTurn(
  { window, system, items, recalled, cleared, summarized, waited }: Sent,
  log: Log,
  context: Context,
): Report {
  const { digest, view, originals } = window;
  const { counter } = context;
  warnOfLimits(window, log, context);
  warnOfWhatLeft(window, log, context);
  const tokensAfter = tokensOf(items);
  const facts = counter.fixed(view.facts);
  const recall = counter.text(writePassages(recalled));
  const rest = tokensAfter - tokensOf(system) - facts - recall;
  const summary = Math.min(rest, recordTokens(view, context) - facts);
  const source = digest.authorship?.isExtractive ? "extractive" : "model";
  const started = digest.messages > 0;
  return {
    tokensBefore:
      tokensOf(system) +
      digest.tokens +
      (cleared?.tokens ?? 0) +
      tokensOf(originals.filter(({ position }) => position >= digest.firstKept)),
    tokensAfter,
    budget: context.budget.total,
    sections: { system: tokensOf(system), summary, facts, recall, messages: rest - summary },
    summarized,
    ...(started && { summary: view.summary, summarySource: hasBacklog(digest) ? "stand-in" : source }),
    summarizedMessages: digest.messages,
    ...(cleared && { clearedMessages: cleared.messages }),
    facts: factLines(view.facts),
    ...((view.summary || view.facts) && { record: writeRecord(context.settings.finalPrompt, view) }),
    recalled,
    waited,
    usage: log.usage,
    warnings: log.warnings,
  };
}

/** Says on every call, not just the first, where a promise stands at its limit. */
function warnOfLimits(
  { digest, view, originals, items, live }: Window,
  log: Log,
  { conversation, settings }: Context,
): void {
  const { firstKept, firstUnread, ledger } = digest;
  const { refused = [], lostPart } = digest.authorship ?? {};
  const lost = view.listed?.lost ?? [];
  for (const [at, original] of originals.entries()) {
    const item = items[at];
    // Thinking that was removed is no shortening.
    if (!item || item === original || canonical(item.entry) === canonical(original.entry)) continue;
    const name = `Message ${original.position + conversation.system.length}${isRequest(original) && live.includes(original.position) ? ", the live request," : ""}`;
    const sizes = `from ${original.tokens} tokens to ${item.tokens}`;
    log.warn("message_shortened", `${name} did not fit, and was shortened ${sizes}. Raise maxTokens to send it whole.`);
  }
  if (firstKept > 0 && firstKept === conversation.length) {
    log.warn(
      "exchange_summarized",
      "The newest exchange cannot be made to fit, so it was summarized. Raise maxTokens.",
    );
  }
  if (hasBacklog(digest)) {
    log.warn(
      "stand_in",
      `${firstKept - firstUnread} messages await the summary model. Picked sentences stand in until it is back.`,
    );
  }
  if (refused.length > 0) {
    log.warn(
      "message_refused",
      `The summary model refused ${refused.length} of the messages, so the summary does not cover them.`,
    );
  }
  if (lostPart) {
    log.warn("summary_cut", "The summary's oldest part was dropped. Raise maxSummaryTokens, or use a larger model.");
  }
  if (view.summary !== summaryOf(digest)) {
    log.warn("summary_cut", "There was no room for the whole summary, so only its start was sent. Raise maxTokens.");
  }
  const omit = (message: string): void => log.warn("facts_omitted", message);
  if (cutsRequest(view.facts)) {
    omit("The record has only the start of a long message of the user's. Raise maxTokens to keep more.");
  }
  if (lost.length > 0) {
    const more = lost.length > MOST_NAMED ? `, and ${lost.length - MOST_NAMED} more` : "";
    omit(`There was no room for ${lost.slice(0, MOST_NAMED).join(", ")}${more}. Raise maxTokens to list them.`);
  }
  if (ledger.overflowed && settings.facts) {
    omit("More identifiers were said than can be kept, so the oldest are gone. Raise maxTokens to keep more.");
  }
}

function warnOfWhatLeft({ view, items, lostCalls }: Window, log: Log, { conversation, settings }: Context): void {
  const { leftOut } = view.repeats;
  if (leftOut?.requests) {
    log.warn(
      "request_summarized",
      `${leftOut.requests} of the user's messages that await a reply did not fit, and were summarized. Raise maxTokens.`,
    );
  }
  if (leftOut?.standing) {
    log.warn(
      "instruction_summarized",
      `${leftOut.standing} of the earlier messages that should stay (instructions, loaded tools, running calls) did not fit, and were summarized. Raise maxTokens.`,
    );
  }
  if (lostCalls) {
    log.warn(
      "call_summarized",
      "A result or approval refers to a call that could not be kept, so it was sent as plain text.",
    );
  }
  for (const { entry, position } of items) {
    if (!entry.parts.some((part) => "sizeUnknown" in part)) continue;
    const counted = `It was counted as ${settings.mediaTokens} tokens: set mediaTokens if it may be larger.`;
    log.warn(
      "size_unknown",
      `Message ${position + conversation.system.length} has a file whose size is unknown. ${counted}`,
    );
  }
}

export function warnOfTruncation(tokens: number, log: Log): void {
  log.warn(
    "input_truncated",
    `The model's server dropped part of an earlier request, so the budget is now at most ${tokens} tokens. ` +
      "Lower maxTokens to that, or raise the server's window (OLLAMA_CONTEXT_LENGTH in Ollama) and restart.",
  );
}

export function tooLarge(items: Item[], { settings, conversation, budget }: Context): SummarizerError {
  const largest = items.reduce<Item | undefined>((a, b) => (a && a.tokens >= b.tokens ? a : b), undefined);
  const limit = inputLimit(settings, budget.total - budget.room);
  const fix = limit - budget.room + tokensOf(items) + budget.frame + settings.maxSummaryTokens;
  return new SummarizerError(
    "message_too_large",
    `Message ${(largest?.position ?? 0) + conversation.system.length} and what must stay with it take ${tokensOf(items)} ` +
      `tokens, which do not fit in the window. Set maxTokens to ${fix} or more` +
      (settings.onOversize === "throw" ? ', or onOversize to "shorten".' : ": it cannot be shortened enough."),
  );
}
