import { Log } from "../base/events.js";
import type { Lru } from "../base/lru.js";
import type { Candidate } from "../plan/window.js";
import { type Digest, type Draft, endOf, hasBacklog } from "../state/checkpoint.js";
import type { Conversation } from "../state/conversation.js";

/** A draft that is being written, or has been. */
export interface DraftJob {
  status: "writing" | "ready";
  /** Never rejects. It gives nothing when the work failed: the turn that needs the summary then meets the fault itself. */
  work: Promise<Draft | undefined>;
  result: Draft | undefined;
  /** Its usage and warnings, which go into the report of the turn that adopts it. */
  log: Log;
  /** The paid answers behind it. */
  spent: string[];
  stop(): void;
}

const MOST_LOOKUPS = 2000;

/** Summaries written ahead of need, by the hash of what they cover. After an edit, a stale one is never found. */
export class Drafts {
  readonly #jobs: Lru<DraftJob>;
  readonly #id: number;
  readonly #pending = new Set<Promise<unknown>>();

  /** `jobs` is shared with other summarizers, and `id` keeps this one's apart. */
  constructor(jobs: Lru<DraftJob>, id: number) {
    this.#jobs = jobs;
    this.#id = id;
  }

  /** Takes charge of a digest that is being written for a cut at `firstKept`, and saves it once it is whole. */
  add(
    conversation: Conversation,
    { firstKept, edition }: Pick<Digest, "firstKept" | "edition">,
    writing: Promise<Digest>,
    { log, spent, stop }: Pick<DraftJob, "log" | "spent" | "stop">,
  ): void {
    const key = this.#keyOf(conversation, firstKept, edition);
    const work = saveWhenWritten(writing, conversation)
      .catch(() => undefined)
      .then((draft) => {
        job.result = draft;
        if (draft) job.status = "ready";
        else if (this.#jobs.peek(key) === job) this.#jobs.delete(key);
        this.#pending.delete(work);
        return draft;
      });
    const job: DraftJob = { status: "writing", work, result: undefined, log, spent, stop };
    this.#pending.add(work);
    this.#jobs.set(key, job);
  }

  /** A draft that goes beyond the candidate's digest: this process's own, or one that was saved. */
  find(conversation: Conversation, { digest, tail }: Candidate): DraftJob | undefined {
    for (const { position } of tail.slice(0, MOST_LOOKUPS)) {
      if (position <= digest.firstUnread) continue;
      const job = this.#jobs.get(this.#keyOf(conversation, position, digest.edition));
      if (job) return job;
    }
    const saved = conversation.draft;
    if (!saved || saved.digest.firstUnread <= digest.firstUnread) return undefined;
    if (saved.digest.firstKept < digest.firstKept || saved.digest.edition !== digest.edition) return undefined;
    return { status: "ready", work: Promise.resolve(saved), result: saved, log: new Log(), spent: [], stop() {} };
  }

  forget(conversation: Conversation, { digest }: Draft): void {
    this.#jobs.delete(this.#keyOf(conversation, endOf(digest), digest.edition));
  }

  async idle(): Promise<void> {
    while (this.#pending.size > 0) await Promise.all(this.#pending);
  }

  #keyOf({ owner, hash, exact = hash }: Conversation, count: number, edition: number): string {
    return `${owner} ${this.#id} ${edition} ${exact(count)}`;
  }
}

async function saveWhenWritten(writing: Promise<Digest>, conversation: Conversation): Promise<Draft | undefined> {
  const draft: Draft = { kind: "draft", digest: await writing };
  if (hasBacklog(draft.digest)) return undefined;
  await conversation.saveDraft?.(draft);
  return draft;
}
