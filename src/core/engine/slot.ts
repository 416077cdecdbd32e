// The one way to save: load a slot, change its memory, and commit that if its revision still holds. Nothing is locked.
import { sleep } from "../base/async.js";
import { SummarizerError } from "../base/errors.js";
import type { Draft } from "../state/checkpoint.js";
import type { Beginning, Conversation } from "../state/conversation.js";
import { type Memory, stringifyState } from "../state/stored.js";
import type { Engine } from "./engine.js";
import type { TurnOptions } from "./options.js";
import { type Outcome, Turn } from "./turn.js";

/** Where one conversation's memory is kept, as it was when it was loaded. */
export interface Slot {
  memory: Memory;
  /** For a chat: its last request. */
  head?: Beginning | undefined;
  /** For a chat: stands for whose it is. If that changes during a turn, the turn must find its chat again. */
  claim?: string;
  /** Returns false if another write came first. `memory` is the slot's own where it has not changed. */
  commit(memory: Memory, outcome?: Outcome): Promise<boolean>;
  /** The same slot as it is now, or nothing if it is gone. */
  reload(): Promise<Slot | undefined>;
}

/** A conversation with its slot. Lists, threads and chats differ only in how they get this. */
export interface Opened {
  slot: Slot;
  conversation: Conversation;
  /** What the slot is to hold after a turn. */
  remember(outcome: Outcome): Memory;
}

const ATTEMPTS = 20;
/** After so many, each waits a while, or many writers at once would meet again and again. */
const QUICK_ATTEMPTS = 3;
/** In milliseconds. */
const WAIT_STEP = 20;

/** Starts the work again for as long as it gives nothing, which says that another process wrote first. */
export async function retrying<Value>(work: () => Promise<Value | undefined>): Promise<Value> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const value = await work();
    if (value !== undefined) return value;
    if (attempt >= QUICK_ATTEMPTS) await sleep(Math.random() * WAIT_STEP * attempt, undefined);
  }
  throw new SummarizerError("store_failed", "The conversation is being changed too often. Try again.");
}

/** Changes the memory as it is now. Returns false if the slot is gone, or if `change` gives nothing. */
export function changeSlot(slot: Slot, change: (now: Slot) => Memory | undefined, outcome?: Outcome): Promise<boolean> {
  let now: Slot | undefined = slot;
  return retrying(async () => {
    const next = now && change(now);
    if (!now || !next) return false;
    if (await now.commit(next, outcome)) return true;
    now = await now.reload();
    return undefined;
  });
}

/** Runs a turn and saves it. If another turn or a correction was saved first, it starts again from that. */
export function takeTurn<Source extends Opened>(
  engine: Engine,
  open: () => Promise<Source>,
  options: TurnOptions,
): Promise<Source & { outcome: Outcome }> {
  return retrying(async () => {
    const opened = await open();
    const { slot, conversation, remember } = opened;

    async function run(): Promise<Outcome | undefined> {
      const outcome = await new Turn(engine, { ...conversation, saveDraft }, options).run();
      const next = remember(outcome);
      return (await changeSlot(slot, (now) => merged(next, slot, now), outcome)) ? outcome : undefined;
    }
    async function saveDraft(draft: Draft): Promise<void> {
      // Until its turn is saved, the slot may prove to be another conversation's.
      if (await saving) await changeSlot(slot, ({ memory }) => withDraft(memory, draft));
    }

    const saving = run();
    const outcome = await saving;
    for (const key of outcome?.spent ?? []) engine.shared.answers.delete(key);
    return outcome && { ...opened, outcome };
  });
}

/** A draft may have been saved since the turn read the slot. That is no conflict. */
function merged(next: Memory, read: Slot, now: Slot): Memory | undefined {
  if (now === read) return next;
  const withoutDrafts = ({ memory, claim }: Slot): string => `${claim} ${stringifyState({ ...memory, drafts: [] })}`;
  if (withoutDrafts(now) !== withoutDrafts(read)) return undefined;
  if (next === read.memory) return now.memory;
  const added = now.memory.drafts.find(({ digest }) => digest.hash !== read.memory.drafts[0]?.digest.hash);
  return (added && withDraft(next, added)) ?? next;
}

/** Gives nothing for a draft that is behind the memory, or was written from a summary that a person has since replaced. */
function withDraft(memory: Memory, draft: Draft): Memory | undefined {
  const { checkpoints, drafts } = memory;
  const isOld = draft.digest.edition !== (checkpoints.at(-1)?.digest.edition ?? 0);
  const isBehind = [...checkpoints, ...drafts].some(({ digest }) => digest.firstUnread >= draft.digest.firstUnread);
  return isOld || isBehind ? undefined : { ...memory, drafts: [draft] };
}
