import type { Clearing } from "../messages/cleared.js";
import { groupExchanges, pairCalls } from "../messages/exchanges.js";
import { tokensOf } from "../messages/item.js";
import { hasBacklog } from "../state/checkpoint.js";
import type { PlanContext } from "./budget.js";
import { nextBatch } from "./clear.js";
import { nextCut, shouldReadAhead, tokensToKeep } from "./cut.js";
import { CLEAR_TO, DRAFT_AT, FIRST_DRAFT_AT } from "./shares.js";
import { openingTokens } from "./view.js";
import { type Candidate, fitWindow, messageRoom, squeezeWindow, type Window } from "./window.js";

/**
 * Why messages are summarized. A turn tries each at most once, in this order: to let the model read what it missed while
 * it was failing; to cut; to cut all but the newest exchange; and to summarize that too.
 */
export type Reason = "backlog" | "cut" | "deep-cut" | "everything";

/** Where a turn stands. */
export interface Progress extends Candidate {
  /** Whether the caller asked for a summary now, and has yet to get it. */
  compact: boolean;
  /** A draft that goes beyond the digest. */
  draft: "none" | "writing" | "ready";
  /** Whether the summary model is being left alone after a failure. */
  modelPaused: boolean;
  /** The reason of this turn's last `summarize` step. */
  tried: Reason | undefined;
}

export type Step =
  /** With `draftUpTo`, a draft is to be started in the background. */
  | { type: "send"; window: Window; draftUpTo?: number | undefined }
  | { type: "drop-summary" }
  | { type: "clear"; clearing: Clearing }
  | { type: "adopt-draft" }
  | { type: "summarize"; reason: Reason; firstKept: number; readUpTo: number }
  | { type: "refuse" };

/** Chooses the cheapest step toward a window that fits. It is pure: the engine does the step, and asks again. */
export function nextStep(progress: Progress, context: PlanContext): Step {
  const { digest, compact, draft, tried } = progress;
  if (fitsWithoutSummary(progress, context)) return { type: "drop-summary" };

  if (compact) {
    const cuts = [nextCut(progress, 0, context), nextCut(progress, 0, context, true)];
    // A first summary is made even if only the message that the user answers can go.
    const firstKept = (digest.messages === 0 ? cuts.find((cut) => cut > 0) : cuts[0]) ?? 0;
    if (firstKept > digest.firstKept) return summarize("cut", firstKept, progress, context);
  }

  const window = tried === "everything" ? undefined : fitWindow(progress, context);
  if (!window) {
    return clear(progress, context) ?? (draft === "none" ? makeRoom(progress, context) : { type: "adopt-draft" });
  }

  if (canReadBacklog(progress) && !tried && !compact) {
    if (draft === "ready") return { type: "adopt-draft" };
    if (!context.settings.background) return summarize("backlog", digest.firstKept, progress, context);
  }
  return send(window, progress, context);
}

/** Clearing calls no model, so it comes first, if it makes enough room. */
function clear(progress: Progress, context: PlanContext): Step | undefined {
  const batch = nextBatch(progress, context);
  return batch?.gains && batch.share <= CLEAR_TO ? { type: "clear", clearing: batch.clearing } : undefined;
}

/** For a window that does not fit. Older messages go before anything is shortened. */
function makeRoom(progress: Progress, context: PlanContext): Step {
  const { digest, tried } = progress;
  if (tried === undefined || tried === "backlog") {
    const firstKept = nextCut(progress, tokensToKeep(progress, context), context);
    if (firstKept > digest.firstKept) return summarize("cut", firstKept, progress, context);
  }

  const window = squeezeWindow(progress, context);
  if (window && !window.squeezed) return send(window, progress, context);
  if (tried !== "deep-cut" && tried !== "everything") {
    const firstKept = nextCut(progress, 0, context, true);
    if (firstKept > digest.firstKept) return summarize("deep-cut", firstKept, progress, context);
  }
  if (window) return send(window, progress, context);

  // The newest exchange has more parts than the window can hold. A call that has yet to run must stay.
  const newest = groupExchanges(progress.tail).at(-1);
  const canGo = newest !== undefined && pairCalls(newest).unanswered.size === 0;
  if (!canGo || context.settings.onOversize === "throw" || tried === "everything") return { type: "refuse" };
  return summarize("everything", context.conversation.length, progress, context);
}

function summarize(reason: Reason, firstKept: number, { digest, tail }: Progress, context: PlanContext): Step {
  const readsAhead = firstKept > digest.firstUnread && shouldReadAhead(tail, context);
  return { type: "summarize", reason, firstKept, readUpTo: readsAhead ? context.conversation.length : firstKept };
}

function send(window: Window, progress: Progress, context: PlanContext): Step {
  if (progress.modelPaused || !wantsDraft(window, progress, context)) return { type: "send", window };
  const { digest, tail } = progress;
  const { keep } = context.budget;
  const firstKept = nextCut(progress, keep / 2, context);
  const gain = tokensOf(tail.filter(({ position }) => position < firstKept));
  const worthwhile = firstKept > digest.firstUnread && (gain >= keep || hasBacklog(digest));
  return { type: "send", window, draftUpTo: worthwhile ? firstKept : undefined };
}

/** The budget was raised, or the history cut back, so that all of it fits again. */
function fitsWithoutSummary({ digest, view, tail, cleared }: Progress, context: PlanContext): boolean {
  const { budget, conversation } = context;
  // A digest that this turn has just taken on stays, or the turn could drop and adopt the same draft for ever.
  if (!view) return false;
  if (digest.firstKept === 0 || digest.forced || conversation.replaced) return false;
  return digest.tokens + tokensOf(tail) + (cleared?.tokens ?? 0) + openingTokens(context) <= budget.room;
}

function canReadBacklog({ digest, modelPaused }: Progress): boolean {
  return hasBacklog(digest) && !modelPaused;
}

function wantsDraft(window: Window, progress: Progress, context: PlanContext): boolean {
  if (!context.settings.background || progress.draft !== "none") return false;
  const share = window.digest.messages === 0 ? FIRST_DRAFT_AT : DRAFT_AT;
  if (canReadBacklog(progress)) return true;
  if (tokensOf(window.items) < messageRoom(window, context) * share) return false;
  return (nextBatch(progress, context)?.share ?? 1) > CLEAR_TO;
}
