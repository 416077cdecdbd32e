import { hashText } from "../../messages/hash.js";
import { type Checkpoint, type Draft, endOf } from "../../state/checkpoint.js";
import type { CheckpointOwner, Store } from "../../state/store.js";
import { emptyMemory, parseState, sortByKind, stringifyState } from "../../state/stored.js";
import { ledgerOf } from "../../state/version-2.js";
import type { StoreCaches } from "../caches.js";
import type { Engine } from "../engine.js";
import type { MessageList } from "../list-reader.js";

type Saved = Checkpoint | Draft;

const FIRST_BATCH = 32;
const LARGEST_BATCH = 1000;

/** Keeps the checkpoints of conversations that have no id or state, under the hash of what they cover. */
export class CheckpointStore {
  readonly #store: Store;
  readonly #keyPrefix: string;
  readonly #cache: StoreCaches["checkpoints"];
  readonly #owner: CheckpointOwner;

  /** It serves one turn, and the draft that the turn starts. */
  constructor(store: Store, owner: string, { keyPrefix, shared }: Engine) {
    this.#store = store;
    this.#keyPrefix = keyPrefix;
    this.#cache = shared.forStore(store).checkpoints;
    this.#owner = { scope: owner, startedAt: Date.now() };
  }

  /** Those that this process has seen, oldest first. They spare a look-up on the turns when nothing has to change. */
  findCached(list: MessageList): Saved[] {
    const found: Saved[] = [];
    for (const hashes of batchesOfHashes(list)) {
      for (const hash of hashes) {
        const known = this.#cache.get(this.#cacheKey(hash));
        if (known?.keyPrefix !== this.#keyPrefix) continue;
        found.unshift(known.saved);
        if (isUsableCheckpoint(known.saved, list)) return found;
      }
      if (hashes.length > FIRST_BATCH) break;
    }
    return found;
  }

  /** The newest checkpoint that the list can use, and any drafts after it. */
  async find(list: MessageList): Promise<Saved[]> {
    const found = await this.#find(list);
    const coversFile = ({ digest }: Saved): boolean => list.files(endOf(digest)) !== "";
    if (!list.files(list.length) || found.some(coversFile)) return found;
    const older = await this.#find(asInVersion1(list));
    return [...found, ...older.filter((saved) => coversFile(saved) && ledgerOf(saved.digest).fromVersion1)];
  }

  async #find(list: MessageList): Promise<Saved[]> {
    const keyPrefix = this.#keyPrefix;
    const found: Saved[] = [];
    for (const hashes of batchesOfHashes(list)) {
      const stored = await this.#store.findCheckpoints(hashes.map((hash) => keyPrefix + hash));
      for (const hash of hashes) {
        const json = stored.get(keyPrefix + hash);
        if (json === undefined) continue;
        const { checkpoints, drafts } = parseState(json, "A stored checkpoint");
        const saved = checkpoints[0] ?? drafts[0];
        if (!saved) continue;
        this.#cache.set(this.#cacheKey(hash), { keyPrefix, saved }, json.length);
        found.unshift(saved);
        if (isUsableCheckpoint(saved, list)) return found;
      }
    }
    return found;
  }

  async save(saved: Saved, list: MessageList): Promise<void> {
    const json = stringifyState({ ...emptyMemory(), ...sortByKind([saved]) });
    // A digest of no messages is the same for every conversation.
    const isEmpty = saved.kind === "checkpoint" && saved.digest.firstKept === 0;
    const hash = hashOf(list, isEmpty ? saved.view.fixedAt : endOf(saved.digest));
    await this.#store.saveCheckpoint(this.#keyPrefix + hash, json, this.#owner);
    // A draft outlives its turn, and its scope may have been erased during the wait.
    if (saved.kind === "draft") return;
    this.#cache.set(this.#cacheKey(hash), { keyPrefix: this.#keyPrefix, saved }, json.length);
  }

  /** Deletes what was saved for the list's beginnings of up to `count` messages, going back for as long as it finds some. */
  async prune(list: MessageList, count: number): Promise<void> {
    await this.#prune(list, count);
    if (list.files(count)) await this.#prune(asInVersion1(list), count);
  }

  async #prune(list: MessageList, count: number): Promise<void> {
    if (!this.#store.deleteCheckpoints) return;
    let hasFound = false;
    for (const hashes of batchesOfHashes(list, count)) {
      const stored = await this.#store.findCheckpoints(hashes.map((hash) => this.#keyPrefix + hash));
      if (stored.size > 0) await this.#store.deleteCheckpoints([...stored.keys()]);
      else if (hasFound) return;
      for (const hash of hashes) this.#cache.delete(this.#cacheKey(hash));
      hasFound ||= stored.size > 0;
    }
  }

  #cacheKey(hash: string): string {
    return `${this.#owner.scope} ${hash}`;
  }
}

/** One that only clears results may lie past a later cut, so the search goes on. */
function isUsableCheckpoint(saved: Saved, list: MessageList): boolean {
  return (
    saved.kind === "checkpoint" &&
    saved.digest.firstKept > 0 &&
    list.canCutAt(saved.digest.firstKept, saved.view.fixedAt)
  );
}

/** Two customers may write the same words about different files. */
function hashOf(list: MessageList, count: number): string {
  const files = list.files(count);
  return files ? hashText(`${list.hash(count)} ${files}`) : list.hash(count);
}

/** Version 1 showed the summary model nothing of a file but its name, so it filed a checkpoint by the words alone. */
function asInVersion1(list: MessageList): MessageList {
  return { ...list, files: () => "" };
}

/** The hash of each beginning of the list, longest first: a live conversation's checkpoint is near its end. */
function* batchesOfHashes(list: MessageList, longest = list.length): Generator<string[]> {
  for (let end = longest, size = FIRST_BATCH; end > 0; end -= size, size = Math.min(size * 4, LARGEST_BATCH)) {
    const hashes: string[] = [];
    for (let count = Math.max(0, end - size) + 1; count <= end; count++) hashes.push(hashOf(list, count));
    yield hashes.reverse();
  }
}
