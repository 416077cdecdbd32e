import { Log } from "../../base/events.js";
import type { ChatStore } from "../../state/chat-store.js";
import type { Draft } from "../../state/checkpoint.js";
import type { Report } from "../../state/report.js";
import { emptyMemory } from "../../state/stored.js";
import type { Engine } from "../engine.js";
import { forget } from "../forget.js";
import { unwrapSystemOption } from "../list/carried.js";
import { listConversation, type OpenList, openList } from "../list/open.js";
import { nextMemory } from "../list/prepare.js";
import type { TurnOptions } from "../options.js";
import { Turn } from "../turn.js";
import { bareReport } from "./activity.js";
import { type OpenChat, type Opening, openChat, visitOf } from "./open.js";
import { resultsOf, withResults } from "./results.js";
import { type ChatState, changedTooOften, changeState, readChatState, writeChatState } from "./state.js";

export interface ChatOptions extends TurnOptions {
  scope: string;
  user?: string | null | undefined;
  /** The model that the request is for. It is only shown. */
  model?: string | null | undefined;
}

export interface PreparedChat<Message> {
  id: string;
  messages: Message[];
  system?: string;
  report: Report;
}

/** The one before the newest is for an edit behind the cut. */
const KEPT_CHECKPOINTS = 2;
const ATTEMPTS = 20;

const REWRITTEN =
  "This request has the last messages of an earlier one, but what comes before them has changed, so it was summarized " +
  "anew. A client that drops old messages, or edits an early one, pays for that on every request. Send the whole " +
  "history unchanged, and put what changes in the system prompt or the last message.";

export async function prepareChat<Message>(
  engine: Engine,
  store: Opening["store"],
  messages: readonly Message[],
  { scope, user = null, model = null, ...given }: ChatOptions,
): Promise<PreparedChat<Message>> {
  const { systemOption, carried } = unwrapSystemOption(given.system, emptyMemory(), engine);
  const options = { ...given, system: systemOption };
  const exact = await openList(messages, emptyMemory(), scope, engine, carried);
  // A chat's files are compared with its results.
  const list = { ...exact.list, hash: exact.list.outline, files: () => "" };
  const results = resultsOf(list.slice(0, list.length));
  const opening = { scope, user, model, list, results, exact, engine, store };

  async function run(): Promise<PreparedChat<Message>> {
    const chat = await openChat(opening);
    const opened = { ...exact, owner: chat.id, list: withResults(list, chat.activity.results) };
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const prepared = await runTurn(chat, opened, options, opening);
      if (prepared) return prepared as PreparedChat<Message>;
    }
    throw changedTooOften(chat.id);
  }
  // Two requests at once with the same messages share a chat and a summary.
  return engine.listQueues.run(`${list.hash(list.length)} ${user}`, run, options.signal);
}

/** Gives nothing if another request or a correction was saved first. A chat that was erased meanwhile is answered, and stays erased. */
async function runTurn(
  { id, activity }: OpenChat,
  opened: OpenList,
  options: TurnOptions,
  opening: Opening,
): Promise<PreparedChat<object> | undefined> {
  const { engine, store } = opening;
  const loaded = await store.chats.load(id);
  const state = loaded ? readChatState(loaded) : { memory: emptyMemory() };
  const conversation = listConversation(opened, state.memory, engine, (draft) => saveDraft(store.chats, id, draft));
  const outcome = await new Turn(engine, conversation, options).run().catch(async (error) => {
    if (!(await store.chats.load(id))) forget(engine, [id], undefined);
    throw error;
  });
  const { messages, system, report } = outcome;
  if (activity.rewrites > 0 && report.summarized) {
    const log = new Log(engine.settings.onEvent, options.onEvent);
    log.warn("history_rewritten", REWRITTEN);
    report.warnings.push(...log.warnings);
  }

  const next = { ...state, memory: nextMemory(outcome, KEPT_CHECKPOINTS) };
  const isThere = await store.chats.visit(id, visitOf({ ...activity, report: bareReport(report) }, opening, next));
  // After an edit, what was made of the old messages goes.
  const isOutdated = state.memory.checkpoints.at(-1) !== conversation.checkpoint && state.memory.checkpoints.length > 0;
  const hasStaleDraft = state.memory.drafts.some((draft) => draft !== conversation.draft);
  if (!isThere) forget(engine, [id], undefined);
  else if (outcome.changed || isOutdated || hasStaleDraft) {
    const saved = await changeState(store.chats, id, (now) => merge(next, state, now));
    if (!saved) return undefined;
  }
  engine.paidAnswers.forget(outcome.spent);
  return { id, messages, ...(system !== undefined && { system }), report };
}

/** A draft may have been saved since the turn read the state. That is no conflict. */
function merge(next: ChatState, read: ChatState, now: ChatState): ChatState | undefined {
  const withoutDrafts = (state: ChatState): string =>
    writeChatState({ ...state, memory: { ...state.memory, drafts: [] } });
  if (withoutDrafts(now) !== withoutDrafts(read)) return undefined;
  const cut = next.memory.checkpoints.at(-1)?.digest.firstKept ?? 0;
  const isNew = ({ digest }: Draft): boolean => !read.memory.drafts.some((old) => old.digest.hash === digest.hash);
  const drafts = [...next.memory.drafts, ...now.memory.drafts.filter(isNew)].filter(
    ({ digest }) => digest.firstKept > cut,
  );
  return { ...next, memory: { ...next.memory, drafts: drafts.slice(-1) } };
}

async function saveDraft(store: ChatStore, id: string, draft: Draft): Promise<void> {
  await changeState(store, id, (state) => {
    const { checkpoints, drafts } = state.memory;
    const isOld = draft.digest.edition !== (checkpoints.at(-1)?.digest.edition ?? 0);
    const isBehind = [...checkpoints, ...drafts].some(({ digest }) => digest.firstUnread >= draft.digest.firstUnread);
    return isOld || isBehind ? undefined : { ...state, memory: { ...state.memory, drafts: [draft] } };
  });
}
