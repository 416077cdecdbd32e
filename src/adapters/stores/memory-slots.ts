import type { LoadedSlot, SlotChange, SlotFilter, SlotStore, StoredSlot } from "../../core/state/slot-store.js";
import { MemoryTombstones } from "./memory-tombstones.js";
import { byCodePoint, nextMillisecond, SLOTS_PER_MARK } from "./shared.js";
import { keysCovering, keysLeftBy } from "./tombstone-keys.js";

/** The characters of slots to keep. */
const CAPACITY = 32_000_000;
/** What a slot or a mark takes beside its text, in characters. */
const OVERHEAD = 200;

interface Entry {
  slot: StoredSlot;
  state: string | null;
  marks: Set<string>;
}

type Place = Pick<StoredSlot, "updatedAt" | "id">;

/** Forgets the slots whose last request is oldest once they outgrow its capacity. */
export class MemorySlots implements SlotStore {
  /** In order of their last request. */
  readonly #entries = new Map<string, Entry>();
  /** The slots that have each mark, in the order that they took it. */
  readonly #marked = new Map<string, Entry[]>();
  readonly #tombstones = new MemoryTombstones();
  #weight = 0;

  async find(marks: string[]): Promise<StoredSlot[]> {
    const found = new Set(marks.flatMap((mark) => this.#marked.get(mark)?.slice(-SLOTS_PER_MARK) ?? []));
    return [...found].map(({ slot }) => ({ ...slot })).sort(newestFirst);
  }

  async load(id: string): Promise<LoadedSlot | undefined> {
    const entry = this.#entries.get(id);
    return entry && toLoaded(entry);
  }

  async commit(change: SlotChange, startedAt: number): ReturnType<SlotStore["commit"]> {
    if (this.#tombstones.hasSince(keysCovering(change), startedAt)) return "erased";
    const { id, scope, user, revision, state, request } = change;
    const held = this.#entries.get(id);
    if (held?.slot.revision !== revision) return "conflict";

    if (held) this.#weight -= weigh(held);
    const entry = held ?? newEntry(change);
    entry.slot = { ...entry.slot, scope, user, revision: revision === undefined ? 0 : revision + 1 };
    entry.state = state ?? entry.state;
    if (request) {
      entry.slot.activity = request.activity;
      entry.slot.updatedAt = Date.now();
      this.#setMarks(entry, new Set(request.marks));
      // Setting it again puts it last.
      this.#entries.delete(id);
    }
    this.#entries.set(id, entry);
    this.#weight += weigh(entry);
    for (const oldest of this.#entries.values()) {
      if (this.#weight <= CAPACITY) break;
      if (oldest !== entry) this.#remove(oldest);
    }
    return "saved";
  }

  async list(filter: SlotFilter, { after, limit }: { after?: Place; limit: number }): Promise<StoredSlot[]> {
    return this.#select(filter)
      .map(({ slot }) => ({ ...slot }))
      .filter((slot) => !after || newestFirst(after, slot) < 0)
      .sort(newestFirst)
      .slice(0, limit);
  }

  async erase(filter: SlotFilter): Promise<LoadedSlot[]> {
    const entries = this.#select(filter);
    for (const entry of entries) this.#remove(entry);
    const removed = entries.map(toLoaded);
    this.#tombstones.add(keysLeftBy(filter, removed));
    await nextMillisecond();
    return removed;
  }

  expire(before: number): number {
    this.#tombstones.expire(before);
    const old = [...this.#entries.values()].filter(({ slot }) => slot.updatedAt < before);
    for (const entry of old) this.#remove(entry);
    return old.length;
  }

  #select({ scope, id, user }: SlotFilter): Entry[] {
    return [...this.#entries.values()].filter(
      ({ slot }) =>
        slot.scope === scope && (id === undefined || slot.id === id) && (user === undefined || slot.user === user),
    );
  }

  /** A mark that it already has keeps its place among the slots that share it. */
  #setMarks(entry: Entry, marks: Set<string>): void {
    for (const mark of entry.marks) {
      if (marks.has(mark)) continue;
      const sharing = this.#marked.get(mark) ?? [];
      sharing.splice(sharing.indexOf(entry), 1);
      if (sharing.length === 0) this.#marked.delete(mark);
    }
    for (const mark of marks) {
      if (entry.marks.has(mark)) continue;
      const sharing = this.#marked.get(mark) ?? [];
      this.#marked.set(mark, sharing);
      sharing.push(entry);
    }
    entry.marks = marks;
  }

  #remove(entry: Entry): void {
    this.#entries.delete(entry.slot.id);
    this.#weight -= weigh(entry);
    this.#setMarks(entry, new Set());
  }
}

function newEntry({ id, scope, user }: SlotChange): Entry {
  const slot = { id, scope, user, revision: 0, activity: "{}", updatedAt: Date.now() };
  return { slot, state: null, marks: new Set() };
}

function toLoaded({ slot, state }: Entry): LoadedSlot {
  return { ...slot, state };
}

function weigh({ slot, marks, state }: Entry): number {
  const own = OVERHEAD + slot.activity.length + (slot.user?.length ?? 0) + (state?.length ?? 0);
  return [...marks].reduce((sum, mark) => sum + OVERHEAD + mark.length, own);
}

function newestFirst(a: Place, b: Place): number {
  return b.updatedAt - a.updatedAt || byCodePoint(a.id, b.id);
}
