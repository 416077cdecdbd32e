import { type BareReport, beginningOf, RECENT } from "../../state/activity.js";
import type { Draft } from "../../state/checkpoint.js";
import { lengthOf, withProofs } from "../../state/proof.js";
import type { Report } from "../../state/report.js";
import type { Store } from "../../state/store.js";
import { hasSameSaved, type Memory } from "../../state/stored.js";
import type { Engine } from "../engine.js";
import { forget, forgettingIfErased } from "../forget.js";
import { noteRecord } from "../list/carried.js";
import { listConversation, openList, savedAfter } from "../list/open.js";
import type { TurnOptions } from "../options.js";
import { retrying, takeTurn } from "../slot.js";
import { followsRewrite, requestOf } from "../stored/find.js";
import { storedSlot, type Writing } from "../stored/slot.js";
import { warnOfRewrite } from "../stored/warn.js";
import { type Outcome, type Sendable, sendable } from "../turn.js";
import { earlierOf } from "../users/remember.js";
import { type FileReply, fileRequest } from "../users/resent.js";
import { openTicket, ticketId } from "../users/ticket.js";
import { type ChatRequest, findChat, matching } from "./find.js";

export interface ChatOptions extends TurnOptions {
  scope: string;
  user?: string | null;
  /** The client's own name for the conversation. */
  conversation?: string | null;
  /** The model that the request is for. It is only shown. */
  model?: string | null;
  /** When the request arrived, in milliseconds since 1970. An erasure since then holds against it. */
  startedAt?: number;
  /** For a request that is prepared a second time: the chat that it was given the first time. */
  earlierChat?: string;
}

export interface PreparedChat<Message> extends Sendable<Message> {
  id: string;
  /** Whether the chat was erased meanwhile, so that nothing of this request may be kept. */
  isErased: boolean;
  /** Only where the user is remembered. */
  noteReply?: FileReply | undefined;
}

/** Conversations often open alike, so a chat is found by each of its beginnings up to this length. */
const OPENING = 12;

export async function prepareChat<Message>(
  engine: Engine,
  store: Store,
  messages: readonly Message[],
  { scope, startedAt = Date.now(), earlierChat, ...given }: ChatOptions,
): Promise<PreparedChat<Message>> {
  const { slots } = store;
  const [user, conversation, model] = [given.user || null, given.conversation || null, given.model || null];
  const sender = { scope, author: JSON.stringify([scope, user]), system: given.system };
  const resent = await openList(messages, sender, engine);
  const { list } = resent;
  const request: ChatRequest = { scope, user, conversation, list };
  const options = { ...given, system: resent.systemOption };
  const { finalPrompt, rememberUsers } = engine.settings;
  const isNamed = user !== null || conversation !== null;
  let id = "";
  /** The chat that this very request has already been noted in. */
  let ownChat = earlierChat;
  let isErased = false;

  async function open() {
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
    // A retry then finds it too, with the answers that were paid for.
    const isNew = row.revision === undefined;
    if (isNew || isClaimed) {
      if (!(await storedSlot(row, writing).commit(row.memory))) return undefined;
      ownChat = id;
      row.activity = { ...activityOf(request, row.memory), ...noted };
      if (!isErased) row.revision = (row.revision ?? -1) + 1;
    }
    const slot = storedSlot(row, writing);

    const known = matching(slot.memory, list, isNamed);
    const isRemembered = rememberUsers && user !== null && !isErased;
    const ticket = isRemembered
      ? await openTicket(slots, { id: ticketId("chat", id), user, scope, startedAt }, { chat: id })
      : undefined;
    const earlier = await earlierOf(ticket, { engine, store, startedAt }, conversation === null ? list : undefined);
    const source = { ...listConversation(resent, { owner: id, known }, engine), earlier };
    function remember(outcome: Outcome): Memory {
      // The process that wrote a draft has its own copy of the stored one, which is no reason to write the state again.
      const draft = isSameDraft(outcome.draft, source.draft) ? source.draft : outcome.draft;
      const next = { ...known, ...savedAfter(source, { ...outcome, draft }) };
      return hasSameSaved(next, slot.memory) ? slot.memory : next;
    }
    const hasLostAll = slot.memory.checkpoints.length > 0 && known.checkpoints.length === 0;
    const startsAnew = conversation === null ? isNew : hasLostAll;
    return { slot, conversation: source, remember, parting, startsAnew, ticket };
  }

  // Two requests at once with the same messages share a chat and a summary.
  const queue = JSON.stringify([list.exact(list.length), user, conversation]);
  const turn = () => takeTurn(engine, () => retrying(open), options);
  const run = () => engine.listQueues.run(queue, turn, options.signal);
  const {
    outcome,
    startsAnew,
    parting,
    ticket,
    conversation: source,
  } = await forgettingIfErased(engine, () => id, run);
  if (isErased) forget(engine, [id]);
  const filing = { ...source, list, digest: outcome.checkpoint?.digest, startedAt };
  const noteReply = ticket && !isErased ? await fileRequest(slots, ticket, filing) : undefined;

  const { report } = outcome;
  if (parting) warnOfRewrite(parting, report, engine, options);
  if (report.summarized && startsAnew && (conversation !== null || (await followsRewrite(request, slots)))) {
    warnOfRewrite(conversation !== null ? "named" : user !== null ? "user" : "chat", report, engine, options);
  }
  noteRecord(sender, outcome.checkpoint?.view, engine);
  return { ...sendable<Message>(outcome), id, isErased, ...(noteReply && { noteReply }) };
}

function isSameDraft(one: Draft | undefined, other: Draft | undefined): boolean {
  return (["hash", "firstKept", "edition"] as const).every((field) => one?.digest[field] === other?.digest[field]);
}

/** What a chat is found by after this request. */
function activityOf(request: ChatRequest, memory: Memory) {
  const { length } = request.list;
  const isNamed = request.conversation !== null;
  const lengths = new Set(memory.checkpoints.map(lengthOf));
  for (let back = 1; back <= RECENT; back++) lengths.add(length - back);
  for (let next = 1; next < length; next = next < OPENING ? next + 1 : next * 2) lengths.add(next);
  const earlier = [...lengths].filter((one) => !isNamed && one > 0 && one < length).sort((a, b) => a - b);
  const head = beginningOf(request, length);
  return { version: 2 as const, earlier: earlier.map((one) => beginningOf(request, one)), head, isNamed };
}

function bareReport({ summary: _summary, facts: _facts, record: _record, ...report }: Report): BareReport {
  return {
    ...report,
    recalled: report.recalled.map(({ text: _text, ...passage }) => passage),
    // A provider's error may quote what it was sent.
    warnings: report.warnings.map((warning) =>
      warning.code === "model_failed"
        ? { ...warning, message: "The summary model failed. The server's log says how." }
        : warning,
    ),
  };
}
