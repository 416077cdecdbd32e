import { stoppable } from "../base/async.js";
import { Log } from "../base/events.js";
import type { Clearing } from "../messages/cleared.js";
import { type Item, readItem, tokensOf } from "../messages/item.js";
import { type PlanContext, planBudget } from "../plan/budget.js";
import { nextStep, type Reason, type Step } from "../plan/next-step.js";
import { canClear } from "../plan/steering.js";
import { earlierRoom, isCurrent } from "../plan/view.js";
import type { Candidate, Window } from "../plan/window.js";
import { type Checkpoint, type Digest, type Draft, emptyDigest, type View } from "../state/checkpoint.js";
import type { Conversation } from "../state/conversation.js";
import type { Report } from "../state/report.js";
import { markOfRecord, readCandidate } from "./candidate.js";
import { catchUp } from "./catch-up.js";
import { compose, splitSystem } from "./compose.js";
import { warnOfDeletedUnread } from "./deleted-unread.js";
import { describeTurn, tooLarge, warnOfTruncation } from "./describe.js";
import type { DraftJob } from "./drafts.js";
import type { Engine } from "./engine.js";
import type { TurnOptions } from "./options.js";
import { shortenAhead } from "./shorten-ahead.js";
import { extendDigest, type Work } from "./summarize.js";
import { withEarlier } from "./with-earlier.js";

export interface Outcome {
  messages: object[];
  /** The `system` option, with the summary joined to it where `summaryRole` asks for that. */
  system: string | undefined;
  report: Report;
  /** The messages after the record, before any was shortened. */
  originals: Item[];
  cacheMark: object | undefined;
  /** Absent until something has been summarized or cleared. */
  checkpoint: Checkpoint | undefined;
  /** Whether the checkpoint differs from the conversation's, and so has to be saved. */
  changed: boolean;
  /** A finished draft that is not needed yet. */
  draft: Draft | undefined;
  /** The keys to delete from `shared.answers`, once the checkpoint has been saved. */
  spent: string[];
}

export interface Sendable<Message> {
  /** Send these to the model. */
  messages: Message[];
  /** Only when the `system` option was given: send this in its place. */
  system?: string;
  report: Report;
}

export function sendable<Message>({ messages, system, report }: Outcome): Sendable<Message> {
  return { messages: messages as Message[], ...(system !== undefined && { system }), report };
}

/** One turn, for a list or a thread: asks the planner for a step and does it, until there is a window to send. */
export class Turn {
  readonly #engine: Engine;
  readonly #options: TurnOptions;
  readonly #log: Log;
  /** The `system` option as a message, if it was given. */
  readonly #systemOption: Item[];
  readonly #fullRoom: number;
  #context: PlanContext & { conversation: Conversation };
  #candidate: Candidate = { digest: emptyDigest(), view: undefined, tail: [], earlier: [], needed: [], pointed: [] };
  /** The messages after the conversation's cut, with nothing cleared. */
  #messages: Item[] = [];
  #job: DraftJob | undefined;
  readonly #spent: string[] = [];
  #compact: boolean;
  #tried: Reason | undefined;
  #summarized = false;
  #waited = false;

