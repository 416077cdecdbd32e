import { withProofs } from "../../state/proof.js";
import type { Report } from "../../state/report.js";
import type { SlotStore } from "../../state/slot-store.js";
import { hasSameSaved, type Memory } from "../../state/stored.js";
import type { Engine } from "../engine.js";
import { forget, forgettingIfErased } from "../forget.js";
import { noteRecord } from "../list/carried.js";
import { listConversation, openList, savedAfter } from "../list/open.js";
import type { TurnOptions } from "../options.js";
import { type Opened, retrying, takeTurn } from "../slot.js";
import { followsRewrite, requestOf } from "../stored/find.js";
import { storedSlot, type Writing } from "../stored/slot.js";
import { warnOfRewrite } from "../stored/warn.js";
import type { Outcome } from "../turn.js";
import { activityOf, bareReport } from "./activity.js";
import { type ChatRequest, type FoundChat, findChat, matching } from "./find.js";

export interface ChatOptions extends TurnOptions {
  scope: string;
  user?: string | null | undefined;
  /** The client's own name for the conversation. */
  conversation?: string | null | undefined;
  /** The model that the request is for. It is only shown. */
  model?: string | null | undefined;
  /** When the request arrived, in milliseconds since 1970. An erasure since then holds against it. */
  startedAt?: number;
  /** For a request that is prepared a second time: the chat that it was given the first time. */
  earlierChat?: string;
}

export interface PreparedChat<Message> {
  id: string;
  messages: Message[];
  system?: string;
  report: Report;
  /** Whether the chat was erased meanwhile, so that nothing of this request may be kept. */
  isErased: boolean;
}

/** The one before the newest is for an edit behind the cut. */
const KEPT_CHECKPOINTS = 2;

interface OpenChat extends Opened {
  /** Whether the request has none of its chat's summaries, or has no chat but a new one. */
  startsAnew: boolean;
  parting: FoundChat["parting"];
}

export async function prepareChat<Message>(
  engine: Engine,
  slots: SlotStore,
  messages: readonly Message[],
  { scope, user = null, conversation = null, model = null, startedAt = Date.now(), earlierChat, ...given }: ChatOptions,
): Promise<PreparedChat<Message>> {
  const sender = { scope, author: JSON.stringify([scope, user]), system: given.system };
  const resent = await openList(messages, sender, engine);
  const { list } = resent;
  const request: ChatRequest = { scope, user, conversation, list };
  const options = { ...given, system: resent.systemOption };
  const { finalPrompt } = engine.settings;
  const isNamed = user !== null || conversation !== null;
  let id = "";
  /** The chat that this very request has already been noted in. */
  let ownChat = earlierChat;
  let isErased = false;

  async function open(): Promise<OpenChat | undefined> {
    const { parting, isClaimed, parent, ...row } = await findChat(request, { slots, startedAt }, engine.keyPrefix);
    id = row.id;
    const last = row.activity;
    const isRepeat = !isNamed && last?.head[0] === list.length && id !== ownChat;
    const noted = { model, finalPrompt, parent: parent ?? last?.parent, isShared: last?.isShared || isRepeat };
    const toStore: Writing["toStore"] = (memory, outcome) => {
      const activity = { ...activityOf(request, memory), ...noted, report: outcome && bareReport(outcome.report) };
      const isRequest = outcome !== undefined || memory === row.memory;
      return { memory: withProofs(memory, list), request: isRequest ? requestOf(activity, request) : undefined };
    };
    const writing = { slots, startedAt, toStore, onErased: () => (isErased = true) };
    // A new chat or customer is stored before the turn, so that it can be listed and erased during it.
    const isNew = row.revision === undefined;
    if (isNew || isClaimed) {
      if (!(await storedSlot(row, writing).commit(row.memory))) return undefined;
      ownChat = id;
      row.activity = { ...activityOf(request, row.memory), ...noted };
      if (!isErased) row.revision = (row.revision ?? -1) + 1;
    }
    const slot = storedSlot(row, writing);

    const known = matching(slot.memory, list, isNamed);
    const source = listConversation(resent, { owner: id, known }, engine);
    function remember(outcome: Outcome): Memory {
      const next = { ...known, ...savedAfter(source, outcome, KEPT_CHECKPOINTS) };
      return hasSameSaved(next, slot.memory) ? slot.memory : next;
    }
    const hasLostAll = slot.memory.checkpoints.length > 0 && known.checkpoints.length === 0;
    return { slot, conversation: source, remember, parting, startsAnew: conversation === null ? isNew : hasLostAll };
  }

  // Two requests at once with the same messages share a chat and a summary.
  const queue = JSON.stringify([list.exact(list.length), user, conversation]);
  const turn = () => takeTurn(engine, () => retrying(open), options);
  const run = () => engine.listQueues.run(queue, turn, options.signal);
  const { outcome, startsAnew, parting } = await forgettingIfErased(engine, () => id, run);
  if (isErased) forget(engine, [id]);

  const { system, report } = outcome;
  if (parting) warnOfRewrite(parting, report, engine, options);
  if (report.summarized && startsAnew && (conversation !== null || (await followsRewrite(request, slots)))) {
    warnOfRewrite(conversation !== null ? "named" : user !== null ? "user" : "chat", report, engine, options);
  }
  noteRecord(sender, outcome.checkpoint?.view, engine);
  return { id, messages: outcome.messages as Message[], ...(system !== undefined && { system }), report, isErased };
}
