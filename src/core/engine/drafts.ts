import { Watched } from "../base/async.js";
import { Log } from "../base/events.js";
import type { Lru } from "../base/lru.js";
import type { Candidate } from "../plan/window.js";
import { type Digest, type Draft, endOf, hasBacklog } from "../state/checkpoint.js";
import type { Conversation } from "../state/conversation.js";

/** A draft that is being written, or has been. */
export interface DraftJob {
  status: "writing" | "ready";
  /** Absent for a draft that was read from a store or a state. */
  work?: Watched;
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
  readonly #timeout: number;
  /** The jobs that are being written, and their keys. */
  readonly #pending = new Map<DraftJob, string>();

  /** `jobs` is shared with other summarizers, and `id` keeps this one's apart. `timeout` is `summaryTimeout`. */
  constructor(jobs: Lru<DraftJob>, id: number, timeout: number) {
    this.#jobs = jobs;
    this.#id = id;
    this.#timeout = timeout;
  }

  /** Takes charge of a digest that is being written for a cut at `firstKept`, and saves it once it is whole. */
  add(
    conversation: Conversation,
    { firstKept, edition }: Pick<Digest, "firstKept" | "edition">,
    writing: Promise<Digest>,
    started: Pick<DraftJob, "log" | "spent" | "stop">,
  ): void {
    const key = this.#keyOf(conversation, firstKept, edition);
    const work = saveWhenWritten(writing, conversation)
      .catch(() => undefined)
      .then((draft) => {
        job.result = draft;
        if (!draft) return this.#drop(job);
        job.status = "ready";
        this.#pending.delete(job);
      });
    const job: DraftJob = { status: "writing", work: new Watched(work), result: undefined, ...started };
    this.#pending.set(job, key);
    this.#jobs.set(key, job);
  }

  /** A draft that goes beyond the candidate's digest: this process's own, or one that was saved. */
  find(conversation: Conversation, { digest, tail }: Candidate): DraftJob | undefined {
    this.#dropSilent();
    for (const { position } of tail.slice(0, MOST_LOOKUPS)) {
      if (position <= digest.firstUnread) continue;
      const job = this.#jobs.get(this.#keyOf(conversation, position, digest.edition));
      if (job) return job;
    }
    const saved = conversation.draft;
    if (!saved || saved.digest.firstUnread <= digest.firstUnread) return undefined;
    if (saved.digest.firstKept < digest.firstKept || saved.digest.edition !== digest.edition) return undefined;
    return { status: "ready", result: saved, log: new Log(), spent: [], stop() {} };
  }

  forget(conversation: Conversation, { digest }: Draft): void {
    this.#jobs.delete(this.#keyOf(conversation, endOf(digest), digest.edition));
  }

  /** Gives nothing when the work failed, or died with its request: the turn that needs the summary then writes it. */
  async waitFor(job: DraftJob, signal?: AbortSignal): Promise<Draft | undefined> {
    await job.work?.wait(signal);
    if (!job.result) this.#drop(job);
    return job.result;
  }

  async idle(): Promise<void> {
    while (this.#pending.size > 0) await Promise.all([...this.#pending.keys()].map((job) => this.waitFor(job)));
  }

  /** A dead draft that no turn has waited for would keep the next from starting. */
  #dropSilent(): void {
    for (const job of this.#pending.keys()) if (job.work?.isSilentFor(this.#timeout)) this.#drop(job);
  }

  /** It is stopped too, in case it was only suspended: an erasure could no longer find it. */
  #drop(job: DraftJob): void {
    job.stop();
    const key = this.#pending.get(job);
    if (key && this.#jobs.peek(key) === job) this.#jobs.delete(key);
    this.#pending.delete(job);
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
