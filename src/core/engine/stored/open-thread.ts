import { runGently, runNow, type Steps } from "../../base/steps.js";
import { LARGE_TEXT } from "../../base/text-memo.js";
import { largeTextsOf } from "../../messages/counter.js";
import { decodeStored } from "../../messages/formats/codec.js";
import { type Item, rereadEntry } from "../../messages/item.js";
import { weighTerms } from "../../recall/term-index.js";
import type { Conversation } from "../../state/conversation.js";
import type { Posting, Store, StoredMessage } from "../../state/store.js";
import type { Engine } from "../engine.js";
import type { Opened } from "../slot.js";
import { memoryAfter, threadSlot } from "./thread-slot.js";

/** Few enough that their terms are garbage before V8 moves them to its old heap. */
const INDEX_BATCH = 250;

/** Reads a thread's state and system prompt. Its messages are read only as they are asked for. */
export async function openThread(engine: Engine, store: Store, id: string): Promise<Opened> {
  const stored = await store.load(id);
  const slot = threadSlot(store, id, stored, engine.settings);
  const { memory } = slot;
  const end = stored?.length ?? 0;
  async function load(ranges: [number, number][], offset: number): Promise<Item[]> {
    const wanted = ranges.filter(([from, to]) => from < to);
    const rows = wanted.length > 0 ? await store.read(id, wanted) : [];
    const decoded = await decodeStored(rows.map(({ json }) => json));
    function* reading(): Steps<Item[]> {
      const items: Item[] = [];
      for (const [at, { message, appendedAt }] of decoded.entries()) {
        const { position } = rows[at] as StoredMessage;
        const { entry, format } = rereadEntry(message, position);
        if (appendedAt) entry.time ??= appendedAt;
        for (const text of largeTextsOf(entry)) yield* engine.counter.inSteps(text);
        items.push({ entry, format, message, position: position - offset, tokens: engine.counter.entry(entry) });
        yield;
      }
      return items;
    }
    const characters = rows.reduce((sum, { json }) => sum + json.length, 0);
    return characters < LARGE_TEXT ? runNow(reading()) : runGently(reading());
  }

  const system = await load([[0, memory.thread?.system ?? 0]], 0);
  while (!memory.thread && system.length < end) {
    const [next] = await load([[system.length, system.length + 1]], 0);
    if (next?.entry.role !== "system") break;
    system.push(next);
  }
  const offset = system.length;

  /** The index is brought up to date by the searches that need it, so a thread that never recalls pays nothing. */
  async function postings(terms: string[], before: number, limit: number): Promise<Posting[][]> {
    for (let now = await store.load(id); now && now.indexed < Math.min(now.length, before + offset); ) {
      const items = await load([[now.indexed, Math.min(now.indexed + INDEX_BATCH, before + offset)]], 0);
      if (items[0]?.position !== now.indexed) break;
      await store.index(
        now,
        items.map(({ entry }) => weighTerms(entry)),
      );
      now = await store.load(id);
    }
    const lists = await store.postings(id, terms, before + offset, limit);
    return lists.map((list) =>
      list.filter(([at]) => at >= offset).map(([at, weight]): Posting => [at - offset, weight]),
    );
  }

  const conversation: Conversation = {
    owner: stored?.generation ?? "",
    system,
    length: end - offset,
    format: undefined,
    checkpoint: memory.checkpoints[0],
    draft: memory.drafts[0],
    pins: memory.pins,
    removed: memory.removed,
    replaced: (memory.thread?.removed ?? 0) > 0,
    read: (ranges) =>
      load(
        ranges.map(([from, to]) => [from + offset, to + offset]),
        offset,
      ),
    // Stored messages never change, so a position in one generation of a thread stands for them.
    hash: (count) => `${stored?.generation}:${count}`,
    postings,
  };
  return { slot, conversation, remember: (outcome) => memoryAfter(memory, offset, outcome, engine.settings) };
}