  constructor(engine: Engine, conversation: Conversation, options: TurnOptions) {
    options.signal?.throwIfAborted();
    const { settings, counter } = engine;
    const { system, tools, replyTokens } = options;
    this.#engine = engine;
    this.#options = options;
    this.#log = new Log(settings.onEvent, options.onEvent);
    this.#systemOption = system === undefined ? [] : [readItem({ role: "system", content: system }, -1, counter)];
    const systemTokens = tokensOf(conversation.system) + tokensOf(this.#systemOption);
    const learnt = { scale: engine.calibration.scale, readLimit: engine.readLimit.tokens };
    const budget = planBudget(settings, counter, { systemTokens, tools, replyTokens, ...learnt });
    this.#fullRoom = budget.room;
    this.#context = { settings, counter, budget, conversation, dayOf: engine.dayOf };
    this.#compact = Boolean(options.compact);
  }

  /** It saves nothing: the caller does. */
  async run(): Promise<Outcome> {
    await this.#start(this.#context.conversation.checkpoint);
    for (;;) {
      const step = this.#plan();
      switch (step.type) {
        case "drop-summary":
          await this.#start(undefined);
          break;
        case "clear":
          await this.#consider(this.#candidate.digest, this.#candidate.view, step.clearing);
          break;
        case "adopt-draft":
          await this.#adoptDraft();
          break;
        case "summarize":
          await this.#summarize(step);
          break;
        case "refuse":
          throw tooLarge(this.#candidate.tail, this.#context);
        case "send": {
          if (step.draftUpTo !== undefined) this.#startDraft(step.draftUpTo);
          const outcome = await this.#send(step.window);
          if (outcome) return outcome;
        }
      }
    }
  }

  #plan(): Step {
    const progress = {
      ...this.#candidate,
      compact: this.#compact && !this.#tried,
      draft: this.#job?.status ?? ("none" as const),
      modelPaused: this.#engine.modelStatus.paused,
      tried: this.#tried,
    };
    return nextStep(progress, this.#context);
  }

  async #start(checkpoint: Checkpoint | undefined): Promise<void> {
    const { conversation, settings } = this.#context;
    const calls = this.#log.usage.calls;
    const known = await this.#withEarlier(checkpoint?.digest ?? emptyDigest());
    const digest = await catchUp(known, this.#work());
    this.#summarized ||= digest !== known;
    this.#waited ||= this.#log.usage.calls > calls;
    const isOutdated = checkpoint && digest !== checkpoint.digest;
    const corrected = checkpoint?.view.corrected && { sentAs: checkpoint.view.corrected.sentAs };
    const last = isOutdated ? { ...checkpoint.view, settingsKey: undefined, corrected } : checkpoint?.view;
    const view = digest === known ? last : undefined;
    this.#messages = await conversation.read([[digest.firstKept, conversation.length]]);
    const staysCleared = view?.clearing && canClear(this.#context) && isCurrent(view, this.#context);
    await this.#consider(digest, view, staysCleared ? view.clearing : undefined);
    const usesDrafts = !this.#compact && (settings.background || conversation.draft);
    this.#job = usesDrafts ? this.#engine.drafts.find(conversation, this.#candidate) : undefined;
  }

  #withEarlier(digest: Digest): Promise<Digest> {
    const work = { tokens: earlierRoom(this.#context), log: this.#log, signal: this.#options.signal };
    return withEarlier(digest, this.#context.conversation.earlier, work);
  }

  async #consider(digest: Digest, view: View | undefined, clearing: Clearing | undefined): Promise<void> {
    this.#candidate = await readCandidate({ digest, view, messages: this.#messages, clearing }, this.#context);
    await shortenAhead(this.#candidate.tail, this.#context);
  }

  async #adopt(digest: Digest): Promise<void> {
    await this.#consider(
      this.#compact ? { ...digest, forced: true } : digest,
      undefined,
      this.#candidate.cleared?.clearing,
    );
    this.#summarized = true;
  }

  async #adoptDraft(): Promise<void> {
    const job = this.#job as DraftJob;
    this.#job = undefined;
    this.#waited ||= job.status === "writing";
    const draft = await this.#engine.drafts.waitFor(job, this.#options.signal);
    if (!draft) return;
    this.#log.absorb(job.log);
    this.#spent.push(...job.spent);
    this.#engine.drafts.forget(this.#context.conversation, draft);
    await this.#adopt(await this.#withEarlier(draft.digest));
  }

  async #summarize({ reason, firstKept, readUpTo }: Step & { type: "summarize" }): Promise<void> {
    const { digest } = this.#candidate;
    const { writer, modelStatus } = this.#engine;
    this.#tried = reason;
    this.#waited ||= firstKept > digest.firstUnread && writer !== undefined && !modelStatus.paused;
    const next = await extendDigest(digest, { firstKept, readUpTo, tail: this.#messages }, this.#work());
    if (next.firstKept > digest.firstKept || next.firstUnread > digest.firstUnread) await this.#adopt(next);
  }

  #work(): Work & PlanContext {
    const { compact, signal } = this.#options;
    const focus = typeof compact === "object" ? compact.focus : undefined;
    return { ...this.#context, engine: this.#engine, log: this.#log, signal, focus, spent: this.#spent };
  }

  #startDraft(firstKept: number): void {
    const { signal, stop } = stoppable();
    const job = { log: this.#log.fork(), spent: [], stop };
    const work = { ...this.#context, ...job, engine: this.#engine, signal, background: true };
    const { digest } = this.#candidate;
    const writing = extendDigest(digest, { firstKept, readUpTo: firstKept }, work);
    this.#engine.drafts.add(work.conversation, { firstKept, edition: digest.edition }, writing, job);
  }

  /** Gives nothing if the result is over the budget after all: a counter may give joined pieces more than their sum. */
  async #send(window: Window): Promise<Outcome | undefined> {
    const { settings, budget, conversation } = this.#context;
    const { view, originals } = window;
    if (settings.onOversize === "throw" && window.squeezed) throw tooLarge(originals, this.#context);
    const system = [...conversation.system, ...this.#systemOption];
    const cacheMark = markOfRecord(this.#candidate, view, conversation);
    const { dates } = this.#candidate;
    const { items, recalled } = await compose(window, { system, cacheMark, dates }, this.#context);
    const checkpoint = checkpointOf(window, conversation);

    const excess = tokensOf(items) - tokensOf(system) - this.#fullRoom;
    if (excess > 0) {
      if (excess >= budget.room) throw tooLarge(originals, this.#context);
      this.#context = { ...this.#context, budget: { ...budget, room: budget.room - excess } };
      this.#compact = false;
      this.#tried = undefined;
      await this.#start(checkpoint);
      return undefined;
    }

    await warnOfDeletedUnread(window, { ...this.#context, log: this.#log });
    this.#options.signal?.throwIfAborted();
    const { cleared } = this.#candidate;
    const sent = { window, system, items, recalled, cleared, summarized: this.#summarized, waited: this.#waited };
    const { readLimit } = this.#engine;
    if (readLimit.tokens) warnOfTruncation(readLimit.tokens, this.#log);
    const report = describeTurn(sent, this.#log, this.#context);
    readLimit.noteSent(report, items, conversation, this.#options.tools);
    return {
      ...splitSystem(items, conversation.system.length, this.#options.system),
      report,
      originals,
      cacheMark,
      checkpoint,
      changed: checkpoint !== undefined && view !== conversation.checkpoint?.view,
      draft: this.#job?.result,
      spent: this.#spent,
    };
  }
}

function checkpointOf({ digest, view }: Window, conversation: Conversation): Checkpoint | undefined {
  if (digest.messages > 0) return { kind: "checkpoint", digest, view };
  return view.fixedAt > 0 ? { kind: "checkpoint", digest: { ...digest, hash: conversation.hash(0) }, view } : undefined;
}
